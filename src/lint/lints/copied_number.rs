//! `copied-number`: a number that was not changed after a paste, among siblings whose numbers agree.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::letters::Letters;
use crate::base::span::Span;
use crate::lint::prelude::*;
use crate::syntax::yaml::Node;

pub const LINT: Lint = Lint {
    id: "copied-number",
    severity: Severity::Warning,
    summary: "A number that was not changed after a paste, among siblings whose numbers agree",
    explanation: "Keys such as `node01` and `node02` are siblings, and so are list items whose \
                  first values differ in that way. If most of them have their own number at some \
                  place, one that has a sibling's number there was probably pasted. The number \
                  may be in a reference, in a key, or in a word such as `ctl02`. In a list that \
                  counts up, an item that repeats another is reported too.",
    bad: &[example(
        "classes/db.yml",
        "parameters:
  _param:
    db_node01_address: ${_param:control_node01_address}
    db_node02_address: ${_param:control_node02_address}
    db_node03_address: ${_param:control_node02_address}
",
    )],
    good: &[example(
        "classes/db.yml",
        "parameters:
  _param:
    db_node01_address: ${_param:control_node01_address}
    db_node02_address: ${_param:control_node02_address}
    db_node03_address: ${_param:control_node03_address}
",
    )],
    check: Check::ClassOrNode(check),
};

/// Fewer siblings show no habit.
const FEWEST_SIBLINGS: usize = 3;

/// How many levels below a sibling are compared. Without a limit, siblings in siblings would be
/// read once for each level above them.
const MOST_LEVELS: usize = 4;

/// A word with one number in it, such as `control_node02_address`.
#[derive(Clone, Copy)]
struct NumberedWord<'d> {
    before: &'d str,
    after: &'d str,
    number: u32,
}

struct Sibling<'d> {
    /// Its key, or its position in a list.
    segment: Segment,
    /// Where its number is written.
    span: Span,
    value: &'d Node,
    name: NumberedWord<'d>,
}

/// A numbered word in the value of a sibling.
struct Occurrence<'d> {
    sibling: &'d Sibling<'d>,
    word: NumberedWord<'d>,
    /// Of the key or the string that has it.
    span: Span,
    is_key: bool,
}

/// A hash of the keys that lead from a sibling to a word, and of the word without its number.
type Slot = u64;

fn check(linted: &LintedDocument<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    // The walk that gives the keys is slow, and a key only names a finding, and never decides one.
    let has_finding = |node: &Node| !check_collection(linted, &[], node).is_empty();
    linted.each_in_data(has_finding, |key, node| found.extend(check_collection(linted, key, node)));

    // One string may have the wrong number in several words.
    found.sort_by(|one, other| {
        (one.place.span.start, &one.message).cmp(&(other.place.span.start, &other.message))
    });
    found.dedup_by_key(|finding| finding.place);
    found
}

fn check_collection(linted: &LintedDocument<'_>, key: &[Segment], node: &Node) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let numbered = node.entries().iter().filter(|entry| has_digit(entry.name));
    if node.alias || node.items().len() + numbered.count() < FEWEST_SIBLINGS {
        return found;
    }
    for siblings in families(node) {
        found.extend(repeated_item(linted, key, &siblings));
        check_family(linted, key, &siblings, &mut found);
    }
    found
}

/// The groups of keys, or of items, that differ only in their number.
fn families(node: &Node) -> Vec<Vec<Sibling<'_>>> {
    let mut siblings = Vec::new();
    for entry in node.entries() {
        if let Some(name) = numbered_key(entry.name) {
            let segment = Segment::Name(entry.name);
            siblings.push(Sibling { segment, span: entry.key_span, value: &entry.value, name });
        }
    }
    for (index, item) in node.items().iter().enumerate() {
        let first = item.entries().first().map_or(item, |entry| &entry.value);
        if let Some(name) = numbered_words(first).next() {
            let segment = Segment::Index(index);
            siblings.push(Sibling { segment, span: first.span, value: item, name });
        }
    }

    if siblings.len() < FEWEST_SIBLINGS {
        return Vec::new();
    }
    let mut families: HashMap<(&str, &str), Vec<Sibling<'_>>> = HashMap::default();
    for sibling in siblings {
        families.entry((sibling.name.before, sibling.name.after)).or_default().push(sibling);
    }
    families.into_values().filter(|siblings| siblings.len() >= FEWEST_SIBLINGS).collect()
}

fn check_family(
    linted: &LintedDocument<'_>,
    parent: &[Segment],
    siblings: &[Sibling<'_>],
    found: &mut Vec<Diagnostic>,
) {
    let mut slots: HashMap<Slot, Vec<Occurrence<'_>>> = HashMap::default();
    for sibling in siblings {
        collect(sibling, sibling.value, 0, MOST_LEVELS, &mut slots);
    }
    let by_number: HashMap<u32, &Sibling<'_>> =
        siblings.iter().map(|sibling| (sibling.name.number, sibling)).collect();

    for occurrences in slots.values() {
        if !follows_the_numbers(occurrences) {
            continue;
        }
        for occurrence in occurrences {
            if !occurrence.agrees()
                && let Some(source) = by_number.get(&occurrence.word.number)
            {
                found.push(describe(linted, parent, occurrence, source));
            }
        }
    }
}

/// In a list that counts up, the one item that has another's number in place of its own.
fn repeated_item(
    linted: &LintedDocument<'_>,
    parent: &[Segment],
    siblings: &[Sibling<'_>],
) -> Option<Diagnostic> {
    let first = siblings.first().filter(|first| matches!(first.segment, Segment::Index(_)))?;
    let counted = siblings.iter().zip(u64::from(first.name.number)..);
    let mut odd = counted.filter(|(sibling, number)| u64::from(sibling.name.number) != *number);
    let (item, _) = odd.next()?;
    // Items that differ otherwise may well share a host.
    let is_source = |other: &&Sibling<'_>| {
        other.segment != item.segment
            && other.name.number == item.name.number
            && other.value.to_value() == item.value.to_value()
    };
    if odd.next().is_some() || item.value.alias {
        return None;
    }
    let occurrence = Occurrence { sibling: item, word: item.name, span: item.span, is_key: false };
    Some(describe(linted, parent, &occurrence, siblings.iter().find(is_source)?))
}

/// Whether the word in one slot is meant to have the number of its sibling.
fn follows_the_numbers(occurrences: &[Occurrence<'_>]) -> bool {
    // A sibling that has several numbers in one slot lists its peers.
    let mut numbers: HashMap<u32, u32> = HashMap::default();
    let mut agreeing = HashSet::default();
    for occurrence in occurrences {
        let own = occurrence.sibling.name.number;
        if *numbers.entry(own).or_insert(occurrence.word.number) != occurrence.word.number {
            return false;
        }
        if occurrence.agrees() {
            agreeing.insert(own);
        }
    }
    if numbers.len() < FEWEST_SIBLINGS {
        return false;
    }
    // All siblings may well read the first one's address, but they would not all set it.
    if occurrences[0].is_key && agreeing.len() == 1 {
        return occurrences.iter().all(|other| other.word.number == occurrences[0].word.number);
    }
    agreeing.len() * 2 > numbers.len()
}

fn describe(
    linted: &LintedDocument<'_>,
    parent: &[Segment],
    occurrence: &Occurrence<'_>,
    source: &Sibling<'_>,
) -> Diagnostic {
    let own = occurrence.sibling;
    let what = if occurrence.is_key { "a key" } else { "a value" };
    // A value may be a secret, so the message names only keys.
    let message = match own.segment {
        Segment::Name(name) => format!("{what} of `{name}` has the number of `{}`", source.segment),
        _ => format!("{what} of this item has the number of another item"),
    };
    LINT.finding(linted.place(occurrence.span), message)
        .about(Key(parent.to_vec()).join(&[own.segment]))
        .related(linted.place(source.span), "that number belongs here")
        .help("if it was pasted, give it its own number, as the others have")
}

/// Sorts the numbered words in and below `node` into their slots. `path` is the hash of the keys
/// that lead to it.
fn collect<'d>(
    sibling: &'d Sibling<'d>,
    node: &'d Node,
    path: Slot,
    levels: usize,
    slots: &mut HashMap<Slot, Vec<Occurrence<'d>>>,
) {
    // What an alias stands for is shared on purpose.
    if node.alias {
        return;
    }
    let hasher = FixedState::default();
    for word in numbered_words(node) {
        let slot = hasher.hash_one((path, word.before, word.after));
        slots.entry(slot).or_default().push(Occurrence {
            sibling,
            word,
            span: node.span,
            is_key: false,
        });
    }
    if levels == 0 {
        return;
    }

    for item in node.items() {
        collect(sibling, item, hasher.hash_one(path), levels - 1, slots);
    }
    for entry in node.entries() {
        let mut below = hasher.hash_one((path, entry.name.as_str()));
        if let Some(word) = numbered_key(entry.name) {
            below = hasher.hash_one((path, word.before, word.after));
            let occurrence = Occurrence { sibling, word, span: entry.key_span, is_key: true };
            slots.entry(below).or_default().push(occurrence);
        }
        collect(sibling, &entry.value, below, levels - 1, slots);
    }
}

impl Occurrence<'_> {
    fn agrees(&self) -> bool {
        self.word.number == self.sibling.name.number
    }
}

fn numbered_words(node: &Node) -> impl Iterator<Item = NumberedWord<'_>> {
    let text = node.as_str().filter(|text| text.bytes().any(|byte| byte.is_ascii_digit()));
    text.unwrap_or("").split(is_between_words).filter_map(numbered)
}

fn numbered_key(name: Name) -> Option<NumberedWord<'static>> {
    if has_digit(name) { numbered(name.as_str()) } else { None }
}

fn has_digit(name: Name) -> bool {
    const DIGITS: Letters = Letters::of("0123456789");
    name.letters().has_any(DIGITS)
}

fn is_between_words(letter: char) -> bool {
    !matches!(letter, 'a'..='z' | '_' | '0'..='9' | 'A'..='Z' | '-')
}

/// A word is divided at its last number, since `k8s` and `ipv4` are parts of names. A bare number,
/// such as a port or a part of an address, counts nothing.
fn numbered(word: &str) -> Option<NumberedWord<'_>> {
    let bytes = word.as_bytes();
    let end = bytes.iter().rposition(u8::is_ascii_digit)? + 1;
    let start = bytes[..end].iter().rposition(|byte| !byte.is_ascii_digit())? + 1;
    let number = word[start..end].parse().ok()?;
    Some(NumberedWord { before: &word[..start], after: &word[end..], number })
}
