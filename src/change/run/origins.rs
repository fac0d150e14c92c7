//! Finds a place of an edited file in the file as it was at the start.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::span::{DocId, DocSpan, FileId, Place, Span};
use crate::model::Model;
use crate::resolve::Hierarchy;

pub struct Origins<'a> {
    start: &'a Model,
    now: &'a Hierarchy,
    /// For each line now, the line at the start, from 0.
    lines: BTreeMap<FileId, Vec<usize>>,
}

impl<'a> Origins<'a> {
    pub fn new(start: &'a Model, now: &'a Hierarchy) -> Origins<'a> {
        Origins { start, now, lines: BTreeMap::new() }
    }

    pub fn back_in(&mut self, at: DocSpan) -> DocSpan {
        let place = self.back(at);
        DocSpan { doc: DocId::first(place.file), span: place.span }
    }

    pub fn back(&mut self, place: DocSpan) -> Place {
        let place = self.now.model.place(place);
        let (old, new) = (self.start.shared(place.file), self.now.model.shared(place.file));
        if Arc::ptr_eq(old, new) {
            return place;
        }
        let lines = self.lines.entry(place.file).or_insert_with(|| {
            let [old, new] =
                [old, new].map(|file| file.text().lines().map(str::trim).collect::<Vec<_>>());
            let ops = similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new);
            ops.iter()
                .flat_map(|op| {
                    (0..op.new_range().len()).map(|at| {
                        op.old_range().start + at.min(op.old_range().len().saturating_sub(1))
                    })
                })
                .collect()
        });
        let line = old
            .lines()
            .span(old.text(), lines.get(self.now.model.line(place) - 1).map_or(1, |line| line + 1));
        let margin = line.of(old.text()).len() - line.of(old.text()).trim_start().len();
        Place { file: place.file, span: Span { start: line.start + margin as u32, end: line.end } }
    }
}
