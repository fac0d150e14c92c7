//! How a message quotes a value of a model or a rule.

use crate::analysis::secret;
use crate::base::data::Value;
use crate::base::key::Key;

/// Text that `key` holds or would hold, or a part of it.
pub fn text(_key: &Key, text: &str) -> String {
    text.to_owned()
}

/// A value of `key`, on one line.
pub fn inline(key: &Key, value: &Value) -> String {
    secret::spell(key, value)
}

/// A value of `key` in backticks, or "nothing".
pub fn code(key: &Key, value: Option<&Value>) -> String {
    match value {
        Some(value) => format!("`{}`", inline(key, value)),
        None => "nothing".to_owned(),
    }
}
