//! Reads the levels of a pattern from its text, or says why it is no pattern.

use super::{CaptureNumber, Level};
use crate::base::data::Name;
use crate::base::key::quoting;
use crate::base::limits;

pub(super) fn parse_levels(text: &str) -> Result<Vec<Level>, String> {
    let mut levels = Vec::new();
    for level in split_levels(text) {
        let level = parse_level(level);
        levels.push(level.map_err(|cause| format!("`{text}` is not a key: {cause}"))?);
    }
    if levels.len() > limits::NESTING {
        return Err(format!("a key may have {} levels at most", limits::NESTING));
    }
    if levels.iter().filter(|level| **level == Level::Deep).count() > 2 {
        return Err(format!("`{text}` is not a key: it may hold `**` twice at most"));
    }
    Ok(levels)
}

/// Whether a pattern takes the text for one level with just that name.
pub fn is_plain_name(text: &str) -> bool {
    !text.contains(':') && parse_level(text) == Ok(Level::Name(Name::new(text)))
}

pub(super) fn split_levels(text: &str) -> Vec<&str> {
    let mut levels = Vec::new();
    let mut rest = text;
    loop {
        // A quoted name and a selector's value may hold colons.
        let skip = match quoting::at_start(rest) {
            Some(quoted) => quoted.length,
            None if rest.starts_with('[') => rest.find(']').unwrap_or(0),
            None => 0,
        };
        let Some(colon) = rest[skip..].find(':') else {
            levels.push(rest);
            return levels;
        };
        levels.push(&rest[..skip + colon]);
        rest = &rest[skip + colon + 1..];
    }
}

pub(super) fn parse_level(text: &str) -> Result<Level, String> {
    if text.is_empty() {
        return Err("it has an empty level".to_owned());
    }
    if let Some(quoted) = quoting::at_start(text) {
        return Ok(Level::Name(Name::new(&quoted.name)));
    }
    if text.starts_with('[') {
        let other = if text.contains([':', '"']) { r#", or like `["a:b"]`"# } else { "" };
        return parse_selector(text)
            .ok_or_else(|| format!("`{text}` must look like `[name=value]`{other}"));
    }
    if CaptureNumber::all_in(text).next().is_some() {
        return Ok(Level::Filled(text.to_owned()));
    }
    if text == "**" {
        return Ok(Level::Deep);
    }
    if !text.contains(['{', '*']) && text.contains('=') && text.ends_with(']') {
        return Err(format!(
            "a selector is a level of its own: put `:` before the `[` in `{text}`"
        ));
    }
    if text.contains(['{', '}', '*']) {
        return parse_wildcard(text);
    }
    Ok(Level::Name(Name::new(text)))
}

fn parse_selector(text: &str) -> Option<Level> {
    let (field, value) = text.strip_prefix('[')?.strip_suffix(']')?.split_once('=')?;
    if field.trim().is_empty() {
        return None;
    }
    Some(Level::Select(Name::new(field.trim()), value.trim().to_owned()))
}

fn parse_wildcard(text: &str) -> Result<Level, String> {
    if !text.contains('{')
        && let Some((start, end)) = text.split_once('*')
    {
        check_one_wildcard(text, start, end)?;
        if start.is_empty() && end.is_empty() {
            return Ok(Level::Any);
        }
        return Ok(Level::Part { start: start.to_owned(), choices: None, end: end.to_owned() });
    }
    if !text.contains('*')
        && let Some((start, rest)) = text.split_once('{')
        && let Some((list, end)) = rest.split_once('}')
    {
        let names = parse_choices(list)?;
        check_one_wildcard(text, start, end)?;
        if start.is_empty() && end.is_empty() {
            return Ok(Level::OneOf(names));
        }
        let choices = Some(names);
        return Ok(Level::Part { start: start.to_owned(), choices, end: end.to_owned() });
    }
    Err(format!("`{text}` needs one `*` or one closed `{{a,b}}`"))
}

/// `start` and `end` are the text around the first wildcard.
fn check_one_wildcard(text: &str, start: &str, end: &str) -> Result<(), String> {
    if start.contains('}') || end.contains(['*', '{', '}']) {
        return Err(format!("`{text}` has more than one wildcard"));
    }
    Ok(())
}

fn parse_choices(list: &str) -> Result<Vec<Name>, String> {
    let mut names = Vec::new();
    for name in list.split(',').map(str::trim) {
        if name.is_empty() || name.contains('{') {
            return Err(format!("`{{{list}}}` must be a list of plain names"));
        }
        names.push(Name::new(name));
    }
    Ok(names)
}
