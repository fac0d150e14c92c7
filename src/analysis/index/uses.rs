//! Which strings read a key, through a reference or a query.

use std::collections::BTreeMap;

use foldhash::HashSet;
use memchr::memmem::Finder;
use rayon::prelude::*;

use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan, FileId, Span};
use crate::model::{Document, File, Model};
use crate::syntax::reference::ReferenceKind;
use crate::syntax::yaml::Node;

/// The sections in which reclass expands references.
const EXPANDED_SECTIONS: [&str; 3] = ["classes", "parameters", "exports"];

/// For more than these, searching a file's text costs more than walking its tree.
const MOST_NEEDLES: usize = 20;

/// Every path starts with it.
static NO_KEY: Key = Key(Vec::new());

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
/// For a few keys, a file is parsed only if its text shows that it may read one of them.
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
    /// A file that reads one of the keys has one of these in its text.
    needles: Vec<Finder<'static>>,
}

/// Every reference of a model, for those who ask about many keys one after another.
pub struct UseIndex {
    /// In the order of `uses_of`. Each `key` is empty.
    uses: Vec<KeyUse>,
    /// Positions in `uses`.
    by_path: BTreeMap<Key, Vec<usize>>,
    /// The same by the parameter that holds the string, or the list around it.
    by_holder: BTreeMap<Key, Vec<usize>>,
}

impl UseIndex {
    pub fn of(model: &Model) -> UseIndex {
        let syntax = model.syntax();
        let files = model.ids(|file| syntax.is_template(file.text()) || file.text().contains('\\'));
        let search = UseSearch::new(model, [&NO_KEY]);
        let uses: Vec<KeyUse> =
            files.par_iter().flat_map_iter(|&file| search.in_file(file)).collect();

        let mut by_path: BTreeMap<Key, Vec<usize>> = BTreeMap::new();
        let mut by_holder: BTreeMap<Key, Vec<usize>> = BTreeMap::new();
        for (position, found) in uses.iter().enumerate() {
            by_path.entry(found.path.clone()).or_default().push(position);
            if let Some(below) = found.holder.strip_prefix(&model[found.place.doc].base[..]) {
                by_holder.entry(syntax.key_as_read(below)).or_default().push(position);
            }
        }
        UseIndex { uses, by_path, by_holder }
    }

    /// What `uses_of` gives for all files.
    pub fn uses_of<'k>(&self, keys: impl IntoIterator<Item = &'k Key>) -> Vec<KeyUse> {
        let mut shortest: BTreeMap<usize, &Key> = BTreeMap::new();
        for key in keys {
            for &position in key.subtree_values_in(&self.by_path).flatten() {
                let known = shortest.entry(position).or_insert(key);
                if key.len() < known.len() {
                    *known = key;
                }
            }
        }
        let with_key =
            |(at, key): (usize, &Key)| KeyUse { key: key.clone(), ..self.uses[at].clone() };
        shortest.into_iter().map(with_key).collect()
    }

    /// Whether some reference has just this path.
    pub fn is_read_whole(&self, key: &[Segment]) -> bool {
        self.by_path.contains_key(key)
    }

    /// The references that have a part in the value of a parameter.
    pub fn held_by<'i>(&'i self, key: &'i Key) -> impl Iterator<Item = &'i KeyUse> {
        let above =
            (0..key.len()).filter_map(|length| self.by_holder.get(&key[..length])).flatten();
        above
            .chain(key.subtree_values_in(&self.by_holder).flatten())
            .map(|&position| &self.uses[position])
    }
}

impl<'a> UseSearch<'a> {
    fn new<'k: 'a>(model: &'a Model, keys: impl IntoIterator<Item = &'k Key>) -> UseSearch<'a> {
        let keys: HashSet<&[Segment]> = keys.into_iter().map(|key| key.as_slice()).collect();
        let mut needles: HashSet<String> = keys.iter().map(|key| needle(model, key)).collect();
        if needles.len() > MOST_NEEDLES {
            // The matches of a wildcard often end in one name.
            let last_levels = keys.iter().map(|key| &key[key.len().saturating_sub(1)..]);
            needles = last_levels.map(|last| needle(model, last)).collect();
        }
        let needles = needles.iter().map(|needle| Finder::new(needle).into_owned()).collect();
        UseSearch { model, keys, needles }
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
        let text = file.text().as_bytes();
        self.needles.len() > MOST_NEEDLES
            || memchr::memchr(b'\\', text).is_some()
            || self.needles.iter().any(|needle| needle.find(text).is_some())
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
        let mut starts = (0..=path.len()).map(|length| &path[..length]);
        let key = starts.find(|start| self.keys.contains(start))?;
        Some(Key(key.to_vec()))
    }
}

/// The end of a key's path that a file must spell as it is. In YAML, a space may be a folded line,
/// and a quote may be doubled.
fn needle(model: &Model, key: &[Segment]) -> String {
    let path = model.syntax().join_path(key);
    path.rsplit(|letter: char| letter.is_whitespace() || letter == '\'').next().unwrap_or("").into()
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

/// A string with references that is written in a document's parameters and is not in force, such
/// as the earlier copy of a duplicate key.
pub struct DeadString {
    pub span: Span,
    /// What it reads.
    pub paths: Vec<Key>,
}

pub fn dead_strings(document: &Document) -> Vec<DeadString> {
    let mut in_force = HashSet::default();
    each_expanded_node(document, &mut |_, node| {
        if node.template().is_some() {
            in_force.insert(node.span);
        }
    });
    let mut dead = Vec::new();
    let Some(data) = &document.data else { return dead };
    data.each_written(&mut |node| {
        if let Some(template) = node.template()
            && !node.alias
            && !in_force.contains(&node.span)
        {
            let mut paths = Vec::new();
            template.each_path(&mut |path| paths.push(Key::of(path)));
            dead.push(DeadString { span: node.span, paths });
        }
    });
    dead
}
