//! After a `move`, a document of a site may lose the keys that the proof of that move let it gain.
//! Its data is the same otherwise. For that, a layer may get actions that delete those keys, with
//! placeholders, and a site may get a replacement, for which the replaced document may get a label.

use std::collections::BTreeSet;

use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan, Span};
use crate::change::GainedKeys;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::{Failure, faults};
use crate::model::Document;
use crate::model::deckhand::{ActionMethod, Header};
use crate::resolve::View;
use crate::rules::Step;
use crate::syntax::yaml::Node;

pub struct SecondNamesContract<'a> {
    pub scope: StepScope<'a>,
    pub step: &'a Step,
    pub gains: &'a GainedKeys,
}

impl SecondNamesContract<'_> {
    fn gains_of(&self, view: Name) -> &[Key] {
        self.gains.get(&view).map_or(&[], Vec::as_slice)
    }

    fn is_ignored(&self, doc: DocId, span: Span) -> bool {
        self.scope.is_ignored(DocSpan { doc, span })
    }

    /// The new documents that take the place of this one in their sites.
    fn new_replacements(&self, doc: DocId) -> impl Iterator<Item = DocId> {
        let attempt = self.scope.attempt;
        let replaced = attempt.before.containing(doc).filter(move |view| view.root == doc);
        let roots = replaced.filter_map(|view| Some(attempt.after.counterpart(view)?.root));
        roots.filter(move |&root| root != doc)
    }

    fn allow_deletions(&self, pair: &mut DocumentPair<'_>, old: &Header, new: &Header) {
        if old.actions.last().is_none_or(|last| self.is_ignored(pair.doc, last.path.span)) {
            return;
        }
        let views = self.scope.attempt.before.containing(pair.doc);
        let gained: BTreeSet<&Key> = views.flat_map(|view| self.gains_of(view.name)).collect();
        let added = || new.actions.iter().skip(old.actions.len());
        let deletes = added().filter(|action| action.method == ActionMethod::Delete);
        let deleted: BTreeSet<&Key> = deletes.filter_map(|action| action.path.key()).collect();
        for key in added().filter_map(|action| action.path.key()) {
            if gained.contains(key) && deleted.contains(key) && pair.old.written(key).is_none() {
                pair.allow_next_item(&old.actions_key);
                pair.disregard(key);
            }
        }
    }

    fn allow_new_label(&self, pair: &mut DocumentPair<'_>, old: &Header, new: &Header) {
        let is_new = |(name, _): &&(Name, Value)| old.labels.get(&[Segment::Name(*name)]).is_none();
        if let Some((name, _)) = new.labels.entries().iter().find(is_new)
            && self.new_replacements(pair.doc).next().is_some()
            && !self.is_ignored(pair.doc, old.name_span)
        {
            pair.disregard(&Key::parse("metadata:labels").child(*name));
        }
    }

    /// The views have shown its data, but only if it stands for a node that the site had.
    fn check_new_document(&self, pair: &DocumentPair<'_>, new: &Header) -> Result<(), String> {
        let attempt = self.scope.attempt;
        let view = attempt.after.own_view(pair.doc).map(|id| &attempt.after[id]);
        let parent = view.and_then(View::layer_before_root);
        let replaced = parent.filter(|&doc| self.new_replacements(doc).any(|own| own == pair.doc));
        let Some(replaced) = replaced else {
            return Err("the new document would not just replace another".to_owned());
        };
        if !new.substitutions.is_empty() {
            return Err("the replacement would have substitutions".to_owned());
        }

        let old = &attempt.before.model[replaced];
        let storage = |document: &Document| {
            let policy = document.written(&Key::parse("metadata:storagePolicy"));
            policy.map_or(Value::text("cleartext"), Node::to_value)
        };
        if storage(old) != storage(pair.new) {
            return Err("the replacement would have another `storagePolicy`".to_owned());
        }
        for (name, value) in new.labels.entries() {
            let old_label = old.written(&Key::parse("metadata:labels").child(*name));
            if old_label.is_none_or(|own| own.to_value() != *value) {
                return Err(format!("the replacement would have a new label `{name}`"));
            }
        }
        Ok(())
    }
}

impl Contract for SecondNamesContract<'_> {
    fn check_view(&self, mut pair: ViewPair<'_>) -> Result<(), Mismatch> {
        for key in self.gains_of(pair.old_view.name) {
            if pair.actual.parameters.get(key).is_none() {
                pair.expected.parameters.take(key);
            }
        }
        // `apply_to_document` judges that.
        pair.disregard(&Key::parse("metadata"));
        faults::check_rearranged(&pair)?;
        pair.require_same_values()
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        match (pair.old.deckhand.as_deref(), pair.new.deckhand.as_deref()) {
            (Some(old), Some(new)) => {
                self.allow_deletions(pair, old, new);
                self.allow_new_label(pair, old, new);
            }
            (None, Some(new)) if pair.old.root.is_none() => {
                self.check_new_document(pair, new)?;
                pair.admit_all();
            }
            _ => {}
        }
        Ok(())
    }

    /// A name that stays is reported, so no edit is missed.
    fn check_coverage(&self) -> Result<(), Failure> {
        let attempt = self.scope.attempt;
        for file in attempt.edited_files() {
            if !self.step.covers(attempt.before.model[file].path().as_str()) {
                return Err(attempt.failure_in(file, "the step may not edit this file"));
            }
        }
        Ok(())
    }
}
