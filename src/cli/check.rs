//! `reclint check`

use super::args::{CheckArgs, CheckFormatArg, GlobalArgs};
use super::progress::ModelProgress;
use super::{Exit, console, flags};
use crate::app::{self, App, Completed, FixMode, Hook, RequestedPaths};
use crate::base::error::Result;
use crate::config::Project;
use crate::report::check::{self as report, Checked};
use crate::report::{OutputOptions, notices};

pub fn check(global: &GlobalArgs, args: &CheckArgs) -> Result<Exit> {
    let progress = ModelProgress::new();
    let paths = RequestedPaths { given: &args.paths, hook: args.pre_commit.then_some(Hook::Check) };
    let app = App::open(settings(global, args), paths, &progress)?;
    let mode = if args.fix { FixMode::Fix } else { FixMode::ReportOnly };
    let model_flags = flags::model_flags(global);
    let options = flags::output_options(global, app.run_settings());
    let results = app::check(&app, mode, |result| Checked::new(result, &model_flags, options))?;

    let mut models = Vec::new();
    for result in results {
        match result {
            Ok(Completed { report, notices }) => {
                for notice in &report.notices {
                    console::tell(notice);
                }
                console::tell_notices(&notices);
                models.push(report);
            }
            Err(failure) => {
                console::tell_error(&failure.error, options);
                models.push(Checked::failed(failure, options));
            }
        }
    }

    // These two say it themselves, where a person reads it.
    if !matches!(args.format, CheckFormatArg::Human | CheckFormatArg::Github) {
        for part in report::all_unseen(&models) {
            console::tell(&notices::of_unseen(part));
        }
    }
    console::print(&app.in_pool(|| format(&models, args.format, options)))?;
    Ok(Exit::of_check(&models))
}

fn settings(global: &GlobalArgs, args: &CheckArgs) -> Project {
    Project {
        select: args.select.clone(),
        ignore: args.ignore.clone(),
        since: args.since.clone(),
        deny_warnings: args.deny_warnings,
        ..flags::settings(global)
    }
}

fn format(models: &[Checked], format: CheckFormatArg, options: OutputOptions) -> String {
    match format {
        CheckFormatArg::Human => report::human(models, options),
        CheckFormatArg::Concise => report::concise(models),
        CheckFormatArg::Json => report::json(models),
        CheckFormatArg::Sarif => report::sarif(models),
        CheckFormatArg::Github => report::github(models),
        CheckFormatArg::Gitlab => report::gitlab(models),
        CheckFormatArg::Junit => report::junit(models),
    }
}
