//! The places where a file lists classes: its `classes`, and the nodes under `reclass:storage`.

use std::sync::LazyLock;

use crate::base::key::{Key, Pattern};
use crate::model::Document;
use crate::syntax::yaml::{Node, search};

fn patterns<const N: usize>(texts: [&str; N]) -> Vec<Pattern> {
    texts.into_iter().flat_map(Pattern::parse).collect()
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

pub struct ClassList<'a> {
    /// From the root of the file.
    pub key: Key,
    pub items: &'a [Node],
    /// Under `reclass:storage`, where names are data and are never relative.
    pub stored: bool,
}

pub fn class_lists(part: &Document) -> Vec<ClassList<'_>> {
    if part.base.is_empty() || part.is_derived() {
        return Vec::new();
    }
    let own = part.section("classes").map(|classes| ClassList {
        key: Key::parse("classes"),
        items: classes.items(),
        stored: false,
    });
    let hits = part
        .data
        .iter()
        .flat_map(|data| CLASS_LISTS.iter().flat_map(|pattern| search::find(data, pattern, false)));
    own.into_iter()
        .chain(hits.map(|hit| ClassList {
            key: part.base.join(&hit.key),
            items: hit.node.items(),
            stored: true,
        }))
        .collect()
}
