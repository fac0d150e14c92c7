//! Runs the tests in rule files, all in memory. Each migrates its files, compares the result with
//! what it expects, and migrates that again to see that nothing more changes.

use std::collections::BTreeMap;

use super::threads;
use crate::base::data::Name;
use crate::base::error::Result;
use crate::change::run::{self, LocatedMessage, Options, Outcome, Rewritten};
use crate::change::{PathFilter, new_files};
use crate::files::Texts;
use crate::lint;
use crate::model::Model;
use crate::readers::Formulas;
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{self, Rule, RuleTest, TestFile};

pub struct TestedRule {
    pub id: Name,
    pub tests: Vec<TestVerdict>,
}

pub struct TestVerdict {
    pub name: String,
    /// Empty if the test has passed.
    pub failures: Vec<TestFailure>,
}

pub enum TestFailure {
    FindingCount {
        expected: usize,
        found: Vec<LocatedMessage>,
    },
    SkipCount {
        expected: usize,
        found: Vec<LocatedMessage>,
    },
    FileDiffers {
        path: String,
        expected: String,
        actual: String,
    },
    FileMissing {
        path: String,
    },
    FileUnexpected {
        path: String,
    },
    /// A second run of the rule changes the file again.
    ChangesAgain {
        path: String,
    },
}

impl TestedRule {
    pub fn has_failure(&self) -> bool {
        self.tests.iter().any(|test| !test.failures.is_empty())
    }
}

pub fn test_rules(rules: &[Rule]) -> Result<Vec<TestedRule>> {
    // The models are too small to gain from more threads.
    let pool = threads::pool(1)?;
    let mut tested = Vec::new();
    for rule in rules {
        let mut tests = Vec::new();
        for test in &rule.tests {
            let failures = pool.install(|| run_test(rule, test))?;
            tests.push(TestVerdict { name: test.name.clone(), failures });
        }
        tested.push(TestedRule { id: rule.id, tests });
    }
    Ok(tested)
}

fn run_test(rule: &Rule, test: &RuleTest) -> Result<Vec<TestFailure>> {
    let mut texts = rules::test_texts(&test.before);
    let before = open(rule, test, &texts)?;
    let fitted = rules::fit_to(&before.model, &[rule])?;
    let rule = fitted.first().unwrap_or(rule);
    let mut failures = Vec::new();
    failures.extend(check_findings(&before, rule, test));

    let outcome = run::run(&before, &[rule], Options::default());
    failures.extend(check_skips(&before.model, &outcome, test));
    let rewritten = outcome.verified.files();
    apply(rewritten, &mut texts);
    for (path, expected) in expected_files(test, rewritten) {
        failures.extend(check_file(path, expected, texts.get(path)));
    }

    let after = open(rule, test, &texts)?;
    let second_outcome = run::run(&after, &[rule], Options::default());
    for file in second_outcome.verified.files() {
        failures.push(TestFailure::ChangesAgain { path: file.before.path().to_string() });
    }
    Ok(failures)
}

/// The model of a test's files, as they are before or after its migration.
fn open(rule: &Rule, test: &RuleTest, texts: &Texts) -> Result<Hierarchy> {
    let model = rules::test_model(rule, &test.before, texts)?;
    Ok(Hierarchy::new(new_files::reserved(&model, &[rule]).unwrap_or(model), Scope::All))
}

fn check_findings(hierarchy: &Hierarchy, rule: &Rule, test: &RuleTest) -> Option<TestFailure> {
    let expected = test.findings?;
    let (paths, formulas) = (PathFilter::default(), &Formulas::default());
    let diagnostics =
        lint::check(hierarchy, lint::CheckRequest { rules: &[rule], paths, formulas }).diagnostics;
    if diagnostics.len() == expected {
        return None;
    }
    let mut found = Vec::new();
    for diagnostic in diagnostics {
        let location = hierarchy.model.locate(diagnostic.place);
        found.push(LocatedMessage { location, message: diagnostic.message });
    }
    Some(TestFailure::FindingCount { expected, found })
}

fn check_skips(model: &Model, outcome: &Outcome, test: &RuleTest) -> Option<TestFailure> {
    if outcome.skipped.len() == test.skipped {
        return None;
    }
    let found = outcome.located_skips(model);
    Some(TestFailure::SkipCount { expected: test.skipped, found })
}

/// All old paths go first, since one file may move to where another was.
fn apply(rewritten: &[Rewritten], texts: &mut Texts) {
    for file in rewritten {
        texts.remove(file.before.path());
    }
    for file in rewritten {
        texts.insert(file.after.path(), file.after.text());
    }
}

/// The text that each path must have, or `None` where no file may be. A file must stay as it was
/// unless the test says otherwise, and a test must name each file that moves by its new path.
fn expected_files<'t>(
    test: &'t RuleTest,
    rewritten: &'t [Rewritten],
) -> BTreeMap<&'t str, Option<&'t str>> {
    let mut expected = BTreeMap::new();
    for TestFile { path, text } in &test.before {
        expected.insert(path.as_str(), Some(text.as_str()));
    }
    for file in rewritten {
        if file.is_new || file.before.path() != file.after.path() {
            expected.insert(file.before.path().as_str(), None);
            expected.insert(file.after.path().as_str(), None);
        }
    }
    for file in &test.after {
        expected.insert(file.path.as_str(), file.text.as_deref());
    }
    expected
}

fn check_file(path: &str, expected: Option<&str>, actual: Option<&str>) -> Option<TestFailure> {
    let path = path.to_owned();
    match (expected, actual) {
        (None, None) => None,
        (None, Some(_)) => Some(TestFailure::FileUnexpected { path }),
        (Some(_), None) => Some(TestFailure::FileMissing { path }),
        (Some(expected), Some(actual)) if RuleTest::is_expected(expected, actual) => None,
        (Some(expected), Some(actual)) => Some(TestFailure::FileDiffers {
            path,
            expected: expected.to_owned(),
            actual: actual.to_owned(),
        }),
    }
}
