//! What the options for every command mean to the application and to the reports.

use super::args::GlobalArgs;
use super::console;
use crate::app::WriteMode;
use crate::base::wording::shell_word;
use crate::config::{Globs, Project};
use crate::files;
use crate::report::OutputOptions;

/// The settings that are laid over those of each model.
pub fn settings(global: &GlobalArgs) -> Project {
    Project {
        rules: global.rules.clone(),
        read_only: Globs::new(global.read_only.clone()),
        writable: Globs::new(global.writable.clone()),
        documents: Globs::new(global.documents.clone()),
        ignore_missing: global.ignore_missing.clone(),
        formulas: global.formulas.clone(),
        no_derive: global.no_derive,
        mount: global.mount.clone(),
        dialect: global.dialect,
        jobs: global.jobs.map(usize::from),
        color: global.color,
        ..Project::default()
    }
}

/// `in_force` has the flags laid over it already.
pub fn output_options(global: &GlobalArgs, in_force: &Project) -> OutputOptions {
    OutputOptions { color: console::wants_color(in_force.color), show_secrets: global.show_secrets }
}

pub fn write_mode(dry_run: bool) -> WriteMode {
    if dry_run { WriteMode::DryRun } else { WriteMode::Write }
}

/// The flags that a suggested command needs in order to see the same model, as words for a shell.
pub fn model_flags(global: &GlobalArgs) -> Vec<String> {
    let mut words = Vec::new();
    let mut add = |flag: &str, value: &str| words.extend([flag.to_owned(), shell_word(value)]);

    if let Some(folder) = &global.directory {
        add("-C", &files::slashed(folder));
    }
    for folder in &global.rules {
        add("--rules", folder);
    }
    for glob in &global.read_only {
        add("--read-only", glob.as_str());
    }
    for glob in &global.writable {
        add("--writable", glob.as_str());
    }
    for glob in &global.documents {
        add("--documents", glob.as_str());
    }
    for regex in &global.ignore_missing {
        add("--ignore-missing", regex.source());
    }
    if let Some(name) = &global.mount {
        add("--mount", name);
    }
    if let Some(name) = global.dialect {
        add("--dialect", name.dialect().name);
    }
    for folder in &global.formulas {
        add("--formulas", folder);
    }
    if global.no_derive {
        words.push("--no-derive".to_owned());
    }
    words
}
