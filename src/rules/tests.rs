//! The spellings that rule files have always been allowed to have, and their schema.

use std::env;
use std::process::Command;

use super::rule::WrittenRule;
use super::{Action, Catalogue, Rule, RuleOrigin, RuleSource, RuleText};
use crate::base::data::Name;
use crate::base::error::Result;
use crate::base::generated::assert_up_to_date;
use crate::base::limits;
use crate::base::severity::Severity;
use crate::config::{self, schema::schema_text};
use crate::syntax::yaml::emit::{Emitter, Literal, YAML};

fn read(text: &str) -> Result<Rule> {
    config::read("r.yml", text, |file| {
        let origin = RuleOrigin::File("r.yml".to_owned());
        Rule::read(file, RuleSource { origin, read_file: &|_, _| Ok(String::new()) }, |_| None)
    })
}

fn action(step: &str) -> Action {
    read(&format!("id: r\nsteps:\n- {step}\n")).unwrap().steps.remove(0).action
}

fn mistake(step: &str) -> String {
    read(&format!("id: r\nsteps:\n- {step}\n")).err().unwrap().to_string()
}

fn spelled(literal: &Literal) -> String {
    Emitter { spellings: &literal.spellings, ..YAML }.inline(&literal.value)
}

#[test]
fn the_schema_is_up_to_date() {
    assert_up_to_date("schemas/rule.schema.json", &schema_text::<WrittenRule>());
}

#[test]
#[ignore = "needs Python with jsonschema"]
fn the_schemas_accept_valid_files_and_refuse_mistakes() {
    let output = Command::new(env::var_os("RECLINT_PYTHON").unwrap_or("python3".into()))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .arg("tests/check_schemas.py")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_envelope_is_lenient() {
    let text =
        "id: 007\ndefault: no\nseverity: off\nsummary:\ntests:\nsteps: {remove: a, paths: b}";
    let rule = read(text).unwrap();
    assert_eq!(rule.id.as_str(), "007");
    assert_eq!(rule.severity, Severity::Off);
    assert!(!rule.default && rule.summary.is_empty() && rule.tests.is_empty());
    assert!(rule.steps[0].covers("b/a.yml") && !rule.steps[0].covers("c/a.yml"));
}

#[test]
fn numbers_to_replace_keep_their_spelling() {
    let Action::Replace(replace) = action("{replace: 80, with: 1.10}") else { panic!() };
    assert_eq!([replace.text, replace.with], ["80", "1.10"]);
}

#[test]
fn values_keep_their_type_and_spelling() {
    let Action::Set(set) = action("{set: a, value: [0644, yes, 'x'], from: ~}") else { panic!() };
    assert_eq!(spelled(&set.value.written), "[0644, yes, 'x']");
    assert!(set.from.is_some(), "null is a value to compare with");
}

#[test]
fn one_and_true_are_two_keys_of_a_map() {
    let Action::Move(step) = action("{move: a, to: b, map: {1: x, true: z}}") else { panic!() };
    let pairs: Vec<String> =
        step.map.iter().map(|entry| format!("{} {}", entry.old, spelled(&entry.new))).collect();
    assert_eq!(pairs, ["1 x", "True z"]);
}

#[test]
fn a_step_can_be_merged_from_another() {
    let text = "id: r\nsteps:\n- &one {set: a, value: &v [0644]}\n- {<<: *one, set: b}\n- *one\n- {set: c, value: *v}";
    let rule = read(text).unwrap();
    let mut found = Vec::new();
    for step in &rule.steps {
        let Action::Set(set) = &step.action else { panic!() };
        found.push(format!("{} {}", set.key, spelled(&set.value.written)));
    }
    assert_eq!(found, ["a [0644]", "b [0644]", "a [0644]", "c [0644]"]);
}

#[test]
fn files_takes_the_place_of_before() {
    let text = "id: r\nsteps: {remove: a}\ntests: {before: [junk], files: {a: ~}, after: {a: ~}}";
    let test = read(text).unwrap().tests.remove(0);
    assert_eq!(test.name, "test 1");
    let ([before], [after]) = (&test.before[..], &test.after[..]) else { panic!() };
    assert_eq!([&before.path, &before.text, &after.path], ["a", "", "a"]);
    assert_eq!(after.text, None);
}

#[test]
fn a_value_may_nest_up_to_the_limit() {
    let nested = |depth| format!("{{set: a, value: {}{}}}", "[".repeat(depth), "]".repeat(depth));
    assert!(matches!(action(&nested(limits::NESTING - 2)), Action::Set(_)));
    assert!(mistake(&nested(limits::NESTING - 1)).contains("nesting is past the limit"));
}

#[test]
fn aliases_may_not_expand_past_the_limit() {
    let mut lists = vec!["&a0 [x, x]".to_owned()];
    for level in 1..40 {
        lists.push(format!("&a{level} [*a{0}, *a{0}]", level - 1));
    }
    let step = |count: usize| format!("{{set: a, value: [{}]}}", lists[..count].join(", "));
    assert!(matches!(action(&step(10)), Action::Set(_)));
    assert!(mistake(&step(40)).contains("alias expansion is past the limit"));
}

#[test]
fn more_aliases_are_followed_than_serde_yaml_would_follow() {
    let many = |item: &str| vec![item; 300].join(", ");
    let text =
        format!("id: r\nsteps: [&s {{remove: &a a, paths: [{}]}}, {}]", many("*a"), many("*s"));
    let rule = read(&text).unwrap();
    assert_eq!(rule.steps.len(), 301);
    assert_eq!(rule.steps[300].paths.patterns.len(), 300);
}

#[test]
fn a_field_may_be_an_alias_of_what_lies_deep_in_a_value() {
    let value = format!("{}&p [b]{}", "[".repeat(150), "]".repeat(150));
    let Action::Move(step) =
        action(&format!("{{move: a, to: c, map: {{x: {value}}}, spread: s, values: *p}}"))
    else {
        panic!()
    };
    assert_eq!(step.values, [Name::new("b")]);
}

#[test]
fn a_value_may_repeat_a_key() {
    let Action::Set(set) = action("{set: a, value: {b: 1, b: 2}}") else { panic!() };
    assert_eq!(spelled(&set.value.written), "{b: 2}");
}

#[test]
fn each_field_of_a_step_is_blamed_for_its_own_mistake() {
    // The mark stands before the value that is wrong.
    let steps = [
        "{remove: ^$1}",
        "{set: ^$1, value: a}",
        "{add: ^$1, value: a}",
        "{add: ^'a:*', value: a}",
        "{move: ^$1, to: a}",
        "{move: a, to: ^a}",
        "{move: a, to: b, map: ^c}",
        "{move: a, to: b, spread: c, wrap: ^list}",
        "{move: a, to: b, spread: c, infer: ^{from-child: {}}}",
        "{move: a, to: b, values: ^[c]}",
        "{move: a, to: b, infer: {from-child: ^c}}",
        "{move: ^'a:*', to: b, infer: {from-child: {}}}",
        "{replace: ^'', with: a}",
        "{replace: a, with: b, in: ^$1}",
        "{replace-include: ^a/b, with: a}",
        "{replace-include: a, with: ^a/b}",
        "{replace-include: a, with: ^a}",
        "{add-include: ^a/b, after: a}",
        "{add-include: ^a.*, after: a}",
        "{add-include: a, after: ^a/b}",
        "{add-include: a, before: ^a/b}",
        "{remove-include: ^a/b}",
        "{move-class: ^a/b, to: a}",
        "{move-class: a, to: ^a/b}",
        "{move-class: a, to: ^a}",
        "{forbid: ^$1}",
        "{require: ^$1}",
        "{allow: ^$1}",
        "{allow: a, pattern: ^(}",
        "{remove: a, paths: [b, ^c**]}",
        "{remove: a, except: ^c**}",
        "{remove: a, when: [{b: c}, ^d]}",
        "{remove: a, when: {^$1: c}}",
    ];
    for step in steps {
        let column = "- ".len() + step.find('^').unwrap() + 1;
        let found = mistake(&step.replace('^', ""));
        assert!(found.starts_with(&format!("r.yml:3:{column}: ")), "{step}: {found}");
    }
}

#[test]
fn an_unknown_field_of_a_step_lists_those_of_its_action_and_its_scope() {
    assert_eq!(
        mistake("{set: a, banana: b}"),
        "r.yml:3:12: unknown field `banana`; expected one of: set, value, fill, from, paths, except, when, effects, each"
    );
}

#[test]
fn a_users_rule_replaces_only_a_built_in_one() {
    let file = |origin: &str| RuleText {
        origin: origin.to_owned(),
        text: "id: k8s-network-cnis\nsteps: {remove: a}".to_owned(),
    };
    let catalogue = Catalogue::of_texts(&[file("a.yml"), file("a.yml")]).unwrap();
    assert_eq!(
        catalogue.get("k8s-network-cnis").unwrap().origin,
        RuleOrigin::File("a.yml".to_owned())
    );
    let error = Catalogue::of_texts(&[file("a.yml"), file("b.yml")]).err().unwrap();
    assert_eq!(error.to_string(), "b.yml:1:5: the id `k8s-network-cnis` is already that of a.yml");
}
