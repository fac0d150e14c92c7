//! What a derived type objects to, as data. serde_yaml's own error keeps only a sentence.

use std::fmt::Display;

use serde::de;

use crate::base::span::Problem;

#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("unknown field `{name}`")]
    UnknownField { name: String, expected: &'static [&'static str] },
    #[error("unknown variant")]
    UnknownVariant { expected: &'static [&'static str] },
    /// In the value of a field, where it has been given its place.
    #[error("{}", .0.message)]
    InValue(Problem),
    /// Of the map as a whole.
    #[error("{0}")]
    Other(String),
}

impl de::Error for Mistake {
    fn custom<T: Display>(message: T) -> Mistake {
        Mistake::Other(message.to_string())
    }

    fn unknown_field(name: &str, expected: &'static [&'static str]) -> Mistake {
        Mistake::UnknownField { name: name.to_owned(), expected }
    }

    fn unknown_variant(_name: &str, expected: &'static [&'static str]) -> Mistake {
        Mistake::UnknownVariant { expected }
    }

    fn missing_field(name: &'static str) -> Mistake {
        Mistake::Other(format!("the field `{name}` is missing"))
    }
}
