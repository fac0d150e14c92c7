//! A key together with the document that it is in.

use crate::base::key::{Key, Segment};
use crate::base::span::DocId;

/// What a step keeps its records by, since a document has one change for each key.
#[derive(PartialEq, Eq, Hash)]
pub struct DocKey {
    doc: DocId,
    key: Key,
}

impl DocKey {
    pub fn new(doc: DocId, key: &[Segment]) -> DocKey {
        DocKey { doc, key: Key(key.to_vec()) }
    }
}
