//! The text of a learnt rule, and what the user should know before running it.

use std::collections::BTreeSet;

use super::lesson::Lesson;
use super::{Omission, Rehearsal, omission, particular, rule_text, sample, trial};
use crate::base::data::{self, Difference, Name, Value};
use crate::base::error::Result;
use crate::base::span::{DocId, FileId};
use crate::base::wording;
use crate::change::run::{LocatedMessage, Options};
use crate::model::Model;
use crate::syntax::yaml::Node;

const CLUSTERS_NAMED: usize = 3;

/// Paths start at the working folder.
#[derive(Default)]
pub struct LearntRule {
    pub id: String,
    pub text: String,
    pub steps: usize,
    pub has_test: bool,
    /// Like the notices, they quote no value.
    pub warnings: Vec<LocatedMessage>,
    pub notices: Vec<LocatedMessage>,
    /// How many edited files get the example's data.
    pub matching_files: usize,
    /// Those that get another layout or other comments.
    pub other_layout: Vec<String>,
    /// What the rule changes besides the edited files. Some of that may be in the example's clusters.
    pub more_files: usize,
    pub more_nodes: usize,
    pub more_in_example: Vec<String>,
    /// How many places a migration would leave to a person.
    pub skipped: usize,
    /// With the edit in place, the rule leaves the edited files alone.
    pub can_follow_edit: bool,
}

pub(super) fn of(
    lesson: &Lesson<'_>,
    id: Name,
    rehearsal: &Rehearsal<'_>,
    options: Options<'_>,
    omissions: &mut Vec<Omission>,
) -> Result<LearntRule> {
    let Rehearsal { search, rule, outcome, end, left } = rehearsal;
    let mut learnt = LearntRule {
        id: id.to_string(),
        steps: search.steps.len(),
        skipped: outcome.skipped.len(),
        ..LearntRule::default()
    };
    learnt.write(lesson, id, rehearsal);
    for &file in lesson.edited.keys() {
        if !left.iter().any(|detail| detail.doc.file() == Some(file)) {
            omissions.extend(learnt.compare(lesson.target, end, file));
        }
    }
    learnt.note_lacking_counterparts(lesson, rehearsal);

    let start = lesson.start;
    let mut more: Vec<FileId> = outcome.verified.files().iter().map(|file| file.id).collect();
    more.retain(|file| !lesson.edited.contains_key(file));
    let reached =
        BTreeSet::from_iter(start.node_names(lesson.edited.keys().copied().map(DocId::first)));
    let nodes = start.node_names(more.iter().copied().map(DocId::first));
    learnt.more_nodes = nodes.iter().filter(|node| !reached.contains(node)).count();
    learnt.more_files = more.len();
    more.retain(|&file| lesson.is_in_example(file));
    learnt.more_in_example = more.into_iter().map(|file| start.model.shown(file)).collect();

    let on_edited = trial::migrate(&search.edited, rule, options)?;
    let changed = on_edited.verified.files().iter().map(|file| file.id);
    let skipped = on_edited
        .skipped
        .iter()
        .map(|reported| search.edited.model.file_of(reported.skip.place.doc));
    learnt.can_follow_edit = !changed.chain(skipped).any(|file| lesson.edited.contains_key(&file));
    Ok(learnt)
}

impl LearntRule {
    fn write(&mut self, lesson: &Lesson<'_>, id: Name, rehearsal: &Rehearsal<'_>) {
        let steps = &rehearsal.search.steps;
        let edit = lesson.all_details(&lesson.start.model);
        self.text = rule_text::head(id, steps);
        for step in steps {
            let cautions = particular::cautions(lesson, step, &edit);
            self.text += &rule_text::step(lesson, step, &cautions);
            let shown =
                step.details.iter().find(|detail| detail.new.is_some()).or(step.details.first());
            let location =
                shown.map(|detail| omission::location(lesson.target, detail)).unwrap_or_default();
            for message in cautions {
                self.warnings.push(LocatedMessage { location: location.clone(), message });
            }
        }
        if let Some(test) = sample::test_for(lesson, steps, &rehearsal.rule, &rehearsal.end) {
            self.text += &rule_text::test(&test);
            self.has_test = true;
        }
    }

    /// For a file in which no detail is left. Returns the keys that the edit leaves empty.
    fn compare(&mut self, target: &Model, end: &Model, file: FileId) -> Vec<Omission> {
        let mut differences = Vec::new();
        for doc in target.documents(file) {
            let [got, wanted] = [end, target].map(|model| {
                model[doc].data.as_ref().map_or(Value::Map(Vec::new()), Node::to_value)
            });
            differences.extend(data::differences(&got, &wanted));
        }
        if differences.is_empty() && end[file].text() != target[file].text() {
            self.other_layout.push(target.shown(file));
        }

        let mut emptied = Vec::new();
        for Difference { key, after, .. } in differences {
            let Some(value) = after else { continue };
            let location = target.shown(file);
            if is_empty(&value) {
                let what = format!("your edit leaves `{key}` empty");
                let reason = "a step takes such a key away, or leaves `[]`; write it that way, and learn again".to_owned();
                emptied.push(Omission { location, what, reason });
            } else {
                let message = format!(
                    "the rule spells the key `{key}` differently, which is the same to reclass"
                );
                self.notices.push(LocatedMessage { location, message });
            }
        }
        if emptied.is_empty() {
            self.matching_files += 1;
        }
        emptied
    }

    fn note_lacking_counterparts(&mut self, lesson: &Lesson<'_>, rehearsal: &Rehearsal<'_>) {
        let limited =
            rehearsal.search.steps.iter().filter(|step| !step.draft.is_move() && !step.is_narrowed);
        let files: BTreeSet<FileId> =
            limited.flat_map(|step| &step.details).filter_map(|detail| detail.doc.file()).collect();
        for file in files {
            let lacking = &lesson.counterparts(DocId::first(file)).lacking;
            if !lacking.is_empty() {
                let clusters = wording::some_of(lacking, CLUSTERS_NAMED);
                let message = format!(
                    "the steps for this file pass over the clusters that have none like it: {clusters}"
                );
                self.notices.push(LocatedMessage { location: lesson.target.shown(file), message });
            }
        }
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Scalar(_) => *value == Value::NULL,
        Value::List(items) => items.is_empty(),
        Value::Map(entries) => entries.iter().all(|(_, member)| is_empty(member)),
    }
}
