//! The places where a file lists classes: its `classes`, and the nodes under `reclass:storage`.

use std::sync::LazyLock;

use crate::base::key::{Key, Pattern, Segment};
use crate::model::Document;
use crate::syntax::yaml::{Node, search};

fn patterns<const N: usize>(texts: [&str; N]) -> Vec<Pattern> {
    texts.into_iter().flat_map(Pattern::parse).collect()
}

/// Below `parameters`: where the nodes of a Salt master are described.
pub fn root_key() -> Key {
    Key::parse("reclass:storage")
}

/// Below `parameters`: lists of classes for the nodes that a Salt master makes.
pub static CLASS_LISTS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    patterns([
        "reclass:storage:node:*:classes",
        "reclass:storage:class_mapping:*:node_class:value_template",
    ])
});

/// Below `parameters`: entries that become a node's `_param`.
pub static PARAMS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    patterns([
        "reclass:storage:node:*:params:*",
        "reclass:storage:node:*:repeat:params:*",
        "reclass:storage:class_mapping:*:{node_param,cluster_param}:*",
    ])
});

/// Whether a key is among those that an entry of `PARAMS` can give to a node.
pub fn is_node_param(key: &Key) -> bool {
    key.first() == Some(&Segment::name("_param"))
}

/// The key that a node gets from an entry that `PARAMS` matches.
pub fn node_param_from(entry: &Key) -> Key {
    let mut key = Key::parse("_param");
    key.extend(entry.last());
    key
}

/// Below `parameters`: the name that a Salt master puts in place of `<<node_cluster>>`.
pub fn cluster_name_key() -> Key {
    Key::parse("_param:cluster_name")
}

/// A class name as the Salt master of this cluster writes it for a node.
pub fn fill_in_cluster(class: &str, cluster: &str) -> String {
    class.replace("<<node_cluster>>", cluster)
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
