//! All the views of a model: its nodes, its writable classes and its documents.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::evaluate::Missing;
use super::inventory::Inventory;
use super::merge::Item;
use super::{Resolver, View, ViewKind, derive};
use crate::data::{Name, Value};
use crate::fault::{Cause, Fault};
use crate::key::{Key, Pattern, Step};
use crate::model::{Absent, Model, Role, outline};
use crate::source::{FileId, Place};
use crate::yaml::{Node, search};

/// Which views are wanted.
#[derive(Clone, Default)]
pub enum Scope {
    #[default]
    All,
    /// Those that may include one of these files.
    Around(Vec<FileId>),
    Nodes,
}

pub struct Fleet {
    /// With the derived nodes, which come after all real files.
    pub model: Model,
    pub views: Vec<View>,
    scope: Scope,
    /// For each file, the views that it is a layer of.
    containing: Vec<Vec<u32>>,
    inventory: Inventory,
}

pub struct Resolved {
    pub parameters: Value,
    pub exports: Value,
    pub faults: Vec<Fault>,
}

impl Fleet {
    pub fn new(mut model: Model, scope: Scope) -> Fleet {
        model.files.retain(|file| !file.is_derived());
        let mut supplied = HashMap::default();
        if !model.files.iter().any(|file| file.is_node()) {
            for derived in derive::nodes(&model) {
                supplied.insert(FileId(model.files.len() as u32), derived.supplied);
                model.files.push(derived.file);
            }
        }
        let mut roots = model.ids(|file| match file.role {
            Role::Node { .. } | Role::Derived(_) => true,
            Role::Class | Role::Document => file.is_writable() && !matches!(scope, Scope::Nodes),
            Role::Obstacle(_) => false,
        });
        if let Scope::Around(files) = &scope {
            let near: HashSet<FileId> = outline::includers(&model, files);
            roots.retain(|root| near.contains(root));
        }
        let views_of = |&root: &FileId| {
            let (model, supplied) = (&model, supplied.get(&root));
            (0..model[root].parsed().parts.len().max(1)).map(move |part| View {
                supplied: supplied.cloned(),
                ..View::new(model, root, part)
            })
        };
        let mut views: Vec<View> =
            roots.par_iter().with_max_len(16).flat_map_iter(views_of).collect();
        views.sort_by_key(|view| (view.kind, view.name));
        let mut containing = vec![Vec::new(); model.files.len()];
        for (view, at) in views.iter().zip(0..) {
            view.files().for_each(|file| containing[file.0 as usize].push(at));
        }
        Fleet { model, views, scope, containing, inventory: Inventory::default() }
    }

    /// The same views of a changed model.
    pub fn after(&self, model: Model) -> Fleet {
        Fleet::new(model, self.scope.clone())
    }

    pub fn nodes(&self) -> impl Iterator<Item = &View> {
        self.views.iter().filter(|view| view.is_node())
    }

    /// Positions in `views`, ascending.
    pub fn positions(&self, file: FileId) -> impl ExactSizeIterator<Item = usize> {
        self.containing[file.0 as usize].iter().map(|&at| at as usize)
    }

    pub fn containing(&self, file: FileId) -> impl Iterator<Item = &View> {
        self.positions(file).map(|at| &self.views[at])
    }

    /// The positions of the views that have any of these files, ascending.
    pub fn touched_by(&self, files: impl IntoIterator<Item = FileId>) -> Vec<usize> {
        let mut positions: Vec<usize> =
            files.into_iter().flat_map(|file| self.positions(file)).collect();
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    pub fn is_used(&self, file: FileId) -> bool {
        self.positions(file).next().is_some()
    }

    /// Whether some node has this file as a layer.
    pub fn is_covered(&self, file: FileId) -> bool {
        self.containing(file).any(View::is_node)
    }

    /// Whether the view stands for itself, and is not just a part of a larger one.
    pub fn is_top(&self, view: &View) -> bool {
        view.kind != ViewKind::Class || self.positions(view.root).nth(1).is_none()
    }

    /// The view that corresponds to one of another state of the model.
    pub fn counterpart(&self, view: &View, name: Name) -> Option<&View> {
        let first = self.views.partition_point(|own| (own.kind, own.name) < (view.kind, name));
        let mut same =
            self.views[first..].iter().take_while(|own| (own.kind, own.name) == (view.kind, name));
        same.find(|own| own.part == view.part)
    }

    /// The layers that are included and not here.
    pub fn absent(&self) -> Vec<Absent> {
        let mut layers: Vec<Absent> =
            self.views.iter().flat_map(|view| view.absent.iter().copied()).collect();
        layers.sort_unstable();
        layers.dedup();
        layers
    }

    /// For a place in a derived node, the entry that describes the node.
    pub fn real_place(&self, place: Place) -> Place {
        match self.model[place.file].role {
            Role::Derived(origin) => origin,
            _ => place,
        }
    }

    pub fn resolver<'a>(&'a self, view: &'a View) -> Resolver<'a> {
        let mut resolver = Resolver::new(&self.model, view);
        resolver.inventory = Some(&self.inventory);
        resolver
    }

    pub fn value(&self, view: &View, key: &[Step]) -> Option<Value> {
        self.resolver(view).get(key)
    }

    /// The resolved values that a pattern matches.
    pub fn matches(&self, view: &View, pattern: &Pattern) -> Vec<(Key, Value)> {
        let (fixed, rest) = pattern.split_fixed();
        match self.value(view, &fixed) {
            None => Vec::new(),
            Some(value) if rest.levels.is_empty() => vec![(fixed, value)],
            Some(value) => {
                let tree = Node::from_value(&value, &self.model.reclass().syntax);
                search::find(&tree, &rest, false)
                    .iter()
                    .map(|hit| (fixed.join(&hit.key), hit.node.to_value()))
                    .collect()
            }
        }
    }

    /// The first fault that is certain.
    pub fn fault(&self, view: &View) -> Option<Fault> {
        self.certain_faults(&[view]).into_iter().flatten().next()
    }

    /// Missing references stay open, so a broken view still has values.
    pub fn resolve(&self, view: &View) -> Resolved {
        let (mut resolver, exports) = self.run(view, Missing::Reported);
        // The run has measured what is shared, so copying it out needs no counting.
        resolver.shared.clear();
        let [mut parameters, exports] =
            [resolver.parameters, exports].map(|root| resolver.value(root, 0));
        if let (Value::Map(entries), true) = (&mut parameters, view.kind != ViewKind::Document) {
            entries.retain(|(key, _)| key.as_str() != "_reclass_");
        }
        Resolved {
            parameters,
            exports,
            faults: view.faults.iter().cloned().chain(resolver.faults).collect(),
        }
    }

    /// The fault with which reclass gives up on a node.
    pub fn verdict(&self, view: &View) -> Option<Fault> {
        view.faults.first().or(Fault::decisive(&self.run(view, Missing::Null).0.faults)).cloned()
    }

    /// The faults of a view's values, and whether a scalar's value had a say in finding them.
    pub(super) fn value_faults(&self, view: &View) -> (Vec<Fault>, bool) {
        let (resolver, _) =
            self.run(view, if view.is_whole() { Missing::Reported } else { Missing::Expected });
        (resolver.faults, resolver.reads_values)
    }

    /// Resolves the parameters and the exports, and returns the root of the latter.
    fn run<'a>(&'a self, view: &'a View, missing: Missing) -> (Resolver<'a>, Item<'a>) {
        let mut resolver = Resolver::with_room(&self.model, view, 16 * view.layers.len());
        (resolver.inventory, resolver.missing) = (Some(&self.inventory), missing);
        resolver.run(resolver.parameters);
        let exports = resolver.exports();
        if missing != Missing::Null
            || resolver.faults.iter().all(|fault| matches!(fault.cause, Cause::Accident(_)))
        {
            let known = resolver.faults.len();
            resolver.run(exports);
            for fault in &mut resolver.faults[known..] {
                if let Cause::Unresolved { fatal, .. } = &mut fault.cause {
                    *fatal = true;
                }
            }
        }
        (resolver, exports)
    }

    /// Whether a fault is the model's own, and not due to something that is out of sight: an absent
    /// layer, a value from the deployment, or the rest of a node when a class is seen alone.
    pub fn is_certain(&self, view: &View, fault: &Fault) -> bool {
        let whole = view.is_whole();
        match &fault.cause {
            Cause::ClassNotFound(name) => self.model.missing(*name).layer.is_none(),
            Cause::Unresolved { path, .. } => {
                let supplied = match (&path[..], &view.supplied) {
                    ([Step::Name(first), Step::Name(name)], Some(supplied)) => {
                        first.as_str() == "_param" && supplied.contains(name)
                    }
                    _ => false,
                };
                whole && !supplied
            }
            Cause::Accident(_) | Cause::Query { .. } => whole,
            _ => true,
        }
    }
}
