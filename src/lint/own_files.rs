//! The files in which a lint that compares with the whole model looks for slips.

use crate::base::span::{DocId, FileId};
use crate::model::Document;
use crate::resolve::Hierarchy;

/// The writable classes and nodes that have a view of their own, as every file asked for has.
pub fn own_files(hierarchy: &Hierarchy) -> Vec<(FileId, &Document)> {
    let mut files = Vec::new();
    for (id, file) in hierarchy.model.iter() {
        let doc = DocId::first(id);
        if file.is_writable() && !file.is_standalone() && hierarchy.own_view(doc).is_some() {
            files.push((id, &hierarchy.model[doc]));
        }
    }
    files
}
