//! Resolves the `reclass:storage` of one master, and makes nodes of the hosts in it.

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::hosts::{self, ClusterFacts, DescribedHosts, Host, text_of};
use super::masters::{Master, MasterKind};
use super::naming::{NodeNames, domain_of};
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::{DocId, Place};
use crate::base::wording;
use crate::model::salt::{formula_of, storage};
use crate::model::{
    Derivation, DerivationGap, DerivedNode, Document, MissingStoredClass, Model, NamelessEntry,
};
use crate::resolve::{Resolver, View, provenance};

/// The host name of a master that is bootstrapped.
const MASTER: &str = "cfg01";
/// Stands in where the model does not give the master's address.
const SAMPLE_MASTER_ADDRESS: &str = "172.16.10.100";

/// This bounds the search for a similar key.
const MOST_COMPARED_ENTRIES: usize = 500;

/// What one master says of its nodes.
pub struct Description {
    pub master: Master,
    /// The model in which it was resolved, with the master's document if that has no file.
    resolved_in: Model,
    pub view: View,
    listed: Value,
    mappings: Value,
    facts: ClusterFacts,
    /// For the hosts that have none of their own.
    domain: String,
    /// They are made only once it is known that they are within the limit.
    hosts: OnceLock<DescribedHosts>,
    nameless: Vec<NamelessEntry>,
    cluster_params: Arc<HashSet<Name>>,
}

impl Description {
    pub fn of(model: &Model, master: Master) -> Description {
        let document = match &master.kind {
            MasterKind::Real => None,
            MasterKind::Bootstrapped => {
                let host = bootstrap_host(model, &master);
                Some(host.document(model, MASTER, &sample_domain(&master)))
            }
            MasterKind::Described { name, body } => Some(model.derive(*name, body)),
        };
        let root = if document.is_some() { DocId::Derived(0) } else { DocId::first(master.file) };
        let nodes = Vec::from_iter(document.map(|document| bare_node(&master, document)));
        let resolved_in = model.clone().with_derived(Derivation { nodes, ..Derivation::default() });
        let view = View::new(&resolved_in, root);

        let mut resolver = Resolver::new(&resolved_in, &view);
        let mut get = |key: &str| resolver.get(&Key::parse(key)).unwrap_or(Value::NULL);
        let listed = get("reclass:storage:node");
        let mappings = get("reclass:storage:class_mapping");
        let facts = ClusterFacts {
            master_address: text_of(&get("_param:reclass_config_master"))
                .unwrap_or(SAMPLE_MASTER_ADDRESS.to_owned()),
            name: text_of(&get("_param:cluster_name"))
                .or(master.cluster.map(|cluster| cluster.to_string()))
                .unwrap_or_default(),
        };
        Description {
            domain: domain_of(view.name).map_or(sample_domain(&master), str::to_owned),
            hosts: OnceLock::new(),
            nameless: nameless_entries(&listed, &resolved_in, &view),
            cluster_params: Arc::new(hosts::cluster_params(&mappings)),
            master,
            resolved_in,
            view,
            listed,
            mappings,
            facts,
        }
    }

    /// Whether a master would say the same in a later state of the model. Its queries stay open, so
    /// only its own layers have a say.
    pub fn still_holds(&self, later: &Model, master: &Master) -> bool {
        // Equal bodies may still differ in the order of their keys.
        !matches!(master.kind, MasterKind::Described { .. })
            && *master == self.master
            && self.has_same_layers(later)
    }

    pub fn has_same_layers(&self, later: &Model) -> bool {
        let is_shared = |file| Arc::ptr_eq(self.resolved_in.shared(file), later.shared(file));
        later.has_same_names(&self.resolved_in)
            && self.view.docs().filter_map(DocId::file).all(is_shared)
    }

    pub fn host_count(&self) -> usize {
        hosts::count(&self.listed, &self.mappings)
    }

    pub fn hosts(&self) -> &DescribedHosts {
        self.hosts.get_or_init(|| hosts::described(&self.listed, &self.mappings, &self.facts))
    }

    /// Adds the master if it has no file, and then the hosts that have none.
    pub fn add_to(&self, model: &Model, derivation: &mut Derivation, names: &mut NodeNames<'_>) {
        let is_bootstrapped = self.master.kind == MasterKind::Bootstrapped;
        if is_bootstrapped {
            derivation.nodes.extend(self.bootstrapped_master(names));
        }
        for (name, host) in &self.hosts().hosts {
            if is_bootstrapped && name == MASTER {
                continue;
            }
            if let Some(document) = self.document_for(name, host, names) {
                derivation.nodes.push(DerivedNode {
                    origin: self.place_of(&host.described_at),
                    supplied: self.cluster_params.clone(),
                    ..bare_node(&self.master, document)
                });
            } else {
                derivation.missing_classes.extend(self.missing_classes(model, host));
            }
        }
        for gap in &self.hosts().gaps {
            let origin = self.place_of(&gap.entry);
            derivation.gaps.push(DerivationGap { origin, reason: gap.reason });
        }
        derivation.nameless.extend_from_slice(&self.nameless);
        let of_cluster = derivation.cluster_params.entry(self.master.cluster).or_default();
        of_cluster.extend(self.cluster_params.iter());
    }

    fn place_of(&self, entry: &Key) -> Place {
        origin_of(entry, &self.resolved_in, &self.view).unwrap_or(self.master.start())
    }

    fn missing_classes(&self, model: &Model, host: &Host) -> Vec<MissingStoredClass> {
        let mut found = Vec::new();
        for class in host.classes.iter().filter_map(Value::as_str).map(Name::new) {
            if model.class(class).is_some() {
                continue;
            }
            let missing = model.missing(class);
            if !missing.skipped && missing.layer.is_none() {
                let origin = self.place_of(&host.described_at);
                found.push(MissingStoredClass { origin, master: self.master.file, class });
            }
        }
        found
    }

    /// `None` if it has a file, or has been derived already.
    fn bootstrapped_master(&self, names: &mut NodeNames<'_>) -> Option<DerivedNode> {
        let host = bootstrap_host(&self.resolved_in, &self.master);
        let name = hosts::node_name(MASTER, &self.domain);
        if !names.claim_sample(name, host.class_names(), self.master.cluster) {
            return None;
        }
        // The master's own entry describes the master, which gets its parameters from it.
        let mut supplied = HashSet::clone(&self.cluster_params);
        if let Some(own) = self.hosts().hosts.get(MASTER) {
            supplied.extend(own.params.keys().copied());
        }
        Some(DerivedNode {
            supplied: Arc::new(supplied),
            given: host.params.keys().copied().collect(),
            target: None,
            ..bare_node(&self.master, host.document(&self.resolved_in, MASTER, &self.domain))
        })
    }

    /// `None` if the host has a file, or has been derived already.
    fn document_for(&self, name: &str, host: &Host, names: &mut NodeNames<'_>) -> Option<Document> {
        let own_domain = host.domain.as_deref().unwrap_or(&self.domain);
        let cluster = self.master.cluster;
        let mut claim_sample = |domain: &str| {
            names.claim_sample(hosts::node_name(name, domain), host.class_names(), cluster)
        };
        let domain = match self.master.kind {
            // Clusters that were copied often keep one domain, so each gets its sample.
            MasterKind::Bootstrapped if cluster.is_some() => {
                claim_sample(&self.domain).then_some(self.domain.as_str())?
            }
            MasterKind::Bootstrapped | MasterKind::Described { .. } => {
                claim_sample(own_domain).then_some(own_domain)?
            }
            // Most have a file, and then their classes need not be copied.
            MasterKind::Real if names.has_file(hosts::node_name(name, own_domain)) => return None,
            MasterKind::Real => {
                let master = self.resolved_in[self.master.file].name;
                let domains = [own_domain, &self.domain, master.as_str()];
                names.claim_first(name, &domains, host.class_names(), cluster)?
            }
        };
        Some(host.document(&self.resolved_in, name, domain))
    }
}

/// Empty if the master lacks a class that might give the names. Those of formulas describe no nodes.
fn nameless_entries(listed: &Value, model: &Model, master: &View) -> Vec<NamelessEntry> {
    let has_name = |(_, entry): &&(Name, Value)| entry.field("name").is_some();
    let (named, nameless): (Vec<_>, Vec<_>) = listed.entries().iter().partition(has_name);
    let is_lacking =
        |class: Name| model.class(class).is_none() && formula_of(class.as_str()).is_none();
    if nameless.is_empty()
        || master.docs().filter_map(DocId::file).any(|file| model[file].is_broken())
        || master.looked_up_names(model).any(is_lacking)
    {
        return Vec::new();
    }

    let mut found = Vec::new();
    for (name, entry) in nameless {
        let described_at = Key::parse("node").child(*name);
        if !entry.entries().is_empty()
            && let Some(origin) = origin_of(&described_at, model, master)
        {
            let others = named.iter().take(MOST_COMPARED_ENTRIES).map(|(name, _)| name.as_str());
            let similar = wording::closest(name.as_str(), others).map(Name::new);
            let key = storage::root_key().join(&described_at);
            found.push(NamelessEntry { origin, key, similar });
        }
    }
    found
}

/// With the parameters that the bootstrap of a master gives it.
fn bootstrap_host(model: &Model, master: &Master) -> Host {
    let mut host = Host::default();
    host.classes.push(Value::text(model[master.file].name.as_str()));
    if let Some(cluster) = master.cluster {
        host.params.insert(Name::new("cluster_name"), Value::text(cluster.as_str()));
        host.params.insert(Name::new("cluster_domain"), Value::text(&sample_domain(master)));
    }
    host.params.insert(Name::new("linux_system_codename"), Value::text(hosts::SAMPLE_OS));
    host.params.insert(Name::new("reclass_data_revision"), Value::text("master"));
    host
}

fn sample_domain(master: &Master) -> String {
    match master.cluster {
        Some(cluster) => format!("{cluster}.local"),
        None => "local".to_owned(),
    }
}

/// A node of this master, with nothing from the deployment.
fn bare_node(master: &Master, document: Document) -> DerivedNode {
    DerivedNode {
        document,
        origin: master.start(),
        master: master.file,
        cluster: master.cluster,
        supplied: Arc::default(),
        given: Vec::new(),
        target: None,
    }
}

/// Of the layers that have an entry, the last that lists classes there, or else the last of all.
fn origin_of(entry: &Key, model: &Model, master: &View) -> Option<Place> {
    let entries = provenance::direct(model, master, &storage::root_key().join(entry));
    let listing = entries.iter().rfind(|found| found.entry.value.field("classes").is_some());
    Some(model.place(listing.or(entries.last())?.place(model)))
}
