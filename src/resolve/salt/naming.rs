//! Which of the hosts that masters describe have no file yet. No two nodes get one name.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::hosts::node_name;
use super::masters::cluster_of_file;
use crate::base::data::{Name, Value};
use crate::model::{File, Model};

/// A host as its cluster knows it, whatever its domain is.
#[derive(PartialEq, Eq, Hash)]
struct ClusterHost {
    cluster: Option<Name>,
    host: &'static str,
}

pub struct NodeNames<'m> {
    model: &'m Model,
    with_file: HashSet<Name>,
    hosts_with_file: OnceCell<HashSet<ClusterHost>>,
    /// With the classes that each includes.
    derived: HashMap<Name, Vec<Value>>,
    derived_hosts: HashSet<ClusterHost>,
}

/// All after the host in the name of a node.
pub fn domain_of(node: Name) -> Option<&'static str> {
    node.as_str().split_once('.').map(|(_, domain)| domain)
}

impl ClusterHost {
    fn new(cluster: Option<Name>, node: Name) -> ClusterHost {
        ClusterHost { cluster, host: node.as_str().split('.').next().unwrap_or_default() }
    }
}

impl<'m> NodeNames<'m> {
    pub fn new(model: &'m Model) -> NodeNames<'m> {
        let mut with_file = HashSet::default();
        for (_, file) in model.iter().filter(|(_, file)| file.is_node()) {
            with_file.insert(file.name);
            // With composed names, a file in a folder still stands for the host that it is named for.
            with_file.extend(file.path().file_stem().map(Name::new));
        }
        NodeNames {
            model,
            with_file,
            hosts_with_file: OnceCell::new(),
            derived: HashMap::default(),
            derived_hosts: HashSet::default(),
        }
    }

    pub fn has_file(&self, node: Name) -> bool {
        self.with_file.contains(&node)
    }

    /// For a node whose domain may be made up. Says whether its cluster does not have that host yet.
    pub fn claim_sample(&mut self, node: Name, classes: Vec<Value>, cluster: Option<Name>) -> bool {
        let host = ClusterHost::new(cluster, node);
        let is_free = !self.has_file(node)
            && !self.derived.contains_key(&node)
            && !self.hosts_with_file().contains(&host)
            && self.derived_hosts.insert(host);
        if is_free {
            self.derived.insert(node, classes);
        }
        is_free
    }

    /// Gives a host the first of these domains in which its name is free. Two masters may describe one
    /// host alike, or two hosts under one name, as when a cluster was copied with its domain.
    pub fn claim_first<'d>(
        &mut self,
        host: &str,
        domains: &[&'d str],
        classes: Vec<Value>,
        cluster: Option<Name>,
    ) -> Option<&'d str> {
        for domain in domains {
            let node = node_name(host, domain);
            if self.has_file(node) {
                return None;
            }
            match self.derived.get(&node) {
                Some(known) if *known == classes => return None,
                Some(_) => {}
                None => {
                    self.derived.insert(node, classes);
                    self.derived_hosts.insert(ClusterHost::new(cluster, node));
                    return Some(domain);
                }
            }
        }
        None
    }

    fn hosts_with_file(&self) -> &HashSet<ClusterHost> {
        self.hosts_with_file.get_or_init(|| {
            let model = self.model;
            let host = |node| ClusterHost::new(cluster_of_file(model, node), model[node].name);
            model.ids(File::is_node).into_iter().map(host).collect()
        })
    }
}
