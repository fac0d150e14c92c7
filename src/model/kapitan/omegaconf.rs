//! Kapitan can be given its back end by a flag. Then only the references show that an inventory is
//! written for omegaconf.

use foldhash::{HashMap, HashSet};

use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, FileId, Place};
use crate::model::Model;

/// How the references start that only omegaconf has.
const SURE_SIGNS: [&str; 2] = ["_kapitan_.", "oc."];
/// One reference with dots may be a slip in an inventory for reclass.
const FEWEST_DOTTED: usize = 2;

struct WrittenPath {
    names: Vec<Name>,
    place: Place,
}

/// A reference that only omegaconf has, or the first of several that spell a key with dots, if
/// fewer spell one with colons.
pub fn find_sign(model: &Model) -> Option<Place> {
    if model.reclass().ecosystem.kapitan()?.dialect.is_some()
        || model.setup.project.dialect.is_some()
    {
        return None;
    }
    let files = model.ids(|file| file.is_class() || file.is_node());
    let has_dot = |names: &[Name]| names.first().is_some_and(|name| name.as_str().contains('.'));
    // The text rules nearly every inventory out, with no need to parse it.
    let is_suspect = |&file: &FileId| {
        model
            .syntax()
            .references(model[file].text())
            .iter()
            .any(|reference| has_dot(&reference.path()))
    };
    if !files.iter().any(is_suspect) {
        return None;
    }

    let mut dotted: HashMap<Key, Place> = HashMap::default();
    let mut with_colons = HashSet::default();
    for WrittenPath { names, place } in paths_in(model, &files) {
        match &names[..] {
            [first, ..] if SURE_SIGNS.iter().any(|sign| first.as_str().starts_with(sign)) => {
                return Some(place);
            }
            [only] if has_dot(&names) => {
                dotted.entry(Key::parse(&only.as_str().replace('.', ":"))).or_insert(place);
            }
            [_, _, ..] => {
                with_colons.insert(Key::of(&names));
            }
            _ => {}
        }
    }
    let set = those_set(model, &files, dotted.keys().chain(&with_colons));
    let places: Vec<Place> =
        dotted.iter().filter(|(key, _)| set.contains(&key[..])).map(|(_, place)| *place).collect();
    let colon_count = with_colons.iter().filter(|key| set.contains(&key[..])).count();
    if places.len() < FEWEST_DOTTED || places.len() <= colon_count {
        return None;
    }
    places.into_iter().min()
}

fn paths_in(model: &Model, files: &[FileId]) -> Vec<WrittenPath> {
    let mut paths = Vec::new();
    for &file in files {
        let Some(data) = &model[DocId::first(file)].data else { continue };
        data.each_written(&mut |node| {
            if let Some(template) = node.template() {
                let place = Place { file, span: node.span };
                template.each_path(&mut |names| {
                    paths.push(WrittenPath { names: names.to_vec(), place })
                });
            }
        });
    }
    paths
}

/// Those of the keys that some file sets.
fn those_set<'k>(
    model: &Model,
    files: &[FileId],
    keys: impl Iterator<Item = &'k Key>,
) -> HashSet<&'k [Segment]> {
    let wanted: HashSet<&[Segment]> = keys.map(|key| &key[..]).collect();
    let mut set = HashSet::default();
    for data in files.iter().filter_map(|&file| model[DocId::first(file)].data.as_ref()) {
        data.walk(&mut Vec::new(), &mut |key, _| set.extend(wanted.get(key).copied()));
    }
    set
}
