//! Keys that have moved, and scalars that have become lists.

use super::pairs::{self, KeyPair, MovedKey, ValueChange};
use super::{Arrival, Goal, Situation, Way};
use crate::base::data::Name;
use crate::base::key::{Key, last_name};
use crate::base::{grouping, slices};
use crate::learn::details::{DetailKind, DocPart};
use crate::learn::draft::{StepDraft, StepVerb};
use crate::model::PARAM;

pub fn moved_blocks(situation: &Situation<'_>) -> Vec<Goal> {
    let mut blocks = Vec::new();
    for pair in pairs::find(situation) {
        blocks.extend(moved_block(situation, &pair).map(|moved| KeyPair { moved, ..pair }));
    }
    let mut goals = goals_of(situation, blocks);
    for goal in &mut goals {
        goal.must_be_exact = true;
    }
    goals
}

pub fn moved_values(situation: &Situation<'_>) -> Vec<Goal> {
    let mut pairs = pairs::find(situation);
    for detail in situation.of_kind(DocPart::Data, DetailKind::Changed) {
        if let (Some(old), Some(new)) = (&detail.old, &detail.new)
            && ValueChange::of(old, new) == ValueChange::Wrapped
        {
            let moved = MovedKey { from: detail.key.clone(), to: detail.key.clone(), wraps: true };
            pairs.push(KeyPair { moved, detail });
        }
    }
    goals_of(situation, pairs)
}

/// The outermost parent of a moved value that has moved whole.
fn moved_block(situation: &Situation<'_>, pair: &KeyPair<'_>) -> Option<MovedKey> {
    let MovedKey { from, to, wraps } = &pair.moved;
    let doc = pair.detail.doc;
    if *wraps {
        return None;
    }
    let shared = slices::common_end(from, to).min(from.len().min(to.len()).saturating_sub(1));
    for dropped in (1..=shared).rev() {
        let [from, to] = [from, to].map(|key| Key(key[..key.len() - dropped].to_vec()));
        // A file that has just one variable does not show that all of them move.
        let is_variables = from == Key::parse(PARAM);
        if !is_variables && !from.overlaps(&to) && situation.new_node(doc, &from).is_none() {
            return Some(MovedKey { from, to, wraps: false });
        }
    }
    None
}

fn goals_of(situation: &Situation<'_>, pairs: Vec<KeyPair<'_>>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for group in grouping::by_label(pairs, |pair| Some(pair.moved.clone())) {
        let moved = &group[0].moved;
        let mut goal = Goal { ways: ways(situation, &group[0]), ..Goal::default() };
        let is_written = group.iter().any(|pair| pair.detail.kind != DetailKind::Added);
        for KeyPair { detail, .. } in group.iter() {
            if is_written && detail.kind == DetailKind::Added {
                goal.optional.push((*detail).clone());
            } else {
                goal.details.push((*detail).clone());
            }
        }
        for detail in situation.details.iter().filter(|own| own.is_below(own.doc, &moved.from)) {
            if matches!(detail.kind, DetailKind::Removed | DetailKind::Changed)
                && situation.new_node(detail.doc, &moved.to).is_some()
            {
                goal.arrivals.push(Arrival {
                    doc: detail.doc,
                    key: moved.to.join(&detail.key[moved.from.len()..]),
                });
            }
        }
        goals.push(goal);
    }
    goals
}

fn ways(situation: &Situation<'_>, pair: &KeyPair<'_>) -> Vec<Way> {
    let MovedKey { from, to, wraps } = &pair.moved;
    let step = |from: &Key, to: &Key, wraps: bool| {
        let step = StepDraft::of_key(StepVerb::Move, from).with_text("to", &to.as_pattern_text());
        if wraps { step.with_text("wrap", "list") } else { step }
    };
    let mut plain = vec![step(from, to, *wraps)];
    // A step needs two different keys.
    if from == to {
        let name = format!("{}_list", last_name(from).map_or("", Name::as_str));
        let between = from.parent().child(Name::new(&name));
        plain = vec![step(from, &between, *wraps), step(&between, to, false)];
    }

    let doc = pair.detail.doc;
    let counterparts = situation.lesson.counterparts(doc);
    let mut ways = Vec::new();
    // A key that has the cluster's name is in no other cluster.
    if plain.iter().all(|step| counterparts.generalise(&step.subject) != step.subject) {
        ways.push(situation.way(doc, plain.clone()));
    }
    ways.push(plain.clone());
    ways.push(plain.iter().cloned().map(StepDraft::accepting).collect());
    // The example may have left a shared class as it is, and have written what it inherits.
    if let Some(cluster) = &counterparts.cluster {
        let paths = vec![glob::Pattern::escape(cluster.family())];
        ways.push(
            plain.into_iter().map(|step| StepDraft { paths: paths.clone(), ..step }).collect(),
        );
    }
    ways
}
