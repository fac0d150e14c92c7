//! The values that hold each of many texts, found in one pass over the model.

use aho_corasick::AhoCorasick;
use foldhash::HashMap;

use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::resolve::Hierarchy;
use crate::syntax::yaml::Node;

pub struct TextIndex(HashMap<String, Vec<TextHolder>>);

/// A string, or another scalar whose spelling has the text.
pub struct TextHolder {
    pub doc: DocId,
    /// As it is written.
    pub key: Key,
    pub node: Node,
}

impl TextIndex {
    /// `None` if the texts are more than a search can hold.
    pub fn of(hierarchy: &Hierarchy, mut texts: Vec<&str>) -> Option<TextIndex> {
        texts.sort_unstable();
        texts.dedup();
        let search = AhoCorasick::new(&texts).ok()?;
        let mut holders: Vec<Vec<TextHolder>> = texts.iter().map(|_| Vec::new()).collect();
        for (doc, document) in hierarchy.documents() {
            let mut visit = |key: &[Segment], node: &Node| {
                let Some(spelling) = node.spelling() else { return };
                let hits = search.find_overlapping_iter(&*spelling);
                let mut found: Vec<usize> = hits.map(|hit| hit.pattern().as_usize()).collect();
                found.sort_unstable();
                found.dedup();
                for text in found {
                    holders[text].push(TextHolder {
                        doc,
                        key: Key(key.to_vec()),
                        node: node.clone(),
                    });
                }
            };
            if let Some(data) = &document.data {
                data.walk(&mut Vec::new(), &mut visit);
            }
        }
        Some(TextIndex(texts.into_iter().map(str::to_owned).zip(holders).collect()))
    }

    /// In the order of the documents. `None` for a text that was not searched for.
    pub fn holders_of(&self, text: &str) -> Option<&[TextHolder]> {
        self.0.get(text).map(Vec::as_slice)
    }
}
