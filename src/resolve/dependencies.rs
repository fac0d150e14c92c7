//! What the result of a view depends on. Every shortcut that leaves a view out takes its answer
//! from here.
//!
//! Each of them matches on `Dependency` with no wildcard, so a new one does not compile until all
//! of them deal with it: `ModelChange` below, `alike` and `scope`.

use std::ptr;
use std::sync::OnceLock;

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Hierarchy, View, ViewId, inventory};
use crate::base::data::Name;
use crate::base::span::DocId;
use crate::files::airship;
use crate::model::{DerivedNode, DocKind, File, Model};

/// Declares the enum together with the list of its variants, so that the list cannot miss one.
macro_rules! dependencies {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// One kind of input to a view's data and faults.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Dependency {
            $($(#[$doc])* $name,)*
        }

        impl Dependency {
            pub(super) const ALL: &[Dependency] = &[$(Dependency::$name,)*];
        }
    };
}

dependencies! {
    /// The settings of reclass, with its class mappings.
    Settings,
    /// The faults of the whole model, such as a class that is defined twice.
    ModelFaults,
    /// The document of the last layer.
    Root,
    /// The root's `environment`, which a node also gets as a parameter.
    Environment,
    /// What describes a derived node.
    Description,
    /// The documents of the other layers.
    Classes,
    /// What each class name that was looked up stands for, whether it was found or not.
    ClassNames,
    /// The other nodes, which an inventory query reads.
    OtherNodes,
    /// Every file of its Airship site. Any of them may hold a parent or a source.
    Site,
}

impl Dependency {
    fn applies_to(self, view: &View, hierarchy: &Hierarchy) -> bool {
        match self {
            Dependency::Site => view.member.is_some(),
            _ if view.member.is_some() => false,
            Dependency::Settings | Dependency::Root => true,
            Dependency::Classes | Dependency::ClassNames => {
                view.is_node() || view.kind == DocKind::Class
            }
            Dependency::ModelFaults | Dependency::Environment => view.is_node(),
            Dependency::Description => view.kind == DocKind::Derived,
            // In any other view a query stays open.
            Dependency::OtherNodes => {
                view.is_node()
                    && hierarchy.has_queries()
                    && view.docs().any(|doc| hierarchy.model[doc].holds_query)
            }
        }
    }
}

/// All that a view depends on.
pub(super) fn of_view(hierarchy: &Hierarchy, view: &View) -> impl Iterator<Item = Dependency> {
    Dependency::ALL.iter().copied().filter(|dependency| dependency.applies_to(view, hierarchy))
}

/// The views of `before` whose data or faults may differ in `after`, ascending.
pub fn affected_views(before: &Hierarchy, after: &Hierarchy) -> Vec<ViewId> {
    let change = ModelChange::new(before, &after.model);
    let is_affected = |view: &View| match after.counterpart(view) {
        Some(counterpart) => change.may_change_result(view, counterpart.root),
        None => true,
    };
    let views: Vec<(ViewId, &View)> = before.iter().collect();
    let mut affected: Vec<ViewId> =
        views.into_par_iter().filter(|(_, view)| is_affected(view)).map(|(id, _)| id).collect();

    // A file that does not parse, or a layer that is absent, may hold a query that nobody can see.
    // So where exports may change, every node counts.
    if affected.iter().any(|&id| has_exports(&before.model, &before[id])) {
        affected.extend(before.iter().filter(|(_, view)| view.is_node()).map(|(id, _)| id));
        affected.sort_unstable();
        affected.dedup();
    }
    affected
}

/// The views of one revision whose data or faults may differ in another, or that it lacks, ascending.
/// A class comes with all that includes it, so `is_top` says the same of these views by themselves.
pub fn revised_views(own: &Hierarchy, other: &Hierarchy) -> Vec<ViewId> {
    let change = ModelChange::new(own, &other.model);
    let is_revised = |view: &View| match other.namesake(view) {
        Some(namesake) => {
            own.is_top(view) != other.is_top(namesake)
                || change.may_change_result(view, namesake.root)
        }
        None => true,
    };
    // The faults of all that a master describes may be reported together, at its entry.
    let has_revised_master = |view: &View| {
        view.kind == DocKind::Derived
            && own.master_view(view.root).is_none_or(|master| is_revised(&own[master]))
    };
    let revised =
        own.views().par_iter().filter(|view| is_revised(view) || has_revised_master(view));
    own.touched_by(revised.map(|view| view.root).collect::<Vec<DocId>>())
}

fn has_exports(model: &Model, view: &View) -> bool {
    view.docs().any(|doc| model[doc].exports.is_some())
}

/// Two states of a model. A document counts as the same only if the two share it, and its id may
/// differ between them.
pub struct ModelChange<'a> {
    before: &'a Hierarchy,
    after: &'a Model,
    faults_differ: bool,
    /// Worked out when the first view with a query is met.
    nodes_differ: OnceLock<bool>,
    /// The views with a file that differs. Only for two states with the same names.
    edited_views: OnceLock<HashSet<ViewId>>,
    /// The folders of sites in which a file differs. Worked out when the first site is met.
    changed_folders: OnceLock<HashSet<&'a str>>,
}

impl<'a> ModelChange<'a> {
    pub fn new(before: &'a Hierarchy, after: &'a Model) -> ModelChange<'a> {
        // The places are left out, since one file may have different ids in the two states.
        let old_causes = before.model.faults().iter().map(|fault| &fault.cause);
        let new_causes = after.faults().iter().map(|fault| &fault.cause);
        let faults_differ = old_causes.ne(new_causes);
        ModelChange {
            before,
            after,
            faults_differ,
            nodes_differ: OnceLock::new(),
            edited_views: OnceLock::new(),
            changed_folders: OnceLock::new(),
        }
    }

    /// Whether a view of the earlier state may have other data or faults than the view that
    /// `new_root` has in the later one.
    pub fn may_change_result(&self, view: &View, new_root: DocId) -> bool {
        of_view(self.before, view).any(|dependency| self.differs(dependency, view, new_root))
    }

    /// The same for all that a `View` holds. That is no values, so queries have no say in it.
    pub(super) fn may_change_layers(&self, view: &View, new_root: DocId) -> bool {
        Dependency::ALL.iter().any(|&dependency| {
            dependency != Dependency::OtherNodes
                && dependency.applies_to(view, self.before)
                && self.differs(dependency, view, new_root)
        })
    }

    fn differs(&self, dependency: Dependency, view: &View, new_root: DocId) -> bool {
        let before = &self.before.model;
        match dependency {
            Dependency::Settings => !ptr::eq(before.reclass(), self.after.reclass()),
            Dependency::ModelFaults => self.faults_differ,
            // A derived node is made anew for each state, so its description is compared instead.
            Dependency::Root | Dependency::Environment => {
                view.kind != DocKind::Derived && !ptr::eq(&before[view.root], &self.after[new_root])
            }
            Dependency::Description => {
                match (before.derived_node(view.root), self.after.derived_node(new_root)) {
                    (Some(old), Some(new)) => !is_described_alike(old, new),
                    _ => true,
                }
            }
            Dependency::Classes => match self.before.own_view(view.root) {
                // This counts an edit of the root too, as `Root` does anyway.
                Some(id) if before.has_same_names(self.after) => {
                    self.edited_views.get_or_init(|| self.find_edited_views()).contains(&id)
                }
                _ => view.docs().any(|doc| doc != view.root && self.class_differs(doc)),
            },
            Dependency::ClassNames => {
                !before.has_same_names(self.after)
                    && view.looked_up_names(before).any(|name| self.name_differs(name))
            }
            Dependency::OtherNodes => *self.nodes_differ.get_or_init(|| self.any_node_differs()),
            Dependency::Site => {
                let changed = self.changed_folders.get_or_init(|| self.find_changed_folders());
                let mut folders = view.member.iter().flat_map(|member| &member.site.folders);
                folders.any(|folder| changed.contains(folder.as_str()))
            }
        }
    }

    fn find_edited_views(&self) -> HashSet<ViewId> {
        let mut edited = HashSet::default();
        for (id, file) in self.before.model.iter() {
            if self.before.is_used(id) && !ptr::eq(file, &self.after[id]) {
                edited.extend(self.before.view_ids_of_file(id));
            }
        }
        edited
    }

    fn find_changed_folders(&self) -> HashSet<&'a str> {
        let mut changed = HashSet::default();
        for (one, other) in [(&self.before.model, self.after), (self.after, &self.before.model)] {
            let shared: HashSet<*const File> =
                other.iter().map(|(_, file)| ptr::from_ref(file)).collect();
            for (_, file) in one.iter().filter(|(_, file)| !shared.contains(&ptr::from_ref(*file)))
            {
                changed.extend(airship::collected_folder(file.path().as_str()));
            }
        }
        changed
    }

    fn class_differs(&self, class: DocId) -> bool {
        let old = &self.before.model[class];
        self.after.class(old.name).is_none_or(|new| !ptr::eq(old, &self.after[new]))
    }

    fn name_differs(&self, name: Name) -> bool {
        let before = &self.before.model;
        match (before.class(name), self.after.class(name)) {
            (Some(old), Some(new)) => !ptr::eq(&before[old], &self.after[new]),
            (None, None) => {
                let old = before.missing(name);
                let new = self.after.missing(name);
                old.skipped != new.skipped
                    || old.layer != new.layer
                    || before.wildcard_matches(name) != self.after.wildcard_matches(name)
            }
            _ => true,
        }
    }

    /// A query reads every node of the model, also those outside the hierarchy's scope, and its
    /// answer shows their order. This stays on one thread, since others may be waiting for it.
    fn any_node_differs(&self) -> bool {
        let before = &self.before.model;
        let old_nodes = inventory::nodes_in_order(before);
        let new_nodes = inventory::nodes_in_order(self.after);
        if old_nodes.len() != new_nodes.len() {
            return true;
        }
        old_nodes.into_iter().zip(new_nodes).any(|(old, new)| match self.before.own_view(old) {
            Some(id) => self.may_change_layers(&self.before[id], new),
            None => self.may_change_layers(&View::new(before, old), new),
        })
    }
}

fn is_described_alike(old: &DerivedNode, new: &DerivedNode) -> bool {
    let (Some(old_body), Some(new_body)) = (&old.document.root, &new.document.root) else {
        return false;
    };
    let old_body = old_body.to_value();
    let new_body = new_body.to_value();
    // Equal values may still differ in the order of their keys, which the spelling shows.
    old.document.name == new.document.name
        && old.supplied == new.supplied
        && old.target == new.target
        && old_body == new_body
        && old_body.python() == new_body.python()
}
