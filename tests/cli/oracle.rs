//! Models resolved by reclint and by the real engine of each dialect.

use serde_json::Value;

use crate::generate::Semantics;
use crate::support::{Files, Run, Sandbox, entries, items, project, python, setting, shared};

const RECLASS_RS: &str = "reclass-rs";

/// How many nodes in 1,000 may be excused as garbage.
const GARBAGE_PER_THOUSAND: usize = 10;
/// Those of the first 2,000 in which an overwritten layer leads back to its own key, and only
/// reclass-rs fails on the way.
const SEEDS_WITH_HIDDEN_CYCLE: [u64; 1] = [1859];
/// A short run may meet a few more by chance.
const EXCUSED_BY_CHANCE: usize = 2;

/// Where reclass reads a reference too early it can give text that shows its own objects, or the
/// unexpanded reference. reclint reports that as the failure it is.
fn is_garbage(data: &Value) -> bool {
    let text = data.to_string().replace("${a} ", "");
    ["Value(", "ValueList", "${"].iter().any(|mark| text.contains(mark))
}

fn is_known_difference(dialect: &str, seed: u64, actual: &Value, wanted: &Value) -> bool {
    if dialect == RECLASS_RS {
        return SEEDS_WITH_HIDDEN_CYCLE.contains(&seed) && !agrees(dialect, actual, wanted);
    }
    actual["error"] == "crash" && is_garbage(wanted)
}

/// Returns one map of nodes for each model.
fn resolve_with_engine(dialect: &str, models: &[Sandbox]) -> Vec<Value> {
    let mut command = python();
    command.arg("-B").arg(project("tests/engines/resolve.py")).arg(dialect).arg(shared("tools"));
    for model in models {
        command.arg(&model.root);
    }
    let results = Run::of(&mut command).exits(0).json();
    assert_eq!(items(&results).len(), models.len());
    items(&results).to_vec()
}

/// Of several faults in one node, reclass-rs may name another one than reclint does.
fn agrees(dialect: &str, actual: &Value, wanted: &Value) -> bool {
    let fails = |node: &Value| node.get("error").is_some();
    actual == wanted || (dialect == RECLASS_RS && fails(actual) && fails(wanted))
}

fn check_random_models(dialect: &str) {
    let first = setting("RECLINT_SEED", 0);
    let seeds = first..first + setting("RECLINT_MODELS", 300);
    let generate = if dialect == RECLASS_RS { Semantics::for_reclass_rs } else { Semantics::model };
    let models: Vec<Sandbox> = seeds.clone().map(|seed| Sandbox::new(generate(seed))).collect();
    let expected = resolve_with_engine(dialect, &models);

    let mut disagreements = Vec::new();
    let mut total = 0;
    let mut rendered = 0;
    let mut excused = 0;
    for ((seed, model), expected) in seeds.zip(&models).zip(&expected) {
        let actual = model.render_with(&format!("--dialect {dialect}"));
        assert_eq!(entries(&actual).len(), entries(expected).len(), "seed {seed}: other nodes");
        for (node, wanted) in entries(expected) {
            total += 1;
            if wanted.get("error").is_none() {
                rendered += 1;
            }
            if is_known_difference(dialect, seed, &actual[node], wanted) {
                excused += 1;
            } else if !agrees(dialect, &actual[node], wanted) {
                disagreements.push(format!(
                    "seed {seed}, {node}:\n  reclint {}\n  engine  {wanted}\n{:?}",
                    actual[node],
                    model.files()
                ));
            }
        }
    }
    println!(
        "{dialect}, {total} nodes: {rendered} render, {excused} differ as the manual says, {} disagree",
        disagreements.len()
    );
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    let allowed = total * GARBAGE_PER_THOUSAND / 1000 + EXCUSED_BY_CHANCE;
    assert!(excused <= allowed, "{excused} nodes are excused, but only {allowed} may be");
    assert!(
        rendered * 3 > total && rendered * 10 < total * 9,
        "the models must show both success and failure"
    );
}

/// The cases hold what kapicorp-reclass gives, so for another dialect only their models count.
fn check_conformance_models(dialect: &str) {
    let text = std::fs::read_to_string(project("testdata/cases/resolve.jsonl")).unwrap();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut models = Vec::new();
    for case in &cases {
        let model = Sandbox::new(serde_json::from_value::<Files>(case["files"].clone()).unwrap());
        // reclass-rs wants the folder even if it is empty.
        std::fs::create_dir_all(model.root.join("classes")).unwrap();
        models.push(model);
    }
    let expected = resolve_with_engine(dialect, &models);

    let mut disagreements = Vec::new();
    for ((case, model), expected) in cases.iter().zip(&models).zip(&expected) {
        let node = case["node"].as_str().unwrap();
        let wanted = expected.get(node).unwrap_or(&expected["*"]);
        let actual = &model.render_with(&format!("--dialect {dialect}"))[node];
        // reclass-rs has no kinds for what is wrong with a file.
        let is_bad_file = wanted["error"] == "bad-file"
            && (actual["error"] == "yaml-syntax" || actual["error"] == "bad-structure");
        if actual != wanted && !is_bad_file {
            disagreements
                .push(format!("{}:\n  reclint {actual}\n  engine  {wanted}", case["name"]));
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
#[ignore = "needs ../shared and Python with reclass"]
fn random_models_resolve_as_in_reclass() {
    check_random_models("kapicorp");
}

#[test]
#[ignore = "needs ../shared, Python and Debian's python3-reclass"]
fn random_models_resolve_as_in_salt_formulas() {
    check_random_models("salt-formulas");
}

#[test]
#[ignore = "needs Python with reclass-rs"]
fn random_models_resolve_as_in_reclass_rs() {
    check_random_models(RECLASS_RS);
}

#[test]
#[ignore = "needs ../shared, Python and Debian's python3-reclass"]
fn conformance_models_resolve_as_in_salt_formulas() {
    check_conformance_models("salt-formulas");
}

#[test]
#[ignore = "needs Python with reclass-rs"]
fn conformance_models_resolve_as_in_reclass_rs() {
    check_conformance_models(RECLASS_RS);
}
