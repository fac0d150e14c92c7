//! Which names under one top-level key are read, and by which documents.
//!
//! This looks at every reference of a model, so it takes them as the parser has left them and
//! scans no text again.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::base::data::Name;
use crate::base::span::DocId;
use crate::model::Model;
use crate::resolve::Hierarchy;
use crate::syntax::reference::{Piece, ReadPath};

/// How many documents one thread indexes at a time.
const DOCUMENTS_PER_TASK: usize = 256;

pub struct ReadNames {
    parent: Name,
    /// The readers of each name are in ascending order.
    readers: HashMap<Name, Vec<DocId>>,
    computed: Vec<ComputedName>,
}

/// What is known of a name that is put together from references, as in `${a:x_${role}_y}`.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct ComputedName {
    start: String,
    end: String,
}

impl ReadNames {
    /// The names directly under `parent` that the derived nodes and the files of the views read.
    pub fn under(hierarchy: &Hierarchy, parent: Name) -> ReadNames {
        let model = &hierarchy.model;
        let used_files = model.iter().filter(|(id, _)| hierarchy.is_used(*id));
        let mut docs: Vec<DocId> = used_files.map(|(id, _)| DocId::first(id)).collect();
        docs.extend(model.derived_nodes());

        let batches = docs.par_chunks(DOCUMENTS_PER_TASK);
        let indexes: Vec<ReadNames> =
            batches.map(|docs| ReadNames::in_documents(model, docs, parent)).collect();

        let mut all = ReadNames::empty(parent);
        for index in indexes {
            for (name, readers) in index.readers {
                all.readers.entry(name).or_default().extend(readers);
            }
            all.computed.extend(index.computed);
        }
        all.computed.sort();
        all.computed.dedup();
        all
    }

    /// The names that some reference spells out, in no order.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.readers.keys().copied()
    }

    /// The documents with a reference that spells the name out, in ascending order.
    pub fn readers(&self, name: Name) -> &[DocId] {
        self.readers.get(&name).map_or(&[], Vec::as_slice)
    }

    /// Whether a reference spells the name out, or computes one that may come to it.
    pub fn may_read(&self, name: Name) -> bool {
        let text = name.as_str();
        let fits =
            |known: &ComputedName| text.starts_with(&known.start) && text.ends_with(&known.end);
        self.readers.contains_key(&name) || self.computed.iter().any(fits)
    }

    fn empty(parent: Name) -> ReadNames {
        ReadNames { parent, readers: HashMap::default(), computed: Vec::new() }
    }

    fn in_documents(model: &Model, docs: &[DocId], parent: Name) -> ReadNames {
        let delimiter = &model.syntax().delimiter;
        let mut index = ReadNames::empty(parent);
        for &doc in docs {
            model[doc].each_template(&mut |_, template| {
                template.each_read(&mut |read| match read {
                    ReadPath::Fixed(path) => index.add_path(path, doc),
                    ReadPath::Computed(path) => index.add_computed_path(path, doc, delimiter),
                });
            });
        }
        index
    }

    fn add_path(&mut self, path: &[Name], reader: DocId) {
        match path {
            [first, name, ..] if *first == self.parent => {
                self.readers.entry(*name).or_default().push(reader);
            }
            // A reference to the parent itself reads every name.
            [only] if *only == self.parent => self.computed.push(ComputedName::default()),
            _ => {}
        }
    }

    fn add_computed_path(&mut self, path: &[Piece], reader: DocId, delimiter: &str) {
        let Some(Piece::Text(head)) = path.first() else { return };
        let Some(after_parent) = head.strip_prefix(self.parent.as_str()) else { return };
        let Some(start) = after_parent.strip_prefix(delimiter) else { return };

        if let Some((name, _)) = start.split_once(delimiter) {
            self.add_path(&[self.parent, Name::new(name)], reader);
            return;
        }
        let end = match path {
            [_, _, Piece::Text(tail)] => tail.split(delimiter).next().unwrap_or(""),
            _ => "",
        };
        self.computed.push(ComputedName { start: start.to_owned(), end: end.to_owned() });
    }
}
