//! No view shows what a substitution gives to a document outside a site. So a key that goes from a
//! copied block is followed through the paths themselves, to whatever reads it.

use foldhash::{HashMap, HashSet};

use super::{edited, failure_of};
use crate::analysis::index::{PathUse, is_loose};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::prove::Failure;
use crate::change::prove::attempt::{Attempt, Claim};
use crate::change::prove::sameness::ADVICE;
use crate::model::deckhand::{Header, PathRole};

/// The source paths of loose documents, by each layer of their sources.
type LooseReaders<'a> = HashMap<DocId, Vec<&'a PathUse<'a>>>;

pub fn check_copies(attempt: &Attempt<'_>, uses: &[PathUse<'_>], claims: &[Claim]) -> Vec<Failure> {
    let mut readers = LooseReaders::default();
    for found in uses {
        if found.path.role == PathRole::Source && is_loose(attempt.before, found.doc) {
            for &doc in &found.subjects.docs {
                readers.entry(doc).or_default().push(found);
            }
        }
    }

    let mut failures = Vec::new();
    for claim in claims {
        let Claim { doc, key } = claim;
        let has_gone = attempt.before.model[*doc].written(key).is_some()
            && edited(attempt, *doc).is_some_and(|new| new.written(key).is_none());
        if has_gone && let Err(reason) = follow(attempt, &readers, claim) {
            failures.push(failure_of(attempt, claim, &reason));
        }
    }
    failures
}

fn follow(attempt: &Attempt<'_>, readers: &LooseReaders<'_>, claim: &Claim) -> Result<(), String> {
    let mut visited = HashSet::default();
    let mut gone: Vec<(DocId, Key)> = vec![(claim.doc, claim.key.clone())];
    while let Some((doc, key)) = gone.pop() {
        for found in readers.get(&doc).into_iter().flatten() {
            let new = edited(attempt, found.doc).and_then(|own| own.deckhand.as_deref());
            let (Some(read), Some(substitution), Some(new)) =
                (found.path.key(), found.substitution, new)
            else {
                continue;
            };
            let place = || attempt.before.model.locate_in(found.place());
            if read.starts_with(&key) {
                if has_path(new, PathRole::Source, read) && doc != claim.doc {
                    return Err(format!(
                        "the substitution at {} would no longer find `{read}`",
                        place()
                    ));
                }
                continue;
            }
            for destination in &substitution.destinations {
                let Some(copy) = substitution.copied_key(destination, &key) else { continue };
                if has_path(new, PathRole::Destination, &copy)
                    || !visited.insert((found.doc, destination.path.span))
                {
                    continue;
                }
                // The step is about that key in every document.
                if copy != claim.key && !attempt.accepts_effects() {
                    return Err(format!(
                        "the substitution at {} would no longer give `{copy}`{ADVICE}",
                        place()
                    ));
                }
                gone.push((found.doc, copy));
            }
        }
    }
    Ok(())
}

fn has_path(header: &Header, role: PathRole, key: &Key) -> bool {
    header.paths().any(|path| path.role == role && path.key() == Some(key))
}
