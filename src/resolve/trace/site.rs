//! The layers of a key in a document of an Airship site: for each document in turn, the actions
//! that drop what it inherits, its own definition, and its substitutions.

use foldhash::HashSet;

use super::layers::{Fate, SourceRead, TracedLayer};
use crate::base::data::Name;
use crate::base::key::Segment;
use crate::base::span::{DocId, DocSpan};
use crate::model::Model;
use crate::model::deckhand::{ActionMethod, DataPath, Header, is_in_data};
use crate::resolve::deckhand::{CellWriter, DestinationId, writers};
use crate::resolve::{SiteMember, View};

struct SiteTrace<'a, 'm> {
    model: &'m Model,
    view: &'m View,
    key: &'a [Segment],
    writers: HashSet<CellWriter>,
}

/// `key` is exact: it has the position of an item, and a name with its type.
pub(super) fn layers<'m>(
    model: &'m Model,
    view: &'m View,
    member: &SiteMember,
    key: &[Segment],
) -> Vec<TracedLayer<'m>> {
    let trace = SiteTrace { model, view, key, writers: writers::of(member, view, key) };
    if !is_in_data(key) {
        return Vec::from_iter(trace.written(view.root, Fate::Counts));
    }
    let mut layers = Vec::new();
    for (position, doc) in view.docs().enumerate() {
        if let Some(header) = &model[doc].deckhand {
            trace.add_document(doc, header, position > 0, &mut layers);
        }
    }

    let mut foreign = Vec::new();
    for writer in &trace.writers {
        if let CellWriter::Substitution(id) = writer
            && view.position(id.doc).is_none()
        {
            foreign.push(*id);
        }
    }
    foreign.sort_unstable();
    for layer in foreign.into_iter().filter_map(|id| trace.substitution(id, false)) {
        layers.push(TracedLayer { is_of_copy: true, ..layer });
    }
    layers
}

impl<'m> SiteTrace<'_, 'm> {
    fn add_document(
        &self,
        doc: DocId,
        header: &Header,
        has_parent: bool,
        layers: &mut Vec<TracedLayer<'m>>,
    ) {
        for action in header.actions.iter().filter(|action| action.method != ActionMethod::Merge) {
            if !layers.is_empty() && action.path.covers(self.key) {
                layers.push(self.of_path(
                    doc,
                    action.method.name(),
                    &action.path,
                    Fate::DropsInherited,
                ));
            }
        }
        let fate = if self.writers.contains(&CellWriter::Layer(doc)) {
            Fate::Counts
        } else if has_parent && !header.takes(self.key) {
            Fate::NotTaken
        } else {
            Fate::Overridden
        };
        layers.extend(self.written(doc, fate));

        for (substitution, own) in header.substitutions.iter().enumerate() {
            for (destination, to) in own.destinations.iter().enumerate() {
                let id = DestinationId { doc, substitution, destination };
                let is_above = to.path.key().is_some_and(|own| own.len() < self.key.len());
                let has_say = self.writers.contains(&CellWriter::Substitution(id));
                // A pattern concerns only the strings that have it.
                if to.path.overlaps(self.key) && (has_say || !is_above || to.pattern.is_none()) {
                    layers.extend(self.substitution(id, to.pattern.is_none()));
                }
            }
        }
    }

    fn written(&self, doc: DocId, fate: Fate) -> Option<TracedLayer<'m>> {
        let plain: Vec<Segment> = self
            .key
            .iter()
            .map(|own| own.as_name().map_or(*own, |name| Segment::Name(name.plain())))
            .collect();
        let root = self.model[doc].data.as_ref()?;
        let node = root.get(&plain)?;
        let entry = root.entry(&plain);
        let place = DocSpan { doc, span: entry.map_or(node.span, |entry| entry.key_span) };
        Some(TracedLayer::at(place, entry.map(|entry| entry.key), Some(node), fate))
    }

    fn of_path(&self, doc: DocId, label: &str, path: &DataPath, fate: Fate) -> TracedLayer<'m> {
        let node = self.model[doc].root.as_ref().and_then(|root| root.get(&path.holder));
        TracedLayer::at(DocSpan { doc, span: path.span }, Some(Name::new(label)), node, fate)
    }

    /// `is_copy` says whether the key lies in the source as it does in the destination.
    fn substitution(&self, id: DestinationId, is_copy: bool) -> Option<TracedLayer<'m>> {
        let substitution = &self.model[id.doc].deckhand.as_ref()?.substitutions[id.substitution];
        let destination = &substitution.destinations[id.destination];
        let written = destination.path.key()?;
        let rest = if is_copy { self.key.get(written.len()..).unwrap_or_default() } else { &[] };

        let fate = if self.writers.contains(&CellWriter::Substitution(id)) {
            Fate::Counts
        } else if self.view.open_faults().any(|fault| fault.key == *written) {
            Fate::Open
        } else if self.view.faults.iter().any(|fault| fault.key == *written) {
            Fate::NotApplied
        } else if self.writers.is_empty() && !rest.is_empty() {
            Fate::DropsInherited
        } else {
            Fate::Overridden
        };
        let read = substitution.path.key_or_all().join(rest);
        let layer = self.of_path(id.doc, "dest", &destination.path, fate);
        Some(TracedLayer {
            source: Some(SourceRead { name: substitution.source, key: read }),
            ..layer
        })
    }
}
