//! A test in a rule file: a small model before and after the rule.

use std::path::{Component, Path};

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::span::Problem;
use crate::config::{Deferred, Field, WrittenMap, WrittenNumber, WrittenText, present};

/// In the text that a test expects, this stands for any value, so that no test must hold a secret.
pub const SECRET_MARK: &str = "<secret>";

#[derive(Clone)]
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

#[derive(Clone)]
pub struct TestFile {
    pub path: String,
    pub text: String,
}

#[derive(Clone)]
pub struct ExpectedFile {
    pub path: String,
    /// `None` for a file that goes.
    pub text: Option<String>,
}

type WrittenFiles = WrittenMap<Option<WrittenText>>;

/// A small model before and after the rule.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenTest {
    /// What the test is called in the report.
    name: Option<WrittenText>,
    /// Paths and their text.
    #[serde(rename = "before", default)]
    _before: Deferred<WrittenFiles>,
    /// Another name for `before`. Where both are given, only this one is read.
    #[serde(default, deserialize_with = "present")]
    files: Option<WrittenFiles>,
    /// The files that change; null for one that goes. `<secret>` stands for any value.
    #[serde(default)]
    after: WrittenFiles,
    /// How many places are left to a person; 0 by default.
    #[serde(default)]
    skipped: WrittenNumber,
    /// How many findings `check` has for the rule.
    #[serde(default, deserialize_with = "present")]
    findings: Option<WrittenNumber>,
}

/// The field `before` alone, for a test that has no `files`.
#[derive(Deserialize)]
struct WrittenBefore {
    before: WrittenFiles,
}

impl RuleTest {
    pub fn is_expected(expected: &str, actual: &str) -> bool {
        if !expected.contains(SECRET_MARK) {
            return expected == actual;
        }
        // A value goes on in the lines that are indented further than its own.
        let mut source = r"\A".to_owned();
        for line in expected.split_inclusive('\n') {
            let indent = line.len() - line.trim_start_matches(' ').len();
            let any_value = format!(r".+(?:\n+ {{{indent}}} .*)*");
            let parts: Vec<String> = line.split(SECRET_MARK).map(regex::escape).collect();
            source += &parts.join(&any_value);
        }
        Regex::new(&(source + r"\z")).is_ok_and(|regex| regex.is_match(actual))
    }

    /// `number` counts the rule's tests from 1, and names one that has no name.
    pub(super) fn read(test: Field<'_>, number: usize) -> Result<RuleTest, Problem> {
        let written: WrittenTest = test.read()?;
        let files = match written.files {
            Some(files) => {
                check_paths(test.field("files"))?;
                files
            }
            None => {
                check_paths(test.field("before"))?;
                test.read::<WrittenBefore>()?.before
            }
        };
        check_paths(test.field("after"))?;

        let mut before = Vec::new();
        for file in files.entries {
            let text = file.value.map(String::from).unwrap_or_default();
            before.push(TestFile { path: file.key, text });
        }
        let mut after = Vec::new();
        for file in written.after.entries {
            after.push(ExpectedFile { path: file.key, text: file.value.map(String::from) });
        }

        Ok(RuleTest {
            name: written.name.map_or(format!("test {number}"), String::from),
            before,
            after,
            skipped: written.skipped.0,
            findings: written.findings.map(|findings| findings.0),
        })
    }
}

fn check_paths(files: Field<'_>) -> Result<(), Problem> {
    for file in files.entries()? {
        let mut parts = Path::new(file.key.as_str()).components();
        if !parts.all(|part| matches!(part, Component::Normal(_))) {
            let message = "a test's file must have a path below the model's root";
            return Err(Problem::new(file.key_span, message));
        }
    }
    Ok(())
}
