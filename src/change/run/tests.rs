//! Runs of several steps, and of plans of which only a part is made.

use std::sync::Mutex;

use super::{Options, Outcome, Proposal, run};
use crate::change::PathFilter;
use crate::config::Project;
use crate::model::Model;
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{Catalogue, Rule, RuleText};

fn hierarchy(files: &[(&str, &str)]) -> Hierarchy {
    // Without a folder of classes, the files would be documents and no nodes.
    let class = [("classes/unused.yml", "parameters: {}\n")];
    let model = Model::from_texts(Project::default(), [files, &class].concat()).unwrap();
    Hierarchy::new(model, Scope::All)
}

fn rule(steps: &[&str]) -> Rule {
    let text = format!("id: own\nsteps: [{}]\n", steps.join(", "));
    let texts = [RuleText { origin: "rule.yml".to_owned(), text }];
    let catalogue = Catalogue::of_texts(&texts).unwrap();
    catalogue.rules.into_iter().find(|rule| rule.id.as_str() == "own").unwrap()
}

fn written_paths(outcome: &Outcome) -> Vec<&str> {
    outcome.verified.files().iter().map(|file| file.after.path().as_str()).collect()
}

#[test]
fn a_later_step_is_reported_at_the_line_that_the_key_had_at_the_start() {
    let text = "parameters:\n  new:\n    x: 1\n  other: 2\n  old:\n    y: 3\n";
    let start = hierarchy(&[("nodes/n.yml", text)]);
    let rule = rule(&["{move: old, to: 'new:old'}", "{set: 'new:old:y', value: 4}"]);

    let outcome = run(&start, &[&rule], Options::default());

    let places = outcome.applied.iter().map(|applied| applied.change.place.span.of(text));
    assert_eq!(places.collect::<Vec<_>>(), ["old", "y: 3"]);
}

const TWO_NODES: [(&str, &str); 2] =
    [("nodes/a.yml", "parameters:\n  old: 1\n"), ("nodes/b.yml", "parameters:\n  old: 2\n")];

#[test]
fn the_rest_of_a_plan_is_proven_without_a_declined_change() {
    let start = hierarchy(&TWO_NODES);
    let rule = rule(&["{move: old, to: new}"]);
    let accepts_only_b = |proposal: &Proposal<'_>| {
        let file = proposal.before.file_of(proposal.changes[0].place.doc);
        proposal.before[file].path() == "nodes/b.yml"
    };

    let options = Options { ask: Some(&accepts_only_b), ..Options::default() };
    let outcome = run(&start, &[&rule], options);

    assert_eq!(written_paths(&outcome), ["nodes/b.yml"]);
    assert_eq!(outcome.declined, 1);
    assert!(outcome.skipped.is_empty());
}

#[test]
fn the_rest_of_a_plan_is_proven_without_the_changes_outside_the_paths() {
    let start = hierarchy(&TWO_NODES);
    let rule = rule(&["{move: old, to: new}"]);
    let paths = ["nodes/a.yml".to_owned()];

    let options = Options { paths: PathFilter::new(&paths), ..Options::default() };
    let outcome = run(&start, &[&rule], options);

    assert_eq!(written_paths(&outcome), ["nodes/a.yml"]);
    assert!(outcome.skipped.is_empty());
}

#[test]
fn a_move_is_rolled_back_where_a_later_step_cannot_carry_its_key_on() {
    let start = hierarchy(&[
        ("nodes/a.yml", "parameters:\n  old: 1\n"),
        ("nodes/b.yml", "parameters:\n  old: 2\n  new: 3\n"),
    ]);
    let rule = rule(&["{move: old, to: halfway}", "{move: halfway, to: new}"]);

    let outcome = run(&start, &[&rule], Options::default());

    assert_eq!(written_paths(&outcome), ["nodes/a.yml"]);
    let keys: Vec<String> = outcome.skipped.iter().map(|own| own.skip.key.to_string()).collect();
    assert_eq!(keys, ["halfway", "old"]);
}

/// Runs two steps on each node, and declines one question. Gives each that was asked, as `node key`.
fn run_asking(files: &[(&str, &str)], declined: &str) -> (Outcome, Vec<String>) {
    let start = hierarchy(files);
    let rule = rule(&["{move: old, to: new}", "{move: x, to: y}"]);
    let asked = Mutex::new(Vec::new());
    let ask = |proposal: &Proposal<'_>| {
        let change = proposal.changes[0];
        let question = format!("{} {}", proposal.before[change.place.doc].name, change.key);
        asked.lock().unwrap().push(question.clone());
        question != declined
    };
    let outcome = run(&start, &[&rule], Options { ask: Some(&ask), ..Options::default() });
    (outcome, asked.into_inner().unwrap())
}

#[test]
fn a_declined_step_takes_the_others_back_and_nothing_is_asked_twice() {
    let text = "parameters:\n  old: 1\n  x: 2\n";

    let (outcome, asked) = run_asking(&[("nodes/a.yml", text), ("nodes/b.yml", text)], "a x");

    assert_eq!(asked, ["a old", "b old", "a x", "b x"]);
    assert_eq!(written_paths(&outcome), ["nodes/b.yml"]);
    assert!(outcome.skipped[0].skip.message.ends_with("see nodes/a.yml:3"));
    assert!(outcome.skipped[1].skip.message.ends_with("you declined it"));
}

#[test]
fn nobody_is_asked_about_an_edit_that_is_held_back() {
    let stuck = ("nodes/a.yml", "parameters:\n  old: 1\n  x: 2\n  y: 3\n");
    let free = ("nodes/b.yml", "parameters:\n  old: 1\n  x: 2\n");

    let (outcome, asked) = run_asking(&[stuck, free], "");

    assert_eq!(asked, ["b old", "b x"]);
    assert_eq!(written_paths(&outcome), ["nodes/b.yml"]);
}

#[test]
fn each_of_many_keys_that_are_still_read_is_blamed_for_its_own_reader() {
    let mut text = "parameters:\n  k_free: 1\n".to_owned();
    for number in 0..60 {
        text += &format!("  k{number}: 1\n  r{number}: ${{k{number}}}\n");
    }
    let start = hierarchy(&[("nodes/n.yml", &text)]);

    let outcome = run(&start, &[&rule(&["{remove: 'k*'}"])], Options::default());

    assert_eq!((outcome.applied.len(), outcome.skipped.len()), (1, 60));
    for own in &outcome.skipped {
        assert!(own.skip.message.ends_with(&format!("`${{{}}}` is not defined", own.skip.key)));
    }
}
