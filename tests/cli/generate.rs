//! Seeded random models.

use fastrand::Rng;

use crate::support::Files;

const KEYS: [&str; 5] = ["a", "b", "c", "d", "e"];

pub fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

/// Small models that use every feature of reclass, with few names, so that keys meet often.
pub struct Semantics {
    rng: Rng,
    /// How often, in 100, a value ignores the type that its key usually has.
    wild: u32,
    queries: bool,
    /// Whether to use what only reclass-rs has, and seldom to repeat a key, which it refuses.
    is_for_reclass_rs: bool,
}

impl Semantics {
    pub fn model(seed: u64) -> Files {
        Semantics::files(seed, false)
    }

    pub fn for_reclass_rs(seed: u64) -> Files {
        Semantics::files(seed, true)
    }

    fn files(seed: u64, is_for_reclass_rs: bool) -> Files {
        let mut rng = Rng::with_seed(seed);
        let wild = *pick(&mut rng, &[0, 0, 0, 3, 15]);
        let queries = rng.u32(..6) == 0;
        let mut own = Semantics { rng, wild, queries, is_for_reclass_rs };
        let classes = ["base", "net/init", "net/cni", "role/x", "role/y"];
        let mut files = Files::new();
        for (rank, path) in classes.iter().enumerate() {
            files.insert(format!("classes/{path}.yml"), own.file(rank));
        }
        for name in ["n1", "eu/n2.example.org"] {
            let environment = if own.chance(15) { "environment: dev\n" } else { "" };
            files.insert(format!("nodes/{name}.yml"), own.file(classes.len()) + environment);
        }
        let settings = [
            "allow_none_override: true",
            "allow_scalar_over_dict: true",
            "allow_scalar_over_list: true",
            "allow_list_over_scalar: true",
            "allow_dict_over_scalar: true",
            "strict_constant_parameters: false",
            "ignore_overwritten_missing_references: false",
            "ignore_class_notfound: true",
            "compose_node_name: true",
            "class_mappings: ['*n2* net.cni', '/^n(\\d)/ base']",
        ];
        let mut config = String::new();
        for line in settings {
            if own.chance(15) {
                config += &format!("{line}\n");
            }
        }
        files.insert("reclass-config.yml".into(), config);
        files
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn one(&mut self, choices: &[&str]) -> String {
        pick(&mut self.rng, choices).to_string()
    }

    /// A file includes classes of a lower rank. Rank 0 is the base class, and rank 5 is a node.
    fn includes(&mut self, rank: usize) -> Vec<String> {
        let names = ["net", "net.cni", "role.x", "role.y"];
        let mut includes = Vec::new();
        for name in &names[..rank.saturating_sub(1)] {
            if self.chance(50) {
                includes.push(name.to_string());
            }
        }
        self.rng.shuffle(&mut includes);
        if rank > 0 {
            includes.insert(0, "base".to_owned());
        }
        if rank == 4 && self.chance(30) {
            includes.push(self.one(&[".x", "..net"]));
        } else if rank == 5 && self.chance(25) {
            includes.push("'role.${pick}'".into());
        } else if rank == 4 && self.is_for_reclass_rs && self.chance(20) {
            includes.push(self.one(&["'.${pick}'", "'role.${gone::x}'"]));
        }
        if self.chance(self.wild / 3) {
            includes.push(self.one(&["gone", "role.y", "'role.${a}'"]));
        }
        includes
    }

    fn file(&mut self, rank: usize) -> String {
        let includes = self.includes(rank);
        let applications: Vec<String> =
            (0..self.rng.usize(..3)).map(|_| self.one(&["p", "q", "r", "~p", "~q"])).collect();
        let mut text = format!(
            "classes: [{}]\napplications: [{}]\nparameters:\n",
            includes.join(", "),
            applications.join(", ")
        );
        if rank == 0 {
            text += "  pick: x\n  name: a\n  fixed: {a: 1, b: two, c: [3], d: {a: 4, b: five}, e: {a: 6}}\n";
        }
        for entry in self.entries(0) {
            text += &format!("  {entry}\n");
        }
        if self.queries && self.chance(60) {
            text += &format!(
                "exports: {{{}: {}}}\n",
                self.one(&["a", "b"]),
                self.one(&["1", "two", "'${pick}'", "'${fixed:a}'", "'${a}'"])
            );
        }
        text
    }

    fn entries(&mut self, depth: usize) -> Vec<String> {
        let mut entries: Vec<String> = Vec::new();
        for _ in 0..self.rng.usize(1..5) {
            let key = self.rng.usize(..KEYS.len());
            let prefix = if self.chance(10) {
                "~"
            } else if self.chance(self.wild / 2) {
                "="
            } else {
                ""
            };
            let name = if self.chance(3) {
                self.one(&["80", "on", "1.5"])
            } else {
                format!("{prefix}{}", KEYS[key])
            };
            let kind = if self.chance(self.wild) { self.rng.usize(..5) } else { key };
            // reclass's class cache lets other nodes' layers into a key that one map has twice.
            let twice =
                |entry: &String| entry.trim_start_matches(['~', '=']).starts_with(KEYS[key]);
            if self.queries && entries.iter().any(twice) {
                continue;
            }
            let is_same = |entry: &String| entry.starts_with(&name);
            if self.is_for_reclass_rs && entries.iter().any(is_same) && !self.chance(1) {
                continue;
            }
            entries.push(format!("{name}: {}", self.value(kind, depth)));
        }
        entries
    }

    /// `a` and `b` are scalars, `c` is a list, and `d` and `e` are maps.
    fn value(&mut self, kind: usize, depth: usize) -> String {
        if self.chance(22) {
            return format!("'{}'", self.reference(kind));
        } else if self.queries && kind >= 3 && self.chance(25) {
            return self.one(&[
                "'$[ exports:a ]'",
                "'$[ +AllEnvs exports:b ]'",
                "'$[ exports:a if exports:b == two or exports:a != 1 ]'",
                "'$[ +IgnoreErrors exports:a if exports:b != self:pick ]'",
            ]);
        }
        match kind {
            2 => self.list(depth),
            3 | 4 if depth < 2 => format!("{{{}}}", self.entries(depth + 1).join(", ")),
            3 | 4 => "{}".into(),
            _ if self.chance(20) => {
                let kind = self.rng.usize(..if self.is_for_reclass_rs { 5 } else { 3 });
                let text = self.one(&["x-", "\\${a} ", "\\\\", "it''s $", "{}"]);
                format!("'{text}{}'", self.reference(kind))
            }
            _ => self.one(&[
                "1",
                "0644",
                "1.10",
                "1.0e+20",
                "yes",
                "null",
                "word",
                "''",
                "'22:22'",
                "1_000",
                "2024-03-01",
                "2024-03-01T10:20:30Z",
                "0x1F",
                "é",
            ]),
        }
    }

    fn list(&mut self, depth: usize) -> String {
        let mut items = Vec::new();
        for _ in 0..self.rng.usize(..3) {
            items.push(if self.chance(15) { self.value(3, 1) } else { self.value(0, depth) });
        }
        format!("[{}]", items.join(", "))
    }

    fn reference(&mut self, kind: usize) -> String {
        let parent = match self.rng.u32(..100) {
            0..80 => "fixed:",
            80..88 => "fixed:d:",
            88..96 => "",
            _ => pick(&mut self.rng, &["d:", "e:", "d:e:", "c:0:"]),
        };
        let key = if parent == "fixed:d:" { KEYS[kind % 2] } else { KEYS[kind] };
        if self.is_for_reclass_rs && self.chance(15) {
            let parent = self.one(&["", "d:", "fixed:e:", "gone:"]);
            let default = match kind {
                0 | 1 => self.one(&["7", "yes", "1.10", "", "${name}", "a b"]),
                2 => self.one(&["[]", "[8, nine]"]),
                _ => self.one(&["{\\}", "{a: 1\\}"]),
            };
            return format!("${{{parent}{}::{default}}}", KEYS[kind]);
        }
        match kind {
            0 if self.chance(15) => format!("${{{parent}${{name}}}}"),
            1 if self.chance(5) => "${_reclass_:name:short}".into(),
            2.. if parent == "fixed:d:" => format!("${{fixed:{}}}", KEYS[kind]),
            _ => format!("${{{parent}{key}}}"),
        }
    }
}
