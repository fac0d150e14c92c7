//! The nodes that a Salt master makes from `reclass:storage`, for models that keep no node files.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use regex::Regex;

use super::{Resolver, View, provenance};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::base::span::{DocId, FileId, Place, Span};
use crate::model::{DerivedNode, Model};

/// The cluster of a class such as `cluster.blue.infra`.
pub fn cluster_of(class: &str) -> Option<&str> {
    class.strip_prefix("cluster.")?.split('.').next()
}

pub struct Cluster {
    /// The class whose view describes the nodes.
    pub master: FileId,
    pub nodes: Vec<Arc<DerivedNode>>,
}

pub fn clusters(model: &Model) -> Vec<Cluster> {
    if model.setup.project.mount.is_some() {
        return Vec::new();
    }
    let mut clusters: BTreeMap<Option<&str>, Vec<FileId>> = BTreeMap::new();
    for id in model.ids(|file| {
        file.is_class() && (file.is_writable() || file.name.as_str().starts_with("cluster."))
    }) {
        clusters.entry(cluster_of(model[id].name.as_str())).or_default().push(id);
    }
    // Beside real clusters, other classes with storage are building blocks, not masters.
    if clusters.len() > 1 {
        clusters.remove(&None);
    }
    let of_cluster = |(cluster, classes): (Option<&str>, Vec<FileId>)| {
        let master = master_class(model, cluster, &classes)?;
        Some(Cluster { master, nodes: cluster_nodes(model, cluster, master) })
    };
    clusters.into_par_iter().filter_map(of_cluster).collect()
}

/// `infra.config` by convention, or else the class with the most nodes that includes the least.
fn master_class(model: &Model, cluster: Option<&str>, classes: &[FileId]) -> Option<FileId> {
    let usual = cluster.and_then(|cluster| {
        model.class(Name::new(&format!("cluster.{cluster}.infra.config")))?.file()
    });
    let rank = |&class: &FileId| {
        let view = View::new(model, DocId::first(class));
        let described = ["reclass:storage:node", "reclass:storage:class_mapping"]
            .map(|key| provenance::direct(model, &view, &Key::parse(key)).len());
        let described: usize = described.iter().sum();
        let named = model[class].name.as_str().ends_with(".config");
        (described > 0).then_some((std::cmp::Reverse((named, described)), view.layers.len(), class))
    };
    usual.or_else(|| classes.iter().filter_map(rank).min().map(|(.., class)| class))
}

#[derive(Default)]
struct Host {
    classes: Vec<Value>,
    params: Vec<(Name, Value)>,
    domain: Option<String>,
    /// Below `reclass:storage`.
    described_at: Key,
}

fn cluster_nodes(model: &Model, cluster: Option<&str>, class: FileId) -> Vec<Arc<DerivedNode>> {
    let domain = cluster.map_or("local".to_owned(), |cluster| format!("{cluster}.local"));
    let facts = [
        ("cluster_name", cluster),
        ("cluster_domain", cluster.map(|_| &*domain)),
        ("linux_system_codename", Some("xenial")),
        ("reclass_data_revision", Some("master")),
    ];
    let params = facts
        .iter()
        .filter_map(|(name, fact)| Some((Name::new(name), Value::text((*fact)?))))
        .collect();
    let master =
        Host { classes: vec![Value::text(model[class].name.as_str())], params, ..Host::default() };
    let start = Place { file: class, span: Span::default() };
    let alone = vec![master.node(model, "cfg01", &domain, start, Arc::default())];
    let with_master = model.clone().with_derived(alone);
    let view = View::new(&with_master, DocId::Derived(0));
    let mut resolver = Resolver::new(&with_master, &view);
    let root = Key::parse("reclass:storage");
    let [listed, mappings] = ["node", "class_mapping"]
        .map(|key| resolver.get(&root.join(&[Segment::name(key)])).unwrap_or(Value::NULL));
    let mut param = |name: &str| {
        resolver.get(&Key::parse(&format!("_param:{name}"))).as_ref().and_then(text_of)
    };
    let address = param("reclass_config_master").unwrap_or("172.16.10.100".to_owned());
    let cluster_name = param("cluster_name").unwrap_or_default();

    let mut hosts = BTreeMap::new();
    add_listed(&listed, &mut hosts);
    add_mapped(&mappings, &cluster_name, &address, &mut hosts);
    let set_by = |mapping: &(Name, Value)| {
        mapping
            .1
            .field("cluster_param")
            .map_or(Vec::new(), |params| params.entries().iter().map(|(name, _)| *name).collect())
    };
    let supplied: Arc<HashSet<Name>> =
        Arc::new(mappings.entries().iter().flat_map(set_by).collect());
    // The master's own entry describes the master, which gets these from it.
    let own = hosts.remove("cfg01").map(|host| host.params).unwrap_or_default();
    let for_master =
        Arc::new(supplied.iter().copied().chain(own.iter().map(|(name, _)| *name)).collect());

    let node = |(name, host): (&String, &Host)| {
        let entries = provenance::direct(&with_master, &view, &root.join(&host.described_at));
        let listing = entries
            .iter()
            .rfind(|found| found.entry.value.field("classes").is_some())
            .or(entries.last());
        let origin = listing.map_or(Place { file: class, span: Span::default() }, |found| {
            with_master.place(found.place(&with_master))
        });
        let domain = host.domain.as_ref().filter(|_| cluster.is_none()).unwrap_or(&domain);
        host.node(model, name, domain, origin, supplied.clone())
    };
    [master.node(model, "cfg01", &domain, start, for_master)]
        .into_iter()
        .chain(hosts.iter().map(node))
        .collect()
}

impl Host {
    fn node(
        &self,
        model: &Model,
        name: &str,
        domain: &str,
        origin: Place,
        supplied: Arc<HashSet<Name>>,
    ) -> Arc<DerivedNode> {
        let system =
            [("name", name), ("domain", domain), ("cluster", "default"), ("environment", "prd")];
        let linux = Value::map([(
            "system",
            Value::map(system.map(|(key, text)| (key, Value::text(text)))),
        )]);
        let parameters =
            Value::map([("_param", Value::Map(self.params.clone())), ("linux", linux)]);
        // A name that is still open cannot be looked up.
        let classes =
            self.classes.iter().filter(|class| class.as_str().is_some()).cloned().collect();
        let body = Value::map([("classes", Value::List(classes)), ("parameters", parameters)]);
        let document = model.derive(Name::new(&format!("{name}.{domain}")), &body);
        Arc::new(DerivedNode { document, origin, supplied })
    }

    fn set(&mut self, name: Name, value: Value) {
        match self.params.iter_mut().find(|(own, _)| *own == name) {
            Some((_, own)) => *own = value,
            None => self.params.push((name, value)),
        }
    }
}

fn text_of(value: &Value) -> Option<String> {
    value
        .scalar()
        .filter(|scalar| !matches!(scalar, Scalar::Open(_) | Scalar::Null))
        .map(Scalar::to_string)
}

/// Fills in `<<name>>`. What is open stays open.
fn fill(value: &Value, fact: impl Fn(&str) -> Option<String>) -> Value {
    static PLACEHOLDER: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"<<([0-9A-Za-z_]+)>>").ok());
    match (text_of(value), &*PLACEHOLDER) {
        (Some(text), Some(placeholder)) => {
            Value::text(&placeholder.replace_all(&text, |found: &regex::Captures| {
                fact(&found[1]).unwrap_or(found[0].to_owned())
            }))
        }
        _ => value.clone(),
    }
}

fn add_listed(listed: &Value, hosts: &mut BTreeMap<String, Host>) {
    let number = |spec: &Value, key: &str| {
        spec.field(key).and_then(text_of).and_then(|text| text.parse::<i64>().ok()).unwrap_or(1)
    };
    let members = |value: &Value, key: &str| {
        value.field(key).map_or(Vec::new(), |map| map.entries().to_vec())
    };
    for (key, node) in listed.entries() {
        let (Some(name), repeat) =
            (node.field("name"), node.field("repeat").unwrap_or(&Value::NULL))
        else {
            continue;
        };
        for round in 0..number(repeat, "count").min(limits::REPEAT_COUNT) {
            let counted = |spec: &Value, text: &Value| {
                let count = format!(
                    "{:01$}",
                    number(spec, "start").saturating_add(round),
                    number(spec, "digits").clamp(1, 20) as usize
                );
                fill(text, |fact| (fact == "count").then(|| count.clone()))
            };
            let host = hosts
                .entry(text_of(&counted(repeat, name)).unwrap_or(key.to_string()))
                .or_default();
            host.described_at = Key(vec![Segment::name("node"), Segment::Name(*key)]);
            host.domain = node.field("domain").and_then(text_of);
            host.classes
                .extend(node.field("classes").map_or(&[][..], Value::items).iter().cloned());
            members(node, "params").into_iter().for_each(|(name, value)| host.set(name, value));
            for (name, spec) in members(repeat, "params") {
                host.set(name, counted(&spec, spec.field("value").unwrap_or(&Value::NULL)));
            }
        }
    }
}

/// One sample node for each mapping that assigns classes, with made-up addresses.
fn add_mapped(mappings: &Value, cluster: &str, master: &str, hosts: &mut BTreeMap<String, Host>) {
    let expression =
        |mapping: &Value| mapping.field("expression").map(Value::python).unwrap_or_default();
    for (number, (key, mapping)) in mappings.entries().iter().enumerate() {
        let Some(classes) =
            mapping.field("node_class").and_then(|class| class.field("value_template"))
        else {
            continue;
        };
        let test = expression(mapping);
        let operand = ["__startswith__", "__equals__"]
            .iter()
            .find_map(|operator| test.split_once(operator))
            .map_or("", |(_, rest)| rest);
        let prefix = operand
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .filter(|word| !word.is_empty())
            .unwrap_or("node");
        let name = if prefix.ends_with(|c: char| c.is_ascii_digit()) {
            prefix.to_owned()
        } else {
            format!("{prefix}01")
        };
        let facts: HashMap<&str, &str> = [
            ("node_cluster", cluster),
            ("node_os", "xenial"),
            ("node_master_ip", master),
            ("node_hostname", &name),
        ]
        .into_iter()
        .collect();
        let filled = |value: &Value| {
            fill(value, |fact| {
                Some(
                    facts
                        .get(fact)
                        .map_or(format!("172.16.10.{}", 150 + number), |known| (*known).to_owned()),
                )
            })
        };
        let described_at = Key(vec![Segment::name("class_mapping"), Segment::Name(*key)]);
        let mut host = Host {
            classes: classes.items().iter().map(filled).collect(),
            described_at,
            ..Host::default()
        };
        for (_, other) in mappings
            .entries()
            .iter()
            .filter(|(own, other)| own == key || expression(other) == "all")
        {
            for (name, spec) in other.field("node_param").map_or(&[][..], Value::entries) {
                host.set(*name, filled(spec.field("value_template").unwrap_or(&Value::NULL)));
            }
        }
        hosts.entry(name.clone()).or_insert(host);
    }
}
