//! Stage 2, for what data does not show: comments, tags, anchors and aliases. Each such mark must
//! stay with its key or item, or go with it.

mod comments;
mod marks;
mod members;
mod successors;

use std::collections::VecDeque;

use foldhash::HashMap;

use super::Failure;
use super::attempt::{Attempt, Intent};
use super::contract::Contract;
use crate::base::span::FileId;
use comments::TopComments;
use marks::{Mark, MarkKind, MarkedFile};
use members::MemberPath;
pub use successors::Reshaping;
use successors::{Successor, Successors};

pub fn check(attempt: &Attempt<'_>, contract: &dyn Contract, file: FileId) -> Result<(), Failure> {
    let (old_file, new_file) = (&attempt.before.model[file], &attempt.after.model[file]);
    if !old_file.text().contains(['#', '!', '&']) && !old_file.is_template() {
        return Ok(());
    }
    let old = MarkedFile::of(old_file, TopComments::AreOfFile);
    let new = MarkedFile::of(new_file, TopComments::MayBeOfFirstKey);
    let reshapings = attempt.before.model.documents(file).map(|doc| contract.reshaping(doc));
    let successors = Successors::new(&old, &new, reshapings.collect());
    let mut unclaimed = UnclaimedMarks::of(&new);

    let result = match attempt.intent {
        Intent::Step { .. } | Intent::DeleteSecondNames { .. } => {
            follow_marks(&old, &successors, &mut unclaimed)
        }
        Intent::Fix => keep_comments(&old, &unclaimed),
    };
    result.map_err(|Breach { mark, outcome }| {
        let what = match mark.kind {
            MarkKind::Comment => "the comment",
            MarkKind::Tag => "the tag",
            MarkKind::Anchor => "the anchor",
            MarkKind::Alias => "the alias",
        };
        let line = old_file.shown_line(mark.offset as u32);
        attempt.failure_in(file, &format!("{what} on line {line} would {outcome}"))
    })
}

struct Breach<'a> {
    mark: &'a Mark<'a>,
    outcome: &'static str,
}

const LOST: &str = "be lost";
const MISPLACED: &str = "end up at another key";

/// A fix takes one of two equal copies away, and gives the other those comments that it lacks.
fn keep_comments<'a>(
    old: &'a MarkedFile<'a>,
    unclaimed: &UnclaimedMarks<'_>,
) -> Result<(), Breach<'a>> {
    for mark in old.marks.iter().filter(|mark| mark.kind == MarkKind::Comment) {
        if !unclaimed.by_text.contains_key(mark.text) {
            return Err(Breach { mark, outcome: LOST });
        }
    }
    Ok(())
}

/// Marks with the same text compete, so those with the strictest demand choose first.
fn follow_marks<'a>(
    old: &'a MarkedFile<'a>,
    successors: &Successors<'_>,
    unclaimed: &mut UnclaimedMarks<'_>,
) -> Result<(), Breach<'a>> {
    let mut displaced = Vec::new();
    let mut orphans = Vec::new();
    let mut marks: Vec<&Mark<'_>> = old.marks.iter().collect();
    marks.sort_by_cached_key(|mark| successors.may_drop(mark));
    for mark in marks {
        match mark.owners.first().map(|&owner| successors.of(owner)) {
            None | Some(Successor::Gone) => orphans.push(mark),
            Some(_) if claim_in_place(mark, successors, unclaimed) => {}
            Some(_) => displaced.push(mark),
        }
    }

    for mark in displaced {
        let is_near = |new: &Mark<'_>| successors.is_near_successor(mark, new);
        if !unclaimed.claim_any(mark.text, is_near) && !successors.may_drop(mark) {
            let is_elsewhere = unclaimed.claim_any(mark.text, |_| true);
            return Err(Breach { mark, outcome: if is_elsewhere { MISPLACED } else { LOST } });
        }
    }

    orphans.retain(|mark| mark.kind == MarkKind::Comment);
    orphans.sort_by_cached_key(|mark| (successors.may_drop(mark), mark.owners.is_empty()));
    for mark in orphans {
        if unclaimed.claim_any(mark.text, |new| successors.may_inherit(mark, new)) {
            continue;
        }
        if unclaimed.claim_any(mark.text, |_| true) {
            return Err(Breach { mark, outcome: MISPLACED });
        }
        if !successors.may_drop(mark) {
            return Err(Breach { mark, outcome: LOST });
        }
    }
    Ok(())
}

fn claim_in_place(
    mark: &Mark<'_>,
    successors: &Successors<'_>,
    unclaimed: &mut UnclaimedMarks<'_>,
) -> bool {
    for &owner in &mark.owners {
        for path in successors.paths(owner) {
            if unclaimed.claim_at(mark.text, path) {
                return true;
            }
        }
    }
    false
}

/// The marks of the edited file that no old mark has been paired with.
struct UnclaimedMarks<'a> {
    marks: &'a [Mark<'a>],
    is_claimed: Vec<bool>,
    by_text: HashMap<&'a str, VecDeque<usize>>,
    by_owner: HashMap<&'a str, HashMap<&'a MemberPath, VecDeque<usize>>>,
}

impl<'a> UnclaimedMarks<'a> {
    fn of(file: &'a MarkedFile<'a>) -> UnclaimedMarks<'a> {
        let mut unclaimed = UnclaimedMarks {
            marks: &file.marks,
            is_claimed: vec![false; file.marks.len()],
            by_text: HashMap::default(),
            by_owner: HashMap::default(),
        };
        for (position, mark) in file.marks.iter().enumerate() {
            unclaimed.by_text.entry(mark.text).or_default().push_back(position);
            let by_owner = unclaimed.by_owner.entry(mark.text).or_default();
            for &owner in &mark.owners {
                by_owner.entry(&file.members[owner].path).or_default().push_back(position);
            }
        }
        unclaimed
    }

    fn claim_at(&mut self, text: &str, owner: MemberPath) -> bool {
        let found = self.by_owner.get_mut(text).and_then(|by_owner| by_owner.get_mut(&owner));
        let Some(positions) = found else { return false };
        while let Some(position) = positions.pop_front() {
            if !self.is_claimed[position] {
                self.is_claimed[position] = true;
                return true;
            }
        }
        false
    }

    fn claim_any(&mut self, text: &str, fits: impl Fn(&Mark<'_>) -> bool) -> bool {
        let Some(positions) = self.by_text.get_mut(text) else { return false };
        let mut index = 0;
        while let Some(&position) = positions.get(index) {
            if self.is_claimed[position] {
                positions.swap_remove_front(index);
            } else if fits(&self.marks[position]) {
                self.is_claimed[position] = true;
                return true;
            } else {
                index += 1;
            }
        }
        false
    }
}
