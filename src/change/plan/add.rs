//! `add`: gives a key to each view that lacks it, as low in the hierarchy as does no harm.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Origin, Planner, When};
use crate::base::data::Value;
use crate::base::key::{Captures, Key, Level, Pattern};
use crate::base::span::DocId;
use crate::base::span::{DocSpan, Span};
use crate::change::Operation;
use crate::resolve::ViewId;
use crate::resolve::provenance;
use crate::syntax::yaml::emit::Literal;

impl Planner<'_> {
    pub(super) fn add(&mut self, key: &Pattern, value: &Literal) {
        let Some(&Level::Name(name)) = key.levels.last() else { return };
        let mut parents: BTreeMap<Key, (Captures, Vec<(DocId, Span)>)> = BTreeMap::new();
        let (fixed, rest) = key.split_fixed();
        if rest.levels.is_empty() {
            parents.entry(fixed).or_default();
        }
        for site in self.certain_sites(&key.parent()) {
            let key = site.hit.key.child(name);
            if key.enters_list() || self.model[site.doc].is_standalone() {
                // No other layer can supply it.
                let lacks = site.hit.node.map().is_some_and(|map| map.get(name).is_none());
                if lacks && self.admits(site.doc, site.place.span, &key, &site.hit.captures) {
                    self.insert(site.doc, site.place.span, &key, value);
                }
            } else if site.hit.node.map().is_some() || site.hit.node.is_null() {
                let span = site.hit.entry.map_or(Span::default(), |entry| entry.key_span);
                parents
                    .entry(key)
                    .or_insert((site.hit.captures, Vec::new()))
                    .1
                    .push((site.doc, span));
            }
        }
        for (key, (captures, setters)) in parents {
            self.add_one(&key, &captures, &setters, rest.levels.is_empty(), value);
        }
    }

    fn insert(&mut self, doc: DocId, span: Span, key: &Key, value: &Literal) {
        let edit = Operation::Insert { target: self.address(doc, key), value: value.clone() };
        self.change(doc, span, key, Origin::Rewritten, || format!("`{key}` is added"))
            .operations
            .push(edit);
    }

    /// Files that set the key's parent come first. A key with wildcards goes only where a view has that parent.
    fn add_one(
        &mut self,
        key: &Key,
        captures: &Captures,
        setters: &[(DocId, Span)],
        anywhere: bool,
        value: &Literal,
    ) {
        let (hierarchy, model) = (self.hierarchy, self.model);
        let own_view = |doc: DocId| {
            hierarchy.view_ids(doc).iter().copied().find(|&at| hierarchy[at].root == doc)
        };
        let scope: Vec<DocId> = if anywhere {
            hierarchy.documents().map(|(doc, _)| doc).collect()
        } else {
            setters.iter().map(|(doc, _)| *doc).collect()
        };
        let wanting = self.bottom_up(scope);
        let mut candidates: Vec<(ViewId, Span)> =
            setters.iter().filter_map(|(doc, span)| Some((own_view(*doc)?, *span))).collect();
        candidates.sort_by_key(|(at, _)| hierarchy[*at].layers.len());
        candidates.extend(wanting.iter().map(|&at| (at, Span::default())));

        let has_key: HashSet<ViewId> = wanting
            .iter()
            .copied()
            .filter(|&at| hierarchy.value(&hierarchy[at], key).is_some())
            .collect();
        let mut given: HashSet<ViewId> = HashSet::default();
        let mut passed_over = Vec::new();
        for (at, span) in candidates {
            let view = &hierarchy[at];
            let doc = view.root;
            let planned = self.index.contains_key(&(doc, key.clone()));
            if has_key.contains(&at) || given.contains(&at) || planned || !self.may_edit(view.root)
            {
                continue;
            }
            // A scalar may be given twice, or be overridden later. Anything else would pile up.
            let harmless = |other: ViewId| {
                let (other_view, scalar) =
                    (&hierarchy[other], matches!(value.value, Value::Scalar(_)));
                let overridden = || {
                    provenance::direct(model, other_view, key).last().is_some_and(|last| {
                        Some(last.layer) > other_view.position(view.root)
                            && !last.entry.value.is_collection()
                    })
                };
                if has_key.contains(&other) {
                    scalar && overridden()
                } else {
                    scalar || !given.contains(&other)
                }
            };
            if self.verdicts.of(hierarchy, self.step, doc, captures) == When::Yes
                && hierarchy.view_ids(doc).iter().copied().all(harmless)
            {
                given.extend(hierarchy.view_ids(doc).iter().copied());
                self.insert(doc, span, key, value);
            } else {
                passed_over.push((at, span));
            }
        }
        // A file that was passed over is fine if each view that it is part of got the key elsewhere.
        for (at, span) in passed_over {
            let doc = hierarchy[at].root;
            let lacking = hierarchy
                .view_ids(doc)
                .iter()
                .copied()
                .filter(|other| !has_key.contains(other) && !given.contains(other))
                .map(|other| &hierarchy[other]);
            let lacking = lacking
                .filter(|view| {
                    hierarchy.is_top(view) && self.step.when.hold_in(hierarchy, view, captures)
                })
                .take(1)
                .last();
            if let Some(view) = lacking {
                let message = format!(
                    "{} lacks `{key}`, but adding it here would also change views that should stay as they are",
                    view.describe(model)
                );
                given.extend(hierarchy.view_ids(doc).iter().copied());
                self.hold(DocSpan { doc: doc, span }, key, false, message);
            }
        }
    }
}
