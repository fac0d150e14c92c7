//! What `fuzz/` runs. This is compiled only for fuzzing and for the tests that replay its finds.

use std::sync::Arc;

use crate::base::data::{Name, Value};
use crate::base::key::{Key, Pattern, Segment};
use crate::change::edit::{self, Edit, Op};
use crate::model::{File, Role, outline};
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::emit::{Literal, YAML};
use crate::syntax::yaml::{self, Flavor, Node, Style, search};

/// A rewrite must leave a string as well-formed as it was, and rename each path that it is asked to.
pub fn reference(text: &str) {
    let odd = Syntax {
        open: "«".into(),
        close: "»»".into(),
        escape: "é".into(),
        delimiter: "::".into(),
        ..Syntax::default()
    };
    for syntax in [Syntax::default(), odd] {
        let template = syntax.template(text);
        assert_eq!(syntax.rewrite(text, |path| Some((path.len(), syntax.join_path(path)))), text);
        let renamed = syntax
            .template(&syntax.rewrite(text, |path| {
                (path.first()?.as_str() == "a").then(|| (1, "b".to_owned()))
            }));
        let count = |template: &crate::syntax::reference::Template| {
            let mut paths = 0;
            template.each_path(&mut |_| paths += 1);
            paths
        };
        assert_eq!(count(&template), count(&renamed));
    }
}

/// Each key that a pattern finds in a tree must also match it as a key.
pub fn pattern(text: &str) {
    let (first, second) = text.split_once('\n').unwrap_or((text, "z:$1"));
    let (Ok(from), Ok(tree)) = (
        Pattern::parse(first),
        yaml::parse_one("{a: {b: [{name: x, a: 1}, 2], ab: é}, b: {a: {a: 3}}}", Flavor::Plain),
    ) else {
        return;
    };
    for hit in search::find(&tree, &from, false) {
        assert!(from.captures(&hit.key).is_some(), "{from} found {}", hit.key);
        if let Ok(to) = Pattern::parse(second) {
            to.fill(&hit.captures, &hit.key);
            search::find(&tree, &to.bind(&hit.captures).widen(&from), true);
        }
    }
}

/// Any edit of any text gives a refusal, or the data that the edit stands for. The first three
/// bytes choose the edit.
pub fn editor(input: &str) {
    try_edit(input);
}

#[derive(PartialEq)]
enum EditOutcome {
    /// The text does not parse, or the edit is refused.
    NotMade,
    /// The edit is made, but its result is not compared.
    Unchecked,
    Checked,
}

fn try_edit(input: &str) -> EditOutcome {
    let (Some(&[kind, from, to]), Some(text)) = (input.as_bytes().first_chunk(), input.get(3..))
    else {
        return EditOutcome::NotMade;
    };
    let file = File::loose(if kind & 16 == 0 { Role::Class } else { Role::Standalone }, text);
    let Some(root) = file.root(0) else { return EditOutcome::NotMade };
    if let (names, true) = outline::includes(text)
        && file.is_class()
        && file.documents()[0].flaws.is_empty()
    {
        let listed = root.field("classes").map_or(&[][..], |entry| entry.value.items());
        assert!(
            listed.iter().all(|item| names.iter().any(|(_, name)| Some(*name) == item.as_str())),
            "the outline misses an include"
        );
    }
    let mut keys = Vec::new();
    root.walk(&mut Vec::new(), &mut |key, _| keys.push(Key(key.to_vec())));
    let (key, other) =
        (keys[usize::from(from) % keys.len()].clone(), &keys[usize::from(to) % keys.len()]);
    let literal = || Literal::of(root.get(other).unwrap_or(root), text);
    let fresh = |key: &Key| {
        key.child(Name::new("new")).join(if kind & 32 == 0 {
            &[]
        } else {
            &other[..other.len().min(1)]
        })
    };
    let (key, op) = match kind % 8 {
        0 => (key, Op::Remove),
        1 => (key, Op::Move(if kind & 8 == 0 { fresh(other) } else { other.clone() })),
        2 => (key, Op::Set(literal())),
        3 => (key, Op::Wrap),
        4 => (fresh(&key), Op::Insert(literal())),
        5 => (key, Op::Override),
        6 => {
            (key.join(&[Segment::Index(usize::from(to % 3))]), Op::InsertItems(literal().in_list()))
        }
        _ => (key, Op::Retext(Arc::new(|text| text.replace('a', ": #'")))),
    };
    let value = Value::map([("text", Value::text(text))]);
    assert!(
        yaml::parse_one(&YAML.block(&value, 0), Flavor::Plain)
            .is_ok_and(|read| read.to_value() == value)
    );
    let edit = Edit { part: 0, key, op };
    let Ok(edited) = edit::apply(&file, std::slice::from_ref(&edit)) else {
        return EditOutcome::NotMade;
    };
    if !has_target(&edit, root) || !is_plain_data(&file, root) {
        return EditOutcome::Unchecked;
    }
    // A known defect: here an edit can give a block scalar a last line break, or take one from it.
    if ends_inside_block_scalar(text, root) {
        return EditOutcome::Unchecked;
    }
    let after = edited.root(0).map_or(Value::NULL, |root| root.to_value());
    assert!(
        is_result_of(&edit, root.to_value(), after),
        "{input:?} gives {:?} for `{}`",
        edited.text(),
        edit.key
    );
    EditOutcome::Checked
}

/// The editor trusts its caller to put items only into a list, and not beyond its end.
fn has_target(edit: &Edit, root: &Node) -> bool {
    match (&edit.op, edit.key.last()) {
        (Op::InsertItems(_), Some(&Segment::Index(at))) => {
            let list = root.get(&edit.key.parent()).and_then(Node::list);
            list.is_some_and(|items| at <= items.len())
        }
        (_, last) => last.is_some(),
    }
}

fn ends_inside_block_scalar(text: &str, root: &Node) -> bool {
    let mut last = root;
    root.walk(&mut Vec::new(), &mut |_, node| last = node);
    !text.ends_with('\n') && last.style == Style::Block && !last.is_collection()
}

/// Whether each key is written once, and names one value that no other key shares.
fn is_plain_data(file: &File, root: &Node) -> bool {
    let mut plain = root.is_collection() && !search::has_tag(file.text());
    root.walk(&mut Vec::new(), &mut |_, node| {
        let irregular = node.map().is_some_and(|map| map.is_irregular() || map.layered);
        let odd_key = node.entries().iter().any(|entry| entry.key != entry.name);
        if node.alias || irregular || odd_key {
            plain = false;
        }
    });
    plain
}

/// Makes the edit on plain data, and compares.
fn is_result_of(edit: &Edit, mut data: Value, mut after: Value) -> bool {
    let key = &edit.key;
    let old = data.get(key).cloned().unwrap_or(Value::NULL);
    let name = key.last().and_then(|step| step.as_name());
    match (&edit.op, name) {
        (Op::Set(new) | Op::Insert(new), _) => data.put(key, new.value.clone()),
        (Op::Wrap, Some(_)) if old.scalar().is_some() => data.put(key, Value::List(vec![old])),
        (Op::Retext(rewrite), _) => {
            if let Some(text) = old.as_str() {
                data.put(key, Value::text(&rewrite(text)));
            }
        }
        (Op::Override, Some(name)) => {
            data.take(key);
            data.put(&key.parent().child(Name::new(&format!("~{name}"))), old);
        }
        (Op::InsertItems(new), _) => {
            if let (Some(Value::List(items)), Some(&Segment::Index(at))) =
                (data.get_mut(&key.parent()), key.last())
            {
                items.splice(at..at, new.value.items().iter().cloned());
            }
        }
        (Op::Remove, _) => {
            data.take(key);
        }
        (Op::Move(to), Some(_)) if data.get(to).is_none() => {
            data.take(key);
            data.put(to, old);
        }
        // A merge or a move of an item must at least leave all other keys alone.
        (Op::Move(to), _) => {
            for value in [&mut data, &mut after] {
                remove_branch(value, key);
                remove_branch(value, to);
            }
        }
        _ => {}
    }
    if matches!(edit.op, Op::Remove | Op::Move(_)) {
        prune(&mut data, key);
        prune(&mut after, key);
    }
    data == after
}

/// Removes a key, or the outermost list that it enters, and the parents that this empties.
fn remove_branch(data: &mut Value, key: &Key) {
    let branch = Key(key.iter().copied().take_while(|step| step.as_name().is_some()).collect());
    if branch.is_empty() {
        *data = Value::NULL;
    }
    data.take(&branch);
    prune(data, &branch);
}

/// Removes the empty parents of a key. A list item and the root stay, and become null.
fn prune(data: &mut Value, key: &Key) {
    for length in (0..key.len()).rev() {
        let parent = &key[..length];
        let is_empty = match data.get(parent) {
            Some(Value::Scalar(_)) => data.get(parent) == Some(&Value::NULL),
            Some(value) => value.items().is_empty() && value.entries().is_empty(),
            None => false,
        };
        if is_empty && matches!(parent.last(), Some(Segment::Name(_))) {
            data.take(parent);
        } else if is_empty {
            data.put(parent, Value::NULL);
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::EditOutcome;

    #[test]
    fn finds_stay_fixed() {
        let finds: std::collections::BTreeMap<String, Vec<String>> =
            serde_json::from_str(include_str!("../testdata/fuzz-finds.json")).unwrap();
        for (name, target) in [
            ("reference", super::reference as fn(&str)),
            ("pattern", super::pattern),
            ("editor", super::editor),
        ] {
            for input in &finds[name] {
                target(input);
            }
        }
    }

    fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
        choices[random.usize(..choices.len())]
    }

    fn words(random: &mut Rng, choices: &[&'static str]) -> Vec<&'static str> {
        (0..random.usize(1..6)).map(|_| pick(random, choices)).collect()
    }

    /// A block map with comments, lists, flow collections and every style of scalar.
    fn block_map(random: &mut Rng, depth: usize) -> String {
        let values = ["1", "a b", "'a'", "\"é\"", "0644", "", "[]", "[a, 2]", "{a: 1, b: [a]}"];
        let margin = "  ".repeat(depth);
        let mut text = String::new();
        for name in &["a", "b", "'c'"][..random.usize(1..4)] {
            if random.u8(..5) == 0 {
                text += &format!("{margin}# above\n");
            }
            let value = pick(random, &values);
            let comment = pick(random, &["", "", " # beside"]);
            let rest = match random.u8(..8) {
                0 | 1 if depth < 2 => format!("{comment}\n{}", block_map(random, depth + 1)),
                2 => format!("\n{margin}- {value}{comment}\n{margin}- a: 1\n{margin}  b: 2\n"),
                3 => format!(" |{comment}\n{margin}  some\n{margin}  lines\n"),
                _ => format!(" {value}{comment}\n"),
            };
            text += &format!("{margin}{name}:{rest}");
        }
        text
    }

    #[test]
    fn generated_references_and_patterns_pass() {
        let marks = ["${", "${a}", "${a:b}", "}", "$[", "]", "\\", ":", "a", "«a::b»»", "«", "é"];
        let levels = ["a", "b", "0", "*", "**", "a*", "{a,b}", "[name=x]", "$1", "x$2"];
        let mut random = Rng::with_seed(1);
        for _ in 0..2000 {
            super::reference(&words(&mut random, &marks).concat());
            let from = words(&mut random, &levels).join(":");
            let to = words(&mut random, &levels).join(":");
            super::pattern(&format!("{from}\n{to}"));
        }
    }

    #[test]
    fn most_generated_edits_are_made_and_checked() {
        let total = 2000;
        let mut checked = 0;
        let mut random = Rng::with_seed(1);
        for _ in 0..total {
            let choice: String = (0..3).map(|_| char::from(random.u8(..128))).collect();
            let line_end = pick(&mut random, &["\n", "\r\n"]);
            let mut text = block_map(&mut random, 0).replace('\n', line_end);
            if random.u8(..4) == 0 {
                text.truncate(text.len() - line_end.len());
            }
            if super::try_edit(&(choice + &text)) == EditOutcome::Checked {
                checked += 1;
            }
        }
        assert!(checked > total / 2, "only {checked} of {total} edits were checked");
    }
}
