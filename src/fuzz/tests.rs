//! Replays what the fuzzer has found, and runs its targets on generated input.

use fastrand::Rng;

use super::editor::{EditOutcome, try_edit};
use super::journal::try_journal;
use super::template::try_template;

#[test]
fn finds_stay_fixed() {
    let finds: std::collections::BTreeMap<String, Vec<String>> =
        serde_json::from_str(include_str!("../../testdata/fuzz-finds.json")).unwrap();
    for (name, target) in [
        ("reference", super::reference as fn(&str)),
        ("pattern", super::pattern),
        ("journal", super::journal),
        ("editor", super::editor),
        ("template", super::template),
        ("formula", super::formula),
    ] {
        for input in &finds[name] {
            target(input);
        }
    }
}

fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[random.usize(..choices.len())]
}

fn words(random: &mut Rng, choices: &[&'static str]) -> Vec<&'static str> {
    (0..random.usize(1..6)).map(|_| pick(random, choices)).collect()
}

/// A block map with comments, lists, flow collections and every style of scalar.
fn block_map(random: &mut Rng, depth: usize) -> String {
    let values = ["1", "a b", "'a'", "\"é\"", "0644", "", "[]", "[a, 2]", "{a: 1, b: [a]}"];
    let margin = "  ".repeat(depth);
    let mut text = String::new();
    for name in &["a", "b", "'c'"][..random.usize(1..4)] {
        if random.u8(..5) == 0 {
            text += &format!("{margin}# above\n");
        }
        let value = pick(random, &values);
        let comment = pick(random, &["", "", " # beside"]);
        let rest = match random.u8(..8) {
            0 | 1 if depth < 2 => format!("{comment}\n{}", block_map(random, depth + 1)),
            2 => format!("\n{margin}- {value}{comment}\n{margin}- a: 1\n{margin}  b: 2\n"),
            3 => format!(" |{comment}\n{margin}  some\n{margin}  lines\n"),
            _ => format!(" {value}{comment}\n"),
        };
        text += &format!("{margin}{name}:{rest}");
    }
    text
}

#[test]
fn generated_references_and_patterns_pass() {
    let marks = ["${", "${a}", "${a:b}", "}", "$[", "]", "\\", ":", "a", "«a::b»»", "«", "é"];
    let levels = ["a", "b", "0", "*", "**", "a*", "{a,b}", "[name=x]", "$1", "x$2"];
    let mut random = Rng::with_seed(1);
    for _ in 0..2000 {
        super::reference(&words(&mut random, &marks).concat());
        let from = words(&mut random, &levels).join(":");
        let to = words(&mut random, &levels).join(":");
        super::pattern(&format!("{from}\n{to}"));
    }
}

#[test]
fn generated_journals_are_refused_or_stay_in_the_model() {
    let pieces = ["a", "b.yml", "/", "/", ".", "..", ".git", ".GIT", " ", "\0", ".reclint-write"];
    let mut random = Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..2000 {
        accepted += try_journal(&words(&mut random, &pieces).concat());
    }
    assert!((1000..3000).contains(&accepted), "{accepted} of 4000 were accepted");
}

#[test]
fn most_generated_edits_are_made_and_checked() {
    let total = 2000;
    let mut checked = 0;
    let mut random = Rng::with_seed(1);
    for _ in 0..total {
        let choice: String = (0..3).map(|_| char::from(random.u8(..128))).collect();
        let line_end = pick(&mut random, &["\n", "\r\n"]);
        let mut text = block_map(&mut random, 0).replace('\n', line_end);
        if random.u8(..4) == 0 {
            text.truncate(text.len() - line_end.len());
        }
        if try_edit(&(choice + &text)) == EditOutcome::Checked {
            checked += 1;
        }
    }
    assert!(checked > total / 2, "only {checked} of {total} edits were checked");
}

#[test]
fn generated_templates_have_the_tags_that_minijinja_finds() {
    let pieces = [
        "{{ a }}",
        "{{- {'a': {'b': '}}'}} -}}",
        "{% if a %}",
        "{%- endif -%}",
        "{% set a = '%}' %}",
        "{# {{ a }} #}",
        "{{",
        "}}",
        "a: ",
        "\n",
        "  ",
        "é",
    ];
    let total = 2000;
    let mut random = Rng::with_seed(1);
    let compared =
        (0..total).filter(|_| try_template(&words(&mut random, &pieces).concat())).count();
    assert!(compared > total / 2, "only {compared} of {total} texts were compared");
}
