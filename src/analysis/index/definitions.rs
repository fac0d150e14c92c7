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
        let hits = if document.is_template() {
            search::find_in_template(data, pattern)
        } else {
            search::find_exact(data, pattern)
        };
        for hit in hits {
            let place = DocSpan { doc, span: hit.span(hierarchy.model.text(doc)) };
            sites.push(Site { doc, hit, place });
        }
    }
    sites
}
