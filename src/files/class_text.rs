//! What the text of a file shows before there is a model. A class is told from other YAML without
//! parsing, so that one with a mistake still counts, and a large manifest costs little.

use crate::base::span::BOM;
use crate::base::wording;
use crate::syntax::yaml::{self, Flavor};

/// The sections but `environment`, which many other tools have too.
const CLASS_KEYS: [&str; 4] = ["classes", "applications", "parameters", "exports"];
/// A Kubernetes `StorageClass` has `parameters` too.
const MANIFEST_KEY: &str = "apiVersion";

/// An empty file is a class too.
pub fn may_be_class(text: &str) -> bool {
    content_lines(text).next().is_none() || has_section(text)
}

/// A misspelt section counts.
pub fn has_section(text: &str) -> bool {
    let Some(first) = content_lines(text).next() else { return false };
    if first.trim_start().starts_with('{') {
        return CLASS_KEYS.iter().any(|key| text.contains(key)) && !may_be_manifest(text);
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut found = false;
    for line in content_lines(text).filter(|line| indent(line) <= indent(first)) {
        let key = line.split(':').next().unwrap_or(line).trim_matches([' ', '\t', '"', '\'']);
        if key == MANIFEST_KEY {
            return false;
        }
        found = found
            || CLASS_KEYS.contains(&key)
            || (!key.starts_with('-') && wording::closest(key, CLASS_KEYS).is_some());
    }
    found
}

/// The item that a text starts with, if it is a list.
pub fn first_item(text: &str) -> Option<&str> {
    content_lines(text).next()?.trim().strip_prefix("- ")?.split_whitespace().next()
}

pub fn may_be_manifest(text: &str) -> bool {
    text.contains(MANIFEST_KEY)
}

/// The names under `classes`. A text that does not parse has none.
pub(super) fn includes(text: &str) -> Vec<String> {
    let Ok(root) = yaml::parse_one(text, Flavor::Plain) else { return Vec::new() };
    let items = root.field("classes").map_or(&[][..], |entry| entry.value.items());
    items.iter().filter_map(|item| item.as_str()).map(str::to_owned).collect()
}

fn content_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_content = |line: &&str| {
        let line = line.trim();
        !line.is_empty() && !line.starts_with(['#', '%']) && !line.starts_with("---")
    };
    text.strip_prefix(BOM).unwrap_or(text).lines().filter(is_content)
}
