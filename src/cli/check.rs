//! `reclint check`

use super::args::{Check, CheckFormat, Global};
use super::workspace::{self, Target, Workspace};
use super::{Exit, console};
use crate::base::data::Name;
use crate::base::error::Result;
use crate::base::wording::shell_word;
use crate::change::{PathFilter, run};
use crate::config::Project;
use crate::files::write::Lock;
use crate::files::{self, ComparedWith, discover};
use crate::lint::diagnostic::{Diagnostic, Remedy, Severity};
use crate::lint::{self, Findings, LINTS};
use crate::model::DocKind;
use crate::model::Model;
use crate::report::check::{self as report, Checked, Finding};
use crate::resolve::Hierarchy;
use crate::rules::Rule;

/// Removing one copy of three, or a block with duplicates of its own, can leave more to fix.
const FIX_ROUNDS: usize = 10;

pub fn check(global: &Global, args: &Check) -> Result<Exit> {
    let Check { select, ignore, since, deny_warnings, .. } = args;
    let flags = Project {
        select: select.clone(),
        ignore: ignore.clone(),
        since: since.clone(),
        deny_warnings: *deny_warnings,
        ..workspace::flags(global)
    };
    // A list of changed files has deleted ones too, and what they break may be anywhere.
    let deleted = since.is_some() && args.paths.iter().any(|path| !discover::is_present(path));
    let workspace = Workspace::open(flags, if deleted { &[] } else { &args.paths })?;
    let results = workspace.each(false, |target| {
        let lock = args.fix.then(|| workspace.lock(target)).transpose()?;
        workspace.in_pool(|| check_model(&workspace, target, global, lock.as_ref()))
    });
    let mut models = Vec::new();
    for (target, result) in workspace.targets.iter().zip(results) {
        match result {
            Ok(None) => {}
            Ok(Some((checked, notices))) => {
                notices.iter().for_each(|notice| console::tell(notice));
                models.push(checked);
            }
            Err(error) if workspace.targets.len() == 1 => return Err(error),
            Err(error) => {
                console::tell(&format!("error: {error}"));
                models.push(Checked {
                    root: target.shown.clone(),
                    error: Some(error.to_string()),
                    ..Checked::default()
                });
            }
        }
    }
    console::print(&workspace.in_pool(|| match args.format {
        CheckFormat::Human => report::human(&models, workspace.color),
        CheckFormat::Concise => report::concise(&models),
        CheckFormat::Json => report::json(&models),
        CheckFormat::Sarif => report::sarif(&models),
        CheckFormat::Github => report::github(&models),
        CheckFormat::Junit => report::junit(&models),
    }))?;
    let none_ran = !models.is_empty() && models.iter().all(|model| model.error.is_some());
    Ok(if none_ran {
        Exit::CouldNotRun
    } else {
        Exit::attention_if(models.iter().any(Checked::fails))
    })
}

fn lint(model: Model, rules: &[&Rule], paths: PathFilter<'_>) -> (Hierarchy, Findings) {
    let scope = lint::scope(&model, paths);
    let hierarchy = Hierarchy::new(model, scope);
    let findings = lint::check(&hierarchy, rules, paths);
    (hierarchy, findings)
}

/// `None` if the given paths are no part of the model. With a lock, the safe fixes are made.
fn check_model(
    workspace: &Workspace,
    target: &Target,
    global: &Global,
    lock: Option<&Lock>,
) -> Result<Option<(Checked, Vec<String>)>> {
    let (project, paths) = (workspace.project(target)?, PathFilter::new(&target.paths));
    let catalogue = workspace::catalogue(&project, &workspace.here)?;
    let rules: Vec<&Rule> = catalogue
        .rules
        .iter()
        .filter(|rule| {
            project.severity(rule.id.as_str(), rule.severity, rule.default) != Severity::Off
        })
        .collect();
    let model = workspace.load(target, project.clone())?;
    if !model.iter().any(|(_, file)| paths.admits(file))
        && (!paths.admits_all() || workspace.targets.len() > 1)
    {
        return Ok(None);
    }
    let mut earlier = None;
    if let Some(revision) = &project.since {
        let revision = model.snapshot().at_revision(revision, ComparedWith::WorkingTree)?;
        earlier = Some(lint(model.of_related(revision.snapshot), &rules, paths));
    }
    let look = |model: Model| {
        let (hierarchy, mut findings) = lint(model, &rules, paths);
        let all = findings.diagnostics.len();
        if let Some((then, old)) = &earlier {
            let baseline =
                lint::since::Baseline { model: &then.model, diagnostics: &old.diagnostics };
            lint::since::keep_new(&hierarchy.model, &mut findings.diagnostics, baseline);
        }
        (all - findings.diagnostics.len(), hierarchy, findings)
    };
    let (mut old, mut hierarchy, mut findings) = look(model);
    let (mut fixed, mut notices) = (0, Vec::new());
    for lock in lock.iter().cycle().take(FIX_ROUNDS) {
        let outcome = run::apply_fixes(&hierarchy, lint::fixes(&findings.diagnostics));
        notices = outcome
            .skipped
            .iter()
            .map(|own| {
                format!(
                    "notice: {}: {}",
                    hierarchy.model.locate_in(own.skip.place),
                    own.skip.message
                )
            })
            .collect();
        if outcome.verified.files().is_empty() {
            break;
        }
        outcome.verified.write(lock)?;
        let before = findings.diagnostics.len();
        (old, hierarchy, findings) = look(workspace.load(target, project.clone())?);
        fixed += before.saturating_sub(findings.diagnostics.len());
    }
    notices.extend(workspace.notices(&hierarchy));

    let place = if workspace.here.starts_with(&target.root) {
        String::new()
    } else {
        format!(" {}", shell_word(&target.shown))
    };
    let options = options(global) + &place;
    let command = |diagnostic: &Diagnostic| match diagnostic.remedy {
        Remedy::Migrate
            if catalogue.get(diagnostic.rule.as_str()).is_some_and(|rule| rule.default)
                && project.rule.is_empty() =>
        {
            format!("reclint migrate{options}")
        }
        Remedy::Migrate => format!("reclint migrate --rule {}{options}", diagnostic.rule),
        _ => format!("reclint check --fix{options}"),
    };
    let lints = LINTS.iter().map(|lint| (Name::new(lint.id), lint.summary.to_owned()));
    let model = &hierarchy.model;
    let nodes = || {
        hierarchy
            .nodes()
            .filter(|view| view.docs().any(|doc| paths.admits(&model[model.file_of(doc)])))
    };
    let checked = Checked {
        root: target.shown.clone(),
        findings: findings
            .diagnostics
            .into_iter()
            .map(|diagnostic| Finding::new(model, diagnostic, command))
            .collect(),
        error: None,
        read_only: findings.read_only,
        fixed,
        old,
        files: model
            .iter()
            .filter(|(id, file)| hierarchy.is_used(*id) && file.is_writable() && paths.admits(file))
            .count(),
        nodes: nodes().count(),
        derived: nodes().any(|view| view.kind == DocKind::Derived),
        deny_warnings: project.deny_warnings,
        rules: lints.chain(rules.iter().map(|rule| (rule.id, rule.summary.clone()))).collect(),
    };
    workspace.release(hierarchy);
    Ok(Some((checked, notices)))
}

/// The flags that a suggested command needs in order to see the same model.
fn options(global: &Global) -> String {
    let globs = |flag: &'static str, globs: &[glob::Pattern]| {
        globs.iter().map(|glob| (flag, glob.to_string())).collect::<Vec<_>>()
    };
    let regexes = global.ignore_missing.iter().map(|regex| regex.source());
    let pairs = [
        global.directory.iter().map(|folder| ("-C", files::slashed(folder))).collect(),
        global.rules.iter().map(|folder| ("--rules", folder.clone())).collect(),
        globs("--read-only", &global.read_only),
        globs("--writable", &global.writable),
        globs("--documents", &global.documents),
        regexes.map(|regex| ("--ignore-missing", regex.to_owned())).collect(),
        global.mount.iter().map(|name| ("--mount", name.clone())).collect(),
    ];
    pairs.concat().iter().map(|(flag, value)| format!(" {flag} {}", shell_word(value))).collect()
}
