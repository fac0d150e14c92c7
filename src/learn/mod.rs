//! Learns a rule from an edit, all in memory.
//!
//! - `overlay` pairs the files of the two revisions, the moved ones with their `successors`, and
//!   `counterparts` finds each edited file's like in the other clusters. That is the `lesson`.
//! - `details` takes the edit apart, and `goals` proposes the `draft` of a step for each part.
//!   `merging` makes one step of several, and `narrowing` limits one that does too much.
//! - `search` takes the proposals that pass a `trial` on the example.
//! - `rule_text` writes the rule, with what looks `particular` and with a `sample` as its test.
//!   What the whole rule then fails to do is an `omission`, and the `account` says what it does.

mod account;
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

use std::collections::BTreeMap;

pub use account::LearntRule;
use counterparts::Counterparts;
use details::Detail;
use lesson::Lesson;
pub use lesson::Mask;
pub use omission::Omission;
use search::Search;

use crate::base::data::Name;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::change::run::{Options, Outcome};
use crate::model::Model;
use crate::readers::Formulas;
use crate::resolve::{Hierarchy, Scope};
use crate::rules::Rule;

pub struct Learnt {
    /// `None` if no part of the edit can be said in steps.
    pub rule: Option<LearntRule>,
    pub omissions: Vec<Omission>,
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
    let sizes: Vec<usize> =
        edited.iter().map(|&file| details::between(&start.model, &target, file).len()).collect();
    check_size(sizes.iter().sum(), edited.len(), &omissions)?;
    // A new comment does not make a cluster a part of the example.
    let (mut with_details, mut only_restyled) = (BTreeMap::new(), Vec::new());
    for (file, size) in edited.into_iter().zip(sizes) {
        if size > 0 {
            with_details.insert(file, Counterparts::of(&start, file));
        } else {
            only_restyled.push(target.shown(file));
        }
    }
    let lesson = Lesson { start: &start, target: &target, edited: with_details, mask };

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
    let mut rule = account::of(&lesson, id, &rehearsal, options, &mut omissions)?;
    rule.other_layout.extend(only_restyled);
    Ok(Learnt { rule: Some(rule), omissions })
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
        "there is no edit to learn from: only comments, layout, spellings such as `1.10` for `1.1`, or \
         the order of keys or applications have changed"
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
