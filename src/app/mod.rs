//! The application: what each command does, without its command line and without its output.
//!
//! An `App` is opened on some paths, and each job is a function that takes it. A job returns plain
//! data and prints nothing. The jobs that work on several models take a closure, which turns each
//! model's result into a report while its hierarchy is alive, so that only a few hierarchies are in
//! memory at once.

mod catalogue;
mod check;
mod diff;
mod diff_part;
mod explain;
mod formula_revisions;
mod get;
mod globs;
mod hook;
mod inline_ignores;
mod learn;
mod lookup;
mod migrate;
mod moved_in_templates;
mod mv;
mod name_glob;
mod nodes;
mod notice;
mod recover;
mod renames;
mod render;
mod revisions;
mod roots;
mod rule_tests;
mod secrets;
mod settings;
mod similar_glob;
mod target;
#[cfg(test)]
mod tests;
mod threads;
mod unseen;
mod upgrade;
mod uses;
mod workspace;

pub use catalogue::{LintsAndRules, RuleLibrary};
pub use check::{CheckedModel, FixMode, check};
pub use diff::{ComparedViews, DiffRequest, RevisionDiff, diff};
pub use explain::{ExplainRequest, ExplainedKey, Explanations, ViewName, explain};
pub use get::{FoundValues, GetRequest, get};
pub use globs::UnmatchedGlob;
pub use hook::Hook;
pub use learn::{LearnRequest, LearntEdit, learn};
pub use lookup::UnknownName;
pub use migrate::{MigrateRequest, MigratedModel, MigrationTask, Question, WriteMode, migrate};
pub use mv::MvTask;
pub use nodes::{FoundNodes, NodesRequest, nodes};
pub use notice::{Notice, Observer};
pub use recover::{RecoverRequest, RecoveredModel, recover};
pub use render::{RenderRequest, RequestedView, render};
pub use rule_tests::{TestFailure, TestedRule, test_rules};
pub use secrets::SecretSources;
pub use target::RequestedPaths;
pub use unseen::{SiteGap, Unseen};
pub use uses::{FoundUses, UsesRequest, uses};
pub use workspace::{App, Completed, FailedModel, ModelResult};
