//! The data of a site as Python holds it: maps and lists are objects that several keys can share.
//!
//! A substitution copies only the first level of its value. A later one that writes deeper into that
//! copy therefore changes the source too, and every other copy of it. Real sites depend on this.
//!
//! ```text
//! catalogue  ports: ──▶ {api: ─┐}
//!                              ├──▶ {port: 80}    one object, whichever key it is reached by
//! chart      ports: ──▶ {api: ─┘}
//! ```

use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::size::{SizeMeter, TooLarge};
use crate::base::data::{Name, Scalar, Value};
use crate::base::limits;
use crate::base::span::{DocId, Span};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::{Entry, Kind, Map, Node, Style};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ObjectId(usize);

/// The value of one key or item.
#[derive(Clone)]
pub(super) struct HeapCell {
    pub held: HeapValue,
    pub writer: CellWriter,
    /// The substitutions that have since replaced a pattern in its text.
    pub patches: Vec<DestinationId>,
}

#[derive(Clone)]
pub(super) enum HeapValue {
    Scalar(Arc<Scalar>),
    Object(ObjectId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum CellWriter {
    Layer(DocId),
    Substitution(DestinationId),
}

/// One `dest` of a substitution, by its positions in the document.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DestinationId {
    pub doc: DocId,
    pub substitution: usize,
    pub destination: usize,
}

#[derive(Clone)]
pub(super) enum HeapObject {
    /// A map or a list that nothing has looked into. Most of a site stays so.
    Written {
        node: Node,
        doc: DocId,
    },
    Map(IndexMap<Name, HeapCell, RandomState>),
    List(Vec<HeapCell>),
}

#[derive(Default)]
pub(super) struct Heap {
    objects: Vec<HeapObject>,
    /// The objects, and the cells that they were made with.
    values: usize,
}

impl HeapCell {
    pub fn new(held: HeapValue, writer: CellWriter) -> HeapCell {
        HeapCell { held, writer, patches: Vec::new() }
    }
}

impl HeapValue {
    pub fn of_scalar(scalar: Scalar) -> HeapValue {
        HeapValue::Scalar(Arc::new(scalar))
    }

    pub fn stand_in(secret: Name) -> HeapValue {
        HeapValue::of_scalar(Scalar::Open(format!("<secret {secret}>").into()))
    }

    pub fn is_stand_in(&self) -> bool {
        matches!(self, HeapValue::Scalar(scalar) if matches!(**scalar, Scalar::Open(_)))
    }

    pub fn object(&self) -> Option<ObjectId> {
        match self {
            HeapValue::Object(id) => Some(*id),
            HeapValue::Scalar(_) => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            HeapValue::Scalar(scalar) => scalar.as_str(),
            HeapValue::Object(_) => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, HeapValue::Scalar(scalar) if **scalar == Scalar::Null)
    }
}

impl HeapObject {
    pub fn empty_map() -> HeapObject {
        HeapObject::Map(IndexMap::default())
    }

    /// There are none until it is opened.
    pub fn cells(&self) -> impl Iterator<Item = &HeapCell> {
        let (members, items) = match self {
            HeapObject::Written { .. } => (None, &[][..]),
            HeapObject::Map(members) => (Some(members.values()), &[][..]),
            HeapObject::List(items) => (None, &items[..]),
        };
        members.into_iter().flatten().chain(items)
    }

    pub fn cell_mut(&mut self, position: usize) -> Option<&mut HeapCell> {
        match self {
            HeapObject::Written { .. } => None,
            HeapObject::Map(members) => Some(members.get_index_mut(position)?.1),
            HeapObject::List(items) => items.get_mut(position),
        }
    }
}

impl Heap {
    pub fn add(&mut self, object: HeapObject) -> ObjectId {
        self.values += 1 + object.cells().count();
        self.objects.push(object);
        ObjectId(self.objects.len() - 1)
    }

    pub fn is_full(&self) -> bool {
        self.values > limits::SITE_VALUES
    }

    pub fn object(&self, id: ObjectId) -> &HeapObject {
        &self.objects[id.0]
    }

    /// A new copy of what a document has written.
    pub fn written(&mut self, node: &Node, doc: DocId) -> HeapCell {
        let held = match &node.kind {
            Kind::Scalar(scalar) => HeapValue::of_scalar(scalar.clone()),
            _ => HeapValue::Object(self.add(HeapObject::Written { node: node.clone(), doc })),
        };
        HeapCell::new(held, CellWriter::Layer(doc))
    }

    /// Gives each member of an object its own cell, so that it can be changed or shared.
    pub fn open(&mut self, id: ObjectId) -> &mut HeapObject {
        if let HeapObject::Written { node, doc } = self.object(id) {
            let (node, doc) = (node.clone(), *doc);
            self.values += node.items().len() + node.entries().len();
            self.objects[id.0] = if let Some(items) = node.list() {
                HeapObject::List(items.iter().map(|item| self.written(item, doc)).collect())
            } else {
                let entries = node.entries().iter();
                HeapObject::Map(
                    entries.map(|own| (own.key, self.written(&own.value, doc))).collect(),
                )
            };
        }
        &mut self.objects[id.0]
    }

    /// `None` for a list and a scalar.
    pub fn as_map(&self, held: &HeapValue) -> Option<ObjectId> {
        held.object().filter(|&id| match self.object(id) {
            HeapObject::Written { node, .. } => node.map().is_some(),
            HeapObject::Map(_) => true,
            HeapObject::List(_) => false,
        })
    }

    /// Python's `copy.copy`.
    pub fn shallow_copy(&mut self, held: &HeapValue) -> HeapValue {
        let Some(id) = held.object() else { return held.clone() };
        let copy = self.open(id).clone();
        HeapValue::Object(self.add(copy))
    }

    /// Python's `copy.deepcopy`. What two keys shared in the original, they share in the copy.
    pub fn deep_copy(&mut self, held: &HeapValue) -> Result<HeapValue, TooLarge> {
        let Some(id) = held.object() else { return Ok(held.clone()) };
        Ok(HeapValue::Object(self.copy_object(id, &mut HashMap::default(), 0)?))
    }

    fn copy_object(
        &mut self,
        id: ObjectId,
        copies: &mut HashMap<ObjectId, ObjectId>,
        depth: u32,
    ) -> Result<ObjectId, TooLarge> {
        if let Some(&copy) = copies.get(&id) {
            return Ok(copy);
        }
        if depth > limits::VIEW_DEPTH {
            return Err(TooLarge);
        }
        let mut object = self.object(id).clone();
        let mut position = 0;
        while let Some(cell) = object.cell_mut(position) {
            if let HeapValue::Object(inner) = &mut cell.held {
                *inner = self.copy_object(*inner, copies, depth + 1)?;
            }
            position += 1;
        }
        let copy = self.add(object);
        copies.insert(id, copy);
        Ok(copy)
    }

    pub fn to_value(&self, held: &HeapValue) -> Result<Value, TooLarge> {
        SizeMeter::default().check(self, held)?;
        Ok(self.to_node(held).to_value())
    }

    /// The value must have passed a `SizeMeter`. Only the parts that are as written have spans.
    pub fn to_node(&self, held: &HeapValue) -> Node {
        let kind = match held {
            HeapValue::Scalar(scalar) => Kind::Scalar(Scalar::clone(scalar)),
            HeapValue::Object(id) => match self.object(*id) {
                HeapObject::Written { node, .. } => return node.clone(),
                HeapObject::List(items) => {
                    Kind::List(items.iter().map(|cell| self.to_node(&cell.held)).collect())
                }
                HeapObject::Map(members) => {
                    let members =
                        members.iter().map(|(key, cell)| (*key, self.to_node(&cell.held)));
                    return map_node(members);
                }
            },
        };
        Node::new(kind, Span::default(), Style::Block)
    }
}

/// The keys are distinct, and none is a merge key.
pub(super) fn map_node(members: impl Iterator<Item = (Name, Node)>) -> Node {
    let entry = |(key, value): (Name, Node)| Entry {
        key,
        name: key.plain(),
        prefix: Prefix::None,
        key_span: Span::default(),
        value,
    };
    let map = Map::new(members.map(entry).collect());
    Node::new(Kind::Map(map), Span::default(), Style::Block)
}
