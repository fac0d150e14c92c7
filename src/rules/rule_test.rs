//! A test in a rule file: a small model before and after the rule.

use std::path::{Component, Path};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::span::Problem;
use crate::config::{Deferred, Field, WrittenMap, present};

pub struct RuleTest {
    pub name: String,
    pub before: Vec<TestFile>,
    /// The files that change.
    pub after: Vec<ExpectedFile>,
    /// How many places are left to a person.
    pub skipped: usize,
    /// How many findings `check` has before the migration.
    pub findings: Option<usize>,
}

pub struct TestFile {
    pub path: String,
    pub text: String,
}

pub struct ExpectedFile {
    pub path: String,
    /// `None` for a file that goes.
    pub text: Option<String>,
}

type WrittenFiles = WrittenMap<Option<String>>;

/// A small model before and after the rule.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenTest {
    /// What the test is called in the report.
    name: Option<String>,
    /// Paths and their text.
    #[serde(default, deserialize_with = "present")]
    before: Option<Deferred<WrittenFiles>>,
    /// Another name for `before`. Where both are given, only this one is read.
    #[serde(default, deserialize_with = "present")]
    files: Option<WrittenFiles>,
    /// The files that change; null for one that goes.
    #[serde(default)]
    after: WrittenFiles,
    /// How many places are left to a person; 0 by default.
    #[serde(default)]
    skipped: usize,
    /// How many findings `check` has for the rule.
    #[serde(default, deserialize_with = "present")]
    findings: Option<usize>,
}

impl RuleTest {
    /// `number` counts the rule's tests from 1, and names one that has no name.
    pub(super) fn read(test: Field<'_>, number: usize) -> Result<RuleTest, Problem> {
        let written: WrittenTest = test.read()?;
        let files = match (written.files, &written.before) {
            (Some(files), _) => files,
            (None, Some(before)) => test.find(before, "before")?.read()?,
            (None, None) => return Err(test.problem("the field `before` is missing")),
        };
        check_paths(&files)?;
        check_paths(&written.after)?;
        let mut before = Vec::new();
        for file in files.entries {
            before.push(TestFile { path: file.key.value, text: file.value.unwrap_or_default() });
        }
        let mut after = Vec::new();
        for file in written.after.entries {
            after.push(ExpectedFile { path: file.key.value, text: file.value });
        }
        Ok(RuleTest {
            name: written.name.unwrap_or(format!("test {number}")),
            before,
            after,
            skipped: written.skipped,
            findings: written.findings,
        })
    }
}

fn check_paths(files: &WrittenFiles) -> Result<(), Problem> {
    for file in &files.entries {
        let mut parts = Path::new(&file.key.value).components();
        if !parts.all(|part| matches!(part, Component::Normal(_))) {
            return Err(file.key.problem("a test's file must have a path below the model's root"));
        }
    }
    Ok(())
}
