//! Turns the results of the application into the inputs of the reports.

pub mod catalogue;
pub mod check;
pub mod comparison;
pub mod migration;
pub mod render;
pub mod rule_tests;

/// How the user wants a report to look, whatever its format.
#[derive(Clone, Copy)]
pub struct OutputOptions {
    pub color: bool,
    /// Whether values under keys that look secret are shown.
    pub show_secrets: bool,
}
