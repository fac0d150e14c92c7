//! The targets that Commodore would generate from one of its repos.
//!
//! | Repo | One node for each |
//! |---|---|
//! | Component, package | test |
//! | Tenant | cluster |
//! | Global | choice of facts that its includes tell apart |
//!
//! Each alias among a node's applications is a further node. The values that stand for a cluster
//! are those that Commodore makes up for its tests.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::View;
use crate::base::data::{Name, Value};
use crate::base::fault::Fault;
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::base::span::{FileId, Place, Span};
use crate::config::{CommodoreRepo, Component};
use crate::files::commodore::{is_cluster_file, key_of};
use crate::model::commodore::{self, FACTS, GLOBAL_CLASS, Instance, PARAMS_CLASS};
use crate::model::{Derivation, DerivationGap, DerivedNode, GapReason, GeneratedTarget, Model};

/// It stands for the defaults of all components, which lie in their own repos.
const ALL_DEFAULTS: &str = "defaults.*";
/// The target from which Commodore learns what a cluster has.
const BOOTSTRAP: &str = "cluster";

#[derive(Clone)]
struct TargetPlan {
    /// What reclint calls the node.
    name: String,
    /// What Commodore calls it.
    instance: String,
    /// The file that it is derived from.
    file: FileId,
    classes: Vec<String>,
    /// Those of `params.cluster`.
    cluster: Value,
    own: Value,
}

impl TargetPlan {
    fn new(name: &str, file: FileId, classes: &[&str], cluster: Value) -> TargetPlan {
        TargetPlan {
            name: name.to_owned(),
            instance: BOOTSTRAP.to_owned(),
            file,
            classes: [PARAMS_CLASS].iter().chain(classes).map(|class| class.to_string()).collect(),
            cluster,
            own: tree(&[("_instance", BOOTSTRAP)]),
        }
    }

    /// The target that compiles one instance of a component.
    fn of_instance(
        mut self,
        model: &Model,
        Instance { component, alias }: Instance<'_>,
    ) -> TargetPlan {
        self.instance = alias.to_owned();
        self.own = tree(&[
            ("_instance", alias),
            ("_base_directory", &model.setup.root.to_string_lossy()),
            ("_kustomize_wrapper", "run-kustomize"),
            ("_python3", "python3"),
            ("kapitan:vars:target", alias),
        ]);
        if alias != component {
            let reference = Value::text(&model.syntax().reference_to([key_of(alias)]));
            self.own.put(&Key::of(&[key_of(alias)]), Value::Map(Vec::new()));
            self.own.put(&Key::of(&[key_of(component)]), reference);
        }
        self
    }

    fn node(&self, model: &Model) -> DerivedNode {
        let classes = Value::List(self.classes.iter().map(|class| Value::text(class)).collect());
        let body = Value::map([("classes", classes), ("parameters", self.own.clone())]);
        DerivedNode {
            document: model.derive(Name::new(&self.name), &body),
            origin: Place { file: self.file, span: Span::default() },
            master: self.file,
            cluster: None,
            supplied: Arc::default(),
            given: Vec::new(),
            target: Some(GeneratedTarget {
                name: Name::new(&self.instance),
                parameters: self.cluster.clone(),
            }),
        }
    }
}

/// `model` has no derived nodes yet.
pub(super) fn derive_nodes(model: Model, repo: &CommodoreRepo) -> Model {
    let mut gaps = Vec::new();
    let mut targets = match repo {
        CommodoreRepo::Component(component) => {
            return with_nodes(&model, &of_component(&model, component), gaps);
        }
        CommodoreRepo::Package => of_package(&model),
        CommodoreRepo::Global => of_global(&model, &mut gaps),
        CommodoreRepo::Tenant => of_tenant(&model),
        CommodoreRepo::Bare | CommodoreRepo::CompileFolder => return model,
    };
    let mut of_aliases = Vec::new();
    for (target, outline) in targets.iter().zip(outlines_of(&model, &targets)) {
        for application in outline.applications {
            if let Some(instance) = Instance::of_application(application.as_str()) {
                let name = format!("{}.{}", target.name, instance.alias);
                of_aliases
                    .push(TargetPlan { name, ..target.clone() }.of_instance(&model, instance));
            }
        }
    }
    targets.extend(of_aliases);
    with_nodes(&model, &targets, gaps)
}

fn with_nodes(model: &Model, targets: &[TargetPlan], gaps: Vec<DerivationGap>) -> Model {
    let nodes = targets.iter().map(|target| target.node(model)).collect();
    model.clone().with_derived(Derivation { nodes, gaps, ..Derivation::default() })
}

/// What the layers of a target show.
struct TargetOutline {
    applications: Vec<Name>,
    faults: Vec<Fault>,
}

fn outlines_of(model: &Model, targets: &[TargetPlan]) -> Vec<TargetOutline> {
    let model = with_nodes(model, targets, Vec::new());
    let views = model.derived_nodes().map(|node| View::new(&model, node));
    views
        .map(|view| TargetOutline { applications: view.applications(&model), faults: view.faults })
        .collect()
}

/// A map of texts, each under a key such as `a:b`.
fn tree(leaves: &[(&str, &str)]) -> Value {
    let mut tree = Value::Map(Vec::new());
    for (key, text) in leaves {
        tree.put(&Key::parse(key), Value::text(text));
    }
    tree
}

fn test_cluster(further: &[(&str, &str)]) -> Value {
    let cluster = [
        ("cluster:catalog_url", "ssh://git@git.example.com/org/repo.git"),
        ("cluster:name", "c-green-test-1234"),
        ("cluster:display_name", "Test Cluster 1234"),
        ("cluster:tenant", "t-silent-test-1234"),
        ("cluster:tenant_display_name", "Test Tenant 1234"),
    ];
    tree(&[&cluster, further].concat())
}

/// A component with no test is compiled with its defaults alone.
fn of_component(model: &Model, component: &Component) -> Vec<TargetPlan> {
    let name = component.name.as_str();
    let own_classes = [component.defaults_class(), component.own_class()];
    let target_of = |node: &str, file: FileId, test: Option<&str>, instance: Instance<'_>| {
        let cluster = test_cluster(&[
            ("facts:distribution", "test-distribution"),
            ("facts:cloud", "cloudscale"),
            ("facts:region", "rma1"),
            ("argocd:namespace", "test"),
            (&format!("components:{name}:url"), &format!("https://example.com/{name}.git")),
            (&format!("components:{name}:version"), "master"),
            ("kapitan:vars:target", instance.alias),
            ("kapitan:namespace", "test"),
        ]);
        let classes: Vec<&str> = own_classes.iter().map(String::as_str).chain(test).collect();
        TargetPlan::new(node, file, &classes, cluster).of_instance(model, instance)
    };
    let plain = Instance { component: name, alias: name };
    let mut targets = Vec::new();
    for test in commodore::tests(model) {
        let class = model[test].name.as_str();
        let instance = commodore::instance_in_test(model, component, test).unwrap_or(plain);
        targets.push(target_of(class, test, Some(class), instance));
    }
    if targets.is_empty()
        && let Some(file) = file_of_class(model, &own_classes[1])
    {
        targets.push(target_of(name, file, None, plain));
    }
    targets
}

fn of_package(model: &Model) -> Vec<TargetPlan> {
    let cluster = test_cluster(&[
        ("facts:distribution", "x-fake-distribution"),
        ("facts:cloud", "x-fake-cloud"),
        ("facts:region", "x-fake-region"),
        ("argocd:namespace", "syn"),
    ]);
    let mut targets = Vec::new();
    for test in commodore::tests(model) {
        let classes = [ALL_DEFAULTS, model[test].name.as_str()];
        targets.push(TargetPlan::new(stem_of(model, test), test, &classes, cluster.clone()));
    }
    targets
}

/// Only the API knows a cluster's facts, so references to those stay open.
fn of_tenant(model: &Model) -> Vec<TargetPlan> {
    let tenant = model.setup.project.mount.as_deref().unwrap_or_default();
    let mut targets = Vec::new();
    for file in model.ids(|file| file.is_class() && is_cluster_file(file.path().as_str())) {
        let name = stem_of(model, file);
        let cluster = tree(&[("cluster:name", name), ("cluster:tenant", tenant)]);
        targets.push(TargetPlan::new(
            name,
            file,
            &[ALL_DEFAULTS, GLOBAL_CLASS, model[file].name.as_str()],
            cluster,
        ));
    }
    targets
}

/// It starts from a cluster with no facts. Where an include needs one, the cluster is replaced by
/// one for each value that leads to a class.
fn of_global(model: &Model, gaps: &mut Vec<DerivationGap>) -> Vec<TargetPlan> {
    let Some(file) = file_of_class(model, GLOBAL_CLASS) else { return Vec::new() };
    let mut unfinished =
        vec![TargetPlan::new(BOOTSTRAP, file, &[ALL_DEFAULTS, GLOBAL_CLASS], test_cluster(&[]))];
    let mut finished = Vec::new();
    let mut count = unfinished.len();
    while !unfinished.is_empty() {
        let outlines = outlines_of(model, &unfinished);
        for (target, outline) in std::mem::take(&mut unfinished).into_iter().zip(outlines) {
            let mut variants = Vec::new();
            for fault in &outline.faults {
                variants = with_each_value(model, &target, fault);
                if !variants.is_empty() {
                    break;
                }
            }
            if count + variants.len() > limits::FACT_CHOICES {
                let origin = Place { file, span: Span::default() };
                gaps.push(DerivationGap { origin, reason: GapReason::TooManyFacts });
                variants.clear();
            }
            if variants.is_empty() {
                finished.push(target);
            }
            count += variants.len();
            unfinished.extend(variants);
        }
    }
    finished
}

/// For the fault of an include that reads a fact which the target lacks.
fn with_each_value(model: &Model, target: &TargetPlan, fault: &Fault) -> Vec<TargetPlan> {
    let is_open_fact = |key: &&Key| {
        key.len() == 2 && key[0] == Segment::name(FACTS) && target.cluster.get(key).is_none()
    };
    let Some(fact) = fault.missing_key().filter(is_open_fact) else { return Vec::new() };
    let includes = &model[fault.place.doc].includes;
    let Some(include) = includes.iter().find(|include| include.span == fault.place.span) else {
        return Vec::new();
    };

    let syntax = model.syntax();
    let mut name = include.name.to_string();
    for (known, value) in target.cluster.field(FACTS).map_or(&[][..], Value::entries) {
        name = name.replace(&syntax.reference_to([FACTS, known.as_str()]), &value.python());
    }
    let Some((start, rest)) = name.split_once(&syntax.reference_to(fact.iter())) else {
        return Vec::new();
    };
    let values: BTreeSet<&str> = model
        .class_names()
        .filter_map(|class| value_between(class, start, rest, &syntax.open))
        .collect();

    let mut variants = Vec::new();
    for value in values {
        let mut variant = target.clone();
        variant.cluster.put(fact, Value::text(value));
        variant.name = if target.cluster.field(FACTS).is_none() {
            value.to_owned()
        } else {
            format!("{}.{value}", target.name)
        };
        variants.push(variant);
    }
    variants
}

/// The part of a class name between `start` and `rest`, which may hold further references.
fn value_between<'c>(class: &'c str, start: &str, rest: &str, open: &str) -> Option<&'c str> {
    let after_start = class.strip_prefix(start)?;
    let value = match rest.split_once(open) {
        Some((divider, _)) => after_start.split_once(divider)?.0,
        None => after_start.strip_suffix(rest)?,
    };
    (!value.is_empty() && !value.contains('.')).then_some(value)
}

fn file_of_class(model: &Model, class: &str) -> Option<FileId> {
    model.class(Name::new(class))?.file()
}

fn stem_of(model: &Model, file: FileId) -> &str {
    model[file].path().file_stem().unwrap_or_default()
}
