//! The nodes that a Salt master makes from `reclass:storage`, for models that keep no node files.
//! This is all that the resolver knows of Salt and its reclass formula.

mod hosts;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use self::hosts::{ClusterFacts, Host, text_of};
use super::{Resolver, View, provenance};
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::{DocId, FileId, Place, Span};
use crate::model::salt::storage;
use crate::model::{DerivedNode, Model};

/// The host name of a cluster's master.
const MASTER: &str = "cfg01";
/// Stands in where the model does not give the master's address.
const SAMPLE_MASTER_ADDRESS: &str = "172.16.10.100";

/// The cluster of a class such as `cluster.blue.infra`.
pub fn cluster_of(class: &str) -> Option<&str> {
    class.strip_prefix("cluster.")?.split('.').next()
}

/// The model with the nodes that it describes, in place of any that were derived before.
pub fn derive_nodes(model: Model) -> Model {
    let model = model.with_derived(Vec::new());
    if model.setup.project.mount.is_some() || model.iter().any(|(_, file)| file.is_node()) {
        return model;
    }
    let clusters: Vec<SaltCluster<'_>> = classes_by_cluster(&model)
        .into_par_iter()
        .filter_map(|(name, classes)| SaltCluster::find(&model, name, &classes))
        .collect();
    let nodes = clusters.par_iter().flat_map_iter(SaltCluster::nodes).collect();
    model.with_derived(nodes)
}

fn classes_by_cluster(model: &Model) -> BTreeMap<Option<&str>, Vec<FileId>> {
    let mut clusters: BTreeMap<Option<&str>, Vec<FileId>> = BTreeMap::new();
    for (id, file) in model.iter().filter(|(_, file)| file.is_class()) {
        let cluster = cluster_of(file.name.as_str());
        if cluster.is_some() || file.is_writable() {
            clusters.entry(cluster).or_default().push(id);
        }
    }
    // Beside real clusters, other classes with storage are building blocks, not masters.
    if clusters.len() > 1 {
        clusters.remove(&None);
    }
    clusters
}

/// How well a class would do as a master's. The least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MasterRank {
    is_named_config: Reverse<bool>,
    /// How many layers describe nodes.
    descriptions: Reverse<usize>,
    layers: usize,
    class: FileId,
}

impl MasterRank {
    /// `None` if the class describes no node.
    fn of(model: &Model, class: FileId) -> Option<MasterRank> {
        let view = View::new(model, DocId::first(class));
        let mut descriptions = 0;
        for key in ["reclass:storage:node", "reclass:storage:class_mapping"] {
            descriptions += provenance::direct(model, &view, &Key::parse(key)).len();
        }
        if descriptions == 0 {
            return None;
        }
        Some(MasterRank {
            is_named_config: Reverse(view.name.as_str().ends_with(".config")),
            descriptions: Reverse(descriptions),
            layers: view.layers.len(),
            class,
        })
    }
}

struct SaltCluster<'m> {
    model: &'m Model,
    /// `None` in a model with no `cluster.` classes.
    name: Option<&'m str>,
    domain: String,
    master_class: FileId,
}

impl<'m> SaltCluster<'m> {
    /// The master's class is `infra.config` by convention, or else the best of `classes`.
    fn find(
        model: &'m Model,
        name: Option<&'m str>,
        classes: &[FileId],
    ) -> Option<SaltCluster<'m>> {
        let usual =
            name.and_then(|name| model.class(Name::new(&format!("cluster.{name}.infra.config"))));
        let master_class = match usual {
            Some(class) => class.file()?,
            None => classes.iter().filter_map(|&class| MasterRank::of(model, class)).min()?.class,
        };
        let domain = match name {
            Some(name) => format!("{name}.local"),
            None => "local".to_owned(),
        };
        Some(SaltCluster { model, name, domain, master_class })
    }

    /// The master, and then the nodes that it describes.
    fn nodes(&self) -> Vec<Arc<DerivedNode>> {
        let with_master =
            self.model.clone().with_derived(vec![self.master_node(HashSet::default())]);
        let view = View::new(&with_master, DocId::Derived(0));
        let mut resolver = Resolver::new(&with_master, &view);
        let mut get = |key: &str| resolver.get(&Key::parse(key)).unwrap_or(Value::NULL);
        let listed = get("reclass:storage:node");
        let mappings = get("reclass:storage:class_mapping");
        let facts = ClusterFacts {
            master_address: text_of(&get("_param:reclass_config_master"))
                .unwrap_or(SAMPLE_MASTER_ADDRESS.to_owned()),
            name: text_of(&get("_param:cluster_name")).unwrap_or_default(),
        };
        let mut hosts = hosts::described(&listed, &mappings, &facts);
        let supplied = Arc::new(hosts::cluster_params(&mappings));

        // The master's own entry describes the master, which gets its parameters from it.
        let mut supplied_to_master = HashSet::clone(&supplied);
        if let Some(own) = hosts.remove(MASTER) {
            supplied_to_master.extend(own.params.iter().map(|(name, _)| *name));
        }
        let mut nodes = vec![self.master_node(supplied_to_master)];
        for (name, host) in &hosts {
            let origin = origin_of(host, &with_master, &view).unwrap_or(self.start());
            let domain = match (&host.domain, self.name) {
                (Some(own), None) => own,
                _ => &self.domain,
            };
            let document = host.document(self.model, name, domain);
            let master = self.master_class;
            nodes.push(Arc::new(DerivedNode {
                document,
                origin,
                master,
                supplied: supplied.clone(),
            }));
        }
        nodes
    }

    /// With the parameters that the bootstrap of a master gives it.
    fn master_node(&self, supplied: HashSet<Name>) -> Arc<DerivedNode> {
        let mut host = Host::default();
        host.classes.push(Value::text(self.model[self.master_class].name.as_str()));
        if let Some(name) = self.name {
            host.set(Name::new("cluster_name"), Value::text(name));
            host.set(Name::new("cluster_domain"), Value::text(&self.domain));
        }
        host.set(Name::new("linux_system_codename"), Value::text(hosts::SAMPLE_OS));
        host.set(Name::new("reclass_data_revision"), Value::text("master"));
        let document = host.document(self.model, MASTER, &self.domain);
        Arc::new(DerivedNode {
            document,
            origin: self.start(),
            master: self.master_class,
            supplied: Arc::new(supplied),
        })
    }

    fn start(&self) -> Place {
        Place { file: self.master_class, span: Span::default() }
    }
}

/// The last entry that lists classes for a host, or else the last that describes it.
fn origin_of(host: &Host, model: &Model, master: &View) -> Option<Place> {
    let key = storage::root_key().join(&host.described_at);
    let entries = provenance::direct(model, master, &key);
    let listing = entries.iter().rfind(|found| found.entry.value.field("classes").is_some());
    Some(model.place(listing.or(entries.last())?.place(model)))
}
