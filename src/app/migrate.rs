//! The commands that edit: for each model, plan and prove all edits in memory, and then commit them.

use std::path::Path;

use super::target::TargetModel;
use super::workspace::Schedule;
use super::{
    App, Completed, ModelResult, MvTask, Notice, SecretSources, Unseen, catalogue,
    formula_revisions, inline_ignores, moved_in_templates, notice, unseen,
};
use crate::base::error::Result;
use crate::change::run::{self, Options, Outcome, Proposal, Purpose};
use crate::change::{PathFilter, new_files};
use crate::config::{Globs, Project};
use crate::files::discover;
use crate::files::write::Lock;
use crate::readers::Formulas;
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{self, BuiltIns, Catalogue, Rule, Step};

pub struct MigrateRequest<'a> {
    pub task: MigrationTask<'a>,
    pub mode: WriteMode,
    pub accepts_changes: bool,
    /// Asked whether to accept each group of proven edits. Without it, all are accepted.
    pub ask: Option<&'a (dyn Fn(Question<'_>) -> bool + Sync)>,
}

/// A group of proven edits that the user may accept or decline.
pub struct Question<'a> {
    pub proposal: &'a Proposal<'a>,
    pub secrets: SecretSources<'a>,
}

#[derive(Clone, Copy)]
pub enum MigrationTask<'a> {
    /// The rules that each model's settings choose.
    Rules,
    Mv(&'a MvTask),
    /// The rule of `set`, `rm` or `hoist`. The paths on the command line become its `paths`.
    Edit(&'a Rule),
}

#[derive(Clone, Copy)]
pub enum WriteMode {
    DryRun,
    Write,
}

/// What a migration did in one model, or would do.
pub struct MigratedModel<'a> {
    /// From the working folder.
    pub root: &'a str,
    /// The model as it was before.
    pub hierarchy: &'a Hierarchy,
    pub outcome: Outcome,
    /// Whether any file was written.
    pub written: bool,
    pub unseen: Vec<Unseen>,
    /// The folder at which the paths in a patch must start.
    pub patch_base: &'a Path,
    pub secrets: SecretSources<'a>,
}

pub fn migrate<Report: Send>(
    app: &App<'_>,
    request: &MigrateRequest<'_>,
    to_report: impl Fn(MigratedModel<'_>) -> Report + Sync,
) -> Result<Vec<ModelResult<Report>>> {
    // Questions about several models must not be mixed.
    let schedule = if request.ask.is_some() { Schedule::OneByOne } else { Schedule::Parallel };
    app.each_model(schedule, |target| match request.task {
        MigrationTask::Rules => migrate_model(app, target, request, &to_report),
        MigrationTask::Mv(_) => {
            // A new name is of no use in just a part of a model.
            migrate_model(app, &target.whole(), request, &to_report)
        }
        MigrationTask::Edit(rule) => {
            let mut rule = rule.clone();
            for step in &mut rule.steps {
                step.paths = Globs::of_paths(&target.paths);
            }
            let request = MigrateRequest { task: MigrationTask::Edit(&rule), ..*request };
            migrate_model(app, &target.whole(), &request, &to_report)
        }
    })
}

fn migrate_model<Report: Send>(
    app: &App<'_>,
    target: &TargetModel,
    request: &MigrateRequest<'_>,
    to_report: impl Fn(MigratedModel<'_>) -> Report + Sync,
) -> Result<Option<Completed<Report>>> {
    let project = app.settings(target)?;
    // `select` narrows only what is checked.
    let without_select = Project { select: Vec::new(), ..project.clone() };
    let built_ins = match request.task {
        MigrationTask::Rules if project.rule.is_empty() => BuiltIns::TurnedOn(&without_select),
        _ => BuiltIns::Only(&project.rule),
    };
    let catalogue = catalogue::load(&project, &target.root, app.here(), built_ins)?;
    let chosen = match request.task {
        MigrationTask::Rules => chosen_rules(&catalogue, &without_select),
        MigrationTask::Mv(task) => vec![task.rule()],
        MigrationTask::Edit(rule) => vec![rule],
    };
    // The lock comes before the reading, so that the plan starts from what another run has left.
    let lock = match request.mode {
        WriteMode::DryRun => {
            app.check_journal(target)?;
            None
        }
        WriteMode::Write => Some(app.lock(target)?),
    };

    app.in_pool(|| {
        let model = app.load(target, project)?;
        if app.is_left_out(target, &model) {
            return Ok(None);
        }
        let mut fitted = rules::fit_to(&model, &chosen)?;
        if request.accepts_changes {
            fitted.iter_mut().flat_map(|rule| &mut rule.steps).for_each(Step::accept_effects);
        }
        let rules: Vec<&Rule> = fitted.iter().collect();
        let model = new_files::reserved(&model, &rules).unwrap_or(model);
        let hierarchy = Hierarchy::new(model, Scope::All);
        let formulas = Formulas::default();
        let mut outcome = plan(app, &hierarchy, &rules, target.filter(), &formulas, request)?;
        let warnings = moved_in_templates::warnings(&hierarchy.model, &rules, &outcome);
        outcome.warnings.extend(warnings);
        let written = commit(&outcome, lock.as_ref())?;

        let mut secrets = SecretSources::of_model(&hierarchy, &rules);
        secrets.files.extend(outcome.verified.files().iter().map(|file| file.after.clone()));
        let mut unseen = unseen::in_model(&hierarchy);
        unseen.extend(outcome.reader_gaps.drain(..).map(Unseen::Readers));
        let report = to_report(MigratedModel {
            root: &target.shown,
            hierarchy: &hierarchy,
            outcome,
            written,
            unseen,
            patch_base: patch_base(app.here(), &target.root),
            secrets,
        });
        let mut notices = notice::about_model(&hierarchy);
        notices.extend(named_report_only_rules(&hierarchy.model.setup.project, &rules));
        notices.extend(formula_revisions::notice(&hierarchy.model, &formulas));
        notices.extend(inline_ignores::unknown(&hierarchy.model, &catalogue, target.filter()));
        app.release(hierarchy);
        Ok(Some(Completed { report, notices }))
    })
}

/// The rules that are named, in that order, or else all that are not turned off.
fn chosen_rules<'c>(catalogue: &'c Catalogue, project: &Project) -> Vec<&'c Rule> {
    if !project.rule.is_empty() {
        return project.rule.iter().filter_map(|id| catalogue.get(id)).collect();
    }
    catalogue::enabled(catalogue, project)
}

fn named_report_only_rules(project: &Project, rules: &[&Rule]) -> Vec<Notice> {
    let mut notices = Vec::new();
    for rule in rules {
        if !rule.edits() && project.rule.iter().any(|id| id == rule.id.as_str()) {
            notices.push(Notice::ReportOnlyRule(rule.id));
        }
    }
    notices
}

/// The edits are proven, and not yet written.
fn plan(
    app: &App<'_>,
    hierarchy: &Hierarchy,
    rules: &[&Rule],
    paths: PathFilter<'_>,
    formulas: &Formulas,
    request: &MigrateRequest<'_>,
) -> Result<Outcome> {
    // Among several models, it is no mistake that some lack the name.
    if matches!(request.task, MigrationTask::Mv(_)) && app.has_one_model() {
        MvTask::check_subject(hierarchy, rules)?;
    }
    let ask = |proposal: &Proposal<'_>| {
        let mut secrets = SecretSources::of_model(hierarchy, rules);
        secrets.add_files(proposal.before);
        secrets.add_files(proposal.after);
        request.ask.is_none_or(|ask| ask(Question { proposal, secrets }))
    };
    let options = Options {
        paths,
        ask: request.ask.is_some().then_some(&ask),
        purpose: Purpose::Migration,
        formulas: Some(formulas),
        ..Options::default()
    };
    Ok(run::run(hierarchy, rules, options))
}

/// Writes all of the edits or none, and says whether a file has changed. A dry run has no lock.
fn commit(outcome: &Outcome, lock: Option<&Lock>) -> Result<bool> {
    let Some(lock) = lock else { return Ok(false) };
    let verified = &outcome.verified;
    verified.write(lock)?;
    Ok(!verified.files().is_empty())
}

/// `git apply` starts a patch's paths at the top of the repository, or else where it is run.
pub(super) fn patch_base<'p>(here: &'p Path, root: &'p Path) -> &'p Path {
    if let Some(top) = discover::repository_top(here)
        && root.starts_with(top)
    {
        return top;
    }
    if root.starts_with(here) { here } else { root }
}
