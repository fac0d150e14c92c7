//! `uses`: the places that set a key, read it, or include a class. Every file counts, also one
//! that no node has.

mod definitions;
mod includes;
mod paths;
mod references;
mod stored;

use std::collections::BTreeSet;

pub use includes::{IncludeChain, of_classes};
use rayon::prelude::*;

use super::question::KeyQuestion;
use super::section::{NameList, Section};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan, Place};
use crate::model::Model;
use crate::resolve::Hierarchy;

pub struct Usage {
    pub kind: UsageKind,
    pub manner: UsageManner,
    pub place: Place,
    /// The key or the class that the place names.
    pub subject: String,
    /// The nodes that have the place as a part of a layer.
    pub nodes: Vec<Name>,
    /// For an include, the ways that lead to its file.
    pub chains: Vec<IncludeChain>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum UsageKind {
    Sets,
    Reads,
    Includes,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum UsageManner {
    /// It names the key, something below it, or the class.
    Direct,
    /// It copies or reads a parent of the key, whole.
    Parent,
    /// Its name is put together, and may come out as the one that was asked for.
    Computed,
    /// A Salt master or Commodore gives it to the nodes that it makes.
    Generated,
    /// `~name` among the applications.
    Removal,
    /// A class mapping gives the class to the node.
    Mapping,
}

pub struct KeyUsages {
    pub usages: Vec<Usage>,
    /// The parameters that the question stands for.
    pub keys: BTreeSet<Key>,
}

impl Usage {
    fn new(hierarchy: &Hierarchy, kind: UsageKind, text: DocSpan, subject: String) -> Usage {
        let is_derived = hierarchy.model[text.doc].is_derived();
        Usage {
            kind,
            manner: if is_derived { UsageManner::Generated } else { UsageManner::Direct },
            place: hierarchy.model.place(text),
            subject,
            nodes: hierarchy.node_names([text.doc]),
            chains: Vec::new(),
        }
    }

    /// Whether it shows that the key or the class exists.
    pub fn is_certain(&self) -> bool {
        match self.manner {
            UsageManner::Computed => false,
            // Such a definition is listed only if it may give the key to one of its nodes.
            UsageManner::Parent => self.kind == UsageKind::Sets && !self.nodes.is_empty(),
            _ => true,
        }
    }
}

pub fn of_key(hierarchy: &Hierarchy, question: &KeyQuestion) -> KeyUsages {
    let mut keys = BTreeSet::new();
    let usages = match question.section {
        Section::Names(NameList::Classes) => {
            let mut classes = class_names(hierarchy);
            classes.retain(|class| question.admits(*class));
            // A file that no node has may include a class that does not exist.
            classes.extend(question.pattern.fixed_start().get(1).and_then(|own| own.as_name()));
            of_classes(hierarchy, &classes)
        }
        Section::Names(NameList::Applications) => applications(hierarchy, question),
        Section::Parameters | Section::Other => {
            let pattern = &question.pattern;
            let mut usages = definitions::find(hierarchy, pattern, &mut keys);
            if pattern.is_fixed() {
                keys.insert(pattern.fixed_start());
            }
            usages.extend(paths::find(hierarchy, pattern, &mut keys));
            usages.extend(references::find(hierarchy, pattern, &keys));
            usages
        }
    };
    KeyUsages { usages: tidy(&hierarchy.model, usages), keys }
}

/// The classes that exist, and those that are only included.
pub fn class_names(hierarchy: &Hierarchy) -> BTreeSet<Name> {
    let model = &hierarchy.model;
    let mut names: foldhash::HashSet<Name> = model.class_names().map(Name::new).collect();
    for view in hierarchy.views() {
        names.extend(view.looked_up_names(model));
    }
    names.into_iter().collect()
}

fn applications(hierarchy: &Hierarchy, question: &KeyQuestion) -> Vec<Usage> {
    let model = &hierarchy.model;
    let list = NameList::Applications;
    let mut usages = Vec::new();
    for doc in all_documents(model) {
        for item in list.written_in(model, &model[doc]) {
            if !question.admits(item.name) {
                continue;
            }
            let subject = list.key().child(item.name).to_string();
            let text = DocSpan { doc, span: item.span };
            let mut usage = Usage::new(hierarchy, UsageKind::Sets, text, subject);
            if item.is_removal {
                usage.manner = UsageManner::Removal;
            }
            usages.push(usage);
        }
    }
    usages
}

/// The derived nodes come last.
fn all_documents(model: &Model) -> Vec<DocId> {
    let files = model.ids(|_| true);
    files.par_iter().for_each(|&file| _ = model[file].parsed());
    let written = files.into_iter().flat_map(|file| model.documents(file));
    written.chain(model.derived_nodes()).collect()
}

/// In the order of the report. The branches of a template, and the nodes of one entry, share a place.
fn tidy(model: &Model, mut usages: Vec<Usage>) -> Vec<Usage> {
    let identity = |usage: &Usage| {
        let path = model[usage.place.file].path();
        (usage.kind, path, usage.place.span.start, usage.subject.clone(), usage.manner)
    };
    usages.sort_by_cached_key(identity);
    usages.dedup_by(|later, kept| {
        let is_same = identity(later) == identity(kept);
        if is_same {
            kept.nodes.append(&mut later.nodes);
            kept.chains.append(&mut later.chains);
        }
        is_same
    });
    for usage in &mut usages {
        usage.nodes.sort_unstable();
        usage.nodes.dedup();
    }
    usages
}
