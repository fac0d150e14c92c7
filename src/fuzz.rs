//! What `fuzz/` runs. This is compiled only for fuzzing and for the tests that replay its finds.

mod editor;
mod expected;
mod formula;
mod journal;
mod template;
#[cfg(test)]
mod tests;

use crate::base::key::Pattern;
use crate::syntax::reference::{PathReplacement, Syntax};
use crate::syntax::yaml::{self, Flavor, search};

/// The tree that patterns are tried on.
const TREE: &str = "{a: {b: [{name: x, a: 1}, 2], ab: é}, b: {a: {a: 3}}}";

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
        let unchanged = syntax.rewrite_paths(text, |path| {
            Some(PathReplacement { names: path.len(), text: syntax.join_path(path) })
        });
        assert_eq!(unchanged, text);

        let renamed = syntax.rewrite_paths(text, |path| {
            let starts_with_a = path.first()?.as_str() == "a";
            starts_with_a.then(|| PathReplacement { names: 1, text: "b".to_owned() })
        });
        assert_eq!(count_paths(&syntax, text), count_paths(&syntax, &renamed));
    }
}

fn count_paths(syntax: &Syntax, text: &str) -> usize {
    let mut paths = 0;
    syntax.template(text).each_path(&mut |_| paths += 1);
    paths
}

/// Each key that a pattern finds in a tree must also match it as a key. A second line is the
/// pattern of a destination, which must not panic on any match.
pub fn pattern(text: &str) {
    let (first, second) = text.split_once('\n').unwrap_or((text, "z:$1"));
    let Ok(from) = Pattern::parse(first) else { return };
    let tree = yaml::parse_one(TREE, Flavor::Plain).expect("the tree is YAML");
    for hit in search::find_exact(&tree, &from) {
        assert!(from.captures(&hit.key).is_some(), "{from} found {}", hit.key);
        if let Ok(to) = Pattern::parse(second) {
            to.fill(&hit.captures, &hit.key);
            search::find_in_template(&tree, &to.bind(&hit.captures).widen(&from));
        }
    }
}

/// A journal that is accepted names only files inside the model and outside `.git`, and is the
/// same after it has been written and read again.
pub fn journal(text: &str) {
    journal::try_journal(text);
}

/// Any edit of any text gives a refusal, or the data that the edit stands for with the
/// comments of all that stays. The first three
/// bytes choose the edit.
pub fn editor(input: &str) {
    editor::try_edit(input);
}

/// The tags of any text lie in order, and are those that minijinja's lexer finds in the whole text.
/// Whatever is read from it has its bytes in it.
pub fn template(text: &str) {
    template::try_template(text);
}

/// A text that the shortcut for simple YAML takes has the events that libyaml gives.
pub fn simple(text: &str) {
    yaml::compare::with_libyaml(text);
}

/// Any text as a formula's files, as Jsonnet and as Kadet is followed to its end.
pub fn formula(text: &str) {
    formula::try_formula(text);
}
