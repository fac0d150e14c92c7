//! After a `move` with `wrap`: scalars replace each other, but the lists that they become append,
//! if each layer was migrated on its own.

use std::collections::BTreeMap;

use crate::analysis::index;
use crate::base::key::Key;
use crate::base::severity::Severity;
use crate::base::span::{DocId, Place};
use crate::lint::diagnostic::{Diagnostic, note_node};
use crate::model::Model;
use crate::resolve::provenance::{self, Definition};
use crate::resolve::{Hierarchy, View};
use crate::rules::{Move, Rule};
use crate::syntax::reference::Prefix;

pub fn find(hierarchy: &Hierarchy, rule: &Rule, action: &Move) -> Vec<Diagnostic> {
    let model = &hierarchy.model;
    let mut found: BTreeMap<Place, Diagnostic> = BTreeMap::new();
    for (key, docs) in setters_of_new_keys(hierarchy, action) {
        if docs.len() < 2 {
            continue;
        }
        for id in hierarchy.touched_by(docs) {
            let view = &hierarchy[id];
            for pair in appending_lists(model, view, &key).windows(2) {
                let described = describe(model, rule, &key, &pair[0], &pair[1]);
                let finding = found.entry(described.place).or_insert(described);
                note_node(&mut finding.nodes, view);
            }
        }
    }
    found.into_values().collect()
}

/// The classes and nodes that set each key that the step may have written.
fn setters_of_new_keys(hierarchy: &Hierarchy, action: &Move) -> BTreeMap<Key, Vec<DocId>> {
    let mut setters: BTreeMap<Key, Vec<DocId>> = BTreeMap::new();
    for site in index::sites(hierarchy, &action.to.widen(&action.from)) {
        if !hierarchy.model[site.doc].is_standalone() {
            setters.entry(site.hit.key).or_default().push(site.doc);
        }
    }
    setters
}

/// The lists that make up the view's value, from the first that has an item.
fn appending_lists<'m>(model: &'m Model, view: &View, key: &Key) -> Vec<Definition<'m>> {
    let mut lists = Vec::new();
    for definition in provenance::direct(model, view, key) {
        if definition.entry.prefix == Prefix::Override {
            lists.clear();
        }
        let value = &definition.entry.value;
        if value.list().is_some() && !(lists.is_empty() && value.items().is_empty()) {
            lists.push(definition);
        }
    }
    lists
}

/// The finding is at the later list, unless that is read-only.
fn describe(
    model: &Model,
    rule: &Rule,
    key: &Key,
    earlier: &Definition<'_>,
    later: &Definition<'_>,
) -> Diagnostic {
    let name = later.entry.name;
    let finding = |place: Place, other: Place, label: &str| {
        let other_file = model.shown(other.file);
        let message = format!(
            "two layers of `{key}` append to each other: this one and that in {other_file}"
        );
        Diagnostic::new(rule.id.as_str(), Severity::Warning, place, message)
            .related(other, label)
            .help(format!(
                "write `~{name}` in the later one, if it is meant to replace the earlier"
            ))
    };

    let earlier = model.place(earlier.place(model));
    let later = model.place(later.place(model));
    if model[later.file].is_writable() {
        finding(later, earlier, "the earlier list")
    } else {
        finding(earlier, later, "the later list")
    }
}
