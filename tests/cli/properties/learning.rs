//! A random rule edits one cluster of a random model. The rule that `learn` makes of that edit must
//! give that cluster the same data, and pass its own test.

use fastrand::Rng;
use serde_json::{Value, json};

use super::data::{Key, Kind, keys_in};
use super::layout::Class;
use super::step::Step;
use crate::generate::pick;
use crate::support::{Sandbox, setting};

const CLUSTERS: [&str; 3] = ["amber", "birch", "cedar"];
const EXAMPLE: &str = "classes/cluster/amber";

#[test]
fn a_learnt_rule_gives_what_the_original_gave() {
    let first = setting("RECLINT_SEED", 0);
    let count = setting("RECLINT_MODELS", 8);
    let learnt = (first..first + count).filter(|&seed| learns_random_rule(seed)).count();
    assert!(2 * learnt as u64 >= count, "only {learnt} of the rules have changed anything");
}

/// Returns the model, and the keys of the example's cluster.
fn random_model(rng: &mut Rng) -> (Sandbox, Vec<Key>) {
    let sandbox = Sandbox::new([("reclint.yml", "read-only: [classes/system]\n")]);
    sandbox.write("classes/system/base.yml", Class::random(rng).text);
    for name in ["one", "two", "three"] {
        sandbox.write(&format!("classes/system/{name}.yml"), "");
    }
    let mut keys = Vec::new();
    for cluster in CLUSTERS {
        let folder = format!("classes/cluster/{cluster}");
        for name in ["app", "db"] {
            let class = Class::random(rng);
            sandbox.write(&format!("{folder}/{name}.yml"), &class.text);
            if folder == EXAMPLE {
                keys.extend(keys_in(&class.data, &[]));
            }
        }
        let own = format!("- cluster.{cluster}.app\n- cluster.{cluster}.db\n");
        sandbox.write(
            &format!("{folder}/init.yml"),
            format!("classes:\n- system.base\n- system.one\n{own}"),
        );
        sandbox.write(&format!("nodes/{cluster}.yml"), format!("classes: [cluster.{cluster}]\n"));
    }
    (sandbox, keys)
}

fn random_step(rng: &mut Rng, keys: &[Key]) -> Value {
    let key = pick(rng, keys);
    let (name, is_list) = (key.join(":"), Kind::of(key) == Kind::List);
    let mut step = match rng.u8(..14) {
        0 => {
            json!({"add-include": "system.two", "after": pick(rng, &["system.base", "cluster.*.app"])})
        }
        1 => json!({"replace-include": "system.one", "with": "system.three"}),
        2 => json!({"remove-include": "system.one"}),
        3 => return json!({"move-class": "cluster.amber.db", "to": "cluster.amber.data.base"}),
        4..7 if is_list => {
            json!({"append": name, "value": "amber-item", "at": pick(rng, &["first", "last"])})
        }
        7 if is_list => json!({"remove": name, "item": {"name": "old", "n": 1}}),
        4..7 if Kind::of(key) == Kind::Scalar => json!({"put": name, "value": "for amber"}),
        _ => Step::random(rng, keys).fields(),
    };
    step["paths"] = EXAMPLE.into();
    step["effects"] = "accept".into();
    step
}

/// The sections of each of the example's files. An empty one is as good as none.
fn example_data(sandbox: &Sandbox) -> Value {
    let mut files = serde_json::Map::new();
    for (path, text) in sandbox.files().into_iter().filter(|(path, _)| path.starts_with(EXAMPLE)) {
        let data: Option<serde_json::Map<String, Value>> =
            serde_yaml::from_str(text.trim_start_matches('\u{feff}')).unwrap();
        let mut sections = data.unwrap_or_default();
        sections.retain(|_, section| !section.is_null() && *section != json!({}));
        files.insert(path, sections.into());
    }
    files.into()
}

/// Returns false if the rule has changed nothing.
fn learns_random_rule(seed: u64) -> bool {
    let mut rng = Rng::with_seed(seed);
    let (sandbox, keys) = random_model(&mut rng);
    let steps: Vec<Value> = (0..rng.usize(1..4)).map(|_| random_step(&mut rng, &keys)).collect();
    let rule = json!({"id": "own", "steps": steps}).to_string();
    sandbox.write(".gitignore", ".rules\n");
    sandbox.write(".rules/own.yml", &rule);
    sandbox.commit();

    let before = example_data(&sandbox);
    sandbox.run("migrate --rules .rules/own.yml --rule own");
    let edited = example_data(&sandbox);
    if edited == before {
        return false;
    }
    let edit = sandbox.shell("git add -A && git diff --cached").out;
    let learnt = sandbox.run("learn");
    let context = format!("seed {seed}\n{rule}\n{edit}\n{}", learnt.all());
    assert_eq!(learnt.code, 0, "{context}");
    assert_eq!(sandbox.run("learn --jobs 1").out, learnt.out, "{context}");

    sandbox.write(".rules/learnt.yml", &learnt.out);
    sandbox.shell("git reset -q --hard").exits(0);
    let tested = sandbox.run("rules test .rules/learnt.yml");
    assert_eq!(tested.code, 0, "{context}\n{}", tested.all());
    let run = sandbox.run("migrate --rules .rules/learnt.yml --rule learnt");
    assert_eq!(example_data(&sandbox), edited, "{context}\n{}", run.all());
    true
}
