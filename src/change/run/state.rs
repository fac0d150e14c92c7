//! The model between the steps of a run, and the outcome so far.

use std::collections::BTreeSet;

use super::absent_reader_warning::LostParams;
use super::batch::ProvenEdit;
use super::narrow::{self, KeptChanges, PlannedStep, ProvenChanges};
use super::origins::Origins;
use super::readers::KeyVerdict;
use super::screen::SkippedKeys;
use super::{
    AppliedChange, Options, Outcome, ProvenRoot, ReportedSkip, RuleNotice, UnwantedChange,
};
use super::{Purpose, fallback_warning, net_effects, opened_warning, override_notice, second_run};
use crate::analysis::effects;
use crate::analysis::similar_key::KeyGuesser;
use crate::base::data::Name;
use crate::base::span::DocSpan;
use crate::change::lookups::Lookups;
use crate::change::prove::{Intent, Proof};
use crate::change::{Change, GainedKeys, PathFilter, Plan, Skip, Warning, plan};
use crate::config::Ecosystem;
use crate::model::Model;
use crate::readers::{Formulas, ReaderGap};
use crate::resolve::{Hierarchy, View};
use crate::rules::Rule;

pub struct RunState<'a> {
    start: &'a Hierarchy,
    /// `None` until a step changes something.
    current: Option<Hierarchy>,
    /// Of `hierarchy`.
    lookups: Lookups,
    guesser_at_start: KeyGuesser,
    steps_with_changes: usize,
    origins: Origins<'a>,
    options: Options<'a>,
    outcome: Outcome,
}

/// What one step added to the outcome.
pub struct StepRecord<'a> {
    pub applied: &'a [AppliedChange],
    pub skipped: &'a [ReportedSkip],
    pub gains: GainedKeys,
}

impl<'a> RunState<'a> {
    pub fn new(start: &'a Hierarchy, options: Options<'a>) -> RunState<'a> {
        RunState {
            start,
            current: None,
            lookups: Lookups::default(),
            guesser_at_start: KeyGuesser::default(),
            steps_with_changes: 0,
            origins: Origins::new(&start.model),
            options,
            outcome: Outcome::default(),
        }
    }

    pub fn start(&self) -> &'a Hierarchy {
        self.start
    }

    pub fn purpose(&self) -> Purpose {
        self.options.purpose
    }

    pub fn paths(&self) -> PathFilter<'a> {
        self.options.paths
    }

    pub fn formulas(&self) -> Option<&'a Formulas> {
        self.options.formulas
    }

    /// With the changes of all steps so far.
    pub fn hierarchy(&self) -> &Hierarchy {
        self.current.as_ref().unwrap_or(self.start)
    }

    pub fn lookups(&self) -> &Lookups {
        &self.lookups
    }

    pub fn guesser_at_start(&self) -> &KeyGuesser {
        &self.guesser_at_start
    }

    /// A person is asked about each step by itself. In Commodore and Airship, a step also reaches
    /// keys beside its own.
    pub fn may_batch(&self) -> bool {
        let ecosystem = &self.start.model.reclass().ecosystem;
        matches!(ecosystem, Ecosystem::Reclass | Ecosystem::Kapitan(_))
            && !self.options.one_by_one
            && self.options.ask.is_none()
    }

    /// Where a place of `hierarchy` was at the start.
    pub fn original(&self, place: DocSpan) -> DocSpan {
        self.origins.original(&self.hierarchy().model, place)
    }

    /// Those of all steps so far.
    pub fn skips_mut(&mut self) -> &mut Vec<ReportedSkip> {
        &mut self.outcome.skipped
    }

    /// Applies as much of a plan as is proven. `skipped_keys` are from the rule's earlier steps.
    pub fn apply_plan(
        &mut self,
        rule: Name,
        notice: Option<&str>,
        intent: Intent<'_>,
        mut plan: Plan,
        skipped_keys: &SkippedKeys,
    ) -> StepRecord<'_> {
        let first_applied = self.outcome.applied.len();
        let first_skipped = self.outcome.skipped.len();
        let previous = self.current.take();
        let before = previous.as_ref().unwrap_or(self.start);

        let step = PlannedStep { hierarchy: before, intent, plan: &plan, notice };
        let narrowed = narrow::narrow(step, self.options, skipped_keys);
        self.outcome.declined += narrowed.declined;
        self.outcome.warnings.append(&mut plan.warnings);
        for skip in narrowed.skips {
            self.record_skip(rule, skip, &before.model, before);
        }

        let mut after = None;
        let mut gains = GainedKeys::default();
        if let Some(proven) = narrowed.proven {
            for view in proven.proof.views.iter().filter(|own| !own.second_names.is_empty()) {
                gains.insert(before[view.view].name, view.second_names.clone());
            }
            self.lookups = Lookups::default();
            after = Some(self.record_proven(rule, plan.changes, proven, before));
        }
        self.record_leftovers(intent, before, after.as_ref().unwrap_or(before));
        self.current = after.or(previous);

        StepRecord {
            applied: &self.outcome.applied[first_applied..],
            skipped: &self.outcome.skipped[first_skipped..],
            gains,
        }
    }

    /// Records a step of a batch. The model stays as it is until `take_over`.
    pub fn record_ahead(&mut self, rule: Name, plan: Plan, kept: KeptChanges) -> StepRecord<'_> {
        let first_applied = self.outcome.applied.len();
        let first_skipped = self.outcome.skipped.len();
        let previous = self.current.take();
        let before = previous.as_ref().unwrap_or(self.start);
        self.outcome.warnings.extend(plan.warnings);
        for skip in kept.skips {
            self.record_skip(rule, skip, &before.model, before);
        }

        let mut files = Vec::new();
        for (position, change) in plan.changes.into_iter().enumerate() {
            if kept.positions.binary_search(&position).is_ok() {
                files.push(before.model.file_of(change.place.doc));
                // A batch leaves each view its layers.
                self.record_change(rule, change, before, before);
            }
        }
        #[cfg(test)]
        {
            self.outcome.batched_changes += files.len();
        }
        self.steps_with_changes += usize::from(!files.is_empty());
        self.origins.note_edited(files);
        self.current = previous;
        StepRecord {
            applied: &self.outcome.applied[first_applied..],
            skipped: &self.outcome.skipped[first_skipped..],
            gains: GainedKeys::default(),
        }
    }

    /// Once all steps of the batch are recorded.
    pub fn take_over(&mut self, edit: ProvenEdit) {
        let previous = self.current.take();
        for proof in edit.proofs {
            self.record_proof(proof, previous.as_ref().unwrap_or(self.start));
        }
        self.origins.add_step(edit.offsets);
        self.lookups = Lookups::default();
        self.current = Some(edit.after);
        #[cfg(test)]
        {
            self.outcome.batches += 1;
        }
    }

    /// Returns the hierarchy with the changes made.
    fn record_proven(
        &mut self,
        rule: Name,
        planned: Vec<Change>,
        proven: ProvenChanges,
        before: &Hierarchy,
    ) -> Hierarchy {
        self.outcome.warnings.extend(LostParams::in_proof(before, &proven.proof).warning(&planned));
        for (position, change) in planned.into_iter().enumerate() {
            if proven.positions.binary_search(&position).is_ok() {
                self.record_change(rule, change, before, &proven.after);
            }
        }
        let fallbacks = fallback_warning::in_proof(before, &proven.proof);
        self.outcome.warnings.extend(fallback_warning::of(&proven.after.model, &fallbacks));
        self.outcome.warnings.extend(opened_warning::of(before, &proven.proof));
        self.record_proof(proven.proof, before);
        if self.options.purpose == Purpose::Migration {
            let edited: Vec<_> = proven.offsets.keys().copied().collect();
            if let Some(text) = override_notice::of(&before.model, &proven.after.model, &edited) {
                self.record_notice(rule, &text);
            }
        }

        self.origins.add_step(proven.offsets);
        self.steps_with_changes += 1;
        proven.after
    }

    fn record_change(
        &mut self,
        rule: Name,
        mut change: Change,
        before: &Hierarchy,
        after: &Hierarchy,
    ) {
        let nodes = before.node_names([change.place.doc]);
        let file = before.model.file_of(change.place.doc);
        if nodes.is_empty() && before.model[file].is_class() && !after.is_covered(change.place.doc)
        {
            self.outcome.uncovered.insert(file);
        }
        self.origins.lead_back(&before.model, &mut change);
        self.outcome.applied.push(AppliedChange { rule, change, nodes });
    }

    fn record_proof(&mut self, proof: Proof, before: &Hierarchy) {
        for proven in proof.views {
            let view = &before[proven.view];
            self.outcome.proven.insert(self.root_of(view, &before.model));
            self.outcome.verified.rely_on(&self.start.model, view);
            if proven.keeps_failing {
                self.outcome.failing.insert(view.name);
                continue;
            }
            if view.is_node() {
                self.outcome.failing.remove(&view.name);
            }
            if self.options.purpose == Purpose::Migration && effects::is_consumer(before, view) {
                self.outcome.effects.add(effects::label(before, view), proven.effects);
            }
        }
    }

    fn root_of(&self, view: &View, model: &Model) -> ProvenRoot {
        if view.is_node() {
            return ProvenRoot { kind: view.kind, name: view.name, file: None };
        }
        // An earlier step may have renamed the class.
        let name = self.start.model[view.root].name;
        ProvenRoot { kind: view.kind, name, file: Some(model.file_of(view.root)) }
    }

    /// Some of what a step leaves shows only once its changes are made.
    fn record_leftovers(&mut self, intent: Intent<'_>, before: &Hierarchy, after: &Hierarchy) {
        let Intent::Step { rule, step } = intent else { return };
        let model = &after.model;
        for skip in plan::leftovers(after, step) {
            if self.options.paths.admits(model.file(skip.place.doc)) {
                self.record_skip(rule, skip, model, before);
            }
        }
    }

    /// The place of the skip is in `model`, which is the latest that `origins` knows of.
    fn record_skip(&mut self, rule: Name, mut skip: Skip, model: &Model, before: &Hierarchy) {
        skip.place = self.origins.original(model, skip.place);
        let nodes = before.node_names([skip.place.doc]);
        self.outcome.skipped.push(ReportedSkip { rule, skip, nodes });
    }

    /// For skips that are of no one step. Their places are in the model at the start.
    pub fn record_model_skips(&mut self, rule: Name, skips: Vec<Skip>) {
        for skip in skips {
            self.outcome.skipped.push(ReportedSkip { rule, skip, nodes: Vec::new() });
        }
    }

    pub fn record_readers(&mut self, rule: Name, verdict: KeyVerdict, is_changed: bool) {
        if let Some(reason) = verdict.against_formulas {
            self.outcome.unwanted.push(UnwantedChange { rule, key: verdict.key, reason });
        }
        if !is_changed {
            return;
        }
        self.outcome
            .warnings
            .extend(verdict.warning.map(|message| Warning { message, nodes: Vec::new() }));
        for gap in verdict.gaps {
            // One example is enough for each line that passes a map on.
            let is_known = |known: &ReaderGap| match (known, &gap) {
                (ReaderGap::PassedOn(_, one), ReaderGap::PassedOn(_, other)) => one == other,
                _ => *known == gap,
            };
            if !self.outcome.reader_gaps.iter().any(is_known) {
                self.outcome.reader_gaps.push(gap);
            }
        }
    }

    pub fn record_warnings(&mut self, warnings: Vec<Warning>) {
        self.outcome.warnings.extend(warnings);
    }

    pub fn record_notice(&mut self, rule: Name, text: &str) {
        self.outcome.notices.push(RuleNotice { rule, text: text.to_owned() });
    }

    pub fn record_unmatched(&mut self, rule: Name, text: String) {
        self.outcome.unmatched.push(RuleNotice { rule, text });
    }

    /// A second run would offer the changes that the user has declined, so it shows nothing then.
    pub fn try_second_run(&mut self, rules: &[&Rule]) {
        if let Some(end) = &self.current
            && self.outcome.declined == 0
        {
            self.outcome.warnings.extend(second_run::warning(end, rules, self.options));
        }
    }

    pub fn finish(self) -> Outcome {
        let model = &self.start.model;
        let mut outcome = self.outcome;
        if let Some(end) = &self.current {
            // Steps that undo each other leave a file as it was.
            let changed = outcome.verified.finish(model, end);
            outcome.applied.retain(|applied| {
                changed.binary_search(&model.file_of(applied.change.place.doc)).is_ok()
            });
            if self.options.purpose == Purpose::Migration && self.steps_with_changes > 1 {
                outcome.effects = net_effects::between(self.start, end, &outcome.failing);
            }
        }
        sort_and_drop_repeats(&mut outcome, model);
        outcome
    }
}

/// The branches of a template each ask for the same thing.
fn sort_and_drop_repeats(outcome: &mut Outcome, model: &Model) {
    outcome.applied.sort_by_key(|applied| applied.change.place);
    outcome.applied.dedup_by(|a, b| {
        a.change.place == b.change.place && a.rule == b.rule && a.change.summary == b.change.summary
    });

    outcome.skipped.sort_by_key(|reported| model.place(reported.skip.place));
    outcome.skipped.dedup_by(|a, b| {
        let is_same_place = model.place(a.skip.place) == model.place(b.skip.place);
        // Several steps may each have an edit for one list.
        let are_two_edits = matches!((&a.skip.edit, &b.skip.edit), (Some(a), Some(b)) if a != b);
        let is_same_subject = a.rule == b.rule && a.skip.key == b.skip.key && !are_two_edits;
        is_same_place && (is_same_subject || a.skip.message == b.skip.message)
    });

    let mut seen = BTreeSet::new();
    outcome.warnings.retain(|warning| seen.insert(warning.message.clone()));
}
