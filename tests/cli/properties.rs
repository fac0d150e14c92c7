//! Random models, layouts and steps. The result must parse, equal the step applied to plain data,
//! keep its comments, and leave all other lines as they were.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::generate::pick;
use crate::support::{Sandbox, assert_same_files, setting};

type Path = Vec<String>;

/// A key's first letter gives its type, so that layers never conflict.
fn tree(rng: &mut Rng, depth: usize) -> Value {
    let mut map = Map::new();
    for _ in 0..rng.usize(1..5) {
        let key = *pick(
            rng,
            if depth < 2 { &["m1", "m2", "s1", "s2", "l1"][..] } else { &["s1", "s2", "s3", "l1"] },
        );
        let scalar = |rng: &mut Rng| {
            pick(
                rng,
                &[
                    json!("old"),
                    json!("an old é"),
                    json!("a: #old"),
                    json!(7),
                    json!(true),
                    json!("old\n  # text\n\nend\n"),
                ],
            )
            .clone()
        };
        let value = match &key[..1] {
            "m" => tree(rng, depth + 1),
            "l" => (0..rng.usize(1..3))
                .map(|_| if rng.bool() { scalar(rng) } else { json!({"name": "old", "n": 1}) })
                .collect(),
            _ => scalar(rng),
        };
        map.insert(key.into(), value);
    }
    map.into()
}

/// Writes a tree in a random style, and remembers which key each line belongs to.
struct Layout {
    rng: Rng,
    indent: usize,
    list_indent: usize,
    lines: Vec<(Path, String)>,
}

impl Layout {
    fn comment(&mut self, before: &str) -> String {
        if self.rng.u8(..4) == 0 {
            format!("{before}# note {}.", self.lines.len())
        } else {
            String::new()
        }
    }

    fn scalar(&mut self, value: &Value) -> String {
        match value.as_str() {
            Some(text) if !text.contains(['\n', '#']) && self.rng.bool() => text.into(),
            Some(text) if !text.contains('\n') && self.rng.bool() => format!("'{text}'"),
            _ => value.to_string(),
        }
    }

    fn flow(&mut self, value: &Value) -> String {
        match value {
            Value::Object(map) => format!(
                "{{{}}}",
                map.iter()
                    .map(|(key, value)| format!("{key}: {}", self.flow(value)))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            Value::Array(items) => format!(
                "[{}]",
                items.iter().map(|item| self.flow(item)).collect::<Vec<_>>().join(", ")
            ),
            scalar => self.scalar(scalar),
        }
    }

    fn map(&mut self, map: &Value, parent: &Path, column: usize) {
        let margin = " ".repeat(column);
        for (key, value) in map.as_object().unwrap() {
            let path = [parent.clone(), vec![key.clone()]].concat();
            if self.rng.u8(..8) == 0 {
                self.lines.push((path.clone(), String::new()));
            }
            let above = self.comment(&margin);
            self.lines.extend((!above.is_empty()).then(|| (path.clone(), above)));
            let (beside, tall) = (self.comment("  "), self.rng.u8(..5) > 0);
            let mut lines = vec![format!("{margin}{key}:{beside}")];
            match value {
                Value::Object(_) if tall => {
                    self.lines.push((path.clone(), lines.remove(0)));
                    self.map(value, &path, column + self.indent);
                }
                Value::Array(items) if tall => {
                    let dash = format!("{margin}{}- ", " ".repeat(self.list_indent));
                    lines.extend(items.iter().map(|item| format!("{dash}{}", self.flow(item))));
                }
                Value::String(text) if text.contains('\n') && tall => {
                    lines[0] = format!("{margin}{key}: |{beside}");
                    lines.extend(text.lines().map(|line| {
                        format!("{margin}{}{line}", " ".repeat(self.indent)).trim_end().to_owned()
                    }));
                }
                _ => lines[0] = format!("{margin}{key}: {}{beside}", self.flow(value)),
            }
            self.lines.extend(lines.into_iter().map(|line| (path.clone(), line)));
        }
    }
}

fn paths(value: &Value, path: &Path, out: &mut Vec<Path>) {
    for (key, value) in value.as_object().into_iter().flatten() {
        out.push([path.clone(), vec![key.clone()]].concat());
        paths(value, &out[out.len() - 1].clone(), out);
    }
}

fn take(data: &mut Value, path: &[String]) -> Option<Value> {
    let (key, map) = (&path[0], data.as_object_mut()?);
    if path.len() == 1 {
        return map.remove(key);
    }
    let taken = take(map.get_mut(key)?, &path[1..])?;
    map.retain(|_, value| *value != json!({}));
    Some(taken)
}

fn put(data: &mut Value, path: &[String], value: Value) {
    *path.iter().fold(data, |data, key| &mut data[key]) = value;
}

fn replace(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.replace("old", "it's: new"),
        Value::Array(items) => items.iter_mut().for_each(replace),
        Value::Object(map) => map.values_mut().for_each(replace),
        _ => {}
    }
}

struct Step {
    verb: &'static str,
    from: Path,
    to: Path,
    value: Value,
}

impl Step {
    fn random(rng: &mut Rng, keys: &[Path]) -> Step {
        let from = pick(rng, keys).clone();
        let verb = *pick(rng, &["move", "move", "move", "wrap", "remove", "set", "add", "replace"]);
        let is = |path: &Path, kind: &str| path[path.len() - 1].starts_with(kind);
        let mut parents: Vec<Path> =
            keys.iter().filter(|key| is(key, "m") && !key.starts_with(&from)).cloned().collect();
        parents.extend([vec![], from[..from.len() - 1].to_vec()]);
        let to = [
            pick(rng, &parents).clone(),
            pick(rng, &["fresh", "deep:er"]).split(':').map(String::from).collect(),
        ]
        .concat();
        let value = match () {
            () if is(&from, "m") => json!({"s9": "yes", "l9": [1, "{x}"]}),
            () if is(&from, "l") => json!(["0644", {"k": null}]),
            () => pick(rng, &[json!("1.10"), json!(8), json!("two\nlines")]).clone(),
        };
        Step {
            verb: if verb == "wrap" && !is(&from, "s") { "move" } else { verb },
            from,
            to,
            value,
        }
    }

    fn rule(&self) -> String {
        let (from, to) = (self.from.join(":"), self.to.join(":"));
        let step = match self.verb {
            "move" => json!({"move": from, "to": to}),
            "wrap" => json!({"move": from, "to": to, "wrap": "list"}),
            "remove" => json!({"remove": from}),
            "set" => json!({"set": from, "value": self.value}),
            "add" => json!({"add": to, "value": self.value, "paths": "classes/c0.yml"}),
            _ => json!({"replace": "old", "with": "it's: new", "in": from}),
        };
        format!(
            "id: own\nsteps: {}",
            yaml_serde::to_string(&json!([step])).map(|steps| format!("\n{steps}")).unwrap()
        )
        .replace(": yes", ": 'yes'")
    }

    fn apply(&self, data: &mut Value, first_file: bool) {
        match (self.verb, data.pointer_mut(&format!("/{}", self.from.join("/")))) {
            ("add", _) if first_file => put(data, &self.to, self.value.clone()),
            ("add", _) | (_, None) => {}
            ("set", Some(old)) => *old = self.value.clone(),
            ("replace", Some(old)) => replace(old),
            (verb, Some(_)) => match take(data, &self.from).unwrap() {
                old if verb == "move" => put(data, &self.to, old),
                old if verb == "wrap" => put(data, &self.to, json!([old])),
                _ => {}
            },
        }
    }
}

/// Returns whether the step was made. The one refusal allowed is that of comments going into a flow map.
fn holds(seed: u64) -> bool {
    let mut rng = Rng::with_seed(seed);
    let sandbox = Sandbox::new([("nodes/n.yml", "classes: [c0, c1, c2]\n")]);
    let (mut files, mut keys) = (Vec::new(), Vec::new());
    for number in 0..3 {
        let data = tree(&mut rng, 0);
        paths(&data, &vec![], &mut keys);
        let mut layout = Layout {
            rng: rng.fork(),
            indent: rng.usize(2..5),
            list_indent: *pick(&mut rng, &[0, 2]),
            lines: vec![],
        };
        layout.map(&data, &vec![], layout.indent);
        let (start, end) = (
            *pick(&mut rng, &["", "", "\u{feff}", "---\n", "# top\n"]),
            *pick(&mut rng, &["\n", "\n", "\r\n"]),
        );
        let body: String = layout.lines.iter().map(|(_, line)| format!("{line}\n")).collect();
        let text = format!("{start}parameters:\n{body}");
        let text =
            if rng.u8(..4) == 0 && !text.ends_with(" end\n") { text.trim_end() } else { &text };
        sandbox.write(&format!("classes/c{number}.yml"), text.replace('\n', end));
        files.push((data, layout.lines, start, end));
    }
    let step = Step::random(&mut rng, &keys);
    sandbox.write(".rules/own.yml", step.rule());
    let (before, mut node) = (sandbox.files(), sandbox.render()["n"]["parameters"].take());
    let run = sandbox.run("migrate --rules .rules --rule own");
    let context =
        format!("seed {seed}\n{}\n{}\n{before:#?}\n{:#?}", step.rule(), run.all(), sandbox.files());
    if run.code != 0 {
        assert!(run.out.contains("comments would be lost"), "{context}");
        assert_same_files(&sandbox.files(), &before);
        return false;
    }
    for (number, (mut data, lines, start, end)) in files.into_iter().enumerate() {
        let text = sandbox.read(&format!("classes/c{number}.yml"));
        let parsed: Value = yaml_serde::from_str(&text.replace(['\u{feff}', '~'], ""))
            .unwrap_or_else(|error| panic!("{error}\n{context}"));
        step.apply(&mut data, number == 0);
        assert_eq!(parsed.get("parameters").unwrap_or(&json!({})), &data, "{context}");
        assert!(
            text.starts_with(start.trim_end())
                && text.matches('\n').count() == text.matches(end).count(),
            "{context}"
        );
        let mut output = text.lines();
        for (path, line) in &lines {
            let overlaps = |other: &Path| path.starts_with(other) || other.starts_with(path);
            assert!(
                overlaps(&step.from)
                    || overlaps(&step.to)
                    || line.is_empty()
                    || output.any(|own| own == line),
                "`{line}` changed\n{context}"
            );
            let goes = ["remove", "set"].contains(&step.verb) && path.starts_with(&step.from);
            assert!(
                line.find("# note").is_none_or(|at| goes || text.contains(&line[at..])),
                "the comment of `{line}` is lost\n{context}"
            );
        }
    }
    if ["move", "wrap", "remove"].contains(&step.verb) {
        step.apply(&mut node, true);
        assert_eq!(sandbox.render()["n"]["parameters"], node, "{context}");
    }
    sandbox.run("migrate --rules .rules --rule own").exits(0).says("Nothing to change");
    true
}

#[test]
fn steps_do_what_they_say_in_any_layout() {
    let (first, count) = (setting("RECLINT_SEED", 0), setting("RECLINT_MODELS", 300));
    let made = (first..first + count).filter(|seed| holds(*seed)).count();
    assert!(made as u64 * 10 >= count * 9, "only {made} of {count} steps were made");
}
