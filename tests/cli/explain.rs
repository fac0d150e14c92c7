//! `explain` and `get` against `render`, for every key of random models, and the JSON of the
//! questions against its schemas.

use regex::Regex;
use serde_yaml::Value;

use crate::generate::Semantics;
use crate::support::{Run, Sandbox, entries, items, project, python, setting, text};

/// A key as the command line names it, with what `render` gives it.
struct RenderedKey<'v> {
    name: String,
    value: &'v Value,
}

/// A layer of the explained key itself.
struct ShownLayer {
    written: String,
    fate: String,
}

fn keys_below<'v>(parent: &str, value: &'v Value, keys: &mut Vec<RenderedKey<'v>>) {
    let mut members: Vec<(String, &Value)> = Vec::new();
    for (key, member) in value.as_mapping().into_iter().flatten() {
        let spelt = || serde_yaml::to_string(key).unwrap().trim().to_owned();
        members.push((key.as_str().map_or_else(spelt, str::to_owned), member));
    }
    for (index, item) in value.as_sequence().into_iter().flatten().enumerate() {
        members.push((index.to_string(), item));
    }
    for (level, value) in members {
        let name = format!("{parent}{level}");
        keys_below(&format!("{name}:"), value, keys);
        keys.push(RenderedKey { name, value });
    }
}

fn shown_value(output: &str) -> Value {
    let answer = output.split("\n\nLayers").next().unwrap();
    let (_, value) = answer.split_once("` is").expect(output);
    serde_yaml::from_str(value).expect(output)
}

fn shown_layers(line_format: &Regex, output: &str) -> Vec<ShownLayer> {
    let lines = line_format.captures_iter(output);
    lines.map(|line| ShownLayer { written: line[1].into(), fate: line[2].into() }).collect()
}

/// The layers that are said to count must be able to give the value.
fn check_layers(layers: &[ShownLayer], value: &Value, context: &str) {
    let with_fate = |fate: &str| layers.iter().filter(|layer| layer.fate == fate).collect();
    let in_force: Vec<&ShownLayer> = with_fate("in force");
    let merged: Vec<&ShownLayer> = with_fate("merged");
    let is_collection = value.is_mapping() || value.is_sequence();
    let [only] = in_force[..] else {
        assert!(in_force.is_empty() && merged.len() > 1 && is_collection, "{context}");
        return;
    };
    assert!(merged.is_empty(), "{context}");
    if !is_collection && !only.written.contains('$') {
        assert_eq!(&serde_yaml::from_str::<Value>(&only.written).unwrap(), value, "{context}");
    }
}

#[test]
fn explain_gives_what_render_gives() {
    let line_format = Regex::new(r"(?m)^  \d+\. .*?  (?:-|\S+:) (.*)  \((.*)\)$").unwrap();
    let first = setting("RECLINT_SEED", 0);
    let mut compared = 0;
    let mut failing = 0;
    for seed in first..first + setting("RECLINT_MODELS", 3) {
        let model = Sandbox::new(Semantics::model(seed));
        let nodes: Value = serde_yaml::from_str(&model.run("render").out).unwrap();
        let class: Value = serde_yaml::from_str(&model.run("render --class role.y").out).unwrap();
        let nodes = nodes.as_mapping().unwrap().iter();
        let views = nodes.map(|(name, data)| (name.as_str().unwrap(), data));

        for (view, data) in views.chain([("--class role.y", &class["role.y"])]) {
            if data["message"].is_string() {
                model.run(&format!("explain {view} pick")).says("fails");
                failing += 1;
                continue;
            }
            let mut keys = Vec::new();
            keys_below("", &data["parameters"], &mut keys);
            for RenderedKey { name, value } in keys {
                let output = model.run(&format!("explain {view} '{name}'")).out;
                let context = format!("seed {seed}, {view}, {name}:\n{output}{:?}", model.files());
                assert_eq!(&shown_value(&output), value, "{context}");
                check_layers(&shown_layers(&line_format, &output), value, &context);
                compared += 1;
            }
        }
    }
    assert!(compared > 0 && failing > 0, "{compared} keys, and {failing} views that fail");
}

#[test]
fn get_gives_what_render_gives() {
    let first = setting("RECLINT_SEED", 0);
    let mut compared = 0;
    let mut failing = 0;
    for seed in first..first + setting("RECLINT_MODELS", 25) {
        let model = Sandbox::new(Semantics::model(seed));
        let rendered = model.run("render --format json").json();
        let report = model.run("get * --show-secrets --format json").json();
        for (node, data) in entries(&rendered) {
            let has_node = |nodes: &serde_json::Value| items(nodes).iter().any(|own| own == node);
            let mut parameters = serde_json::Map::new();
            for group in items(&report["values"]).iter().filter(|own| has_node(&own["nodes"])) {
                parameters.insert(text(&group["key"]).to_owned(), group["value"].clone());
            }
            let fails = data["message"].is_string();
            assert_eq!(has_node(&report["failing"]), fails, "seed {seed}, {node}");
            if fails {
                failing += 1;
            } else {
                assert_eq!(&parameters, entries(&data["parameters"]), "seed {seed}, {node}");
                compared += 1;
            }
        }
    }
    assert!(compared > 0 && failing > 0, "{compared} nodes, and {failing} that fail");
}

#[test]
#[ignore = "needs Python with jsonschema"]
fn answers_fit_their_schemas() {
    let model = Sandbox::new([
        (".gitignore", "classes/service\n"),
        ("classes/a.yml", "{classes: [service.ntp], parameters: {port: 80}}"),
        ("nodes/n.yml", "classes: [a]\n"),
    ]);
    let reports = Sandbox::empty();
    let commands = [("get", "port"), ("uses", "--class service.ntp"), ("nodes", "")];
    let mut validate = python();
    validate.current_dir(project("")).arg("tests/check_schemas.py").arg(&reports.root);
    for (command, arguments) in commands {
        let run = model.run(&format!("{command} {arguments} --format json"));
        reports.write(&format!("{command}/1.json"), run.json().to_string());
        validate.arg(command);
    }
    Run::of(&mut validate).exits(0).says("nodes: 1 reports accepted");
}
