//! Which strings read a key, through a reference or a query.

use foldhash::HashSet;
use rayon::prelude::*;

use super::mentions;
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan, FileId};
use crate::model::{Document, File, Model};
use crate::syntax::reference::ReferenceKind;
use crate::syntax::yaml::Node;

/// The sections in which reclass expands references.
const EXPANDED_SECTIONS: [&str; 3] = ["classes", "parameters", "exports"];

/// For more names than this, searching a file's text costs more than walking its tree.
const MOST_SEARCHED_NAMES: usize = 20;

/// One reference, or one `self:` path of a query, that reads a key or something below it.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyUse {
    /// The key that was asked for. Of two that a path starts with, it is the shorter.
    pub key: Key,
    /// The fixed names that the path starts with. They start with `key`.
    pub path: Key,
    pub kind: ReferenceKind,
    /// The whole string, which may hold other uses too.
    pub place: DocSpan,
    /// Where the string is, from the root of its document and with the keys as they are written.
    pub holder: Key,
}

/// The uses of `keys` in `files`, in the order of the files. The uses in one string are adjacent.
/// A file is parsed only if it has the last name of one of the keys, or a backslash.
pub fn uses_of<'k>(
    model: &Model,
    files: &[FileId],
    keys: impl IntoIterator<Item = &'k Key>,
) -> Vec<KeyUse> {
    let search = UseSearch::new(model, keys);
    files.par_iter().flat_map_iter(|&file| search.in_file(file)).collect()
}

struct UseSearch<'a> {
    model: &'a Model,
    keys: HashSet<&'a [Segment]>,
    last_names: Vec<Name>,
}

impl<'a> UseSearch<'a> {
    fn new<'k: 'a>(model: &'a Model, keys: impl IntoIterator<Item = &'k Key>) -> UseSearch<'a> {
        let keys: HashSet<&[Segment]> = keys.into_iter().map(|key| key.as_slice()).collect();
        let mut last_names: Vec<Name> =
            keys.iter().filter_map(|key| key.last()?.as_name()).collect();
        last_names.sort_unstable();
        last_names.dedup();
        UseSearch { model, keys, last_names }
    }

    fn in_file(&self, id: FileId) -> Vec<KeyUse> {
        let file = &self.model[id];
        let mut uses = Vec::new();
        if !self.may_be_in(file) {
            return uses;
        }

        for (position, document) in file.documents().iter().enumerate() {
            let doc = DocId::new(id, position);
            each_expanded_node(document, &mut |holder, node| {
                self.in_node(doc, holder, node, &mut uses);
            });
        }
        uses
    }

    /// Whether the raw text leaves it open that the file reads one of the keys.
    fn may_be_in(&self, file: &File) -> bool {
        // With an escape, as in `"${a:ol\x64}"`, a string holds a name that the text does not.
        self.last_names.len() > MOST_SEARCHED_NAMES
            || file.text().contains('\\')
            || mentions::has_any_name(file, &self.last_names)
    }

    fn in_node(&self, doc: DocId, holder: &[Segment], node: &Node, uses: &mut Vec<KeyUse>) {
        let syntax = self.model.syntax();
        let Some(text) = node.as_str().filter(|text| syntax.is_template(text)) else { return };
        for reference in syntax.references(text) {
            let path = Key::of(&reference.path());
            let Some(key) = self.shortest_key_in(&path) else { continue };
            uses.push(KeyUse {
                key,
                path,
                kind: reference.kind,
                place: DocSpan { doc, span: node.span },
                holder: Key(holder.to_vec()),
            });
        }
    }

    fn shortest_key_in(&self, path: &[Segment]) -> Option<Key> {
        let mut starts = (1..=path.len()).map(|length| &path[..length]);
        let key = starts.find(|start| self.keys.contains(start))?;
        Some(Key(key.to_vec()))
    }
}

/// Visits all that is in force in the sections of a class, a node, or a document of their shape.
fn each_expanded_node<'d>(document: &'d Document, visit: &mut impl FnMut(&[Segment], &'d Node)) {
    let Some(root) = &document.root else { return };
    if document.base.is_empty() {
        return;
    }
    for name in EXPANDED_SECTIONS {
        if let Some(section) = root.field(name) {
            section.value.walk(&mut vec![Segment::Name(section.key)], visit);
        }
    }
}
