//! Learns a rule from an edit, all in memory.
//!
//! - `overlay` pairs the files of the two revisions, the moved ones with their `successors`, and
//!   `counterparts` finds each edited file's like in the other clusters. That is the `lesson`.
//! - `details` takes the edit apart, and `goals` proposes the `draft` of a step for each part.
//!   `merging` makes one step of several, and `narrowing` limits one that does too much.
//! - `search` takes the proposals that pass a `trial` on the example.
//! - `rule_text` writes the rule, with what looks `particular` and with a `sample` as its test.
//!   What the whole rule then fails to do is an `omission`.

mod counterparts;
mod details;
mod draft;
mod goals;
mod lesson;
mod merging;
mod narrowing;
mod omission;
mod overlay;
mod particular;
mod rule_text;
mod sample;
mod search;
mod successors;
mod trial;
mod words;

use std::collections::BTreeSet;

use counterparts::Counterparts;
use details::Detail;
use lesson::Lesson;
pub use lesson::Mask;
pub use omission::Omission;
use search::Search;

use crate::base::data::Name;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::span::DocId;
use crate::change::run::{Options, Outcome};
use crate::model::Model;
use crate::readers::Formulas;
use crate::resolve::{Hierarchy, Scope};
use crate::rules::Rule;

#[derive(Default)]
pub struct Learnt {
    /// `None` if no part of the edit can be said in steps.
    pub rule: Option<LearntRule>,
    pub omissions: Vec<Omission>,
}

/// Paths start at the working folder.
#[derive(Default)]
pub struct LearntRule {
    pub id: String,
    pub text: String,
    pub steps: usize,
    pub has_test: bool,
    pub cautions: Vec<Caution>,
    /// The edited files that the rule gives the example's data, and those of them that it gives
    /// another layout or other comments.
    pub matching_files: usize,
    pub other_layout: Vec<String>,
    /// What the rule changes besides the edited files. Some of that may be in the example's clusters.
    pub more_files: usize,
    pub more_nodes: usize,
    pub more_in_example: Vec<String>,
    /// How many places a migration would leave to a person.
    pub skipped: usize,
}

pub struct Caution {
    pub location: String,
    pub message: String,
}

/// The steps of a search as one rule, and what that does to the whole model.
struct Rehearsal<'a> {
    search: Search<'a>,
    rule: Rule,
    outcome: Outcome,
    end: Model,
    left: Vec<Detail>,
}

pub fn learn(old: &Model, new: &Model, id: Name, mask: Mask<'_>) -> Result<Learnt> {
    let overlay::Overlay { start, target, edited, mut omissions } = overlay::overlay(old, new)?;
    let start = Hierarchy::new(start, Scope::All);
    let size: usize =
        edited.iter().map(|&file| details::between(&start.model, &target, file).len()).sum();
    check_size(size, edited.len(), &omissions)?;
    let edited = edited.into_iter().map(|file| (file, Counterparts::of(&start, file))).collect();
    let lesson = Lesson { start: &start, target: &target, edited, mask };

    let formulas = Formulas::default();
    let options = Options { formulas: Some(&formulas), ..Options::default() };
    let search = Search::run(&lesson, search::around_example(&lesson), options);
    if search.steps.is_empty() {
        omissions.extend(omissions_of(&lesson, &search, &lesson.all_details(&start.model)));
        return Ok(Learnt { rule: None, omissions });
    }
    let mut rehearsal = rehearse(&lesson, search, options)?;
    // Another cluster can hold a step back, if it shares a class with the example.
    if rehearsal.left.len() > rehearsal.search.details_left() {
        let search = Search::run(&lesson, start.after(start.model.clone()), options);
        if !search.steps.is_empty() {
            let second = rehearse(&lesson, search, options)?;
            if second.left.len() < rehearsal.left.len() {
                rehearsal = second;
            }
        }
    }
    omissions.extend(omissions_of(&lesson, &rehearsal.search, &rehearsal.left));
    Ok(Learnt { rule: Some(describe(&lesson, id, &rehearsal)), omissions })
}

fn check_size(size: usize, files: usize, omissions: &[Omission]) -> Result<()> {
    if size > limits::LEARNT_DETAILS {
        return Err(Error::Refused(format!(
            "the edit changes {size} keys, items and includes, and a rule is learnt from {} at most; \
             make it in one cluster only, or in several parts",
            limits::LEARNT_DETAILS
        )));
    }
    if size > 0 || !omissions.is_empty() {
        return Ok(());
    }
    Err(Error::Refused(if files > 0 {
        "there is no edit to learn from: only comments, layout, or the order of keys or applications have changed"
            .to_owned()
    } else {
        "there is no edit to learn from: no class, node or document differs; edit one cluster, or \
         name the commits, as in `reclint learn HEAD~1 HEAD`"
            .to_owned()
    }))
}

fn rehearse<'a>(
    lesson: &Lesson<'_>,
    search: Search<'a>,
    options: Options<'_>,
) -> Result<Rehearsal<'a>> {
    let rule = trial::rule_of(search.steps.iter().map(|step| &step.draft))?;
    let outcome = trial::migrate(lesson.start, &rule, options)?;
    let end = trial::model_after(&lesson.start.model, &outcome);
    Ok(Rehearsal { left: lesson.all_details(&end), search, rule, outcome, end })
}

fn omissions_of(lesson: &Lesson<'_>, search: &Search<'_>, left: &[Detail]) -> Vec<Omission> {
    let omission = |detail: &Detail| {
        Omission::of(lesson.target, detail, search.obstacles.get(&detail.identity))
    };
    left.iter().map(omission).collect()
}

fn describe(lesson: &Lesson<'_>, id: Name, rehearsal: &Rehearsal<'_>) -> LearntRule {
    let Rehearsal { search, rule, outcome, end, left } = rehearsal;
    let mut learnt = LearntRule {
        id: id.to_string(),
        steps: search.steps.len(),
        skipped: outcome.skipped.len(),
        ..LearntRule::default()
    };
    learnt.text = rule_text::head(id, &search.steps);
    for step in &search.steps {
        let cautions = particular::cautions(lesson, step);
        learnt.text += &rule_text::step(lesson, step, &cautions);
        let shown = step.details.iter().find(|own| own.new.is_some()).or(step.details.first());
        let location =
            shown.map(|detail| omission::location(lesson.target, detail)).unwrap_or_default();
        learnt.cautions.extend(
            cautions.into_iter().map(|message| Caution { location: location.clone(), message }),
        );
    }
    if let Some(test) = sample::test_for(lesson, &search.steps, rule, end) {
        learnt.text += &rule_text::test(&test);
        learnt.has_test = true;
    }

    for &file in
        lesson.edited.keys().filter(|&&file| !left.iter().any(|own| own.doc.file() == Some(file)))
    {
        learnt.matching_files += 1;
        if end[file].text() != lesson.target[file].text() {
            learnt.other_layout.push(end.shown(file));
        }
    }
    let mut more: Vec<_> = outcome.verified.files().iter().map(|file| file.id).collect();
    more.retain(|file| !lesson.edited.contains_key(file));
    let start = lesson.start;
    let reached: BTreeSet<Name> =
        start.node_names(lesson.edited.keys().copied().map(DocId::first)).into_iter().collect();
    let nodes = start.node_names(more.iter().copied().map(DocId::first));
    learnt.more_nodes = nodes.iter().filter(|node| !reached.contains(node)).count();
    learnt.more_files = more.len();
    more.retain(|&file| lesson.is_in_example(file));
    learnt.more_in_example = more.into_iter().map(|file| start.model.shown(file)).collect();
    learnt
}
