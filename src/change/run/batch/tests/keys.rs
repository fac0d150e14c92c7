//! Random models with steps for their keys, among which are some for items and texts.

use std::fmt::Write;

use fastrand::Rng;

use super::{Dice, Sample, rules_of};

const PARENTS: [&str; 4] = ["app", "db", "db:inner", "_param"];
const NAMES: usize = 12;
const HOIST: usize = 19;
const POLICY: usize = 26;

struct Generator {
    dice: Dice,
    has_references: bool,
    /// A hoist needs a class that lacks the key, and that all views have.
    only_hoists: bool,
    anchors: usize,
}

impl Generator {
    fn key(&mut self) -> String {
        format!("{}:k{}", self.dice.pick(&PARENTS), self.dice.rng.usize(..NAMES))
    }

    /// The number of a key decides its type, so that layers mostly merge.
    fn value(&mut self, number: usize, margin: &str) -> String {
        let dashes = format!("{margin}{}", self.dice.pick(&["", "  "]));
        match number {
            0 => format!("\n{margin}  x: 1\n{margin}  y: 2"),
            1 if self.dice.one_in(2) => format!("\n{dashes}- one\n{dashes}- two"),
            1 => " [one]".to_owned(),
            2 if self.dice.is_odd() => format!(" |+\n{margin}  kept"),
            2 => format!(" |\n{margin}  text"),
            3 | 4 if self.has_references => {
                let (one, other) = (self.dice.rng.usize(5..NAMES), self.dice.rng.usize(5..NAMES));
                format!(" ${{_param:k{one}}}-${{app:k{other}}}")
            }
            _ if self.dice.is_odd() => {
                self.anchors += 1;
                let own = self.anchors;
                match self.dice.rng.usize(..3) {
                    0 => format!(" &a{own} text\n{margin}alias{own}: *a{own}"),
                    1 => format!(" 1\n{margin}{}k{number}: 2", self.dice.pick(&["", "~"])),
                    _ => " '{{ app.k5 }}'".to_owned(),
                }
            }
            _ if self.dice.one_in(6) => format!(" u{}x", self.dice.rng.usize(..NAMES)),
            _ => self.dice.pick(&[" 1", " text", " 'quoted'", " 1  # beside"]).to_owned(),
        }
    }

    fn members(&mut self, margin: &str, is_full: bool) -> String {
        let mut numbers: Vec<usize> = (0..NAMES).collect();
        self.dice.rng.shuffle(&mut numbers);
        numbers.truncate(if is_full { NAMES } else { self.dice.rng.usize(1..5) });
        if self.dice.one_in(6) {
            numbers.retain(|&number| number > 1);
            let members: Vec<String> = numbers.iter().map(|own| format!("k{own}: {own}")).collect();
            let comma = if self.dice.one_in(3) { format!(",\n{margin}") } else { ", ".to_owned() };
            return format!(" {{{}}}\n", members.join(&comma));
        }
        let mut text = "\n".to_owned();
        for number in numbers {
            text += self.dice.pick(&["", "", "", "", "\n"]);
            if self.dice.one_in(5) {
                write!(text, "{margin}# about {number}\n{}", self.dice.pick(&["", "", "\n"]))
                    .unwrap();
            }
            if self.dice.is_odd() {
                writeln!(text, "{}# stray", self.dice.pick(&["", "  ", "        "])).unwrap();
            }
            writeln!(text, "{margin}k{number}:{}", self.value(number, margin)).unwrap();
        }
        text
    }

    fn file(&mut self, classes: &str, is_full: bool) -> String {
        let mut text = format!("classes: [{classes}]\nparameters:\n  kind: web\n");
        for parent in ["app", "db", "_param"] {
            if !is_full && self.dice.one_in(2) {
                continue;
            }
            text += self.dice.pick(&["", "", "\n", "  # a block\n"]);
            let members = self.members("    ", is_full);
            write!(text, "  {parent}:{members}").unwrap();
            if parent == "db" && members.starts_with('\n') && self.dice.one_in(2) {
                write!(text, "    inner:{}", self.members("      ", is_full)).unwrap();
            }
        }
        if self.dice.is_odd() {
            text = text.replace('\n', "\r\n");
        }
        if self.dice.one_in(8) { text.trim_end().to_owned() } else { text }
    }

    fn step(&mut self, number: usize, verb: usize) -> String {
        let (key, parent) =
            (self.key(), self.dice.pick(&["app", "db", "_param", "new", "app:sub"]));
        let beside = key.rsplit_once(':').unwrap().0;
        let value =
            self.dice.pick(&["7", "7", "word", "'${app:k5}'", "[a]", "{p: 1}", "\"a\\nb\\n\""]);
        let action = match verb {
            0 | 1 => format!("move: '{key}', to: '{beside}:n{number}'"),
            2 | 3 => format!("move: '{key}', to: '{parent}:n{number}'"),
            4 => format!("copy: '{key}', to: '{}:n{number}'", self.dice.pick(&[beside, parent])),
            5 | 6 => format!("remove: '{key}'"),
            7 => format!("set: '{key}', value: {value}"),
            8 => format!("put: '{key}', value: {value}"),
            9 | 10 => format!("add: '{parent}:n{number}', value: {value}"),
            11 => format!("append: '{beside}:k1', value: more"),
            12 => format!("remove: '{beside}:k1', item: one"),
            13 => format!("move: '{key}', to: '{parent}:n{number}', wrap: list"),
            14 => format!("move: '{beside}:k0:*', to: '{parent}:n{number}:$1'"),
            15 => format!("replace: text, with: word, in: '{key}'"),
            16 | 17 => {
                let place = self.dice.pick(&["at: first", "at: last", "after: k5", "before: k6"]);
                format!("add: '{parent}:n{number}', value: {value}, {place}")
            }
            18 => {
                format!("put: '{parent}:{}{number}', value: {value}", self.dice.pick(&["n", "kk"]))
            }
            HOIST | 20 => {
                format!("hoist: '{key}', to: {}", self.dice.pick(&["base", "base", "role"]))
            }
            21 => format!("remove: '{}:*'", self.dice.pick(&["_param", "app"])),
            22 | 23 => {
                let place = self.dice.pick(&["at: first", "at: last", "after: one", "before: two"]);
                format!("append: '{beside}:k1', value: i{number}, {place}")
            }
            24 | 25 => {
                let usual =
                    format!("replace: u{}x, with: v{number}x", self.dice.rng.usize(..NAMES));
                let odd = self.dice.pick(&["word", "i2", "n1", "k5", "two", "'7'", "quoted"]);
                if self.dice.one_in(4) { format!("replace: {odd}, with: w{number}") } else { usual }
            }
            _ => format!("forbid: '{key}'"),
        };
        let scope = match self.dice.rng.usize(..16) {
            0 => ", when: {kind: web}".to_owned(),
            1 => format!(", when: {{'{}': 1}}", self.key()),
            2 => ", paths: nodes".to_owned(),
            3 if verb < POLICY => ", effects: accept".to_owned(),
            _ => String::new(),
        };
        format!("- {{{action}{scope}}}\n")
    }

    fn rules(&mut self) -> Vec<String> {
        let verbs =
            [(); 3].map(|()| if self.only_hoists { HOIST } else { self.dice.rng.usize(..=POLICY) });
        let mut steps = Vec::new();
        for number in 0..self.dice.rng.usize(4..12) {
            let verb = verbs[self.dice.rng.usize(..3)];
            steps.push(self.step(number, verb));
        }
        rules_of(&mut self.dice.rng, steps)
    }
}

pub fn sample(mut rng: Rng) -> Sample {
    let (oddness, has_references) = ([6, 30, 1000][rng.usize(..3)], rng.bool());
    let only_hoists = rng.usize(..6) == 0;
    let dice = Dice { rng, oddness };
    let mut generator = Generator { dice, has_references, only_hoists, anchors: 0 };
    let included_by_base = generator.dice.pick(&["", "", "service.absent"]);
    let files = [
        (".gitignore", "classes/service/\n".to_owned()),
        ("classes/base.yml", generator.file(included_by_base, !only_hoists)),
        ("classes/role.yml", generator.file("base", only_hoists)),
        ("nodes/a.yml", generator.file("role", false)),
        ("nodes/b.yml", generator.file(if only_hoists { "role" } else { "base" }, false)),
    ];
    let settings = generator.dice.pick(&["{}", "{}", "{}", "read-only: [classes/base.yml]"]);
    let files = files.map(|(path, text)| (path.to_owned(), text)).into();
    Sample { settings, files, rules: generator.rules() }
}
