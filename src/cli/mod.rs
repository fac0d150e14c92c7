//! The command line. Each command parses its arguments, calls `app`, hands the result to `report`
//! and prints. Nothing outside this folder prints.

mod args;
mod check;
mod console;
mod exit;
mod flags;
mod inspect;
mod learn;
mod manual;
mod migrate;
mod progress;
mod questions;
mod recover;
mod rules;

use std::process::ExitCode;
use std::thread;

use args::{CommandArgs, CommandLine};
use clap::Parser;
use exit::Exit;

use crate::base::error::{Error, Result};
use crate::base::limits;

/// Runs reclint with the arguments of this process.
pub fn run() -> ExitCode {
    let command_line = CommandLine::parse();
    // The main thread's stack is whatever the shell gave it.
    let builder = thread::Builder::new().stack_size(limits::STACK_BYTES);
    let exit =
        thread::scope(|scope| match builder.spawn_scoped(scope, || run_command(&command_line)) {
            Ok(thread) => thread.join().unwrap_or(Exit::CouldNotRun),
            Err(cause) => give_up(&Error::no_thread(cause), &command_line),
        });
    exit.into()
}

fn run_command(command_line: &CommandLine) -> Exit {
    dispatch(command_line).unwrap_or_else(|error| give_up(&error, command_line))
}

fn give_up(error: &Error, command_line: &CommandLine) -> Exit {
    console::tell_fatal_error(error, &command_line.global);
    Exit::CouldNotRun
}

fn dispatch(command_line: &CommandLine) -> Result<Exit> {
    let global = &command_line.global;
    if let Some(directory) = &global.directory {
        std::env::set_current_dir(directory).map_err(Error::io(directory))?;
    }
    match &command_line.command {
        CommandArgs::Check(args) => check::check(global, args),
        CommandArgs::Migrate(args) => migrate::migrate(global, args),
        CommandArgs::Learn(args) => learn::learn(global, args),
        CommandArgs::Mv(args) => migrate::mv(global, args),
        CommandArgs::Set(args) => migrate::set(global, args),
        CommandArgs::Rm(args) => migrate::rm(global, args),
        CommandArgs::Hoist(args) => migrate::hoist(global, args),
        CommandArgs::Recover(args) => recover::recover(global, args),
        CommandArgs::Inspect(command) => inspect::run(global, command),
        CommandArgs::Rules(args) => rules::rules(global, args),
        CommandArgs::Completions { shell } => manual::completions(*shell),
        CommandArgs::Man => manual::man(),
    }
}
