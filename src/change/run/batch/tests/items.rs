//! Random models with steps for the items of one list, and for applications.

use std::fmt::Write;

use fastrand::Rng;

use super::{Dice, Sample, compare, condition, rules_of};
use crate::change::lookups::Lookups;
use crate::change::{PathFilter, Plan, plan};
use crate::resolve::samples::model_count;
use crate::rules::Action;

const ITEMS: usize = 14;

/// What the items of a sample's lists are like, with `@` for a number.
const FORMS: [&[&str]; 7] = [
    WORDS,
    WORDS,
    &["{name: i@}"],
    &["'${kind}@'"],
    &["i@", "i@", "'${letter}@'", "'${kind}@'"],
    &["{x: @, z: [a]}", "{name: i@, x: '${kind}'}", "{name: i@}", "i@"],
    &["'${none}@'", "'${own_word}@'", r"'\${kind}@'", "{~x: @}", "'${table}'", "i@"],
];
const WORDS: &[&str] = &["i@"];

/// In a step too, most numbers have the same form each time.
fn any_item(dice: &mut Dice, forms: &[&str], number: usize) -> String {
    let form = if dice.one_in(5) { dice.pick(forms) } else { forms[number % forms.len()] };
    form.replace('@', &number.to_string())
}

/// With its key. `odd_items` are those that only this kind of list can have.
fn list(dice: &mut Dice, key: &str, margin: &str, forms: &[&str], odd_items: &[&str]) -> String {
    let mut items = Vec::new();
    for _ in 0..dice.rng.usize(..8) {
        let number = dice.rng.usize(..ITEMS + 2);
        let usual = any_item(dice, forms, number);
        items.push(if dice.is_odd() { dice.pick(odd_items).to_owned() } else { usual });
    }
    if items.is_empty() || dice.rng.usize(..4) == 0 {
        let commas = [", ", ", ", ",", ",  ", " , ", ",\n      ", ", # why\n      "];
        let usual = dice.pick(&commas);
        for item in items.iter_mut().skip(1) {
            item.insert_str(0, if dice.is_odd() { dice.pick(&commas) } else { usual });
        }
        let end = if items.is_empty() { "" } else { dice.pick(&["", "", " ", ",\n      "]) };
        return format!("{margin}{key}: [{}{end}]\n", items.concat());
    }
    let mut text = format!("{margin}{key}:\n");
    let margin = margin.to_owned() + dice.pick(&["", "  "]);
    for mut item in items {
        if let Some(entries) = item.strip_prefix('{').and_then(|own| own.strip_suffix('}'))
            && dice.rng.bool()
        {
            item = entries.replace(", ", &format!("\n{margin}  "));
            item = item.replace(" [a]", &format!("\n{margin}{}- a", dice.pick(&["  ", "    "])));
        }
        text += &dice.pick(&["", "", "", "\n", "@# about it\n"]).replace('@', &margin);
        let after = if dice.is_odd() { "  # reclint: ignore[r0]" } else { "" };
        writeln!(text, "{margin}- {item}{}{after}", dice.pick(&["", "", "  # beside"])).unwrap();
    }
    text
}

fn file(dice: &mut Dice, classes: &str, forms: &[&str]) -> String {
    let mut text = format!("classes: [{classes}]\n");
    if dice.rng.usize(..4) > 0 {
        text += &list(dice, "applications", "", WORDS, &["~i1", "~i2", "i3", "'i4'"]);
    }
    text += "parameters:\n  kind: web\n  word: i1\n  letter: i\n  table: {i1: 1}\n";
    if !classes.is_empty() {
        text += "  own_word: i\n";
    }
    if dice.is_odd() {
        let read = [
            "${list}",
            "a ${list}",
            "${list:1:x}",
            "${list}\n  r: ${reader:1:x}",
            "${table:${list}}",
        ];
        writeln!(text, "  reader: {}", dice.pick(&read)).unwrap();
    }
    if dice.is_odd() {
        text += dice.pick(&["  list: null\n", "  list: a\n", "  list: ${own}\n  own: [i2]\n"]);
    } else if dice.rng.usize(..4) > 0 {
        let key = if dice.is_odd() { "~list" } else { "list" };
        text +=
            &list(dice, key, "  ", forms, &["'${word}'", "{x: 1}", "80", "'80'", "&a i3", "i1"]);
    }
    text += dice.pick(&["", "", "  last: 1\n", "\n  last: 1\n"]);
    if dice.is_odd() {
        text += dice.pick(&["  end: |\n    text\n", "  end: a > 0\n", "  end:\n"]);
    }
    if dice.is_odd() {
        text = text.replace('\n', "\r\n");
    }
    if dice.one_in(4) { text.trim_end().to_owned() } else { text }
}

/// An action that adds an item, and one that removes it.
fn any_actions(dice: &mut Dice) -> [&'static str; 2] {
    if dice.one_in(3) {
        return ["append: '@applications', value", "remove: '@applications', item"];
    }
    ["append: list, value", "remove: list, item"]
}

/// What most steps of a sample are like.
struct Habits {
    actions: Vec<&'static str>,
    forms: &'static [&'static str],
    scope: &'static str,
    has_places: bool,
    has_conditions: bool,
}

fn step(dice: &mut Dice, number: usize, habits: &Habits) -> String {
    let actions =
        if dice.is_odd() && dice.rng.bool() { &any_actions(dice)[..] } else { &habits.actions };
    let action = dice.pick(actions);
    let mut item =
        any_item(dice, if action.contains("list") { habits.forms } else { WORDS }, number);
    if dice.is_odd() && action.contains("list") {
        item = dice
            .pick(&["i1", "80", "'80'", "'a, b'", "'${word}'", "'${list:0:x}'", r#""a\n\n""#])
            .to_owned();
    }
    let mut fields = if dice.is_odd() { any_scope(dice) } else { habits.scope }.to_owned();
    if habits.has_places && action.starts_with("append: list") {
        // The items of later steps, and those of none.
        let lowest = if dice.is_odd() { 0 } else { number };
        let neighbour = dice.rng.usize(lowest..ITEMS + 2);
        let place = dice.pick(&["at: last", "at: first", "after: @", "before: @"]);
        fields += &format!(", {}", place.replace('@', &any_item(dice, habits.forms, neighbour)));
    }
    if habits.has_conditions && dice.rng.bool() {
        let odd = ["list: i1", "reader: i2", "'@applications': i3", "'@applications': i1*"];
        let names =
            ["'@applications': i15", "'@applications:i7': {exists: false}", "'@classes': role"];
        fields += &condition(dice, &names, &odd);
    }
    format!("- {{{action}: {item}{fields}}}\n")
}

fn any_scope(dice: &mut Dice) -> &'static str {
    dice.pick(&["", "", "", ", paths: nodes", ", paths: nodes/a.yml", ", except: nodes/b.yml"])
}

pub fn sample(mut rng: Rng) -> Sample {
    let mut dice = Dice { oddness: [6, 20, 60][rng.usize(..3)], rng };
    let includes = [
        ("classes/base.yml", ""),
        ("classes/role.yml", "base"),
        ("classes/unused.yml", ""),
        ("nodes/a.yml", "role"),
        ("nodes/b.yml", "base"),
    ];
    let forms = FORMS[dice.rng.usize(..FORMS.len())];
    let files = includes.map(|(path, classes)| (path.to_owned(), file(&mut dice, classes, forms)));
    let mut actions = any_actions(&mut dice).to_vec();
    if dice.rng.bool() {
        actions.remove(dice.rng.usize(..2));
    }
    let (scope, has_places, has_conditions) =
        (any_scope(&mut dice), dice.rng.bool(), dice.one_in(3));
    let habits = Habits { actions, forms, scope, has_places, has_conditions };
    let numbers = 0..dice.rng.usize(4..=ITEMS);
    let steps = numbers.map(|number| step(&mut dice, number, &habits)).collect();
    let settings = dice.pick(&["{}", "{}", "read-only: [classes/base.yml]"]);
    Sample { settings, files: files.into(), rules: rules_of(&mut dice.rng, steps) }
}

/// Each of these would come out otherwise if its steps were all made at once.
#[test]
fn steps_whose_order_matters_give_what_they_give_one_by_one() {
    let negation = "paths: nodes, remove: '@applications', item";
    let cases = [
        (
            "parameters:\n  l: [a, {x: 1}, b, {x: 2}, c, d]\n  copy: ${l}\n  r: ${copy:1:x}\n",
            "remove: l, item",
            ["a", "b", "c", "d"],
        ),
        (
            "parameters:\n  l: [a]\n  copy: ${l}\n  r: ${copy:-1:x}\n",
            "append: l, value",
            ["b", "{x: 1}", "{z: 2}", "{x: 3}"],
        ),
        ("parameters:\n  l: [a]\n  r: b\n", "append: l, value", ["'${r}'", "c", "b", "d"]),
        (
            "parameters:\n  l: [a, b, c, d, '${r}']\n  r: b\n",
            "remove: l, item",
            ["a", "'${r}'", "b", "c"],
        ),
        (
            "parameters:\n  l: [a, # why\n    b]\n",
            "append: l, after: a, value",
            ["{x: 1}", "{x: 2}", "'c, d'", "e"],
        ),
        (
            "parameters:\n  l: [{x: a}]\n",
            "append: l, at: first, value",
            ["'${l:-1:x}'", "a", "b", "c"],
        ),
        (
            "parameters:\n  l:\n  - a\n  - b\n\n  - c\n  - d\n\n  - e",
            "remove: l, item",
            ["a", "e", "c", "d"],
        ),
        ("applications:\n- a\n# h\n\n- g\n", negation, ["g", "p", "q", "r"]),
        ("parameters:\n  l:\n  - a\n\n  z: 1\n", "append: l, value", [r#""x\n\n""#, "b", "c", "d"]),
        ("parameters:\n  l: [a, b, c, d, e , f , g ]\n", "remove: l, item", ["d", "e", "g", "f"]),
    ];
    for (node, action, items) in cases {
        let files = vec![
            ("classes/base.yml".to_owned(), "applications: [p, q, r]\n".to_owned()),
            ("nodes/n.yml".to_owned(), format!("classes: [base]\n{node}")),
        ];
        let steps = items.map(|item| format!("- {{{action}: {item}}}\n")).concat();
        compare(
            0,
            Sample { settings: "{}", files, rules: vec![format!("id: r\nsteps:\n{steps}")] },
        );
    }
}

fn spell_plan(plan: &Plan) -> String {
    let mut lines = Vec::new();
    lines.extend(plan.changes.iter().map(|own| format!("{:?} {}", own.place, own.summary)));
    lines.extend(plan.skips.iter().map(|own| format!("{:?} {}", own.place, own.message)));
    lines.extend(plan.warnings.iter().map(|own| format!("{} {:?}", own.message, own.nodes)));
    lines.join("\n")
}

/// Steps that change nothing share their lookups one by one too, so the other tests miss those.
#[test]
fn an_application_goes_where_a_search_of_its_own_would_put_it() {
    let (mut spared_new, mut spared_listed) = (0, 0);
    for seed in 0..4 * model_count() {
        let (start, rules) = sample(Rng::with_seed(seed)).load();
        let shared = Lookups::default();
        for (rule, step) in
            rules.iter().flat_map(|rule| rule.steps.iter().map(|own| (rule.id, own)))
        {
            let Action::Application(edit) = step.action else { continue };
            if let Some(listers) = edit.plain_listers(shared.application_listers(&start))
                && shared.application_hosts(rule, step, listers).is_some()
            {
                spared_new += usize::from(listers.is_empty());
                spared_listed += usize::from(!listers.is_empty());
            }
            let plan_with = |lookups: &Lookups| {
                spell_plan(&plan::plan(&start, lookups, rule, step, PathFilter::default()))
            };
            assert_eq!(plan_with(&shared), plan_with(&Lookups::default()), "seed {seed}");
        }
    }
    assert!(spared_new > 0 && spared_listed > 0, "{spared_new}, {spared_listed}");
}
