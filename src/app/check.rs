//! `check`: lints each model, holds back the findings of an earlier revision, and makes safe fixes.

use foldhash::HashSet;

use super::revisions::SinceRevision;
use super::secrets::KeySlip;
use super::target::TargetModel;
use super::workspace::Schedule;
use super::{
    App, Completed, ModelResult, SecretSources, Unseen, catalogue, formula_revisions, hook,
    inline_ignores, notice, renames, revisions, unseen,
};
use crate::base::error::Result;
use crate::base::span::FileId;
use crate::change::PathFilter;
use crate::change::run::{self, LocatedMessage};
use crate::files::write::Lock;
use crate::lint::diagnostic::{Diagnostic, SharedCause};
use crate::lint::{self, Baseline, CheckRequest, Findings};
use crate::model::{DocKind, Model};
use crate::readers::Formulas;
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{self, BuiltIns, Rule};

/// Removing one copy of three, a block with duplicates of its own or a reader can leave more to fix.
const FIX_ROUNDS: usize = 10;

#[derive(Clone, Copy)]
pub enum FixMode {
    ReportOnly,
    /// Makes the fixes that are proven to change nothing for any node but its unused parameters.
    Fix,
}

/// All that `check` has found in one model, after any fixes.
pub struct CheckedModel<'a> {
    /// From the working folder.
    pub root: &'a str,
    pub model: &'a Model,
    /// The rules that were checked, beside the lints.
    pub rules: &'a [&'a Rule],
    pub findings: Findings,
    /// How many findings the fixes have removed.
    pub fixed: usize,
    pub unseen: Vec<Unseen>,
    pub extent: CheckExtent,
    /// The fixes that `--fix` has left out.
    pub skipped_fixes: Vec<LocatedMessage>,
    pub secrets: SecretSources<'a>,
}

/// How much of a model lies under the paths that were asked for.
#[derive(Default)]
pub struct CheckExtent {
    /// The writable files that some view has.
    pub files: usize,
    pub nodes: usize,
    /// How many of those have no file.
    pub derived_nodes: usize,
}

/// One state of a model, with its findings.
struct LintedState {
    hierarchy: Hierarchy,
    findings: Findings,
}

#[derive(Default)]
struct FixSummary {
    fixed: usize,
    /// In the last round.
    skipped: Vec<LocatedMessage>,
}

/// The revision of `--since`.
struct EarlierState {
    baseline: Baseline,
    /// What of it is out of sight.
    unseen: Vec<Unseen>,
}

pub fn check<Report: Send>(
    app: &App<'_>,
    mode: FixMode,
    to_report: impl Fn(CheckedModel<'_>) -> Report + Sync,
) -> Result<Vec<ModelResult<Report>>> {
    app.each_model(Schedule::Parallel, |target| {
        let lock = match mode {
            FixMode::ReportOnly => None,
            FixMode::Fix => Some(app.lock(target)?),
        };
        app.in_pool(|| check_model(app, target, lock.as_ref(), &to_report))
    })
}

/// With a lock, the safe fixes are made.
fn check_model<Report>(
    app: &App<'_>,
    target: &TargetModel,
    lock: Option<&Lock>,
    to_report: impl Fn(CheckedModel<'_>) -> Report,
) -> Result<Option<Completed<Report>>> {
    let project = app.settings(target)?;
    let (catalogue, model) = rayon::join(
        || catalogue::load(&project, &target.root, app.here(), BuiltIns::TurnedOn(&project)),
        || app.load(target, project.clone()),
    );
    let (catalogue, model) = (catalogue?, model?);
    if app.is_left_out(target, &model) {
        return Ok(None);
    }

    let fitted = rules::fit_to(&model, &catalogue::enabled(&catalogue, &project))?;
    let rules: Vec<&Rule> = fitted.iter().collect();
    let formulas = Formulas::default();
    let request = CheckRequest { rules: &rules, paths: target.filter(), formulas: &formulas };
    let (hierarchy, earlier) = open_states(model, request)?;
    let baseline = earlier.as_ref().map(|earlier| &earlier.baseline);
    let mut state = lint_state(hierarchy, request, baseline);
    let lint_again = || {
        let model = app.load(target, project.clone())?;
        Ok(lint_state(views_to_check(model, request), request, baseline))
    };
    let FixSummary { fixed, skipped } = match lock {
        Some(lock) => fix(&mut state, lock, lint_again)?,
        None => FixSummary::default(),
    };

    let LintedState { hierarchy, mut findings } = state;
    let new_names = renames::of_classes(&hierarchy.model, lint::missing_classes(&findings), None);
    lint::suggest_renamed(&hierarchy.model, &mut findings, &new_names);
    let mut unseen = unseen::in_model(&hierarchy);
    if app.is_hook() {
        let untracked = hook::untracked_files(&hierarchy.model)?;
        lint::add_untracked_includes(&hierarchy, &mut findings, &untracked, target.filter());
        unseen.extend(hook::unseen_pins(&hierarchy.model)?);
    }
    if let Some(earlier) = earlier {
        unseen.extend(earlier.unseen);
        app.release(earlier.baseline.hierarchy);
    }
    let told = files_with_faults(&findings);
    unseen.extend(unseen::broken_files(&hierarchy, None, |file| told.contains(&file)));
    unseen.extend(findings.blind_spots.drain(..).map(Unseen::Lint));

    let mut notices = notice::about_model(&hierarchy);
    notices.extend(formula_revisions::notice(&hierarchy.model, &formulas));
    notices.extend(inline_ignores::unknown(&hierarchy.model, &catalogue, target.filter()));
    let report = to_report(CheckedModel {
        root: &target.shown,
        model: &hierarchy.model,
        rules: &rules,
        secrets: secret_sources(&hierarchy, &rules, &findings),
        skipped_fixes: skipped,
        findings,
        fixed,
        unseen,
        extent: extent(&hierarchy, target.filter()),
    });
    app.release(hierarchy);
    Ok(Some(Completed { report, notices }))
}

/// The views of the model, and with `--since` those of the earlier revision.
fn open_states(
    model: Model,
    request: CheckRequest<'_>,
) -> Result<(Hierarchy, Option<EarlierState>)> {
    let Some(given) = &model.setup.project.since else {
        return Ok((views_to_check(model, request), None));
    };
    // Git works while the model is parsed.
    let (earlier, hierarchy) = rayon::join(
        || revisions::read_since(&model, given),
        || views_to_check(model.clone(), request),
    );
    let SinceRevision { at, unseen: of_merge_base } = earlier?;
    let mut unseen = unseen::in_revisions(&model, &at.gaps, &at.gaps.in_working_tree());
    let is_whole = unseen.is_empty();
    if !is_whole {
        unseen.push(Unseen::OldFaults);
    }
    unseen.extend(of_merge_base);
    let earlier = match lint::scope(&at.model, request.rules, request.paths) {
        Scope::All => hierarchy.after(at.model),
        scope => Hierarchy::new(at.model, scope),
    };
    let baseline = Baseline { hierarchy: earlier, is_whole };
    Ok((hierarchy, Some(EarlierState { baseline, unseen })))
}

fn views_to_check(model: Model, request: CheckRequest<'_>) -> Hierarchy {
    let scope = lint::scope(&model, request.rules, request.paths);
    Hierarchy::new(model, scope)
}

fn lint_state(
    hierarchy: Hierarchy,
    request: CheckRequest<'_>,
    baseline: Option<&Baseline>,
) -> LintedState {
    let findings = match baseline {
        Some(baseline) => lint::check_since(&hierarchy, request, baseline),
        None => lint::check(&hierarchy, request),
    };
    LintedState { hierarchy, findings }
}

/// A fault of a read-only file is reported at an include.
fn files_with_faults(findings: &Findings) -> HashSet<FileId> {
    let file_of = |finding: &Diagnostic| match finding.cause {
        Some(SharedCause::ReadOnlyFault(place)) => place.file,
        _ => finding.place.file,
    };
    findings.diagnostics.iter().map(file_of).collect()
}

/// Writes fixes until none is left. `state` is then what `lint_again` last found on the disk.
fn fix(
    state: &mut LintedState,
    lock: &Lock,
    lint_again: impl Fn() -> Result<LintedState>,
) -> Result<FixSummary> {
    let mut summary = FixSummary::default();
    for _ in 0..FIX_ROUNDS {
        let fixes = lint::fixes(&state.hierarchy.model, &state.findings.diagnostics);
        let outcome = run::apply_fixes(&state.hierarchy, fixes);
        summary.skipped = outcome.located_skips(&state.hierarchy.model);
        if outcome.verified.files().is_empty() {
            break;
        }
        outcome.verified.write(lock)?;

        let found_before = state.findings.diagnostics.len();
        *state = lint_again()?;
        // To remove a parameter can leave those unused that only it has read.
        let fewer = found_before.saturating_sub(state.findings.diagnostics.len());
        summary.fixed += fewer.max(outcome.applied.len());
    }
    Ok(summary)
}

/// Only what the check has read anyway, so that the check of one file stays quick.
fn secret_sources<'a>(
    hierarchy: &'a Hierarchy,
    rules: &[&'a Rule],
    findings: &Findings,
) -> SecretSources<'a> {
    let model = &hierarchy.model;
    let mut files: Vec<FileId> = model.iter().map(|(id, _)| id).collect();
    files.retain(|id| hierarchy.is_used(*id));
    let mut found_by = HashSet::default();
    let mut slips = Vec::new();
    for diagnostic in &findings.diagnostics {
        if let (Some(written), Some(meant)) = (&diagnostic.key, &diagnostic.meant_key) {
            slips.push(KeySlip { written: written.clone(), meant: meant.clone() });
        }
        found_by.insert(diagnostic.rule);
        files.push(diagnostic.place.file);
        files.extend(diagnostic.related.iter().map(|related| related.place.file));
    }
    found_by.extend(findings.rule_slips.iter().map(|notice| notice.rule));
    SecretSources {
        files: files.into_iter().map(|id| model.shared(id).clone()).collect(),
        hierarchies: vec![hierarchy],
        slips,
        rules: rules.iter().copied().filter(|rule| found_by.contains(&rule.id)).collect(),
        ..SecretSources::default()
    }
}

fn extent(hierarchy: &Hierarchy, paths: PathFilter<'_>) -> CheckExtent {
    let model = &hierarchy.model;
    let mut extent = CheckExtent::default();
    for (id, file) in model.iter() {
        if hierarchy.is_used(id) && file.is_writable() && paths.admits(file) {
            extent.files += 1;
        }
    }
    for node in hierarchy.nodes() {
        if paths.admits_view(model, node) {
            extent.nodes += 1;
            extent.derived_nodes += usize::from(node.kind == DocKind::Derived);
        }
    }
    extent
}
