//! What a question about a key that is set nowhere was meant to be.

use std::collections::BTreeSet;

use super::index::sites;
use super::question::KeyQuestion;
use super::section::{NameList, Section};
use super::similar_key::{longer_key, similar_key};
use crate::base::key::{Key, Pattern};
use crate::base::wording;
use crate::resolve::Hierarchy;

/// Never the question itself.
pub fn meant_key(hierarchy: &Hierarchy, question: &KeyQuestion) -> Option<String> {
    let written = question.to_string();
    let meant = match question.section {
        Section::Names(list) => similar_item(hierarchy, list, &written),
        Section::Other => None,
        Section::Parameters if !sites(hierarchy, &question.pattern).is_empty() => None,
        Section::Parameters => with_quotes(hierarchy, &written)
            .or_else(|| similar_key(hierarchy, &question.pattern))
            .or_else(|| similar_section(&written))
            .or_else(|| longer_key(hierarchy, &question.pattern)),
    };
    meant.filter(|meant| *meant != written)
}

/// A key that is spelt like the text, where some of the colons are in its names.
pub fn with_quotes(hierarchy: &Hierarchy, text: &str) -> Option<String> {
    let everything = Pattern::parse("*").ok()?;
    let mut pending = Vec::new();
    for site in sites(hierarchy, &everything) {
        pending.push((site.hit.key, site.hit.node));
    }
    while let Some((key, node)) = pending.pop() {
        match text.strip_prefix(&key.unquoted()) {
            Some("") => return Some(key.as_pattern_text()),
            Some(rest) if rest.starts_with(':') => {
                for entry in node.entries() {
                    pending.push((key.child(entry.name), &entry.value));
                }
            }
            _ => {}
        }
    }
    None
}

fn similar_section(written: &str) -> Option<String> {
    wording::closest(written, KeyQuestion::section_keys()).map(str::to_owned)
}

fn similar_item(hierarchy: &Hierarchy, list: NameList, written: &str) -> Option<String> {
    let (_, name) = written.split_once(':')?;
    let mut known = BTreeSet::new();
    for (_, document) in hierarchy.documents() {
        let items = list.written_in(&hierarchy.model, document);
        known.extend(items.iter().map(|item| item.name.as_str()));
    }
    if known.contains(name) {
        return None;
    }
    let meant = wording::closest(name, known)?;
    Some(list.key().join(&Key::parse(meant)).to_string())
}
