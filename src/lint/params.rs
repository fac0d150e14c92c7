//! `_param`, the map in which models keep their variables by convention.

use crate::analysis::index::ReadNames;
use crate::base::data::Name;
use crate::base::key::Segment;
use crate::base::span::DocId;
use crate::resolve::Hierarchy;
use crate::syntax::yaml::Entry;

pub fn read_names(hierarchy: &Hierarchy) -> ReadNames {
    ReadNames::under(hierarchy, Name::new("_param"))
}

/// The `_param` entries of writable classes and nodes.
pub fn definitions(hierarchy: &Hierarchy) -> impl Iterator<Item = (DocId, &Entry)> {
    let root = [Segment::name("_param")];
    let files =
        hierarchy.documents().filter(|(_, file)| file.is_writable() && !file.is_standalone());
    files
        .filter_map(move |(id, file)| Some((id, file.data.as_ref()?.get(&root)?)))
        .flat_map(|(id, params)| params.entries().iter().map(move |entry| (id, entry)))
}
