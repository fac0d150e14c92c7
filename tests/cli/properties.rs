//! Random models, layouts and steps. The result must parse, equal the step applied to plain data,
//! keep its comments, and leave all other lines as they were.

mod data;
mod everyday;
mod layout;
mod learning;
mod step;

use fastrand::Rng;
use serde_json::{Value, json};

use self::data::{Key, keys_in};
use self::layout::Class;
use self::step::{Step, Verb};
use crate::support::{Sandbox, assert_same_files, setting};

const MIGRATE: &str = "migrate --rules .rules --rule own";

#[test]
fn steps_do_what_they_say_in_any_layout() {
    let first = setting("RECLINT_SEED", 0);
    let count = setting("RECLINT_MODELS", 20);
    for seed in first..first + count {
        check_random_step(seed);
    }
}

fn class_path(position: usize) -> String {
    format!("classes/c{position}.yml")
}

fn check_random_step(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let sandbox = Sandbox::new([("nodes/n.yml", "classes: [c0, c1, c2]\n")]);
    let mut classes = Vec::new();
    let mut keys = Vec::new();
    for position in 0..3 {
        let class = Class::random(&mut rng);
        sandbox.write(&class_path(position), &class.text);
        keys.extend(keys_in(&class.data, &[]));
        classes.push(class);
    }
    let step = Step::random(&mut rng, &keys);
    sandbox.write(".rules/own.yml", step.rule());

    let before = sandbox.files();
    let mut node = parameters_of_node(&sandbox);
    let run = sandbox.run(MIGRATE);
    let after = sandbox.files();
    let context = format!("seed {seed}\n{}\n{}\n{before:#?}\n{after:#?}", step.rule(), run.all());
    assert_eq!(run.code, 0, "{context}");

    let old_data: Vec<&Value> = classes.iter().map(|class| &class.data).collect();
    for (position, class) in classes.iter().enumerate() {
        let text = &after[&class_path(position)];
        let expected = step.expected_class(&old_data, position);
        check_data(text, &expected, &context);
        check_start_and_line_ends(text, class, &context);
        check_other_lines_stay(text, class, &step, &context);
        check_comments_stay(text, class, &step, &keys_in(&expected, &[]), &context);
    }
    if matches!(step.verb, Verb::Move | Verb::Wrap | Verb::Remove) {
        step.apply(&mut node);
        assert_eq!(parameters_of_node(&sandbox), node, "{context}");
    }
    sandbox.run(MIGRATE).exits(0).says("Nothing to change");
    assert_same_files(&sandbox.files(), &after);
}

fn parameters_of_node(sandbox: &Sandbox) -> Value {
    let nodes = sandbox.render();
    let Some(parameters) = nodes["n"].get("parameters") else {
        panic!("the node does not render: {nodes}\n{:#?}", sandbox.files());
    };
    parameters.clone()
}

fn check_data(text: &str, expected: &Value, context: &str) {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let parsed: Value =
        serde_yaml::from_str(text).unwrap_or_else(|error| panic!("{error}\n{context}"));
    assert_eq!(parsed.get("parameters").unwrap_or(&json!({})), expected, "{context}");
}

fn check_start_and_line_ends(text: &str, class: &Class, context: &str) {
    assert!(text.starts_with(class.start.trim_end()), "{context}");
    let without_line_ends = text.replace(class.line_end, "");
    assert!(!without_line_ends.contains(['\r', '\n']), "the line ends are mixed\n{context}");
}

fn overlap(one: &Key, other: &Key) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// The lines that have nothing to do with the step must all be there, in their old order.
fn check_other_lines_stay(text: &str, class: &Class, step: &Step, context: &str) {
    let mut remaining = text.lines();
    for line in &class.lines {
        if line.text.is_empty() || overlap(&line.key, &step.from) || overlap(&line.key, &step.to) {
            continue;
        }
        assert!(remaining.any(|new| new == line.text), "`{}` changed\n{context}", line.text);
    }
}

/// A comment may go only with a value that is overwritten, or with a key that goes.
fn check_comments_stay(text: &str, class: &Class, step: &Step, keys: &[Key], context: &str) {
    let drops_value = matches!(step.verb, Verb::Remove | Verb::Set);
    for line in &class.lines {
        let is_emptied =
            step.from.starts_with(&line.key) && !line.key.is_empty() && !keys.contains(&line.key);
        if drops_value && (line.key.starts_with(&step.from) || is_emptied) {
            continue;
        }
        if let Some(start) = line.text.find("# note") {
            let comment = &line.text[start..];
            assert!(text.contains(comment), "the comment of `{}` is lost\n{context}", line.text);
        }
    }
}
