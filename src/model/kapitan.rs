//! What Kapitan reads into an inventory: wildcards among the includes, refs in strings, and the
//! language of its other back end.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::Model;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocId, Place};
use crate::config::shell_pattern;
use crate::syntax::reference::Syntax;

pub const REF_OPEN: &str = "?{";

/// `?{TYPE:PATH@FIELD}`, with no `||function` that would make its file.
const PLAIN_REF: &str = r"\?\{\w+:([\w./=-]+)(?:@[\w.-]+)?\}";

/// Whether an include stands for the classes that it matches, unless one has that very name.
pub fn is_wildcard(include: &str, syntax: &Syntax) -> bool {
    syntax.has_class_wildcards && include.contains(['*', '?', '[']) && !include.contains("${")
}

/// In the order in which they are included. Hidden files match nothing.
pub fn classes_matching(wildcard: Name, classes: impl Iterator<Item = Name>) -> Vec<Name> {
    let Ok(pattern) = shell_pattern(wildcard.as_str()) else { return Vec::new() };
    let is_hidden = |class: &str| class.starts_with('.') || class.contains("..");
    let mut matched: Vec<Name> = classes
        .filter(|class| pattern.matches(class.as_str()) && !is_hidden(class.as_str()))
        .collect();
    matched.sort();
    matched
}

/// Kapitan can be given its back end by a flag, so then only the references show omegaconf: one
/// reads `_kapitan_.…`, or several spell the path of a key with dots, and fewer do with colons.
pub fn sign_of_omegaconf(model: &Model) -> Option<Place> {
    let is_open = model.reclass().ecosystem.kapitan()?.dialect.is_none()
        && model.setup.project.dialect.is_none();
    let files = model.ids(|file| is_open && (file.is_class() || file.is_node()));
    let mut dotted = BTreeMap::new();
    let mut with_colons = BTreeSet::new();
    for &file in &files {
        for reference in model.syntax().references(model[file].text()) {
            let place = Place { file, span: reference.span };
            match &reference.path()[..] {
                [only] if only.as_str().starts_with("_kapitan_.") && !is_comment(model, place) => {
                    return Some(place);
                }
                [only] if only.as_str().contains('.') => {
                    dotted.entry(Key::parse(&only.as_str().replace('.', ":"))).or_insert(place);
                }
                [] | [_] => {}
                path => {
                    with_colons.insert(Key::of(path));
                }
            }
        }
    }
    let is_set = |key: &Key| {
        files.iter().any(|&file| {
            model[DocId::first(file)].data.as_ref().is_some_and(|data| data.get(key).is_some())
        })
    };
    dotted.retain(|key, _| is_set(key));
    // One may be a slip in an inventory for reclass.
    if dotted.len() < 2
        || with_colons.iter().filter(|key| is_set(key)).nth(dotted.len() - 1).is_some()
    {
        return None;
    }
    dotted.into_values().min()
}

fn is_comment(model: &Model, place: Place) -> bool {
    let file = &model[place.file];
    file.line_at(place.span.range().start).of(file.text()).trim_start().starts_with('#')
}

/// The files that the refs in a text need, from the folder of refs.
pub fn needed_ref_files(text: &str) -> impl Iterator<Item = &str> {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PLAIN_REF).ok());
    let refs = PATTERN.iter().flat_map(move |pattern| pattern.captures_iter(text));
    refs.filter_map(|found| Some(found.get(1)?.as_str()))
}
