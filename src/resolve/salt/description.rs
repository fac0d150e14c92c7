//! Resolves the `reclass:storage` of one master, and makes nodes of the hosts in it.

use std::sync::Arc;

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
pub struct Description<'m> {
    model: &'m Model,
    master: Master,
    /// For the hosts that have none of their own.
    domain: String,
    hosts: Vec<PlacedHost>,
    gaps: Vec<DerivationGap>,
    nameless: Vec<NamelessEntry>,
    cluster_params: Arc<HashSet<Name>>,
}

struct PlacedHost {
    name: String,
    host: Host,
    origin: Place,
}

impl<'m> Description<'m> {
    pub fn of(model: &'m Model, master: Master) -> Description<'m> {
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
        let with_master = model.clone().with_derived(Derivation { nodes, ..Derivation::default() });
        let view = View::new(&with_master, root);

        let mut resolver = Resolver::new(&with_master, &view);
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

        let place_of =
            |entry: &Key| origin_of(entry, &with_master, &view).unwrap_or(master.start());
        let DescribedHosts { hosts, gaps } = hosts::described(&listed, &mappings, &facts);
        let place_host = |(name, host): (String, Host)| PlacedHost {
            origin: place_of(&host.described_at),
            name,
            host,
        };
        Description {
            model,
            domain: domain_of(view.name).map_or(sample_domain(&master), str::to_owned),
            hosts: hosts.into_iter().map(place_host).collect(),
            gaps: gaps
                .into_iter()
                .map(|gap| DerivationGap { origin: place_of(&gap.entry), reason: gap.reason })
                .collect(),
            nameless: nameless_entries(&listed, &with_master, &view),
            cluster_params: Arc::new(hosts::cluster_params(&mappings)),
            master,
        }
    }

    /// Adds the master if it has no file, and then the hosts that have none.
    pub fn add_to(mut self, derivation: &mut Derivation, names: &mut NodeNames<'_>) {
        if matches!(self.master.kind, MasterKind::Bootstrapped) {
            let node = self.bootstrapped_master();
            if names.claim_sample(&node.document, self.master.cluster) {
                derivation.nodes.push(node);
            }
        }
        for placed in &self.hosts {
            if let Some(document) = self.document_for(placed, names) {
                derivation.nodes.push(DerivedNode {
                    origin: placed.origin,
                    supplied: self.cluster_params.clone(),
                    ..bare_node(&self.master, document)
                });
            } else {
                derivation.missing_classes.extend(self.missing_classes(placed));
            }
        }
        derivation.gaps.append(&mut self.gaps);
        derivation.nameless.append(&mut self.nameless);
        let of_cluster = derivation.cluster_params.entry(self.master.cluster).or_default();
        of_cluster.extend(self.cluster_params.iter());
    }

    fn missing_classes(&self, placed: &PlacedHost) -> Vec<MissingStoredClass> {
        let mut found = Vec::new();
        for class in placed.host.classes.iter().filter_map(Value::as_str).map(Name::new) {
            if self.model.class(class).is_some() {
                continue;
            }
            let missing = self.model.missing(class);
            if !missing.skipped && missing.layer.is_none() {
                let master = self.master.file;
                found.push(MissingStoredClass { origin: placed.origin, master, class });
            }
        }
        found
    }

    fn bootstrapped_master(&mut self) -> DerivedNode {
        // The master's own entry describes the master, which gets its parameters from it.
        let mut supplied = HashSet::clone(&self.cluster_params);
        for own in self.hosts.extract_if(.., |placed| placed.name == MASTER) {
            supplied.extend(own.host.params.keys().copied());
        }
        let host = bootstrap_host(self.model, &self.master);
        DerivedNode {
            supplied: Arc::new(supplied),
            given: host.params.keys().copied().collect(),
            target: None,
            ..bare_node(&self.master, host.document(self.model, MASTER, &self.domain))
        }
    }

    /// `None` if the host has a file, or has been derived already.
    fn document_for(&self, placed: &PlacedHost, names: &mut NodeNames<'_>) -> Option<Document> {
        let in_domain = |domain: &str| placed.host.document(self.model, &placed.name, domain);
        let own_domain = placed.host.domain.as_deref().unwrap_or(&self.domain);
        let cluster = self.master.cluster;
        match self.master.kind {
            MasterKind::Bootstrapped => {
                // Clusters that were copied often keep one domain, so each gets its sample.
                let document = in_domain(if cluster.is_some() { &self.domain } else { own_domain });
                names.claim_sample(&document, cluster).then_some(document)
            }
            MasterKind::Described { .. } => {
                let document = in_domain(own_domain);
                names.claim_sample(&document, cluster).then_some(document)
            }
            MasterKind::Real => {
                let master = self.model[self.master.file].name;
                let domains = [own_domain, &self.domain, master.as_str()];
                names.claim_first(domains.into_iter().map(in_domain), cluster)
            }
        }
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
