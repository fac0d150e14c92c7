//! A bare repo holds manifests and the settings of other tools among its classes. An engine reads
//! a file only when it is included, so those are no part of the model.

use foldhash::HashSet;

use super::{File, Filling, Model, PARAM, may_be, outline};
use crate::base::data::Name;
use crate::base::span::{DocId, FileId};
use crate::files::class_text;

/// The files that are no class by their text, and that nothing may include.
pub(super) fn find(model: &Model) -> Vec<FileId> {
    let selection = &model.snapshot().selection;
    let is_suspect = |file: &File| {
        file.is_class()
            && selection.may_hold_other_yaml(file.path())
            && !file.may_be_class()
            && !has_lost_its_section(model, file)
    };
    let mut suspects: HashSet<FileId> = model.ids(is_suspect).into_iter().collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let mut unvisited = model.ids(|file| !file.is_standalone());
    unvisited.retain(|file| !suspects.contains(file));
    while let Some(file) = unvisited.pop() {
        for include in outline::included_names(model, DocId::first(file)) {
            for class in likely_classes(model, include) {
                if suspects.remove(&class) {
                    unvisited.push(class);
                }
            }
        }
    }
    suspects.into_iter().collect()
}

/// Without the line `parameters:` or `classes:`, a class may still have what no other tool has.
fn has_lost_its_section(model: &Model, file: &File) -> bool {
    let text = file.text();
    if let Some(item) = class_text::first_item(text)
        && model.class(Name::new(item)).is_some()
    {
        return true;
    }
    text.contains(&format!("{PARAM}:")) && !class_text::may_be_manifest(text)
}

/// A computed name that says no more than the repo, such as `${tenant}.${name}`, would reach the
/// settings of every other tool. So it counts only with two fixed parts.
fn likely_classes(model: &Model, include: Name) -> Vec<FileId> {
    let syntax = model.syntax();
    let written = include.as_str();
    let possible = || outline::possible_classes(model, include).into_iter().filter_map(DocId::file);
    if !syntax.is_template(written) {
        return possible().collect();
    }
    let fixed_parts = written.split('.').filter(|part| !syntax.is_template(part)).count();
    if fixed_parts < 2 {
        return Vec::new();
    }
    let fits =
        |&file: &FileId| may_be(written, syntax, model[file].name.as_str(), Filling::OnePart);
    possible().filter(fits).collect()
}
