//! Turns the open references of nodes into findings: one for each place, name and cluster.

use foldhash::HashMap;
use rayon::prelude::*;

use super::blame;
use crate::analysis::open_references::UnseenSources;
use crate::base::data::Name;
use crate::base::fault::Fault;
use crate::base::grouping::OrderedMap;
use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::base::wording;
use crate::lint::diagnostic::{Diagnostic, Help, SharedCause, note_node};
use crate::lint::lints::open_reference::{self, Definer, LINT};
use crate::model::Model;
use crate::resolve::{Hierarchy, View, cluster_of_node};

/// Looking for a class that defines a key costs a pass over all files, so only so many keys get one.
const MOST_SEARCHED_KEYS: usize = 500;

#[derive(Clone, PartialEq, Eq, Hash)]
struct OpenSignature {
    /// Where it is reported.
    place: DocSpan,
    key: Key,
    cluster: Option<Name>,
    /// Something out of sight may well define it.
    is_doubtful: bool,
}

struct OpenGroup {
    reader: DocSpan,
    nodes: Vec<Name>,
}

pub struct OpenGroups<'h> {
    hierarchy: &'h Hierarchy,
    groups: OrderedMap<OpenSignature, OpenGroup>,
}

impl<'h> OpenGroups<'h> {
    pub fn new(hierarchy: &'h Hierarchy) -> OpenGroups<'h> {
        OpenGroups { hierarchy, groups: OrderedMap::default() }
    }

    /// The doubtful ones are kept only for a comparison with an earlier revision.
    pub fn add_node(&mut self, node: &View, faults: &[Fault]) {
        let model = &self.hierarchy.model;
        if faults.is_empty() {
            return;
        }
        let sources = UnseenSources::of(model, node);
        let cluster = cluster_of_node(model, node);
        for fault in faults {
            let Some(key) = fault.missing_key() else { continue };
            let is_doubtful = sources.may_well_define(key);
            if is_doubtful && model.setup.project.since.is_none() {
                continue;
            }
            let place = blame::in_node(self.hierarchy, node, fault);
            self.add(OpenSignature { place, key: key.clone(), cluster, is_doubtful }, fault, node);
        }
    }

    /// For a reference whose definition a class has lost, where no node has that class.
    pub fn add_class(&mut self, class: &View, fault: &Fault) {
        let model = &self.hierarchy.model;
        let Some(key) = fault.missing_key() else { return };
        let place = blame::nearest_writable(model, class, fault.place).unwrap_or(fault.place);
        let cluster = cluster_of_node(model, class);
        self.add(
            OpenSignature { place, key: key.clone(), cluster, is_doubtful: true },
            fault,
            class,
        );
    }

    fn add(&mut self, signature: OpenSignature, fault: &Fault, view: &View) {
        let empty = OpenGroup { reader: fault.place, nodes: Vec::new() };
        note_node(&mut self.groups.entry(signature).or_insert(empty).nodes, view);
    }

    /// They have no help yet, since most of them may turn out not to be new.
    pub fn finish(self) -> Vec<Diagnostic> {
        let model = &self.hierarchy.model;
        self.groups
            .into_iter()
            .map(|(signature, group)| describe(model, signature, group))
            .collect()
    }
}

fn describe(model: &Model, signature: OpenSignature, group: OpenGroup) -> Diagnostic {
    let OpenSignature { place, key, cluster, is_doubtful } = signature;
    let mut message =
        format!("nothing in sight defines `${{{}}}`", wording::brief(&key.to_string()));
    if let Some(cluster) = cluster {
        message += &format!(" in cluster `{cluster}`");
    }
    let read_only_reader = group.reader.doc.file().filter(|_| group.reader != place);
    if let Some(reader) = read_only_reader {
        message += &format!(", and {} reads it", model.shown(reader));
    }

    let mut finding = LINT.finding(model.place(place), message).about(key);
    if read_only_reader.is_some() {
        finding = finding.related(model.place(group.reader), "it is read here");
    }
    let cause = Some(SharedCause::Key { cluster, read_only_reader });
    Diagnostic { nodes: group.nodes, cause, only_if_new: is_doubtful, ..finding }
}

/// Gives each finding of an open reference a class that does define its key.
pub fn add_help(model: &Model, diagnostics: &mut [Diagnostic]) {
    let open = diagnostics.iter().filter(|diagnostic| LINT.has_found(diagnostic));
    let mut keys: Vec<Key> = open.filter_map(|diagnostic| diagnostic.key.clone()).collect();
    keys.sort_unstable();
    keys.dedup();
    keys.truncate(MOST_SEARCHED_KEYS);
    let search = |key: Key| (key.clone(), open_reference::definers(model, &key));
    let definers: HashMap<Key, Vec<Definer>> = keys.into_par_iter().map(search).collect();

    for diagnostic in diagnostics {
        if LINT.has_found(diagnostic)
            && let Some(SharedCause::Key { cluster, .. }) = diagnostic.cause
        {
            diagnostic.help =
                Some(match diagnostic.key.as_ref().and_then(|key| definers.get(key)) {
                    Some(classes) => open_reference::advise(classes, cluster),
                    None => Help::Advice(open_reference::ADVICE.to_owned()),
                });
        }
    }
}
