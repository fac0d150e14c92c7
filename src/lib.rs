//! A linter and migrator for reclass models. The command line is the interface; this library
//! exports only its entry point.
//!
//! Each folder uses only those listed before it. `docs/architecture.md` says what each one does.

// The blank lines keep rustfmt from sorting these.
mod base;

mod syntax;

mod config;

mod files;

mod model;

mod resolve;

mod readers;

mod analysis;

mod rules;

mod change;

mod learn;

mod lint;

mod app;

mod report;

mod cli;

#[cfg(any(fuzzing, test))]
pub mod fuzz;

pub use cli::run;
