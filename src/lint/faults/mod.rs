//! Resolves every view, and reports each fault once, where it can be fixed, with the nodes it breaks.
//!
//! `explained` drops the faults that follow from others, `blame` finds the place for each that is
//! left, `groups` joins those that are one thing to fix, and `describe` puts a group into words.

mod blame;
mod describe;
mod explained;
mod groups;
mod signature;

use rayon::prelude::*;

use self::describe::Suggestions;
use self::groups::{FaultGroup, FaultGroups};
use super::diagnostic::Diagnostic;
use crate::base::fault::Fault;
use crate::change::PathFilter;
use crate::resolve::{Hierarchy, View};

/// Looking for a close name costs a pass over all names, so only so many findings get one.
const MOST_SUGGESTIONS: usize = 200;

#[derive(Default)]
pub struct FaultFindings {
    pub reported: Vec<Diagnostic>,
    /// Those of read-only classes that break no node.
    pub harmless: Vec<Diagnostic>,
}

/// The faults of the model as a whole, and of the views that have a file under `paths`.
pub fn find(hierarchy: &Hierarchy, paths: PathFilter<'_>) -> FaultFindings {
    let groups = group_faults(hierarchy, paths);
    let describe = |(position, group): (usize, &FaultGroup<'_>)| {
        let suggestions =
            if position < MOST_SUGGESTIONS { Suggestions::Search } else { Suggestions::Skip };
        describe::describe(&hierarchy.model, group, suggestions)
    };
    let diagnostics: Vec<Diagnostic> = groups.par_iter().enumerate().map(describe).collect();

    let mut findings = FaultFindings::default();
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

fn group_faults<'h>(hierarchy: &'h Hierarchy, paths: PathFilter<'_>) -> Vec<FaultGroup<'h>> {
    let model = &hierarchy.model;
    // Values are resolved only in views that no larger view stands for.
    let mut resolved = Vec::new();
    let mut only_loaded = Vec::new();
    for view in hierarchy.views() {
        if !view.docs().any(|doc| paths.admits(&model[model.file_of(doc)])) {
            continue;
        }
        if hierarchy.is_top(view) && !model[view.root].is_standalone() {
            resolved.push(view);
        } else {
            only_loaded.push(view);
        }
    }

    let mut groups = FaultGroups::new(hierarchy);
    let mut add_view = |view: &'h View, faults: Vec<Fault>| {
        for fault in explained::without_consequences(model, faults) {
            groups.add(Some(view), fault);
        }
    };
    for (view, faults) in resolved.iter().zip(hierarchy.certain_faults(&resolved)) {
        add_view(view, faults);
    }
    for view in only_loaded {
        let certain = view.faults.iter().filter(|fault| hierarchy.is_certain(view, fault));
        add_view(view, certain.cloned().collect());
    }
    for fault in model.faults() {
        groups.add(None, fault.clone());
    }
    groups.finish()
}
