//! `misspelt-key`: a key that one file has, where many have a similar one.

use foldhash::HashSet;

use crate::analysis::index::{KeyId, KeyTree, RareKey, mentions};
use crate::base::data::Name;
use crate::lint::params::PARAM;
use crate::lint::prelude::*;
use crate::lint::rare_keys;
use crate::lint::similar_names::SimilarNames;
use crate::resolve::Hierarchy;

pub const LINT: Lint = Lint {
    id: "misspelt-key",
    severity: Severity::Warning,
    summary: "A key that one file has, where many have a similar one",
    explanation: "Nothing reads such a key, and nothing fails. It is reported if it differs by \
                  one letter from a key that three files have at the same path, or that the \
                  neighbours of its parent have five times. A key that some reference reads is \
                  fine.",
    bad: &[
        example("classes/app.yml", "parameters:\n  ntp:\n    enabled: true\n"),
        example("classes/db.yml", "parameters:\n  ntp:\n    enabled: true\n"),
        example("classes/dns.yml", "parameters:\n  ntp:\n    enabled: true\n"),
        example("classes/web.yml", "parameters:\n  ntp:\n    enbled: false\n"),
    ],
    good: &[
        example("classes/app.yml", "parameters:\n  ntp:\n    enabled: true\n"),
        example("classes/db.yml", "parameters:\n  ntp:\n    enabled: true\n"),
        example("classes/dns.yml", "parameters:\n  ntp:\n    enabled: true\n"),
        example("classes/web.yml", "parameters:\n  ntp:\n    enabled: false\n"),
    ],
    check: Check::Keys(check),
};

/// So many files must set the similar key at the same place.
const FEWEST_FILES: usize = 3;

/// Or it must be set so often in the entries beside the key's parent.
const FEWEST_USES_AS_FIELD: usize = 5;

/// In a shorter name, another letter often makes another word, as in `node` and `mode`.
const SHORTEST_WITH_WRONG_LETTER: usize = 7;

fn check(hierarchy: &Hierarchy, tree: &mut KeyTree<'_>) -> Vec<Diagnostic> {
    let mut keys = rare_keys::find(hierarchy, tree);
    keys.retain(|key| tree[key.id].files == 1 && may_be_misspelt(tree, key));
    if keys.is_empty() {
        return Vec::new();
    }

    let mut similar = SimilarNames::among(tree.names_in(FEWEST_FILES).into_iter());
    let mut suspects = Vec::new();
    let mut questions = HashSet::default();
    for key in keys {
        let written = key.entry.name;
        for &meant in similar.to(written) {
            let is_set_too = key.map.map().is_some_and(|map| map.get(meant).is_some());
            if !is_set_too && is_likely_slip(written.as_str(), meant.as_str()) {
                questions.insert(tree.question(compared_below(tree, key, meant), written));
                suspects.push((key, meant));
            }
        }
    }
    tree.complete(&questions);
    // A usual name is in many files, so it is asked for last, and as narrowly as will do.
    suspects.retain(|(key, _)| tree[key.id].files == 1);
    let question_for = |&(key, meant): &(RareKey<'_>, Name)| {
        tree.question(compared_below(tree, key, meant), meant)
    };
    tree.complete(&suspects.iter().map(question_for).collect());

    let mut found = Vec::new();
    for (key, meant) in suspects {
        let Some(usual) = usual_key(tree, key, meant) else { continue };
        let path = tree.key(key.id);
        let message = format!("no other file sets `{path}`, but `{meant}` is usual there");
        let meant_key = path.parent().child(meant);
        let mut finding = LINT.finding(key.place(), message).about(path).did_you_mean(meant);
        finding.meant_key = Some(meant_key);
        found.push(finding.related(tree[usual].place, "it is spelt so here"));
    }
    found.dedup_by_key(|finding| finding.place);
    // A slip is one even in a map that is handed on whole.
    rare_keys::without_those_read(&hierarchy.model, found, |_| Vec::new())
}

/// Numbered names such as `dns01` are short for hosts, and `_param` has lints of its own.
fn may_be_misspelt(tree: &KeyTree<'_>, key: &RareKey<'_>) -> bool {
    let name = key.entry.name;
    if !mentions::is_one_word(name) || name.as_str().bytes().any(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let mut top = key.id;
    while tree[top].parent != KeyTree::ROOT {
        top = tree[top].parent;
    }
    tree[top].name.as_str() != PARAM
}

/// No reference shows what was meant, so this asks for more than similarity.
fn is_likely_slip(written: &str, meant: &str) -> bool {
    if meant == PARAM || strsim::osa_distance(written, meant) > 1 {
        return false;
    }
    let has_wrong_letter = strsim::hamming(written, meant) == Ok(1);
    !has_wrong_letter || written.len() >= SHORTEST_WITH_WRONG_LETTER
}

/// A key that shows `meant` to be the usual name at the place of a rare key.
fn usual_key(tree: &KeyTree<'_>, key: RareKey<'_>, meant: Name) -> Option<KeyId> {
    let written = &tree[key.id];
    if written.files > 1 {
        return None;
    }
    if let Some(sibling) = tree.child(written.parent, meant)
        && tree[sibling].files >= FEWEST_FILES
    {
        return Some(sibling);
    }

    let collection = collection_to_compare(tree, key, meant)?;
    let own = tree.field(collection, written.name)?;
    let usual = tree.field(collection, meant)?;
    let is_usual = usual.uses >= FEWEST_USES_AS_FIELD && usual.uses >= FEWEST_FILES * own.uses;
    is_usual.then_some(usual.first)
}

/// The key below which all evidence lies: the grandparent, or else the parent. More files can only
/// turn the first into the second, so an earlier question still covers it.
fn compared_below(tree: &KeyTree<'_>, key: RareKey<'_>, meant: Name) -> KeyId {
    collection_to_compare(tree, key, meant).unwrap_or(tree[key.id].parent)
}

/// The key's grandparent, if the blocks beside its own may show what is usual.
fn collection_to_compare(tree: &KeyTree<'_>, key: RareKey<'_>, meant: Name) -> Option<KeyId> {
    let written = &tree[key.id];
    // One block may well have `user` where those beside it have `users`.
    if written.parent == KeyTree::ROOT || differ_in_number(written.name.as_str(), meant.as_str()) {
        return None;
    }
    let collection = tree[written.parent].parent;
    tree.field(collection, written.name)?.only_file?;
    Some(collection)
}

fn differ_in_number(one: &str, other: &str) -> bool {
    one.trim_end_matches('s') == other.trim_end_matches('s')
}
