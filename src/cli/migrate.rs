//! `reclint migrate` and `reclint mv`

use std::path::Path;
use std::sync::OnceLock;

use super::args::{Global, Manner, Migrate, MigrateFormat, Mv};
use super::workspace::{self, Target, Workspace};
use super::{Exit, console};
use crate::analysis::index::sites;
use crate::base::error::{Error, Result};
use crate::base::key::Pattern;
use crate::base::wording;
use crate::change::PathFilter;
use crate::change::run::{self, Options, Proposal};
use crate::config::Project;
use crate::files::discover;
use crate::lint::diagnostic::Severity;
use crate::report::migration::{self as report, Migrated};
use crate::resolve::{Hierarchy, Scope};
use crate::rules::MoveClass;
use crate::rules::{self, Action, ClassPattern, Move, Renaming, Rule};

pub fn migrate(global: &Global, args: &Migrate) -> Result<Exit> {
    let workspace = Workspace::open(
        Project { rule: args.rule.clone(), ..workspace::flags(global) },
        &args.paths,
    )?;
    Job::new(&workspace, global, &args.manner, None).run()
}

pub fn mv(global: &Global, args: &Mv) -> Result<Exit> {
    let action = || match args.class {
        true => {
            Renaming::new(ClassPattern::parse(&args.old)?, ClassPattern::parse(&args.new)?, true)
                .map(|renaming| Action::MoveClass(MoveClass { renaming }))
        }
        false => {
            let from = Pattern::parse(&args.old)?;
            let to = rules::destination(&from, &args.new)?;
            Ok(Action::Move(Box::new(Move { exclusive: true, ..Move::plain(from, to) })))
        }
    };
    let rule = Rule::of(
        "mv",
        format!("{} becomes {}", args.old, args.new),
        action().map_err(Error::Refused)?,
    );
    let mut workspace = Workspace::open(workspace::flags(global), &[])?;
    // A rename is no use in a part of a model.
    workspace.targets.iter_mut().for_each(|target| target.paths.clear());
    Job::new(&workspace, global, &args.manner, Some(&rule)).run()
}

struct Job<'a> {
    workspace: &'a Workspace,
    manner: &'a Manner,
    show_secrets: bool,
    /// In place of the model's rules.
    rule: Option<&'a Rule>,
    /// The answer for all further questions, after `all` or `quit`.
    standing_answer: OnceLock<bool>,
}

impl<'a> Job<'a> {
    fn new(
        workspace: &'a Workspace,
        global: &Global,
        manner: &'a Manner,
        rule: Option<&'a Rule>,
    ) -> Job<'a> {
        Job {
            workspace,
            manner,
            show_secrets: global.show_secrets,
            rule,
            standing_answer: OnceLock::new(),
        }
    }

    fn run(&self) -> Result<Exit> {
        let Job { workspace, manner, .. } = self;
        if manner.interactive && !console::can_ask() {
            return Err(Error::Refused("--interactive needs a terminal to ask on; without one, use --dry-run to review the edits".to_owned()));
        }
        let mut models = Vec::new();
        for (target, result) in workspace
            .targets
            .iter()
            .zip(workspace.each(manner.interactive, |target| self.migrate_model(target)))
        {
            match result {
                Ok(None) => {}
                Ok(Some((migrated, notices))) => {
                    notices.iter().for_each(|notice| console::tell(notice));
                    models.push(Migrated { root: target.shown.clone(), ..migrated });
                }
                Err(error) if workspace.targets.len() == 1 => return Err(error),
                Err(error) => models.push(Migrated {
                    root: target.shown.clone(),
                    error: Some(error.to_string()),
                    ..Migrated::default()
                }),
            }
        }
        console::print(&match manner.format {
            MigrateFormat::Human if models.is_empty() => String::new(),
            MigrateFormat::Human => report::human(&models, manner.dry_run, workspace.color),
            MigrateFormat::Json => report::json(&models),
            MigrateFormat::Markdown => report::markdown(&models, manner.dry_run),
            MigrateFormat::Html => report::html(&models, manner.dry_run),
            MigrateFormat::Diff => {
                report::asides(&models)
                    .iter()
                    .flat_map(|aside| aside.lines())
                    .for_each(console::tell);
                report::diff(&models)
            }
        })?;
        let none_ran = !models.is_empty() && models.iter().all(|model| model.error.is_some());
        Ok(if none_ran {
            Exit::CouldNotRun
        } else {
            Exit::attention_if(models.iter().any(Migrated::needs_person))
        })
    }

    /// `None` if the given paths are no part of the model.
    fn migrate_model(&self, target: &Target) -> Result<Option<(Migrated, Vec<String>)>> {
        let workspace = self.workspace;
        let project = workspace.project(target)?;
        let catalogue = workspace::catalogue(&project, &workspace.here)?;
        let is_on = |rule: &&Rule| {
            Project { select: Vec::new(), ..project.clone() }.severity(
                rule.id.as_str(),
                rule.severity,
                rule.default,
            ) != Severity::Off
        };
        let rules: Vec<&Rule> = match self.rule {
            Some(rule) => vec![rule],
            None if project.rule.is_empty() => catalogue.rules.iter().filter(is_on).collect(),
            None => project.rule.iter().filter_map(|id| catalogue.get(id)).collect(),
        };
        let lock = (!self.manner.dry_run).then(|| workspace.lock(target)).transpose()?;
        workspace.in_pool(|| {
            let model = workspace.load(target, project.clone())?;
            if !model.iter().any(|(_, file)| PathFilter::new(&target.paths).admits(file))
                && (!target.paths.is_empty() || workspace.targets.len() > 1)
            {
                return Ok(None);
            }
            let hierarchy = Hierarchy::new(model, Scope::All);
            if let Some(rule) = self.rule.filter(|_| workspace.targets.len() == 1) {
                check_subject(&hierarchy, rule)?;
            }
            let ask = |proposal: &Proposal<'_>| self.ask(proposal);
            let outcome = run::run(
                &hierarchy,
                &rules,
                Options {
                    paths: PathFilter::new(&target.paths),
                    ask: self.manner.interactive.then_some(&ask),
                    effects: true,
                },
            );
            lock.as_ref().map(|lock| outcome.verified.write(lock)).transpose()?;
            let written = lock.is_some() && !outcome.verified.files().is_empty();
            let migrated = Migrated {
                written,
                ..Migrated::new(
                    &hierarchy,
                    outcome,
                    patch_base(&workspace.here, &target.root),
                    self.show_secrets,
                )
            };
            let notices = workspace.notices(&hierarchy);
            workspace.release(hierarchy);
            Ok(Some((migrated, notices)))
        })
    }

    fn ask(&self, proposal: &Proposal<'_>) -> bool {
        let mut question = format!(
            "\n{}\nContinue? [yN] (a: all, q: quit) ",
            report::proposal(proposal, self.show_secrets, self.workspace.color)
        );
        loop {
            if let Some(answer) = self.standing_answer.get() {
                return *answer;
            }
            match self.workspace.ask(&question).as_deref() {
                Some("y" | "yes") => return true,
                Some("" | "n" | "no") => return false,
                Some("a" | "all") => return *self.standing_answer.get_or_init(|| true),
                Some("q" | "quit") | None => return *self.standing_answer.get_or_init(|| false),
                Some(_) => "y accepts these edits, n skips them, a accepts all the rest, q skips all the rest. Continue? [yN] ".clone_into(&mut question),
            }
        }
    }
}

/// Where `git apply` starts a patch's paths: at the top of the repository, or else where it is run.
fn patch_base<'p>(here: &'p Path, root: &'p Path) -> &'p Path {
    let top = here.ancestors().find(|folder| discover::is_repository_top(folder));
    top.into_iter().chain([here]).find(|base| root.starts_with(base)).unwrap_or(root)
}

/// If neither name exists, `mv` was given a misspelt one. If only the new one does, it has run before.
fn check_subject(hierarchy: &Hierarchy, rule: &Rule) -> Result<()> {
    let model = &hierarchy.model;
    let (what, name, meant) = match rule.steps.first().map(|step| &step.action) {
        Some(Action::Move(step))
            if [&step.from, &step.to.widen(&step.from)]
                .iter()
                .all(|key| sites(hierarchy, key).is_empty()) =>
        {
            let (old, parents) = (step.from.to_string(), sites(hierarchy, &step.from.parent()));
            let siblings: Vec<String> = parents
                .iter()
                .flat_map(|site| {
                    site.hit
                        .node
                        .entries()
                        .iter()
                        .map(|entry| site.hit.key.child(entry.name).to_string())
                })
                .collect();
            (
                "no file in use sets",
                old.clone(),
                wording::closest(&old, siblings.iter().map(String::as_str)).map(str::to_owned),
            )
        }
        Some(Action::MoveClass(MoveClass { renaming: Renaming { from, to, .. } })) => {
            if model
                .class_names()
                .any(|class| [from, to].iter().any(|own| own.matches(class) || own.name == class))
            {
                return Ok(());
            }
            (
                "there is no class",
                from.name.clone(),
                wording::closest(&from.name, model.class_names()).map(str::to_owned),
            )
        }
        _ => return Ok(()),
    };
    let broken = model.iter().any(|(id, file)| hierarchy.is_used(id) && file.is_broken());
    let advice = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    if broken { Ok(()) } else { Err(Error::Refused(format!("{what} `{name}`{advice}"))) }
}
