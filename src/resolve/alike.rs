//! Finds the faults of many views. The nodes of one role differ only in scalars, such as their
//! address, and a scalar's value cannot cause a fault unless a path or a query is built from it.
//! So where one such node is sound, or only lacks what its classes read, the others need not be
//! resolved.

use rayon::prelude::*;

use super::dependencies::{self, Dependency};
use super::{Hierarchy, View, ViewFaults, results};
use crate::base::data::Name;
use crate::base::fault::{Cause, Fault};
use crate::base::grouping;
use crate::base::span::DocId;
use crate::syntax::yaml::{Kind, Node};

/// Room for those of a usual node, so that the list need not grow.
const USUAL_FEATURES: usize = 64;

/// One part of all that can make a difference to the faults of a node's values.
#[derive(PartialEq, Eq, Hash)]
enum Feature<'a> {
    /// Each class is one file. These are their numbers, which are hashed many at once.
    Classes(Vec<u32>),
    /// How many layers come before `_reclass_`.
    AutomaticAfter(usize),
    /// The start of the value of `environment`.
    Environment,
    /// A key, and the start of its value.
    Key(Name),
    Null,
    Scalar,
    Template(&'a str),
    List(usize),
    Map(usize),
}

struct FaultsOfView {
    /// Among the views that were asked for.
    position: usize,
    faults: ViewFaults,
}

pub(super) fn faults(hierarchy: &Hierarchy, views: &[&View]) -> Vec<ViewFaults> {
    let mut groups = group_alike(hierarchy, views);
    // Neighbours then share most of their classes, which stay in the processor's cache.
    groups.sort_by(|one, other| views[one[0]].docs().cmp(views[other[0]].docs()));
    let mut found: Vec<FaultsOfView> = groups
        .par_iter()
        .with_max_len(2)
        .flat_map_iter(|group| faults_of_group(hierarchy, views, group))
        .collect();
    found.sort_unstable_by_key(|of_view| of_view.position);
    found.into_iter().map(|of_view| of_view.faults).collect()
}

/// The positions of the views, in groups with equal features.
fn group_alike(hierarchy: &Hierarchy, views: &[&View]) -> Vec<Vec<usize>> {
    let all_features: Vec<_> = views.par_iter().map(|view| features(hierarchy, view)).collect();
    grouping::by_label(0..views.len(), |&position| all_features[position].as_ref())
}

fn faults_of_group(hierarchy: &Hierarchy, views: &[&View], group: &[usize]) -> Vec<FaultsOfView> {
    let Some((&first, others)) = group.split_first() else { return Vec::new() };
    let of_view = |position: usize, of_values: &[Fault]| {
        let view = views[position];
        let faults = ViewFaults::split(hierarchy, view, view.faults.iter().chain(of_values));
        FaultsOfView { position, faults }
    };
    let of_first = results::value_faults(hierarchy, views[first]);
    let is_shared = |fault: &Fault| {
        matches!(fault.cause, Cause::Unresolved { .. }) && fault.place.doc != views[first].root
    };
    let holds_for_all = !of_first.reads_values && of_first.faults.iter().all(is_shared);
    let of_other = |&position: &usize| {
        if holds_for_all {
            of_view(position, &of_first.faults)
        } else {
            of_view(position, &results::value_faults(hierarchy, views[position]).faults)
        }
    };
    let mut found: Vec<FaultsOfView> = others.par_iter().map(of_other).collect();
    found.push(of_view(first, &of_first.faults));
    found
}

/// `None` if the view is like no other.
fn features<'a>(hierarchy: &'a Hierarchy, view: &View) -> Option<Vec<Feature<'a>>> {
    let root = &hierarchy.model[view.root];
    // A node's name is a parameter too, in which reclass expands references.
    let name_has_reference = hierarchy.model.syntax().is_template(view.name.as_str());
    if !view.is_node() || root.exports.is_some() || name_has_reference {
        return None;
    }
    let mut features = Vec::with_capacity(USUAL_FEATURES);
    for dependency in dependencies::of_view(hierarchy, view) {
        match dependency {
            // The settings are the same for all nodes, but the mappings in them are not.
            Dependency::Settings => {
                if let Some(automatic) = &view.automatic {
                    features.push(Feature::AutomaticAfter(automatic.position));
                }
            }
            // These are among a view's own faults, which no other view stands in for.
            Dependency::ModelFaults => {}
            // It gives the root, and tells which faults are certain, which is asked for each view.
            // Commodore's also gives a first layer.
            Dependency::Description => {
                if hierarchy.model.derived_node(view.root)?.target.is_some() {
                    return None;
                }
            }
            Dependency::Root => {
                if let Some(data) = &root.data {
                    describe(data, &mut features);
                }
            }
            Dependency::Environment => {
                if let Some(environment) = root.section("environment") {
                    features.push(Feature::Environment);
                    describe(environment, &mut features);
                }
            }
            Dependency::Classes => {
                let mut classes = Vec::with_capacity(view.layers.len());
                let docs = view.docs().filter(|doc| *doc != view.root);
                classes.extend(docs.filter_map(DocId::file).map(|file| file.0));
                features.push(Feature::Classes(classes));
            }
            // A name that was found is a layer, and one that was not is a fault of the view.
            Dependency::ClassNames => {}
            // A query compares the values of scalars.
            Dependency::OtherNodes => return None,
            // Its faults are all known by now.
            Dependency::Site => return None,
        }
    }
    Some(features)
}

fn describe<'a>(node: &'a Node, features: &mut Vec<Feature<'a>>) {
    features.push(match &node.kind {
        Kind::Scalar(_) if node.is_null() => Feature::Null,
        Kind::Scalar(_) => Feature::Scalar,
        Kind::Template(template) => Feature::Template(&template.text),
        Kind::List(items) => Feature::List(items.len()),
        Kind::Map(map) => Feature::Map(map.entries.len()),
    });
    for item in node.items() {
        describe(item, features);
    }
    for entry in node.entries() {
        features.push(Feature::Key(entry.key));
        describe(&entry.value, features);
    }
}
