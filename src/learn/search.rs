//! Takes one step after another, each the most general that brings the model closer to the edit and
//! does nothing else in the example.

use foldhash::{HashMap, HashSet};

use super::details::{Detail, identities};
use super::draft::StepDraft;
use super::goals::{FINDERS, Goal, GoalFinder, LAST_RESORT, Situation, Way};
use super::lesson::Lesson;
use super::trial::{self, Trial, Verdict};
use super::{merging, narrowing};
use crate::base::error::Error;
use crate::base::span::{DocId, FileId};
use crate::change::run::Options;
use crate::model::{FileChange, Model};
use crate::resolve::{Hierarchy, Scope};

/// A step can clear the way for one of an earlier kind, as a removal does for a new key.
const ROUNDS: usize = 6;

pub struct TakenStep {
    pub draft: StepDraft,
    /// The parts of the edit that it makes.
    pub details: Vec<Detail>,
    /// The example has counterparts that it must leave alone.
    pub is_narrowed: bool,
}

pub struct Search<'a> {
    lesson: &'a Lesson<'a>,
    options: Options<'a>,
    current: Hierarchy,
    /// The same part of the model after the edit.
    pub edited: Hierarchy,
    details: Vec<Detail>,
    pub steps: Vec<TakenStep>,
    /// Why the planner has refused a step, by the identity of a detail.
    pub obstacles: HashMap<String, String>,
}

impl<'a> Search<'a> {
    /// `start` is the lesson's, or a part of that.
    pub fn run(lesson: &'a Lesson<'a>, start: Hierarchy, options: Options<'a>) -> Search<'a> {
        let details = lesson.all_details(&start.model);
        let (steps, obstacles) = (Vec::new(), HashMap::default());
        let is_in_part = |file| start.model.snapshot().get(file).is_some();
        let edited = start.after(only(lesson.target, is_in_part));
        let mut search =
            Search { lesson, options, current: start, edited, details, steps, obstacles };
        for _ in 0..ROUNDS {
            let steps_before = search.steps.len();
            search.try_all(&FINDERS);
            if search.steps.len() == steps_before {
                search.try_all(&[LAST_RESORT]);
            }
            if search.steps.len() == steps_before {
                break;
            }
        }
        search
    }

    fn try_all(&mut self, finders: &[GoalFinder]) {
        for find_goals in finders {
            for goal in merging::with_merged(find_goals(&self.situation())) {
                self.pursue(&goal);
            }
        }
    }

    pub fn details_left(&self) -> usize {
        self.details.len()
    }

    fn situation(&self) -> Situation<'_> {
        Situation { lesson: self.lesson, current: &self.current, details: &self.details }
    }

    fn pursue(&mut self, goal: &Goal) {
        let is_open =
            |wanted: &Detail| self.details.iter().any(|own| own.identity == wanted.identity);
        let open = goal.details.iter().filter(|wanted| is_open(wanted)).count();
        if open == 0 || (goal.must_be_exact && open < goal.details.len()) {
            return;
        }
        let mut tolerable = None;
        let mut spilling = None;
        for way in &goal.ways {
            let Some(trial) = self.try_way(goal, way) else { continue };
            match trial.verdict {
                Verdict::Exact if self.is_too_wide(way) => {}
                Verdict::Exact => return self.take(way, trial, false),
                Verdict::Tolerable => tolerable = tolerable.or(Some((way, trial))),
                Verdict::Spills => spilling = spilling.or(Some((way, trial))),
                Verdict::Fails => {}
            }
        }
        if goal.must_be_exact {
            return;
        }
        if let Some((way, trial)) = tolerable {
            return self.take(way, trial, false);
        }
        let Some((way, spilled)) = spilling else { return };
        for way in narrowing::narrower_ways(&self.situation(), goal, way, &spilled) {
            if let Some(trial) = self.try_way(goal, &way)
                && matches!(trial.verdict, Verdict::Exact | Verdict::Tolerable)
            {
                return self.take(&way, trial, true);
            }
        }
    }

    fn try_way(&mut self, goal: &Goal, way: &Way) -> Option<Trial> {
        let trial = trial::try_way(&self.situation(), goal, way, self.options);
        let obstacle = match &trial {
            Ok(trial) => trial.obstacle.clone(),
            Err(Error::Invalid { message, .. }) => Some(message.clone()),
            Err(other) => Some(other.to_string()),
        };
        if let Some(obstacle) = obstacle
            && !goal.must_be_exact
        {
            for detail in &goal.details {
                self.obstacles.insert(detail.identity.clone(), obstacle.clone());
            }
        }
        trial.ok()
    }

    /// Whether a `*` also matches something that the edit has added, and has done without the step.
    fn is_too_wide(&self, way: &Way) -> bool {
        if !way.iter().any(|step| !step.is_about_classes() && step.subject.contains(":*")) {
            return false;
        }
        let outcome =
            trial::rule_of(way).and_then(|rule| trial::migrate(&self.edited, &rule, self.options));
        outcome.is_ok_and(|outcome| {
            outcome.verified.files().iter().any(|file| self.lesson.is_in_example(file.id))
        })
    }

    fn take(&mut self, way: &Way, trial: Trial, is_narrowed: bool) {
        let left = identities(&trial.details);
        let mut made = std::mem::take(&mut self.details);
        made.retain(|detail| !left.contains(detail.identity.as_str()));
        for draft in way {
            self.steps.push(TakenStep { draft: draft.clone(), details: made.clone(), is_narrowed });
        }
        self.details = trial.details;
        self.current = self.current.after(trial.model);
    }
}

/// The model without the files that no view of the example has, before the edit or after it. A
/// trial then costs the same however many other clusters there are.
pub fn around_example(lesson: &Lesson<'_>) -> Hierarchy {
    let model = &lesson.start.model;
    let own: Vec<FileId> =
        model.iter().map(|(id, _)| id).filter(|&id| lesson.is_in_example(id)).collect();
    let mut kept: HashSet<FileId> = own.iter().copied().collect();
    for hierarchy in [lesson.start, &lesson.start.after(lesson.target.clone())] {
        for id in hierarchy.touched_by(own.iter().copied().map(DocId::first)) {
            let view = &hierarchy[id];
            let master = hierarchy.master_view(view.root);
            let docs =
                view.docs().chain(master.into_iter().flat_map(|master| hierarchy[master].docs()));
            kept.extend(docs.filter_map(DocId::file));
        }
    }
    Hierarchy::new(only(model, |file| kept.contains(&file)), Scope::All)
}

fn only(model: &Model, is_kept: impl Fn(FileId) -> bool) -> Model {
    let mut deletions = Vec::new();
    for (file, _) in model.iter() {
        if !is_kept(file) {
            deletions.push(FileChange::Delete { file });
        }
    }
    model.apply(deletions)
}
