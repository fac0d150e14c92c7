//! Turns one level of flow style into block style, to make room for what brackets cannot hold: a
//! comment, a block scalar, a template tag or a plain scalar with a comma.
//!
//! ```text
//! a: {b: 1, c: [x]}  # why        a:  # why
//!                                   b: 1
//!                                   c: [x]
//! ```

use std::ops::Range;

use super::Delay;
use super::cut::CutText;
use crate::change::edit::text::{SourceText, ValuePlace, WrittenMember, comments, tokens};
use crate::change::edit::text_edit::NewText;
use crate::change::edit::{Refusal, TemplateRefusal, TextEdit};
use crate::syntax::yaml::emit::DASH_WIDTH;

/// Opens the outermost flow collection that a value is in, or else the value itself, which must
/// have members. A task asks again until what it needs is in block style.
pub fn open_up(text: &SourceText<'_>, place: &ValuePlace<'_>) -> Delay {
    match as_block(text, &place.outermost_flow()) {
        Ok(edits) => Delay::Prepare(edits.into()),
        Err(refusal) => Delay::Refused(refusal),
    }
}

fn as_block(text: &SourceText<'_>, place: &ValuePlace<'_>) -> Result<Vec<TextEdit>, Refusal> {
    let column = if place.node().list().is_some() {
        member_column(text, place, text.style().list_indent())
    } else {
        member_column(text, place, text.style().map_indent())
    };
    let mut lines = NewText::default();
    let mut previous_end = None;
    for member in WrittenMember::all(text, place.node()) {
        let above = comments::above(text, &member);
        if let Some(end) = previous_end {
            let gap = end..above.first().map_or(member.start, |comment| comment.start);
            write_ownerless(text, &comments_in_gap(text, gap)?, column, &mut lines);
        }
        let key = member.entry.map_or("-", |entry| text.of(entry.key_span));
        if key.contains(['\r', '\n']) {
            return Err(Refusal::KeyOfSeveralLines);
        }
        CutText::of(text, &member).write_lines(text, key, column, &mut lines);
        previous_end = Some(comments::end_beside(text, &member));
    }
    replace_by_lines(text, place, column, &lines)
}

/// The column for the members of a value in block style. `indent` counts from the value's key.
pub fn member_column(text: &SourceText<'_>, place: &ValuePlace<'_>, indent: usize) -> usize {
    match place.holder() {
        Some(holder) if holder.entry.is_some() => text.column(holder.start) + indent,
        Some(item) => text.column(item.start) + DASH_WIDTH,
        None => 0,
    }
}

/// Puts whole lines in `column` in the place of a null or a flow collection. Its anchor and its tag
/// stay, and so do the comments that are not about one of its members.
pub fn replace_by_lines(
    text: &SourceText<'_>,
    place: &ValuePlace<'_>,
    column: usize,
    members: &NewText,
) -> Result<Vec<TextEdit>, Refusal> {
    let end = place.end();
    let start = tokens::content_start(text, place.node()).min(end);
    let replaced = start..text.next_line(end);
    let is_below_holder = text.starts_line(start);

    let mut outer = OuterComments::default();
    let mut rest_of_first_line = text.rest_of_line(end);
    if is_below_holder || end > text.line_stop(start) {
        outer = OuterComments::find(text, place, start)?;
        rest_of_first_line = "";
        if !is_below_holder && !outer.of_holder.is_empty() {
            rest_of_first_line = comments::spaced(text, outer.of_holder.remove(0));
        }
    }

    let mut edits = Vec::new();
    match place.holder() {
        Some(holder) => {
            edits.extend(comments::put_above(
                text,
                &holder,
                &comments::cut(text, &outer.of_holder),
            ));
        }
        None => outer.leading.append(&mut outer.of_holder),
    }
    let mut lines = NewText::default();
    write_ownerless(text, &outer.leading, column, &mut lines);
    lines.append(members);
    write_ownerless(text, &outer.trailing, column, &mut lines);

    let fits_beside_dash = place.holder().is_some_and(|holder| holder.entry.is_none())
        && text.column(start) == column
        && rest_of_first_line.trim().is_empty()
        && start < end;
    if is_below_holder || fits_beside_dash {
        edits.push(TextEdit::replace_lines(text, replaced, lines));
        return Ok(edits);
    }
    let first_line = format!("{rest_of_first_line}{}", text.line_end());
    let mut edit = TextEdit::replace(text.before_spaces(start)..replaced.end, first_line);
    edit.replacement.append(&lines);
    edits.push(edit);
    Ok(edits)
}

/// The comments of a flow collection that stand before its first member or after its last.
#[derive(Default)]
struct OuterComments {
    /// Those after a bracket.
    of_holder: Vec<Range<usize>>,
    leading: Vec<Range<usize>>,
    trailing: Vec<Range<usize>>,
}

impl OuterComments {
    fn find(text: &SourceText<'_>, place: &ValuePlace<'_>, start: usize) -> Result<Self, Refusal> {
        let members = comments::of_members(text, place.node()).unwrap_or(start..start);
        let before = comments_in_gap(text, start..members.start)?;
        let after = comments_in_gap(text, members.end..text.line_stop(place.end()))?;

        let mut outer = OuterComments::default();
        for comment in before.into_iter().chain(after) {
            if !text.starts_line(comment.start) {
                outer.of_holder.push(comment);
            } else if comment.start < members.start {
                outer.leading.push(comment);
            } else {
                outer.trailing.push(comment);
            }
        }
        Ok(outer)
    }
}

fn comments_in_gap(text: &SourceText<'_>, gap: Range<usize>) -> Result<Vec<Range<usize>>, Refusal> {
    let comments = comments::between(text, gap.clone());
    for tag in text.tags_in(gap) {
        if !comments.iter().any(|comment| comment.contains(&tag.span.range().start)) {
            return Err(Refusal::Template(TemplateRefusal::TagInFlowCollection));
        }
    }
    Ok(comments)
}

fn write_ownerless(
    text: &SourceText<'_>,
    found: &[Range<usize>],
    column: usize,
    out: &mut NewText,
) {
    comments::write_lines(text, &comments::cut_ownerless(text, found), &" ".repeat(column), out);
}
