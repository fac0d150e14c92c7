//! `["a:b"]`: the spelling of a level whose name a pattern would take apart. Between the brackets
//! is a string of JSON.
//!
//! A backslash would be shorter, but `a\:b` is a valid pattern of two levels.

/// A quoted level at the start of a text.
pub(super) struct QuotedName {
    pub name: String,
    /// In bytes, with the brackets.
    pub length: usize,
}

pub(super) fn quote(name: &str) -> String {
    format!("[{}]", serde_json::Value::from(name))
}

/// `None` unless the text starts with a whole level that is quoted.
pub(super) fn at_start(text: &str) -> Option<QuotedName> {
    if !text.starts_with("[\"") {
        return None;
    }
    let mut strings = serde_json::Deserializer::from_str(&text[1..]).into_iter::<String>();
    let name = strings.next()?.ok()?;
    let rest = text[1 + strings.byte_offset()..].strip_prefix(']')?;
    if !rest.is_empty() && !rest.starts_with(':') {
        return None;
    }
    Some(QuotedName { name, length: text.len() - rest.len() })
}

/// Whether a name would not come back as one level. A colon after a backslash does not count:
/// that is how a reference spells it, and messages show references as keys.
pub(super) fn would_divide(name: &str) -> bool {
    name.starts_with("[\"") || name.match_indices(':').any(|(at, _)| !name[..at].ends_with('\\'))
}
