//! Removes the parents that have lost their last member. Left as they are they would be null, which
//! conflicts with a map or a list in another layer.
//!
//! ```text
//! a:          remove a:b       ~c: {}
//!   b: 1      remove c:d
//! ~c:
//!   d: 2
//! ```
//!
//! The comments of such a parent follow what has moved out of it. If nothing has, they go too.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Progress, Reservations, StrayComments, Task, TaskEdits, cut, remove};
use crate::base::key::{Key, Segment};
use crate::change::edit::text::{
    SourceText, ValuePlace, WrittenMember, comments, member_count, tokens,
};
use crate::change::edit::{Refusal, TemplateRefusal, TextEdit, aliases};
use crate::change::{Address, Comments, Operation};
use crate::model::deckhand::data_key;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Entry;

/// A map or a list that loses a member, and so may end up empty.
pub struct EmptyParent {
    pub address: Address,
    /// How it is written if it has to stay.
    brackets: &'static str,
    /// The key that gets its comments.
    heir: Option<Key>,
    /// With no heir, they stay where they are.
    spares_comments: bool,
}

impl EmptyParent {
    /// All parents of the keys that leave, the deepest first, and later list items before earlier.
    /// `tasks` are the parts of `operations`, in the order of the file.
    pub fn candidates(tasks: &[Task<'_>], operations: &[&Operation]) -> Vec<EmptyParent> {
        let mut moved = HashMap::default();
        for operation in operations {
            if let Operation::MoveKey { target, to } = operation {
                moved.insert(target, to);
            }
        }

        // The comments go with the first key that moves, or else to where a value was already.
        let mut leaving: Vec<&Operation> = tasks.iter().filter_map(Task::operation).collect();
        leaving.sort_by_key(|operation| !matches!(operation, Operation::MoveKey { .. }));
        let mut parents: HashMap<Address, EmptyParent> = HashMap::default();
        for operation in leaving {
            let Some(target) = operation.target() else { continue };
            // Where the parent itself goes, if it or one above it moves.
            let mut merged_into: Option<Key> = None;
            for length in 1..target.key.len() {
                let address = target.first_levels(length);
                merged_into = match moved.get(&address) {
                    Some(&to) => Some(to.clone()),
                    None => merged_into.map(|outer| outer.join(&target.key[length - 1..length])),
                };
                let brackets = if target.key[length].as_name().is_some() { "{}" } else { "[]" };
                let new = EmptyParent {
                    address: address.clone(),
                    brackets,
                    heir: None,
                    spares_comments: false,
                };
                let parent = parents.entry(address).or_insert(new);
                parent.spares_comments |=
                    matches!(operation, Operation::Remove { comments: Comments::Stay, .. });
                if parent.heir.is_none() {
                    parent.heir = merged_into.clone().or_else(|| destination(operation).cloned());
                }
            }
        }

        let mut parents: Vec<EmptyParent> = parents.into_values().collect();
        parents.sort_by_key(|parent| parent.address.document);
        parents.sort_by(|a, b| b.address.key.cmp(&a.address.key));
        parents.sort_by_key(|parent| Reverse(parent.address.key.len()));
        parents
    }

    pub fn prune(&self, text: &SourceText<'_>, reserved: &mut Reservations) -> Progress {
        let Some(place) = ValuePlace::find(text, &self.address) else {
            return Ok(TaskEdits::default());
        };
        let Some(holder) = place.holder() else { return Ok(TaskEdits::default()) };
        let node = holder.value;
        let has_no_text = node.is_null() && tokens::content_start(text, node) >= holder.end;
        let has_no_members = node.is_collection() && member_count(node) == 0;
        if node.alias || !(has_no_text || has_no_members) {
            return Ok(TaskEdits::default());
        }

        if let Some(entry) = holder.entry
            && has_members_in_other_branch(text, &self.address, &holder)
        {
            let refusal = TemplateRefusal::EmptyInSomeBranches(entry.name);
            return Err(Refusal::Template(refusal).into());
        }
        if holder.entry.is_some_and(|entry| !self.has_effect_when_empty(text, &holder, entry)) {
            return self.remove(text, &place, &holder, reserved);
        }
        if has_no_text {
            return Ok(TextEdit::insert(holder.end, format!(" {}", self.brackets)).into());
        }
        Ok(TaskEdits::default())
    }

    /// An entry does something by being there if it replaces, seals, anchors or shadows.
    fn has_effect_when_empty(
        &self,
        text: &SourceText<'_>,
        holder: &WrittenMember<'_>,
        entry: &Entry,
    ) -> bool {
        let map = holder.parent;
        let is_irregular = map.map().is_some_and(|map| map.is_irregular());
        let shadows_merged_key = is_irregular
            && aliases::merged_maps(map)
                .any(|merged| merged.entry(&[Segment::Name(entry.name)]).is_some());
        entry.prefix != Prefix::None
            || tokens::anchor(text, &entry.value).is_some()
            || text.anchors().first_use_of(holder.range()).is_some()
            || !remove::duplicates_of(text, holder).is_empty()
            || shadows_merged_key
            || self.is_needed_by_deckhand(text)
    }

    /// Deckhand fails on a document with no `data`, and on an action that finds nothing to take.
    fn is_needed_by_deckhand(&self, text: &SourceText<'_>) -> bool {
        let Some(document) = text.file().documents().get(self.address.document) else {
            return false;
        };
        let (Some(header), Some(key)) =
            (&document.deckhand, self.address.key.strip_prefix(&document.base[..]))
        else {
            return false;
        };
        key == &data_key()[..] || header.actions.iter().any(|action| action.takes_just(key))
    }

    fn remove(
        &self,
        text: &SourceText<'_>,
        place: &ValuePlace<'_>,
        holder: &WrittenMember<'_>,
        reserved: &mut Reservations,
    ) -> Progress {
        let next_line = text.next_line(holder.end);
        let Some(heir) = &self.heir else {
            let mut edits = remove::take_out(text, place, next_line, reserved)?;
            if self.spares_comments {
                remove::spare_comments(text, holder, &mut edits);
            }
            return Ok(edits.into());
        };
        let end = if holder.is_in_flow() { next_line } else { cut::end_of_lines(text, holder) };
        let mut own = TaskEdits::from(remove::take_out(text, place, end, reserved)?);
        let heir = self.address.with_key(heir.clone());
        let below = comments::between(text, next_line..end);
        own.stray_comments =
            StrayComments::new(text, heir, &comments::all_of(text, holder), &below);
        Ok(own)
    }
}

fn has_members_in_other_branch(
    text: &SourceText<'_>,
    address: &Address,
    holder: &WrittenMember<'_>,
) -> bool {
    let mut entries = text.file().roots().filter_map(|root| root.entry(&address.key));
    text.file().is_template()
        && entries
            .any(|entry| entry.key_span == holder.identity() && member_count(&entry.value) > 0)
}

/// Where the value of a key that leaves lives on.
fn destination(operation: &Operation) -> Option<&Key> {
    match operation {
        Operation::MoveKey { to, .. } | Operation::Remove { comments: Comments::GoTo(to), .. } => {
            Some(to)
        }
        _ => None,
    }
}
