//! The classes and the files that a pattern stands for. One with no wildcard needs no search.

use super::lookups::Lookups;
use crate::base::data::Name;
use crate::base::span::FileId;
use crate::model::Model;
use crate::resolve::Hierarchy;
use crate::rules::ClassPattern;

/// The classes that a pattern matches, of those that may be included. They are in no order.
pub fn for_includes(hierarchy: &Hierarchy, lookups: &Lookups, pattern: &ClassPattern) -> Vec<Name> {
    if let Some(class) = pattern.fixed_name() {
        return vec![class];
    }
    let included = lookups.includes(hierarchy).names();
    included.filter(|class| pattern.matches(class.as_str())).collect()
}

/// A folder has its `init.yml` among them.
pub fn covered_files(model: &Model, pattern: &ClassPattern) -> Vec<FileId> {
    match pattern.fixed_name() {
        Some(class) => model.files_of_class(class),
        None => model.ids(|file| file.is_class() && pattern.covers(file.name.as_str())),
    }
}
