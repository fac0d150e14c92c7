//! `diff`: what each node and document gets in two states of a model.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::analysis::effects::{self, Effects};
use crate::base::data::{Difference, Name};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::resolve::{Hierarchy, View};

#[derive(Default)]
pub struct Comparison {
    /// With the fault.
    pub broken: Vec<(Name, String)>,
    pub mended: Vec<Name>,
    pub added: Vec<Name>,
    pub removed: Vec<Name>,
    pub effects: Effects,
    /// How many nodes and documents both states have.
    pub compared: usize,
}

pub fn compare(old: &Hierarchy, new: &Hierarchy) -> Comparison {
    let (before, after) = (subjects(old), subjects(new));
    let removed = before.keys().filter(|name| !after.contains_key(name)).copied().collect();
    let mut comparison = Comparison { removed, ..Comparison::default() };
    let pairs: Vec<(Name, Option<&View>, &View)> =
        after.iter().map(|(name, view)| (*name, before.get(name).copied(), *view)).collect();
    // In batches, so that the differences of a large fleet are grouped before they pile up.
    for batch in pairs.chunks(256) {
        let results: Vec<_> =
            batch.par_iter().map(|(_, was, is)| compare_view(old, *was, new, is)).collect();
        for ((name, was, _), (failed, fails, differences)) in batch.iter().zip(results) {
            comparison.compared += usize::from(was.is_some());
            comparison.added.extend(was.is_none().then_some(*name));
            match (failed, fails) {
                (None, Some(fault)) => comparison.broken.push((*name, fault)),
                (Some(_), None) => comparison.mended.push(*name),
                _ => comparison.effects.add(*name, differences),
            }
        }
    }
    comparison
}

/// The fault before, the fault after, and the differences.
fn compare_view(
    old: &Hierarchy,
    was: Option<&View>,
    new: &Hierarchy,
    is: &View,
) -> (Option<String>, Option<String>, Vec<Difference>) {
    let same_file = |(a, b): (DocId, DocId)| {
        // A query can bring in a change from files that are not the node's own.
        std::ptr::eq(&old.model[a], &new.model[b])
            && !old.model.text(a).contains(&old.model.reclass().syntax.query_open)
    };
    let same_shape =
        |was: &View| (was.layers.len(), was.faults.len()) == (is.layers.len(), is.faults.len());
    if was.is_some_and(|was| same_shape(was) && was.docs().zip(is.docs()).all(same_file)) {
        return (None, None, Vec::new());
    }
    let resolve = |hierarchy: &Hierarchy, view: &View| {
        let resolved = hierarchy.resolve(view);
        let fault = resolved.faults.iter().find(|fault| hierarchy.is_certain(view, fault));
        (
            fault.map(|fault| {
                format!("{}: {}", hierarchy.model.locate_in(fault.place), fault.message())
            }),
            resolved,
        )
    };
    let (fails, after) = resolve(new, is);
    let Some((was, (failed, before))) = was.map(|was| (was, resolve(old, was))) else {
        return (None, fails, Vec::new());
    };
    (failed, fails, effects::between((old, was, &before), (new, is, &after)))
}

/// The views to compare, by a name that holds across revisions.
fn subjects(hierarchy: &Hierarchy) -> BTreeMap<Name, &View> {
    let mut subjects = BTreeMap::new();
    for view in hierarchy.views().iter().filter(|view| effects::is_consumer(hierarchy, view)) {
        let (file, label) = (&hierarchy.model[view.root], effects::label(hierarchy, view));
        let text = |key: &str| {
            file.data
                .as_ref()?
                .get(&Key::parse(key))
                .filter(|node| !node.is_collection())
                .map(|node| node.to_value().python())
        };
        // A document of a stream is known by its schema and name, where it has them.
        let identity: Vec<String> =
            ["schema", "kind", "metadata:namespace", "metadata:name", "name"]
                .into_iter()
                .filter_map(text)
                .collect();
        let named = text("metadata:name").is_some() && !file.is_template();
        let mut name = match hierarchy.model[hierarchy.model.file_of(view.root)].documents().len() {
            _ if !file.is_standalone() => label,
            0 | 1 if !named => label,
            _ if identity.is_empty() || file.is_template() => {
                Name::new(&format!("{label} #{}", view.root.position() + 1))
            }
            _ => Name::new(&format!("{label} ({})", identity.join(" "))),
        };
        if subjects.contains_key(&name) {
            name = Name::new(&format!("{name} #{}", view.root.position() + 1));
        }
        subjects.insert(name, view);
    }
    subjects
}
