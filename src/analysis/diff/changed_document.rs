//! The edited file that makes a document of an Airship site get a value differently in two revisions.
//!
//! It is the file of the last layer that says something else about the key. Where all say the same,
//! the substitutions are followed to their sources.

use foldhash::HashSet;

use crate::base::data::{Name, Value, first_difference};
use crate::base::fault::DocumentName;
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::base::span::DocId;
use crate::model::Model;
use crate::model::deckhand::Header;
use crate::resolve::trace::{Fate, Trace};
use crate::resolve::{Hierarchy, View};

/// A document as one revision renders it.
#[derive(Clone, Copy)]
pub(super) struct RevisedDocument<'m> {
    pub hierarchy: &'m Hierarchy,
    pub view: &'m View,
}

#[derive(Default)]
struct DocumentBlame {
    /// Substitutions may lead to one key of a source in many ways, or in a circle.
    visited: HashSet<(Name, Key)>,
}

/// Its path from the working folder.
pub(super) fn of(old: RevisedDocument<'_>, new: RevisedDocument<'_>, key: &Key) -> Option<String> {
    DocumentBlame::default().cause(old, new, key)
}

impl<'m> RevisedDocument<'m> {
    fn path_of(self, doc: DocId) -> String {
        self.hierarchy.model.shown_doc(doc)
    }

    fn source(self, name: DocumentName) -> Option<RevisedDocument<'m>> {
        Some(RevisedDocument { view: self.hierarchy.source_of(self.view, name)?, ..self })
    }

    fn value(self, key: &Key) -> Value {
        self.hierarchy.value(self.view, key).unwrap_or(Value::NULL)
    }

    /// The last layer that says something else about the key than it does in the other revision.
    fn changed_layer(self, other: RevisedDocument<'_>, key: &Key) -> Option<String> {
        let (model, other_model) = (&self.hierarchy.model, &other.hierarchy.model);
        for doc in self.view.docs().rev() {
            let twin = other.view.docs().find(|&twin| is_twin(model, doc, other_model, twin));
            let others = twin.map(|twin| statements(other_model, twin, key)).unwrap_or_default();
            if statements(model, doc, key) != others {
                return Some(self.path_of(doc));
            }
        }
        None
    }
}

impl DocumentBlame {
    fn cause(
        &mut self,
        old: RevisedDocument<'_>,
        new: RevisedDocument<'_>,
        key: &Key,
    ) -> Option<String> {
        // A list is written, replaced and copied whole, and a comparison knows its items by name.
        let is_named = |segment: &Segment| matches!(segment, Segment::Named(_));
        let key = Key(key.iter().copied().take_while(|own| !is_named(own)).collect());
        if self.visited.len() > limits::REFERENCE_DEPTH
            || !self.visited.insert((new.view.name, key.clone()))
        {
            return None;
        }
        new.changed_layer(old, &key)
            .or_else(|| old.changed_layer(new, &key))
            .or_else(|| self.cause_in_sources(old, new, &key))
            .or_else(|| other_parent(old, new))
    }

    fn cause_in_sources(
        &mut self,
        old: RevisedDocument<'_>,
        new: RevisedDocument<'_>,
        key: &Key,
    ) -> Option<String> {
        for side in [new, old] {
            for layer in Trace::new(side.hierarchy, side.view).layers(key).into_iter().rev() {
                let Some(read) = layer.source else { continue };
                if layer.fate == Fate::Overridden {
                    continue;
                }
                let cause = match (old.source(read.name), new.source(read.name)) {
                    (Some(old), Some(new)) => self.cause_in_source(old, new, &read.key),
                    (Some(only), None) | (None, Some(only)) => Some(only.path_of(only.view.root)),
                    (None, None) => None,
                };
                if cause.is_some() {
                    return cause;
                }
                if layer.is_of_copy {
                    return Some(side.path_of(layer.place.doc));
                }
            }
        }
        None
    }

    fn cause_in_source(
        &mut self,
        old: RevisedDocument<'_>,
        new: RevisedDocument<'_>,
        path: &Key,
    ) -> Option<String> {
        let key = new.view.member.as_ref()?.read_key(path);
        let inner = first_difference(&old.value(&key), &new.value(&key))?;
        self.cause(old, new, &key.join(&inner.key))
    }
}

/// The last layer beneath which the two revisions have different documents.
fn other_parent(old: RevisedDocument<'_>, new: RevisedDocument<'_>) -> Option<String> {
    let (old_model, new_model) = (&old.hierarchy.model, &new.hierarchy.model);
    let pairs = old.view.docs().rev().zip(new.view.docs().rev());
    let (_, last) =
        pairs.take_while(|&(one, other)| is_twin(old_model, one, new_model, other)).last()?;
    Some(new.path_of(last))
}

fn is_twin(model: &Model, doc: DocId, other_model: &Model, other: DocId) -> bool {
    let identity = |header: &Header| (header.name, header.layer);
    model[doc].deckhand.as_deref().map(identity)
        == other_model[other].deckhand.as_deref().map(identity)
}

/// All that a document has written about a key: its value, and the actions and substitutions on it.
fn statements(model: &Model, doc: DocId, key: &Key) -> Vec<Value> {
    let (Some(root), Some(header)) = (&model[doc].root, &model[doc].deckhand) else {
        return Vec::new();
    };
    let data = header.data.as_ref().and_then(|data| data.get(key.get(1..)?));
    let mut statements = Vec::from_iter(data.map(|data| data.to_value()));
    let actions = header.actions.iter().map(|action| (&action.path, action.path.holder.parent()));
    let destinations =
        header.destinations().map(|(own, to)| (&to.path, own.path.holder.parent().parent()));
    for (path, item) in actions.chain(destinations) {
        if path.overlaps(key) {
            statements.extend(root.get(&item).map(|item| item.to_value()));
        }
    }
    statements
}
