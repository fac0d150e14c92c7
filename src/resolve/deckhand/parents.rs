//! Finds the parent of each document, what replaces it, and which document each name stands for.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::site::RenderedSite;
use crate::base::data::{Name, Value};
use crate::base::fault::{Cause, DocumentName, Limit, SiteMistake};
use crate::base::key::Key;
use crate::base::limits;
use crate::base::span::DocSpan;
use crate::files::airship::GLOBAL_FOLDER;
use crate::model::Model;
use crate::model::deckhand::{Header, ParentSelector, SiteFiles, data_key, kind_of};

const POLICY_KIND: &str = "deckhand/LayeringPolicy";

/// The position of each layer, from the top.
type LayerRanks = HashMap<Name, usize>;

struct ParentFinder<'a> {
    model: &'a Model,
    ranks: LayerRanks,
    /// The documents that have a layer, by each label with its value as text.
    by_label: HashMap<(Name, String), Vec<usize>>,
}

pub(super) fn find(model: &Model, site: &mut RenderedSite, files: &SiteFiles) {
    let policy = find_policy(model, site);
    let lacks_global = files.empty_folders.contains(&Name::new(GLOBAL_FOLDER));
    if files.has_other_repositories || (lacks_global && policy.is_none()) {
        site.absent_folders.clone_from(&files.empty_folders);
    }
    let ranks = match policy {
        Some(policy) => ranks_of_policy(site, policy),
        None => ranks_without_policy(site, files),
    };

    mark_copies(model, site);
    let mut finder = ParentFinder { model, ranks, by_label: HashMap::default() };
    for (position, document) in site.documents.iter().enumerate() {
        if finder.rank(&document.header).is_some() && !document.is_duplicate {
            for (name, value) in document.header.labels.entries() {
                finder.by_label.entry((*name, value.python())).or_default().push(position);
            }
        }
    }
    for position in 0..site.documents.len() {
        if !site.documents[position].is_duplicate {
            finder.link(site, position);
        }
    }
    name_sources(model, site);
}

/// Deckhand takes the first.
fn find_policy(model: &Model, site: &mut RenderedSite) -> Option<usize> {
    let mut first = None;
    for position in 0..site.documents.len() {
        let header = site.documents[position].header.clone();
        if kind_of(header.name.schema) != POLICY_KIND {
            continue;
        }
        let policy = *first.get_or_insert(position);
        if site.documents[policy].header.name != header.name {
            let mistake = SiteMistake::SecondPolicy { first: location(model, site, policy) };
            site.report_mistake(position, header.name_span, mistake);
        }
    }
    first
}

fn ranks_of_policy(site: &mut RenderedSite, policy: usize) -> LayerRanks {
    let header = site.documents[policy].header.clone();
    let order = header.data.as_ref().and_then(|data| data.field("layerOrder"));
    let layers = order.map_or(&[][..], |order| order.value.items());
    let mut ranks = LayerRanks::default();
    if layers.len() > limits::INCLUDE_DEPTH {
        site.report(policy, header.name_span, Key::default(), Cause::Limit(Limit::Layers));
        return ranks;
    }
    for (rank, layer) in layers.iter().enumerate() {
        ranks.entry(Name::new(&layer.to_value().python())).or_insert(rank);
    }
    ranks
}

/// The layers are taken to be in the order in which the folders bring them.
fn ranks_without_policy(site: &mut RenderedSite, files: &SiteFiles) -> LayerRanks {
    let definition = site.documents.iter().position(|own| own.doc == files.definition);
    if let Some(position) = definition
        && site.absent_folders.is_empty()
    {
        let span = site.documents[position].header.name_span;
        site.report_mistake(position, span, SiteMistake::NoPolicy);
    }
    let mut ranks = LayerRanks::default();
    for layer in site.documents.iter().filter_map(|own| own.header.layer) {
        let next = ranks.len().min(limits::INCLUDE_DEPTH);
        ranks.entry(layer).or_insert(next);
    }
    ranks
}

fn location(model: &Model, site: &RenderedSite, position: usize) -> String {
    let document = &site.documents[position];
    model.locate_in(DocSpan { doc: document.doc, span: document.header.name_span })
}

/// Both documents fail, and the finding is at the later.
fn mark_duplicate(model: &Model, site: &mut RenderedSite, position: usize, first: usize) {
    let header = site.documents[position].header.clone();
    let mistake =
        SiteMistake::DefinedTwice { name: header.name, first: location(model, site, first) };
    site.report_mistake(position, header.name_span, mistake);
    site.documents[position].is_duplicate = true;
    let fault = site.documents[position].faults.last().cloned();
    site.documents[first].faults.extend(fault);
}

/// Of two documents with one name in one layer, the later has no part in the site.
fn mark_copies(model: &Model, site: &mut RenderedSite) {
    let mut seen = HashMap::default();
    for position in 0..site.documents.len() {
        let header = &site.documents[position].header;
        let first = *seen.entry((header.name, header.layer)).or_insert(position);
        if first != position {
            mark_duplicate(model, site, position, first);
        }
    }
}

/// Besides its replacement, no document may have the name of another.
fn name_sources(model: &Model, site: &mut RenderedSite) {
    let mut originals: HashMap<DocumentName, usize> = HashMap::default();
    for position in 0..site.documents.len() {
        let document = &site.documents[position];
        let is_replacement = document
            .parent
            .is_some_and(|parent| site.documents[parent].replaced_by == Some(position));
        if document.is_duplicate || is_replacement {
            continue;
        }
        match originals.entry(document.header.name) {
            Entry::Vacant(free) => _ = free.insert(position),
            // One that was meant as a replacement has a fault that says why it is none.
            Entry::Occupied(_) if document.header.replacement.is_some() => {
                site.documents[position].is_duplicate = true;
            }
            Entry::Occupied(first) => mark_duplicate(model, site, position, *first.get()),
        }
    }
    for (position, document) in site.documents.iter().enumerate() {
        if !document.header.is_abstract && !document.is_duplicate {
            site.sources.insert(document.header.name, document.replaced_by.unwrap_or(position));
        }
    }
}

impl ParentFinder<'_> {
    fn rank(&self, header: &Header) -> Option<usize> {
        self.ranks.get(&header.layer?).copied()
    }

    fn link(&self, site: &mut RenderedSite, position: usize) {
        let header = site.documents[position].header.clone();
        if let Some(layer) = header.layer.filter(|layer| !self.ranks.contains_key(layer)) {
            return site.report_mistake(
                position,
                header.layer_span,
                SiteMistake::UnknownLayer(layer),
            );
        }
        let Some(selector) = &header.selector else {
            if let Some(span) = header.replacement {
                site.report_mistake(position, span, SiteMistake::NothingToReplace);
            } else if let Some(action) = header.actions.first() {
                site.report_mistake(position, action.path.span, SiteMistake::NoSelector);
            }
            return;
        };
        let parent = match self.select(site, position, selector) {
            Ok(parent) => parent,
            Err(mistake @ SiteMistake::AbsentFolder(_)) => {
                return site.report(position, selector.span, data_key(), Cause::Site(mistake));
            }
            Err(mistake) => return site.report_mistake(position, selector.span, mistake),
        };
        site.documents[position].parent = Some(parent);
        if header.actions.is_empty() {
            site.report_mistake(position, selector.span, SiteMistake::NoActions);
        }
        if let Some(span) = header.replacement {
            let replaced = &site.documents[parent];
            if replaced.header.name != header.name {
                let name = replaced.header.name.name;
                site.report_mistake(position, span, SiteMistake::ReplacesOtherName(name));
            } else if replaced.header.replacement.is_some() {
                site.report_mistake(position, span, SiteMistake::ReplacesReplacement);
            } else if let Some(first) = replaced.replaced_by {
                mark_duplicate(self.model, site, position, first);
            } else {
                site.documents[parent].replaced_by = Some(position);
            }
        }
    }

    /// Deckhand fails on any document that has the labels and cannot be the parent, and on two in
    /// one layer even if a lower layer has a third.
    fn select(
        &self,
        site: &RenderedSite,
        child: usize,
        selector: &ParentSelector,
    ) -> Result<usize, SiteMistake> {
        let header = &site.documents[child].header;
        let Some(own_rank) = self.rank(header) else {
            return Err(SiteMistake::BadField { field: "layer", expected: "given" });
        };
        let with_label = |(name, value): &(Name, Value)| {
            self.by_label.get(&(*name, value.python())).map_or(&[][..], Vec::as_slice)
        };
        let fewest = selector.labels.entries().iter().map(with_label).min_by_key(|own| own.len());
        let locate = |position: usize| location(self.model, site, position);

        let mut by_rank: HashMap<usize, usize> = HashMap::default();
        for &candidate in fewest.unwrap_or_default() {
            let other = &site.documents[candidate].header;
            let (Some(rank), Some(layer)) = (self.rank(other), other.layer) else { continue };
            if candidate == child || !selector.selects(other) {
                continue;
            }
            if other.name.schema != header.name.schema {
                let schema = other.name.schema;
                return Err(SiteMistake::ParentOfOtherSchema { schema, parent: locate(candidate) });
            }
            if rank >= own_rank {
                return Err(SiteMistake::ParentNotAbove { layer, parent: locate(candidate) });
            }
            if let Some(first) = by_rank.insert(rank, candidate) {
                return Err(SiteMistake::SeveralParents {
                    one: locate(first),
                    other: locate(candidate),
                });
            }
        }
        match (by_rank.into_iter().max(), site.absent_folders.first()) {
            (Some((_, parent)), _) => Ok(parent),
            (None, Some(&folder)) => Err(SiteMistake::AbsentFolder(folder)),
            (None, None) if header.replacement.is_some() => Err(SiteMistake::NothingToReplace),
            (None, None) => Err(SiteMistake::NoParent),
        }
    }
}
