//! A linter and migrator for reclass models. The command line is the interface; this library
//! exports only its entry point.
//!
//! Each module uses only those listed before it. A broken model is findings, never an `Err`.
//! Only `disk` reads a model from outside, only `write` changes it, and only `cli` prints.

// Ground: limits, places in text, plain data.
mod error;
mod limits;
mod source;
mod words;

mod data;
mod key;

mod reference;

mod yaml;

mod diagnostic;
mod document;
mod fault;
mod secret;

// Reading a model and resolving it.
mod settings;

mod disk;

mod model;

mod resolve;

// Changing it: plan, edit, prove, write. `verify` uses neither `plan` nor `edit`.
mod edit;
mod effects;
mod rules;

mod plan;
mod verify;

mod migrate;

mod write;

// Questions about it, and their answers as text.
mod compare;
mod explain;
mod lint;

mod report;

mod cli;

#[cfg(any(fuzzing, test))]
pub mod fuzz;

pub use cli::run;
