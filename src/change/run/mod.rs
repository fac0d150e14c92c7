//! Takes rules through plan, edit and proof, one step after another, all in memory.

mod groups;
mod origins;
mod outcome;
mod settle;
mod verified;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use origins::Origins;
pub use outcome::{AppliedChange, Outcome, ProvenRoot, ReportedSkip, RuleNotice};
use rayon::prelude::*;
use settle::{Settled, Settler};
pub use verified::{Rewritten, Verified};

use crate::analysis::effects::{self, Effects, ResolvedView};
use crate::analysis::secret;
use crate::base::data::Name;
use crate::base::fault::Fault;
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan, FileId};
use crate::base::wording;
use crate::change::prove::{Fallback, Intent, Proof};
use crate::change::{Blocking, Certainty, Change, Origin, PathFilter, Plan, Skip, Warning, plan};

use crate::model::{Flaw, Model};
use crate::resolve::Hierarchy;
use crate::rules::{Rule, Step};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Only the files that it admits are edited.
    pub paths: PathFilter<'a>,
    /// Asked about each group of proven edits.
    pub ask: Option<&'a (dyn Fn(&Proposal<'_>) -> bool + Sync)>,
    /// Whether to work out what nodes get differently.
    pub effects: bool,
}

pub struct Proposal<'a> {
    pub before: &'a Model,
    pub after: &'a Model,
    pub changes: Vec<&'a Change>,
}

pub fn run(start: &Hierarchy, rules: &[&Rule], options: Options<'_>) -> Outcome {
    let mut barred = Barred::default();
    loop {
        let mut run = Run::new(start, options);
        let known = barred.len();
        rules.iter().for_each(|rule| run.apply(rule, &mut barred));
        if barred.len() == known {
            if let Some(rule) = rules.iter().find(|rule| rule.edits()) {
                run.skip_broken_files(rule.id);
            }
            return run.finish();
        }
    }
}

/// Changes that a rule must not make, with the reason: a later step of it cannot carry their result
/// on, and the half-way state may be one that nothing reads.
type Barred = HashMap<(Name, FileId, Key), String>;

/// Makes changes that must leave every view as it is.
pub fn apply_fixes(start: &Hierarchy, changes: Vec<Change>) -> Outcome {
    let mut run = Run::new(start, Options::default());
    run.carry_out(Name::new("fix"), None, Plan { changes, ..Plan::default() }, 0);
    run.finish()
}

struct Run<'a> {
    start: &'a Hierarchy,
    current: Option<Hierarchy>,
    options: Options<'a>,
    outcome: Outcome,
    steps_with_edits: usize,
}

impl<'a> Run<'a> {
    fn new(start: &'a Hierarchy, options: Options<'a>) -> Run<'a> {
        Run { start, current: None, options, outcome: Outcome::default(), steps_with_edits: 0 }
    }

    fn hierarchy(&self) -> &Hierarchy {
        self.current.as_ref().unwrap_or(self.start)
    }

    fn apply(&mut self, rule: &Rule, barred: &mut Barred) {
        let (first_skip, first_edit) = (self.outcome.skipped.len(), self.outcome.applied.len());
        // Where the rule's moves have put keys, and where each came from.
        let mut arrivals: HashMap<(FileId, Key), Key> = HashMap::default();
        for step in &rule.steps {
            let mut plan = plan::plan(self.hierarchy(), rule.id, step);
            for Change { place, key, .. } in &plan.changes {
                if let Some(reason) =
                    barred.get(&(rule.id, self.hierarchy().model.file_of(place.doc), key.clone()))
                {
                    let message = format!(
                        "`{key}` is left as it is, because the rule could not be finished: {reason}"
                    );
                    plan.skips.push(Skip {
                        place: *place,

                        key: key.clone(),
                        message,
                        blocking: Blocking::RelatedChanges,
                        certainty: Certainty::Certain,
                    });
                }
            }
            let (skips, edits) = (self.outcome.skipped.len(), self.outcome.applied.len());
            let destinations = std::mem::take(&mut plan.destinations);
            self.carry_out(rule.id, Some(step), plan, first_skip);
            for ReportedSkip { skip, .. } in &self.outcome.skipped[skips..] {
                let file = self.start.model.file_of(skip.place.doc);
                if let Some(from) = arrivals.get(&(file, skip.key.clone())) {
                    barred.entry((rule.id, file, from.clone())).or_insert(skip.message.clone());
                }
            }
            for AppliedChange { change, .. } in &self.outcome.applied[edits..] {
                if let Some(to) = destinations.get(&change.key) {
                    let file = self.start.model.file_of(change.place.doc);
                    arrivals.insert((file, to.clone()), change.key.clone());
                }
            }
        }
        if let Some(text) = &rule.notice
            && self.outcome.applied.len() > first_edit
        {
            self.outcome.notices.push(RuleNotice { rule: rule.id, text: text.clone() });
        }
    }

    /// The skips from `first_skip` on are those of the rule's earlier steps.
    fn carry_out(&mut self, rule: Name, step: Option<&Step>, plan: Plan, first_skip: usize) {
        let hierarchy = self.current.as_ref().unwrap_or(self.start);
        let earlier: Vec<(FileId, Key)> = self.outcome.skipped[first_skip..]
            .iter()
            .map(|reported| &reported.skip)
            .filter(|skip| skip.certainty == Certainty::Certain)
            .map(|skip| (self.start.model.file_of(skip.place.doc), skip.key.clone()))
            .collect();
        let Settled { after, made, mut skipped, declined, proof } = Settler::new(
            hierarchy,
            step.map_or(Intent::Fix, |step| Intent::Step { rule, step }),
            &plan,
            self.options,
        )
        .settle(&earlier);
        let mut origins = Origins::new(&self.start.model, hierarchy);
        let outcome = &mut self.outcome;
        for change in made.iter().map(|&at| &plan.changes[at]) {
            let origin = match &change.origin {
                Origin::Inherited { from, chain } => Origin::Inherited {
                    from: origins.back_in(*from),
                    chain: chain.iter().map(|place| origins.back_in(*place)).collect(),
                },
                other => other.clone(),
            };
            let (place, nodes) =
                (origins.back(change.place), hierarchy.node_names([change.place.doc]));
            outcome.uncovered.extend(
                (nodes.is_empty() && hierarchy.model[place.file].is_class()).then_some(place.file),
            );
            let place = DocSpan { doc: DocId::first(place.file), span: place.span };
            outcome.applied.push(AppliedChange {
                rule,
                change: Change { place, origin, ..change.clone() },
                nodes,
            });
        }
        let leftovers = step
            .map(|step| plan::leftovers(after.as_ref().unwrap_or(hierarchy), step))
            .unwrap_or_default();
        skipped.iter_mut().for_each(|hold| hold.place = origins.back_in(hold.place));
        let mut origins = Origins::new(&self.start.model, after.as_ref().unwrap_or(hierarchy));
        let leftovers = leftovers.into_iter().filter(|hold| {
            self.options.paths.admits(&hierarchy.model[hierarchy.model.file_of(hold.place.doc)])
        });
        for hold in skipped
            .into_iter()
            .chain(leftovers.map(|hold| Skip { place: origins.back_in(hold.place), ..hold }))
        {
            let nodes = hierarchy.node_names([hold.place.doc]);
            outcome.skipped.push(ReportedSkip { rule, skip: hold, nodes });
        }
        outcome.declined += declined;
        outcome.warnings.extend(plan.warnings.iter().cloned());
        if let Some(after) = after {
            outcome.warnings.extend(fallback_warning(hierarchy, &after, &proof));
            self.steps_with_edits += 1;
            self.record(proof);
            self.current = Some(after);
        }
    }

    fn record(&mut self, proof: Proof) {
        let (hierarchy, outcome) = (self.current.as_ref().unwrap_or(self.start), &mut self.outcome);
        for proven in proof.views {
            let view = &hierarchy[proven.view];
            let name = if view.is_node() { view.name } else { self.start.model[view.root].name };
            outcome.proven.insert(ProvenRoot {
                kind: view.kind,
                name,
                file: (!view.is_node()).then(|| hierarchy.model.file_of(view.root)),
            });
            outcome.verified.rely_on(&self.start.model, view);
            if proven.failed_before {
                outcome.failing.insert(view.name);
            } else if self.options.effects && effects::is_consumer(hierarchy, view) {
                outcome.effects.add(effects::label(hierarchy, view), proven.effects);
            }
        }
    }

    /// What a file that does not parse needs is unknown, so a person must look.
    fn skip_broken_files(&mut self, rule: Name) {
        let hierarchy = self.start;
        for (id, file) in hierarchy.model.iter().filter(|(id, file)| {
            file.is_writable() && hierarchy.is_used(*id) && self.options.paths.admits(file)
        }) {
            if let Some(Flaw { span, cause }) = file.parse_error() {
                let place = DocSpan { doc: DocId::first(id), span: *span };
                let message = format!(
                    "this file is left alone: {}",
                    Fault::new(DocSpan::start_of(DocId::first(id)), cause.clone()).message()
                );
                self.outcome.skipped.push(ReportedSkip {
                    rule,
                    skip: Skip {
                        place,
                        key: Key::default(),
                        message,
                        blocking: Blocking::Nothing,
                        certainty: Certainty::Possible,
                    },
                    nodes: Vec::new(),
                });
            }
        }
        for fault in hierarchy.model.faults().iter().filter(|fault| {
            self.options.paths.admits(&hierarchy.model[hierarchy.model.file_of(fault.place.doc)])
        }) {
            let message = format!("reclass cannot open this model: {}", fault.message());
            self.outcome.skipped.push(ReportedSkip {
                rule,
                skip: Skip {
                    place: fault.place,
                    key: Key::default(),
                    message,
                    blocking: Blocking::Nothing,
                    certainty: Certainty::Possible,
                },
                nodes: Vec::new(),
            });
        }
    }

    fn finish(mut self) -> Outcome {
        let (start, outcome) = (self.start, &mut self.outcome);
        if let Some(end) = &self.current {
            let changed = outcome.verified.finish(&start.model, &end.model);
            outcome.applied.retain(|edit| {
                changed.binary_search(&start.model.file_of(edit.change.place.doc)).is_ok()
            });
            // Each proof saw one step; what counts for a node is where it ends up.
            if self.steps_with_edits > 1 && self.options.effects {
                let views =
                    crate::resolve::affected_views(start, end).into_par_iter().map(|at| &start[at]);
                let views = views.filter(|view| {
                    effects::is_consumer(start, view) && !outcome.failing.contains(&view.name)
                });
                let differences: Vec<_> = views
                    .filter_map(|view| {
                        let other = end.counterpart(view)?;
                        Some((
                            effects::label(start, view),
                            effects::between(
                                ResolvedView { model: &start.model, view, resolved: &start.resolve(view) },
                                ResolvedView { model: &end.model, view: other, resolved: &end.resolve(other) },
                            ),
                        ))
                    })
                    .collect();
                outcome.effects = Effects::default();
                differences
                    .into_iter()
                    .for_each(|(node, differences)| outcome.effects.add(node, differences));
            }
        }
        // The branches of a template each ask for the same thing.
        outcome.applied.sort_by_key(|edit| edit.change.place);
        outcome.applied.dedup_by(|a, b| {
            (a.change.place, a.rule, &a.change.summary)
                == (b.change.place, b.rule, &b.change.summary)
        });
        outcome.skipped.sort_by_key(|own| start.model.place(own.skip.place));
        outcome.skipped.dedup_by(|a, b| {
            a.skip.place == b.skip.place
                && (a.skip.message == b.skip.message
                    || (a.rule, &a.skip.key) == (b.rule, &b.skip.key))
        });
        let mut seen = BTreeSet::new();
        outcome.warnings.retain(|warning| seen.insert(warning.message.clone()));
        self.outcome
    }
}

/// One warning for all the old keys whose value in force changes.
fn fallback_warning(hierarchy: &Hierarchy, edited: &Hierarchy, proof: &Proof) -> Option<Warning> {
    let (mut places, mut nodes): (BTreeMap<String, BTreeSet<String>>, Vec<Name>) =
        Default::default();
    for proven in proof.views.iter().filter(|proven| !proven.fallbacks.is_empty()) {
        let view = &hierarchy[proven.view];
        nodes.extend(view.is_node().then_some(view.name));
        for Fallback { key, source, before, after } in &proven.fallbacks {
            let name = key.last().map(ToString::to_string).unwrap_or_default();
            let (old, new) = (secret::show(key, Some(before)), secret::spell(key, after));
            places
                .entry(format!("`{name}: {new}` comes back into force in place of {old}"))
                .or_default()
                .insert(edited.model.locate_in(*source));
        }
    }
    let sentence = |(what, places): (&String, &BTreeSet<String>)| {
        format!("{what}, from {}", wording::some_of(&places.iter().collect::<Vec<_>>(), 6))
    };
    let sentences: Vec<String> = places.iter().map(sentence).collect();
    let message = format!(
        "{}. It stays so until the old key goes from there too.",
        wording::some_of(&sentences, 6)
    );
    (!places.is_empty()).then_some(Warning { message, nodes })
}
