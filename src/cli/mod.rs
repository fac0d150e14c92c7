//! Commands, output and exit codes.

mod args;
mod check;
mod console;
mod inspect;
mod manual;
mod migrate;
mod rules;
mod workspace;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;

use crate::base::error::{Error, Result};
use crate::base::limits;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    /// Errors were found, or something needs a person.
    Attention = 1,
    CouldNotRun = 2,
}

impl Exit {
    fn attention_if(needed: bool) -> Exit {
        if needed { Exit::Attention } else { Exit::Done }
    }
}

/// Runs reclint with the arguments of this process.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let work = move || {
        dispatch(&cli).unwrap_or_else(|error| {
            console::tell(&format!("error: {error}"));
            Exit::CouldNotRun
        })
    };
    // The main thread's stack is whatever the shell gave it.
    let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(work);
    ExitCode::from(
        thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(Exit::CouldNotRun) as u8
    )
}

fn dispatch(cli: &Cli) -> Result<Exit> {
    let global = &cli.global;
    if let Some(directory) = &global.directory {
        std::env::set_current_dir(directory).map_err(Error::io(directory))?;
    }
    match &cli.command {
        Command::Check(args) => check::check(global, args),
        Command::Migrate(args) => migrate::migrate(global, args),
        Command::Mv(args) => migrate::mv(global, args),
        Command::Render(args) => inspect::render(global, args),
        Command::Explain(args) => inspect::explain(global, args),
        Command::Diff(args) => inspect::diff(global, args),
        Command::Rules(args) => rules::rules(global, args),
        Command::Completions { shell } => manual::completions(*shell),
        Command::Man => manual::man(),
    }
}
