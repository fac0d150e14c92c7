//! Inventory queries: what the other nodes export.

use std::sync::OnceLock;

use super::evaluate::{Asker, Missing, Resolver, Trouble};
use super::merge::{Item, State};
use super::view::View;
use crate::data::{Name, Scalar, Value};
use crate::fault::{Cause, Fault};
use crate::key::Key;
use crate::model::{File, Model, Role};
use crate::reference::{Operand, Piece, Query, Test};
use crate::source::FileId;

/// Worked out when the first query is met.
#[derive(Default)]
pub struct Inventory(OnceLock<Vec<Peer>>);

struct Peer {
    name: Name,
    environment: Value,
    /// The error kind with which its own file fails to load.
    unreadable: Option<&'static str>,
    /// The same for its classes.
    unloadable: Option<&'static str>,
    exports: Value,
    /// Exports that do not resolve, and whether only a reference is missing.
    broken: Vec<(Key, bool)>,
}

impl Inventory {
    /// On one thread: others may be waiting for the result inside the pool.
    fn peers(&self, model: &Model) -> &[Peer] {
        self.0.get_or_init(|| {
            let mut nodes = model.ids(File::is_node);
            nodes.sort_by_key(|id| {
                if let Role::Node { rank } = model[*id].role { rank } else { usize::MAX }
            });
            nodes.into_iter().map(|id| Peer::new(model, id)).collect()
        })
    }
}

impl Peer {
    fn new(model: &Model, id: FileId) -> Peer {
        let view = View::new(model, id, 0);
        let mut resolver = Resolver::new(model, &view);
        resolver.missing = Missing::Null;
        let root = resolver.exports();
        let exports = resolver.value(root, 0);
        let is_export = |fault: &Fault| {
            let own = model[fault.place.file].part(0).and_then(|part| part.exports.as_ref());
            own.is_some_and(|own| own.span.range().contains(&(fault.place.span.start as usize)))
        };
        let mut broken = Vec::new();
        for fault in &resolver.faults {
            match (is_export(fault), matches!(fault.cause, Cause::Unresolved { fatal: false, .. }))
            {
                (true, missing) => broken.push((fault.key.clone(), missing)),
                (false, false) => broken.push((Key::default(), false)),
                // reclass passes over a parameter that the export only leads to.
                (false, true) => {}
            }
        }
        let own_flaw = view.faults.first().filter(|_| !model[id].parsed().flaws.is_empty());
        let absent = |fault: &&Fault| matches!(fault.cause, Cause::ClassNotFound(name) if model.missing(name).layer.is_some());
        let unloadable = view.faults.iter().find(|fault| !absent(fault)).map(Fault::lint);
        Peer {
            name: view.name,
            environment: view.environment(model),
            unreadable: own_flaw.map(Fault::lint),
            unloadable,
            exports,
            broken,
        }
    }

    fn export(&self, path: &[Name]) -> Option<&Value> {
        let key = Key::of(path);
        self.exports
            .get(&key)
            .filter(|_| !self.broken.iter().any(|(broken, _)| key.starts_with(broken)))
    }

    /// The error kind with which it makes a query fail.
    fn failure(&self, query: &Query) -> Option<&'static str> {
        let needed = |broken: &Key| query.exports().any(|path| broken.overlaps(&Key::of(path)));
        let fails = self
            .broken
            .iter()
            .any(|(key, missing)| needed(key) && !(*missing && query.ignore_errors));
        self.unloadable.or(fails.then_some("unresolved-reference"))
    }
}

impl<'m> Resolver<'m> {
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
        let (Some(inventory), Some(operands)) =
            (self.inventory.filter(|_| self.view.is_node()), operands)
        else {
            return self.scalar(Scalar::Open("$[…]".into()), asker);
        };
        if operands.contains(&Value::NULL) {
            self.fault(asker, Cause::Structure("a query compares an export with null".to_owned()));
        }
        let (everywhere, environment) =
            (self.asks_all_environments(), self.view.environment(self.model));
        let mut found = Vec::new();
        for peer in inventory.peers(self.model) {
            let in_reach = everywhere || peer.environment == environment;
            if peer.unreadable == Some("yaml-syntax") && self.model.reclass().ignore_failed_node {
                continue;
            } else if let Some(kind) = peer.unreadable.or(peer.failure(query).filter(|_| in_reach))
            {
                // reclass gathers the inventory before it resolves anything.
                let cause = Cause::Query { node: peer.name, kind };
                self.faults
                    .insert(0, Fault { place: asker.place, key: self.tree.key(asker.slot), cause });
                break;
            }
            let passes = query.tests.iter().zip(&operands).fold(true, |so_far, (test, operand)| {
                let holds = peer
                    .export(&test.export)
                    .is_some_and(|export| python_equal(export, operand) == test.equal);
                if test.and { so_far && holds } else { so_far || holds }
            });
            found.extend((in_reach && passes).then_some(peer));
        }
        let value = match &query.export {
            Some(path) => Value::Map(
                found
                    .iter()
                    .filter_map(|peer| Some((peer.name, peer.export(path)?.clone())))
                    .collect(),
            ),
            None => Value::List(found.iter().map(|peer| Value::text(peer.name.as_str())).collect()),
        };
        self.adopt(value, asker)
    }

    /// One `+AllEnvs` widens all the queries of a node.
    fn asks_all_environments(&self) -> bool {
        self.tree.layers.iter().any(|layer| match layer.item {
            Item::Source(node) => matches!(node.template().map(|own| own.pieces()), Some([Piece::Query(query)]) if query.all_environments),
            Item::Slot(_) => false,
        })
    }

    fn adopt(&mut self, value: Value, asker: Asker) -> Item<'m> {
        let state = match value {
            Value::Scalar(scalar) => State::Scalar(scalar),
            Value::List(items) => {
                let items: Vec<Item<'m>> =
                    items.into_iter().map(|item| self.adopt(item, asker)).collect();
                self.tree.items.extend(&items);
                State::List(self.tree.items.len() - items.len()..self.tree.items.len())
            }
            Value::Map(entries) => {
                let members: Vec<_> = entries
                    .into_iter()
                    .map(|(key, value)| (key, self.adopt(value, asker)))
                    .collect();
                self.tree.members.extend(&members);
                State::Map(self.tree.members.len() - members.len()..self.tree.members.len(), None)
            }
        };
        let at = self.tree.slots[asker.slot].at;
        self.tree.slot(state, 0..0, at)
    }
}

fn python_equal(a: &Value, b: &Value) -> bool {
    let number = |value: &Value| value.scalar()?.number();
    a == b || number(a).is_some_and(|a| Some(a) == number(b))
}
