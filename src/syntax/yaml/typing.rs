//! The types that a reader of YAML gives to unquoted text.

mod number;
mod timestamp;
mod version_1_2;

use compact_str::CompactString;

use crate::base::data::{Name, Scalar};
use crate::base::dialect::YamlVersion;

/// How one reader types scalars, and what else it reads in its own way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Typing {
    pub version: YamlVersion,
    /// PyYAML refuses a bare `=` as a value, unless a program teaches it otherwise.
    pub equals_sign_is_text: bool,
    pub refuses_reused_anchors: bool,
    pub quotes_disarm_merge_key: bool,
}

impl Typing {
    pub const PYYAML: Typing = Typing {
        version: YamlVersion::V1_1,
        equals_sign_is_text: false,
        refuses_reused_anchors: true,
        quotes_disarm_merge_key: true,
    };

    /// The value of a plain scalar, or `None` if it is a string.
    pub fn plain(self, text: &str) -> Result<Option<Scalar>, String> {
        match self.version {
            YamlVersion::V1_1 if self.equals_sign_is_text && text == "=" => Ok(None),
            YamlVersion::V1_1 => plain(text),
            YamlVersion::V1_2 => version_1_2::plain(text),
        }
    }

    /// The value of a scalar with a standard tag, which is named without its namespace.
    pub fn tagged(self, tag: &str, text: CompactString) -> Result<Scalar, String> {
        match (self.version, tag) {
            (YamlVersion::V1_2, "timestamp") => Ok(Scalar::Text(text)),
            (YamlVersion::V1_2, "bool" | "int") => match (tag, version_1_2::plain(&text)?) {
                ("bool", Some(flag @ Scalar::Bool(_))) => Ok(flag),
                ("int", Some(number @ (Scalar::Int(_) | Scalar::Big(_)))) => Ok(number),
                _ => Err(format!("`{text}` is not a `!!{tag}`")),
            },
            _ => tagged(tag, text),
        }
    }
}

/// The value of a plain scalar in YAML 1.1, or `None` if it is a string.
pub fn plain(text: &str) -> Result<Option<Scalar>, String> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Ok(Some(Scalar::Null)),
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => {
            Ok(Some(Scalar::Bool(true)))
        }
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
            Ok(Some(Scalar::Bool(false)))
        }
        "=" | "<<" => Err(format!("`{text}` needs quotes to be a value")),
        _ if matches!(text.as_bytes(), [b'0'..=b'9' | b'+' | b'-' | b'.', ..]) => {
            number_or_date(text)
        }
        _ => Ok(None),
    }
}

fn number_or_date(text: &str) -> Result<Option<Scalar>, String> {
    if let Some(integer) = number::integer(text) {
        return Ok(Some(integer));
    }
    if let Some(float) = number::float(text) {
        return Ok(Some(Scalar::Float(float)));
    }
    timestamp::parse(text)
}

/// The value of a scalar with a standard tag in YAML 1.1.
pub fn tagged(tag: &str, text: CompactString) -> Result<Scalar, String> {
    let untagged = plain(&text.to_lowercase()).unwrap_or(None);
    let typed = match tag {
        "str" | "binary" => return Ok(Scalar::Text(text)),
        "null" => Some(Scalar::Null),
        "bool" if matches!(untagged, Some(Scalar::Bool(_))) => untagged,
        "int" if matches!(untagged, Some(Scalar::Int(_) | Scalar::Big(_))) => untagged,
        "float" => match text.parse() {
            Ok(float) => Some(Scalar::Float(float)),
            Err(_) => untagged.as_ref().and_then(Scalar::number).map(Scalar::Float),
        },
        "timestamp" => timestamp::parse(&text).unwrap_or(None),
        _ => None,
    };
    typed.ok_or_else(|| format!("`{text}` is not a `!!{tag}`"))
}

/// What makes two keys the same key: to Python, `1`, `1.0` and `true` are one.
pub fn identity(key: Name) -> Name {
    if !key.is_typed() {
        return key;
    }
    match key.as_str() {
        "True" => Name::typed("1"),
        "False" => Name::typed("0"),
        text => Name::typed(text.strip_suffix(".0").unwrap_or(text)),
    }
}

#[cfg(test)]
mod tests;
