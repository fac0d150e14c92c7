//! Limits steps that would also change files of the example that the edit has left alone.

use std::collections::{BTreeMap, BTreeSet};

use glob::Pattern;

use super::counterparts::PLACEHOLDER;
use super::draft::StepDraft;
use super::goals::{Goal, Situation, Way};
use super::trial::Trial;
use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, FileId};
use crate::resolve::Hierarchy;

/// The most general first.
pub fn narrower_ways(situation: &Situation<'_>, goal: &Goal, way: &Way, trial: &Trial) -> Vec<Way> {
    let model = &situation.current.model;
    let globs = |files: &BTreeSet<FileId>| -> Vec<String> {
        files.iter().map(|&file| Pattern::escape(model[file].path().as_str())).collect()
    };
    let each = |change: &dyn Fn(StepDraft) -> StepDraft| way.iter().cloned().map(change).collect();
    let is_move = way.iter().all(StepDraft::is_move);

    let mut ways: Vec<Way> = Vec::new();
    let is_free = !is_move && way.iter().all(|step| step.field("when").is_none());
    if is_free && let Some(condition) = condition(situation, trial) {
        ways.push(each(&|step| step.with("when", condition.clone())));
    }
    if is_move || trial.right.len() > trial.wrong.len() {
        ways.push(each(&|step| StepDraft { except: globs(&trial.wrong), ..step }));
    }
    if is_move {
        return ways;
    }
    let Some(doc) = goal.details.first().map(|detail| detail.doc) else { return ways };
    if trial.right.len() > 1 && !way.iter().any(|step| step.body().contains(PLACEHOLDER)) {
        ways.push(each(&|step| StepDraft { paths: globs(&trial.right), ..step }));
    }
    let name = situation.lesson.cluster_name(doc).unwrap_or(PLACEHOLDER);
    let paths = globs(&BTreeSet::from([model.file_of(doc)]));
    ways.push(each(&|step| StepDraft {
        paths: paths.clone(),
        ..step.with_texts(&|text| text.replace(PLACEHOLDER, name))
    }));
    ways
}

/// The value that the right files share and the wrong ones lack, if there is just one.
fn condition(situation: &Situation<'_>, trial: &Trial) -> Option<Value> {
    let hierarchy = situation.current;
    let first = *trial.right.first()?;
    let mut shared = scalars(hierarchy, first);
    for &file in &trial.right {
        let own = scalars(hierarchy, file);
        shared.retain(|key, value| own.get(key) == Some(value));
    }
    for &file in &trial.wrong {
        let own = scalars(hierarchy, file);
        shared.retain(|key, value| own.get(key) != Some(value));
    }
    let counterparts = situation.lesson.counterparts(DocId::first(first));
    shared.retain(|key, value| {
        let is_edited = situation.details.iter().any(|detail| detail.key == *key);
        let names_cluster =
            value.as_str().is_some_and(|text| counterparts.generalise(text) != text);
        !is_edited && !names_cluster && !situation.lesson.is_secret(key, value)
    });
    // What no other cluster has is the example's own, and tells nothing about the others.
    let others: Vec<_> =
        counterparts.files.iter().map(|&file| scalars(situation.lesson.start, file)).collect();
    shared.retain(|key, value| others.iter().any(|other| other.get(key) == Some(value)));
    if shared.len() > 1 {
        return None;
    }
    let (key, value) = shared.pop_first()?;
    Some(Value::map([(key.as_pattern_text().as_str(), value)]))
}

/// Those that the layers of a file's view spell out, outside lists.
fn scalars(hierarchy: &Hierarchy, file: FileId) -> BTreeMap<Key, Value> {
    let mut found = BTreeMap::new();
    let view = hierarchy.own_view(DocId::first(file));
    for doc in view.iter().flat_map(|&view| hierarchy[view].docs()) {
        let Some(data) = &hierarchy.model[doc].data else { continue };
        data.walk(&mut Vec::new(), &mut |key: &[Segment], node| {
            let key = Key(key.to_vec());
            if node.inert && !node.is_collection() && !key.enters_list() {
                found.insert(key, node.to_value());
            }
        });
    }
    found
}
