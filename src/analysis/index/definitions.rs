//! Where keys are defined.

use crate::base::key::{Level, Pattern};
use crate::base::span::{DocId, DocSpan};
use crate::model::Model;
use crate::resolve::{Hierarchy, View, provenance};
use crate::syntax::yaml::search::Hit;

/// A match of a pattern in one document.
pub struct Site<'m> {
    pub doc: DocId,
    pub hit: Hit<'m>,
    pub place: DocSpan,
}

impl Site<'_> {
    /// Whether no later layer of a view sets the key, or replaces one of its parents.
    pub fn has_last_word(&self, model: &Model, view: &View) -> bool {
        // No other layer can set a key inside a list item.
        if self.hit.key.enters_list() {
            return true;
        }
        let definitions = provenance::definitions(model, view, &self.hit.key);
        definitions.last().is_some_and(|last| last.live && last.doc == self.doc)
    }
}

/// The matches in every document that some view has.
pub fn sites<'m>(hierarchy: &'m Hierarchy, pattern: &Pattern) -> Vec<Site<'m>> {
    let mut sites = Vec::new();
    let docs = match pattern.levels.first() {
        Some(Level::Name(top)) => hierarchy.documents_with(*top),
        _ => hierarchy.documents().map(|(doc, _)| doc).collect(),
    };
    for &doc in docs.iter() {
        for hit in hierarchy.model[doc].find(pattern) {
            let place = DocSpan { doc, span: hit.span(hierarchy.model.text(doc)) };
            sites.push(Site { doc, hit, place });
        }
    }
    sites
}
