//! Random models, resolved by reclint and by real reclass.

use serde_json::Value;

use crate::generate::Semantics;
use crate::support::{Run, Sandbox, items, python, setting, shared};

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

/// Where reclass reads a reference too early it can give text that shows its own objects, or the
/// unexpanded reference. reclint reports that as the failure it is.
fn is_garbage(data: &Value) -> bool {
    let text = data.to_string().replace("${a} ", "");
    ["Value(", "ValueList", "${"].iter().any(|mark| text.contains(mark))
}

#[test]
#[ignore = "needs ../shared and Python with reclass"]
fn random_models_resolve_as_in_reclass() {
    let first = setting("RECLINT_SEED", 0);
    let seeds = first..first + setting("RECLINT_MODELS", 300);
    let models: Vec<Sandbox> =
        seeds.clone().map(|seed| Sandbox::new(Semantics::model(seed))).collect();
    let expected = Run::of(
        python()
            .args(["-B", "-c", BATCH])
            .arg(shared("tools"))
            .args(models.iter().map(|model| &model.root)),
    )
    .exits(0)
    .json();
    let (mut disagreements, mut rendered, mut garbled, mut total) = (Vec::new(), 0, 0, 0);
    for ((seed, model), expected) in seeds.zip(&models).zip(items(&expected)) {
        let actual = model.render();
        for (node, wanted) in expected.as_object().unwrap() {
            total += 1;
            rendered += usize::from(wanted.get("error").is_none());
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
    assert!(
        rendered * 3 > total && rendered * 10 < total * 9,
        "the models must show both success and failure"
    );
}
