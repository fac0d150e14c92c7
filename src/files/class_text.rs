//! Tells a class from other YAML by its top-level keys. The text is not parsed, so that a class
//! with a mistake still counts as one, and a large manifest costs little.

use crate::base::span::BOM;
use crate::base::wording;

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
        return CLASS_KEYS.iter().any(|key| text.contains(key)) && !text.contains(MANIFEST_KEY);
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

fn content_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_content = |line: &&str| {
        let line = line.trim();
        !line.is_empty() && !line.starts_with(['#', '%']) && !line.starts_with("---")
    };
    text.strip_prefix(BOM).unwrap_or(text).lines().filter(is_content)
}
