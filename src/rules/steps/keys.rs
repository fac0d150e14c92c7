//! Checks on the key patterns of steps.

use crate::analysis::section::{NameList, Section};
use crate::base::key::{Key, Level, Pattern, capture_numbers};
use crate::base::wording;

/// A key that a step looks for. It may have wildcards, but nothing can fill a `$1` in it.
pub fn matched(text: &str) -> Result<Pattern, String> {
    filled(text, 0)
}

/// A key whose `$1`, `$2`, … are filled by this many wildcards of the step's key.
pub fn filled(text: &str, wildcards: usize) -> Result<Pattern, String> {
    let key = Pattern::parse(text)?;
    check_numbers(key.placeholders(), wildcards)?;
    Ok(key)
}

/// Each `$n` in a text must stand for a wildcard of `key`.
pub fn check_text_is_filled(text: &str, key: &Pattern) -> Result<(), String> {
    check_numbers(capture_numbers(text), key.wildcards())
}

fn check_numbers(mut numbers: impl Iterator<Item = usize>, wildcards: usize) -> Result<(), String> {
    let Some(number) = numbers.find(|number| !(1..=wildcards).contains(number)) else {
        return Ok(());
    };
    let count = wording::count(wildcards, "wildcard");
    Err(format!("nothing fills `${number}`: the step's key has {count}"))
}

/// A key that a step edits below `parameters`, and not a name for another section.
pub fn edited(text: &str) -> Result<Pattern, String> {
    let key = matched(text)?;
    check_is_parameter(&key)?;
    Ok(key)
}

pub fn check_is_parameter(key: &Pattern) -> Result<(), String> {
    match Section::of(key)? {
        Section::Parameters => Ok(()),
        Section::Other => Err(format!("`{key}` is no parameter, and no step can change it")),
        Section::Names(NameList::Applications) => Err(format!(
            "`{key}` is no parameter; change it with `append`, or with `remove` and `item`"
        )),
        Section::Names(NameList::Classes) => Err(format!(
            "`{key}` is no parameter; change it with `add-include`, `remove-include` or \
             `replace-include`"
        )),
    }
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
    if !pattern.is_fixed() {
        return Err(format!("`{text}` must be one key, with no wildcard"));
    }
    Ok(pattern.fixed_start())
}
