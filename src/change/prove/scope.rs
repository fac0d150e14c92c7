//! Where a step may edit: ownership, `paths`, `except`, inline ignores and `when`, judged in the
//! model before the edit.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::Failure;
use super::attempt::{Attempt, Claim};
use crate::analysis::conditions::Truth;
use crate::base::data::Name;
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan};
use crate::model::DocKind;
use crate::resolve::ViewId;
use crate::rules::Step;

/// Why a step must leave a place alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exclusion {
    /// The file is read-only or does not parse, or `paths` and `except` leave it out.
    File,
    Ignored,
    Condition,
    /// The key has another value than `from` asks for.
    Value,
}

pub struct StepScope<'a> {
    pub attempt: &'a Attempt<'a>,
    rule: Name,
    step: &'a Step,
    /// Many keys ask one view the same question, so answers are kept by the keys that `when` reads.
    truths: Mutex<HashMap<(ViewId, Vec<String>), Truth>>,
}

impl<'a> StepScope<'a> {
    pub fn new(attempt: &'a Attempt<'a>, rule: Name, step: &'a Step) -> StepScope<'a> {
        StepScope { attempt, rule, step, truths: Mutex::default() }
    }

    /// `None` if the step applies at this place.
    pub fn exclusion(&self, place: DocSpan, captures: &Captures) -> Option<Exclusion> {
        self.exclusion_judged_in(place, self.attempt.before.view_ids(place.doc), captures)
    }

    /// The same for an edit that is made for the sake of these views.
    pub fn exclusion_judged_in(
        &self,
        place: DocSpan,
        views: &[ViewId],
        captures: &Captures,
    ) -> Option<Exclusion> {
        if self.covers(place.doc) && self.is_ignored(place) {
            return Some(Exclusion::Ignored);
        }
        self.document_exclusion_judged_in(place.doc, views, captures)
    }

    /// For an edit that belongs to no line, and so has no inline ignore.
    pub fn exclusion_of_document(&self, doc: DocId, captures: &Captures) -> Option<Exclusion> {
        self.document_exclusion_judged_in(doc, self.attempt.before.view_ids(doc), captures)
    }

    pub fn document_exclusion_judged_in(
        &self,
        doc: DocId,
        views: &[ViewId],
        captures: &Captures,
    ) -> Option<Exclusion> {
        if !self.covers(doc) {
            Some(Exclusion::File)
        } else if !self.holds_for(views, captures) {
            Some(Exclusion::Condition)
        } else {
            None
        }
    }

    pub fn covers(&self, doc: DocId) -> bool {
        self.step.may_edit(&self.attempt.before.model, doc)
    }

    pub fn has_paths_of(&self, other: &StepScope<'_>) -> bool {
        self.step.has_paths_of(other.step)
    }

    pub fn is_ignored(&self, place: DocSpan) -> bool {
        let model = &self.attempt.before.model;
        model.file(place.doc).ignores(place.span, self.rule)
    }

    /// Whether `paths` has the document's own file, and not just its folder.
    pub fn names(&self, doc: DocId) -> bool {
        self.covers(doc) && self.step.names(&self.attempt.before.model, doc)
    }

    pub fn is_excepted(&self, doc: DocId) -> bool {
        let model = &self.attempt.before.model;
        self.step.except.matches(model.file(doc).path().as_str())
    }

    /// For a key that a document lacks, an inline ignore counts at its nearest parent.
    pub fn ignores_key(&self, doc: DocId, key: &Key) -> bool {
        let Some(data) = &self.attempt.before.model[doc].data else { return false };
        let nearest = key.prefixes().rev().find_map(|start| data.entry(start));
        nearest.is_some_and(|entry| self.is_ignored(DocSpan { doc, span: entry.key_span }))
    }

    /// For a step whose planner chooses the documents: each claim is in one that it may choose.
    pub fn check_claims(&self, captures_of: impl Fn(&Key) -> Captures) -> Result<(), Failure> {
        for Claim { doc, key } in self.attempt.claims() {
            let exclusion = if self.ignores_key(doc, &key) {
                Some(Exclusion::Ignored)
            } else {
                self.exclusion_of_document(doc, &captures_of(&key))
            };
            if let Some(exclusion) = exclusion {
                return Err(self.trespass(doc, &key, exclusion));
            }
        }
        Ok(())
    }

    /// Of the views that an edit reaches, one must ask for it and none object.
    fn holds_for(&self, views: &[ViewId], captures: &Captures) -> bool {
        if self.step.when.is_empty() {
            return true;
        }
        views.iter().any(|&view| self.holds_in(view, captures))
            && !views.iter().any(|&view| self.rules_out(view, captures))
    }

    pub fn holds_in(&self, view: ViewId, captures: &Captures) -> bool {
        self.truth(view, captures) == Truth::True
    }

    /// Whether `when` keeps the step from a view. A class that cannot tell has no say.
    pub fn rules_out(&self, view: ViewId, captures: &Captures) -> bool {
        match self.truth(view, captures) {
            Truth::True => false,
            Truth::False => true,
            Truth::Unknown => self.attempt.before[view].kind != DocKind::Class,
        }
    }

    fn truth(&self, view: ViewId, captures: &Captures) -> Truth {
        let when = &self.step.when;
        if when.is_empty() {
            return Truth::True;
        }
        let question = (view, when.bound_keys(captures));
        let truths = || self.truths.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&truth) = truths().get(&question) {
            return truth;
        }
        let before = self.attempt.before;
        let truth = when.evaluate(before, &before[view], captures);
        truths().insert(question, truth);
        truth
    }

    /// The failure for an edit at a place that the step must leave alone.
    pub fn trespass(&self, doc: DocId, key: &Key, exclusion: Exclusion) -> Failure {
        let reason = match exclusion {
            Exclusion::File => "the step may not edit this file",
            Exclusion::Ignored => "an inline ignore keeps the step from this line",
            Exclusion::Value => "the key has another value than `from` asks for",
            Exclusion::Condition => "`when` does not hold for all the views that share this file",
        };
        let file = self.attempt.before.model.file_of(doc);
        Failure { key: Some(key.clone()), ..self.attempt.failure_in(file, reason) }
    }
}
