//! Standard input, output and error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

use super::args::GlobalArgs;
use crate::app::Notice;
use crate::base::error::{Error, Result};
use crate::config::ColorMode;
use crate::report::{self, OutputOptions, escape, notices};

pub fn print(text: &str) -> Result<()> {
    match write_now(io::stdout().lock(), text) {
        Ok(()) => Ok(()),
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(Error::io(Path::new("standard output"))(error)),
    }
}

/// Writes a line to standard error. There is nowhere left to report a failure of that.
pub fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{}", escape::line(message));
}

/// One line, for a model among several.
pub fn tell_error(error: &Error, options: OutputOptions) {
    tell(&format!("error: {}", report::error_message(error, options)));
}

/// The error that ends the run, with the source line of a mistake.
pub fn tell_fatal_error(error: &Error, global: &GlobalArgs) {
    let color = has_color(&io::stderr(), global.color);
    let text = report::error(error, OutputOptions { color, show_secrets: global.show_secrets });
    let _ = write_now(io::stderr(), &text);
}

pub fn tell_notices(all: &[Notice]) {
    for notice in all {
        tell(&notices::line(notice));
    }
}

pub fn wants_color(mode: Option<ColorMode>) -> bool {
    has_color(&io::stdout(), mode)
}

fn has_color(stream: &impl RawStream, mode: Option<ColorMode>) -> bool {
    match mode {
        Some(ColorMode::Always) => true,
        Some(ColorMode::Never) => false,
        Some(ColorMode::Auto) | None => AutoStream::choice(stream) != ColorChoice::Never,
    }
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && (io::stderr().is_terminal() || io::stdout().is_terminal())
}

/// Shows `question`, which is already escaped, and reads a line. `None` at the end of the input.
pub fn ask(question: &str) -> Option<String> {
    if io::stderr().is_terminal() {
        write_now(io::stderr(), question).ok()?;
    } else {
        write_now(io::stdout(), question).ok()?;
    }

    let mut answer = String::new();
    let length = io::stdin().read_line(&mut answer).ok()?;
    if length == 0 {
        return None;
    }
    Some(answer.trim().to_lowercase())
}

fn write_now(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    stream.flush()
}
