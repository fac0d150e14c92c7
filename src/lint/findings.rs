//! The result of a check: what is left of the findings after the settings and the comments in the
//! files have had their say, in a fixed order.

use std::cmp::Ordering;

use super::diagnostic::{Diagnostic, Remedy};
use super::faults::open;
use super::lints::unread_key;
use super::{BlindSpot, causes, consequences};
use crate::base::severity::Severity;
use crate::base::span::FileId;
use crate::change::Change;
use crate::change::run::RuleNotice;
use crate::model::Model;

#[derive(Default)]
pub struct Findings {
    /// In the order of the report, which is mostly that of their places.
    pub diagnostics: Vec<Diagnostic>,
    /// The file of each further one, which is read-only.
    pub read_only: Vec<FileId>,
    /// How many `--since` holds back.
    pub held_back: usize,
    /// `--since` has not looked for old findings in views that are unchanged.
    pub has_uncounted: bool,
    pub blind_spots: Vec<BlindSpot>,
    /// The parts of rules that match nothing and are probably wrong, or that formulas would not read.
    pub rule_slips: Vec<RuleNotice>,
}

impl Findings {
    pub(super) fn new(model: &Model, found: Vec<Diagnostic>, read_only: &[Diagnostic]) -> Findings {
        let project = &model.setup.project;
        let mut diagnostics = Vec::with_capacity(found.len());
        for mut diagnostic in found {
            let severity = configured_severity(model, &diagnostic);
            let file = &model[diagnostic.place.file];
            if severity == Severity::Off || file.ignores(diagnostic.place.span, diagnostic.rule) {
                continue;
            }
            if project.sets_severity(diagnostic.rule.as_str()) {
                diagnostic.severity = severity;
            }
            diagnostics.push(diagnostic);
        }

        consequences::remove(&mut diagnostics);
        diagnostics.sort_by(report_order);
        diagnostics.dedup_by(|later, earlier| reads_the_same(later, earlier));

        let is_on =
            |diagnostic: &&Diagnostic| configured_severity(model, diagnostic) != Severity::Off;
        let read_only = causes::join(read_only.iter().filter(is_on).cloned().collect());
        let read_only = read_only.iter().map(|diagnostic| diagnostic.place.file).collect();
        Findings { diagnostics, read_only, ..Findings::default() }
    }

    /// Makes one finding of those with one cause. This comes last, since an inline ignore and an
    /// earlier revision are each about one place.
    pub(super) fn joined(mut self, model: &Model) -> Findings {
        consequences::merge_open_into_slips(model, &mut self.diagnostics);
        self.diagnostics = causes::join(self.diagnostics);
        self.diagnostics.sort_by(report_order);
        open::add_help(model, &mut self.diagnostics);
        self
    }
}

fn configured_severity(model: &Model, diagnostic: &Diagnostic) -> Severity {
    model.setup.project.severity(diagnostic.rule.as_str(), diagnostic.severity, true)
}

/// The message breaks ties, so that the order does not depend on which thread came first.
fn report_order(one: &Diagnostic, other: &Diagnostic) -> Ordering {
    unread_key::is_without_hint(one)
        .cmp(&unread_key::is_without_hint(other))
        .then(one.place.file.cmp(&other.place.file))
        .then(one.place.span.start.cmp(&other.place.span.start))
        .then_with(|| one.rule.cmp(&other.rule))
        .then_with(|| one.message.cmp(&other.message))
}

/// Each branch of a template, and each alias of an anchor, can yield the same finding again.
fn reads_the_same(one: &Diagnostic, other: &Diagnostic) -> bool {
    one.place == other.place
        && one.rule == other.rule
        && one.message == other.message
        && one.only_if_new == other.only_if_new
}

/// The safe fixes, as changes for the proof.
pub fn fixes(model: &Model, diagnostics: &[Diagnostic]) -> Vec<Change> {
    let mut changes = Vec::new();
    for diagnostic in diagnostics {
        let is_selected =
            || model.setup.project.select.iter().any(|id| id == diagnostic.rule.as_str());
        match &diagnostic.remedy {
            Remedy::Fix(change) => changes.push(Change::clone(change)),
            Remedy::Removal(change) if is_selected() => changes.push(Change::clone(change)),
            _ => {}
        }
    }
    changes
}
