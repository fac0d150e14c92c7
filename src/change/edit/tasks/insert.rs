//! Puts an entry into a map. Unless it has a position, it goes first in a parent that the file had. If it brings new parents,
//! they go last or beside the key that its position names, and the keys that follow it into them keep their order. Either way it stays after
//! the anchors that it needs, and before the aliases that need it.
//!
//! ```text
//! a:          insert a:x        a:
//!   b: 1      insert a:y:p        x: …
//!             insert a:y:q        b: 1
//!                                 y:
//!                                   p: …
//!                                   q: …
//! ```

use std::ops::{Range, RangeInclusive};

use super::entry_writer::EntryWriter;
use super::insertion::{Insertion, is_empty};
use super::open_up::open_up;
use super::{Delay, Progress, Reservations, TaskEdits};
use crate::base::data::Name;
use crate::base::key::Segment;
use crate::change::Address;
use crate::change::edit::text::{
    SourceText, ValuePlace, comments, member_count, started_by, tokens,
};
use crate::change::edit::text_edit::NewText;
use crate::change::edit::{Refusal, TextEdit};
use crate::rules::Position;
use crate::syntax::yaml::Node;

pub fn insert(writer: &EntryWriter<'_>, target: &Address, reserved: &mut Reservations) -> Progress {
    let text = writer.text();
    let levels = text.existing_levels(target);
    let existing = target.first_levels(levels);
    let Some(place) = ValuePlace::find(text, &existing) else {
        return into_empty_file(writer, target, reserved);
    };
    let missing = &target.key[levels..];
    let Some(&Segment::Name(first_new)) = missing.first() else {
        if missing.is_empty() {
            return replace_existing(writer, target, &place);
        }
        return Err(Refusal::NotAMap(existing.key).into());
    };

    let place = place.followed(text).filter(|place| may_hold_keys(place.node()));
    let Some(place) = place.filter(|_| missing.iter().all(|level| level.as_name().is_some()))
    else {
        return Err(Refusal::NotAMap(existing.key).into());
    };
    let map = place.node();
    check_is_new(text, map, first_new)?;

    // The last key of a template's map differs from branch to branch.
    let goes_last =
        (missing.len() > 1 || reserved.is_new_parent(&existing)) && !text.file().is_template();
    let allowed = allowed_positions(writer, &place)?;
    let applies_here = |position: &Position| match *position {
        Position::After(name) | Position::Before(name)
            if map.get(&[Segment::Name(name)]).is_some() =>
        {
            true
        }
        _ => missing.len() == 1,
    };
    let asked = writer.position().filter(applies_here);
    let position = match asked {
        Some(position) => asked_position(map, position),
        None if goes_last => *allowed.end(),
        None => first_free(writer, &place, &allowed),
    };
    let mut edits = Insertion { writer, place: &place, first_level: levels, position }.edits()?;
    edits.leads = match asked {
        Some(Position::After(name)) => map.get(&[Segment::Name(name)]).is_some(),
        Some(Position::Last | Position::Before(_)) => false,
        Some(Position::First) | None => position == 0,
    };

    // An empty map is written anew, like a parent that is missing.
    let first_new_level = if is_empty(map) { levels } else { levels + 1 };
    if !reserved.try_add_parents(target, first_new_level) {
        return Err(Delay::Wait);
    }
    Ok(edits)
}

/// Writes a key last into a map that has it only from a merge key.
pub fn override_merged(writer: &EntryWriter<'_>, target: &Address) -> Progress {
    let parent = target.with_key(target.key.parent());
    let Some(place) = ValuePlace::find(writer.text(), &parent) else {
        return Err(Refusal::MissingKey(parent.key).into());
    };
    let position = member_count(place.node());
    Insertion { writer, place: &place, first_level: parent.key.len(), position }.edits()
}

/// The file has no document, but it may have comments.
fn into_empty_file(
    writer: &EntryWriter<'_>,
    target: &Address,
    reserved: &mut Reservations,
) -> Progress {
    if target.key.is_empty() || target.key.enters_list() {
        return Err(Refusal::MissingKey(target.key.clone()).into());
    }
    if !reserved.try_add_parents(target, 0) {
        return Err(Delay::Wait);
    }
    let text = writer.text();
    Ok(Insertion::at_top_level(writer, text.as_str().len()).into())
}

fn may_hold_keys(node: &Node) -> bool {
    node.map().is_some() || node.is_null()
}

/// In a class, `on` is the key `True`. A second `'on'` beside it is never what a step means.
fn check_is_new(text: &SourceText<'_>, map: &Node, name: Name) -> Result<(), Refusal> {
    let Ok(Some(typed)) = text.file().typing().plain(name.as_str()) else { return Ok(()) };
    // Such a key has the name that it is written with, and the map is known to lack that.
    if typed.to_string() == name.as_str() {
        return Ok(());
    }
    match map.entries().iter().find(|entry| text.of(entry.key_span) == name.as_str()) {
        Some(entry) => Err(Refusal::KeyHasOtherName { written: name, read: entry.name }),
        None => Ok(()),
    }
}

/// Between which members of a map the anchors and aliases of an entry allow it to stand.
fn allowed_positions(
    writer: &EntryWriter<'_>,
    place: &ValuePlace<'_>,
) -> Result<RangeInclusive<usize>, Delay> {
    let map = place.node();
    let mut first = 0;
    let mut last = member_count(map);
    let Some(entry) = writer.moved_entry() else { return Ok(first..=last) };
    let blocked = |name| Delay::Blocked(Refusal::AliasBeforeAnchor(name));

    for &name in &entry.needed_anchors {
        let anchor = writer.text().anchors().named(name, place.root);
        let anchor = anchor.filter(|&anchor| anchor < place.end()).ok_or(blocked(name))?;
        first = first.max(started_by(map, anchor));
    }
    if let Some(link) = entry.first_use.filter(|link| link.alias < place.end()) {
        let holding = started_by(map, link.alias).checked_sub(1);
        last = holding.filter(|&holding| holding >= first).ok_or(blocked(link.name))?;
    }
    Ok(first..=last)
}

fn asked_position(map: &Node, position: Position) -> usize {
    let find = |name: Name| match map.map().filter(|map| !map.is_irregular() && !map.is_layered()) {
        Some(plain) => {
            let entry = plain.get(name).filter(|entry| entry.name.plain() == name)?;
            started_by(map, tokens::key_start(entry)).checked_sub(1)
        }
        None => map.written().iter().rposition(|entry| entry.name.plain() == name),
    };
    let found = match position {
        Position::First => Some(0),
        Position::Last => None,
        Position::After(name) => find(name).map(|neighbour| neighbour + 1),
        Position::Before(name) => find(name),
    };
    found.unwrap_or(member_count(map))
}

/// The first allowed position, unless the entry would not look like one of its own there.
fn first_free(
    writer: &EntryWriter<'_>,
    place: &ValuePlace<'_>,
    allowed: &RangeInclusive<usize>,
) -> usize {
    let text = writer.text();
    let map = place.node();
    let Some(first) = map.written().first().filter(|_| *allowed.start() == 0) else {
        return *allowed.start();
    };
    let key = tokens::entry_start(text, first);
    let is_beside_dash = tokens::is_block(map) && !text.starts_line(key);
    // At the very top, its comments would be the file's.
    let has_comments =
        writer.moved_entry().is_some_and(|entry| !entry.written.comments_above.is_empty());
    let top = comments::start_above(text, key);
    let is_at_top = text.previous_line(top).is_none() || comments::is_below_file_comment(text, top);
    let loses_comments = has_comments && is_at_top && place.holder().is_none();
    if is_beside_dash || loses_comments { *allowed.end() } else { 0 }
}

/// A moved entry takes the place of an empty one. Any other value must be the wanted one already.
fn replace_existing(
    writer: &EntryWriter<'_>,
    target: &Address,
    place: &ValuePlace<'_>,
) -> Progress {
    let existing = place.node();
    if writer.moved_entry().is_some() && is_empty(existing) {
        allowed_positions(writer, place)?;
        return overwrite(writer, target, place, 0..0);
    }
    // An alias of the map, or another branch of the template, may have got it in an earlier round.
    if existing.to_value() == *writer.value() {
        return Ok(TaskEdits::default());
    }
    Err(Refusal::ExistingKey(target.key.clone()).into())
}

/// Writes an entry in the place of the one at `target`. The comments of that one stay, above it,
/// apart from those in `carried`, which the new entry brings along.
pub fn overwrite(
    writer: &EntryWriter<'_>,
    target: &Address,
    place: &ValuePlace<'_>,
    carried: Range<usize>,
) -> Progress {
    let text = writer.text();
    let Some(old) = place.holder().filter(|holder| holder.entry.is_some()) else {
        return Err(Refusal::ExistingKey(target.key.clone()).into());
    };
    let level = target.key.len() - 1;
    let mut kept = comments::inside(text, &old);
    kept.retain(|comment| !carried.contains(&comment.start));

    if old.is_in_flow() {
        let new = writer.in_flow(level, text.own_margin(old.start));
        let Some(new) = new.filter(|new| !new.has_comments() && kept.is_empty()) else {
            return Err(open_up(text, place));
        };
        return Ok(TextEdit::replace(old.range(), new.text).into());
    }
    let column = text.column(old.start);
    let mut lines = NewText::default();
    comments::write_lines(text, &comments::cut(text, &kept), &" ".repeat(column), &mut lines);
    lines.append(&writer.lines(level, column));
    let replaced = old.start..text.next_line(old.end).max(carried.end);
    Ok(TextEdit::replace_lines(text, replaced, lines).into())
}
