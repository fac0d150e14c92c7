//! The output of `rules test`.

use super::patch::git_hunks;
use super::{OutputOptions, Page, Tone};
use crate::analysis::quotation;
use crate::app::{TestFailure, TestedRule};
use crate::base::wording;
use crate::change::run::LocatedMessage;

pub fn human(rules: &[TestedRule], options: OutputOptions) -> String {
    let mut page = Page::new(options);
    let mut passed = 0;
    let mut failed = 0;
    for rule in rules {
        if rule.tests.is_empty() {
            page.line(0, Tone::Caution, &format!("none    {} has no tests", rule.id));
        }
        for test in &rule.tests {
            if test.failures.is_empty() {
                passed += 1;
                page.line(0, Tone::Good, &format!("ok      {}: {}", rule.id, test.name));
            } else {
                failed += 1;
                page.line(0, Tone::Bad, &format!("FAILED  {}: {}", rule.id, test.name));
            }
            for failure in &test.failures {
                page.prose(8, Tone::Plain, &describe(failure));
            }
        }
    }
    page.line(0, Tone::Heading, &format!("{passed} passed, {failed} failed"));
    page.into_text()
}

fn describe(failure: &TestFailure) -> String {
    match failure {
        TestFailure::FindingCount { expected, found } => {
            let expected = wording::count(*expected, "finding");
            format!("expected {expected}, but there are {}{}", found.len(), listing(found))
        }
        TestFailure::SkipCount { expected, found } => {
            format!("expected {expected} skipped, but {} are{}", found.len(), listing(found))
        }
        TestFailure::FileDiffers { path, expected, actual } => {
            format!("{path} differs\n--- expected\n+++ actual\n{}", git_hunks(expected, actual))
        }
        TestFailure::FileMissing { path } => format!("{path} is missing"),
        TestFailure::FileUnexpected { path } => format!("{path} should not be there"),
        TestFailure::ChangesAgain { path } => format!("a second run changes {path} again"),
    }
}

/// Each message on a new line.
fn listing(messages: &[LocatedMessage]) -> String {
    let mut text = String::new();
    for LocatedMessage { location, message } in messages {
        // The models of these tests are made up, and their files are shown whole too.
        text += &format!("\n  {location}: {}", quotation::plain(message));
    }
    text
}
