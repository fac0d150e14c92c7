//! Random models with steps for their classes.

use std::fmt::Write;

use fastrand::Rng;

use super::{Dice, Sample, compare, condition, rules_of};

const CLASSES: usize = 14;

fn any_class(dice: &mut Dice) -> String {
    format!("{}.c{}", dice.pick(&["old", "new"]), dice.rng.usize(..CLASSES))
}

fn class(dice: &mut Dice, number: usize, value: usize) -> String {
    let mut text = String::new();
    if dice.is_odd() {
        let (other, folder) = (dice.rng.usize(..CLASSES), dice.pick(&[".", "old.", "new."]));
        writeln!(text, "classes:\n- {folder}c{other}").unwrap();
    }
    if dice.one_in(4) {
        writeln!(text, "applications: [{}a{}]", dice.pick(&["", "", "~"]), number % 7).unwrap();
    }
    writeln!(text, "parameters:\n  own:\n    k{number}: {value}").unwrap();
    if dice.is_odd() {
        let other = dice.rng.usize(..CLASSES);
        let value = dice.pick(&["2", "[a]", "{x: 1}", "'${own:k0}'", "'${own:k5}'", "'${none}'"]);
        writeln!(text, "    {}k{other}: {value}", dice.pick(&["", "~", "r"])).unwrap();
    }
    text
}

fn includer(dice: &mut Dice, first: &[&str]) -> String {
    let mut names: Vec<String> = (0..CLASSES).map(|own| format!("old.c{own}")).collect();
    dice.rng.shuffle(&mut names);
    names.truncate(dice.rng.usize(1..=CLASSES));
    if dice.is_odd() {
        let computed = format!("'old.c${{own:k{}}}'", dice.rng.usize(..CLASSES));
        names.push(if dice.rng.bool() { any_class(dice) } else { computed });
    }
    names.splice(0..0, first.iter().map(|name| name.to_string()));
    let mut text = "classes:\n".to_owned();
    for name in &names {
        text += dice.pick(&["", "", "", "\n", "# about it\n"]);
        let after = if dice.is_odd() { "  # reclint: ignore[r0]" } else { "" };
        writeln!(text, "- {name}{}{after}", dice.pick(&["", "", "  # beside"])).unwrap();
    }
    if dice.rng.usize(..5) == 0 {
        let comma = dice.pick(&[", ", ",\n  "]);
        text = format!("classes: [{}]\n", names.join(comma));
    }
    text += "parameters:\n  kind: web\n";
    if dice.is_odd() {
        let [one, other] = [(); 2].map(|()| format!("${{own:k{}}}", dice.rng.usize(..CLASSES)));
        let read = if dice.rng.bool() { one } else { format!("${{t:{one}{other}}}") };
        writeln!(text, "  t: {{'11': a, '33': b}}\n  r: {read}").unwrap();
    }
    if dice.is_odd() { text.replace('\n', "\r\n").trim_end().to_owned() } else { text }
}

const VERBS: usize = 10;

fn step(dice: &mut Dice, number: usize, verb: usize, has_conditions: bool) -> String {
    let old = if dice.is_odd() { any_class(dice) } else { format!("old.c{number}") };
    let new = if dice.is_odd() { any_class(dice) } else { format!("new.c{number}") };
    let odd = [
        "'own:k0': 3",
        "'own:k5': {exists: false}",
        "r: 1",
        "'@classes': new.c1",
        "'@classes': old.c1*",
        "'@classes': {matches: w.c3}",
    ];
    let names = [
        "'@classes': role",
        "'@classes': [old.c13, r*]",
        "'@classes:new.c7': {exists: false}",
        "'@applications': a3",
    ];
    let when = if has_conditions && dice.rng.bool() {
        condition(dice, &names, &odd)
    } else {
        String::new()
    };
    let action = match verb {
        0 if old != new => format!("replace-include: {old}, with: {new}"),
        1 => format!("add-include: {new}, after: {old}"),
        2 => format!("add-include: {new}, before: {old}"),
        3 => {
            format!("move-class: {old}, to: {}", dice.pick(&["other.c", "old.d"]))
                + &number.to_string()
        }
        4 if old != new => format!("move-class: {old}, to: {new}x"),
        5 => format!(
            "add-include: {new}, {}: old.c{}",
            dice.pick(&["after", "before"]),
            dice.rng.usize(..2)
        ),
        6 => format!("add-include: {new}, at: {}", dice.pick(&["first", "last"])),
        7 | 8 => {
            let paths = dice.pick(&["nodes", "classes/role.yml", "nodes/a.yml"]);
            let paths = if dice.is_odd() { "classes/new/c1.yml" } else { paths };
            return format!(
                "- {{add-include: {new}, at: {}, paths: {paths}{when}}}\n",
                dice.pick(&["first", "last"])
            );
        }
        _ => format!("remove-include: {old}"),
    };
    let scope =
        if dice.is_odd() { dice.pick(&[", paths: nodes", ", effects: accept"]) } else { "" };
    format!("- {{{action}{scope}{when}}}\n")
}

pub fn sample(mut rng: Rng) -> Sample {
    let oddness = [4, 12, 40][rng.usize(..3)];
    let mut dice = Dice { rng, oddness };
    let mut files = vec![(".gitignore".to_owned(), "classes/service/\n".to_owned())];
    for number in 0..CLASSES {
        for (folder, value) in [("old", 1), ("new", 3)] {
            files
                .push((format!("classes/{folder}/c{number}.yml"), class(&mut dice, number, value)));
        }
    }
    let absent = [dice.pick(&["service.absent", "old.c0", "old.c1", "old.c2"])];
    files.push(("classes/role.yml".to_owned(), includer(&mut dice, &absent)));
    files.push(("nodes/a.yml".to_owned(), includer(&mut dice, &["role"])));
    files.push(("nodes/b.yml".to_owned(), includer(&mut dice, &[])));
    if dice.is_odd() {
        let host = "{h: {name: h, domain: x, classes: [old.c2, old.c3, role]}}";
        let text = format!("parameters:\n  reclass:\n    storage:\n      node: {host}\n");
        files.push(("nodes/master.yml".to_owned(), text));
    }

    let mut numbers: Vec<usize> = (0..CLASSES).collect();
    dice.rng.shuffle(&mut numbers);
    numbers.truncate(dice.rng.usize(4..=CLASSES));
    let mut verb = dice.rng.usize(..VERBS);
    let is_mixed = dice.one_in(3);
    let has_conditions = dice.one_in(3);
    let mut steps = Vec::new();
    for number in numbers {
        if is_mixed || dice.is_odd() {
            verb = dice.rng.usize(..VERBS);
        }
        steps.push(step(&mut dice, number, verb, has_conditions));
    }
    let settings =
        dice.pick(&["{}", "{}", "read-only: [classes/new]", "read-only: [classes/role.yml]"]);
    Sample { settings, files, rules: rules_of(&mut dice.rng, steps) }
}

/// Each of these would come out otherwise if its steps were just made at once.
#[test]
fn steps_whose_order_matters_give_what_they_give_one_by_one() {
    let last = |class| format!("add-include: {class}, at: last");
    let cases = [
        // The comment of a dropped mention goes to an item that the first step has shifted.
        (
            "- a\n- b\n# why\n- c\n- d\n",
            [
                "add-include: p, at: first".into(),
                "replace-include: c, with: b".into(),
                last("q"),
                last("r"),
            ],
        ),
        // The ignore is for the second rule, and no longer at the end in its turn.
        ("- a  # reclint: ignore[second]\n", [last("p"), last("q"), last("r"), last("s")]),
        // The last step asks about a class that the first one brings.
        ("- a\n", [last("p"), last("q"), last("r"), last("s") + ", when: {'@classes': p}"]),
        // `p` gets a node, in which alone the condition holds.
        (
            "- a\n",
            [
                last("p"),
                last("q") + ", paths: classes/p.yml, when: {kind: web}",
                last("r"),
                last("s"),
            ],
        ),
    ];
    for (includes, steps) in cases {
        let classes = "abcdpqrs"
            .chars()
            .map(|name| (format!("classes/{name}.yml"), "classes: []\n".to_owned()));
        let mut files = Vec::from_iter(classes);
        files.push((
            "nodes/n.yml".to_owned(),
            format!("classes:\n{includes}parameters: {{kind: web}}\n"),
        ));
        let ids = ["first", "second", "third", "fourth"];
        let rules =
            ids.iter().zip(steps).map(|(id, step)| format!("id: {id}\nsteps:\n- {{{step}}}\n"));
        compare(0, Sample { settings: "{}", files, rules: rules.collect() });
    }
}
