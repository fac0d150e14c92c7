//! The example site, as people really save it, and random moves in it.

use serde_json::{Value, json};

use crate::support::{Sandbox, entries, project, setting};

fn example() -> Sandbox {
    Sandbox::copy_of(&project("testdata/airship"))
}

#[test]
fn each_site_gets_its_own_values() {
    let nodes = example().render();
    let values =
        |site: &str| &nodes[format!("{site}:acme/Chart/v1:shop")]["parameters"]["data"]["values"];
    let lab = json!({
        "replicas": 1,
        "database": "postgres://shop:lab-Quince-41@db/shop",
        "image": "acme/shop-api:2.2-rc1",
    });
    assert_eq!(*values("lab"), lab);
    assert_eq!(values("live")["image"], "acme/shop-api:2.1");
}

#[test]
fn line_ends_and_a_byte_order_mark_make_no_difference() {
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (clean, saved) = (example(), example());
    for (path, text) in saved.files() {
        saved.write(&path, as_on_windows(&text));
    }
    assert_eq!(saved.render(), clean.render());

    for sandbox in [&clean, &saved] {
        sandbox.run("mv data:images:shop:api data:api:image").exits(0).says("Proven");
    }
    for (path, text) in clean.files() {
        assert_eq!(saved.read(&path), as_on_windows(&text), "{path}");
    }
}

/// The JSON pointer of each key below a value.
fn pointers(value: &Value, above: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (name, inner) in value.as_object().into_iter().flatten() {
        found.push(format!("{above}/{name}"));
        found.extend(pointers(inner, &format!("{above}/{name}")));
    }
    found
}

/// Each key that is no map, with its value.
fn leaves(node: &Value) -> Vec<(String, Value)> {
    let data = &node["parameters"];
    let mut leaves = Vec::new();
    for pointer in pointers(data, "") {
        let value = data.pointer(&pointer).unwrap();
        if !value.is_object() {
            leaves.push((pointer, value.clone()));
        }
    }
    leaves.sort_by(|one, other| one.0.cmp(&other.0));
    leaves
}

/// The paths of the example name keys at every depth, so each move has some to take along.
#[test]
fn a_row_of_moves_changes_only_the_moved_keys() {
    let first = setting("RECLINT_SEED", 0);
    for seed in first..first + setting("RECLINT_MODELS", 5) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let sandbox = example();
        for round in 0..4 {
            let before = sandbox.render();
            let node = rng.choice(["lab:acme/Chart/v1:shop", "lab:acme/Versions/v1:versions"]);
            let keys = pointers(&before[node.unwrap()]["parameters"]["data"], "/data");
            let from = rng.choice(&keys).unwrap();
            let parent = from.rsplit_once('/').unwrap().0;
            let places = [parent.to_owned(), format!("{parent}/in{round}"), "/data".to_owned()];
            let to = format!("{}/new{round}", rng.choice(&places).unwrap());
            let command = format!("mv {} {}", &from[1..], &to[1..]).replace('/', ":");
            let run = sandbox.run(&command);
            assert_eq!(run.code, 0, "seed {seed}: {command}\n{}", run.all());

            let after = sandbox.render();
            for (name, old) in entries(&before) {
                let mut expected = leaves(old);
                for (key, _) in &mut expected {
                    if key == from || key.starts_with(&format!("{from}/")) {
                        *key = key.replacen(from, &to, 1);
                    }
                }
                expected.sort_by(|one, other| one.0.cmp(&other.0));
                assert_eq!(leaves(&after[name]), expected, "seed {seed}: {command}: {name}");
            }
        }
    }
}
