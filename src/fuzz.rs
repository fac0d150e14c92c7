//! What `fuzz/` runs. This is compiled only for fuzzing and for the tests that replay its finds.

use std::sync::Arc;

use crate::data::{Name, Value};
use crate::edit::{self, Edit, Op};
use crate::key::{Key, Pattern, Step};
use crate::model::{File, Role, outline};
use crate::reference::Syntax;
use crate::yaml::emit::{Literal, YAML};
use crate::yaml::{self, Dialect, search};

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
        let count = |template: &crate::reference::Template| {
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
        yaml::parse_one("{a: {b: [{name: x, a: 1}, 2], ab: é}, b: {a: {a: 3}}}", Dialect::Plain),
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

/// Any edit of any text gives a refusal or a file that parses. The first three bytes choose the edit.
pub fn editor(input: &str) {
    let (Some(&[kind, from, to]), Some(text)) = (input.as_bytes().first_chunk(), input.get(3..))
    else {
        return;
    };
    let file = File::loose(if kind & 16 == 0 { Role::Class } else { Role::Document }, text);
    let Some(part) = file.part(0) else { return };
    if let (names, true) = outline::includes(text)
        && file.is_class()
        && file.parsed().flaws.is_empty()
    {
        let listed = part.root.field("classes").map_or(&[][..], |entry| entry.value.items());
        assert!(
            listed.iter().all(|item| names.iter().any(|(_, name)| Some(*name) == item.as_str())),
            "the outline misses an include"
        );
    }
    let mut keys = Vec::new();
    part.root.walk(&mut Vec::new(), &mut |key, _| keys.push(Key(key.to_vec())));
    let (key, other) =
        (keys[usize::from(from) % keys.len()].clone(), &keys[usize::from(to) % keys.len()]);
    let literal = || Literal::of(part.root.get(other).unwrap_or(&part.root), text);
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
        6 => (key.join(&[Step::Index(usize::from(to % 3))]), Op::InsertItems(literal().in_list())),
        _ => (key, Op::Retext(Arc::new(|text| text.replace('a', ": #'")))),
    };
    if let Ok(edited) = edit::apply(&file, &[Edit { part: 0, key, op }]) {
        assert!(!edited.parsed().broken, "{:?}", edited.text());
    }
    let value = Value::map([("text", Value::text(text))]);
    assert!(
        yaml::parse_one(&YAML.block(&value, 0), Dialect::Plain)
            .is_ok_and(|read| read.to_value() == value)
    );
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_stay_fixed() {
        let finds: std::collections::BTreeMap<String, Vec<String>> =
            serde_json::from_str(include_str!("../testdata/fuzz-finds.json")).unwrap();
        for (name, target) in [
            ("reference", super::reference as fn(&str)),
            ("pattern", super::pattern),
            ("editor", super::editor),
        ] {
            finds[name].iter().for_each(|input| target(input));
        }
    }
}
