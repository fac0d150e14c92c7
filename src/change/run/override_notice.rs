//! Tells of each `~` that a step writes, since an older reclass takes it for a part of the key's name.

use foldhash::HashSet;

use crate::base::key::Key;
use crate::base::span::FileId;
use crate::base::wording;
use crate::model::{File, Model};
use crate::syntax::reference::Prefix;

const FILES_NAMED: usize = 3;

/// `None` if no edited file has `~` before a key that did not have it.
pub fn of(before: &Model, after: &Model, edited: &[FileId]) -> Option<String> {
    let mut paths = Vec::new();
    for &id in edited {
        if !overriding_keys(&after[id]).is_subset(&overriding_keys(&before[id])) {
            paths.push(after.shown(id));
        }
    }
    if paths.is_empty() {
        return None;
    }
    let prefix = &after.syntax().override_prefix;
    Some(format!(
        "`{prefix}` is written before a key in {}, so that its value replaces that of earlier \
         layers. That needs reclass 1.5.6 or later.",
        wording::some_of(&paths, FILES_NAMED)
    ))
}

fn overriding_keys(file: &File) -> HashSet<Key> {
    let mut keys = HashSet::default();
    for document in file.documents() {
        // In a pillar or a manifest, `~` is no more than a character.
        if file.is_standalone() && document.base.is_empty() {
            continue;
        }
        let Some(root) = &document.root else { continue };
        root.walk(&mut Vec::new(), &mut |parent, node| {
            for entry in node.entries() {
                if file.syntax().key_parts(entry.key).prefix != Prefix::Override {
                    continue;
                }
                // Nor does it mean anything in the item of a list, which is never merged.
                let key = Key(parent.to_vec()).child(entry.key);
                if !key.enters_list() {
                    keys.insert(key);
                }
            }
        });
    }
    keys
}
