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
    pub fn of(hierarchy: &Hierarchy, texts: Vec<&str>) -> Option<TextIndex> {
        TextIndex::build(hierarchy, texts, |_, _, _| true)
    }

    /// With only the first value that `holds_text`, which is enough to tell that there is one.
    pub fn of_first_holders(hierarchy: &Hierarchy, texts: Vec<&str>) -> Option<TextIndex> {
        TextIndex::build(hierarchy, texts, |earlier, node, text| {
            earlier.is_empty() && holds_text(node, text)
        })
    }

    fn build(
        hierarchy: &Hierarchy,
        mut texts: Vec<&str>,
        is_wanted: impl Fn(&[TextHolder], &Node, &str) -> bool,
    ) -> Option<TextIndex> {
        texts.sort_unstable();
        texts.dedup();
        let search = AhoCorasick::new(&texts).ok()?;
        let mut holders: Vec<Vec<TextHolder>> = texts.iter().map(|_| Vec::new()).collect();
        for (doc, document) in hierarchy.documents() {
            let mut visit = |key: &[Segment], node: &Node| {
                let Some(spelling) = node.spelling() else { return };
                let hits = search.find_overlapping_iter(&*spelling);
                let mut found: Vec<usize> = hits.map(|hit| hit.pattern().as_usize()).collect();
                found.retain(|&text| is_wanted(&holders[text], node, texts[text]));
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

/// Whether it is a string with the text in it, or another scalar that is spelt as the text.
pub fn holds_text(value: &Node, text: &str) -> bool {
    match value.as_str() {
        Some(string) => string.contains(text),
        None => value.spelling().is_some_and(|spelling| spelling == text),
    }
}
