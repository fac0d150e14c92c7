//! Random models, resolved by reclint and by real reclass.

use serde_json::Value;

use crate::generate::Semantics;
use crate::support::{Run, Sandbox, entries, items, python, setting, shared};

/// One process for all models, since Python starts slowly. reclass never finishes with some values
/// that contain themselves; that counts as a crash.
const BATCH: &str = "
import json, pathlib, signal, sys
sys.path.insert(0, sys.argv[1])
import oracle
def give_up(*_):
    raise TimeoutError
def limited(*arguments, resolve=oracle.resolve_node):
    signal.setitimer(signal.ITIMER_VIRTUAL, 1)
    outcome = resolve(*arguments)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return outcome
signal.signal(signal.SIGVTALRM, give_up)
oracle.resolve_node = limited
print(json.dumps([oracle.resolve_model(pathlib.Path(root), []) for root in sys.argv[2:]]))
";

/// How many nodes in 1,000 may be excused as garbage. The last measure was 22 of 4,000.
const GARBAGE_PER_THOUSAND: usize = 10;
/// A short run may meet a few more by chance.
const GARBAGE_BY_CHANCE: usize = 2;

/// Where reclass reads a reference too early it can give text that shows its own objects, or the
/// unexpanded reference. reclint reports that as the failure it is.
fn is_garbage(data: &Value) -> bool {
    let text = data.to_string().replace("${a} ", "");
    ["Value(", "ValueList", "${"].iter().any(|mark| text.contains(mark))
}

/// Returns one map of nodes for each model.
fn resolve_with_reclass(models: &[Sandbox]) -> Vec<Value> {
    let mut command = python();
    command.args(["-B", "-c", BATCH]).arg(shared("tools"));
    for model in models {
        command.arg(&model.root);
    }
    let results = Run::of(&mut command).exits(0).json();
    assert_eq!(items(&results).len(), models.len());
    items(&results).to_vec()
}

#[test]
#[ignore = "needs ../shared and Python with reclass"]
fn random_models_resolve_as_in_reclass() {
    let first = setting("RECLINT_SEED", 0);
    let seeds = first..first + setting("RECLINT_MODELS", 300);
    let models: Vec<Sandbox> =
        seeds.clone().map(|seed| Sandbox::new(Semantics::model(seed))).collect();
    let expected = resolve_with_reclass(&models);

    let mut disagreements = Vec::new();
    let mut total = 0;
    let mut rendered = 0;
    let mut garbled = 0;
    for ((seed, model), expected) in seeds.zip(&models).zip(&expected) {
        let actual = model.render();
        assert_eq!(entries(&actual).len(), entries(expected).len(), "seed {seed}: other nodes");
        for (node, wanted) in entries(expected) {
            total += 1;
            if wanted.get("error").is_none() {
                rendered += 1;
            }
            if actual[node]["error"] == "crash" && is_garbage(wanted) {
                garbled += 1;
            } else if actual[node] != *wanted {
                disagreements.push(format!(
                    "seed {seed}, {node}:\n  reclint {}\n  reclass {wanted}\n{:?}",
                    actual[node],
                    model.files()
                ));
            }
        }
    }
    println!(
        "{total} nodes: {rendered} render in reclass, {garbled} of them with garbage; {} disagree",
        disagreements.len()
    );
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    let allowed = total * GARBAGE_PER_THOUSAND / 1000 + GARBAGE_BY_CHANCE;
    assert!(
        garbled <= allowed,
        "{garbled} nodes are excused as garbage, but only {allowed} may be"
    );
    assert!(
        rendered * 3 > total && rendered * 10 < total * 9,
        "the models must show both success and failure"
    );
}
