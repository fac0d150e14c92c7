//! Where a model has the text that a `replace` step looks for, and whether it has the new one.

use super::Unmatched;
use super::subject::{Subject, SubjectPlace, in_documents};
use crate::analysis::index::{holds_text, sites};
use crate::analysis::quotation;
use crate::base::key::Pattern;
use crate::base::span::DocId;
use crate::change::lookups::Lookups;
use crate::resolve::Hierarchy;
use crate::rules::Replace;
use crate::syntax::yaml::Node;

pub fn old_text(hierarchy: &Hierarchy, lookups: &Lookups, step: &Replace) -> Subject {
    let key = step.within.as_ref().map(Pattern::fixed_start).unwrap_or_default();
    let name = format!("`{}`", quotation::text(&key, &step.text));
    let Some(within) = &step.within else {
        let docs = documents_with_match(hierarchy, lookups, step);
        if docs.is_empty() {
            return Subject::Missing(Unmatched::new(format!("no value holds {name}"), None));
        }
        return in_documents(name, docs);
    };

    let found = sites(hierarchy, within);
    if found.is_empty() {
        return Subject::MissingKey(within.clone());
    }
    let mut places = Vec::new();
    for site in found {
        if has_value(site.hit.node, |value| is_match(step, value)) {
            places.push(SubjectPlace { doc: site.doc, captures: site.hit.captures });
        }
    }
    if places.is_empty() {
        let message = format!("no value under `{within}` holds {name}");
        return Subject::Missing(Unmatched::new(message, None));
    }
    Subject::Found { name, places }
}

pub fn is_anywhere(hierarchy: &Hierarchy, lookups: &Lookups, new_text: &str) -> bool {
    if let Some(holders) = lookups.new_texts.holders_of(new_text) {
        return !holders.is_empty();
    }
    let mut trees = hierarchy.documents().filter_map(|(_, document)| document.data.as_ref());
    trees.any(|tree| has_value(tree, |value| holds_text(value, new_text)))
}

fn documents_with_match(hierarchy: &Hierarchy, lookups: &Lookups, step: &Replace) -> Vec<DocId> {
    let mut docs = Vec::new();
    if let Some(holders) = step.required_text().and_then(|text| lookups.old_texts.holders_of(text))
    {
        docs.extend(holders.iter().filter(|own| is_match(step, &own.node)).map(|own| own.doc));
        docs.dedup();
        return docs;
    }
    for (doc, document) in hierarchy.documents() {
        let data = document.data.as_ref();
        if data.is_some_and(|tree| has_value(tree, |value| is_match(step, value))) {
            docs.push(doc);
        }
    }
    docs
}

/// Only the values in force count, as they do for the step.
fn has_value(tree: &Node, fits: impl Fn(&Node) -> bool) -> bool {
    let mut found = false;
    tree.walk(&mut Vec::new(), &mut |_, value| found = found || fits(value));
    found
}

fn is_match(step: &Replace, value: &Node) -> bool {
    match value.as_str() {
        Some(string) => step.occurs_in(string),
        None => step.regex.is_none() && holds_text(value, &step.text),
    }
}
