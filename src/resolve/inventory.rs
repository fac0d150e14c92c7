//! What each node exports, as an inventory query sees it. `queries` asks the questions.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};

use super::extract;
use super::merge::ValueRef;
use super::mode::Mode;
use super::resolver::Resolver;
use super::view::View;
use crate::base::data::{Name, Value};
use crate::base::fault::{Cause, Fault, FaultKind};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::model::{DocKind, Model, Role};
use crate::syntax::reference::Query;
use crate::syntax::yaml::Entry;

/// Worked out when the first query is met.
#[derive(Default)]
pub struct Inventory {
    peers: OnceLock<Vec<Peer>>,
    /// By the root of each node that has been asked for a single key with a query.
    queries: Mutex<HashMap<DocId, Arc<GatheredQueries>>>,
}

/// What the queries of one node, taken together, make reclass gather.
pub(super) struct GatheredQueries {
    pub are_none: bool,
    /// One `+AllEnvs` widens all the queries of a node.
    pub cover_all_environments: bool,
    /// The top-level exports that they ask for.
    pub exports: HashSet<Name>,
}

impl Inventory {
    /// To find them takes the whole node, so it is done once.
    pub(super) fn queries_of(
        &self,
        node: &View,
        find: impl FnOnce() -> GatheredQueries,
    ) -> Arc<GatheredQueries> {
        let mut known = self.queries.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(node.root).or_insert_with(|| Arc::new(find())).clone()
    }

    /// A node with a file gets what reclass gives it in this checkout, and so sees no derived one.
    pub fn peers(&self, model: &Model, asker: &View) -> &[Peer] {
        // On one thread: others may be waiting for the result inside the pool.
        let all = self.peers.get_or_init(|| {
            nodes_in_order(model).into_iter().map(|node| Peer::new(model, node)).collect()
        });
        if asker.kind == DocKind::Derived {
            return all;
        }
        &all[..all.partition_point(|peer| peer.view.kind != DocKind::Derived)]
    }
}

/// The nodes in the order in which a query lists them: that of the folders, the derived ones last.
pub fn nodes_in_order(model: &Model) -> Vec<DocId> {
    let mut nodes: Vec<DocId> = model.nodes().collect();
    nodes.sort_by_key(|node| match node.file().map(|file| &model[file].role) {
        Some(Role::Node { rank }) => *rank,
        _ => usize::MAX,
    });
    nodes
}

/// One node of the inventory.
pub struct Peer {
    view: View,
    environment: Value,
    /// How loading it fails, by its own file or by its classes.
    load_error: Option<FaultKind>,
    has_flawed_file: bool,
    exports: Value,
    /// The exports that need resolving.
    computed: Vec<Name>,
    failed: Vec<FailedExport>,
}

struct FailedExport {
    key: Key,
    reason: ExportFailure,
}

#[derive(Clone, Copy)]
enum ExportFailure {
    /// `+IgnoreErrors` passes over this one.
    MissingReference,
    OtherFault,
    Crash,
}

impl Peer {
    fn new(model: &Model, node: DocId) -> Peer {
        let view = View::new(model, node);
        let load_fault = view.faults.iter().find(|fault| !is_of_absent_layer(model, fault));
        let mut peer = Peer {
            environment: view.environment(model),
            load_error: load_fault.map(Fault::mistake_kind),
            has_flawed_file: !model[node].flaws.is_empty(),
            view,
            exports: Value::NULL,
            computed: Vec::new(),
            failed: Vec::new(),
        };
        let sections = peer.view.docs().filter_map(|doc| model[doc].exports.as_ref());
        let names: BTreeSet<Name> =
            sections.flat_map(|section| section.entries()).map(|entry| entry.name).collect();
        // Each on its own, since only those that a query asks for can make it fail.
        let mut exports = Vec::new();
        for name in names {
            if let Some(value) = peer.resolve_export(model, name) {
                exports.push((name, value));
            }
        }
        peer.exports = Value::Map(exports);
        peer
    }

    /// Also notes whether it is computed, and how it fails.
    fn resolve_export(&mut self, model: &Model, name: Name) -> Option<Value> {
        let mut resolver = Resolver::on_demand(model, &self.view, Mode::Export);
        let root = ValueRef::Slot(resolver.add_exports());
        let export = resolver.tree.member(root, name)?;
        if resolver.tree.waiting(export).is_some() {
            self.computed.push(name);
        }
        let value = extract::copy_out(&mut resolver, export);
        let is_garbled = value.holds_open();
        for fault in resolver.finish().faults {
            match fault.cause {
                Cause::ReadTooEarly(_) if !is_garbled => {}
                Cause::Unresolved { fatal: false, .. } => {
                    // reclass passes over a parameter that the export only leads to.
                    if model[fault.place.doc].is_in_exports(fault.place.span) {
                        let reason = ExportFailure::MissingReference;
                        self.failed.push(FailedExport { key: fault.key, reason });
                    }
                }
                _ => {
                    let reason = match fault.reclass_error() {
                        FaultKind::Crash => ExportFailure::Crash,
                        _ => ExportFailure::OtherFault,
                    };
                    self.failed.push(FailedExport { key: Key::of(&[name]), reason });
                }
            }
        }
        Some(value)
    }

    pub fn name(&self) -> Name {
        self.view.name
    }

    pub fn environment(&self) -> &Value {
        &self.environment
    }

    /// How its own file fails to load. reclass meets that before it knows the node's environment.
    pub fn file_error(&self) -> Option<FaultKind> {
        if self.has_flawed_file { self.load_error } else { None }
    }

    pub fn is_computed(&self, export: Name) -> bool {
        self.computed.contains(&export)
    }

    /// `None` if it has no such export, or that fails.
    pub fn export(&self, path: &[Name]) -> Option<&Value> {
        let key = Key::of(path);
        let value = self.exports.get(&key)?;
        if self.failed.iter().any(|failed| key.starts_with(&failed.key)) {
            return None;
        }
        Some(value)
    }

    /// What its layers write for one export.
    pub fn written_export<'m>(
        &self,
        model: &'m Model,
        name: Name,
    ) -> impl Iterator<Item = &'m Entry> {
        self.view.docs().filter_map(move |doc| model[doc].exports.as_ref()?.map()?.get(name))
    }

    /// How it makes a query fail. If the query's key has several layers, reclass crashes while it
    /// reports a failed export.
    pub fn query_error(&self, query: &Query, layers_of_key: usize) -> Option<FaultKind> {
        if self.load_error.is_some() {
            return self.load_error;
        }
        for failed in &self.failed {
            if !query.exports().any(|path| failed.key.overlaps(&Key::of(path))) {
                continue;
            }
            if layers_of_key > 1 {
                return Some(FaultKind::Crash);
            }
            match failed.reason {
                ExportFailure::Crash => return Some(FaultKind::Crash),
                ExportFailure::MissingReference if query.ignore_errors => {}
                ExportFailure::MissingReference | ExportFailure::OtherFault => {
                    return Some(FaultKind::UnresolvedReference);
                }
            }
        }
        None
    }
}

fn is_of_absent_layer(model: &Model, fault: &Fault) -> bool {
    matches!(fault.cause, Cause::ClassNotFound(name) if model.missing(name).layer.is_some())
}
