//! Checks on the key patterns of steps.

use crate::base::key::{Key, Level, Pattern};
use crate::base::wording;

/// A key that a step looks for. It may have wildcards, but nothing can fill a `$1` in it.
pub fn matched(text: &str) -> Result<Pattern, String> {
    filled(text, 0)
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

pub fn check_ends_in_name(key: &Pattern) -> Result<(), String> {
    match key.levels.last() {
        Some(Level::Name(_)) => Ok(()),
        _ => Err("here the key must end in a plain name".to_owned()),
    }
}

/// One key, with no wildcard.
pub fn plain(text: &str) -> Result<Key, String> {
    let pattern = matched(text)?;
    if !pattern.after_fixed_start().levels.is_empty() {
        return Err(format!("`{text}` must be one key, with no wildcard"));
    }
    Ok(pattern.fixed_start())
}
