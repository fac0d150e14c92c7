//! The types of the fields that hold one scalar.
//!
//! Their errors are sentences without a subject, which `derived` completes with the field's name.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;
use serde_yaml::Value;

use super::mistake::Mistake;
use crate::base::data::Scalar;
use crate::base::wording;
use crate::syntax::yaml::typing;

const NOT_A_FLAG: &str = "must be true or false";

/// The format of the file.
#[derive(Deserialize, JsonSchema)]
pub enum FormatVersion {
    #[serde(rename = "1")]
    One,
}

/// Any scalar but null, as it is spelled.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "String", description = "")]
pub struct WrittenText(String);

impl TryFrom<Value> for WrittenText {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<WrittenText, &'static str> {
        match value.as_str() {
            Some(text) => Ok(WrittenText(text.to_owned())),
            None if value.is_null() => Err("must be text"),
            None => Err("must be text; quote it if it starts with `{` or `[`"),
        }
    }
}

impl Deref for WrittenText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<WrittenText> for String {
    fn from(text: WrittenText) -> String {
        text.0
    }
}

/// A boolean of YAML 1.1, such as `true`, `yes` or `off`, or else `1` or `0`. Null leaves it unset.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "Option<bool>", description = "")]
pub struct WrittenFlag(Option<bool>);

impl WrittenFlag {
    pub fn or(self, default: bool) -> bool {
        self.0.unwrap_or(default)
    }
}

impl TryFrom<Value> for WrittenFlag {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<WrittenFlag, &'static str> {
        if value.is_null() {
            return Ok(WrittenFlag(None));
        }
        // A quoted `'no'` has no tag. It is refused, because reclass would take it for true.
        let Value::Tagged(tagged) = &value else { return Err(NOT_A_FLAG) };
        match tagged.value.as_str().unwrap_or_default() {
            "1" => Ok(WrittenFlag(Some(true))),
            "0" => Ok(WrittenFlag(Some(false))),
            word => match typing::tagged("bool", word.into()) {
                Ok(Scalar::Bool(flag)) => Ok(WrittenFlag(Some(flag))),
                _ => Err(NOT_A_FLAG),
            },
        }
    }
}

/// A whole number in decimal digits, with or without quotes.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenText")]
#[schemars(with = "usize", description = "")]
pub struct WrittenNumber(pub usize);

impl TryFrom<WrittenText> for WrittenNumber {
    type Error = &'static str;

    fn try_from(text: WrittenText) -> Result<WrittenNumber, &'static str> {
        text.parse().map(WrittenNumber).map_err(|_| "must be a whole number")
    }
}

/// The name of a variant of `T`.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "WrittenText", bound = "T: DeserializeOwned")]
#[schemars(with = "T", bound = "T: JsonSchema", description = "")]
pub struct WrittenChoice<T>(pub T);

impl<T: DeserializeOwned> TryFrom<WrittenText> for WrittenChoice<T> {
    type Error = String;

    fn try_from(text: WrittenText) -> Result<WrittenChoice<T>, String> {
        let name: &str = &text;
        match T::deserialize(StrDeserializer::new(name)) {
            Ok(choice) => Ok(WrittenChoice(choice)),
            Err(Mistake::UnknownVariant { expected }) => {
                Err(format!("cannot be `{name}`; {}", wording::suggest(name, expected)))
            }
            Err(_) => Err(format!("cannot be `{name}`")),
        }
    }
}
