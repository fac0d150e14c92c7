//! The step `replace`.

use regex::Regex;
use regex_syntax::hir::{Hir, HirKind};
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenFlag, WrittenText, present};

/// Replaces text inside strings, or a whole number.
///
/// ```yaml
/// - replace: old.example.org
///   with: new.example.org
/// # Before: url: https://old.example.org/apt
/// # After:  url: https://new.example.org/apt
/// ```
#[derive(Clone)]
pub struct Replace {
    pub text: String,
    pub with: String,
    pub within: Option<Pattern>,
    /// Whether the names under `classes` are changed too.
    pub includes: bool,
    /// What `text` and `with` mean with `regex: true`.
    pub regex: Option<RegexReplacement>,
}

#[derive(Clone)]
pub struct RegexReplacement {
    pub pattern: Regex,
    pub with: Vec<WithPiece>,
    /// A text that each match holds. It may be empty.
    required: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WithPiece {
    Text(String),
    /// A group of the expression, by its number. 0 is the whole match.
    Group(usize),
}

impl Replace {
    /// Whether a string holds a match.
    pub fn occurs_in(&self, string: &str) -> bool {
        match &self.regex {
            Some(regex) => regex.pattern.is_match(string),
            None => string.contains(&self.text),
        }
    }

    /// A text that each match holds, if one is known.
    pub fn required_text(&self) -> Option<&str> {
        let text = self.regex.as_ref().map_or(&self.text, |regex| &regex.required);
        (!text.is_empty()).then_some(text)
    }

    /// The longest text that every replacement holds.
    pub fn fixed_result(&self) -> &str {
        let Some(regex) = &self.regex else { return &self.with };
        let mut longest = "";
        for piece in &regex.with {
            if let WithPiece::Text(text) = piece
                && text.len() > longest.len()
            {
                longest = text;
            }
        }
        longest
    }
}

impl RegexReplacement {
    /// What takes the place of one match. A group that took no part in it is empty.
    pub fn fill(&self, groups: &regex::Captures<'_>) -> String {
        let mut new = String::new();
        for piece in &self.with {
            new += match piece {
                WithPiece::Text(text) => text,
                WithPiece::Group(number) => groups.get(*number).map_or("", |group| group.as_str()),
            };
        }
        new
    }
}

/// Replaces text inside strings, or a whole number.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenReplace {
    /// The text to replace.
    replace: WrittenText,
    /// The text to put in its place.
    with: WrittenText,
    /// Only values at or below this key are changed.
    #[serde(rename = "in", default, deserialize_with = "present")]
    within: Option<WrittenText>,
    /// With true, the text is replaced in the names under `classes` too.
    #[serde(default)]
    includes: WrittenFlag,
    /// With true, `replace` is a regular expression, and `$1` or `${name}` in `with` is its group.
    #[serde(default)]
    regex: WrittenFlag,
}

impl WrittenReplace {
    pub(super) fn check(self, step: Field<'_>) -> Result<Replace, Problem> {
        if self.replace.is_empty() {
            return Err(step.field("replace").problem("the text to replace is empty"));
        }
        let within = match &self.within {
            Some(key) => Some(step.field("in").blame(keys::matched(key))?),
            None => None,
        };
        let mut regex = None;
        if self.regex.or(false) {
            let pattern = step.field("replace").blame(compile(&self.replace))?;
            let with = step.field("with").blame(pieces_of(&self.with, &pattern))?;
            let tree = regex_syntax::parse(&self.replace).ok();
            let required = tree.as_ref().map_or("", required_text).to_owned();
            regex = Some(RegexReplacement { pattern, with, required });
        }
        Ok(Replace {
            regex,
            text: self.replace.into(),
            with: self.with.into(),
            within,
            includes: self.includes.or(false),
        })
    }
}

fn compile(text: &str) -> Result<Regex, String> {
    Regex::new(text).map_err(|error| {
        // The lines before the last draw the expression, which the report shows anyway.
        let error = error.to_string();
        let reason = error.lines().last().unwrap_or("").trim_start_matches("error: ");
        format!("this is no regular expression: {reason}")
    })
}

/// The longest text that the expression spells out, outside all choices and repetitions.
fn required_text(expression: &Hir) -> &str {
    match expression.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).unwrap_or(""),
        HirKind::Capture(group) => required_text(&group.sub),
        HirKind::Concat(parts) => {
            parts.iter().map(required_text).max_by_key(|text| text.len()).unwrap_or("")
        }
        _ => "",
    }
}

/// A `$` is text unless a group follows it, so that `${a:b}` stays a reference. `$$` is one `$`.
fn pieces_of(with: &str, pattern: &Regex) -> Result<Vec<WithPiece>, String> {
    if with.contains("\\1") && !with.contains('$') && pattern.captures_len() > 1 {
        return Err("write a group as `$1`, and not as `\\1`".to_owned());
    }
    let mut pieces = Vec::new();
    let mut text = String::new();
    let mut rest = with;
    while let Some((before, after_dollar)) = rest.split_once('$') {
        text += before;
        let (name, after_name) = group_name(after_dollar);
        let named = pattern.capture_names().position(|own| own == Some(name));
        match name.parse().ok().or(named) {
            Some(number) if number >= pattern.captures_len() => {
                return Err(format!(
                    "the expression has no group {number}; for the sign itself, write `$$`"
                ));
            }
            Some(number) => {
                pieces
                    .extend([WithPiece::Text(std::mem::take(&mut text)), WithPiece::Group(number)]);
                rest = after_name;
            }
            None => {
                text.push('$');
                rest = after_dollar.strip_prefix('$').unwrap_or(after_dollar);
            }
        }
    }
    pieces.push(WithPiece::Text(text + rest));
    Ok(pieces)
}

/// Splits what follows a `$` into what may name a group, and the rest. Without braces a number has
/// one digit, so `$1_old` and `$10` start with group 1.
fn group_name(text: &str) -> (&str, &str) {
    let is_name_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    if text.starts_with(|letter: char| letter.is_ascii_digit()) {
        return text.split_at(1);
    }
    let inside = text.strip_prefix('{').unwrap_or(text);
    let (name, rest) =
        inside.split_at(inside.find(|own| !is_name_letter(own)).unwrap_or(inside.len()));
    if !text.starts_with('{') {
        return (name, rest);
    }
    rest.strip_prefix('}').map_or(("", text), |rest| (name, rest))
}
