//! Types for the fields of a file as it is written, beside `String`, `bool`, `usize` and `Vec`.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::base::span::{Problem, Span};

/// The format of the file.
#[derive(Deserialize, JsonSchema)]
pub enum FormatVersion {
    #[serde(rename = "1")]
    One,
}

/// For `deserialize_with` on an optional field where null does not stand for absence.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// The name by which the deserializer knows a request for a value's place.
pub(super) const SPANNED: &str = "SpannedParts";

#[derive(Deserialize)]
struct SpannedParts<T> {
    start: u32,
    end: u32,
    value: T,
}

/// A value with its place, for checks that need more than the value itself.
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(self.span, message)
    }
}

impl Spanned<String> {
    pub fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, Problem> {
        parse(&self.value).map_err(|message| self.problem(message))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Spanned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SpannedParts { start, end, value } = SpannedParts::deserialize(deserializer)?;
        Ok(Spanned { value, span: Span { start, end } })
    }
}

impl<T: JsonSchema> JsonSchema for Spanned<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

/// A value that stays in the tree until `Field::find` asks for it. `T` is what it should hold.
pub struct Deferred<T> {
    pub(super) span: Span,
    holds: PhantomData<T>,
}

impl<'de, T> Deserialize<'de> for Deferred<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let skipped = Spanned::<IgnoredAny>::deserialize(deserializer)?;
        Ok(Deferred { span: skipped.span, holds: PhantomData })
    }
}

impl<T: JsonSchema> JsonSchema for Deferred<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

/// A map with keys of the user's choice, in the order of the file.
#[derive(JsonSchema)]
#[schemars(with = "std::collections::BTreeMap<String, T>", bound = "T: JsonSchema")]
#[schemars(description = "")]
pub struct WrittenMap<T> {
    pub entries: Vec<WrittenEntry<T>>,
}

pub struct WrittenEntry<T> {
    pub key: Spanned<String>,
    pub value: T,
}

impl<T> Default for WrittenMap<T> {
    fn default() -> Self {
        WrittenMap { entries: Vec::new() }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for WrittenMap<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(WrittenMap::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for WrittenMap<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.entries.push(WrittenEntry { key, value });
        }
        Ok(self)
    }
}
