//! Finds what was probably meant by a key pattern that matches nothing.

use std::collections::BTreeSet;

use super::index::sites;
use crate::base::data::Name;
use crate::base::key::{Level, Pattern};
use crate::base::wording;
use crate::resolve::Hierarchy;

/// A pattern that is written almost like `pattern`, and that some document matches.
pub fn similar_key(hierarchy: &Hierarchy, pattern: &Pattern) -> Option<String> {
    let written = pattern.to_string();
    let mut candidates = Vec::new();
    candidates.extend(written.strip_prefix("parameters:").map(str::to_owned));
    if written.contains('.') {
        candidates.push(written.replace('.', ":"));
    }
    candidates.extend(respelt(hierarchy, pattern));
    candidates.into_iter().find(|candidate| is_set(hierarchy, candidate))
}

/// A key that ends as `pattern` does, for one whose first levels were forgotten.
pub fn longer_key(hierarchy: &Hierarchy, pattern: &Pattern) -> Option<String> {
    let anywhere = Pattern::parse(&format!("**:{pattern}")).ok()?;
    let found = sites(hierarchy, &anywhere);
    let shortest = found.iter().map(|site| &site.hit.key).min_by_key(|key| key.len())?;
    let candidate = shortest.to_string();
    is_set(hierarchy, &candidate).then_some(candidate)
}

/// The first of those two guesses that there is.
pub fn similar_or_longer(hierarchy: &Hierarchy, pattern: &Pattern) -> Option<String> {
    similar_key(hierarchy, pattern).or_else(|| longer_key(hierarchy, pattern))
}

fn is_set(hierarchy: &Hierarchy, written: &str) -> bool {
    Pattern::parse(written).is_ok_and(|pattern| !sites(hierarchy, &pattern).is_empty())
}

/// The pattern with each name that no document has at its level replaced by the closest one.
fn respelt(hierarchy: &Hierarchy, pattern: &Pattern) -> Option<String> {
    let written = pattern.to_string();
    let mut parts: Vec<&str> = written.split(':').collect();
    // A colon inside a selector divides no levels.
    if parts.len() != pattern.levels.len() {
        return None;
    }

    let mut parent = pattern.clone();
    parent.levels.clear();
    for (position, level) in pattern.levels.iter().enumerate() {
        let mut level = level.clone();
        if let Level::Name(name) = level {
            let names = names_below(hierarchy, &parent);
            if !names.contains(name.as_str())
                && let Some(meant) = wording::meant_name(name.as_str(), names.iter().copied())
            {
                parts[position] = meant;
                level = Level::Name(Name::new(meant));
            }
        }
        parent.levels.push(level);
    }
    Some(parts.join(":"))
}

/// The names of all keys right below the matches of a pattern.
pub fn names_below(hierarchy: &Hierarchy, parent: &Pattern) -> BTreeSet<&'static str> {
    let mut names = BTreeSet::new();
    for site in sites(hierarchy, parent) {
        for entry in site.hit.node.entries() {
            names.insert(entry.name.as_str());
        }
    }
    names
}
