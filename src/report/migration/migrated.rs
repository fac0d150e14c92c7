//! What a migration did or would do in one model, in words and lines that no longer need the model.

use std::collections::BTreeMap;

use super::files::{ChangedFile, EditKind, changed_files};
use super::proof::ProofSummary;
use crate::analysis::effects::Effect;
use crate::app::{FailedModel, MigratedModel, SecretSources};
use crate::base::data::{Name, Value};
use crate::base::wording;
use crate::change::run::RuleNotice;
use crate::change::{Skip, Warning};
use crate::model::Model;
use crate::report::nodes::count_affected;
use crate::report::unseen::{self, UnseenPart};
use crate::report::{Cleared, Gate, Noun, OutputOptions, error_message};
use crate::syntax::yaml::emit::YAML;

const CHARACTERS_OF_CONTEXT: usize = 45;

#[derive(Default)]
pub struct Migrated {
    pub root: String,
    pub written: bool,
    /// Why the model could not be migrated, or not be written. All that follows is then empty.
    pub error: Option<Cleared<String>>,
    pub files: Vec<ChangedFile>,
    pub skipped: Vec<LocatedSkip>,
    /// How many edits the user said no to.
    pub declined: usize,
    pub warnings: Cleared<Vec<Warning>>,
    /// Each starts with the id of its rule.
    pub notices: Cleared<Vec<String>>,
    /// What of the rules matches nothing, in the same form.
    pub unmatched: Vec<Cleared<String>>,
    pub effects: Cleared<Vec<Effect>>,
    /// What `effects` calls its views.
    pub noun: Noun,
    /// Nodes that the edits reach and that failed before them.
    pub failing: Vec<Name>,
    /// The program that they fail in.
    pub engine: &'static str,
    pub proof: ProofSummary,
    pub unseen: Vec<UnseenPart>,
}

pub struct LocatedSkip {
    pub path: String,
    pub line: usize,
    pub message: Cleared<String>,
}

/// Something that needs a person: a skip, or a model that could not be migrated.
pub struct ManualTask<'a> {
    pub place: String,
    pub message: &'a str,
}

/// The changed files of one cluster.
pub struct ClusterFiles<'a> {
    pub name: &'a str,
    pub files: Vec<&'a ChangedFile>,
}

impl Migrated {
    pub fn new(result: MigratedModel<'_>, options: OutputOptions) -> Migrated {
        let MigratedModel { root, hierarchy, mut outcome, written, unseen, patch_base, secrets } =
            result;
        let model = &hierarchy.model;
        let proof = ProofSummary::new(hierarchy, &outcome);
        let effects = std::mem::take(&mut outcome.effects).finish();
        let gate = Gate::new(SecretSources { effects: &effects, ..secrets }, options);
        Migrated {
            root: root.to_owned(),
            written,
            error: None,
            files: changed_files(model, &outcome, patch_base, &gate),
            skipped: outcome
                .skipped
                .into_iter()
                .map(|left| locate(model, left.skip, &gate))
                .collect(),
            declined: outcome.declined,
            warnings: gate.warnings(outcome.warnings),
            notices: gate.prose(outcome.notices.iter().map(notice_text)),
            unmatched: outcome
                .unmatched
                .iter()
                .map(|own| gate.message(&notice_text(own)))
                .collect(),
            effects: gate.effects(&effects),
            noun: proof.noun(hierarchy),
            failing: outcome.failing.into_iter().collect(),
            engine: model.engine(),
            proof,
            unseen: unseen.iter().map(unseen::describe).collect(),
        }
    }

    pub fn failed(failure: FailedModel, options: OutputOptions) -> Migrated {
        let error = Some(error_message(&failure.error, options));
        Migrated { root: failure.root, error, ..Migrated::default() }
    }

    pub fn needs_person(&self) -> bool {
        self.error.is_some() || !self.skipped.is_empty()
    }

    pub(super) fn has_edits(&self) -> bool {
        !self.files.is_empty()
    }

    pub(super) fn count_changed_nodes(&self) -> usize {
        count_affected(&self.effects)
    }

    pub(super) fn tasks(&self) -> Vec<ManualTask<'_>> {
        let mut tasks = Vec::new();
        if let Some(error) = &self.error {
            tasks.push(ManualTask { place: self.root.clone(), message: error });
        }
        for LocatedSkip { path, line, message } in &self.skipped {
            tasks.push(ManualTask { place: format!("{path}:{line}"), message });
        }
        tasks
    }

    /// In the order of their names.
    pub(super) fn clusters(&self) -> Vec<ClusterFiles<'_>> {
        let mut by_name: BTreeMap<&str, Vec<&ChangedFile>> = BTreeMap::new();
        for file in &self.files {
            by_name.entry(&file.cluster).or_default().push(file);
        }
        by_name.into_iter().map(|(name, files)| ClusterFiles { name, files }).collect()
    }

    /// "22 nodes: `key` becomes `[a, b]`"
    pub(super) fn describe(&self, effect: &Effect) -> String {
        let change = match (&effect.before, &effect.after) {
            (Some(before), Some(after)) => describe_change(before, after),
            (None, Some(after)) => format!("becomes {}", as_code(after)),
            (Some(before), None) => format!("goes (it was {})", as_code(before)),
            (None, None) => "goes".to_owned(),
        };
        format!("{}: `{}` {change}", self.noun.count(effect.nodes.len()), effect.key)
    }
}

impl ClusterFiles<'_> {
    /// One number for each of `EditKind::ALL`.
    pub fn edit_counts(&self) -> [usize; 4] {
        EditKind::ALL.map(|kind| self.files.iter().map(|file| file.count_edits(kind)).sum())
    }
}

fn locate(model: &Model, skip: Skip, gate: &Gate<'_>) -> LocatedSkip {
    let place = model.place(skip.place);
    let message = gate.message(&skip.message);
    LocatedSkip { path: model.shown(place.file), line: model.shown_line(place), message }
}

fn notice_text(notice: &RuleNotice) -> String {
    format!("{}: {}", notice.rule, notice.text)
}

/// Long values are cut, so a long start that both have is left out.
fn describe_change(before: &Value, after: &Value) -> String {
    let (before, after) = (YAML.inline(before), YAML.inline(after));
    let common = before.chars().zip(after.chars()).take_while(|(old, new)| old == new).count();
    let show = |text: &str| {
        if common < 2 * CHARACTERS_OF_CONTEXT {
            return wording::brief(text);
        }
        let rest: String = text.chars().skip(common - CHARACTERS_OF_CONTEXT).collect();
        format!("…{}", wording::brief(&rest))
    };
    format!("changes from `{}` to `{}`", show(&before), show(&after))
}

fn as_code(value: &Value) -> String {
    format!("`{}`", wording::brief(&YAML.inline(value)))
}
