//! Inventory queries: what the other nodes export.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::evaluate::{Asker, Missing, Resolver, Trouble};
use super::merge::{Item, Layer, State};
use super::view::View;
use crate::base::data::{Name, Scalar, Value};
use crate::base::fault::{Cause, Fault};
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::model::{Model, Role};
use crate::syntax::reference::{Operand, Piece, Query, Template, Test};

/// Worked out when the first query is met.
#[derive(Default)]
pub struct Inventory(OnceLock<Vec<Peer>>);

struct Peer {
    view: View,
    environment: Value,
    /// The error kind with which its own file fails to load.
    unreadable: Option<&'static str>,
    /// The same for its classes.
    unloadable: Option<&'static str>,
    exports: Value,
    /// Those that need resolving.
    computed: Vec<Name>,
    /// Exports that do not resolve, and why.
    broken: Vec<(Key, Breakage)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Breakage {
    Missing,
    Fault,
    Crash,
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

impl Inventory {
    /// On one thread: others may be waiting for the result inside the pool.
    fn peers(&self, model: &Model) -> &[Peer] {
        self.0.get_or_init(|| {
            nodes_in_order(model).into_iter().map(|id| Peer::new(model, id)).collect()
        })
    }
}

impl Peer {
    fn new(model: &Model, id: DocId) -> Peer {
        let view = View::new(model, id);
        let sections = || view.docs().filter_map(|doc| Some((doc, model[doc].exports.as_ref()?)));
        let is_export = |place: DocSpan| {
            sections().any(|(doc, section)| {
                doc == place.doc && section.span.range().contains(&(place.span.start as usize))
            })
        };
        let names: BTreeSet<Name> =
            sections().flat_map(|(_, section)| section.entries()).map(|entry| entry.name).collect();
        let (mut exports, mut computed, mut broken) = (Vec::new(), Vec::new(), Vec::new());
        // Each on its own, since only those that a query asks for can make it fail.
        for name in names {
            let mut resolver = Resolver::new(model, &view);
            resolver.missing = Missing::Null;
            let root = resolver.exports();
            let Some(item) = resolver.tree.member(root, name) else { continue };
            computed.extend(resolver.tree.waiting(item).map(|_| name));
            let value = resolver.value(item, 0);
            let garbled = value.holds_open();
            exports.push((name, value));
            broken.extend(resolver.faults.iter().filter_map(|fault| match fault.cause {
                Cause::Accident(_) if !garbled => None,
                // reclass passes over a parameter that the export only leads to.
                Cause::Unresolved { fatal: false, .. } => {
                    is_export(fault.place).then(|| (fault.key.clone(), Breakage::Missing))
                }
                _ => Some((
                    Key::of(&[name]),
                    if fault.kind() == "crash" { Breakage::Crash } else { Breakage::Fault },
                )),
            }));
        }
        let absent = |fault: &&Fault| matches!(fault.cause, Cause::ClassNotFound(name) if model.missing(name).layer.is_some());
        let unloadable = view.faults.iter().find(|fault| !absent(fault)).map(Fault::lint);
        let unreadable = unloadable.filter(|_| !model[id].flaws.is_empty());
        Peer {
            environment: view.environment(model),
            view,
            unreadable,
            unloadable,
            exports: Value::Map(exports),
            computed,
            broken,
        }
    }

    fn export(&self, path: &[Name]) -> Option<&Value> {
        let key = Key::of(path);
        self.exports
            .get(&key)
            .filter(|_| !self.broken.iter().any(|(broken, _)| key.starts_with(broken)))
    }

    /// The error kind with which it makes a query fail. If the query's key has several layers,
    /// reclass crashes while it reports that.
    fn failure(&self, query: &Query, layered: bool) -> Option<&'static str> {
        let needed = self
            .broken
            .iter()
            .filter(|(key, _)| query.exports().any(|path| key.overlaps(&Key::of(path))));
        self.unloadable.or(needed.into_iter().find_map(|(_, breakage)| match breakage {
            _ if layered => Some("crash"),
            Breakage::Crash => Some("crash"),
            Breakage::Missing if query.ignore_errors => None,
            Breakage::Missing | Breakage::Fault => Some("unresolved-reference"),
        }))
    }
}

impl<'m> Resolver<'m> {
    /// reclass gathers the inventory before it resolves anything, for the queries that it sees in
    /// `slots` then.
    pub(super) fn gather_inventory(&mut self, slots: &[usize]) {
        let mut queries: Vec<(Asker, &'m Query, bool)> = Vec::new();
        for &slot in slots {
            let layers = &self.tree.layers[self.tree.slots[slot].layers.clone()];
            for layer in layers {
                if let Item::Source(node) = layer.item
                    && let Some([Piece::Query(query)]) = node.template().map(Template::pieces)
                {
                    queries.push((Asker { slot, place: layer.place }, query, layers.len() > 1));
                }
            }
        }
        self.gathered = Some(queries.iter().map(|(_, query, _)| *query).collect());
        let Some(inventory) = self.inventory.filter(|_| self.view.is_node() && !queries.is_empty())
        else {
            return;
        };
        let mut asked = inventory
            .peers(self.model)
            .iter()
            .flat_map(|peer| queries.iter().map(move |query| (peer, query)));
        let failure = asked.find_map(|(peer, &(asker, query, layered))| {
            let own = peer
                .unreadable
                .filter(|kind| *kind != "yaml-syntax" || !self.model.reclass().ignore_failed_node);
            let kind =
                own.or(peer.failure(query, layered).filter(|_| self.reaches(peer, query)))?;
            Some((asker, Cause::Query { node: peer.view.name, kind }))
        });
        failure.into_iter().for_each(|(asker, cause)| self.fault(asker, cause));
    }

    /// One `+AllEnvs` widens all the queries of a node.
    fn reaches(&self, peer: &Peer, query: &Query) -> bool {
        let everywhere = self
            .gathered
            .as_ref()
            .map_or(query.all_environments, |all| all.iter().any(|query| query.all_environments));
        peer.unreadable.is_none()
            && (everywhere || peer.environment == self.view.environment(self.model))
    }

    pub(super) fn query(
        &mut self,
        query: &'m Query,
        asker: Asker,
        trouble: &mut Trouble,
    ) -> Item<'m> {
        self.reads_values = true;
        let operand = |test: &'m Test| match &test.operand {
            Operand::Literal(scalar) => Some(Value::Scalar(scalar.clone())),
            Operand::Own(path) => {
                self.lookup(path, asker, trouble).ok().map(|item| self.value(item, 0))
            }
        };
        let operands: Option<Vec<Value>> = query.tests.iter().map(operand).collect();
        let for_a_peer = self.inventory.is_none() && self.missing == Missing::Null;
        if self.view.is_node() && (for_a_peer || self.gathered.as_ref().is_some_and(Vec::is_empty))
        {
            self.fault(asker, Cause::Crash("reclass does not see this query in time, since a key above it has several layers".to_owned()));
        } else if operands.as_ref().is_some_and(|operands| operands.contains(&Value::NULL)) {
            self.fault(asker, Cause::Structure("a query compares an export with null".to_owned()));
        }
        let (Some(inventory), Some(operands)) =
            (self.inventory.filter(|_| self.view.is_node()), operands)
        else {
            return self.scalar(Scalar::Open("$[…]".into()), asker);
        };
        let mut found = Vec::new();
        for peer in inventory.peers(self.model) {
            let passes = query.tests.iter().zip(&operands).fold(true, |so_far, (test, operand)| {
                let holds = match self.is_unprepared(peer, &test.export) {
                    true => !test.equal,
                    false => peer
                        .export(&test.export)
                        .is_some_and(|export| python_equal(export, operand) == test.equal),
                };
                if test.and { so_far && holds } else { so_far || holds }
            });
            let item = match query.export.as_deref() {
                _ if !passes || !self.reaches(peer, query) => None,
                None => Some(self.adopt(Value::text(peer.view.name.as_str()), asker)),
                Some(path @ [name]) if self.is_unprepared(peer, path) => {
                    Some(self.resolve_here(peer, *name, asker))
                }
                Some(path) => peer.export(path).map(|value| self.adopt(value.clone(), asker)),
            };
            found.extend(item.map(|item| (peer.view.name, item)));
        }
        self.collect(found, query.export.is_some(), asker)
    }

    /// Whether reclass has left an export unresolved, because it saw no query for it in time.
    fn is_unprepared(&self, peer: &Peer, path: &[Name]) -> bool {
        let asked = |queries: &Vec<&Query>| {
            queries.iter().flat_map(|query| query.exports()).any(|own| own.first() == path.first())
        };
        path.first().is_some_and(|name| peer.computed.contains(name))
            && !self.gathered.as_ref().is_none_or(asked)
    }

    /// reclass then resolves it with the parameters of the node that asks.
    fn resolve_here(&mut self, peer: &Peer, name: Name, asker: Asker) -> Item<'m> {
        let model = self.model;
        let entries =
            peer.view.docs().filter_map(|doc| model[doc].exports.as_ref()?.map()?.get(name));
        let layers = entries.map(|entry| Layer {
            prefix: entry.prefix,
            copied: true,
            ..Layer::written(&entry.value, asker.place)
        });
        let (layers, at) = (self.tree.push_layers(layers), self.tree.slots[asker.slot].at);
        let item = self.tree.slot(State::Pending, layers, at);
        self.settle(item);
        item
    }

    fn collect(&mut self, members: Vec<(Name, Item<'m>)>, as_map: bool, asker: Asker) -> Item<'m> {
        let tree = &mut self.tree;
        let state = match as_map {
            true => State::Map(tree.members.len()..tree.members.len() + members.len(), None),
            false => State::List(tree.items.len()..tree.items.len() + members.len()),
        };
        if as_map {
            tree.members.extend(members)
        } else {
            tree.items.extend(members.into_iter().map(|(_, item)| item))
        }
        tree.slot(state, 0..0, tree.slots[asker.slot].at)
    }

    fn adopt(&mut self, value: Value, asker: Asker) -> Item<'m> {
        let (members, as_map) = match value {
            Value::Scalar(scalar) => return self.scalar(scalar, asker),
            Value::List(items) => {
                (items.into_iter().map(|item| (self.view.name, item)).collect(), false)
            }
            Value::Map(entries) => (entries, true),
        };
        let members =
            members.into_iter().map(|(key, value)| (key, self.adopt(value, asker))).collect();
        self.collect(members, as_map, asker)
    }
}

fn python_equal(a: &Value, b: &Value) -> bool {
    let number = |value: &Value| value.scalar()?.number();
    a == b || number(a).is_some_and(|a| Some(a) == number(b))
}
