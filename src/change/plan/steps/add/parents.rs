//! What the parents of a new key have against it.

use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::model::Model;
use crate::resolve::provenance::{self, Definition};
use crate::resolve::{Hierarchy, View};
use crate::syntax::reference::Prefix;

/// A definition of a parent that does not go with a map in its place.
pub struct Clash {
    parent: Key,
    place: DocSpan,
    kind: ClashKind,
}

enum ClashKind {
    NoMap,
    /// It is a map that a null switches off, and that would come back with the new key.
    SwitchedOff,
}

impl Clash {
    pub fn describe(&self, model: &Model) -> String {
        let Clash { parent, place, kind } = self;
        let place = model.locate_in(*place);
        match kind {
            ClashKind::NoMap => format!(
                "{place} sets `{parent}` to something that is no map; change that, or leave it \
                 out with a narrower key or `when`"
            ),
            ClashKind::SwitchedOff => format!(
                "a key in place of the null would bring back `{parent}` of {place}; add it by \
                 hand, or put an inline ignore here"
            ),
        }
    }
}

/// The first clash in any view, at a parent that the key would turn into a map in this document.
pub fn clash(hierarchy: &Hierarchy, doc: DocId, key: &Key) -> Option<Clash> {
    let document = &hierarchy.model[doc];
    for length in 1..key.len() {
        let parent = Key(key[..length].to_vec());
        if document.written(&parent).is_some_and(|own| own.map().is_some()) {
            continue;
        }
        for view in hierarchy.containing(doc) {
            if let Some(clash) = clash_in_view(&hierarchy.model, view, doc, &parent) {
                return Some(clash);
            }
        }
    }
    None
}

fn clash_in_view(model: &Model, view: &View, doc: DocId, parent: &Key) -> Option<Clash> {
    let position = view.position(doc)?;
    let definitions = provenance::direct(model, view, parent);
    let own = definitions.iter().rfind(|found| found.layer == position);
    let mut earlier = definitions.iter().rfind(|found| found.layer < position);
    let mut later = definitions.iter().find(|found| found.layer > position);
    if own.is_some_and(replaces) {
        earlier = None;
    }
    if later.is_some_and(replaces) {
        later = None;
    }

    let clash = |found: &Definition<'_>, kind| {
        Some(Clash { parent: parent.clone(), place: found.place(model), kind })
    };
    if let Some(found) = [own, earlier, later].into_iter().flatten().find(|found| is_no_map(found))
    {
        return clash(found, ClashKind::NoMap);
    }
    let earlier = earlier.filter(|earlier| !earlier.entry.value.entries().is_empty())?;
    if own.is_some_and(|own| own.entry.value.is_null()) {
        return clash(earlier, ClashKind::SwitchedOff);
    }
    None
}

fn replaces(definition: &Definition<'_>) -> bool {
    definition.entry.prefix == Prefix::Override
}

/// A reference may supply a map.
fn is_no_map(definition: &Definition<'_>) -> bool {
    let value = &definition.entry.value;
    value.map().is_none() && !value.is_null() && value.template().is_none()
}

/// Why a standalone document that lacks the key's parent must not get one.
pub fn obstacle_in_document(hierarchy: &Hierarchy, doc: DocId, key: &Key) -> Option<String> {
    let model = &hierarchy.model;
    let document = &model[doc];
    if !document.is_standalone() {
        return None;
    }
    let has = |doc: DocId, length: usize| model[doc].written(&key[..length]).is_some();
    let first_missing = (1..key.len()).find(|&length| !has(doc, length))?;
    let missing = Key(key[..first_missing].to_vec());
    if missing == document.base {
        return Some(format!(
            "this file is read as the template of a class, whose keys start below `{missing}`; \
             leave that out of `{key}`"
        ));
    }
    let mut branches = model.documents(model.file_of(doc)).filter(|_| document.is_template());
    let is_in_other_branch = branches.any(|other| has(other, first_missing));
    is_in_other_branch.then(|| {
        format!("`{key}` is not added for the branches of the template that lack `{missing}`")
    })
}
