//! Takes a key from its old place: by renaming it, by cutting it out for a later task to put in, or
//! by writing its new parents right where it stands. That is done where no other place would do:
//!
//! ```text
//! a:                  move a:b to a:c:b      a:
//! {% if x %}                                 {% if x %}
//!   b: 1                                       c:
//! {% endif %}                                    b: 1
//!                                            {% endif %}
//! ```

use super::cut::{self, CutText, MovedEntry};
use super::entry_writer::EntryWriter;
use super::keys::KeySpelling;
use super::open_up::open_up;
use super::{Delay, Progress, Reservations, TaskEdits, insert, remove};
use crate::base::key::Key;
use crate::change::Address;
use crate::change::edit::text::{
    SourceText, ValuePlace, WrittenMember, comments, flow, member_count, template,
};
use crate::change::edit::{Refusal, TemplateRefusal, TextEdit};
use crate::syntax::yaml::Entry;

pub fn depart(
    text: &SourceText<'_>,
    target: &Address,
    to: &Key,
    reserved: &mut Reservations,
) -> Progress {
    // An alias of the map, or another branch of the template, may have lost it in an earlier round.
    let Some(place) = ValuePlace::find(text, target) else { return Ok(TaskEdits::default()) };
    let holder = place.holder().filter(|_| !to.is_empty());
    let Some((member, entry)) = holder.and_then(|member| Some((member, member.entry?))) else {
        return Err(Refusal::NotAMap(target.key.parent()).into());
    };
    let destination = target.with_key(to.clone());
    remove::remove_duplicates_first(text, &member, Some(&destination))?;

    let keys = KeySpelling::of_destination(text, &place, entry, &destination);
    if to.parent() == target.key.parent() && text.node(&destination).is_none() {
        return Ok(keys[to.len() - 1].replace(entry, member.context()).into());
    }

    if member.is_in_flow() && text.of(entry.key_span).contains(['\r', '\n']) {
        return Err(Refusal::KeyOfSeveralLines.into());
    }
    template::check_extent_is_known(text, member.start, &entry.value)?;
    template::check_depth_may_change(text, &entry.value)?;
    let moved = MovedEntry {
        destination,
        keys,
        value: entry.value.to_value(),
        written: CutText::of(text, &member),
        needed_anchors: text.anchors().needed_by(member.range()),
        first_use: text.anchors().first_use_of(member.range()),
    };
    KeyDeparture { text, target, place, member, entry }.progress(moved, reserved)
}

struct KeyDeparture<'a> {
    text: &'a SourceText<'a>,
    target: &'a Address,
    place: ValuePlace<'a>,
    member: WrittenMember<'a>,
    entry: &'a Entry,
}

impl KeyDeparture<'_> {
    fn progress(&self, moved: MovedEntry, reserved: &mut Reservations) -> Progress {
        let text = self.text;
        let destination = &moved.destination;
        let from = &self.target.key;
        if destination.key.len() > from.len() && destination.key.starts_with(from) {
            if destination.key[from.len()..].iter().any(|level| level.as_name().is_none()) {
                return Err(Refusal::NotAMap(from.clone()).into());
            }
            return self.nest_in_place(&moved);
        }

        let levels = text.existing_levels(destination);
        let existing = destination.first_levels(levels.min(destination.key.len() - 1));
        let is_in_other_branch = template::branch_of(text, text.entry(&existing))
            != template::branch_of(text, Some(self.entry));
        let is_needed = moved.first_use.is_some();
        let missing = &destination.key[levels..];
        let can_nest = existing.key == from.parent()
            && !missing.is_empty()
            && missing.iter().all(|level| level.as_name().is_some());
        if can_nest && (is_in_other_branch || is_needed || self.is_whole_document_or_item()) {
            let edits = self.nest_in_place(&moved)?;
            if !reserved.try_add_parents(destination, levels + 1) {
                return Err(Delay::Wait);
            }
            return Ok(edits);
        }
        if is_in_other_branch {
            let refusal = TemplateRefusal::ParentInOtherBranch(self.entry.name);
            return Err(Refusal::Template(refusal).into());
        }
        if is_needed {
            return self.move_at_once(&moved, reserved);
        }
        let edits = self.take_out(reserved)?;
        Ok(TaskEdits { edits, moved_entry: Some(Box::new(moved)), ..TaskEdits::default() })
    }

    fn is_whole_document_or_item(&self) -> bool {
        let outer = self.place.holders.iter().rev().nth(1);
        member_count(self.member.parent) == 1 && outer.is_none_or(|outer| outer.entry.is_none())
    }

    fn take_out(&self, reserved: &mut Reservations) -> Result<Vec<TextEdit>, Delay> {
        remove::take_out(
            self.text,
            &self.place,
            cut::end_of_lines(self.text, &self.member),
            reserved,
        )
    }

    /// Without the entry, the text would not parse, since an alias needs an anchor in it.
    fn move_at_once(&self, moved: &MovedEntry, reserved: &mut Reservations) -> Progress {
        let text = self.text;
        let writer = EntryWriter::moved(text, moved);
        let destination = &moved.destination;
        if self.target.key.starts_with(&destination.key)
            && let Some(parent) = ValuePlace::find(text, destination)
            && let Some(between) = self.place.holders.get(parent.holders.len()..)
            && between.iter().all(|holder| member_count(holder.parent) == 1)
        {
            let top = comments::above(text, &self.member).first().map(|comment| comment.start);
            let carried = top.unwrap_or(self.member.start)..cut::end_of_lines(text, &self.member);
            return insert::overwrite(&writer, destination, &parent, carried);
        }
        let mut own = insert::insert(&writer, destination, reserved)?;
        own.edits.extend(self.take_out(reserved)?);
        Ok(own)
    }

    /// Writes the entry below its new parents, in place of its own text.
    fn nest_in_place(&self, moved: &MovedEntry) -> Progress {
        let text = self.text;
        let member = &self.member;
        let writer = EntryWriter::moved(text, moved);
        let first_level = self.target.key.len() - 1;
        if member.is_in_flow() {
            let new = writer.in_flow(first_level, text.own_margin(member.start));
            return match new.filter(|_| flow::has_brackets(text, member.parent)) {
                Some(new) => Ok(TextEdit::replace(member.range(), new.text).into()),
                None => Err(open_up(text, &self.place)),
            };
        }

        let top = comments::above(text, member).first().map(|comment| comment.start);
        let replaced = top.unwrap_or(member.start)..cut::end_of_lines(text, member);
        let lines = writer.lines(first_level, text.column(member.start));
        Ok(TextEdit::replace_lines(text, replaced, lines).into())
    }
}
