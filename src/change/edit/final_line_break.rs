//! Edits a file whose last line has no line break. It gets one while it is edited, so that no task
//! needs to care, and loses it again afterwards.
//!
//! That line break would be content of a block scalar at the very end. So if such a scalar stops
//! being last it needs `|-`, and if another one becomes last, the break has to stay.
//!
//! ```text
//! a: |         insert b:c      a: |-
//!   text∎                        text
//!                              b:
//!                                c: 1∎
//! ```

use std::ops::Range;

use super::rounds::Editor;
use super::text::{SourceText, tokens};
use super::{FileEdits, Refusal, TextEdit, Turns, phases};
use crate::change::Operation;
use crate::model::File;
use crate::syntax::yaml::Node;

pub fn is_missing(file: &File) -> bool {
    !file.text().is_empty() && !file.text().ends_with(['\n', '\r'])
}

pub fn edit_without(
    file: &File,
    operations: &[&Operation],
    turns: &Turns,
) -> Result<FileEdits, Refusal> {
    let mut editor = with_line_break(file, turns);
    if sets_last_scalar(&editor.text(), operations) {
        // A new block may take its place, and that one does hold its line break.
        phases::edit_by_span(&mut editor, operations)?;
        exclude_line_break_from_last_scalar(&mut editor);
        phases::edit_by_key(&mut editor, operations)?;
        if !needs_line_break(&editor.text()) {
            remove_line_break(&mut editor);
        }
        return Ok(editor.finish());
    }

    let old_last = last_scalar_line(file, &editor.text());
    phases::edit_by_span(&mut editor, operations)?;
    phases::edit_by_key(&mut editor, operations)?;
    let new_last = last_scalar_line(file, &editor.text());

    if old_last.is_some() && new_last != old_last {
        // The tasks have seen the scalar with a line break that it does not have, so start again.
        editor = with_line_break(file, turns);
        phases::edit_by_span(&mut editor, operations)?;
        if last_scalar_line(file, &editor.text()) == old_last {
            exclude_line_break_from_last_scalar(&mut editor);
        }
        phases::edit_by_key(&mut editor, operations)?;
    }

    if new_last == old_last || !needs_line_break(&editor.text()) {
        remove_line_break(&mut editor);
    }
    Ok(editor.finish())
}

fn sets_last_scalar(text: &SourceText<'_>, operations: &[&Operation]) -> bool {
    let Some(scalar) = last_block_scalar(text) else { return false };
    operations.iter().any(|operation| match operation {
        Operation::Set { target, .. } => {
            text.node(target).is_some_and(|node| node.span.end == scalar.span.end)
        }
        _ => false,
    })
}

/// Whether the last line break is a part of a value.
fn needs_line_break(text: &SourceText<'_>) -> bool {
    last_block_scalar(text).is_some_and(|scalar| !tokens::block_header(text, scalar).contains('-'))
}

fn with_line_break<'a>(file: &'a File, turns: &'a Turns) -> Editor<'a> {
    let mut editor = Editor::new(file, turns);
    let line_end = editor.text().line_end();
    editor.make(&[TextEdit::insert(file.text().len(), line_end)]);
    editor
}

fn remove_line_break(editor: &mut Editor<'_>) {
    let text = editor.text();
    // A key that has gone may leave blank lines at the end. After a block they can be its content.
    let rest = if last_value(&text).is_some_and(tokens::is_block) {
        text.as_str().strip_suffix(text.line_end())
    } else {
        Some(text.as_str().trim_end_matches(text.line_end()))
    };
    if let Some(rest) = rest {
        let line_break = rest.len()..text.as_str().len();
        editor.make(&[TextEdit::delete(line_break)]);
    }
}

/// Identifies the block scalar that the text ends in, by the line of `original` that had its `|`.
fn last_scalar_line(original: &File, text: &SourceText<'_>) -> Option<usize> {
    let header = tokens::content_start(text, last_block_scalar(text)?);
    Some(original.lines().line(text.original_offset(header) as u32))
}

fn last_value<'a>(text: &SourceText<'a>) -> Option<&'a Node> {
    let mut node = text.file().roots().next_back()?;
    while node.is_collection() && !node.alias {
        node = match node.written().last() {
            Some(entry) => &entry.value,
            None => node.items().last()?,
        };
    }
    Some(node)
}

fn last_block_scalar<'a>(text: &SourceText<'a>) -> Option<&'a Node> {
    let node = last_value(text)?;
    let rest = text.rest(node.span.range().end);
    let is_at_end = ["", "\n", "\r\n", "\r"].contains(&rest);
    (is_at_end && tokens::is_block(node)).then_some(node)
}

/// Turns `|` and `|+` into `|-`.
fn exclude_line_break_from_last_scalar(editor: &mut Editor<'_>) {
    let text = editor.text();
    let Some(scalar) = last_block_scalar(&text) else { return };
    // After blank lines, `|+` holds line breaks that the file does have.
    if scalar.as_str().is_some_and(|value| value.ends_with("\n\n")) {
        return;
    }
    let indicator = chomping_indicator(&text, scalar);
    editor.make(&[TextEdit::replace(indicator, "-")]);
}

/// The `+` or `-` in the header of a block scalar, or the empty range where it would stand.
fn chomping_indicator(text: &SourceText<'_>, scalar: &Node) -> Range<usize> {
    let start = tokens::content_start(text, scalar) + 1;
    let after_indent = text.rest(start).trim_start_matches(|letter: char| letter.is_ascii_digit());
    if after_indent.starts_with(['+', '-']) {
        let sign = text.offset_of_rest(after_indent);
        return sign..sign + 1;
    }
    start..start
}
