//! Resolves every view, and reports each fault once, where it can be fixed, with the nodes it breaks.
//!
//! `explained` drops the faults that follow from others, `blame` finds the place for each that is
//! left, `groups` joins those that are one thing to fix, and `describe` puts a group into words.
//! `sites` adds the faults of Airship sites, which are known without resolving.
//! `open` does the last two for references that something out of sight might still define.

mod blame;
mod describe;
mod explained;
mod groups;
pub(super) mod open;
mod signature;
mod sites;

use foldhash::HashSet;
use rayon::prelude::*;

use self::describe::Suggestions;
use self::groups::{FaultGroup, FaultGroups};
use self::open::OpenGroups;
use super::diagnostic::Diagnostic;
use crate::base::data::Name;
use crate::base::fault::{Cause, Fault};
use crate::change::PathFilter;
use crate::resolve::{Hierarchy, View, ViewFaults};

/// Looking for a close name costs a pass over all names, so only so many findings get one.
const MOST_SUGGESTIONS: usize = 200;

#[derive(Default)]
pub struct FaultFindings {
    pub reported: Vec<Diagnostic>,
    /// Those of read-only classes that break no node.
    pub harmless: Vec<Diagnostic>,
}

/// What the answers to its queries cause in a node.
struct FaultsOfReader<'h> {
    view: &'h View,
    faults: Vec<Fault>,
}

/// The faults of the model as a whole, of the views that have a file under `paths`, and those that
/// such nodes may cause in the nodes that query them.
pub fn find(hierarchy: &Hierarchy, paths: PathFilter<'_>) -> FaultFindings {
    let mut open = OpenGroups::new(hierarchy);
    let groups = group_faults(hierarchy, paths, &mut open);
    let describe = |(position, group): (usize, &FaultGroup<'_>)| {
        let suggestions =
            if position < MOST_SUGGESTIONS { Suggestions::Search } else { Suggestions::Skip };
        describe::describe(hierarchy, group, suggestions)
    };
    let diagnostics: Vec<Diagnostic> = groups.par_iter().enumerate().map(describe).collect();

    let mut findings = FaultFindings { reported: open.finish(), harmless: Vec::new() };
    for (group, mut diagnostic) in groups.into_iter().zip(diagnostics) {
        diagnostic.nodes = group.nodes;
        if group.is_harmless {
            findings.harmless.push(diagnostic);
        } else {
            findings.reported.push(diagnostic);
        }
    }
    findings
}

fn group_faults<'h>(
    hierarchy: &'h Hierarchy,
    paths: PathFilter<'_>,
    open: &mut OpenGroups<'h>,
) -> Vec<FaultGroup<'h>> {
    let model = &hierarchy.model;
    // Values are resolved only in views that no larger view stands for.
    let mut resolved = Vec::new();
    let mut only_loaded = Vec::new();
    let mut outside = Vec::new();
    for view in hierarchy.views().iter().filter(|view| view.member.is_none()) {
        if !paths.admits_view(model, view) {
            outside.push(view);
        } else if hierarchy.is_top(view) && !model[view.root].is_standalone() {
            resolved.push(view);
        } else {
            only_loaded.push(view);
        }
    }

    let mut groups = FaultGroups::new(hierarchy);
    let mut add_view = |view: &'h View, faults: ViewFaults| {
        let unexplained = explained::without_consequences(model, faults);
        open.add_node(view, &unexplained.open);
        for fault in unexplained.certain {
            groups.add(Some(view), fault);
        }
    };
    for (view, faults) in resolved.iter().zip(hierarchy.faults(&resolved)) {
        add_view(view, faults);
    }
    for FaultsOfReader { view, faults } in faults_of_readers(hierarchy, &resolved, outside) {
        add_view(view, ViewFaults::only_certain(faults));
    }
    for view in only_loaded {
        let certain = view.faults.iter().filter(|fault| hierarchy.is_certain(view, fault));
        add_view(view, ViewFaults::only_certain(certain.cloned().collect()));
    }
    sites::add_faults(hierarchy, paths, &mut groups);
    for fault in model.faults() {
        groups.add(None, fault.clone());
    }
    for missing in &model.derivation().missing_classes {
        let place = blame::in_entry(model, missing);
        if paths.admits(model.file(place.doc)) {
            groups.add(None, Fault::new(place, Cause::ClassNotFound(missing.class)));
        }
    }
    groups.finish()
}

/// For the `others` that query the nodes among `checked`.
fn faults_of_readers<'h>(
    hierarchy: &'h Hierarchy,
    checked: &[&View],
    mut others: Vec<&'h View>,
) -> Vec<FaultsOfReader<'h>> {
    others.retain(|view| hierarchy.reads_other_nodes(view));
    if others.is_empty() || !checked.iter().any(|view| view.is_node()) {
        return Vec::new();
    }
    let model = &hierarchy.model;
    let nodes = checked.iter().filter(|view| view.is_node());
    let names: HashSet<Name> = nodes.map(|view| view.name).collect();
    let all_names: HashSet<Name> = model.nodes().map(|node| model[node].name).collect();
    let is_another_node = |name: Name| all_names.contains(&name) && !names.contains(&name);
    let blames_another_node = |fault: &Fault| match &fault.cause {
        Cause::Query { node, .. } => is_another_node(*node),
        // An answer has the exports of each node under its name.
        Cause::Unresolved { path, .. } => {
            let levels = || path.iter().filter_map(|level| level.as_name());
            levels().any(is_another_node) && !levels().any(|name| names.contains(&name))
        }
        _ => false,
    };

    let mut found = Vec::new();
    for (view, faults) in others.iter().zip(hierarchy.certain_faults(&others)) {
        let mut faults = hierarchy.due_to_queries(view, faults);
        faults.retain(|fault| !blames_another_node(fault));
        found.push(FaultsOfReader { view, faults });
    }
    found
}
