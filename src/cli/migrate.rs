//! The commands that edit: `migrate`, `mv`, `set`, `rm` and `hoist`.

use std::path::PathBuf;

use super::args::{
    EditArgs, GlobalArgs, HoistArgs, MigrateArgs, MigrateFormatArg, MvArgs, RmArgs, SetArgs,
};
use super::progress::ModelProgress;
use super::questions::Questions;
use super::{Exit, console, flags};
use crate::app::{
    self, App, Completed, Hook, MigrateRequest, MigrationTask, MvTask, Question, RequestedPaths,
    WriteMode,
};
use crate::base::error::{Error, Result};
use crate::config::Project;
use crate::report::OutputOptions;
use crate::report::migration::{self as report, Migrated};
use crate::rules::{Rule, command_line};

const NO_TERMINAL: &str =
    "--interactive needs a terminal to ask on; without one, use --dry-run to review the edits";

pub fn migrate(global: &GlobalArgs, args: &MigrateArgs) -> Result<Exit> {
    let settings = Project { rule: args.rule.clone(), ..flags::settings(global) };
    let progress = ModelProgress::new();
    let paths =
        RequestedPaths { given: &args.paths, hook: args.pre_commit.then_some(Hook::Migrate) };
    let app = App::open(settings, paths, &progress)?;
    run(&app, MigrationTask::Rules, global, &args.edit, &progress)
}

pub fn mv(global: &GlobalArgs, args: &MvArgs) -> Result<Exit> {
    let task = if args.class {
        MvTask::of_class(&args.old, &args.new)?
    } else {
        MvTask::of_key(&args.old, &args.new)?
    };
    let progress = ModelProgress::new();
    let app = App::open(flags::settings(global), RequestedPaths::default(), &progress)?;
    run(&app, MigrationTask::Mv(&task), global, &args.edit, &progress)
}

pub fn set(global: &GlobalArgs, args: &SetArgs) -> Result<Exit> {
    let rule = command_line::set(&args.key, &args.value, !args.paths.is_empty())?;
    run_rule(&rule, &args.paths, global, &args.edit)
}

pub fn rm(global: &GlobalArgs, args: &RmArgs) -> Result<Exit> {
    let rule = command_line::rm(&args.key, args.item.as_deref(), args.from.as_deref())?;
    run_rule(&rule, &args.paths, global, &args.edit)
}

pub fn hoist(global: &GlobalArgs, args: &HoistArgs) -> Result<Exit> {
    let rule = command_line::hoist(&args.key, &args.to, args.value.as_deref())?;
    run_rule(&rule, &args.paths, global, &args.edit)
}

fn run_rule(rule: &Rule, given: &[PathBuf], global: &GlobalArgs, args: &EditArgs) -> Result<Exit> {
    let progress = ModelProgress::new();
    let app = App::open(flags::settings(global), RequestedPaths { given, hook: None }, &progress)?;
    run(&app, MigrationTask::Edit(rule), global, args, &progress)
}

fn run(
    app: &App<'_>,
    task: MigrationTask<'_>,
    global: &GlobalArgs,
    args: &EditArgs,
    progress: &ModelProgress,
) -> Result<Exit> {
    if args.interactive && !console::can_ask() {
        return Err(Error::Refused(NO_TERMINAL.to_owned()));
    }
    let options = flags::output_options(global, app.run_settings());
    let questions = Questions::new(progress, options);
    let ask = |question: Question<'_>| questions.accepts(question);
    let request = MigrateRequest {
        task,
        mode: flags::write_mode(args.dry_run),
        accepts_changes: args.accept_changes,
        ask: if args.interactive { Some(&ask) } else { None },
    };
    let results = app::migrate(app, &request, |result| Migrated::new(result, options))?;

    let mut models = Vec::new();
    for result in results {
        match result {
            Ok(Completed { report, notices }) => {
                console::tell_notices(&notices);
                models.push(report);
            }
            Err(failure) => models.push(Migrated::failed(failure, options)),
        }
    }
    print(&models, args, options)?;
    Ok(Exit::of_migration(&models))
}

fn print(models: &[Migrated], args: &EditArgs, options: OutputOptions) -> Result<()> {
    let mode = flags::write_mode(args.dry_run);
    let text = match args.format {
        MigrateFormatArg::Human if models.is_empty() => return Ok(()),
        MigrateFormatArg::Human => report::human(models, mode, options),
        MigrateFormatArg::Json => report::json(models, mode),
        MigrateFormatArg::Markdown => report::markdown(models, mode),
        MigrateFormatArg::Html => report::html(models, mode),
        MigrateFormatArg::Diff => {
            tell_asides(models, mode);
            report::diff(models)
        }
    };
    console::print(&text)
}

/// What a patch has no room for goes to standard error.
fn tell_asides(models: &[Migrated], mode: WriteMode) {
    for aside in report::asides(models, mode) {
        for line in aside.lines() {
            console::tell(line);
        }
    }
}
