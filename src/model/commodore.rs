//! What Commodore reads into a model: components with their aliases, and the classes that it adds.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{Missing, unmounted_layer};
use super::{Absent, File, Filling, Model, Owner, Setup, may_be};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::config::{CommodoreRepo, Component};
use crate::files::commodore::{GLOBAL, TESTS, is_cluster_file, is_tenant, key_of};
use crate::syntax::reference::Template;

/// The class that Commodore writes, with the name and the facts of a cluster.
pub const PARAMS_CLASS: &str = "params.cluster";
/// The class from which the hierarchy of every cluster starts.
pub const GLOBAL_CLASS: &str = "global.commodore";
/// The key under which a cluster has its distribution, its cloud and the like.
pub const FACTS: &str = "facts";

/// `NAME as ALIAS` among the applications. The map under the alias's key is merged over that under
/// the component's.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub component: &'a str,
    pub alias: &'a str,
}

impl<'a> Instance<'a> {
    /// `None` for an application that has no other name.
    pub fn of_application(application: &'a str) -> Option<Instance<'a>> {
        let (component, alias) = application.split_once(" as ")?;
        (component != alias && !component.starts_with('~')).then_some(Instance { component, alias })
    }
}

/// The files that are tests of a component or a package.
pub fn tests(model: &Model) -> Vec<FileId> {
    model.ids(|file| file.is_class() && file.path().parent().is_some_and(|folder| folder == TESTS))
}

/// A test that sets the key of its own name is compiled under that alias, if the component allows
/// several instances.
pub fn instance_in_test<'a>(
    model: &Model,
    component: &'a Component,
    test: FileId,
) -> Option<Instance<'a>> {
    let sets = |doc: DocId, key: &Key| model[doc].written(key).is_some();
    let alias = model[test].name.as_str();
    let own_key = Key::of(&[key_of(&component.name)]);
    let defaults = model.class(Name::new(&component.defaults_class()))?;
    let is_alias = alias != component.name
        && sets(DocId::first(test), &Key::of(&[key_of(alias)]))
        && sets(defaults, &own_key.join(&Key::parse("_metadata:multi_instance")));
    is_alias.then_some(Instance { component: &component.name, alias })
}

/// The keys of a component's aliases, by its own key.
pub type AliasKeys = BTreeMap<Name, BTreeSet<Name>>;

/// Those that any class gives.
pub fn alias_keys(model: &Model) -> AliasKeys {
    let repo = model.reclass().ecosystem.commodore();
    let mut instances = Vec::new();
    if repo.is_some() || model.setup.project.mount.is_some() {
        for file in model.ids(|file| file.is_class() && file.text().contains(" as ")) {
            let applications = &model[DocId::first(file)].applications;
            instances.extend(
                applications.iter().filter_map(|name| Instance::of_application(name.as_str())),
            );
        }
    }
    if let Some(CommodoreRepo::Component(component)) = repo {
        instances.extend(
            tests(model).into_iter().filter_map(|test| instance_in_test(model, component, test)),
        );
    }
    let mut keys = AliasKeys::new();
    for Instance { component, alias } in instances {
        keys.entry(key_of(component)).or_default().insert(key_of(alias));
    }
    keys
}

/// What stands for the cluster of a node. The targets that Commodore makes of one file share it.
pub fn cluster_of_target(model: &Model, node: DocId) -> Option<DocId> {
    let derived = model.derived_node(node).filter(|derived| derived.target.is_some())?;
    Some(DocId::first(derived.origin.file))
}

/// A component's own classes say which keys there are, however few other files have them.
pub fn declares_keys(model: &Model, class: &File) -> bool {
    let is_component = matches!(
        model.reclass().ecosystem.commodore(),
        Some(CommodoreRepo::Component(_) | CommodoreRepo::Bare)
    );
    is_component && !class.path().starts_with(TESTS)
}

/// Whether Commodore itself includes a class, so that it cannot get another name.
pub fn finds_by_name(model: &Model, class: &File) -> bool {
    let name = class.name.as_str();
    let is_of_cluster = name.split_once('.').is_some_and(|(tenant, rest)| {
        is_tenant(tenant) && is_cluster_file(&rest.replace('.', "/"))
    });
    match model.reclass().ecosystem.commodore() {
        None | Some(CommodoreRepo::Bare) => false,
        Some(CommodoreRepo::Component(_)) => true,
        Some(_) => name == GLOBAL_CLASS || is_of_cluster,
    }
}

/// Whether an include has other results for the clusters that are not in sight.
pub fn reads_facts(model: &Model, include: &Template) -> bool {
    let mut reads = false;
    include.each_path(&mut |path| reads |= path.first().is_some_and(|name| name.as_str() == FACTS));
    reads && model.reclass().ecosystem.commodore().is_some()
}

/// Whether a computed include lies within the global repo, and no value makes a class's name of it.
pub fn names_no_class(model: &Model, include: Name) -> bool {
    let name = include.as_str();
    let is_reached = |class| may_be(name, model.syntax(), class, Filling::AnyText);
    model.reclass().ecosystem.commodore() == Some(&CommodoreRepo::Global)
        && name.split_once('.').is_some_and(|(repo, _)| repo == GLOBAL)
        && !model.class_names().any(is_reached)
}

/// What it means that a repo lacks a class. `None` where Commodore makes no difference to that.
pub(super) fn missing(setup: &Setup, class: &str) -> Option<Missing> {
    let layer = match setup.reclass.ecosystem.commodore()? {
        CommodoreRepo::CompileFolder | CommodoreRepo::Bare => return None,
        // Its parameters are among the automatic ones of each derived node.
        _ if class == PARAMS_CLASS => {
            return Some(Missing { skipped: true, layer: None, costly_pattern: None });
        }
        CommodoreRepo::Component(_) => None,
        CommodoreRepo::Package | CommodoreRepo::Global | CommodoreRepo::Tenant => {
            unmounted_layer(class, setup.project.mount.as_deref()?)
                .map(|layer| Absent { owner: Owner::OtherRepo, ..layer })
        }
    };
    Some(Missing { skipped: layer.is_some(), layer, costly_pattern: None })
}
