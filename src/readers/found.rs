//! What following some code has found.

use std::collections::BTreeMap;
use std::fmt;

use super::tree::{CodeLine, ReadTree};
use crate::base::data::Name;

#[derive(Default)]
pub struct FoundReads {
    pub tree: ReadTree,
    /// The names that are looked up in a value of unknown origin.
    pub mentions: Vec<(Name, CodeLine)>,
    /// The first doubt about each formula, or else about each file.
    pub doubts: BTreeMap<Name, CodeDoubt>,
}

/// Why some code may read more than was found. It is displayed as a clause.
#[derive(Clone, PartialEq)]
pub struct CodeDoubt {
    pub line: CodeLine,
    pub reason: String,
}

impl fmt::Display for CodeDoubt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.line, self.reason)
    }
}

impl FoundReads {
    pub fn absorb(&mut self, other: FoundReads) {
        self.tree.absorb(other.tree);
        self.mentions.extend(other.mentions);
        for (subject, doubt) in other.doubts {
            self.doubts.entry(subject).or_insert(doubt);
        }
    }
}
