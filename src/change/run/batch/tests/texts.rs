//! Random models with steps that replace texts.

use std::fmt::Write;

use fastrand::Rng;

use super::{Dice, Sample, compare, condition, rules_of};

/// More than are searched for without an index.
const WORDS: usize = 14;

/// One in `oddness` values has to do with another word, or is written in an unusual way.
fn file(rng: &mut Rng, classes: &str, oddness: usize) -> String {
    let mut text = format!(
        "classes: [{classes}]\nparameters:\n  kind: web\n  table: {{w1x: 1, v1x: 2}}\n  steering: w1x\n"
    );
    for number in 0..WORDS {
        if rng.bool() {
            continue;
        }
        let (word, other) = (format!("w{number}x"), format!("w{}x", rng.usize(..WORDS)));
        let usual =
            [word.clone(), format!("'a {word}'  # why"), format!("[b, {word}]"), "1".into()];
        let odd = [
            format!("{word}-{other}"),
            format!("&a{number} {word}\n  copy{number}: *a{number}"),
            format!("|\n    {word}"),
            format!("{word}  # reclint: ignore[r0]"),
            "${table:w1x}".to_owned(),
            format!("{word}\n  ~k{number}: {other}"),
            "80".to_owned(),
            format!("{word}-"),
            "${table:${steering}}".to_owned(),
            format!("{word}\n  r{number}: ${{k{number}}}"),
        ];
        let values = if rng.usize(..oddness) == 0 { &odd[..] } else { &usual[..] };
        let value = &values[rng.usize(..values.len())];
        let name = if value.starts_with('[') { "list" } else { "k" };
        writeln!(text, "  {name}{number}: {value}").unwrap();
    }
    text
}

fn step(rng: &mut Rng, number: usize, oddness: usize, when: &str) -> String {
    let other = (number + rng.usize(1..WORDS)) % WORDS;
    let odd = [
        format!("replace: w{number}x, with: w{other}x-"),
        format!("replace: v{other}x, with: again"),
        format!("replace: w{number}x, with: w{other}x"),
        format!("replace: w{number}x, with: w{number}x-"),
        format!("replace: '{number}x', with: 'y: z'"),
        format!("replace: w{number}x, with: v{number}x, paths: nodes"),
        "replace: '80', with: '443'".to_owned(),
        format!("replace: '[vw]{other}(x)', with: 'u{other}$1', regex: true"),
        format!("replace: '(?i)W{number}X|{other}x', with: either, regex: true"),
        "replace: '8.', with: '443', regex: true".to_owned(),
    ];
    let usual = match rng.usize(..4) {
        0 => format!(r"replace: '\bw({number})x', with: 'v${{1}}x', regex: true"),
        _ => format!("replace: w{number}x, with: v{number}x"),
    };
    let action = if rng.usize(..oddness) == 0 { &odd[rng.usize(..odd.len())] } else { &usual };
    format!("- {{{action}{when}}}\n")
}

pub fn sample(mut rng: Rng) -> Sample {
    let oddness = [4, 12, 40][rng.usize(..3)];
    let includes = [("classes/base.yml", ""), ("nodes/a.yml", "base"), ("nodes/b.yml", "base")];
    let files = includes.map(|(path, classes)| (path.to_owned(), file(&mut rng, classes, oddness)));
    let mut dice = Dice { rng: rng.fork(), oddness };
    let has_conditions = dice.one_in(3);
    let odd = ["k0: v0x", "k1: w1x", "r0: v0x", "list2: w2x", "'@classes': base"];
    let mut steps = Vec::new();
    for number in 0..rng.usize(4..=WORDS) {
        let when = if has_conditions { condition(&mut dice, &[], &odd) } else { String::new() };
        steps.push(step(&mut rng, number, oddness, &when));
    }
    let settings = ["{}", "{}", "read-only: [classes/base.yml]"][rng.usize(..3)];
    Sample { settings, files: files.into(), rules: rules_of(&mut rng, steps) }
}

#[test]
fn an_idle_step_gets_its_notice_if_no_value_has_its_result_in_its_turn() {
    let files = vec![(
        "classes/a.yml".to_owned(),
        "parameters: {a: result, b: two, c: three}\n".to_owned(),
    )];
    let steps =
        ["result, with: one", "absent, with: result", "two, with: result2", "three, with: four"];
    let steps = steps.map(|step| format!("- {{replace: {step}}}\n")).concat();
    compare(0, Sample { settings: "{}", files, rules: vec![format!("id: r\nsteps:\n{steps}")] });
}
