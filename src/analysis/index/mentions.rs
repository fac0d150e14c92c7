//! Searches in the raw text of files, comments included. They need no parsing, so they reach the
//! files that no view has and those that do not parse.
//!
//! A mention proves nothing about the data. It may only hold a finding back, or tell which files
//! are worth parsing.

use rayon::prelude::*;

use crate::base::data::Name;
use crate::base::key::Segment;
use crate::model::{File, Model};

/// Whether the file spells out one of the names anywhere.
pub(super) fn has_any_name(file: &File, names: &[Name]) -> bool {
    names.iter().any(|name| file.text().contains(name.as_str()))
}

/// Whether the file has `name:`, as it does where it defines a key of that name.
pub fn may_define(file: &File, name: Segment) -> bool {
    file.text().contains(&format!("{name}:"))
}

/// Whether the text has a reference or a query that reads the key, or something below it.
pub fn has_reference_to(file: &File, key: &[Segment]) -> bool {
    let syntax = file.syntax();
    let path = syntax.join_path(key);
    // This rules most files out, and is far quicker than the scanner.
    if !file.text().contains(&path) {
        return false;
    }
    let names = syntax.split_path(&path);
    syntax.references(file.text()).iter().any(|reference| reference.path().starts_with(&names))
}

/// Whether any file of the model has the key as the end or the middle of a path. What comes before
/// is not looked at, so a reference that has lost its opening mark counts too.
pub fn is_in_any_path(model: &Model, key: &[Segment]) -> bool {
    let syntax = model.syntax();
    let path = syntax.join_path(key);
    let at_end = format!("{path}{}", syntax.close);
    let in_middle = format!("{path}{}", syntax.delimiter);

    let texts: Vec<&str> = model.iter().map(|(_, file)| file.text()).collect();
    texts.par_iter().any(|text| text.contains(&at_end) || text.contains(&in_middle))
}
