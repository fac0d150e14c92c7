//! `reclint learn`

use super::args::{GlobalArgs, LearnArgs};
use super::progress::ModelProgress;
use super::{Exit, console, flags};
use crate::app::{self, App, LearnRequest, RequestedPaths};
use crate::base::error::Result;
use crate::report::learning;

pub fn learn(global: &GlobalArgs, args: &LearnArgs) -> Result<Exit> {
    let progress = ModelProgress::new();
    let app = App::open(flags::settings(global), RequestedPaths::default(), &progress)?;
    let request = LearnRequest { old: args.old.as_deref(), new: args.new.as_deref(), id: &args.id };
    let edit = app::learn(&app, &request)?;

    if let Some(rule) = &edit.learnt.rule {
        console::print(&rule.text)?;
    }
    let options = flags::output_options(global, app.run_settings());
    for line in app.in_pool(|| learning::lines(&edit, options)) {
        console::tell(&line);
    }
    Ok(Exit::of_learning(&edit.learnt))
}
