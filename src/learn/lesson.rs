//! The edit that a rule is learnt from, and all that is known about it before the search.

use std::collections::BTreeMap;

use super::counterparts::Counterparts;
use super::details::{self, Detail, DetailKind, DocPart, has_members, is_blank, node_at};
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::model::Model;
use crate::resolve::Hierarchy;
use crate::syntax::yaml::Node;

/// Takes a key, its value and a text. Returns the value with that text in place of each secret.
pub type Mask<'a> = &'a dyn Fn(&Key, &Value, &str) -> Value;

pub struct Lesson<'a> {
    /// The model before the edit.
    pub start: &'a Hierarchy,
    /// The model after it, with the same ids.
    pub target: &'a Model,
    /// The files that differ between the two.
    pub edited: BTreeMap<FileId, Counterparts>,
    pub mask: Mask<'a>,
}

impl Lesson<'_> {
    /// `doc` is in an edited file.
    pub fn counterparts(&self, doc: DocId) -> &Counterparts {
        &self.edited[&self.target.file_of(doc)]
    }

    pub fn cluster_name(&self, doc: DocId) -> Option<&str> {
        Some(&self.counterparts(doc).cluster.as_ref()?.name)
    }

    /// The first document of each counterpart.
    pub fn other_docs(&self, doc: DocId) -> impl Iterator<Item = DocId> {
        self.counterparts(doc).files.iter().copied().map(DocId::first)
    }

    /// What the counterparts of a document have at a key.
    pub fn other_values(&self, doc: DocId, key: &Key) -> Vec<&Node> {
        self.other_docs(doc).filter_map(|other| node_at(&self.start.model, other, key)).collect()
    }

    /// Whether a file is in one of the clusters that the example edits.
    pub fn is_in_example(&self, file: FileId) -> bool {
        let mut clusters = self.edited.values().filter_map(|own| own.cluster.as_ref());
        self.edited.contains_key(&file) || clusters.any(|cluster| cluster.holds(self.start, file))
    }

    pub fn is_secret(&self, key: &Key, value: &Value) -> bool {
        (self.mask)(key, value, "") != *value
    }

    /// What an edited file of `model` lacks to be as in the example.
    pub fn details(&self, model: &Model, file: FileId) -> Vec<Detail> {
        let mut found = details::between(model, self.target, file);
        found.retain(|detail| !self.is_emptied(detail));
        found
    }

    pub fn all_details(&self, model: &Model) -> Vec<Detail> {
        self.edited.keys().flat_map(|&file| self.details(model, file)).collect()
    }

    /// A step takes away the parent that it has emptied, where a person may leave it.
    fn is_emptied(&self, detail: &Detail) -> bool {
        let Some(new) = &detail.new else { return false };
        let is_hollow =
            |node: &Node| is_blank(node) || (node.is_collection() && !has_members(node));
        detail.part == DocPart::Data
            && matches!(detail.kind, DetailKind::Added | DetailKind::Changed)
            && is_hollow(new)
            && detail.old.as_ref().is_none_or(is_hollow)
            && node_at(&self.start.model, detail.doc, &detail.key).is_some_and(has_members)
    }
}
