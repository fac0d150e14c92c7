//! Where substitutions put the values of Deckhand's secret documents. A short secret such as `nova`
//! cannot be told by its value, so the keys that get it are marked.

use foldhash::HashSet;

use crate::analysis::index::{PathUse, path_uses};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::model::deckhand::{PathRole, is_secret_schema};
use crate::resolve::Hierarchy;

/// From the root of their documents.
pub(super) fn keys(hierarchy: &Hierarchy) -> HashSet<Key> {
    let mut keys = HashSet::default();
    let mut reads = path_uses(hierarchy);
    reads.retain(|found| found.path.role == PathRole::Source);
    // A document that has got a secret may pass it on.
    loop {
        let known = keys.len();
        reads.retain(|found| {
            let is_secret = reads_secret(hierarchy, found, &keys);
            if is_secret {
                keys.extend(written_keys(hierarchy, found));
            }
            !is_secret
        });
        if keys.len() == known {
            return keys;
        }
    }
}

fn reads_secret(hierarchy: &Hierarchy, found: &PathUse<'_>, known: &HashSet<Key>) -> bool {
    let is_secret =
        |doc: &DocId| hierarchy.model[*doc].deckhand.as_ref().is_some_and(|own| own.is_secret);
    found.substitution.is_some_and(|own| is_secret_schema(own.source.schema))
        || found.subjects.docs.iter().any(is_secret)
        || found.path.key().is_some_and(|key| key.prefixes().any(|start| known.contains(start)))
}

/// With `recurse`, only the strings that have the pattern get the value.
fn written_keys(hierarchy: &Hierarchy, found: &PathUse<'_>) -> Vec<Key> {
    let mut keys = Vec::new();
    for destination in found.substitution.iter().flat_map(|own| &own.destinations) {
        let Some(key) = destination.path.key() else { continue };
        let (Some(pattern), Some(_)) = (&destination.pattern, destination.depth) else {
            // A mark holds in every document, and this one would hide all their data.
            if key.len() > 1 {
                keys.push(key.clone());
            }
            continue;
        };
        for doc in hierarchy.containing(found.doc).flat_map(|view| view.docs()) {
            let Some(written) = hierarchy.model[doc].root.as_ref().and_then(|root| root.get(key))
            else {
                continue;
            };
            written.walk(&mut key.to_vec(), &mut |inner, node| {
                if inner.len() > 1
                    && node.as_str().is_some_and(|text| text.contains(pattern.text.as_str()))
                {
                    keys.push(Key(inner.to_vec()));
                }
            });
        }
    }
    keys
}
