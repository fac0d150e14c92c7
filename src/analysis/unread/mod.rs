//! The keys that a model sets and that no formula reads.

pub mod hints;
mod successor;
pub mod upgrade;

pub use successor::SuccessorFit;

use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::model::salt::is_convention;
use crate::readers::tree::{ReadId, ReadTree};
use crate::readers::{CodeReaders, references};
use crate::syntax::yaml::{Entry, Node};

/// A definition whose parent is read, and that is not read itself.
pub struct UnreadKey<'m> {
    pub key: Key,
    pub place: DocSpan,
    pub value: &'m Node,
}

/// Only below the top keys of the formulas that are fully understood.
pub fn find<'m>(readers: &CodeReaders<'m>) -> Vec<UnreadKey<'m>> {
    let (hierarchy, formulas) = (readers.hierarchy, readers.formulas);
    let referenced = references::read_by_model(hierarchy, &|top| formulas.is_judged(top));
    let mut found = Vec::new();
    for (doc, top) in judged_entries(readers) {
        let key = Key::of(&[top.name]);
        let matches = formulas.tree.matches(&key);
        let mut search =
            UnreadSearch { readers, referenced: &referenced, doc, key, found: &mut found };
        search.below(&top.value, &matches);
    }
    found
}

/// The top keys of those formulas, in each class and each node file.
fn judged_entries<'m>(readers: &CodeReaders<'m>) -> Vec<(DocId, &'m Entry)> {
    let mut entries = Vec::new();
    for (doc, document) in readers.hierarchy.documents() {
        if document.is_standalone() || document.is_derived() {
            continue;
        }
        for entry in document.data.iter().flat_map(Node::entries) {
            if readers.formulas.is_judged(entry.name) {
                entries.push((doc, entry));
            }
        }
    }
    entries
}

struct UnreadSearch<'a, 'm> {
    readers: &'a CodeReaders<'m>,
    referenced: &'a ReadTree,
    doc: DocId,
    key: Key,
    found: &'a mut Vec<UnreadKey<'m>>,
}

/// How much of a key is read.
enum ReadExtent {
    None,
    /// It is, and the keys below it may not be.
    Partly,
    Whole,
}

impl<'m> UnreadSearch<'_, 'm> {
    /// `matches` are those of `self.key` in the formulas' tree.
    fn below(&mut self, node: &'m Node, matches: &[ReadId]) {
        let tree = &self.readers.formulas.tree;
        if tree.any_is_whole(matches) {
            return;
        }
        for entry in node.entries() {
            let segment = Segment::Name(entry.name.plain());
            self.key.push(segment);
            let own = tree.step(matches, segment);
            match self.use_of_key(&own) {
                ReadExtent::None => self.found.push(UnreadKey {
                    key: self.key.clone(),
                    place: DocSpan { doc: self.doc, span: entry.key_span },
                    value: &entry.value,
                }),
                ReadExtent::Partly => self.below(&entry.value, &own),
                ReadExtent::Whole => {}
            }
            self.key.pop();
        }
        // An item is no key, so one that nothing looks into is left alone.
        for (index, item) in node.items().iter().enumerate() {
            let own = tree.step(matches, Segment::Index(index));
            if !own.is_empty() {
                self.key.push(Segment::Index(index));
                self.below(item, &own);
                self.key.pop();
            }
        }
    }

    fn use_of_key(&self, matches: &[ReadId]) -> ReadExtent {
        let word = self.readers.formulas.word(&self.key);
        if is_convention(&self.key) || word.is_some_and(|word| word.may_be_whole) {
            return ReadExtent::Whole;
        }
        if !matches.is_empty() || word.is_some() {
            return ReadExtent::Partly;
        }
        if !self.readers.project.reads_of(&self.key).is_empty() {
            return ReadExtent::Whole;
        }
        let matches = self.referenced.matches(&self.key);
        if self.referenced.any_is_whole(&matches)
            || !self.referenced.reads_of(&self.key).whole.is_empty()
        {
            return ReadExtent::Whole;
        }
        if matches.is_empty() { ReadExtent::None } else { ReadExtent::Partly }
    }
}
