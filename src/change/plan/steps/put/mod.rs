//! `put`: makes a value the one in force.
//!
//! 1. Each definition that the step may edit gets the value.
//! 2. A file that `paths` names gets the key, unless each of its views has the value by then.
//! 3. Each other top view that has a file of the step gets it in a host; see `hosts`.
//! 4. `overrides` writes a `~` where the value would merge with an earlier one.

mod keys;
mod overrides;

use std::collections::BTreeSet;

use keys::{Needs, PutKey};
use overrides::EarlierLayers;

use super::set::set_value;
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::base::wording;
use crate::change::plan::hosts::{self, HostSearch, Hosts};
use crate::change::plan::new_key::{self, NewKey};
use crate::change::plan::{MOST_NAMED, Planner};
use crate::resolve::provenance::{self, Definition};
use crate::resolve::{Hierarchy, View};
use crate::rules::{KeyPlacement, Put};
use crate::syntax::yaml::emit::Literal;

pub fn plan(planner: &mut Planner<'_>, step: &Put) {
    // With only some of its layers changed, a view would keep another value.
    planner.link_changes();

    let editable = hosts::editable(planner);
    for (key, found) in keys::find(planner, step) {
        let mut putter = ValuePutter {
            hierarchy: planner.hierarchy(),
            key: &key,
            found: &found,
            value: step.value.for_match(&found.captures),
            placement: step.placement.for_match(&found.captures),
            pins: step.pins,
            writers: BTreeSet::new(),
        };
        if editable.is_empty() && found.needs == Needs::Nothing {
            putter.refuse_read_only_files(planner);
        }
        putter.change_definitions(planner);
        if key.enters_list() {
            putter.add_to_items(planner);
            continue;
        }
        let docs = if found.needs == Needs::Nothing { editable.clone() } else { found.docs() };
        let named = hosts::named_documents(planner, &docs);
        for &doc in &named {
            putter.serve_named(planner, doc);
        }
        putter.serve_other_views(planner, &docs);
        if found.needs == Needs::Nothing {
            putter.warn_of_missing_parents(planner);
        }
        overrides::mark_where_needed(planner, &key, &putter.value.value, &putter.writers);
        putter.warn_of_later_layers(planner, &named);
    }
}

/// The best host comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum HostRank {
    /// It has the key that the new one is to stand beside.
    HasNeighbour,
    /// It has the parent, or would override a definition.
    Related,
    Other,
}

struct ValuePutter<'a, 'm> {
    hierarchy: &'m Hierarchy,
    key: &'a Key,
    found: &'a PutKey<'m>,
    value: Literal,
    placement: KeyPlacement,
    pins: bool,
    /// The documents that have the value once the step is done.
    writers: BTreeSet<DocId>,
}

impl<'m> ValuePutter<'_, 'm> {
    fn change_definitions(&mut self, planner: &mut Planner<'_>) {
        for site in &self.found.sites {
            let has_value = site.hit.node.to_value() == self.value.value;
            // Where the value is right already, a `when` with no one answer needs no person.
            let applies = if has_value {
                planner.may_edit(site.doc)
                    && !planner.is_ignored(site.place)
                    && planner.when_holds_for(site.doc, &site.hit.captures)
            } else {
                planner.applies_to(site)
            };
            if applies {
                self.writers.insert(site.doc);
            }
            if applies && !has_value {
                set_value(planner, self.value.clone(), site);
            }
        }
    }

    /// The user has named only files that cannot be edited.
    fn refuse_read_only_files(&self, planner: &mut Planner<'_>) {
        let model = &self.hierarchy.model;
        for (doc, document) in self.hierarchy.documents() {
            let lacks_it = |view: &View| {
                view.position(doc).is_some_and(|layer| !self.is_in_force(view, layer))
            };
            if let Some(owner) = document.owner
                && planner.names(doc)
                && self.hierarchy.containing(doc).any(lacks_it)
            {
                let message = format!(
                    "`{}` cannot be set here: this file is {}; name one that includes it, \
                     or lift that with --writable",
                    self.key,
                    owner.describe()
                );
                planner.skip(new_key::place_or_start(model, doc, self.key), self.key, message);
            }
        }
    }

    /// No other layer can reach into a list item.
    fn add_to_items(&mut self, planner: &mut Planner<'_>) {
        for parent in &self.found.parents {
            if parent.hit.node.map().is_some()
                && !self.is_set_in(parent.doc)
                && planner.applies_at(parent.place, self.key, &self.found.captures)
            {
                self.write(planner, parent.doc, None);
            }
        }
    }

    fn is_set_in(&self, doc: DocId) -> bool {
        self.hierarchy.model[doc].written(self.key).is_some()
    }

    fn serve_named(&mut self, planner: &mut Planner<'_>, doc: DocId) {
        if self.is_set_in(doc) {
            return;
        }
        let views = || self.hierarchy.containing(doc);
        // What a wildcard has matched in other views is nothing to this file.
        if self.found.needs != Needs::Nothing && !views().any(|view| self.is_meant_for(view)) {
            return;
        }
        let mut lacking = views().filter_map(|view| Some((view, view.position(doc)?)));
        let Some((view, layer)) =
            lacking.find(|&(view, layer)| self.pins || !self.is_in_force(view, layer))
        else {
            return;
        };
        let place = new_key::place_or_start(&self.hierarchy.model, doc, self.key);
        if planner.applies_at(place, self.key, &self.found.captures) {
            self.write(planner, doc, self.last_definition(view, layer));
        }
    }

    fn serve_other_views(&mut self, planner: &mut Planner<'_>, docs: &[DocId]) {
        let mut hosts =
            Hosts::new(planner, docs, &self.found.captures, |view| self.is_meant_for(view));
        if self.found.needs == Needs::Nothing {
            let lacks_key = |view: &View| self.last_definition(view, view.layers.len()).is_none();
            hosts.leave_out_unused_classes(planner, lacks_key);
        }
        for &id in &hosts.recipients {
            self.serve(planner, &hosts, &self.hierarchy[id]);
        }
        let left_out = hosts.left_out(planner, self.key);
        hosts::warn_of_left_out(planner, &left_out, &self.key.to_string());
    }

    fn is_meant_for(&self, view: &View) -> bool {
        if self.found.needs == Needs::Key {
            return self.last_definition(view, view.layers.len()).is_some();
        }
        let is_all_new = self.found.parents.is_empty() && self.found.sites.is_empty();
        is_all_new || self.has_parent(view)
    }

    fn warn_of_missing_parents(&self, planner: &mut Planner<'_>) {
        let mut nodes = Vec::new();
        for view in self.hierarchy.nodes() {
            let has_writer = view.docs().any(|doc| self.writers.contains(&doc));
            if !has_writer && planner.is_about(view, &self.found.captures) && !self.has_parent(view)
            {
                nodes.push(view.name);
            }
        }
        if !nodes.is_empty() {
            let message = format!(
                "`{}` is not added to nodes that have no `{}`; to add it, name a file of theirs",
                self.key,
                self.key.parent()
            );
            planner.warn(message, nodes);
        }
    }

    fn serve(&mut self, planner: &mut Planner<'_>, hosts: &Hosts<'_>, view: &View) {
        let model = &self.hierarchy.model;
        let Some(layer) = hosts::last_own_layer(planner, view) else { return };
        let last_own = view.layers[layer].doc;
        let source = self.last_definition(view, layer);
        // The step was told to leave such a definition alone, so it must not override it either.
        let is_exempt = source.is_some_and(|source| {
            source.beyond == 0 && (planner.may_edit(source.doc) || planner.is_excepted(source.doc))
        });
        if planner.is_named(last_own)
            || is_exempt
            || self.is_in_force(view, layer)
            || new_key::is_ignored_in_view(planner, view, self.key)
        {
            return;
        }

        let first_layer = source.map_or(0, |source| source.layer + 1);
        let search = HostSearch { view, first_layer, source: source.map(|source| source.doc) };
        let rank = |doc: DocId| {
            let has_parent = model[doc].written(&self.key.parent());
            if new_key::has_neighbour(model, doc, self.key, &self.placement) {
                HostRank::HasNeighbour
            } else if source.is_some() || has_parent.is_some() {
                HostRank::Related
            } else {
                HostRank::Other
            }
        };
        let fits =
            |doc| !self.is_set_in(doc) && !provenance::is_discarded(model, view, doc, self.key);
        match hosts.choose(planner, &search, rank, fits) {
            Some(host) => self.write(planner, host, source),
            None if provenance::is_discarded(model, view, last_own, self.key) => {}
            None => {
                let message = format!(
                    "{} needs `{}`, but each file that could take it would also change views that \
                     should stay as they are; name the file that is to have it",
                    view.describe(model),
                    self.key
                );
                planner.skip(new_key::place_or_start(model, last_own, self.key), self.key, message);
            }
        }
    }

    fn write(&mut self, planner: &mut Planner<'_>, doc: DocId, source: Option<Definition<'_>>) {
        let (model, key) = (&self.hierarchy.model, self.key);
        let summary = match source {
            Some(source) => {
                let path = model.shown_doc(source.doc);
                format!("`{key}` is added, and overrides the value from {path}")
            }
            None => format!("`{key}` is added"),
        };
        self.writers.insert(doc);
        let new = NewKey { key, value: self.value.clone(), placement: self.placement.clone() };
        new.write(planner, new_key::place_or_start(model, doc, key), summary);
    }

    fn has_parent(&self, view: &View) -> bool {
        let parent = self.key.parent();
        match provenance::live(&self.hierarchy.model, view, &parent).last() {
            None => parent.is_empty(),
            Some(last) if last.beyond == 0 && last.entry.value.map().is_some() => true,
            Some(_) => matches!(self.hierarchy.value(view, &parent), Some(Value::Map(_))),
        }
    }

    /// Among the layers up to this one.
    fn last_definition(&self, view: &View, layer: usize) -> Option<Definition<'m>> {
        let definitions = provenance::live(&self.hierarchy.model, view, self.key);
        definitions.into_iter().rfind(|definition| definition.layer <= layer)
    }

    /// Whether the layers up to this one give the value, with what is planned so far.
    fn is_in_force(&self, view: &View, layer: usize) -> bool {
        let model = &self.hierarchy.model;
        let last = self.last_definition(view, layer);
        let own_layers = &view.layers[last.map_or(0, |last| last.layer)..=layer];
        let is_writer = |doc: DocId| {
            self.writers.contains(&doc) && !provenance::is_discarded(model, view, doc, self.key)
        };
        if own_layers.iter().any(|own| is_writer(own.doc)) {
            return true;
        }
        last.is_some_and(|last| {
            last.beyond == 0
                && last.entry.value.to_value() == self.value.value
                && !EarlierLayers::new(
                    self.hierarchy,
                    view,
                    self.key,
                    &self.value.value,
                    &self.writers,
                )
                .outlast_value_in(last.layer)
        })
    }

    /// A layer that the step leaves alone may still have the last word.
    fn warn_of_later_layers(&self, planner: &mut Planner<'_>, named: &[DocId]) {
        let model = &self.hierarchy.model;
        let mut places = BTreeSet::new();
        let mut nodes: Vec<Name> = Vec::new();
        let docs = self
            .writers
            .iter()
            .chain(named)
            .copied()
            .chain(self.found.sites.iter().map(|site| site.doc));
        for view in self.hierarchy.touched_by(docs).into_iter().map(|id| &self.hierarchy[id]) {
            let Some(last) = view.layers.len().checked_sub(1) else { continue };
            if !view.is_node()
                || !planner.is_about(view, &self.found.captures)
                || self.is_in_force(view, last)
            {
                continue;
            }
            if let Some(definition) = self.last_definition(view, last) {
                places.insert(model.locate_in(definition.place(model)));
            } else if let Some(doc) = view.docs().rfind(|doc| self.writers.contains(doc)) {
                places.insert(format!(
                    "a layer after {} that replaces its parent",
                    model.shown_doc(doc)
                ));
            } else {
                continue;
            }
            nodes.push(view.name);
        }
        if !nodes.is_empty() {
            let places = wording::some_of(&Vec::from_iter(places), MOST_NAMED);
            planner.warn(format!("`{}` is still decided by {places}", self.key), nodes);
        }
    }
}
