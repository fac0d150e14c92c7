//! Checks on the key patterns of steps.

use crate::base::key::{Level, Pattern};
use crate::base::span::Problem;
use crate::base::wording;
use crate::config::Spanned;

/// A key that a step looks for. It may have wildcards, but nothing can fill a `$1` in it.
pub fn matched(key: &Spanned<String>) -> Result<Pattern, Problem> {
    key.parse(|text| filled(text, 0))
}

/// A key whose `$1`, `$2`, … are filled by this many wildcards of the step's key.
pub fn filled(text: &str, wildcards: usize) -> Result<Pattern, String> {
    let key = Pattern::parse(text)?;
    if let Some(number) = key.placeholders().find(|number| !(1..=wildcards).contains(number)) {
        let count = wording::count(wildcards, "wildcard");
        return Err(format!("nothing fills `${number}`: the step's key has {count}"));
    }
    Ok(key)
}

pub fn check_ends_in_name(key: &Pattern, written: &Spanned<String>) -> Result<(), Problem> {
    match key.levels.last() {
        Some(Level::Name(_)) => Ok(()),
        _ => Err(written.problem("here the key must end in a plain name")),
    }
}
