//! Takes a key from its old place: by renaming it, by cutting it out for a later task to put in, or
//! in a template, by writing its new parents right where it stands.
//!
//! ```text
//! a:                  move a:b to a:c:b      a:
//! {% if x %}                                 {% if x %}
//!   b: 1                                       c:
//! {% endif %}                                    b: 1
//!                                            {% endif %}
//! ```

use super::cut::{self, MovedEntry};
use super::entry_writer::EntryWriter;
use super::{NewParents, Progress, keys, remove};
use crate::base::key::Key;
use crate::change::edit::text::{SourceText, template, tokens};
use crate::change::edit::{Refusal, TextEdit};
use crate::change::{Address, Comments};
use crate::syntax::yaml::{Entry, Node, Style};

pub struct KeyDeparture<'a> {
    pub text: &'a SourceText<'a>,
    pub target: &'a Address,
    pub to: &'a Key,
    /// A parent of the key that is merged away, and whose comments it takes along.
    pub merged_map: Option<&'a Key>,
}

impl<'a> KeyDeparture<'a> {
    pub fn progress(&self, parents: &mut NewParents) -> Result<Progress, Refusal> {
        let text = self.text;
        let (Some(map), Some(entry)) = (text.parent(self.target), text.entry(self.target)) else {
            // A list item has no key that could arrive elsewhere.
            return Ok(Progress::Done(remove::remove(text, self.target, Comments::Keep)?));
        };
        let mut edits = remove::remove_duplicates_of(text, map, entry, Comments::Keep)?;

        let destination = self.target.with_key(self.to.clone());
        if self.to.parent() == self.target.key.parent() && text.node(&destination).is_none() {
            let name = cut::name_with_prefix(entry, self.to);
            edits.push(keys::rename(text, entry, &name, text.context(self.target)));
            return Ok(Progress::Done(edits));
        }

        let (removal, moved) = cut::cut(text, map, entry, &self.merged_parents(), destination)?;
        let new_parent = self.target.with_key(self.to.parent());
        let existing = new_parent.first_levels(text.existing_levels(&new_parent));
        let new_branch = template::branch_of(text, text.entry(&existing));
        if new_branch == template::branch_of(text, Some(entry)) {
            edits.extend(removal);
            return Ok(Progress::CutOut { edits, entry: Box::new(moved) });
        }

        if !self.can_nest_in_place(map, entry, &existing.key) {
            return Err(Refusal::ParentInOtherBranch(entry.name));
        }
        if !parents.try_reserve(&moved.destination, existing.key.len() + 1) {
            return Ok(Progress::Wait);
        }
        Ok(Progress::Done(vec![self.nest_in_place(&moved, &removal, entry)]))
    }

    /// The entries from the merged map down to the key's own parent.
    fn merged_parents(&self) -> Vec<&'a Entry> {
        let Some(merged_map) = self.merged_map else { return Vec::new() };
        let lengths = merged_map.len()..self.target.key.len();
        lengths.filter_map(|length| self.text.entry(&self.target.first_levels(length))).collect()
    }

    /// `existing` is as much of the new parent as the text has.
    fn can_nest_in_place(&self, map: &Node, entry: &Entry, existing: &Key) -> bool {
        *existing == self.target.key.parent()
            && map.style == Style::Block
            && self.merged_map.is_none()
            && self.text.starts_line(tokens::key_start(entry))
    }

    /// Writes the entry below its new parents, in place of the lines that `removal` takes out.
    fn nest_in_place(&self, moved: &MovedEntry, removal: &[TextEdit], entry: &Entry) -> TextEdit {
        let key = tokens::key_start(entry);
        let mut replaced = key..key;
        for edit in removal {
            replaced.start = replaced.start.min(edit.range.start);
            replaced.end = replaced.end.max(edit.range.end);
        }

        let new_parent = self.to.parent();
        let missing = new_parent.get(self.target.key.parent().len()..).unwrap_or(&[]);
        let mut edit = TextEdit::delete(replaced);
        let writer = EntryWriter::moved(self.text, moved);
        writer.write_lines(missing, self.text.column(key), &mut edit.replacement);
        edit
    }
}
