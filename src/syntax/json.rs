//! JSON files. serde_json says whether a text is valid, and libyaml reads it into a tree with spans.

use super::yaml::{self, Flavor, Node};
use crate::base::span::{BOM, Lines, Problem, Span};

pub fn check(text: &str) -> Result<(), Problem> {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(body) else { return Ok(()) };
    let start = Lines::new(text).span(text, error.line()).start as usize;
    let message = format!("this is not valid JSON: {}", cause(&error));
    Err(Problem::new(Span::new(start, start), message))
}

/// The tree of a text that has passed `check`.
pub fn parse(text: &str) -> Result<Vec<Node>, Problem> {
    yaml::parse(&mask_surrogates(text), Flavor::Json)
}

/// serde_json gives the cause only with the position appended, which a finding shows already.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    message.strip_suffix(&position).unwrap_or(&message).to_owned()
}

/// libyaml refuses the surrogate pairs with which JSON spells rare characters. Each half becomes
/// an escape of the same length, so that offsets hold.
fn mask_surrogates(text: &str) -> String {
    let mut masked = text.to_owned();
    for digit in "89abcdef".chars() {
        let mask = format!("\\ue{digit}");
        masked = masked.replace(&format!("\\ud{digit}"), &mask);
        masked = masked.replace(&format!("\\uD{}", digit.to_ascii_uppercase()), &mask);
    }
    masked
}
