//! Which layers and substitutions have written what a rendered document has at a key. Each cell of
//! the heap remembers its writer, so this is what happened, and no second opinion.

use foldhash::{HashMap, HashSet};

use super::SiteMember;
use super::heap::{CellWriter, DestinationId, Heap, HeapCell, HeapObject};
use crate::base::key::Segment;
use crate::base::span::DocId;
use crate::resolve::View;

struct WriterSearch<'a> {
    heap: &'a Heap,
    /// The position of each layer of the view.
    layers: HashMap<DocId, usize>,
    found: HashSet<CellWriter>,
}

/// None if the document lacks the key. A substitution stands for all that it has copied. One of
/// another document has written into a copy that shares this part.
pub fn of(member: &SiteMember, view: &View, key: &[Segment]) -> HashSet<CellWriter> {
    let heap = &member.site.heap;
    let layers = view.docs().zip(0..).collect();
    let mut search = WriterSearch { heap, layers, found: HashSet::default() };
    search.in_object(heap.object(member.document().root), key, CellWriter::Layer(view.root));
    search.found
}

impl WriterSearch<'_> {
    /// `above` answers for the object. `rest` is the way from it to the key.
    fn in_object(&mut self, object: &HeapObject, rest: &[Segment], above: CellWriter) {
        let cell = match (object, rest.first()) {
            (HeapObject::Written { node, doc }, _) => {
                if node.get(rest).is_some() {
                    self.found.insert(self.answerable(CellWriter::Layer(*doc), above));
                }
                None
            }
            (_, None) => {
                if object.cells().next().is_none() {
                    self.found.insert(above);
                }
                return object.cells().for_each(|cell| self.in_cell(cell, rest, above));
            }
            (HeapObject::Map(members), Some(Segment::Name(name))) => members.get(name),
            (HeapObject::List(items), Some(Segment::Index(index))) => items.get(*index),
            _ => None,
        };
        if let Some(cell) = cell {
            self.in_cell(cell, &rest[1..], above);
        }
    }

    fn in_cell(&mut self, cell: &HeapCell, rest: &[Segment], above: CellWriter) {
        let writer = self.answerable(cell.writer, above);
        if let Some(object) = cell.held.object() {
            return self.in_object(self.heap.object(object), rest, writer);
        }
        if rest.is_empty() {
            self.found.insert(writer);
            for &patch in &cell.patches {
                self.found.insert(self.answerable(CellWriter::Substitution(patch), writer));
            }
        }
    }

    /// Inside a copy, only what this view has written later counts for itself.
    fn answerable(&self, own: CellWriter, above: CellWriter) -> CellWriter {
        let is_in_copy = matches!(above, CellWriter::Substitution(_));
        if is_in_copy && self.turn(own) <= self.turn(above) { above } else { own }
    }

    fn turn(&self, writer: CellWriter) -> WriterTurn {
        let (doc, destination) = match writer {
            CellWriter::Layer(doc) => (doc, None),
            CellWriter::Substitution(id) => (id.doc, Some(id)),
        };
        match self.layers.get(&doc) {
            Some(&layer) => WriterTurn::InView { layer, destination },
            None => WriterTurn::InSource,
        }
    }
}

/// When a writer had its turn, from early to late.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum WriterTurn {
    InSource,
    /// The layer's own data has no destination, and comes before its substitutions.
    InView {
        layer: usize,
        destination: Option<DestinationId>,
    },
}
