//! `ref-not-found`: a ref of Kapitan whose file is missing.

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use rayon::prelude::*;

use crate::analysis::origin::{OriginFinder, Setter};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::Place;
use crate::base::wording;
use crate::files;
use crate::lint::prelude::*;
use crate::model::Model;
use crate::model::kapitan::{REF_OPEN, refs_in};
use crate::resolve::{Hierarchy, View};

pub const LINT: Lint = Lint {
    id: "ref-not-found",
    severity: Severity::Warning,
    summary: "A ref of Kapitan with no file, and no function to make it",
    explanation: "`?{TYPE:PATH}` needs the file `PATH` in the folder of refs, which is `refs` \
                  unless `.kapitan` has a `refs-path`. Kapitan fails when it compiles such a ref \
                  into its output. With `||FUNCTION` after the path, it makes the file itself.",
    bad: &[example("inventory/targets/shop.yml", "parameters:\n  password: ?{gpg:shop/db}\n")],
    good: &[example(
        "inventory/targets/shop.yml",
        "parameters:\n  password: ?{gpg:shop/db||random:str}\n",
    )],
    check: Check::Views(check),
};

const FILES_SHOWN: usize = 3;

struct MissingRef {
    place: Place,
    /// From the folder of refs.
    file: String,
    node: Name,
}

/// The folder of refs, if git ignores it and this checkout does not have it.
pub fn folder_out_of_sight(model: &Model) -> Option<&str> {
    let folder = &model.reclass().ecosystem.kapitan()?.refs;
    let snapshot = model.snapshot();
    let is_ignored = snapshot.surroundings.ignores.is_ignored(&Utf8Path::new(folder).join("-"));
    let has_refs = || model.iter().any(|(_, file)| file.text().contains(REF_OPEN));
    (snapshot.refs.is_empty() && is_ignored && has_refs()).then_some(folder)
}

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let model = &hierarchy.model;
    let Some(kapitan) = model.reclass().ecosystem.kapitan() else { return Vec::new() };
    if folder_out_of_sight(model).is_some() {
        return Vec::new();
    }
    let with_refs = model.ids(|file| file.text().contains(REF_OPEN));
    let views = hierarchy.touched_by(with_refs.into_iter().flat_map(|file| model.documents(file)));
    let nodes = views.par_iter().map(|&id| &hierarchy[id]).filter(|view| view.is_node());
    let missing: Vec<MissingRef> =
        nodes.flat_map_iter(|node| missing_in(hierarchy, node)).collect();

    let mut by_place: BTreeMap<Place, Vec<MissingRef>> = BTreeMap::new();
    for own in missing {
        by_place.entry(own.place).or_default().push(own);
    }
    let mut found = Vec::new();
    for (place, refs) in by_place {
        let paths: BTreeSet<String> = refs
            .iter()
            .map(|own| model.setup.show(files::join(&kapitan.refs, &own.file)))
            .collect();
        let message = format!(
            "this ref has no file at {}",
            wording::some_of(&Vec::from_iter(paths), FILES_SHOWN)
        );
        let help = "write it with `kapitan refs --write`, or add a function such as `||random:str`";
        let nodes: BTreeSet<Name> = refs.iter().map(|own| own.node).collect();
        found.push(Diagnostic {
            nodes: Vec::from_iter(nodes),
            ..LINT.finding(place, message).help(help)
        });
    }
    found
}

/// A path may be built from references, so it is read in what the node gets.
fn missing_in(hierarchy: &Hierarchy, node: &View) -> Vec<MissingRef> {
    let model = &hierarchy.model;
    let mut keys_and_files: Vec<(Key, String)> = Vec::new();
    let mut made = BTreeSet::new();
    hierarchy.resolve(node).parameters.each_scalar(&mut Key::default(), &mut |key, scalar| {
        let Some(text) = scalar.as_str().filter(|text| text.contains(REF_OPEN)) else { return };
        for found in refs_in(text) {
            let file = files::slashed(&files::normal(found.file.as_ref()));
            if found.has_function {
                made.insert(file);
            } else if !model.snapshot().refs.contains(&file) {
                keys_and_files.push((key.clone(), file));
            }
        }
    });
    keys_and_files.retain(|(_, file)| !made.contains(file));
    let mut missing = Vec::new();
    if keys_and_files.is_empty() {
        return missing;
    }
    let mut origins = OriginFinder::new(hierarchy, node);
    for (key, file) in keys_and_files {
        // A string that only takes a ref in by reference is not where that is written.
        if let Some(origin) = origins.chain(&key, Setter::Last).pop()
            && origin
                .node
                .and_then(|written| written.as_str())
                .is_some_and(|text| text.contains(REF_OPEN))
        {
            missing.push(MissingRef { place: model.place(origin.place), file, node: node.name });
        }
    }
    missing
}
