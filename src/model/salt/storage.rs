//! The places under `reclass:storage` that list classes or set parameters for the nodes of a Salt
//! master.

use std::sync::LazyLock;

use crate::base::data::{Name, Value};
use crate::base::key::{Key, Pattern};
use crate::base::span::Span;
use crate::model::{Document, PARAM};
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::{Node, search};

fn patterns<const N: usize>(texts: [&str; N]) -> Vec<Pattern> {
    texts.into_iter().flat_map(Pattern::parse).collect()
}

/// Below `parameters`: where the nodes of a Salt master are described.
pub fn root_key() -> Key {
    static ROOT: LazyLock<Key> = LazyLock::new(|| Key::parse("reclass:storage"));
    ROOT.clone()
}

/// Below `parameters`: lists of classes for the nodes that a Salt master makes.
pub static CLASS_LISTS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    patterns([
        "reclass:storage:node:*:classes",
        "reclass:storage:class_mapping:*:node_class:{value_template,value}",
    ])
});

/// The lists of classes that one entry under `class_mapping` gives, in the master's order.
pub fn mapped_lists(mapping: &Value) -> impl Iterator<Item = &Value> {
    let list = |name| mapping.field("node_class")?.field(name);
    ["value_template", "value"].into_iter().filter_map(list)
}

/// Whether the value of an entry under `repeat` is the name of a parameter. The formula tests the
/// flag in Jinja, where any text but the empty one is true.
pub fn is_interpolated(entry: &Value) -> bool {
    let Some(flag) = entry.field("interpolate").and_then(Value::scalar) else { return false };
    flag.number().is_some_and(|number| number != 0.0)
        || flag.as_str().is_some_and(|text| !text.is_empty())
}

/// Below `parameters`: entries that become a node's `_param`.
pub static PARAMS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    patterns([
        "reclass:storage:node:*:params:*",
        "reclass:storage:node:*:repeat:params:*",
        "reclass:storage:class_mapping:*:{node_param,cluster_param}:*",
    ])
});

/// Below `parameters`: the block that those entries fill.
pub fn params_key() -> Key {
    static KEY: LazyLock<Key> = LazyLock::new(|| Key::parse(PARAM));
    KEY.clone()
}

/// The parameters that a class has the master give to nodes, each with the name of its entry.
pub fn given_params(data: &Node) -> Vec<(Key, Span)> {
    let mut given = Vec::new();
    for pattern in PARAMS.iter() {
        for hit in search::find_exact(data, pattern) {
            if let (Some(entry), Some(written)) = (ParamEntry::at(&hit.key), hit.entry) {
                given.push((entry.param(), written.key_span));
            }
        }
    }
    given
}

/// Rules out most patterns that match nothing of what entries give.
pub fn may_match_param(pattern: &Pattern) -> bool {
    pattern.fixed_start().overlaps(&params_key())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParamKind {
    /// It holds the value itself.
    Plain,
    /// It holds a text that the master fills in for each node.
    Filled,
    /// The same, but the master writes the result into the overrides of the whole cluster.
    ForCluster,
}

/// An entry that `PARAMS` matches, or a key inside a plain one.
#[derive(Clone)]
pub struct ParamEntry {
    pub key: Key,
    pub kind: ParamKind,
    /// How many levels of the key stand for `_param`.
    depth: usize,
}

impl ParamEntry {
    pub fn at(key: &Key) -> Option<ParamEntry> {
        let below = key.strip_prefix(root_key().as_slice())?;
        let names: Option<Vec<&str>> =
            below.iter().map(|segment| Some(segment.as_name()?.as_str())).collect();
        let (kind, levels) = match names?[..] {
            ["node", _, "params", _, ref inner @ ..] => (ParamKind::Plain, 1 + inner.len()),
            ["node", _, "repeat", "params", _] => (ParamKind::Filled, 1),
            ["class_mapping", _, "node_param", _] => (ParamKind::Filled, 1),
            ["class_mapping", _, "cluster_param", _] => (ParamKind::ForCluster, 1),
            _ => return None,
        };
        Some(ParamEntry { key: key.clone(), kind, depth: key.len() - levels })
    }

    /// The key that a node gets from it.
    pub fn param(&self) -> Key {
        params_key().join(&self.key[self.depth..])
    }

    fn is_inner(&self) -> bool {
        self.key.len() > self.depth + 1
    }

    /// Its parameter, and then `_param` as a whole unless another entry lies between.
    pub fn keys_given(&self) -> Vec<Key> {
        if self.is_inner() { vec![self.param()] } else { vec![self.param(), params_key()] }
    }

    /// The key that its parameter cannot leave.
    pub fn outermost_new_parent(&self) -> Key {
        if self.is_inner() {
            params_key().join(&self.key[self.depth..=self.depth])
        } else {
            params_key()
        }
    }

    /// Where it must stand to give another key. An entry can only be renamed, and a key inside one
    /// must stay inside.
    pub fn key_for(&self, param: &Key) -> Option<Key> {
        let below = param.strip_prefix(self.outermost_new_parent().as_slice())?;
        let fits = below.len() == 1 || self.is_inner();
        if !fits || param.overlaps(&self.param()) {
            return None;
        }
        Some(Key(self.key[..self.depth].to_vec()).join(&param[1..]))
    }
}

/// Below `parameters`: the name that a Salt master puts in place of `<<node_cluster>>`.
pub fn cluster_name_key() -> Key {
    static NAME: LazyLock<Key> = LazyLock::new(|| Key::parse("_param:cluster_name"));
    NAME.clone()
}

/// Below `parameters`: where the name of a cluster is written, for a view itself or for the nodes
/// that a master makes.
pub static CLUSTER_NAMES: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    patterns([
        "_param:cluster_name",
        "reclass:storage:node:*:params:cluster_name",
        "reclass:storage:class_mapping:*:{node_param,cluster_param}:cluster_name:{value,value_template}",
    ])
});

const CLUSTER_PLACEHOLDER: &str = "<<node_cluster>>";

/// Whether a class name takes its cluster from `cluster_name`, as `cluster.<<node_cluster>>.db` does.
pub fn starts_with_cluster_name(class: &str, syntax: &Syntax) -> bool {
    let Some(rest) = class.strip_prefix("cluster.") else { return false };
    let path: Vec<Name> = cluster_name_key().iter().filter_map(|level| level.as_name()).collect();
    let after_name =
        rest.strip_prefix(CLUSTER_PLACEHOLDER).or(rest.strip_prefix(&syntax.reference_to(&path)));
    after_name.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// A class name as the Salt master of this cluster writes it for a node.
pub fn fill_in_cluster(class: &str, cluster: &str) -> String {
    class.replace(CLUSTER_PLACEHOLDER, cluster)
}

pub struct ClassList<'a> {
    /// From the root of the document.
    pub key: Key,
    pub items: &'a [Node],
    /// Under `reclass:storage`, where names are data and are never relative.
    pub stored: bool,
}

pub fn class_lists(document: &Document) -> Vec<ClassList<'_>> {
    let mut lists = Vec::new();
    if document.base.is_empty() || document.is_derived() {
        return lists;
    }
    if let Some(classes) = document.section("classes") {
        lists.push(ClassList { key: Key::parse("classes"), items: classes.items(), stored: false });
    }
    let Some(data) = &document.data else { return lists };
    for pattern in CLASS_LISTS.iter() {
        for hit in search::find_exact(data, pattern) {
            let key = document.base.join(&hit.key);
            lists.push(ClassList { key, items: hit.node.items(), stored: true });
        }
    }
    lists
}
