//! Leads a place in an edited file back to the file as it was at the start, which is what the user
//! has before them.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::base::span::{DocId, DocSpan, FileId, Place};
use crate::change::edit::OffsetMap;
use crate::change::{Change, Origin};
use crate::model::Model;

pub struct Origins<'a> {
    start: &'a Model,
    /// One map for each step that edited the file, in order.
    steps: HashMap<FileId, Vec<OffsetMap>>,
}

impl<'a> Origins<'a> {
    pub fn new(start: &'a Model) -> Origins<'a> {
        Origins { start, steps: HashMap::default() }
    }

    pub fn add_step(&mut self, offsets: BTreeMap<FileId, OffsetMap>) {
        for (file, map) in offsets {
            self.steps.entry(file).or_default().push(map);
        }
    }

    /// For the files of a step whose map is to come with those of later ones.
    pub fn note_edited(&mut self, files: Vec<FileId>) {
        for file in files {
            self.steps.entry(file).or_default();
        }
    }

    /// `now` is the model after all steps that were added. A place in an edited file becomes the
    /// whole line that it came from, since its own text may not have been there. The result names
    /// the first document of the file, so that all branches of a template give the same place.
    pub fn original(&self, now: &Model, place: DocSpan) -> DocSpan {
        let Place { file, span } = now.place(place);
        let doc = DocId::first(file);
        let Some(steps) = self.steps.get(&file) else { return DocSpan { doc, span } };

        let mut offset = span.range().start;
        for map in steps.iter().rev() {
            offset = map.original(offset);
        }
        let at_start = &self.start[file];
        DocSpan { doc, span: at_start.without_margin(at_start.line_at(offset)) }
    }

    /// Replaces each place that a change names by its original.
    pub fn lead_back(&self, now: &Model, change: &mut Change) {
        change.place = self.original(now, change.place);
        match &mut change.origin {
            Origin::Inherited { from, chain } => {
                *from = self.original(now, *from);
                for include in chain {
                    *include = self.original(now, *include);
                }
            }
            Origin::Rewritten | Origin::Added | Origin::Inferred => {}
        }
    }
}
