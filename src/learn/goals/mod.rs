//! Reads the details of an edit as things that a person meant to do, and proposes steps for each.
//! Nothing here is trusted: the search tries every proposal on the example.

mod added;
mod carried;
mod changed;
mod classes;
mod includes;
mod items;
mod moves;
mod pairs;
mod removed;
mod replaced;

pub use carried::source_of;
pub use pairs::is_doubtful;

use glob::Pattern;

use super::counterparts::PLACEHOLDER;
use super::details::{Detail, DetailKind, DocPart, node_at};
use super::draft::{StepDraft, StepVerb};
use super::lesson::Lesson;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::model::Model;
use crate::resolve::Hierarchy;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::emit::Literal;

/// The steps of one way to reach a goal. Most ways have one.
pub type Way = Vec<StepDraft>;

#[derive(Clone, Default)]
pub struct Goal {
    /// What a way must bring about.
    pub details: Vec<Detail>,
    /// What the best way brings about too.
    pub optional: Vec<Detail>,
    /// The most general first.
    pub ways: Vec<Way>,
    /// Where values arrive that the example has also changed. Later steps see to that.
    pub arrivals: Vec<Arrival>,
    /// Smaller goals can stand in for it, so only a way that fits exactly will do.
    pub must_be_exact: bool,
    /// It takes a named entry away, such as a user. No `*` may stand for the names of several.
    pub is_by_name: bool,
}

#[derive(Clone)]
pub struct Arrival {
    pub doc: DocId,
    pub key: Key,
}

/// A point in the search.
pub struct Situation<'a> {
    pub lesson: &'a Lesson<'a>,
    /// The model after the steps so far.
    pub current: &'a Hierarchy,
    /// What it still lacks.
    pub details: &'a [Detail],
}

pub type GoalFinder = fn(&Situation<'_>) -> Vec<Goal>;

/// In the order of the steps in a rule. Moves come first, since includes and references follow
/// them, and removals last, since a new key may be placed beside one that goes.
pub const FINDERS: [GoalFinder; 16] = [
    classes::moved_folders,
    classes::moved_classes,
    moves::moved_blocks,
    moves::moved_values,
    carried::carried_values,
    added::added_blocks,
    added::added_values,
    includes::renamed_families,
    includes::replaced_includes,
    includes::added_includes,
    includes::removed_includes,
    replaced::replaced_texts,
    changed::changed_values,
    items::replaced_items,
    items::changed_items,
    removed::removed_keys,
];

/// For what is left when those find nothing more.
pub const LAST_RESORT: GoalFinder = changed::whole_collections;

impl Situation<'_> {
    fn model(&self) -> &Model {
        &self.current.model
    }

    fn of_kind(&self, part: DocPart, kind: DetailKind) -> impl Iterator<Item = &Detail> {
        self.details.iter().filter(move |detail| detail.is(part, kind))
    }

    fn old_node(&self, doc: DocId, key: &Key) -> Option<&Node> {
        node_at(self.model(), doc, key)
    }

    fn new_node(&self, doc: DocId, key: &Key) -> Option<&Node> {
        node_at(self.lesson.target, doc, key)
    }

    /// A value of the example, as it is spelled there.
    fn literal(&self, doc: DocId, node: &Node) -> Literal {
        Literal::of(node, self.lesson.target.text(doc))
    }

    /// The step for a document and its counterparts.
    fn for_counterparts(&self, doc: DocId, mut step: StepDraft) -> StepDraft {
        let counterparts = self.lesson.counterparts(doc);
        let paths = counterparts.globs(self.model().file(doc).path().as_str());
        if paths.iter().all(|glob| glob.contains(PLACEHOLDER)) {
            step = step.with_texts(&|text| counterparts.generalise(text));
        }
        if step.is_about_classes() {
            step = with_class_wildcards(step);
            // In that cluster, a class would take its own place.
            if let Some(cluster) = &counterparts.cluster
                && step.text("with").is_some_and(|new| new.contains(PLACEHOLDER))
            {
                step.except = cluster.others_named_in(&format!("{}.", step.subject));
            }
        }
        StepDraft { paths, ..step.accepting() }
    }

    fn way(&self, doc: DocId, steps: impl IntoIterator<Item = StepDraft>) -> Way {
        steps.into_iter().map(|step| self.for_counterparts(doc, step)).collect()
    }

    /// Globs for some counterparts of a document.
    fn counterparts_that(&self, doc: DocId, is_meant: impl Fn(DocId) -> bool) -> Vec<String> {
        let model = &self.lesson.start.model;
        let meant = self.lesson.other_docs(doc).filter(|&other| is_meant(other));
        meant.map(|other| Pattern::escape(model.file(other).path().as_str())).collect()
    }

    /// A goal with these ways of one step each, for the counterparts of the details' document.
    fn goal(&self, claimed: Vec<&Detail>, steps: Vec<StepDraft>) -> Goal {
        let mut goal = Goal::default();
        if let Some(first) = claimed.first() {
            for step in steps {
                goal.ways.push(vec![self.for_counterparts(first.doc, step)]);
            }
        }
        for detail in claimed {
            match detail.kind {
                DetailKind::Prefix => goal.optional.push(detail.clone()),
                _ => goal.details.push(detail.clone()),
            }
        }
        goal
    }

    /// All that differs at a key and below it.
    fn below(&self, doc: DocId, key: &Key) -> Vec<&Detail> {
        self.details.iter().filter(|detail| detail.is_below(doc, key)).collect()
    }
}

/// `cluster.*.db` is plainer than a step for each cluster. It serves where the name that the step
/// looks for has the cluster as one whole part, from which the other name can be filled.
fn with_class_wildcards(step: StepDraft) -> StepDraft {
    let anchor = step.text("after").or(step.text("before"));
    let sought =
        if step.verb == StepVerb::AddInclude { anchor.unwrap_or("") } else { &step.subject };
    let mut names = vec![step.subject.as_str()];
    names.extend(step.fields.iter().filter_map(|field| field.value.value.as_str()));
    let is_whole_part = |name: &&str| {
        let parts = name.split('.').filter(|part| *part == PLACEHOLDER).count();
        parts <= 1 && parts == name.matches(PLACEHOLDER).count() && !name.ends_with(PLACEHOLDER)
    };
    if !sought.contains(PLACEHOLDER) || !names.iter().all(is_whole_part) {
        return step;
    }
    step.with_texts(&|text| text.replace(PLACEHOLDER, "*"))
}
