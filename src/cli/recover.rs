//! `reclint recover`

use super::args::{GlobalArgs, MigrateFormatArg, RecoverArgs};
use super::progress::ModelProgress;
use super::{Exit, console, flags};
use crate::app::{self, RecoverRequest};
use crate::base::error::Result;
use crate::report::recovery::{self as report, Recovered};

pub fn recover(global: &GlobalArgs, args: &RecoverArgs) -> Result<Exit> {
    let settings = flags::settings(global);
    let mode = flags::write_mode(args.dry_run);
    let request = RecoverRequest { paths: &args.paths, flags: &settings, mode };
    let models =
        app::recover(&request, &ModelProgress::new(), |model| Recovered::new(model, mode))?;

    let text = match args.format {
        MigrateFormatArg::Human => report::human(&models, flags::output_options(global, &settings)),
        MigrateFormatArg::Diff => report::diff(&models),
        MigrateFormatArg::Json => report::json(&models),
        MigrateFormatArg::Markdown => report::markdown(&models),
        MigrateFormatArg::Html => report::html(&models),
    };
    console::print(&text)?;
    for model in &models {
        if let Some(error) = &model.error {
            console::tell(&format!("error: {error}"));
        } else if matches!(args.format, MigrateFormatArg::Diff) {
            // A patch has no room for it.
            console::tell(&model.verdict());
        }
    }
    Ok(Exit::of_recovery(&models))
}
