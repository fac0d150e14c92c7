//! The exact bytes that each edit gives.

use std::sync::Arc;

use super::tasks::Reservations;
use super::{FileEdits, Refusal, apply, splice};
use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::change::{Address, Comments, Operation};
use crate::model::{File, Role};
use crate::syntax::yaml::emit::Literal;
use crate::syntax::yaml::{self, Flavor};

/// Each row is a text, its edits parted by `; `, and the new text or the refusal. Each is also
/// tried with CRLF, and without its final line break unless it has a block scalar.
fn check(rows: &[(&str, &str, &str)]) {
    let mut wrong = Vec::new();
    for (before, edits, after) in rows {
        let mut forms: Vec<fn(&str) -> String> =
            vec![str::to_owned, |text| text.replace('\n', "\r\n")];
        if !before.contains('|') {
            forms.push(|text| text.trim_end_matches('\n').to_owned());
        }
        for form in forms {
            let (before, after) = (form(before), form(after));
            let actual = edited(&before, edits);
            if actual != after {
                wrong.push(format!("{edits} in {before:?}\n  gives {actual:?}\n    not {after:?}"));
                break;
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn edited(text: &str, edits: &str) -> String {
    match edit(text, edits) {
        Ok(found) => splice(text, &found.edits),
        Err(refusal) => format!("refused: {refusal}"),
    }
}

fn edit(text: &str, edits: &str) -> Result<FileEdits, Refusal> {
    let operations: Vec<Operation> = edits.split("; ").map(|edit| parse_edit(edit, text)).collect();
    // Only a document may be JSON or a template, and only a class has prefixes.
    let is_document = ["{\"", "{{", "{%"].iter().any(|mark| text.contains(mark));
    let role = if is_document { Role::Standalone } else { Role::Class };
    apply(&File::loose(role, text), &operations.iter().collect::<Vec<_>>())
}

/// Reads `VERB KEY ARGUMENT`. A span is given as its text, and is the first place that has it.
fn parse_edit(edit: &str, text: &str) -> Operation {
    let (verb, rest) = edit.split_once(' ').unwrap();
    let (key, argument) = rest.split_once(' ').unwrap_or((rest, ""));
    let literal = || Literal::of(&yaml::parse_one(argument, Flavor::Plain).unwrap(), argument);
    let span = || {
        let start = text.find(argument).unwrap();
        Span { start: start as u32, end: (start + argument.len()) as u32 }
    };
    let new = argument.to_owned();
    let segment = |name: &str| name.parse().map_or(Segment::name(name), Segment::Index);
    let target = Address { document: 0, key: Key(key.split(':').map(segment).collect()) };
    match verb {
        "rewrite" => {
            let rewrite = Arc::new(move |text: &str| text.replace("old", &new));
            Operation::RewriteString { target, rewrite }
        }
        "capitalize" => {
            Operation::RewriteSource { span: span(), rewrite: Arc::new(str::to_uppercase) }
        }
        "set" => Operation::Set { target, value: literal() },
        "restate" => Operation::Restate { target, value: literal() },
        "wrap" => Operation::WrapInList { target },
        "insert-items" => Operation::InsertItems { before: target, items: literal() },
        "remove-duplicate" => Operation::RemoveDuplicate { key_span: span() },
        "move" => Operation::MoveKey { target, to: Key::parse(argument) },
        "remove" => Operation::Remove { target, comments: Comments::Remove },
        "remove-for" => {
            Operation::Remove { target, comments: Comments::GoTo(Key::parse(argument)) }
        }
        "insert" => Operation::Insert { target, value: literal() },
        "override" => Operation::MarkOverride { target },
        _ => panic!("unknown verb in `{edit}`"),
    }
}

#[test]
fn rewrite_strings() {
    check(&[
        ("a: old # old\n", "rewrite a new", "a: new # old\n"),
        ("a: \"an old\"\n", "rewrite a new", "a: \"an new\"\n"),
        ("a: 'old'\n", "rewrite a it's", "a: 'it''s'\n"),
        ("a: old\n", "rewrite a yes", "a: 'yes'\n"),
        ("a: [old]\n", "rewrite a:0 x,y", "a: ['x,y']\n"),
        ("a: | # old\n  old\n  text\n", "rewrite a new", "a: | # old\n  new\n  text\n"),
        ("a: &old old\nb: *old\n", "rewrite a new; rewrite b new", "a: &old new\nb: *old\n"),
        ("a: {{ old }} # old\n", "capitalize a old", "a: {{ OLD }} # old\n"),
    ]);
}

#[test]
fn set_and_restate() {
    check(&[
        ("a:   1  # c\nb: 2\n", "set a 0644", "a:   0644  # c\nb: 2\n"),
        ("a: \"x\"\n", "set a z", "a: \"z\"\n"),
        ("a:\n", "set a 1", "a: 1\n"),
        ("a: !!str 1\n", "set a 2", "a: 2\n"),
        ("a: &x 1\nb: *x\n", "set a 2", "a: &x 2\nb: *x\n"),
        ("a: 1 # c\n", "set a {b: 2}", "a: # c\n  b: 2\n"),
        ("a: # c\n  b: 2\nd: 3\n", "set a 1", "a: 1 # c\nd: 3\n"),
        ("a:\n  b: 1\n  c: 2\n", "set a {d: 3, e: 4}", "a:\n  d: 3\n  e: 4\n"),
        ("a:\n  b: 1 # b\n  c: 2 # c\n", "set a {c: 3}", "a:\n  c: 3 # c\n"),
        ("a: |\n  x\n    \n", "insert b:c 1", "a: |\n  x\n    \nb:\n  c: 1\n"),
        ("? a\n: 1\n", "wrap a", "? a\n:\n- 1\n"),
        ("a: [1]\n", "set a [2, 3]", "a: [2, 3]\n"),
        ("a: {b: 1, c: 2}\n", "set a:b [x]", "a: {b: [x], c: 2}\n"),
        ("a: |\n  text\nb: 2\n", "set a 1", "a: 1\nb: 2\n"),
        ("~a:\n  # c\n  - 1\n", "set a 1", "~a: 1\n"),
        ("~a:\n  # c\n  - 1\n", "restate a 1", "# c\na: 1\n"),
    ]);
}

#[test]
fn wrap_and_override() {
    check(&[
        ("a: 'x' # c\nl:\n- 1\n", "wrap a", "a:\n- 'x' # c\nl:\n- 1\n"),
        ("a: x\nl:\n  - 1\n", "wrap a", "a:\n  - x\nl:\n  - 1\n"),
        ("a: {b: x}\n", "wrap a:b", "a: {b: [x]}\n"),
        ("a: [x]\n", "wrap a", "a: [x]\n"),
        ("a: 1 # c\n", "override a", "~a: 1 # c\n"),
        ("a: {'b': 1}\n", "override a:b", "a: {'~b': 1}\n"),
        ("~a: 1\n", "override a", "~a: 1\n"),
    ]);
}

#[test]
fn insert_items() {
    check(&[
        ("a:\n# c\n- 1\n", "insert-items a:0 [x]", "a:\n- x\n# c\n- 1\n"),
        ("a:\n- 1\n# c\n- 2\n", "insert-items a:1 [x]", "a:\n- 1\n- x\n# c\n- 2\n"),
        ("a:\n  - 1 # c\n", "insert-items a:1 [x, z]", "a:\n  - 1 # c\n  - x\n  - z\n"),
        ("a: [1]\n", "insert-items a:0 [x]", "a: [x, 1]\n"),
        ("a: []\n", "insert-items a:0 [x, z]", "a: [x, z]\n"),
        ("a: [\n  1\n]\n", "insert-items a:1 [x]", "a: [\n  1,\n  x\n]\n"),
    ]);
}

#[test]
fn remove() {
    check(&[
        ("a: 1\nb: 2 # c\n", "remove b", "a: 1\n"),
        ("z: 0\na: 1\nb: 2 # c\n", "remove-for b a", "z: 0\n# c\na: 1\n"),
        ("a:\n- - 1\n  - 2\n", "remove a:0:0", "a:\n- - 2\n"),
        ("# c\na: 1\nb: 2\n", "remove a", "# c\nb: 2\n"),
        ("a:\n  b:\n    c: 1\nd: 2\n", "remove a:b:c", "d: 2\n"),
        ("~a:\n  b: 1\n", "remove a:b", "~a: {}\n"),
        ("~a:\n- 1\n", "remove a:0", "~a: []\n"),
        ("a:\n- b: 1\n  c: 2\n", "remove a:0:b", "a:\n- c: 2\n"),
        ("a:\n- 1\n- 2\n- 3\n", "remove a:0; remove a:2", "a:\n- 2\n"),
        ("a: {b: 1, c: 2}\n", "remove a:b", "a: {c: 2}\n"),
        ("a: [1, 2, 3]\n", "remove a:1; remove a:2", "a: [1]\n"),
        ("a: [\n  1, # c\n  2\n]\n", "remove a:1", "a: [\n  1 # c\n]\n"),
        ("a: 1\nb: 2\na: 3\n", "remove a", "b: 2\n"),
        ("a: 1\nb: 2\na: 3\n", "remove-duplicate a a", "b: 2\na: 3\n"),
        ("a: 1\n", "remove b", "a: 1\n"),
    ]);
}

#[test]
fn moves() {
    check(&[
        ("a: 1 # c\nb: 2\n", "move a z", "z: 1 # c\nb: 2\n"),
        ("'~a': 1\n", "move a z", "'~z': 1\n"),
        ("b:\n  x: 2\n# c\na: 0644 # d\n", "move a b:a", "b:\n  # c\n  a: 0644 # d\n  x: 2\n"),
        ("a:\n  b: 1\nc: 2\n", "move a:b d:e", "c: 2\nd:\n  e: 1\n"),
        ("a:\n  x: 1\nb:\n  z: 2\n", "move a b", "b:\n  x: 1\n  z: 2\n"),
        ("a: 1\nb: {x: 2}\n", "move a b:a", "b: {a: 1, x: 2}\n"),
        ("a:\n  x: 1\n", "move a b:c", "b:\n  c:\n    x: 1\n"),
        ("a: 1\nb: 2\n", "move a b", "b: 2\n"),
        ("a: |\n  t\nb:\n  x: 2\n", "move a b:a", "b:\n  a: |\n    t\n  x: 2\n"),
    ]);
}

#[test]
fn insert() {
    check(&[
        ("a:\n  b: 1\n", "insert a:c 2", "a:\n  c: 2\n  b: 1\n"),
        ("a:\n    b: 1\n", "insert c:d 2", "a:\n    b: 1\nc:\n    d: 2\n"),
        ("a: # c\n", "insert a:b 1", "a: # c\n  b: 1\n"),
        ("a: {b: 1}\n", "insert a {b: 1, c: 2}", "a: {c: 2, b: 1}\n"),
        ("a: 1\n", "insert b:c 2; insert b:d 3", "a: 1\nb:\n  c: 2\n  d: 3\n"),
        ("{\"a\": 1}\n", "insert b x", "{\"b\": \"x\", \"a\": 1}\n"),
    ]);
}

#[test]
fn a_block_scalar_at_the_very_end_gains_no_line_break() {
    assert_eq!(edited("a: |\n  t", "insert b:c 1"), "a: |-\n  t\nb:\n  c: 1");
    assert_eq!(edited("b: 1\na: |\n  t", "set b 2"), "b: 2\na: |\n  t");
}

#[test]
fn the_block_scalar_at_the_very_end_is_known_by_its_place() {
    // Another scalar with the same text becomes last, and its line break is content.
    assert_eq!(edited("a: |\n  t\nb: |\n  t", "remove b"), "a: |\n  t\n");
    // The same scalar stays last, with another text or under another key.
    assert_eq!(edited("a: |\n  old", "rewrite a new"), "a: |\n  new");
    assert_eq!(edited("a: |\n  t", "move a b:c"), "b:\n  c: |\n    t");
    assert_eq!(edited("a: |\n  t", "wrap a"), "a:\n- |\n  t");
    // Two scalars with the same text change places.
    assert_eq!(edited("a: |\n  t\nb: |\n  t", "move a c:d"), "b: |-\n  t\nc:\n  d: |\n    t\n");
}

#[test]
fn any_header_of_a_block_scalar_that_stops_being_last_excludes_the_line_break() {
    for (before, after) in [("|+", "|-"), ("|-", "|-"), ("|2", "|-2"), (">2-", ">2-")] {
        let text = format!("a: {before}\n  t");
        assert_eq!(edited(&text, "insert b:c 1"), format!("a: {after}\n  t\nb:\n  c: 1"));
    }
}

#[test]
fn items_go_only_into_a_list() {
    check(&[
        ("a: xy\n", "insert-items a:0 [1]", "refused: `a` is not a list here"),
        ("a:\nb: 1\n", "insert-items a:0 [1]", "refused: `a` is not a list here"),
        ("a: {b: 1}\n", "insert-items a:0 [1]", "refused: `a` is not a list here"),
        ("a: []\n", "insert-items b:0 [1]", "refused: `b` is not a list here"),
        ("a: [1]\n", "insert-items a:2 [1]", "refused: `a:2` is beyond the end of its list"),
        ("a: x\n", "insert-items a:0 [1]; wrap a", "a:\n- 1\n- x\n"),
    ]);
}

#[test]
fn a_key_in_a_template_stays_in_its_branch() {
    check(&[(
        "a:\n{% if x %}\n  b: 1\n{% endif %}\n  z: 2\n",
        "move a:b a:c:b",
        "a:\n{% if x %}\n  c:\n    b: 1\n{% endif %}\n  z: 2\n",
    )]);
}

#[test]
fn a_new_parent_is_reserved_for_one_task_in_each_round() {
    let target = Address { document: 0, key: Key::parse("a:b") };
    let mut parents = Reservations::default();
    parents.begin_round();
    assert!(parents.try_add_parents(&target, 1));
    assert!(!parents.try_add_parents(&target, 1));
    parents.begin_round();
    assert!(parents.try_add_parents(&target, 1));
}

#[test]
fn edits_of_several_rounds_are_given_in_the_original_text() {
    let found = edit("a: 1\nb: 2\nc: 3", "set a 10; move a z; remove b").unwrap();
    let edits: Vec<_> =
        found.edits.iter().map(|edit| (edit.range.clone(), edit.replacement.as_str())).collect();
    assert_eq!(edits, [(0..1, "z"), (3..4, "10"), (5..10, "")]);
}

/// For the first character of each line of the edited text, its line in the original.
fn original_lines(text: &str, edits: &str) -> Vec<usize> {
    let found = edit(text, edits).unwrap();
    let mut lines = Vec::new();
    let mut line_start = 0;
    for line in splice(text, &found.edits).split_inclusive('\n') {
        let margin = line.len() - line.trim_start().len();
        let original = found.offsets.original(line_start + margin);
        lines.push(text[..original].matches('\n').count() + 1);
        line_start += line.len();
    }
    lines
}

#[test]
fn each_line_leads_back_to_where_it_stood() {
    // Equal lines, which a diff cannot tell apart.
    assert_eq!(original_lines("a:\n- x\n- x\n- x\n", "remove a:0"), [1, 3, 4]);
    // A new line leads to the place where it was put in.
    assert_eq!(original_lines("a:\n  b: 1\nc: 2\n", "insert a:d 3"), [1, 2, 2, 3]);
    // Moved lines, also if an earlier phase has changed them.
    let text = "b:\n  x: 1\nc: 2\na:\n  p: 3\n  q: 4\n";
    assert_eq!(original_lines(text, "wrap a:p; move a b:a"), [1, 4, 5, 5, 6, 2, 3]);
    let json = "{\n  \"a\": 1,\n  \"b\": {\n    \"c\": 2\n  }\n}\n";
    assert_eq!(original_lines(json, "move a b:a"), [1, 3, 2, 4, 5, 6]);
}

#[test]
fn refusals() {
    check(&[
        ("a: 1\n", "set b 2", "refused: `b` is not where it was expected"),
        ("a: 1\n", "insert a 2", "refused: `a` is there already"),
        ("a: 1\n", "insert a:b 2", "refused: `a` is not a map here"),
        (
            "a:\n{% if x %}\n  b: 1\n{% endif %}\n  c: 2\n",
            "remove a",
            "refused: template tags around it decide what it holds",
        ),
    ]);
    assert!(
        edited(
            "a: &x 1
b: *x
",
            "remove a"
        )
        .starts_with("refused: the anchor `&x` would go")
    );
}
