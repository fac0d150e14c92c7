//! Finds the entries from which a Salt master makes parameters, as files write them.

use crate::analysis::index::{Site, sites};
use crate::base::key::Pattern;
use crate::base::span::{DocId, DocSpan};
use crate::model::Model;
use crate::model::salt::storage::{self, ParamEntry};
use crate::resolve::Hierarchy;
use crate::syntax::yaml::search::Hit;

pub struct EntrySite<'m> {
    pub entry: ParamEntry,
    pub site: Site<'m>,
}

/// Every entry that some view has, and every key inside one.
pub fn written_entries(hierarchy: &Hierarchy) -> Vec<EntrySite<'_>> {
    let mut found = Vec::new();
    for pattern in storage::PARAMS.iter() {
        for site in sites(hierarchy, pattern) {
            add_with_inner_keys(&hierarchy.model, site, &mut found);
        }
    }
    found
}

fn add_with_inner_keys<'m>(model: &Model, site: Site<'m>, found: &mut Vec<EntrySite<'m>>) {
    let Some(entry) = ParamEntry::at(&site.hit.key) else { return };
    let doc = site.doc;
    for inner in site.hit.node.entries() {
        let hit = Hit {
            key: site.hit.key.child(inner.name),
            captures: site.hit.captures.clone(),
            entry: Some(inner),
            node: &inner.value,
            uncertain: site.hit.uncertain,
        };
        let place = DocSpan { doc, span: hit.span(model.text(doc)) };
        add_with_inner_keys(model, Site { doc, hit, place }, found);
    }
    found.push(EntrySite { entry, site });
}

/// The entries that give nodes a key which the pattern matches, whether those are in sight or not.
/// The captures are those of that key.
pub fn sites_of_param<'m>(hierarchy: &'m Hierarchy, pattern: &Pattern) -> Vec<Site<'m>> {
    let mut found = Vec::new();
    if !storage::may_match_param(pattern) {
        return found;
    }
    for EntrySite { entry, mut site } in written_entries(hierarchy) {
        if let Some(captures) = pattern.captures(&entry.param()) {
            site.hit.captures = captures;
            found.push(site);
        }
    }
    found
}

/// The documents with a reference in the place of a parent of entries. It may supply any entry.
pub fn docs_with_supplied_entries(hierarchy: &Hierarchy) -> Vec<DocId> {
    let mut docs = Vec::new();
    for pattern in storage::PARAMS.iter() {
        let mut parent = pattern.parent();
        while !parent.levels.is_empty() {
            for site in sites(hierarchy, &parent) {
                if site.hit.node.template().is_some() {
                    docs.push(site.doc);
                }
            }
            parent = parent.parent();
        }
    }
    docs
}
