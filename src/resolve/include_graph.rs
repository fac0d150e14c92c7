//! The includes of a model as its outlines show them, without parsing it.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::base::span::DocId;
use crate::model::{Model, outline};

/// Who may include whom, among the nodes, the writable classes and all that those may include.
pub(super) struct IncludeGraph {
    documents: HashSet<DocId>,
    included_by: HashMap<DocId, Vec<DocId>>,
}

impl IncludeGraph {
    pub fn new(model: &Model) -> IncludeGraph {
        let files = model.ids(|file| file.is_node() || (file.is_class() && file.is_writable()));
        let mut documents: HashSet<DocId> = model.derived_nodes().collect();
        documents.extend(files.into_iter().map(DocId::first));
        documents.extend(model.derived_nodes().filter_map(|node| model.master_of(node)));

        let mut included_by: HashMap<DocId, Vec<DocId>> = HashMap::default();
        let mut level: Vec<DocId> = documents.iter().copied().collect();
        while !level.is_empty() {
            let included: Vec<Vec<DocId>> =
                level.par_iter().map(|&doc| outline::possible_includes(model, doc)).collect();
            let mut next_level = Vec::new();
            for (includer, classes) in level.into_iter().zip(included) {
                for class in classes {
                    included_by.entry(class).or_default().push(includer);
                    if documents.insert(class) {
                        next_level.push(class);
                    }
                }
            }
            level = next_level;
        }
        IncludeGraph { documents, included_by }
    }

    /// These documents, and all that may include one of them at any depth.
    pub fn includers_of(&self, mut unvisited: Vec<DocId>) -> HashSet<DocId> {
        let mut found = HashSet::default();
        while let Some(doc) = unvisited.pop() {
            if found.insert(doc)
                && let Some(includers) = self.included_by.get(&doc)
            {
                unvisited.extend(includers);
            }
        }
        found
    }

    /// The documents that pass a test, and all that may include one of them.
    pub fn includers_where(&self, test: impl Fn(DocId) -> bool + Sync) -> HashSet<DocId> {
        self.includers_of(self.documents.par_iter().copied().filter(|doc| test(*doc)).collect())
    }
}
