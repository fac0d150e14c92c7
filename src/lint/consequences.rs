//! One slip is one finding, even where two lints see it.

use foldhash::{HashMap, HashSet};

use super::Lint;
use super::diagnostic::{Diagnostic, SharedCause};
use super::lints::{
    malformed_reference, misplaced_key, misspelt_key, misspelt_param, misspelt_reference,
    open_reference, unresolved_reference,
};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{FileId, Place};
use crate::model::Model;
use crate::resolve::cluster_of;

pub fn remove(diagnostics: &mut Vec<Diagnostic>) {
    remove_misspelt_references_reported_otherwise(diagnostics);
    remove_misplaced_that_are_misspelt(diagnostics);
    remove_misspelt_that_break_nodes(diagnostics);
    merge_unresolved_into_malformed(diagnostics);
}

/// Where a slip shows why a reference is open, its finding stands for both, and takes the nodes.
///
/// This comes after the comparison with an earlier revision, since an old slip may be new to a node.
pub fn remove_explained_open(model: &Model, diagnostics: &mut Vec<Diagnostic>) {
    let mut slips: HashMap<(SlipReach, Key), usize> = HashMap::default();
    for (position, diagnostic) in diagnostics.iter().enumerate() {
        let file = diagnostic.place.file;
        let in_reference = key_if_from(&misspelt_reference::LINT, diagnostic)
            .or(key_if_from(&malformed_reference::LINT, diagnostic));
        if let Some(key) = in_reference {
            slips.insert((SlipReach::File(file), key.clone()), position);
        } else if let Some(key) = &diagnostic.meant_key {
            let cluster = cluster_of(model[file].name.as_str()).map(Name::new);
            slips.insert((SlipReach::Cluster(cluster), key.clone()), position);
        }
    }

    let mut explained = HashSet::default();
    for position in 0..diagnostics.len() {
        let open = &diagnostics[position];
        let Some(key) = key_if_from(&open_reference::LINT, open) else { continue };
        let Some(SharedCause::Key { cluster, .. }) = open.cause else { continue };
        let reaches = [SlipReach::File(open.place.file), SlipReach::Cluster(cluster)];
        if let Some(&slip) = reaches.into_iter().find_map(|reach| slips.get(&(reach, key.clone())))
            && diagnostics[slip].severity >= open.severity
        {
            let nodes = open.nodes.clone();
            diagnostics[slip].nodes.extend(nodes);
            explained.insert(position);
        }
    }
    for &slip in slips.values() {
        diagnostics[slip].nodes.sort_unstable();
        diagnostics[slip].nodes.dedup();
    }
    let all = std::mem::take(diagnostics).into_iter().enumerate();
    diagnostics.extend(all.filter(|(at, _)| !explained.contains(at)).map(|(_, kept)| kept));
}

/// A slip in a reference concerns its file, and one in a definition its cluster.
#[derive(PartialEq, Eq, Hash)]
enum SlipReach {
    File(FileId),
    Cluster(Option<Name>),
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
            match diagnostic.meant_key.as_ref().or(diagnostic.key.as_ref()) {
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
        !diagnostic.meant_key.as_ref().is_some_and(|key| unresolved.contains(key))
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
