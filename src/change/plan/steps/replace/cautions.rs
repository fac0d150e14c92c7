//! What `replace` does inside tags that no proof can judge, for a reviewer to look at.

use std::collections::BTreeSet;

use super::matcher::MatchKind;
use crate::analysis::quotation;
use crate::base::key::{Captures, Key};
use crate::base::span::DocSpan;
use crate::base::wording;
use crate::change::plan::Planner;
use crate::rules::Replace;

const PLACES_NAMED: usize = 3;

/// Each place is `path:line`.
#[derive(Default)]
pub struct Cautions {
    outer_names: BTreeSet<String>,
    parts_of_words: BTreeSet<String>,
}

impl Cautions {
    pub fn note(&mut self, planner: &mut Planner<'_>, place: DocSpan, kind: MatchKind) {
        let places = match kind {
            MatchKind::OuterName => &mut self.outer_names,
            MatchKind::PartOfWord => &mut self.parts_of_words,
            MatchKind::InText | MatchKind::InTag | MatchKind::Doubtful(_) => return,
        };
        if planner.may_edit(place.doc) && planner.is_in_scope(place, &Captures::default()) {
            places.insert(planner.model().locate_in(place));
        }
    }

    pub fn warn(self, planner: &mut Planner<'_>, step: &Replace) {
        let old = quotation::text(&Key::default(), &step.text);
        let some_of = |places| wording::some_of(&Vec::from_iter(places), PLACES_NAMED);
        if !self.outer_names.is_empty() && planner.has_changes_under_paths() {
            let message = format!(
                "`{old}` is renamed in tags that read it from elsewhere: {}. `replace` renames no \
                 key, so rename it where it comes from too, with `move` if that is a document.",
                some_of(self.outer_names)
            );
            planner.warn(message, Vec::new());
        }
        if !self.parts_of_words.is_empty() {
            let message = format!(
                "`{old}` stays where it is only a part of a word in a tag's string: {}",
                some_of(self.parts_of_words)
            );
            planner.warn(message, Vec::new());
        }
    }
}
