//! Removes the parents that have lost their last member. Left as they are they would be null, which
//! conflicts with a map or a list in another layer.
//!
//! ```text
//! a:          remove a:b       ~c: {}
//!   b: 1      remove c:d
//! ~c:
//!   d: 2
//! ```

use std::cmp::Reverse;

use foldhash::HashSet;

use super::remove;
use crate::change::Address;
use crate::change::edit::text::{SourceText, tokens};
use crate::change::edit::{Refusal, TextEdit};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::{Entry, Node, Style};

/// A map or a list that loses a member, and so may end up empty.
pub struct EmptyParent {
    pub address: Address,
    /// How it is written if it has to stay.
    brackets: &'static str,
}

impl EmptyParent {
    /// All parents of the keys that leave, the deepest first, and later list items before earlier.
    pub fn candidates<'a>(leaving: impl Iterator<Item = &'a Address>) -> Vec<EmptyParent> {
        let mut parents = Vec::new();
        let mut seen = HashSet::default();
        for target in leaving {
            for length in 1..target.key.len() {
                if seen.insert((target.document, &target.key[..length])) {
                    let is_map = target.key[length].as_name().is_some();
                    let brackets = if is_map { "{}" } else { "[]" };
                    parents.push(EmptyParent { address: target.first_levels(length), brackets });
                }
            }
        }
        parents.sort_by(|a, b| b.address.key.cmp(&a.address.key));
        parents.sort_by_key(|parent| Reverse(parent.address.key.len()));
        parents
    }

    pub fn prune(&self, text: &SourceText<'_>) -> Result<Vec<TextEdit>, Refusal> {
        let address = &self.address;
        let (Some(outer), Some(node)) = (text.parent(address), text.node(address)) else {
            return Ok(Vec::new());
        };
        let end = node.span.range().end;
        let has_no_text = node.is_null() && tokens::content_start(text, node) == end;
        let has_no_members =
            node.is_collection() && node.items().is_empty() && node.written().is_empty();
        if node.alias || !(has_no_text || has_no_members) {
            return Ok(Vec::new());
        }

        if let Some(entry) = text.entry(address)
            && !has_effect_when_empty(text, outer, entry)
        {
            return remove_but_keep_comment(text, outer, entry);
        }
        if has_no_text {
            return Ok(vec![TextEdit::insert(end, format!(" {}", self.brackets))]);
        }
        Ok(Vec::new())
    }
}

/// An entry does something by being there if it replaces, seals, anchors or shadows.
fn has_effect_when_empty(text: &SourceText<'_>, map: &Node, entry: &Entry) -> bool {
    let is_irregular = map.map().is_some_and(|map| map.is_irregular());
    entry.prefix != Prefix::None
        || text.of(entry.value.span).starts_with('&')
        || remove::duplicates_of(map, entry).next().is_some()
        || (is_irregular && map.written().iter().any(Entry::is_merge_key))
}

fn remove_but_keep_comment(
    text: &SourceText<'_>,
    map: &Node,
    entry: &Entry,
) -> Result<Vec<TextEdit>, Refusal> {
    let start = tokens::key_start(entry);
    let end = entry.value.span.range().end;
    let following = text.rest_of_line(end).trim_start();
    if map.style == Style::Block && following.starts_with('#') && text.starts_line(start) {
        return Ok(vec![TextEdit::delete(start..text.line_stop(end) - following.len())]);
    }
    remove::remove_entry(text, map, entry)
}
