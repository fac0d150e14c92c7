//! The nodes that a Salt master makes from `reclass:storage`. This is all that the resolver knows of
//! Salt and its reclass formula.
//!
//! `masters` finds the masters, `description` resolves what each says of its `hosts`, and `naming`
//! decides which of those have no file, and what they are called.

mod description;
mod hosts;
mod masters;
mod naming;

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use self::description::Description;
use self::masters::{Master, MasterSearch, PossibleMasters};
use self::naming::NodeNames;
use super::View;
use crate::base::data::Name;
use crate::base::limits;
use crate::base::span::{DocId, FileId};
use crate::model::{Derivation, DerivationGap, File, GapReason, Model};

/// The cluster of a class such as `cluster.blue.infra`.
pub fn cluster_of(class: &str) -> Option<&str> {
    class.strip_prefix("cluster.")?.split('.').next()
}

/// The cluster in whose folder a class is. A single file such as `cluster.overrides` belongs to all
/// clusters, so it has none.
pub fn cluster_of_class(file: &File) -> Option<&'static str> {
    let name = file.name.as_str();
    let cluster = cluster_of(name).filter(|_| file.is_class())?;
    // This is asked for each include, and the methods of a path are slow.
    let (folders, file_name) = file.path().as_str().rsplit_once('/')?;
    let is_single_file = name.strip_prefix("cluster.") == Some(file_name.rsplit_once('.')?.0);
    let has_folder = folders.split('/').any(|folder| folder == cluster);
    (has_folder && !is_single_file).then_some(cluster)
}

/// A derived node is in the cluster of its master, and any other in that of its last class.
pub fn cluster_of_node(model: &Model, node: &View) -> Option<Name> {
    match model.derived_node(node.root) {
        Some(derived) => derived.cluster,
        None => last_cluster(model, node.docs()),
    }
}

fn last_cluster(model: &Model, classes: impl DoubleEndedIterator<Item = DocId>) -> Option<Name> {
    classes.rev().find_map(|class| cluster_of_class(&model[class.file()?])).map(Name::new)
}

/// Whether any class or node has entries from which a master would make nodes.
pub fn describes_nodes(model: &Model) -> bool {
    model.iter().any(|(id, _)| masters::describes(model, DocId::first(id)))
}

/// What the masters of one state of a model say.
#[derive(Clone, Default)]
pub struct Descriptions {
    by_master: HashMap<FileId, Arc<Description>>,
    possible_masters: Option<Arc<PossibleMasters>>,
}

impl Descriptions {
    /// That of a node which was a master, if all its layers are as they were.
    fn unchanged_view(&self, model: &Model, node: FileId) -> Option<&View> {
        let earlier = self.by_master.get(&node)?;
        earlier.has_same_layers(model).then_some(&earlier.view)
    }

    fn take_over_or_resolve(&self, model: &Model, master: Master) -> Arc<Description> {
        match self.by_master.get(&master.file) {
            Some(earlier) if earlier.still_holds(model, &master) => earlier.clone(),
            _ => Arc::new(Description::of(model, master)),
        }
    }
}

/// `model` has no derived nodes yet. `known` are the descriptions of an earlier state, and then those
/// of this one.
pub fn derive_nodes(model: Model, known: &mut Descriptions) -> Model {
    let earlier = std::mem::take(known);
    let possible = match &earlier.possible_masters {
        Some(possible) if possible.still_hold(&model) => possible.clone(),
        _ => Arc::new(PossibleMasters::in_model(&model)),
    };
    known.possible_masters = Some(possible.clone());
    let search = MasterSearch::new(&model, &possible);
    let mut masters: Vec<Master> = search.masters(&earlier);
    if masters.is_empty() {
        return model;
    }

    let mut names = NodeNames::new(&model);
    let mut derivation = Derivation::default();
    let mut room = limits::DESCRIBED_HOSTS;
    for _ in 0..limits::MASTER_LEVELS {
        let describe = |master| earlier.take_over_or_resolve(&model, master);
        let all: Vec<Arc<Description>> =
            masters.into_par_iter().with_max_len(1).map(describe).collect();
        let mut descriptions = Vec::new();
        for description in all {
            if let Some(rest) = room.checked_sub(description.host_count()) {
                room = rest;
                descriptions.push(description);
            } else {
                let origin = description.master.start();
                derivation.gaps.push(DerivationGap { origin, reason: GapReason::TooManyInAll });
            }
        }
        descriptions.par_iter().for_each(|description| _ = description.hosts());

        let first_new = derivation.nodes.len();
        for description in descriptions {
            description.add_to(&model, &mut derivation, &mut names);
            known.by_master.entry(description.master.file).or_insert(description);
        }
        let new_nodes = &derivation.nodes[first_new..];
        masters = new_nodes.iter().filter_map(|node| search.further_master(node)).collect();
    }
    for master in masters {
        derivation.gaps.push(DerivationGap { origin: master.start(), reason: GapReason::TooDeep });
    }
    model.with_derived(derivation)
}
