//! `_param`, the map in which models keep their variables by convention.

use crate::analysis::index::ReadNames;
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan, Place};
pub use crate::model::PARAM;
use crate::resolve::Hierarchy;

/// One entry of a `_param`.
pub struct ParamDefinition {
    pub doc: DocId,
    pub name: Name,
    /// Where its key is written.
    pub place: Place,
}

/// `_param:name`
pub fn key(name: Name) -> Key {
    Key::of(&[Name::new(PARAM), name])
}

pub fn read_names(hierarchy: &Hierarchy) -> ReadNames {
    ReadNames::under(hierarchy, Name::new(PARAM))
}

/// The entries of writable classes and nodes.
pub fn definitions(hierarchy: &Hierarchy) -> Vec<ParamDefinition> {
    let parent = [Segment::name(PARAM)];
    let mut definitions = Vec::new();
    for (doc, document) in hierarchy.documents() {
        if !document.is_writable() || document.is_standalone() {
            continue;
        }
        let Some(params) = document.written(&parent) else {
            continue;
        };
        for entry in params.entries() {
            let place = hierarchy.model.place(DocSpan { doc, span: entry.key_span });
            definitions.push(ParamDefinition { doc, name: entry.name, place });
        }
    }
    definitions
}
