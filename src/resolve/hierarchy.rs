//! All the views of a model: its nodes, its writable classes and its documents.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::evaluate::Missing;
use super::inventory::Inventory;
use super::merge::Item;
use super::{Resolver, View, ViewKind, derive};
use crate::base::data::{Name, Value};
use crate::base::fault::{Cause, Fault};
use crate::base::key::{Key, Pattern, Segment};
use crate::base::span::{FileId, Place};
use crate::model::{Absent, File, Model, Role, outline};
use crate::syntax::yaml::{Node, search};

/// Which views are wanted.
#[derive(Clone, Default)]
pub enum Scope {
    #[default]
    All,
    /// Those that may include one of these files.
    Around(Vec<FileId>),
    Nodes,
}

pub struct Hierarchy {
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

impl Hierarchy {
    pub fn new(model: Model, scope: Scope) -> Hierarchy {
        Hierarchy::build(model, scope, None)
    }

    /// The same views of a changed model. Those whose files have not changed are taken over.
    pub fn after(&self, model: Model) -> Hierarchy {
        Hierarchy::build(model, self.scope.clone(), Some(self))
    }

    fn build(mut model: Model, scope: Scope, earlier: Option<&Hierarchy>) -> Hierarchy {
        model.files.retain(|file| !file.is_derived());
        let is_root = |file: &File| match file.role {
            Role::Node { .. } | Role::Derived(_) => true,
            Role::Class | Role::Document => file.is_writable() && !matches!(scope, Scope::Nodes),
            Role::Obstacle(_) => false,
        };
        if earlier.is_none() && matches!(scope, Scope::All) {
            model.parse_from(model.ids(is_root));
        }
        let mut supplied = HashMap::default();
        if !model.files.iter().any(|file| file.is_node()) {
            for derived in derive::nodes(&model) {
                supplied.insert(FileId(model.files.len() as u32), derived.supplied);
                model.files.push(derived.file);
            }
        }
        let mut roots = model.ids(is_root);
        match (&scope, earlier) {
            (Scope::Around(_), Some(earlier)) => {
                roots.retain(|&root| match model[root].is_derived() {
                    true => earlier.named(ViewKind::Derived, model[root].name).next().is_some(),
                    false => earlier.containing(root).any(|view| view.root == root),
                })
            }
            (Scope::Around(files), None) => {
                let near: HashSet<FileId> = outline::includers(&model, files);
                roots.retain(|root| near.contains(root));
            }
            _ => {}
        }
        let unchanged = |root: FileId| {
            let earlier = earlier.filter(|earlier| {
                earlier.model.has_same_names(&model)
                    && !model[root].is_derived()
                    && !model[root].is_document()
            })?;
            let view = earlier
                .named(
                    if model[root].is_node() { ViewKind::Node } else { ViewKind::Class },
                    model[root].name,
                )
                .find(|view| view.root == root)?;
            view.files()
                .all(|file| std::ptr::eq(&earlier.model[file], &model[file]))
                .then(|| view.clone())
        };
        let views_of = |&root: &FileId| {
            let (model, supplied) = (&model, supplied.get(&root));
            let walk =
                move |part| View { supplied: supplied.cloned(), ..View::new(model, root, part) };
            (0..model[root].parsed().parts.len().max(1))
                .map(move |part| unchanged(root).unwrap_or_else(|| walk(part)))
        };
        let mut views: Vec<View> =
            roots.par_iter().with_max_len(16).flat_map_iter(views_of).collect();
        views.sort_by_key(|view| (view.kind, view.name));
        let mut containing = vec![Vec::new(); model.files.len()];
        for (view, at) in views.iter().zip(0..) {
            view.files().for_each(|file| containing[file.0 as usize].push(at));
        }
        Hierarchy { model, views, scope, containing, inventory: Inventory::default() }
    }

    fn named(&self, kind: ViewKind, name: Name) -> impl Iterator<Item = &View> {
        let first = self.views.partition_point(|own| (own.kind, own.name) < (kind, name));
        self.views[first..].iter().take_while(move |own| (own.kind, own.name) == (kind, name))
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
        self.named(view.kind, name).find(|own| own.part == view.part)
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

    pub fn value(&self, view: &View, key: &[Segment]) -> Option<Value> {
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
                    ([Segment::Name(first), Segment::Name(name)], Some(supplied)) => {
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
