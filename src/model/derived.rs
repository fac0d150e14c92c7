//! The nodes that a model describes and has no files for.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Document;
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::{FileId, Place};

#[derive(Default)]
pub struct Derivation {
    pub nodes: Vec<DerivedNode>,
    pub gaps: Vec<DerivationGap>,
    pub missing_classes: Vec<MissingStoredClass>,
    pub nameless: Vec<NamelessEntry>,
    /// For each cluster, the `_param` names that its master fills in as hosts join it.
    pub cluster_params: HashMap<Option<Name>, HashSet<Name>>,
}

/// A node that has no file, and where it comes from.
pub struct DerivedNode {
    pub document: Document,
    /// The entry that describes the node.
    pub origin: Place,
    /// The class or the node whose view holds that entry. For a target of Commodore, the file that
    /// it is derived from.
    pub master: FileId,
    /// That of its master.
    pub cluster: Option<Name>,
    /// `_param` names that the deployment fills in.
    pub supplied: Arc<HashSet<Name>>,
    /// For a master, the `_param` names that its bootstrap gives it. Their values are samples.
    pub given: Vec<Name>,
    pub target: Option<GeneratedTarget>,
}

/// What Commodore gives a node besides its document.
#[derive(PartialEq)]
pub struct GeneratedTarget {
    /// The name that the engine knows the node by.
    pub name: Name,
    /// The first layer, with the name and the facts of the cluster.
    pub parameters: Value,
}

/// A class that does not exist, in the entry of a node that has a file. The master would write it
/// into that file.
pub struct MissingStoredClass {
    pub origin: Place,
    pub master: FileId,
    pub class: Name,
}

/// An entry that no layer gives a `name`, so that the master makes no node of it.
#[derive(Clone)]
pub struct NamelessEntry {
    pub origin: Place,
    pub key: Key,
    /// An entry with a similar key, and a name.
    pub similar: Option<Name>,
}

/// An entry that describes nodes which were not derived.
pub struct DerivationGap {
    pub origin: Place,
    pub reason: GapReason,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GapReason {
    /// Its `repeat` is past the limit.
    TooMany,
    /// With its master's hosts, those of all masters would be past their limit.
    TooManyInAll,
    /// Its master is past the limit on levels of masters.
    TooDeep,
    /// A reference in its classes, or in the count of its `repeat`, stays open in the master.
    Open,
    /// The includes of a global repo of Commodore tell more choices of facts apart than the limit.
    TooManyFacts,
}
