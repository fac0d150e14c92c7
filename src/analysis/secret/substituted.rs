//! Where substitutions put the values of Deckhand's secret documents. A short secret such as `nova`
//! cannot be told by its value, so the keys that get it are marked.

use foldhash::{HashMap, HashSet};

use crate::analysis::index::{PathUse, path_uses};
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::model::deckhand::{PathRole, data_key, is_secret_schema};
use crate::resolve::Hierarchy;

/// Some paths of sources, by each layer of the source and a key in it.
type PathsByKey<'a> = HashMap<(DocId, &'a [Segment]), Vec<&'a PathUse<'a>>>;

#[derive(Default)]
pub(super) struct SubstitutedSecrets {
    pub keys: HashSet<Key>,
    /// All the data of documents that are one text, with a secret in it.
    pub texts: HashSet<String>,
    /// The patterns that stand in for secrets, and are none themselves.
    pub placeholders: HashSet<&'static str>,
}

pub(super) fn find(hierarchy: &Hierarchy) -> SubstitutedSecrets {
    let uses = path_uses(hierarchy);
    let placeholders = uses.iter().filter_map(|found| Some(found.pattern?.text.as_str())).collect();
    let mut secrets = SubstitutedSecrets { placeholders, ..SubstitutedSecrets::default() };
    for (doc, key) in follow(hierarchy, &uses) {
        if key.len() > 1 {
            secrets.keys.insert(key);
        } else {
            add_all_data(hierarchy, doc, &mut secrets);
        }
    }
    secrets
}

/// A mark holds in every document, so one on `data` would hide everything.
fn add_all_data(hierarchy: &Hierarchy, doc: DocId, secrets: &mut SubstitutedSecrets) {
    for view in hierarchy.containing(doc) {
        let (Some(member), Some(data)) = (&view.member, hierarchy.value(view, &data_key())) else {
            continue;
        };
        secrets.texts.extend(data.as_str().map(str::to_owned));
        let keys = data.entries().iter().map(|(name, _)| data_key().child(*name));
        secrets.keys.extend(keys.filter(|key| member.is_substituted(view, key)));
    }
}

/// Each key that gets a secret, with the document that has the substitution.
fn follow(hierarchy: &Hierarchy, uses: &[PathUse<'_>]) -> HashSet<(DocId, Key)> {
    let mut waiting: Vec<(DocId, Key)> = Vec::new();
    let (mut reading, mut reading_within) = (PathsByKey::default(), PathsByKey::default());
    for found in uses.iter().filter(|found| found.path.role == PathRole::Source) {
        if reads_secret_document(hierarchy, found) {
            waiting.extend(written_keys(hierarchy, found, &[]));
        } else if let Some(key) = found.path.key() {
            for &doc in &found.subjects.docs {
                reading.entry((doc, &key[..])).or_default().push(found);
                for start in key.prefixes() {
                    reading_within.entry((doc, start)).or_default().push(found);
                }
            }
        }
    }

    // A document that has got a secret may pass on a part of it, or a block around it.
    let mut secret_keys = HashSet::default();
    while let Some((doc, key)) = waiting.pop() {
        if !secret_keys.insert((doc, key.clone())) {
            continue;
        }
        for found in reading_within.get(&(doc, &key[..])).into_iter().flatten() {
            waiting.extend(written_keys(hierarchy, found, &[]));
        }
        for length in 1..key.len() {
            for found in reading.get(&(doc, &key[..length])).into_iter().flatten() {
                if found.subjects.views.iter().any(|view| hierarchy.value(view, &key).is_some()) {
                    waiting.extend(written_keys(hierarchy, found, &key[length..]));
                }
            }
        }
    }
    secret_keys
}

fn reads_secret_document(hierarchy: &Hierarchy, found: &PathUse<'_>) -> bool {
    let is_secret =
        |doc: &DocId| hierarchy.model[*doc].deckhand.as_ref().is_some_and(|own| own.is_secret);
    found.substitution.is_some_and(|own| is_secret_schema(own.source.schema))
        || found.subjects.docs.iter().any(is_secret)
}

/// `inside` is where the secret lies in what is copied. With `recurse`, only the strings that have
/// the pattern get it.
fn written_keys(
    hierarchy: &Hierarchy,
    found: &PathUse<'_>,
    inside: &[Segment],
) -> Vec<(DocId, Key)> {
    let mut keys = Vec::new();
    for destination in found.substitution.iter().flat_map(|own| &own.destinations) {
        let Some(key) = destination.path.key() else { continue };
        match (&destination.pattern, destination.depth) {
            (None, _) => keys.push(key.join(inside)),
            (Some(_), None) => keys.push(key.clone()),
            (Some(pattern), Some(_)) => {
                keys.extend(keys_with_text(hierarchy, found.doc, key, pattern.text.as_str()));
            }
        }
    }
    keys.into_iter().map(|key| (found.doc, key)).collect()
}

/// Those at or below `start`, in any layer that is rendered with a document.
fn keys_with_text(hierarchy: &Hierarchy, doc: DocId, start: &Key, wanted: &str) -> Vec<Key> {
    let mut keys = Vec::new();
    for layer in hierarchy.containing(doc).flat_map(|view| view.docs()) {
        if let Some(written) = hierarchy.model[layer].written(start) {
            written.walk(&mut start.to_vec(), &mut |key, node| {
                if node.as_str().is_some_and(|text| text.contains(wanted)) {
                    keys.push(Key(key.to_vec()));
                }
            });
        }
    }
    keys
}
