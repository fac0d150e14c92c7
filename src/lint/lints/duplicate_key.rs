//! `duplicate-key`: a key that stands twice in one map.

use foldhash::{HashMap, HashSet};

use crate::base::data::Name;
use crate::base::fault::Cause;
use crate::base::span::Span;
use crate::change::Operation;
use crate::lint::prelude::*;
use crate::model::File;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::{Entry, Kind, Map, Node, typing};

pub const LINT: Lint = Lint {
    id: "duplicate-key",
    severity: Severity::Error,
    summary: "A key that stands twice in one map",
    explanation: "The last copy wins whole and the earlier one is lost, without a word from \
                  reclass. If the copies are equal this is a warning, and `--fix` removes one. \
                  Merging copies that differ changes what nodes get, so that is left to you. \
                  reclass-rs refuses the whole file, so there even equal copies are an error.",
    bad: &[example(
        "classes/web.yml",
        "parameters:\n  nginx:\n    workers: 4\n  nginx:\n    debug: true\n",
    )],
    good: &[example("classes/web.yml", "parameters:\n  nginx:\n    workers: 4\n    debug: true\n")],
    check: Check::AnyDocument(check),
};

/// How many bytes after a value are searched for a comment, since a line can be a whole file.
const COMMENT_REACH: u32 = 500;

/// Two entries are copies of each other if they agree in this.
#[derive(PartialEq, Eq, Hash)]
struct CopyIdentity {
    key: Name,
    /// Copies in different branches of a template may never meet.
    branch: usize,
}

fn check(linted: &LintedDocument<'_>) -> Vec<Diagnostic> {
    let refusals =
        linted.document.flaws.iter().filter(|flaw| matches!(flaw.cause, Cause::DuplicateKey(_)));
    let refused: HashSet<Span> = refusals.map(|flaw| flaw.span).collect();
    let mut found = Vec::new();
    for map in linted.nodes.iter().filter_map(|node| node.map()).filter(|map| map.is_irregular()) {
        let mut latest: HashMap<CopyIdentity, &Entry> = HashMap::default();
        for entry in map.written().iter().filter(|entry| !entry.is_merge_key()) {
            let identity = CopyIdentity {
                key: typing::identity(entry.key),
                branch: linted.file.branch(entry.key_span),
            };
            if let Some(earlier) = latest.insert(identity, entry) {
                let finding = describe(linted, earlier, entry);
                found.push(if refused.contains(&entry.key_span) {
                    as_refusal(linted, entry, finding)
                } else {
                    finding
                });
            }
        }
    }
    if !linted.file.is_standalone() && linted.model().dialect().makes_keys_strings {
        found.extend(copies_of_other_type(linted));
    }
    found
}

/// YAML tells `80` from `'80'`, but reclass makes one key of them where it merges. Lists and maps
/// are then joined, so only a scalar is lost.
fn copies_of_other_type(linted: &LintedDocument<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    // An alias leads to the same text again.
    let mut seen = HashSet::default();
    let repeats_a_name = |node: &Node| node.map().is_some_and(Map::is_layered);
    linted.each_in_data(repeats_a_name, |key, map| {
        // A map in a list, or below a prefix, may not be merged.
        if linted.file.syntax().key_as_read(key)[..] != *key {
            return;
        }
        let mut latest: HashMap<Name, &Entry> = HashMap::default();
        for entry in map.entries().iter().filter(|entry| entry.prefix == Prefix::None) {
            let Some(earlier) = latest.insert(entry.name, entry) else { continue };
            if are_different_scalars(&earlier.value, &entry.value) && seen.insert(entry.key_span) {
                found.push(describe(linted, earlier, entry));
            }
        }
    });
    found
}

fn are_different_scalars(one: &Node, other: &Node) -> bool {
    match (&one.kind, &other.kind) {
        (Kind::Scalar(one), Kind::Scalar(other)) => one != other,
        _ => false,
    }
}

fn describe(linted: &LintedDocument<'_>, earlier: &Entry, later: &Entry) -> Diagnostic {
    let set_twice = |outcome: &str| {
        let message = format!("`{}` is set twice, {outcome}", later.key);
        LINT.finding(linted.place(later.key_span), message)
            .related(linted.place(earlier.key_span), "this copy has no effect")
    };
    if earlier.value.to_value() != later.value.to_value() {
        return set_twice("and its earlier value is lost")
            .help("merge the two, or delete the earlier copy to keep things as they are");
    }

    let mut finding = set_twice("with the same value");
    finding.severity = Severity::Warning;
    match expendable(linted.file, earlier, later) {
        Some(copy) => finding.fixed_by(Operation::RemoveDuplicate { key_span: copy.key_span }),
        None => finding,
    }
}

/// Where the engine refuses the file, the finding names the nodes that fail.
fn as_refusal(linted: &LintedDocument<'_>, later: &Entry, mut finding: Diagnostic) -> Diagnostic {
    let engine = linted.model().dialect().name;
    finding.message = format!("`{}` is set twice, so {engine} refuses the file", later.key);
    finding.severity = Severity::Error;
    finding.nodes = linted.hierarchy.node_names([linted.doc]);
    for related in &mut finding.related {
        related.label = "it is set here first".to_owned();
    }
    finding.help("merge the two, or delete one")
}

/// A copy that can go without taking along an anchor, or a comment that the other lacks.
fn expendable<'e>(file: &File, earlier: &'e Entry, later: &'e Entry) -> Option<&'e Entry> {
    if file.is_template() {
        return None;
    }
    let earlier_source = source_of(file, earlier);
    let later_source = source_of(file, later);
    if later_source == earlier_source || !may_have_comment_or_anchor(later_source) {
        Some(later)
    } else if !may_have_comment_or_anchor(earlier_source) {
        Some(earlier)
    } else {
        None
    }
}

/// From the key to the end of the value's last line.
fn source_of<'f>(file: &'f File, entry: &Entry) -> &'f str {
    let value_end = entry.value.span.end;
    let last_line = file.line_at(value_end as usize);
    let end = last_line.end.min(value_end + COMMENT_REACH);
    Span { start: entry.key_span.start, end }.of(file.text())
}

fn may_have_comment_or_anchor(source: &str) -> bool {
    source.contains(" #") || source.contains(" &")
}
