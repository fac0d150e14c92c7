//! `misspelt-reference`: a reference to a name that no class defines, beside a similar one.

use foldhash::{HashMap, HashSet};

use super::misspelt_param;
use crate::analysis::index::{KeyId, KeyTree, mentions};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocId, FileId, Place};
use crate::base::wording;
use crate::lint::own_files::own_files;
use crate::lint::params::{self, PARAM};
use crate::lint::prelude::*;
use crate::lint::similar_names::SimilarNames;
use crate::model::{Document, Model};
use crate::resolve::Hierarchy;

pub const LINT: Lint = Lint {
    id: "misspelt-reference",
    severity: Severity::Warning,
    summary: "A reference to a name that no class defines, beside a similar one that is defined",
    explanation: "This needs no nodes, so it works in a repo of shared classes too. Every class \
                  and node counts, and so do the names that a Salt master gives to its nodes. A \
                  `_param` that nothing defines may also be a slip for one that many files read. \
                  Names that differ only in digits or in a short word are not similar.",
    bad: &[example(
        "classes/web.yml",
        "parameters:\n  users:\n    alice:\n      uid: 1000\n  owner: ${users:alcie:uid}\n",
    )],
    good: &[example(
        "classes/web.yml",
        "parameters:\n  users:\n    alice:\n      uid: 1000\n  owner: ${users:alice:uid}\n",
    )],
    check: Check::Keys(check),
};

/// So many files make a name an input that the model expects from elsewhere.
const MANY_READERS: usize = 3;

/// The first reference in a file to a path.
struct Reference {
    path: Vec<Name>,
    place: Place,
}

/// A reference with a name that nothing defines.
struct Suspect {
    reference: Reference,
    /// The position of that name in the path.
    level: usize,
    /// The paths that have a similar name there.
    alternatives: Vec<Vec<Name>>,
}

/// The files that read each of some paths, in ascending order.
type Readers = HashMap<Vec<Name>, Vec<FileId>>;

fn check(hierarchy: &Hierarchy, tree: &mut KeyTree<'_>) -> Vec<Diagnostic> {
    let references = undefined_references(hierarchy, tree);
    let suspects = suspects_among(references, hierarchy, tree);
    let readers = readers_of(&hierarchy.model, tree, &suspects);

    let mut found = Vec::new();
    let mut reported: HashSet<(FileId, &[Name])> = HashSet::default();
    for suspect in &suspects {
        let Reference { path, place } = &suspect.reference;
        if let Some(finding) = judge(hierarchy, tree, &readers, suspect)
            && reported.insert((place.file, &path[..=suspect.level]))
        {
            found.push(finding);
        }
    }
    found
}

/// The references to what the views' files do not define. The tree gets the files that may.
fn undefined_references(hierarchy: &Hierarchy, tree: &mut KeyTree<'_>) -> Vec<Reference> {
    let mut references = Vec::new();
    let mut questions = HashSet::default();
    for (file, document) in own_files(hierarchy) {
        let mut seen = HashSet::default();
        each_reference(document, file, &mut |path, place| {
            let Some(level) = unknown_level(tree, path) else { return };
            if !seen.insert(path.to_vec()) {
                return;
            }
            for last in level..path.len() {
                questions.insert(question_for(&path[..=last]));
            }
            references.push(Reference { path: path.to_vec(), place });
        });
    }
    tree.complete(&questions);
    references
}

/// The references that have a similar name. The tree gets the files that set or read one.
fn suspects_among(
    references: Vec<Reference>,
    hierarchy: &Hierarchy,
    tree: &mut KeyTree<'_>,
) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    if references.is_empty() {
        return suspects;
    }
    let mut similar = SimilarNames::among(known_names(hierarchy, tree).into_iter());
    let mut questions = HashSet::default();
    for reference in references {
        let path = &reference.path;
        let Some(level) = unknown_level(tree, path) else { continue };
        let mut alternatives = Vec::new();
        for &name in similar.to(path[level]) {
            let mut meant = path.clone();
            meant[level] = name;
            // One name may well be derived from a similar one, as `hosts` is from `host`.
            if !is_inside(&hierarchy.model, reference.place, &meant) {
                questions.insert(question_for(&meant));
                alternatives.push(meant);
            }
        }
        if !alternatives.is_empty() && mentions::is_one_word(path[level]) {
            if level > 0 && path[level - 1].as_str() != PARAM {
                questions.insert(question_for(&path[..level]));
            }
            suspects.push(Suspect { reference, level, alternatives });
        }
    }
    tree.complete(&questions);
    suspects
}

/// The names that some file may set, or may read as a `_param`.
fn known_names(hierarchy: &Hierarchy, tree: &mut KeyTree<'_>) -> HashSet<Name> {
    let mut names: HashSet<Name> = tree.names_in(1).into_iter().collect();
    names.extend(params::read_names(hierarchy).names().filter(|&name| mentions::is_one_word(name)));
    names
}

/// Whether a place is in the value that its own file gives to a key.
fn is_inside(model: &Model, place: Place, path: &[Name]) -> bool {
    let value = model[DocId::first(place.file)].written(&Key::of(path));
    value.is_some_and(|value| value.span.holds_start_of(place.span))
}

/// The names that a file has if it sets or reads the key, or has a Salt master set it.
fn question_for(path: &[Name]) -> Vec<Name> {
    match path {
        [first, rest @ ..] if first.as_str() == PARAM && !rest.is_empty() => vec![rest[0]],
        _ => path.to_vec(),
    }
}

/// The position of the first name that the tree lacks.
fn unknown_level(tree: &KeyTree<'_>, path: &[Name]) -> Option<usize> {
    let mut id = KeyTree::ROOT;
    for (level, &name) in path.iter().enumerate() {
        let Some(child) = tree.child(id, name) else { return Some(level) };
        id = child;
    }
    None
}

fn each_reference(document: &Document, file: FileId, visit: &mut impl FnMut(&[Name], Place)) {
    for section in document.resolved_sections() {
        section.each_template(&mut |node, template| {
            template.each_path(&mut |path| visit(path, Place { file, span: node.span }));
        });
    }
}

/// Who reads the paths of the suspects, and their alternatives.
fn readers_of(model: &Model, tree: &KeyTree<'_>, suspects: &[Suspect]) -> Readers {
    let mut readers = Readers::default();
    for suspect in suspects {
        for path in suspect.alternatives.iter().chain([&suspect.reference.path]) {
            readers.insert(path.clone(), Vec::new());
        }
    }
    if readers.is_empty() {
        return readers;
    }

    let mut files: Vec<FileId> = tree.files().collect();
    files.sort_unstable();
    for file in files {
        each_reference(&model[DocId::first(file)], file, &mut |path, _| {
            if let Some(files) = readers.get_mut(path)
                && files.last() != Some(&file)
            {
                files.push(file);
            }
        });
    }
    readers
}

fn judge(
    hierarchy: &Hierarchy,
    tree: &KeyTree<'_>,
    readers: &Readers,
    suspect: &Suspect,
) -> Option<Diagnostic> {
    let Reference { path, place } = &suspect.reference;
    let parent = tree.find(&path[..suspect.level])?;
    if is_below_opaque_key(tree, parent)
        || tree.may_be_in_broken_file(&path[..=suspect.level])
        || mentions::template_may_define(&hierarchy.model, path[suspect.level])
    {
        return None;
    }

    let own_readers = readers[path].len();
    let weight = |meant: &&Vec<Name>| (tree.find(meant).is_some(), readers[*meant].len());
    // Of equally likely ones, the first in the alphabet wins.
    let meant = suspect.alternatives.iter().rev().max_by_key(weight)?;
    let meant_readers = readers[meant].len();
    let is_far_commoner = meant_readers >= MANY_READERS * own_readers;

    let (key, meant_key) = (Key::of(path), Key::of(meant));
    let finding = match tree.find(meant) {
        Some(_) if own_readers >= MANY_READERS && !is_far_commoner => return None,
        Some(_) if meant_readers == 0 && is_misspelt_param(hierarchy, meant, place.file) => {
            return None;
        }
        Some(id) => LINT
            .finding(*place, format!("nothing defines `{key}`, but `{meant_key}` is defined"))
            .related(tree[id].place, "it is defined here"),
        None if is_far_commoner && is_param(meant) => {
            let files = wording::count(meant_readers, "file");
            LINT.finding(*place, format!("nothing defines `{key}`, and {files} read `{meant_key}`"))
        }
        None => return None,
    };
    let reference = hierarchy.model.syntax().reference_to(meant);
    Some(finding.about(key).did_you_mean(reference))
}

fn is_param(path: &[Name]) -> bool {
    matches!(path, [first, _] if first.as_str() == PARAM)
}

/// Whether a reference or a list may put names below the key that no file spells out.
fn is_below_opaque_key(tree: &KeyTree<'_>, id: KeyId) -> bool {
    tree[id].is_opaque && tree[id].name.as_str() != PARAM
}

/// Whether `misspelt-param` blames the definition of a key that nobody reads. That finding is in
/// another file, so a check of this file alone would not see it.
fn is_misspelt_param(hierarchy: &Hierarchy, unread: &[Name], reader: FileId) -> bool {
    let model = &hierarchy.model;
    if !is_param(unread) || !misspelt_param::LINT.runs_in(model) {
        return false;
    }
    let key = Key::of(unread);
    let mut layers = hierarchy.containing(DocId::first(reader)).flat_map(|view| view.docs());
    layers.any(|doc| {
        let document = &model[doc];
        document.is_writable() && document.written(&key).is_some()
    })
}
