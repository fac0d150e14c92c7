//! Chooses the document that gives a view a value or an item, for `put` and `append`.
//!
//! A file that `paths` names by itself is always a host. With a folder, or with no `paths`, the
//! step is about the top views that have one of its files, and a document can be a host only if
//! all of its top views are to get the value. Otherwise a key for the masters would land in a class
//! that the workers have too.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::steps::smallest_views_first;
use super::{MOST_NAMED, Planner};
use crate::base::key::{Captures, Key};
use crate::base::span::DocId;
use crate::base::wording;
use crate::model::DocKind;
use crate::resolve::{View, ViewId};

pub struct Hosts<'a> {
    captures: &'a Captures,
    /// The top views that are to get the value, the smallest first.
    pub recipients: Vec<ViewId>,
    is_recipient: HashSet<ViewId>,
    /// The classes that were recipients, and that no node includes.
    left_out: Vec<ViewId>,
}

/// Where to look for the host of a view.
pub struct HostSearch<'a> {
    pub view: &'a View,
    /// The position of the first layer that would do.
    pub first_layer: usize,
    /// The layer that the view has its value from. Those that include it are tried early.
    pub source: Option<DocId>,
}

impl<'a> Hosts<'a> {
    /// `is_recipient` is asked of the top views that have one of `docs`, and a file of the step.
    pub fn new(
        planner: &Planner<'_>,
        docs: &[DocId],
        captures: &'a Captures,
        is_recipient: impl Fn(&View) -> bool,
    ) -> Hosts<'a> {
        let hierarchy = planner.hierarchy();
        let mut recipients = smallest_views_first(hierarchy, docs.iter().copied());
        recipients.retain(|&id| {
            let view = &hierarchy[id];
            hierarchy.is_top(view)
                && last_own_layer(planner, view).is_some()
                && is_recipient(view)
                && planner.when_holds_in(view, captures)
        });
        Hosts {
            captures,
            is_recipient: recipients.iter().copied().collect(),
            recipients,
            left_out: Vec::new(),
        }
    }

    /// If the step is about any node, it gives nothing new to a class that no node includes. That
    /// would be a hidden override for whoever includes the class later.
    pub fn leave_out_unused_classes(
        &mut self,
        planner: &Planner<'_>,
        lacks_it: impl Fn(&View) -> bool,
    ) {
        let hierarchy = planner.hierarchy();
        if !self.recipients.iter().any(|&id| hierarchy[id].is_node()) {
            return;
        }
        for id in std::mem::take(&mut self.recipients) {
            let view = &hierarchy[id];
            if view.kind == DocKind::Class && !planner.is_named(view.root) && lacks_it(view) {
                self.left_out.push(id);
            } else {
                self.recipients.push(id);
            }
        }
    }

    /// The classes that no node includes and that do not get the key, for `warn_of_left_out`. One may
    /// get it from a host that it shares with nodes, so this is asked once the changes are planned.
    pub fn left_out(&self, planner: &Planner<'_>, key: &Key) -> Vec<String> {
        let mut classes = Vec::new();
        for &id in &self.left_out {
            let view = &planner.hierarchy()[id];
            if !view.docs().any(|doc| planner.has_change(doc, key)) {
                classes.push(format!("`{}`", view.name));
            }
        }
        classes
    }

    /// Of the layers that `fit`, the one with the lowest `rank`. Among equals, that is the source
    /// or the nearest one that includes it, or else the first, which most other views have too.
    pub fn choose<Rank: Ord>(
        &self,
        planner: &mut Planner<'_>,
        search: &HostSearch<'_>,
        rank: impl Fn(DocId) -> Rank,
        fits: impl Fn(DocId) -> bool,
    ) -> Option<DocId> {
        let chain = search.source.into_iter().flat_map(|source| search.view.chain(source));
        let includers: Vec<DocId> = chain.map(|include| include.doc).chain(search.source).collect();
        let mut candidates: Vec<DocId> = search.view.docs().skip(search.first_layer).collect();
        candidates.retain(|&doc| planner.may_edit(doc));
        candidates.sort_by_cached_key(|&doc| (rank(doc), !includers.contains(&doc)));
        candidates.into_iter().find(|&doc| {
            (planner.is_named(doc) || self.has_only_recipients(planner, doc))
                && planner.when_holds_for(doc, self.captures)
                && fits(doc)
        })
    }

    fn has_only_recipients(&self, planner: &Planner<'_>, doc: DocId) -> bool {
        let hierarchy = planner.hierarchy();
        let mut views = hierarchy.view_ids(doc).iter();
        views.all(|id| self.is_recipient.contains(id) || !hierarchy.is_top(&hierarchy[*id]))
    }
}

pub fn warn_of_left_out(planner: &mut Planner<'_>, classes: &[String], what: &str) {
    if !classes.is_empty() {
        let classes = wording::some_of(classes, MOST_NAMED);
        let message = format!(
            "`{what}` is not written for classes that no node includes: {classes}; to add it, name \
             their files"
        );
        planner.warn(message, Vec::new());
    }
}

/// All documents that the step may edit.
pub fn editable(planner: &Planner<'_>) -> Vec<DocId> {
    let mut docs = Vec::new();
    let mut seen = HashSet::default();
    for view in planner.hierarchy().views() {
        // In an Airship site, an abstract or a replaced document has no view of its own.
        let ancestors = if view.member.is_some() { &view.layers[..] } else { &[] };
        for doc in ancestors.iter().map(|layer| layer.doc).chain([view.root]) {
            if planner.may_edit(doc) && seen.insert(doc) {
                docs.push(doc);
            }
        }
    }
    docs
}

/// The last layer of a view that the step may edit, by its position.
pub fn last_own_layer(planner: &Planner<'_>, view: &View) -> Option<usize> {
    view.layers.iter().rposition(|layer| planner.may_edit(layer.doc))
}

/// The documents that `paths` names in the views of `docs`, each class before those that include it.
pub fn named_documents(planner: &Planner<'_>, docs: &[DocId]) -> Vec<DocId> {
    let hierarchy = planner.hierarchy();
    let mut named = BTreeSet::new();
    for id in hierarchy.touched_by(docs.iter().copied()) {
        named.extend(hierarchy[id].docs());
    }
    named.retain(|&doc| planner.is_named(doc));
    let mut named = Vec::from_iter(named);
    named.sort_by_key(|&doc| hierarchy.own_view(doc).map(|id| hierarchy[id].layers.len()));
    named
}
