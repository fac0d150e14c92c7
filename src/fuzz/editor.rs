//! Makes one operation of a fuzzer's bytes, and checks what the editor does with it.

use std::sync::Arc;

use super::expected;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::change::edit::{self, FileEdits};
use crate::change::{Address, Comments, Operation};
use crate::model::{File, Role, outline};
use crate::syntax::yaml::emit::{Literal, YAML};
use crate::syntax::yaml::{self, Flavor, Node, search};

// The lowest three bits of the first byte choose the operation, and these bits vary it.
const MOVE_TO_EXISTING_KEY: u8 = 8;
const STANDALONE_FILE: u8 = 16;
const DEEPER_NEW_KEY: u8 = 32;

#[derive(PartialEq)]
pub enum EditOutcome {
    /// The text does not parse, or the edit is refused.
    NotMade,
    /// The edit is made, but its result is not compared.
    Unchecked,
    Checked,
}

pub fn try_edit(input: &str) -> EditOutcome {
    let (Some(&choice), Some(text)) = (input.as_bytes().first_chunk::<3>(), input.get(3..)) else {
        return EditOutcome::NotMade;
    };
    let [kind, ..] = choice;
    let role = if kind & STANDALONE_FILE == 0 { Role::Class } else { Role::Standalone };
    let file = File::loose(role, text);
    let Some(root) = file.root(0) else { return EditOutcome::NotMade };
    check_outline(&file, root);
    check_emitter(text);

    let operation = choose_operation(choice, root, text);
    let Ok(found) = edit::apply(&file, &[&operation]) else { return EditOutcome::NotMade };
    let edited = file.trial(edit::splice(text, &found.edits));
    check_offsets(text, edited.text(), &found);

    let Some(target) = operation.target() else { return EditOutcome::Unchecked };
    if target.key.is_empty() || !is_plain_data(&file, root) {
        return EditOutcome::Unchecked;
    }
    let after = edited.root(0).map_or(Value::NULL, Node::to_value);
    assert!(
        expected::is_result_of(&operation, root.to_value(), after),
        "{input:?} gives {:?} for `{}`",
        edited.text(),
        target.key
    );
    check_comments(&operation, root, text, edited.text());
    EditOutcome::Checked
}

/// Where no string has a `#`, each one starts a comment or is in one.
fn check_comments(operation: &Operation, root: &Node, old: &str, new: &str) {
    let may_drop = matches!(operation, Operation::Remove { .. } | Operation::Set { .. });
    let mut has_hash_in_string = false;
    root.each_written(&mut |node| {
        let in_key = node.written().iter().any(|entry| entry.key_span.of(old).contains('#'));
        has_hash_in_string |= in_key || (!node.is_collection() && node.span.of(old).contains('#'));
    });
    if !may_drop && !has_hash_in_string {
        assert!(new.matches('#').count() >= old.matches('#').count(), "{old:?} gives {new:?}");
    }
}

/// The second and the third byte each choose a key of the text.
fn choose_operation([kind, first, second]: [u8; 3], root: &Node, text: &str) -> Operation {
    let mut keys = Vec::new();
    root.walk(&mut Vec::new(), &mut |key, _| keys.push(Key(key.to_vec())));
    let target = Address { document: 0, key: keys[usize::from(first) % keys.len()].clone() };
    let other = &keys[usize::from(second) % keys.len()];
    let value = Literal::of(root.get(other).unwrap_or(root), text);

    let mut new_levels = vec![Segment::Name(Name::new("new"))];
    if kind & DEEPER_NEW_KEY != 0 {
        new_levels.extend(other.first());
    }
    match kind % 8 {
        0 => Operation::Remove { target, comments: Comments::Remove },
        1 if kind & MOVE_TO_EXISTING_KEY != 0 => Operation::MoveKey { target, to: other.clone() },
        1 => Operation::MoveKey { target, to: other.join(&new_levels) },
        2 => Operation::Set { target, value },
        3 => Operation::WrapInList { target },
        4 => Operation::Insert { target: target.with_key(target.key.join(&new_levels)), value },
        5 => Operation::MarkOverride { target },
        6 => {
            let item = target.key.join(&[Segment::Index(usize::from(second % 3))]);
            Operation::InsertItems { before: target.with_key(item), items: value.in_list() }
        }
        _ => {
            let rewrite = Arc::new(|text: &str| text.replace('a', ": #'"));
            Operation::RewriteString { target, rewrite }
        }
    }
}

/// An outline that claims to be complete has every include that the parser finds.
fn check_outline(file: &File, root: &Node) {
    let outline = outline::scan(file.text());
    if !outline.is_complete || !file.is_class() || !file.documents()[0].flaws.is_empty() {
        return;
    }
    let Some(classes) = root.field("classes") else { return };
    for item in classes.value.items() {
        let is_listed = outline.includes.iter().any(|include| Some(include.name) == item.as_str());
        assert!(is_listed, "the outline misses an include");
    }
}

/// Any string is read back as it was written.
fn check_emitter(text: &str) {
    let value = Value::map([("text", Value::text(text))]);
    let read = yaml::parse_one(&YAML.block(&value, 0), Flavor::Plain);
    assert!(read.is_ok_and(|read| read.to_value() == value));
}

/// The first byte after each edit is one of the original, and leads back to itself.
fn check_offsets(original: &str, edited: &str, found: &FileEdits) {
    let mut added = 0;
    let mut removed = 0;
    for edit in &found.edits {
        added += edit.replacement.as_str().len();
        removed += edit.range.len();
        assert_eq!(found.offsets.original(edit.range.end + added - removed), edit.range.end);
    }
    assert_eq!(edited.len(), original.len() + added - removed);
}

/// Whether each key is written once, and names one value that no other key shares.
fn is_plain_data(file: &File, root: &Node) -> bool {
    let mut plain = root.is_collection() && !search::has_tag(file.text());
    root.walk(&mut Vec::new(), &mut |_, node| {
        let irregular = node.map().is_some_and(|map| map.is_irregular() || map.is_layered());
        let odd_key = node.entries().iter().any(|entry| entry.key != entry.name);
        if node.alias || irregular || odd_key {
            plain = false;
        }
    });
    plain
}
