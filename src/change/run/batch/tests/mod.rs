//! A batch must give what its steps give one by one, on small random models in many layouts.

mod classes;
mod items;
mod keys;
mod texts;

use fastrand::Rng;

use crate::change::run::{Options, Outcome, Purpose, run};
use crate::config::{self, PROJECT_FILE, Project};
use crate::model::Model;
use crate::readers::Formulas;
use crate::resolve::samples::model_count;
use crate::resolve::{Hierarchy, Scope};
use crate::rules::Rule;

struct Sample {
    settings: &'static str,
    /// Each path with its text.
    files: Vec<(String, String)>,
    rules: Vec<String>,
}

impl Sample {
    fn load(&self) -> (Hierarchy, Vec<Rule>) {
        let project = config::read(PROJECT_FILE, self.settings, Project::read).unwrap();
        let model = Model::from_texts(project, self.files.clone()).unwrap();
        let rules = self.rules.iter().map(|text| Rule::from_text(text).unwrap());
        (Hierarchy::new(model, Scope::All), rules.collect())
    }
}

/// Makes the choices for one sample.
struct Dice {
    rng: Rng,
    /// One in so many things has to do with another, or is written in an unusual way.
    oddness: usize,
}

impl Dice {
    fn one_in(&mut self, times: usize) -> bool {
        self.rng.usize(..times) == 0
    }

    fn is_odd(&mut self) -> bool {
        self.one_in(self.oddness)
    }

    fn pick<'t>(&mut self, texts: &[&'t str]) -> &'t str {
        texts[self.rng.usize(..texts.len())]
    }
}

/// Most are about `kind`, which no step changes, or about `names`. `odd` are those that some step is
/// likely to change.
fn condition(dice: &mut Dice, names: &[&str], odd: &[&str]) -> String {
    let usual =
        ["kind: web", "kind: web", "kind: {exists: true}", "other: {exists: false}", "kind: db"];
    let asked = if dice.is_odd() { dice.pick(odd) } else { dice.pick(&[&usual, names].concat()) };
    format!(", when: {{{asked}}}")
}

/// Spreads the steps over some rules.
fn rules_of(rng: &mut Rng, steps: Vec<String>) -> Vec<String> {
    let mut rules: Vec<String> = Vec::new();
    for (number, step) in steps.iter().enumerate() {
        if rules.is_empty() || rng.usize(..3) == 0 {
            rules.push(format!("id: r{number}\nsteps:\n"));
        }
        rules.last_mut().unwrap().push_str(step);
    }
    rules
}

/// All that a report or a write takes from it.
fn spell(mut outcome: Outcome) -> String {
    let mut lines = Vec::new();
    for file in outcome.verified.files() {
        lines.push(format!("{}:\n{}", file.after.path(), file.after.text()));
    }
    for own in &outcome.applied {
        let change = &own.change;
        lines.push(format!("{} {:?} {} {:?}", own.rule, change.place, change.summary, own.nodes));
    }
    for own in &outcome.skipped {
        lines.push(format!(
            "{} {:?} {} {:?}",
            own.rule, own.skip.place, own.skip.message, own.nodes
        ));
    }
    lines.extend(outcome.warnings.iter().map(|own| format!("{} {:?}", own.message, own.nodes)));
    let notices = outcome.notices.iter().chain(&outcome.unmatched);
    lines.extend(notices.map(|own| format!("{} {}", own.rule, own.text)));
    for own in std::mem::take(&mut outcome.effects).finish() {
        lines.push(format!("{} {:?} {:?} {:?}", own.key, own.before, own.after, own.nodes));
    }
    lines.extend(outcome.proven.iter().map(|root| root.name.to_string()));
    lines.push(format!(
        "{:?} {:?} {}",
        outcome.failing,
        outcome.uncovered,
        outcome.reader_gaps.len()
    ));
    lines.join("\n")
}

/// Returns how many batches were made.
fn compare(seed: u64, sample: Sample) -> usize {
    let (start, rules) = sample.load();
    let Sample { settings, files, rules: texts } = sample;
    let rules: Vec<&Rule> = rules.iter().collect();

    let formulas = Formulas::default();
    let purpose = if seed % 4 == 3 { Purpose::Findings } else { Purpose::Migration };
    let options = Options { purpose, formulas: Some(&formulas), ..Options::default() };
    let at_once = run(&start, &rules, options);
    let batches = at_once.batches;
    if batches > 0 {
        let slow = spell(run(&start, &rules, Options { one_by_one: true, ..options }));
        let quick = spell(at_once);
        let model: String = files.iter().map(|(path, text)| format!("{path}:\n{text}\n")).collect();
        let outcomes = format!("one by one:\n{slow}\nat once:\n{quick}");
        assert!(slow == quick, "seed {seed}, {settings}\n{model}{}{outcomes}", texts.concat());
    }
    batches
}

fn compare_all(sample_of: fn(Rng) -> Sample) {
    let seeds = 0..model_count();
    let batches: usize = seeds.map(|seed| compare(seed, sample_of(Rng::with_seed(seed)))).sum();
    assert!(batches as u64 > model_count() / 5, "{batches}");
}

#[test]
fn a_batch_of_steps_for_keys_gives_what_they_give_one_by_one() {
    compare_all(keys::sample);
}

#[test]
fn a_batch_of_steps_for_classes_gives_what_they_give_one_by_one() {
    compare_all(classes::sample);
}

#[test]
fn a_batch_of_steps_for_texts_gives_what_they_give_one_by_one() {
    compare_all(texts::sample);
}

#[test]
fn a_batch_of_steps_for_items_gives_what_they_give_one_by_one() {
    compare_all(items::sample);
}

/// A batch that is refused gives the right result too, only slowly.
#[test]
fn independent_steps_make_one_batch() {
    let node = "applications: [i1, i2]\nclasses: [d, a, b, c]\n\
                parameters:\n  kind: web\n  t: text\n  n: 1\n  k: [i1]\n  c: ['#fff']\n  s: [i1]\n  m: [{name: i1}, '${t}']\n  r: ${l}\n  l:\n  - i1\n  - i2\n\n  - i3";
    let rules = [
        "append: l, value: p, at: first; remove: l, item: i1; append: l, value: q, at: first; append: l, value: r",
        "append: l, value: p, after: i2; append: k, value: p; remove: l, item: i2; append: k, value: q, before: i1",
        "remove: l, item: i2; append: l, value: p, before: i3; append: l, value: q, after: i1; append: l, value: r, before: i3",
        "append: l, value: {name: p}; append: l, value: '${t}'; append: l, value: {name: '${t}'}, at: first; remove: m, item: {name: i1}",
        "append: c, value: p; append: c, value: q; append: s, value: {name: p}; append: c, value: r",
        "append: l, value: p; replace: text, with: word; set: n, value: 2; append: l, value: q",
        "append: '@applications', value: p; remove: '@applications', item: i1; append: '@applications', value: q; append: '@applications', value: r",
        "add-include: p, at: last; remove-include: a; add-include: q, at: last; replace-include: c, with: r",
        "remove-include: b; add-include: p, before: c; add-include: q, after: a; add-include: r, before: c",
        "add-include: p, after: b; add-include: q, after: b; add-include: r, before: b; add-include: s, at: first",
    ];
    let conditions = ["", ", when: {kind: web}", ", when: {'@classes': d, '@applications': '*2'}"];
    for (steps, when) in rules.iter().flat_map(|steps| conditions.map(|when| (steps, when))) {
        let class = |name| (format!("classes/{name}.yml"), String::new());
        let mut files = Vec::from_iter("abcpqrs".chars().map(class));
        files.push(("classes/d.yml".to_owned(), "parameters: {s: '${u}', u: [i0]}".to_owned()));
        files.push(("nodes/n.yml".to_owned(), node.to_owned()));
        let items =
            String::from_iter(steps.split("; ").map(|step| format!("- {{{step}{when}}}\n")));
        let sample =
            Sample { settings: "{}", files, rules: vec![format!("id: r\nsteps:\n{items}")] };

        let (start, rules) = sample.load();
        let outcome = run(&start, &[&rules[0]], Options::default());
        assert_eq!((outcome.batches, outcome.batched_changes), (1, 4), "{items}");
        compare(0, sample);
    }
}
