//! Runs the lints that are switched on, and the rules, side by side.

use std::cell::LazyCell;

use foldhash::HashSet;
use rayon::prelude::*;

use super::definition::{Check, LintedDocument};
use super::diagnostic::Diagnostic;
use super::faults::{self, FaultFindings};
use super::since::{self, Baseline};
use super::{Findings, LINTS, Lint, blind_spots, causes, consequences, rules};
use crate::analysis::index::KeyTree;
use crate::base::data::Name;
use crate::base::span::FileId;
use crate::change::PathFilter;
use crate::model::Model;
use crate::readers::{CodeReaders, Formulas};
use crate::resolve::{Hierarchy, Scope};
use crate::rules::Rule;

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

/// With `paths`: the findings under them, and the faults of the views that include or query them.
pub fn check(
    hierarchy: &Hierarchy,
    rules: &[&Rule],
    paths: PathFilter<'_>,
    formulas: &Formulas,
) -> Findings {
    let mut findings = find_at_each_place(hierarchy, rules, paths, formulas);
    findings.diagnostics.retain(|diagnostic| !diagnostic.only_if_new);
    findings.joined(&hierarchy.model)
}

/// The same, without what an earlier revision had too.
pub fn check_since(
    hierarchy: &Hierarchy,
    rules: &[&Rule],
    paths: PathFilter<'_>,
    formulas: &Formulas,
    baseline: &Baseline,
) -> Findings {
    let model = &hierarchy.model;
    let mut findings = find_at_each_place(hierarchy, rules, paths, formulas);
    let mut old = since::take_old(hierarchy, &mut findings.diagnostics, baseline);
    old.retain(|diagnostic| !diagnostic.only_if_new);
    consequences::merge_open_into_slips(model, &mut old);
    findings.held_back = causes::join(old).len();

    let lost = since::lost_definitions(hierarchy, paths, baseline);
    findings.diagnostics.extend(Findings::new(model, lost, &[]).diagnostics);
    findings.joined(model)
}

pub(super) fn find_at_each_place(
    hierarchy: &Hierarchy,
    rules: &[&Rule],
    paths: PathFilter<'_>,
    formulas: &Formulas,
) -> Findings {
    let model = &hierarchy.model;
    let lints: Vec<&Lint> = LINTS.iter().filter(|lint| lint.runs_in(model)).collect();
    let reads_code = lints.iter().any(|lint| matches!(lint.check, Check::Code(_)));
    let readers = reads_code.then(|| CodeReaders::new(hierarchy, formulas));

    let ((faults, of_documents), (of_views, of_rules)) = rayon::join(
        || {
            rayon::join(
                || check_faults(hierarchy, &lints, paths),
                || check_documents(hierarchy, &lints, paths),
            )
        },
        || {
            rayon::join(
                || check_views(hierarchy, &lints, readers.as_ref()),
                || rules::find(hierarchy, rules, paths, formulas),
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
) -> Vec<Diagnostic> {
    let mut files = hierarchy.model.ids(|file| paths.admits(file));
    files.retain(|&id| hierarchy.is_used(id));
    files.par_iter().flat_map_iter(|&id| check_file(hierarchy, lints, id)).collect()
}

fn check_file(hierarchy: &Hierarchy, lints: &[&Lint], id: FileId) -> Vec<Diagnostic> {
    let model = &hierarchy.model;
    let file = &model[id];
    let mut found = Vec::new();
    for doc in model.documents(id) {
        let document = &model[doc];
        let Some(root) = &document.root else { continue };
        let linted = LintedDocument { hierarchy, file, doc, document, root };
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

fn check_views(
    hierarchy: &Hierarchy,
    lints: &[&Lint],
    readers: Option<&CodeReaders<'_>>,
) -> Vec<Diagnostic> {
    let run = |lint: &&Lint| match lint.check {
        Check::Views(check) | Check::WholeModel(check) => check(hierarchy),
        Check::Code(check) => readers.map(check).unwrap_or_default(),
        Check::Fault { .. } | Check::ClassOrNode(_) | Check::AnyDocument(_) | Check::Keys(_) => {
            Vec::new()
        }
    };
    let (of_keys, mut found): (_, Vec<Diagnostic>) = rayon::join(
        || check_keys(hierarchy, lints),
        || lints.par_iter().flat_map_iter(run).collect(),
    );
    found.extend(of_keys);
    found
}

fn check_keys(hierarchy: &Hierarchy, lints: &[&Lint]) -> Vec<Diagnostic> {
    let mut tree = None;
    let mut found = Vec::new();
    for lint in lints {
        if let Check::Keys(check) = lint.check {
            found.extend(check(hierarchy, tree.get_or_insert_with(|| KeyTree::new(hierarchy))));
        }
    }
    found
}
