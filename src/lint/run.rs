//! Runs the lints that are switched on, and the rules, side by side.

use std::cell::LazyCell;

use foldhash::HashSet;
use rayon::prelude::*;

use super::definition::{Check, LintedDocument};
use super::diagnostic::Diagnostic;
use super::faults::{self, FaultFindings};
use super::{Findings, LINTS, Lint, blind_spots, rules};
use crate::analysis::index::KeyTree;
use crate::base::data::Name;
use crate::base::span::FileId;
use crate::change::PathFilter;
use crate::model::Model;
use crate::readers::{CodeReaders, Formulas};
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{Rule, RuleOrigin};

const USUAL_BYTES_PER_NODE: usize = 16;

/// The views that a check of these paths needs.
pub fn scope(model: &Model, rules: &[&Rule], paths: PathFilter<'_>) -> Scope {
    let needs_every_view =
        |lint: &Lint| matches!(lint.check, Check::WholeModel(_) | Check::Code(_));
    if paths.admits_all()
        || rules.iter().any(|rule| rule.compares_nodes())
        || LINTS.iter().any(|lint| needs_every_view(lint) && lint.runs_in(model))
    {
        Scope::All
    } else {
        Scope::Around(model.ids(|file| paths.admits(file)))
    }
}

/// What is checked in each state of a model.
#[derive(Clone, Copy)]
pub struct CheckRequest<'a> {
    pub rules: &'a [&'a Rule],
    /// Reported are the findings under them, and the faults of the views that include or query them.
    pub paths: PathFilter<'a>,
    pub formulas: &'a Formulas,
}

/// The part of a model that may have new findings.
#[derive(Clone, Copy)]
pub(super) struct CheckedPart<'a> {
    /// Only these views are resolved, for their faults and for the built-in rules.
    pub views: &'a Hierarchy,
    /// The lints of single documents pass over these files. They are in ascending order.
    pub settled_files: &'a [FileId],
    /// Of the lints that compare with the whole model, only these need run.
    pub sought_lints: Option<&'a HashSet<&'static str>>,
}

impl CheckedPart<'_> {
    pub fn whole(hierarchy: &Hierarchy) -> CheckedPart<'_> {
        CheckedPart { views: hierarchy, settled_files: &[], sought_lints: None }
    }
}

pub fn check(hierarchy: &Hierarchy, request: CheckRequest<'_>) -> Findings {
    let new_tree = || KeyTree::new(hierarchy);
    let mut findings =
        find_at_each_place(hierarchy, CheckedPart::whole(hierarchy), request, new_tree);
    findings.diagnostics.retain(|diagnostic| !diagnostic.only_if_new);
    findings.joined(&hierarchy.model)
}

/// `new_tree` is asked only if a lint needs the keys.
pub(super) fn find_at_each_place<'h>(
    hierarchy: &'h Hierarchy,
    part: CheckedPart<'_>,
    request: CheckRequest<'_>,
    new_tree: impl Fn() -> KeyTree<'h> + Sync,
) -> Findings {
    let CheckRequest { rules, paths, formulas } = request;
    // To tell users that a part of their own rule matches nothing takes every view.
    let needs_all = |rule: &&Rule| rule.origin != RuleOrigin::BuiltIn || rule.compares_nodes();
    let for_rules = if rules.iter().any(needs_all) { hierarchy } else { part.views };
    let model = &hierarchy.model;
    let mut lints: Vec<&Lint> = LINTS.iter().filter(|lint| lint.runs_in(model)).collect();
    if let Some(sought) = part.sought_lints {
        lints.retain(|lint| !lint.compares_with_model() || sought.contains(lint.id));
    }
    let reads_code = lints.iter().any(|lint| matches!(lint.check, Check::Code(_)));
    let readers = reads_code.then(|| CodeReaders::new(hierarchy, formulas));

    // The lints of views and the rules each keep one thread busy for long, so each leads a half.
    let ((of_views, of_documents), (of_rules, faults)) = rayon::join(
        || {
            rayon::join(
                || check_views(hierarchy, &lints, readers.as_ref(), &new_tree),
                || check_documents(hierarchy, &lints, paths, part.settled_files),
            )
        },
        || {
            rayon::join(
                || rules::find(for_rules, rules, paths, formulas),
                || check_faults(part.views, &lints, paths),
            )
        },
    );

    // A fault that matters is reported wherever it lies; all else only in the files asked for.
    let mut reported = faults.reported;
    let mut read_only = Vec::new();
    let checked_nodes = LazyCell::new(|| {
        let node_files = model.iter().filter(|(_, file)| file.is_node() && paths.admits(file));
        node_files.map(|(_, file)| file.name).collect::<HashSet<Name>>()
    });
    for diagnostic in
        [faults.harmless, of_documents, of_views, of_rules.diagnostics].into_iter().flatten()
    {
        let file = &model[diagnostic.place.file];
        let is_of_checked_node = diagnostic.is_about_nodes
            && diagnostic.nodes.iter().any(|node| checked_nodes.contains(node));
        if !paths.admits(file) && !is_of_checked_node {
            continue;
        }
        if file.is_writable() {
            reported.push(diagnostic);
        } else {
            read_only.push(diagnostic);
        }
    }
    Findings {
        rule_slips: of_rules.slips,
        blind_spots: blind_spots::find(hierarchy, paths, readers.as_ref()),
        ..Findings::new(model, reported, &read_only)
    }
}

fn check_faults(hierarchy: &Hierarchy, lints: &[&Lint], paths: PathFilter<'_>) -> FaultFindings {
    if lints.iter().any(|lint| lint.reports_faults()) {
        faults::find(hierarchy, paths)
    } else {
        FaultFindings::default()
    }
}

fn check_documents(
    hierarchy: &Hierarchy,
    lints: &[&Lint],
    paths: PathFilter<'_>,
    settled: &[FileId],
) -> Vec<Diagnostic> {
    let mut files = hierarchy.model.ids(|file| paths.admits(file));
    files.retain(|&id| hierarchy.is_used(id) && settled.binary_search(&id).is_err());
    files.par_iter().flat_map_iter(|&id| check_file(hierarchy, lints, id)).collect()
}

fn check_file(hierarchy: &Hierarchy, lints: &[&Lint], id: FileId) -> Vec<Diagnostic> {
    let model = &hierarchy.model;
    let file = &model[id];
    let mut found = Vec::new();
    for doc in model.documents(id) {
        let document = &model[doc];
        let Some(root) = &document.root else { continue };
        let mut nodes = Vec::with_capacity(root.span.range().len() / USUAL_BYTES_PER_NODE);
        root.each_written(&mut |node| nodes.push(node));
        let linted = LintedDocument { hierarchy, file, doc, document, root, nodes: &nodes };
        for lint in lints {
            match lint.check {
                Check::ClassOrNode(_) if file.is_standalone() => {}
                Check::ClassOrNode(check) | Check::AnyDocument(check) => {
                    found.extend(check(&linted))
                }
                Check::Fault { .. }
                | Check::Views(_)
                | Check::Keys(_)
                | Check::WholeModel(_)
                | Check::Code(_) => {}
            }
        }
    }
    found
}

fn check_views<'h>(
    hierarchy: &'h Hierarchy,
    lints: &[&Lint],
    readers: Option<&CodeReaders<'_>>,
    new_tree: &(impl Fn() -> KeyTree<'h> + Sync),
) -> Vec<Diagnostic> {
    let run = |lint: &&Lint| match lint.check {
        Check::Views(check) | Check::WholeModel(check) => check(hierarchy),
        Check::Code(check) => readers.map(check).unwrap_or_default(),
        Check::Fault { .. } | Check::ClassOrNode(_) | Check::AnyDocument(_) | Check::Keys(_) => {
            Vec::new()
        }
    };
    let (of_keys, mut found): (_, Vec<Diagnostic>) = rayon::join(
        || check_keys(hierarchy, lints, new_tree),
        || lints.par_iter().flat_map_iter(run).collect(),
    );
    found.extend(of_keys);
    found
}

fn check_keys<'h>(
    hierarchy: &'h Hierarchy,
    lints: &[&Lint],
    new_tree: &impl Fn() -> KeyTree<'h>,
) -> Vec<Diagnostic> {
    let mut tree = None;
    let mut found = Vec::new();
    for lint in lints {
        if let Check::Keys(check) = lint.check {
            found.extend(check(hierarchy, tree.get_or_insert_with(new_tree)));
        }
    }
    found
}
