//! Each way in which a rule's test can fail.

use super::{TestFailure, test_rules};
use crate::rules::{Catalogue, RuleText};

/// The failures of the one test of a rule.
fn failures(steps: &str, test: &str) -> Vec<TestFailure> {
    let text = format!("id: r\nsteps: [{steps}]\ntests: [{{{test}}}]\n");
    let mut rules =
        Catalogue::of_texts(&[RuleText { origin: "r.yml".to_owned(), text }]).unwrap().rules;
    rules.retain(|rule| rule.id.as_str() == "r");
    test_rules(&rules).unwrap().remove(0).tests.remove(0).failures
}

const MOVE: &str = "{move: a, to: b}";
const BEFORE: &str = "before: {classes/c.yml: 'parameters: {a: 1}'}";
const AFTER: &str = "after: {classes/c.yml: 'parameters: {b: 1}'}";

#[test]
fn a_test_passes_if_all_is_as_it_expects() {
    assert!(failures(MOVE, &format!("{BEFORE}, {AFTER}, findings: 1")).is_empty());
}

#[test]
fn a_file_must_stay_as_it_is_unless_the_test_says_otherwise() {
    let [TestFailure::FileDiffers { path, expected, actual }] = &failures(MOVE, BEFORE)[..] else {
        panic!("expected one file that differs");
    };
    assert_eq!(path, "classes/c.yml");
    assert_eq!(expected, "parameters: {a: 1}");
    assert_eq!(actual, "parameters: {b: 1}");
}

#[test]
fn files_must_come_and_go_as_the_test_says() {
    let test = format!("{BEFORE}, after: {{classes/c.yml: null, classes/d.yml: x}}");
    assert!(matches!(
        &failures(MOVE, &test)[..],
        [TestFailure::FileUnexpected { path: stays }, TestFailure::FileMissing { path: missing }]
            if stays == "classes/c.yml" && missing == "classes/d.yml"
    ));
}

#[test]
fn findings_and_skips_are_counted() {
    let test = format!("{BEFORE}, {AFTER}, findings: 2, skipped: 3");
    assert!(matches!(
        &failures(MOVE, &test)[..],
        [
            TestFailure::FindingCount { expected: 2, found: findings },
            TestFailure::SkipCount { expected: 3, found: skips },
        ] if findings.len() == 1 && skips.is_empty()
    ));
}

#[test]
fn a_second_run_must_change_nothing() {
    let steps = format!("{{move: b, to: c}}, {MOVE}");
    assert!(matches!(
        &failures(&steps, &format!("{BEFORE}, {AFTER}"))[..],
        [TestFailure::ChangesAgain { path }] if path == "classes/c.yml"
    ));
}
