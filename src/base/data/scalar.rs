//! Scalars, and how Python spells them.

use std::fmt;

use compact_str::CompactString;

#[derive(Clone, Debug)]
pub enum Scalar {
    Null,
    Bool(bool),
    Int(i64),
    /// The decimal digits of an integer that is too large for `Int`.
    Big(CompactString),
    Float(f64),
    Text(CompactString),
    /// A date or a timestamp, in ISO form.
    Date(CompactString),
    /// Text that still holds a reference with no target in this view.
    Open(CompactString),
}

impl Scalar {
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Scalar::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Python compares `1`, `1.0` and `True` as equal.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Scalar::Bool(flag) => Some(f64::from(u8::from(flag))),
            Scalar::Int(number) => Some(number as f64),
            Scalar::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Python's `repr()`, used for the members of a list or a map that is put into text.
    pub fn repr(&self) -> String {
        match self {
            Scalar::Text(text) => text_repr(text),
            Scalar::Date(iso) => date_repr(iso),
            other => other.to_string(),
        }
    }
}

impl PartialEq for Scalar {
    fn eq(&self, other: &Scalar) -> bool {
        use Scalar::{Big, Bool, Date, Float, Int, Null, Open, Text};
        match (self, other) {
            (Null, Null) => true,
            (Bool(a), Bool(b)) => a == b,
            (Int(a), Int(b)) => a == b,
            (Float(a), Float(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Big(a), Big(b)) | (Text(a), Text(b)) | (Date(a), Date(b)) | (Open(a), Open(b)) => {
                a == b
            }
            _ => false,
        }
    }
}

/// Python's `str()`.
impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Scalar::Null => out.write_str("None"),
            Scalar::Bool(true) => out.write_str("True"),
            Scalar::Bool(false) => out.write_str("False"),
            Scalar::Int(number) => number.fmt(out),
            Scalar::Float(number) if number.is_nan() => out.write_str("nan"),
            // Rust switches to an exponent at the same sizes, but spells it without sign or padding.
            Scalar::Float(number) => match format!("{number:?}").split_once('e') {
                Some((digits, power)) => {
                    write!(out, "{digits}e{:+03}", power.parse::<i32>().unwrap_or(0))
                }
                None => write!(out, "{number:?}"),
            },
            Scalar::Date(iso) => out.write_str(&iso.replace('T', " ")),
            Scalar::Big(text) | Scalar::Text(text) | Scalar::Open(text) => out.write_str(text),
        }
    }
}

fn text_repr(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::from(quote);
    for letter in text.chars() {
        match letter {
            '\n' | '\r' | '\t' | '\\' => out.extend(letter.escape_default()),
            _ if letter == quote => out.extend(['\\', quote]),
            '\0'..='\x1f' | '\x7f'..='\u{a0}' | '\u{ad}' => {
                out.push_str(&format!("\\x{:02x}", u32::from(letter)));
            }
            '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}' | '\u{3000}' | '\u{feff}' => {
                out.push_str(&format!("\\u{:04x}", u32::from(letter)));
            }
            _ => out.push(letter),
        }
    }
    out.push(quote);
    out
}

fn date_repr(iso: &str) -> String {
    let numbers = |text: &str| -> Vec<i64> {
        text.split(['-', 'T', ':', '.']).filter_map(|part| part.parse().ok()).collect()
    };
    let zone_at = iso.rfind(['+', '-']).filter(|&at| at > 10).unwrap_or(iso.len());
    let (local, zone) = iso.split_at(zone_at);
    let mut fields = numbers(local);
    if fields.len() == 6 && fields[5] == 0 {
        fields.pop();
    }
    let mut arguments: Vec<String> = fields.iter().map(i64::to_string).collect();
    if let [hours, minutes] = numbers(zone)[..] {
        arguments.push(match (hours * 60 + minutes) * 60 {
            0 => "tzinfo=datetime.timezone.utc".to_owned(),
            seconds if zone.starts_with('+') => {
                format!("tzinfo=datetime.timezone(datetime.timedelta(seconds={seconds}))")
            }
            seconds => format!(
                "tzinfo=datetime.timezone(datetime.timedelta(days=-1, seconds={}))",
                86_400 - seconds
            ),
        });
    }
    let class = if fields.len() > 3 { "datetime" } else { "date" };
    format!("datetime.{class}({})", arguments.join(", "))
}
