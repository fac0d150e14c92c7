//! How a message quotes a value of a model or a rule.
//!
//! The value stands in the message whole, between invisible marks and with its key. So the gate of
//! the reports can tell the password `nova` from the key `nova`, and can hide before it shortens.

use super::effects;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::syntax::yaml::emit::YAML;

// Unicode sets these aside for use inside a program.
const KEY_MARK: char = '\u{fdd0}';
const VALUE_MARK: char = '\u{fdd1}';
const END_MARK: char = '\u{fdd2}';

/// Text that `key` holds or would hold, or a part of it. The key is empty if there is no one key.
pub fn text(key: &Key, text: &str) -> String {
    let unmarked = |text: &str| text.replace([KEY_MARK, VALUE_MARK, END_MARK], "\u{fffd}");
    format!("{KEY_MARK}{}{VALUE_MARK}{}{END_MARK}", unmarked(&key.to_string()), unmarked(text))
}

/// A value of `key`, on one line.
pub fn inline(key: &Key, value: &Value) -> String {
    let mut value = value.clone();
    effects::abridge(&mut value);
    text(key, &YAML.inline(&value))
}

/// A value of `key` in backticks, or "nothing".
pub fn code(key: &Key, value: Option<&Value>) -> String {
    match value {
        Some(value) => format!("`{}`", inline(key, value)),
        None => "nothing".to_owned(),
    }
}

/// The message with what `show` makes of each quoted value and its key.
pub fn expand(message: &str, show: impl Fn(&Key, &str) -> String) -> String {
    let mut expanded = String::new();
    let mut rest = message;
    while let Some((before, marked)) = rest.split_once(KEY_MARK)
        && let Some((key, opened)) = marked.split_once(VALUE_MARK)
        && let Some((value, after)) = opened.split_once(END_MARK)
    {
        let key = if key.is_empty() { Key::default() } else { Key::parse(key) };
        expanded += before;
        expanded += &show(&key, value);
        rest = after;
    }
    expanded + rest
}

/// The message with each value as it is.
pub fn plain(message: &str) -> String {
    expand(message, |_, value| value.to_owned())
}

#[cfg(test)]
mod tests {
    use super::{expand, plain, text};
    use crate::base::key::Key;

    #[test]
    fn each_value_comes_back_with_its_key() {
        let message = format!("{} or {}", text(&Key::parse("a:b"), "x"), text(&Key::default(), ""));
        assert_eq!(expand(&message, |key, value| format!("{}={value}", key.len())), "2=x or 0=");
    }

    #[test]
    fn a_value_cannot_end_its_own_quotation() {
        assert_eq!(plain(&text(&Key::parse("a"), "x\u{fdd2}y")), "x\u{fffd}y");
    }
}
