//! `append` and `remove` with `@applications`: a view gains or loses that one application, and
//! nothing else in a file changes.

use crate::analysis::section::NameList;
use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::change::prove::Failure;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::recipients::{self, Recipient};
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::not_of_this_step;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::rules::ApplicationEdit;

pub(super) const SECTION: &str = "applications";

pub struct ApplicationContract<'a> {
    scope: StepScope<'a>,
    step: ApplicationEdit,
    /// What each claim names.
    key: Key,
}

impl<'a> ApplicationContract<'a> {
    pub fn new(scope: StepScope<'a>, step: ApplicationEdit) -> ApplicationContract<'a> {
        ApplicationContract { scope, step, key: NameList::Applications.key() }
    }

    fn lists(&self, doc: DocId, name: Name) -> bool {
        self.scope.attempt.before.model[doc].applications.contains(&name)
    }

    /// The positions of the items that go from a document, the last first.
    fn leaving(&self, doc: DocId) -> Vec<usize> {
        let ApplicationEdit::Remove(name) = self.step else { return Vec::new() };
        let model = &self.scope.attempt.before.model;
        let Some(section) = model[doc].section(SECTION) else { return Vec::new() };
        let mut positions = Vec::new();
        for position in model.item_positions(section, &Value::text(name.as_str())) {
            let item = &section.items()[position];
            // The number 80 resembles the name `80`, but is none.
            if item.as_str().is_some() && !self.scope.is_ignored(DocSpan { doc, span: item.span }) {
                positions.insert(0, position);
            }
        }
        positions
    }

    fn has_ignored_section(&self, doc: DocId) -> bool {
        let root = self.scope.attempt.before.model[doc].root.as_ref();
        let span = root.and_then(|root| root.field(SECTION)).map(|entry| entry.key_span);
        self.scope.covers(doc)
            && self.scope.is_ignored(DocSpan { doc, span: span.unwrap_or_default() })
    }

    fn is_missed(&self, recipient: &Recipient<'_>) -> bool {
        let (view, model) = (recipient.before, &self.scope.attempt.after.model);
        let has_it = recipient.after.has_application(model, self.step.name());
        if model[recipient.last_own].is_standalone()
            || view.docs().any(|doc| self.has_ignored_section(doc))
        {
            return false;
        }
        match self.step {
            ApplicationEdit::Add(_) => {
                !has_it
                    && !recipient.is_unused
                    && !view.docs().any(|doc| self.lists(doc, self.step.negated()))
            }
            // A `~` in the root takes out what any class has added.
            ApplicationEdit::Remove(name) => {
                let is_exempt = |doc: DocId| {
                    self.lists(doc, name)
                        && (self.scope.is_excepted(doc)
                            || (self.scope.covers(doc) && !self.must_lose_it(doc)))
                };
                has_it && self.scope.covers(view.root) && !view.docs().any(is_exempt)
            }
        }
    }

    fn must_lose_it(&self, doc: DocId) -> bool {
        !self.scope.attempt.before.model[doc].is_standalone()
            && !self.leaving(doc).is_empty()
            && self.scope.exclusion_of_document(doc, &Captures::default()).is_none()
    }
}

impl Contract for ApplicationContract<'_> {
    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()?;
        pair.require_same_values()?;
        let name = self.step.name();
        let had_it = pair.old_view.has_application(&pair.attempt.before.model, name);
        let has_it = pair.new_view.has_application(&pair.attempt.after.model, name);
        if had_it != has_it && has_it != matches!(self.step, ApplicationEdit::Add(_)) {
            return Err(Mismatch::new(format!("the edit would do the opposite to `{name}`")));
        }
        Ok(())
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in pair.keys.clone() {
            if *key != self.key {
                return Err(not_of_this_step(key));
            }
            let section = Key::parse(SECTION);
            let mut items = pair.expected.get(&section).map_or(&[][..], Value::items).to_vec();
            let leaving = self.leaving(pair.doc);
            for &position in &leaving {
                items.remove(position);
            }
            let negated = Value::text(self.step.negated().as_str());
            let is_negated =
                pair.actual.get(&section).is_some_and(|new| new.items().last() == Some(&negated));
            match self.step {
                ApplicationEdit::Add(name) => items.push(Value::text(name.as_str())),
                ApplicationEdit::Remove(_) if is_negated && !items.contains(&negated) => {
                    items.push(negated)
                }
                ApplicationEdit::Remove(_) => {}
            }
            pair.expected.put(&section, Value::List(items));
            pair.vacate(section.join(&[Segment::Index(0)]));
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let item = |position| Key::parse(SECTION).join(&[Segment::Index(position)]);
        Reshaping {
            removed: self.leaving(doc).into_iter().map(item).collect(),
            ..Reshaping::default()
        }
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        let attempt = self.scope.attempt;
        self.scope.check_claims(|_| Captures::default())?;
        for (doc, _) in attempt.before.documents() {
            if self.must_lose_it(doc)
                && !attempt.is_claimed(doc, &self.key)
                && !attempt.is_excused(doc, &self.key)
            {
                return Err(attempt.missed(doc, &self.key));
            }
        }
        let recipients = recipients::of(&self.scope, &self.key, &Captures::default(), None);
        match recipients.iter().find(|recipient| self.is_missed(recipient)) {
            Some(missed) => Err(attempt.missed(missed.last_own, &self.key)),
            None => Ok(()),
        }
    }
}
