//! One slip is one finding, even where two lints see it.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::Lint;
use super::diagnostic::{Diagnostic, SharedCause};
use super::lints::{
    duplicate_key, malformed_reference, misplaced_key, misspelt_key, misspelt_param,
    misspelt_reference, open_reference, unresolved_reference,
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
    remove_duplicate_keys_reported_as_faults(diagnostics);
}

/// The lint of the whole model for whose finding `remove` may drop one of this lint.
pub fn stronger_than(lint: &str) -> Option<&'static str> {
    let pairs = [
        (misplaced_key::LINT.id, misspelt_key::LINT.id),
        (misspelt_reference::LINT.id, misspelt_param::LINT.id),
    ];
    pairs.into_iter().find(|(weaker, _)| *weaker == lint).map(|(_, stronger)| stronger)
}

/// The lint's own finding also shows the earlier copy, and may have a fix.
fn remove_duplicate_keys_reported_as_faults(diagnostics: &mut Vec<Diagnostic>) {
    let of_lint = diagnostics
        .iter()
        .filter(|own| duplicate_key::LINT.has_found(own) && !own.related.is_empty());
    let places: HashSet<Place> = of_lint.map(|own| own.place).collect();
    diagnostics.retain(|own| {
        !(duplicate_key::LINT.has_found(own)
            && own.related.is_empty()
            && places.contains(&own.place))
    });
}

/// Where a slip shows why a reference is open, its finding stands for both, and takes the nodes.
///
/// This comes after the comparison with an earlier revision, since an old slip may be new to a node.
pub fn merge_open_into_slips(model: &Model, diagnostics: &mut Vec<Diagnostic>) {
    let slips = slips_by_key(model, diagnostics);
    let mut nodes_of_slips: HashMap<(Name, Place), BTreeSet<Name>> = HashMap::default();
    diagnostics.retain(|open| {
        let Some(slip) = slip_behind(open, &slips) else { return true };
        nodes_of_slips.entry((slip.rule, slip.place)).or_default().extend(&open.nodes);
        false
    });
    for slip in diagnostics {
        if let Some(nodes) = nodes_of_slips.remove(&(slip.rule, slip.place)) {
            slip.nodes = Vec::from_iter(nodes);
        }
    }
}

/// By the key that each may leave open.
type Slips = HashMap<(SlipReach, Key), Diagnostic>;

fn slips_by_key(model: &Model, diagnostics: &[Diagnostic]) -> Slips {
    let mut slips = Slips::default();
    for diagnostic in diagnostics {
        let file = diagnostic.place.file;
        let in_reference = key_if_from(&misspelt_reference::LINT, diagnostic)
            .or(key_if_from(&malformed_reference::LINT, diagnostic));
        if let Some(key) = in_reference {
            slips.insert((SlipReach::File(file), key.clone()), diagnostic.clone());
        } else if let Some(key) = meant_param(diagnostic) {
            let cluster = cluster_of(model[file].name.as_str()).map(Name::new);
            slips.insert((SlipReach::Cluster(cluster), key.clone()), diagnostic.clone());
        }
    }
    slips
}

/// A warning does not stand for what the settings make an error.
fn slip_behind<'s>(open: &Diagnostic, slips: &'s Slips) -> Option<&'s Diagnostic> {
    let key = key_if_from(&open_reference::LINT, open)?;
    let Some(SharedCause::Key { cluster, .. }) = open.cause else { return None };
    let reaches = [SlipReach::File(open.place.file), SlipReach::Cluster(cluster)];
    let slip = reaches.into_iter().find_map(|reach| slips.get(&(reach, key.clone())))?;
    (slip.severity >= open.severity).then_some(slip)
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
        if stronger.iter().any(|lint| lint.has_found(diagnostic)) {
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
        if misspelt_key::LINT.has_found(diagnostic) {
            misspelt.insert(diagnostic.place);
        }
    }

    diagnostics.retain(|diagnostic| {
        !misplaced_key::LINT.has_found(diagnostic) || !misspelt.contains(&diagnostic.place)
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

    diagnostics
        .retain(|diagnostic| !meant_param(diagnostic).is_some_and(|key| unresolved.contains(key)));
}

fn meant_param(diagnostic: &Diagnostic) -> Option<&Key> {
    diagnostic.meant_key.as_ref().filter(|_| misspelt_param::LINT.has_found(diagnostic))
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
        if malformed_reference::LINT.has_found(diagnostic)
            && let Some(broken) = nodes.get(&diagnostic.place)
        {
            diagnostic.nodes.clone_from(broken);
        }
    }
}

fn key_if_from<'d>(lint: &Lint, diagnostic: &'d Diagnostic) -> Option<&'d Key> {
    diagnostic.key.as_ref().filter(|_| lint.has_found(diagnostic))
}
