//! Makes a scalar the only item of a list, and keeps it as it is written.

use super::values::OldValue;
use crate::change::Address;
use crate::change::edit::text::{SourceText, reindent, template, tokens};
use crate::change::edit::{Refusal, TextEdit};
use crate::syntax::yaml::Entry;
use crate::syntax::yaml::emit::ScalarContext;

/// A collection and a list item stay as they are.
pub fn wrap(text: &SourceText<'_>, target: &Address) -> Result<Vec<TextEdit>, Refusal> {
    let old = OldValue::find(text, target)?;
    let Some(entry) = old.entry else { return Ok(Vec::new()) };
    if old.node.is_collection() {
        return Ok(Vec::new());
    }
    let edit = match old.context {
        ScalarContext::Flow => wrap_in_flow(text, entry),
        ScalarContext::Block => wrap_in_block(text, entry)?,
    };
    Ok(vec![edit])
}

fn wrap_in_flow(text: &SourceText<'_>, entry: &Entry) -> TextEdit {
    let key = tokens::key_start(entry);
    let scalar = text.of(entry.value.span);
    let list = match text.style().flow_list_indent() {
        Some(indent) if text.starts_line(key) => {
            let new_line = format!("{}{}", text.line_end(), text.margin(key));
            format!("[{new_line}{indent}{scalar}{new_line}]")
        }
        _ => format!("[{scalar}]"),
    };
    TextEdit::replace(entry.value.span.range(), list)
}

fn wrap_in_block(text: &SourceText<'_>, entry: &Entry) -> Result<TextEdit, Refusal> {
    let key = tokens::key_start(entry);
    template::check_extent_is_known(text, key, &entry.value)?;
    template::check_depth_may_change(text, &entry.value)?;

    let colon = tokens::after_colon(text, entry)?;
    let span = entry.value.span.range();
    let scalar = text.of(entry.value.span);
    let is_below_key = span.start > text.line_stop(colon);
    if is_below_key {
        return Ok(TextEdit::replace(span, format!("- {}", reindent(scalar, 0, "  "))));
    }

    let margin = " ".repeat(text.column(key));
    let indent = " ".repeat(text.style().list_indent());
    let item = format!("{}{margin}{indent}- {}", text.line_end(), reindent(scalar, 0, &indent));
    Ok(TextEdit::replace(colon..span.end, item))
}
