//! One slip is one finding, even where two lints see it.

use foldhash::{HashMap, HashSet};

use super::Lint;
use super::diagnostic::Diagnostic;
use super::lints::{
    malformed_reference, misplaced_key, misspelt_key, misspelt_param, misspelt_reference,
    unresolved_reference,
};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{FileId, Place};

pub fn remove(diagnostics: &mut Vec<Diagnostic>) {
    remove_misspelt_references_reported_otherwise(diagnostics);
    remove_misplaced_that_are_misspelt(diagnostics);
    remove_misspelt_that_break_nodes(diagnostics);
    merge_unresolved_into_malformed(diagnostics);
}

/// `misspelt-reference` only guesses, so it gives way to the lints that know more. Only findings in
/// the same file count, since a check of that file alone has no others.
fn remove_misspelt_references_reported_otherwise(diagnostics: &mut Vec<Diagnostic>) {
    let stronger = [&unresolved_reference::LINT, &malformed_reference::LINT, &misspelt_param::LINT];
    let mut keys: HashSet<(FileId, Key)> = HashSet::default();
    // A finding for several references in one string has no key.
    let mut strings: HashSet<Place> = HashSet::default();
    for diagnostic in diagnostics.iter() {
        if stronger.iter().any(|lint| is_from(lint, diagnostic)) {
            match &diagnostic.key {
                Some(key) => keys.insert((diagnostic.place.file, key.clone())),
                None => strings.insert(diagnostic.place),
            };
        }
    }

    diagnostics.retain(|diagnostic| {
        let Some(key) = key_if_from(&misspelt_reference::LINT, diagnostic) else { return true };
        let place = diagnostic.place;
        !strings.contains(&place) && !keys.contains(&(place.file, key.clone()))
    });
}

/// A block with a misspelt name may also look like one that belongs elsewhere.
fn remove_misplaced_that_are_misspelt(diagnostics: &mut Vec<Diagnostic>) {
    let mut misspelt: HashSet<Place> = HashSet::default();
    for diagnostic in diagnostics.iter() {
        if is_from(&misspelt_key::LINT, diagnostic) {
            misspelt.insert(diagnostic.place);
        }
    }

    diagnostics.retain(|diagnostic| {
        !is_from(&misplaced_key::LINT, diagnostic) || !misspelt.contains(&diagnostic.place)
    });
}

/// A misspelt name that breaks a node is reported as the unresolved reference.
fn remove_misspelt_that_break_nodes(diagnostics: &mut Vec<Diagnostic>) {
    let mut unresolved: HashSet<Key> = HashSet::default();
    for diagnostic in diagnostics.iter() {
        if let Some(key) = key_if_from(&unresolved_reference::LINT, diagnostic) {
            unresolved.insert(key.clone());
        }
    }

    diagnostics.retain(|diagnostic| {
        !key_if_from(&misspelt_param::LINT, diagnostic).is_some_and(|key| unresolved.contains(key))
    });
}

/// A malformed reference takes the nodes of the unresolved one that it also is.
fn merge_unresolved_into_malformed(diagnostics: &mut Vec<Diagnostic>) {
    let mut malformed: HashMap<Place, HashSet<Key>> = HashMap::default();
    for diagnostic in diagnostics.iter() {
        if let Some(key) = key_if_from(&malformed_reference::LINT, diagnostic) {
            malformed.entry(diagnostic.place).or_default().insert(key.clone());
        }
    }

    let is_consequence = |diagnostic: &mut Diagnostic| {
        let Some(key) = key_if_from(&unresolved_reference::LINT, diagnostic) else { return false };
        malformed.get(&diagnostic.place).is_some_and(|keys| keys.contains(key))
    };
    let mut nodes: HashMap<Place, Vec<Name>> = HashMap::default();
    for unresolved in diagnostics.extract_if(.., is_consequence) {
        nodes.insert(unresolved.place, unresolved.nodes);
    }

    for diagnostic in diagnostics {
        if is_from(&malformed_reference::LINT, diagnostic)
            && let Some(broken) = nodes.get(&diagnostic.place)
        {
            diagnostic.nodes.clone_from(broken);
        }
    }
}

fn is_from(lint: &Lint, diagnostic: &Diagnostic) -> bool {
    diagnostic.rule.as_str() == lint.id
}

fn key_if_from<'d>(lint: &Lint, diagnostic: &'d Diagnostic) -> Option<&'d Key> {
    diagnostic.key.as_ref().filter(|_| is_from(lint, diagnostic))
}
