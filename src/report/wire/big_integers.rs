//! JSON has integers of any size, and serde has none. So their digits pass through serde as bytes,
//! which no report has otherwise, and the formatter writes them as they are.

use std::io::{self, Write};

use serde::Serializer;
use serde_json::ser::{Formatter, PrettyFormatter};

pub fn serialize<S: Serializer>(digits: &str, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bytes(digits.as_bytes())
}

/// All else is left to the usual formatter for indented JSON.
#[derive(Default)]
pub struct BigIntegerFormatter(PrettyFormatter<'static>);

impl Formatter for BigIntegerFormatter {
    fn write_byte_array<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        digits: &[u8],
    ) -> io::Result<()> {
        out.write_all(digits)
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.begin_array(out)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.end_array(out)
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.0.begin_array_value(out, first)
    }

    fn end_array_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.end_array_value(out)
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.begin_object(out)
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.end_object(out)
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.0.begin_object_key(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.begin_object_value(out)
    }

    fn end_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.end_object_value(out)
    }
}
