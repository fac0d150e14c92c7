//! Takes keys and list items out of the text, with the comments above them and beside them.

use std::ops::Range;

use super::open_up::open_up;
use super::{Delay, Progress, Reservations, StrayComments, TaskEdits};
use crate::base::key::{Key, Segment};
use crate::base::span::{BOM, Span};
use crate::change::edit::text::{
    SourceText, ValuePlace, WrittenMember, comments, flow, member_count, template, tokens,
};
use crate::change::edit::{Refusal, TextEdit};
use crate::change::{Address, Comments};

/// What is not there needs no edit.
pub fn remove(
    text: &SourceText<'_>,
    target: &Address,
    comments: &Comments,
    reserved: &mut Reservations,
) -> Progress {
    let Some(place) = ValuePlace::find(text, target) else { return Ok(TaskEdits::default()) };
    let Some(member) = place.holder() else { return Ok(TaskEdits::default()) };
    let heir = match comments {
        Comments::Remove | Comments::Stay => None,
        Comments::GoTo(key) => Some(target.with_key(key.clone())),
    };
    remove_duplicates_first(text, &member, heir.as_ref())?;
    require_no_alias_into(text, member.range())?;

    let stray =
        heir.and_then(|heir| StrayComments::new(text, heir, &comments::all_of(text, &member), &[]));
    let mut own = TaskEdits::default();
    match stray {
        // The index of an item holds only until earlier ones are removed.
        Some(stray) if member.entry.is_none() => own = stray.hand_over(text)?,
        stray => own.stray_comments = stray,
    }
    own.edits.extend(take_out(text, &place, text.next_line(member.end), reserved)?);
    if *comments == Comments::Stay {
        spare_comments(text, &member, &mut own.edits);
    }
    Ok(own)
}

/// Narrows the edits of `take_out`, so that the comments above a key and beside it stay as lines.
pub fn spare_comments(text: &SourceText<'_>, member: &WrittenMember<'_>, edits: &mut [TextEdit]) {
    let Some(deletion) =
        edits.last_mut().filter(|_| !member.is_in_flow() && text.starts_line(member.start))
    else {
        return;
    };
    deletion.range.start = text.line_start(member.start);
    let beside = comments::cut(text, &comments::inside(text, member));
    comments::write_lines(text, &beside, text.margin(member.start), &mut deletion.replacement);
}

/// Waits for the aliases that need an anchor in a range to go first.
pub fn require_no_alias_into(text: &SourceText<'_>, range: Range<usize>) -> Result<(), Delay> {
    match text.anchors().first_use_of(range) {
        Some(link) => Err(Delay::Blocked(Refusal::AnchorInUse(link.name))),
        None => Ok(()),
    }
}

/// The other copies of a key that are written in its map.
pub fn duplicates_of<'a>(
    text: &SourceText<'_>,
    member: &WrittenMember<'a>,
) -> Vec<WrittenMember<'a>> {
    let is_irregular = member.parent.map().is_some_and(|map| map.is_irregular());
    let Some(entry) = member.entry.filter(|_| is_irregular) else { return Vec::new() };
    let mut copies = Vec::new();
    for (position, other) in member.parent.written().iter().enumerate() {
        if other.key == entry.key && position != member.position {
            copies.extend(WrittenMember::at(text, member.parent, position));
        }
    }
    copies
}

/// When an entry leaves its map, an earlier copy of its key would come into force.
pub fn remove_duplicates_first(
    text: &SourceText<'_>,
    member: &WrittenMember<'_>,
    heir: Option<&Address>,
) -> Result<(), Delay> {
    // In a template, a copy belongs to another branch.
    if text.file().is_template() {
        return Ok(());
    }
    let Some(copy) = duplicates_of(text, member).pop() else { return Ok(()) };
    require_no_alias_into(text, copy.range())?;
    let mut own = TaskEdits::from(delete(text, &copy, text.next_line(copy.end)));
    if let Some(heir) = heir {
        let found = comments::all_of(text, &copy);
        own.stray_comments = StrayComments::new(text, heir.clone(), &found, &[]);
    }
    Err(Delay::Prepare(own))
}

/// Goes down the tree by spans, since no key leads to a copy that has no effect.
pub fn remove_duplicate(text: &SourceText<'_>, key_span: Span) -> Progress {
    let mut roots = text.file().roots().enumerate();
    let Some((document, root)) = roots.find(|(_, root)| root.span.end >= key_span.end) else {
        return Ok(TaskEdits::default());
    };
    let place = ValuePlace::of_member(text, root, key_span);
    let Some((copy, holders)) = place.and_then(|place| Some((place.holder()?, place.holders)))
    else {
        return Ok(TaskEdits::default());
    };
    require_no_alias_into(text, copy.range())?;

    // A comment that the other copy has too is a duplicate itself.
    let mut found = comments::all_of(text, &copy);
    if let Some(other) = duplicates_of(text, &copy).first() {
        let others = comments::all_of(text, other);
        found.retain(|own| {
            others.iter().all(|other| text.slice(other.clone()) != text.slice(own.clone()))
        });
    }
    let segment = |holder: &WrittenMember<'_>| match holder.entry {
        Some(entry) => Segment::Name(entry.name),
        None => Segment::Index(holder.position),
    };
    let heir = Address { document, key: Key(holders.iter().map(segment).collect()) };
    let mut own = TaskEdits::from(delete(text, &copy, text.next_line(copy.end)));
    own.stray_comments = StrayComments::new(text, heir, &found, &[]);
    Ok(own)
}

/// Deletes the key or item that holds a value, and sees to it that the rest still parses. In block
/// style, the lines before `next_line` go with it.
pub fn take_out(
    text: &SourceText<'_>,
    place: &ValuePlace<'_>,
    next_line: usize,
    reserved: &mut Reservations,
) -> Result<Vec<TextEdit>, Delay> {
    let Some(member) = place.holder() else { return Ok(Vec::new()) };
    template::check_extent_is_known(text, member.start, member.value)?;
    if member.is_in_flow() && !flow::has_brackets(text, member.parent) {
        return Err(open_up(text, place));
    }

    let mut edits = delete(text, &member, next_line);
    if let Some(edit) = stand_in_for_members(text, place, &member) {
        if member_count(member.parent) == 1 {
            edits.insert(0, edit);
        } else if !reserved.try_leave(&member) {
            return Err(Delay::Wait);
        }
    }
    Ok(edits)
}

/// A block collection with no members is null. That does not do after a tag, for a merge key that
/// names its anchor, or for the first document of a stream, which would be gone.
fn stand_in_for_members(
    text: &SourceText<'_>,
    place: &ValuePlace<'_>,
    member: &WrittenMember<'_>,
) -> Option<TextEdit> {
    if member.is_in_flow() {
        return None;
    }
    let brackets = if member.entry.is_some() { " {}" } else { " []" };
    if let Some(offset) = tokens::after_properties(text, member.parent) {
        return Some(TextEdit::insert(offset, brackets));
    }

    let file = text.file();
    let is_stream = !file.is_template() && file.documents().len() > 1;
    let is_first = is_stream && file.root(0).is_some_and(|root| root.span == member.parent.span);
    let before = text.slice(0..place.root.span.range().start);
    if !is_first || before.lines().any(|line| line.trim_start_matches(BOM).starts_with("---")) {
        return None;
    }
    let top = comments::start_above(text, member.start);
    Some(TextEdit::insert(top, format!("---{}", text.line_end())))
}

fn delete(text: &SourceText<'_>, member: &WrittenMember<'_>, next_line: usize) -> Vec<TextEdit> {
    if member.is_in_flow() {
        return delete_in_flow(text, member);
    }
    if text.starts_line(member.start) {
        return vec![TextEdit::delete(comments::start_above(text, member.start)..next_line)];
    }
    // It shares its line with the dash of an outer list, which it hands to a member on the next.
    let edit = match member.next(text) {
        Some(next) if text.line_start(next.start) == next_line => {
            TextEdit::delete(member.start..next.start)
        }
        _ => TextEdit::replace(text.before_spaces(member.start)..next_line, text.line_end()),
    };
    vec![edit]
}

/// A member goes with the comma after it, or if it is the last, with the one before.
fn delete_in_flow(text: &SourceText<'_>, member: &WrittenMember<'_>) -> Vec<TextEdit> {
    let mut range = member.range();
    let mut comma = tokens::comma_after(text, member.end);
    if let Some(after) = comma.take_if(|comma| *comma < text.line_stop(member.end)) {
        range.end = after + 1;
    } else if comma.is_none() {
        comma = member.previous(text).and_then(|previous| tokens::comma_after(text, previous.end));
    }
    let top = comments::start_above(text, member.start);
    let ends_line = flow::ends_line(text, member);

    let mut ranges = Vec::new();
    if ends_line && text.starts_line(member.start) {
        ranges.push(top..text.next_line(range.end));
    } else {
        let before = comma.take_if(|comma| {
            *comma < member.start && comments::between(text, *comma..member.start).is_empty()
        });
        if ends_line {
            range = text.before_spaces(range.start)..text.line_stop(range.end);
        } else if let Some(comment) = comments::beside(text, member) {
            ranges.push(text.before_spaces(comment.start)..comment.end);
        }
        if let Some(before) = before {
            range.start = before;
        } else if !ends_line {
            range.end = text.offset_of_rest(text.rest(range.end).trim_start_matches([' ', '\t']));
            ranges.push(top..text.line_start(member.start));
        }
        ranges.push(range);
    }
    ranges.extend(comma.map(|comma| comma..comma + 1));
    ranges.retain(|range| !range.is_empty());
    ranges.into_iter().map(TextEdit::delete).collect()
}
