//! Random models with steps for the items of one list, and for applications.

use std::fmt::Write;

use fastrand::Rng;

use super::{Sample, compare, rules_of};

const ITEMS: usize = 14;

struct Generator {
    rng: Rng,
    /// One in so many things has to do with another, or is written in an unusual way.
    oddness: usize,
}

impl Generator {
    fn is_odd(&mut self) -> bool {
        self.rng.usize(..self.oddness) == 0
    }

    fn pick<'t>(&mut self, texts: &[&'t str]) -> &'t str {
        texts[self.rng.usize(..texts.len())]
    }

    /// With its key. `odd_items` are those that only this kind of list can have.
    fn list(&mut self, key: &str, margin: &str, odd_items: &[&str]) -> String {
        let mut items = Vec::new();
        for _ in 0..self.rng.usize(..8) {
            let usual = format!("i{}", self.rng.usize(..ITEMS + 2));
            items.push(if self.is_odd() { self.pick(odd_items).to_owned() } else { usual });
        }
        if items.is_empty() || self.rng.usize(..4) == 0 {
            let commas = [", ", ", ", ",", ",  ", " , ", ",\n      ", ", # why\n      "];
            let usual = self.pick(&commas);
            for item in items.iter_mut().skip(1) {
                item.insert_str(0, if self.is_odd() { self.pick(&commas) } else { usual });
            }
            let end = if items.is_empty() { "" } else { self.pick(&["", "", " ", ",\n      "]) };
            return format!("{margin}{key}: [{}{end}]\n", items.concat());
        }
        let mut text = format!("{margin}{key}:\n");
        let margin = margin.to_owned() + self.pick(&["", "  "]);
        for item in items {
            text += &self.pick(&["", "", "", "\n", "@# about it\n"]).replace('@', &margin);
            let after = if self.is_odd() { "  # reclint: ignore[r0]" } else { "" };
            writeln!(text, "{margin}- {item}{}{after}", self.pick(&["", "", "  # beside"]))
                .unwrap();
        }
        text
    }

    fn file(&mut self, classes: &str) -> String {
        let mut text = format!("classes: [{classes}]\n");
        if self.rng.usize(..4) > 0 {
            text += &self.list("applications", "", &["~i1", "~i2", "i3", "'i4'"]);
        }
        text += "parameters:\n  word: i1\n  table: {i1: 1}\n";
        if self.is_odd() {
            let read = [
                "${list}",
                "a ${list}",
                "${list:1:x}",
                "${list}\n  r: ${reader:1:x}",
                "${table:${list}}",
            ];
            writeln!(text, "  reader: {}", self.pick(&read)).unwrap();
        }
        if self.is_odd() {
            text += self.pick(&["  list: null\n", "  list: a\n", "  list: ${own}\n  own: [i2]\n"]);
        } else if self.rng.usize(..4) > 0 {
            let key = if self.is_odd() { "~list" } else { "list" };
            text += &self.list(key, "  ", &["'${word}'", "{x: 1}", "80", "'80'", "&a i3", "i1"]);
        }
        text += self.pick(&["", "", "  last: 1\n", "\n  last: 1\n"]);
        if self.is_odd() { text.replace('\n', "\r\n").trim_end().to_owned() } else { text }
    }

    fn any_action(&mut self) -> &'static str {
        self.pick(&[
            "append: list, value",
            "remove: list, item",
            "append: '@applications', value",
            "remove: '@applications', item",
        ])
    }

    fn step(&mut self, number: usize, usual: &str, scope: &str) -> String {
        let action = if self.is_odd() && self.rng.bool() { self.any_action() } else { usual };
        let mut item = format!("i{number}");
        if self.is_odd() && action.contains("list") {
            item = self.pick(&["i1", "80", "'80'", "'a, b'", "'${word}'", r#""a\n\n""#]).to_owned();
        }
        let scope = if self.is_odd() { self.any_scope() } else { scope };
        format!("- {{{action}: {item}{scope}}}\n")
    }

    fn any_scope(&mut self) -> &'static str {
        self.pick(&["", "", "", ", paths: nodes", ", paths: nodes/a.yml", ", except: nodes/b.yml"])
    }
}

pub fn sample(mut rng: Rng) -> Sample {
    let mut generator = Generator { oddness: [6, 20, 60][rng.usize(..3)], rng };
    let includes = [
        ("classes/base.yml", ""),
        ("classes/role.yml", "base"),
        ("classes/unused.yml", ""),
        ("nodes/a.yml", "role"),
        ("nodes/b.yml", "base"),
    ];
    let files = includes.map(|(path, classes)| (path.to_owned(), generator.file(classes)));
    let (action, scope) = (generator.any_action(), generator.any_scope());
    let numbers = 0..generator.rng.usize(4..=ITEMS);
    let steps = numbers.map(|number| generator.step(number, action, scope)).collect();
    let settings = generator.pick(&["{}", "{}", "read-only: [classes/base.yml]"]);
    Sample { settings, files: files.into(), rules: rules_of(&mut generator.rng, steps) }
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
