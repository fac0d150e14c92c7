//! What must hold of Deckhand's documents after any step, beyond what their views show.

mod loose;

use foldhash::HashMap;

use super::Failure;
use super::attempt::{Attempt, Claim};
use crate::analysis::index::{PathUse, is_loose, path_uses};
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::model::deckhand::{DATA, PathRole, is_in_data};
use crate::model::{Document, Model};
use crate::resolve::{Resolved, View};
use crate::syntax::yaml::Node;

/// The keys that the paths of each document name, in order. One that is not followed has none.
type KeysOfPaths<'a> = HashMap<(DocId, PathRole), Vec<Option<&'a Key>>>;

/// A rendered document is only its `data`. A step may edit the rest too, so the proof needs that.
pub fn add_header(model: &Model, view: &View, resolved: &mut Resolved) {
    if let (Some(_), Some(root), Value::Map(entries)) =
        (&view.member, &model[view.root].data, &mut resolved.parameters)
    {
        let header = root.entries().iter().filter(|entry| entry.key.as_str() != DATA);
        entries.extend(header.map(|entry| (entry.key, entry.value.to_value())));
    }
}

pub fn check(attempt: &Attempt<'_>) -> Vec<Failure> {
    let (old_uses, new_uses) = (path_uses(attempt.before), path_uses(attempt.after));
    let mut new_keys = KeysOfPaths::default();
    for found in &new_uses {
        new_keys.entry((found.doc, found.path.role)).or_default().push(found.path.key());
    }

    let mut failures = Vec::new();
    let mut counts: HashMap<(DocId, PathRole), usize> = HashMap::default();
    for found in &old_uses {
        let kind = (found.doc, found.path.role);
        let position = counts.entry(kind).or_default();
        let keys = new_keys.get(&kind).map_or(&[][..], Vec::as_slice);
        // A path has stayed, or has followed a key where it stands, or has gone with its item.
        let successor = keys.iter().find(|key| **key == found.path.key()).or(keys.get(*position));
        *position += 1;
        if let Some(&new_key) = successor {
            failures.extend(check_path(attempt, found, new_key));
        }
    }
    let mut claims = attempt.claims();
    claims.retain(|claim| attempt.before.model[claim.doc].deckhand.is_some());
    failures.extend(loose::check_copies(attempt, &old_uses, &claims));
    for claim in &claims {
        failures.extend(check_stays_valid(attempt, claim));
        failures.extend(check_is_taken(attempt, claim));
    }
    failures
}

/// It blames only the key of the claim, so that the other edits of the file can be made.
fn failure_of(attempt: &Attempt<'_>, claim: &Claim, reason: &str) -> Failure {
    let failure = attempt.failure_in(attempt.before.model.file_of(claim.doc), reason);
    Failure { key: Some(claim.key.clone()), ..failure }
}

/// `None` if an edit has changed how the file is divided, which another check refuses.
fn edited<'a>(attempt: &Attempt<'a>, doc: DocId) -> Option<&'a Document> {
    attempt.after.model[attempt.before.model.file_of(doc)].documents().get(doc.position())
}

/// `new_key` is what the path names after the edit.
fn check_path(
    attempt: &Attempt<'_>,
    found: &PathUse<'_>,
    new_key: Option<&Key>,
) -> Option<Failure> {
    let before = &attempt.before.model;
    let what =
        || format!("the {} at {}", found.path.role.describe(), before.locate_in(found.place()));
    let has_followed = found.path.key() != new_key;
    for &doc in found.subjects.docs.iter().filter(|&&doc| has_followed || attempt.is_edited(doc)) {
        let Some(new) = edited(attempt, doc) else { continue };
        let old = &before[doc];
        let reason = match (found.path.key(), new_key) {
            (Some(old_key), Some(new_key)) => {
                let is_lost = old.written(old_key).is_some() && new.written(new_key).is_none();
                // No view shows what such a path gives.
                if is_lost && (is_loose(attempt.before, doc) || is_loose(attempt.before, found.doc))
                {
                    format!("{} would no longer find `{old_key}`", what())
                } else if let Some(list) = shifted_list(old, old_key, new, new_key) {
                    format!(
                        "{} names an item of `{list}` by its position, and would get another",
                        what()
                    )
                } else {
                    continue;
                }
            }
            _ if attempt.claims_in(doc).any(|key| key.is_empty() || is_in_data(key)) => {
                format!(
                    "nothing can be proven while {} has a path that reclint does not follow",
                    what()
                )
            }
            _ => continue,
        };
        return Some(attempt.failure_in(before.file_of(doc), &reason));
    }
    None
}

/// The list in which items have come or gone before the one that a path enters.
fn shifted_list(old: &Document, old_key: &Key, new: &Document, new_key: &Key) -> Option<Key> {
    let index_levels =
        |key: &Key| Vec::from_iter((0..key.len()).filter(|&level| key[level].as_name().is_none()));
    for (old_level, new_level) in index_levels(old_key).into_iter().zip(index_levels(new_key)) {
        let old_list = old.written(&old_key[..old_level])?.list()?;
        let new_list = new.written(&new_key[..new_level])?.list()?;
        let item = |document: &Document, key: &[Segment]| document.written(key).map(Node::to_value);
        if old_list.len() != new_list.len()
            && item(old, &old_key[..=old_level]) != item(new, &new_key[..=new_level])
        {
            return Some(Key(old_key[..old_level].to_vec()));
        }
    }
    None
}

/// Deckhand's validation refuses a document that has another section, or lacks one of these fields.
fn check_stays_valid(attempt: &Attempt<'_>, claim: &Claim) -> Option<Failure> {
    const SECTIONS: [&str; 3] = ["schema", "metadata", DATA];
    const REQUIRED: [&str; 3] =
        ["metadata:schema", "metadata:storagePolicy", "metadata:layeringDefinition:layer"];

    let (old, new) = (&attempt.before.model[claim.doc], edited(attempt, claim.doc)?);
    if is_loose(attempt.before, claim.doc) {
        return None;
    }
    let is_new_section = |name: &Name| {
        !SECTIONS.contains(&name.as_str()) && old.written(&[Segment::Name(*name)]).is_none()
    };
    let is_lost = |key: &Key| old.written(key).is_some() && new.written(key).is_none();
    let mut sections = new.data.iter().flat_map(Node::entries).map(|entry| entry.name);
    let reason = if let Some(name) = sections.find(is_new_section) {
        format!("Deckhand takes no `{name}` beside `data`; the keys of a site start with `data:`")
    } else {
        format!("Deckhand needs `{}`", REQUIRED.map(Key::parse).into_iter().find(is_lost)?)
    };
    Some(failure_of(attempt, claim, &reason))
}

/// A new key in a document that has a parent counts only if an action takes it.
fn check_is_taken(attempt: &Attempt<'_>, claim: &Claim) -> Option<Failure> {
    let Claim { doc, key } = claim;
    let new = edited(attempt, *doc)?;
    let header = new.deckhand.as_ref()?;
    let is_new = attempt.before.model[*doc].written(key).is_none() && new.written(key).is_some();
    let has_parent = |view: &View| view.position(*doc).is_some_and(|layer| layer > 0);
    if !is_new
        || !is_in_data(key)
        || header.takes(key)
        || !attempt.before.containing(*doc).any(has_parent)
    {
        return None;
    }
    let path = PathRole::Action.spell(key);
    let reason =
        format!("no action would take `{key}`; add it by hand, with a `merge` of `{path}`");
    Some(failure_of(attempt, claim, &reason))
}
