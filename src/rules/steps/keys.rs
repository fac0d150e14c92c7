//! Checks on the key patterns of steps.

use crate::analysis::section::{NameList, Section};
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
        return Err(nothing_fills(number, wildcards));
    }
    Ok(key)
}

/// Each `$n` in a text must stand for a wildcard of `key`.
pub fn check_text_is_filled(text: &str, key: &Pattern) -> Result<(), String> {
    for after_dollar in text.split('$').skip(1) {
        let digit = after_dollar.chars().next().and_then(|letter| letter.to_digit(10));
        if let Some(number) = digit.map(|digit| digit as usize)
            && !(1..=key.wildcards()).contains(&number)
        {
            return Err(nothing_fills(number, key.wildcards()));
        }
    }
    Ok(())
}

fn nothing_fills(number: usize, wildcards: usize) -> String {
    let count = wording::count(wildcards, "wildcard");
    format!("nothing fills `${number}`: the step's key has {count}")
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
