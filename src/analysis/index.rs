//! Where keys are defined.

use crate::base::key::Pattern;
use crate::base::span::{DocId, DocSpan};
use crate::resolve::Hierarchy;
use crate::syntax::yaml::search::{self, Hit};

/// A match of a pattern in one document.
pub struct Site<'m> {
    pub doc: DocId,
    pub hit: Hit<'m>,
    pub place: DocSpan,
}

/// The matches in every document that some view has.
pub fn sites<'m>(hierarchy: &'m Hierarchy, pattern: &Pattern) -> Vec<Site<'m>> {
    let mut sites = Vec::new();
    for (doc, document) in hierarchy.documents() {
        let Some(data) = &document.data else { continue };
        for hit in search::find(data, pattern, document.is_template()) {
            let place = DocSpan { doc, span: hit.span(hierarchy.model.text(doc)) };
            sites.push(Site { doc, hit, place });
        }
    }
    sites
}
