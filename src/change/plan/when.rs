//! What a step's `when` says of a document. An edit reaches every view that has the document, so
//! they must all agree.

use foldhash::HashMap;

use crate::analysis::conditions::{Conditions, Truth};
use crate::base::key::Captures;
use crate::model::DocKind;
use crate::resolve::{Hierarchy, ViewId};

#[derive(PartialEq, Eq)]
pub enum WhenVerdict {
    Holds,
    Fails,
    /// In this view, a value that `when` asks about is open.
    UnknownIn(ViewId),
    Split {
        holds_in: ViewId,
        fails_in: ViewId,
    },
}

/// Evaluates `when` once for each view.
pub struct WhenCache<'m> {
    hierarchy: &'m Hierarchy,
    conditions: &'m Conditions,
    /// By the keys of the conditions, with their `$n` filled in.
    answers: HashMap<Vec<String>, HashMap<ViewId, Truth>>,
}

impl<'m> WhenCache<'m> {
    pub fn new(hierarchy: &'m Hierarchy, conditions: &'m Conditions) -> WhenCache<'m> {
        WhenCache { hierarchy, conditions, answers: HashMap::default() }
    }

    /// `views` are those that the edit reaches.
    pub fn verdict(&mut self, views: &[ViewId], captures: &Captures) -> WhenVerdict {
        if self.conditions.is_empty() {
            return WhenVerdict::Holds;
        }
        let keys = self.conditions.bound_keys(captures);
        let answers = self.answers.entry(keys).or_default();

        let mut holds_in = None;
        let mut fails_in = None;
        for &id in views {
            let view = &self.hierarchy[id];
            let evaluate = || self.conditions.evaluate(self.hierarchy, view, captures);
            match answers.entry(id).or_insert_with(evaluate) {
                Truth::True => holds_in = holds_in.or(Some(id)),
                Truth::False => fails_in = fails_in.or(Some(id)),
                // A class may leave the value to those that include it.
                Truth::Unknown if view.kind == DocKind::Class => {}
                Truth::Unknown => return WhenVerdict::UnknownIn(id),
            }
        }

        match (holds_in, fails_in) {
            (Some(holds_in), Some(fails_in)) => WhenVerdict::Split { holds_in, fails_in },
            (Some(_), None) => WhenVerdict::Holds,
            (None, _) => WhenVerdict::Fails,
        }
    }
}
