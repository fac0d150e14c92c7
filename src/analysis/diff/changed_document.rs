//! The edited file that makes a document of an Airship site get a value differently in two revisions.
//!
//! It is the file of the last layer that says something else about the key. Where all say the same,
//! the substitutions are followed to their sources.

use foldhash::HashSet;

use crate::base::data::{Name, Value, first_difference};
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::base::span::DocId;
use crate::model::Model;
use crate::model::deckhand::Header;
use crate::resolve::trace::{Fate, Trace};
use crate::resolve::{Hierarchy, View};

/// Each pair is the old side and then the new one.
struct DocumentBlame<'m> {
    hierarchies: [&'m Hierarchy; 2],
    /// Substitutions may lead to one key of a source in many ways, or in a circle.
    visited: HashSet<(Name, Key)>,
}

/// Its path from the working folder.
pub(super) fn of(hierarchies: [&Hierarchy; 2], views: [&View; 2], key: &Key) -> Option<String> {
    DocumentBlame { hierarchies, visited: HashSet::default() }.cause(views, key)
}

impl<'m> DocumentBlame<'m> {
    fn cause(&mut self, views: [&'m View; 2], key: &Key) -> Option<String> {
        // A list is written, replaced and copied whole, and a comparison knows its items by name.
        let is_named = |segment: &Segment| matches!(segment, Segment::Named(_));
        let key = Key(key.iter().copied().take_while(|own| !is_named(own)).collect());
        if self.visited.len() > limits::REFERENCE_DEPTH
            || !self.visited.insert((views[1].name, key.clone()))
        {
            return None;
        }
        for side in [1, 0] {
            let (model, other) = (&self.hierarchies[side].model, &self.hierarchies[1 - side].model);
            for doc in views[side].docs().rev() {
                let twin = views[1 - side].docs().find(|&twin| is_twin(model, doc, other, twin));
                let others = twin.map(|twin| statements(other, twin, &key)).unwrap_or_default();
                if statements(model, doc, &key) != others {
                    return Some(model.shown(model.file_of(doc)));
                }
            }
        }
        self.cause_in_sources(views, &key).or_else(|| self.other_parent(views))
    }

    fn cause_in_sources(&mut self, views: [&'m View; 2], key: &Key) -> Option<String> {
        for side in [1, 0] {
            let model = &self.hierarchies[side].model;
            for layer in
                Trace::new(self.hierarchies[side], views[side]).layers(key).into_iter().rev()
            {
                let Some(source) = layer.source else { continue };
                if layer.fate == Fate::Overridden {
                    continue;
                }
                let found =
                    [0, 1].map(|own| self.hierarchies[own].source_of(views[own], source.name));
                let cause = match found {
                    [Some(old), Some(new)] => self.cause_in_source([old, new], &source.key),
                    [None, None] => None,
                    [_, new] => {
                        let model = &self.hierarchies[usize::from(new.is_some())].model;
                        found
                            .into_iter()
                            .flatten()
                            .next()
                            .map(|own| model.shown(model.file_of(own.root)))
                    }
                };
                if cause.is_some() {
                    return cause;
                }
                if layer.is_of_copy {
                    return Some(model.shown(model.file_of(layer.place.doc)));
                }
            }
        }
        None
    }

    fn cause_in_source(&mut self, sources: [&'m View; 2], path: &Key) -> Option<String> {
        let key = sources[1].site.as_ref()?.read_key(path);
        let [old, new] = [0, 1].map(|side| self.hierarchies[side].value(sources[side], &key));
        let inner = first_difference(&old.unwrap_or(Value::NULL), &new.unwrap_or(Value::NULL))?;
        self.cause(sources, &key.join(&inner.key))
    }

    /// The last layer beneath which the two sides have different documents.
    fn other_parent(&self, views: [&View; 2]) -> Option<String> {
        let [old, new] = self.hierarchies.map(|hierarchy| &hierarchy.model);
        let pairs = views[0].docs().rev().zip(views[1].docs().rev());
        let (_, last) = pairs.take_while(|&(one, other)| is_twin(old, one, new, other)).last()?;
        Some(new.shown(new.file_of(last)))
    }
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
        if path.key().is_some_and(|own| own.overlaps(key)) {
            statements.extend(root.get(&item).map(|item| item.to_value()));
        }
    }
    statements
}
