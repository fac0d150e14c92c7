//! Runs the case files: a small model in, and the exact bytes and words that must come out.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::support::{
    BINARY, Files, Run, Sandbox, assert_same_files, files_in, items, project, shared, text,
    without_messages,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    #[serde(default)]
    args: Vec<String>,
    /// Becomes a rule of its own, which the arguments default to running.
    steps: Option<yaml_serde::Value>,
    files: Files,
    /// The files that change; null for one that goes.
    #[serde(default)]
    after: BTreeMap<String, Option<String>>,
    #[serde(default)]
    exit: i32,
    #[serde(default)]
    says: Vec<String>,
    #[serde(default)]
    omits: Vec<String>,
}

fn check(mut case: Case) {
    if let Some(steps) = &case.steps {
        case.files.insert(
            ".rules/own.yml".into(),
            format!("id: own\nsteps:\n{}", yaml_serde::to_string(steps).unwrap()),
        );
        if case.args.first().is_none_or(|first| first.starts_with('-')) {
            case.args.splice(0..0, ["migrate", "--rule", "own"].map(String::from));
        }
        case.args.extend(["--rules", ".rules"].map(String::from));
    }
    let sandbox = Sandbox::new(&case.files);
    let run = |extra: &[&str]| Run::of(sandbox.command(BINARY).args(&case.args).args(extra));
    if ["migrate", "mv"].contains(&&*case.args[0]) && !case.args.contains(&"--dry-run".into()) {
        run(&["--dry-run"]).exits(case.exit);
        assert_same_files(&sandbox.files(), &case.files);
    }
    let first = case.says.iter().fold(run(&[]).exits(case.exit), |run, text| run.says(text));
    case.omits.iter().fold(first, |run, text| run.omits(text));
    let mut expected = case.files.clone();
    for (path, text) in case.after {
        match text {
            Some(text) => expected.insert(path, text),
            None => expected.remove(&path),
        };
    }
    assert_same_files(&sandbox.files(), &expected);
    run(&[]);
    assert_same_files(&sandbox.files(), &expected);
}

/// Runs every case, even after one has failed, and returns their number.
fn check_all(file: &Path) -> usize {
    let cases: Vec<Case> = yaml_serde::from_str(&std::fs::read_to_string(file).unwrap())
        .unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let count = cases.len();
    let fails = |case: Case| {
        let name = case.name.clone();
        std::thread::Builder::new()
            .name(name.clone())
            .spawn(|| check(case))
            .unwrap()
            .join()
            .err()
            .map(|_| name)
    };
    let failed: Vec<String> = cases.into_iter().filter_map(fails).collect();
    assert!(failed.is_empty(), "in {}: {failed:#?}", file.display());
    count
}

#[test]
fn own_cases() {
    let folder = project("testdata/cases");
    let results: Vec<_> = files_in(&folder)
        .keys()
        .map(|name| std::panic::catch_unwind(|| check_all(&folder.join(name))))
        .collect();
    assert!(
        !results.is_empty()
            && results.iter().all(|count| count.as_ref().is_ok_and(|count| *count > 0))
    );
}

#[test]
#[ignore = "needs ../shared"]
fn reference_migration_cases() {
    assert_eq!(check_all(&shared("cases/migrate.yml")), 31);
}

#[test]
#[ignore = "needs ../shared"]
fn reference_resolver_cases() {
    let lines = std::fs::read_to_string(shared("cases/resolve.jsonl")).unwrap();
    let mut failed = Vec::new();
    for case in lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        let files: Files = serde_json::from_value(case["files"].clone()).unwrap();
        let (sandbox, node) = (Sandbox::new(&files), text(&case["node"]));
        let actual =
            &without_messages(sandbox.run(&format!("render --format json {node}")).json())[node];
        // Whatever breaks the node must be a finding that names it, and nothing else may be.
        let findings = sandbox.run("check --format json").json();
        let breaking = items(&findings["findings"])
            .iter()
            .filter(|finding| items(&finding["nodes"]).contains(&case["node"]));
        if *actual != case["expect"] || (breaking.count() > 0) != actual.get("error").is_some() {
            failed.push(format!("{}: {actual} {findings}", case["name"]));
        }
    }
    assert_eq!((lines.lines().count(), failed), (132, vec![]));
}
