//! Makes a scalar the only item of a list, and keeps it as it is written.

use super::values::{self, OldValue};
use super::{Progress, TaskEdits};
use crate::change::Address;
use crate::change::edit::TextEdit;
use crate::change::edit::text::{SourceText, WrittenMember, comments, reindent, template};

/// A collection and a list item stay as they are.
pub fn wrap(text: &SourceText<'_>, target: &Address) -> Progress {
    let holder = OldValue::find(text, target)?.holder;
    if holder.entry.is_none() || holder.value.is_collection() {
        return Ok(TaskEdits::default());
    }
    values::require_colon(text, &holder)?;
    if holder.is_in_flow() {
        return Ok(wrap_in_flow(text, &holder).into());
    }
    template::check_extent_is_known(text, holder.start, holder.value)?;
    template::check_depth_may_change(text, holder.value)?;
    Ok(wrap_in_block(text, &holder).into())
}

fn wrap_in_flow(text: &SourceText<'_>, holder: &WrittenMember<'_>) -> TextEdit {
    let scalar = text.of(holder.value.span);
    if scalar.is_empty() {
        return TextEdit::insert(holder.end, " [null]");
    }
    let list = match (text.style().flow_list_indent(), text.own_margin(holder.start)) {
        (Some(indent), Some(margin)) => {
            let new_line = format!("{}{margin}", text.line_end());
            format!("[{new_line}{indent}{scalar}{new_line}]")
        }
        _ => format!("[{scalar}]"),
    };
    TextEdit::replace(holder.value.span.range(), list)
}

fn wrap_in_block(text: &SourceText<'_>, holder: &WrittenMember<'_>) -> TextEdit {
    let colon = holder.after_mark(text).unwrap_or(holder.end);
    let span = holder.value.span.range();
    // The comments between the key and a value below it stay where they are.
    let start = comments::between(text, colon..span.start).last().map_or(colon, |last| last.end);

    let margin = " ".repeat(text.column(holder.start));
    let indent = " ".repeat(text.style().list_indent());
    let scalar = reindent(text.slice(span), 0, &indent);
    let item = format!("{}{margin}{indent}- {scalar}", text.line_end());
    TextEdit::replace(start..holder.end, item).through_scalar_end(text)
}
