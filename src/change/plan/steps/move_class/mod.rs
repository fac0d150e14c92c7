//! `move-class`: moves files, and rewrites the includes that name them.
//!
//! A class that has moved without all of its includes breaks the model. So every change has the
//! empty key, which is indivisible, and any obstacle blocks them all.

mod includes;
mod path;
mod wildcards;

use std::collections::BTreeMap;

use super::renaming;
use crate::base::data::Name;
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan};
use crate::change::Operation;
use crate::change::plan::Planner;
use crate::rules::MoveClass;

/// The new name of each class that moves, by its old name.
type NewClassNames = BTreeMap<Name, Name>;

pub fn plan(planner: &mut Planner<'_>, step: &MoveClass) {
    planner.make_indivisible(&Key::default());
    let new_names = move_files(planner, step);
    if !new_names.is_empty() {
        includes::follow(planner, &new_names);
        wildcards::block_changed_matches(planner, &new_names);
        block_mapped_class(planner, &new_names);
    }
}

fn move_files(planner: &mut Planner<'_>, step: &MoveClass) -> NewClassNames {
    let model = planner.model();
    let key = Key::default();
    let mut new_names = NewClassNames::new();
    for (id, file) in model.iter().filter(|(_, file)| file.is_class()) {
        let Some(new_name) = renaming::of_file(&step.renaming, file.name) else { continue };
        let place = DocSpan::start_of(DocId::first(id));
        if !planner.covers(file.path().as_str()) {
            continue;
        }
        // A read-only class is not passed over: it cannot move, and so it blocks the others.
        if file.is_writable() && !planner.applies_at(place, &key, &Captures::default()) {
            continue;
        }

        new_names.insert(file.name, new_name);
        match path::destination(model, &step.renaming, file, new_name) {
            Ok(to) => {
                let summary = format!("the class `{}` becomes `{new_name}`", file.name);
                planner.rewrite(place, &key, summary, Operation::MoveFile { to });
            }
            Err(reason) => {
                let message = format!("`{}` cannot become `{new_name}`: {reason}", file.name);
                planner.block(place, &key, message);
            }
        }
    }
    new_names
}

/// The settings of reclass are never edited.
fn block_mapped_class(planner: &mut Planner<'_>, new_names: &NewClassNames) {
    let model = planner.model();
    let mapped = model.reclass().mappings.iter().flat_map(|mapping| &mapping.classes);
    let moving = mapped.map(|class| Name::new(class)).find(|class| new_names.contains_key(class));
    if let Some(doc) = moving.and_then(|class| model.class(class)) {
        let message =
            "`class_mappings` in reclass-config.yml names this class; change it there by hand";
        planner.block(DocSpan::start_of(doc), &Key::default(), message.to_owned());
    }
}
