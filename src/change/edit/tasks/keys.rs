//! Gives a key another name or prefix, in the quotes that it has.

use crate::base::data::Name;
use crate::change::Address;
use crate::change::edit::TextEdit;
use crate::change::edit::text::SourceText;
use crate::syntax::yaml::emit::{self, ScalarContext};
use crate::syntax::yaml::{Entry, Style};

/// A key that has a prefix already stays as it is.
pub fn mark_override(text: &SourceText<'_>, target: &Address) -> Vec<TextEdit> {
    let Some(entry) = text.entry(target) else { return Vec::new() };
    if entry.key.plain() != entry.name {
        return Vec::new();
    }
    let marked = format!("{}{}", text.file().syntax().override_prefix, entry.name);
    vec![rename(text, entry, &marked, text.context(target))]
}

pub fn rename(text: &SourceText<'_>, entry: &Entry, key: &str, context: ScalarContext) -> TextEdit {
    let spelled = spell(text, text.of(entry.key_span), key, context);
    TextEdit::replace(entry.key_span.range(), spelled)
}

/// Writes a key in the way that `old` is written. For a new key, `old` is empty.
pub fn spell(text: &SourceText<'_>, old: &str, key: &str, context: ScalarContext) -> String {
    if old.starts_with('"') {
        return emit::quote(key, Style::Double);
    }
    if old.starts_with('\'') {
        return emit::quote(key, Style::Single);
    }
    // The emitter would quote a number, which makes a string of it.
    if old == key || (!old.is_empty() && has_only_digits(old) && has_only_digits(key)) {
        return key.to_owned();
    }
    text.emitter(&[]).key(Name::new(key), context)
}

fn has_only_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
