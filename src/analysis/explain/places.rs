//! Where a layer is written, and by which includes it comes into a view.

use std::fmt;

use foldhash::HashMap;

use crate::base::span::{DocId, DocSpan};
use crate::model::Model;
use crate::resolve::{Via, View};

/// A longer chain keeps only its two ends, each half as long as this.
const LONGEST_CHAIN: usize = 20;

/// It is displayed as `path:line`.
pub struct SourceLine {
    path: String,
    line: usize,
    /// The line describes a derived node, and the definition is that node's.
    is_derived: bool,
}

/// One link in the chain that brings a class into a view.
pub enum Includer {
    ClassMappings,
    Include(SourceLine),
    /// So many links are left out.
    More(usize),
}

pub(super) struct IncludeChains<'m> {
    model: &'m Model,
    ways_in: HashMap<DocId, Via>,
}

impl<'m> IncludeChains<'m> {
    pub fn new(model: &'m Model, view: &View) -> IncludeChains<'m> {
        let ways_in = view.layers.iter().map(|layer| (layer.doc, layer.via)).collect();
        IncludeChains { model, ways_in }
    }

    /// From the view's own file down to the file that includes `doc`.
    pub fn of(&self, mut doc: DocId) -> Vec<Includer> {
        let mut includes = Vec::new();
        while let Some(&Via::Include(place)) = self.ways_in.get(&doc) {
            includes.push(place);
            doc = place.doc;
        }
        includes.reverse();

        let mut chain = Vec::new();
        if self.ways_in.get(&doc) == Some(&Via::Mapping) {
            chain.push(Includer::ClassMappings);
        }
        let link = |place: &DocSpan| Includer::Include(SourceLine::of(self.model, *place));
        if includes.len() <= LONGEST_CHAIN {
            chain.extend(includes.iter().map(link));
            return chain;
        }
        let end = LONGEST_CHAIN / 2;
        chain.extend(includes[..end].iter().map(link));
        chain.push(Includer::More(includes.len() - 2 * end));
        chain.extend(includes[includes.len() - end..].iter().map(link));
        chain
    }
}

impl SourceLine {
    pub(super) fn of(model: &Model, text: DocSpan) -> SourceLine {
        let place = model.place(text);
        SourceLine {
            path: model.shown(place.file),
            line: model.shown_line(place),
            is_derived: model[text.doc].is_derived(),
        }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.path, self.line)?;
        if self.is_derived {
            out.write_str(" (derived node)")?;
        }
        Ok(())
    }
}

impl fmt::Display for Includer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Includer::ClassMappings => out.write_str("class_mappings"),
            Includer::Include(line) => line.fmt(out),
            Includer::More(count) => write!(out, "({count} more)"),
        }
    }
}
