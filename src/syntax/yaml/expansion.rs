//! Counts how large a text is with its aliases expanded, and refuses it past the limits.

use crate::base::limits;
use crate::base::span::{Problem, Span};

/// What a node adds to a text each time that an alias repeats it.
#[derive(Clone, Copy)]
pub struct NodeWeight {
    values: u64,
    bytes: u64,
    height: usize,
}

/// The size so far, with aliases expanded.
#[derive(Clone, Copy, Default)]
pub struct Expansion {
    values: u64,
    bytes: u64,
    /// The share of `values` that aliases added.
    aliased: u64,
    /// The deepest level since the innermost open anchor began.
    deepest: usize,
}

impl Expansion {
    pub fn add_value(&mut self, depth: usize, span: Span) -> Result<(), Problem> {
        self.values += 1;
        self.check(depth, span)
    }

    pub fn add_text(&mut self, text: &str) {
        self.bytes += text.len() as u64;
    }

    pub fn add_alias(
        &mut self,
        weight: NodeWeight,
        depth: usize,
        span: Span,
    ) -> Result<(), Problem> {
        self.values += weight.values;
        self.aliased += weight.values;
        self.bytes += weight.bytes;
        self.check(depth + weight.height, span)
    }

    /// Starts to weigh an anchored node, and returns the state that `end_anchor` needs.
    pub fn start_anchor(&mut self) -> Expansion {
        let before = *self;
        self.deepest = 0;
        before
    }

    pub fn end_anchor(&mut self, before: Expansion, depth: usize) -> NodeWeight {
        let weight = NodeWeight {
            values: self.values - before.values,
            bytes: self.bytes - before.bytes,
            height: self.deepest - depth,
        };
        self.deepest = self.deepest.max(before.deepest);
        weight
    }

    fn check(&mut self, depth: usize, span: Span) -> Result<(), Problem> {
        self.deepest = self.deepest.max(depth);
        if depth > limits::NESTING {
            Err(past_limit(span, "nesting", limits::NESTING as u64, "levels"))
        } else if self.aliased > limits::ALIAS_VALUES {
            Err(past_limit(span, "alias expansion", limits::ALIAS_VALUES, "values"))
        } else if self.bytes > limits::VIEW_TEXT_BYTES {
            Err(past_limit(span, "alias expansion", limits::VIEW_TEXT_BYTES >> 20, "MiB"))
        } else if self.values > limits::FILE_VALUES {
            Err(past_limit(span, "the file", limits::FILE_VALUES, "values"))
        } else {
            Ok(())
        }
    }
}

#[cold]
fn past_limit(span: Span, what: &str, limit: u64, unit: &str) -> Problem {
    Problem::new(span, format!("{what} is past the limit of {limit} {unit}"))
}
