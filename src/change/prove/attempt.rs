//! All that the proof is told. Claims and excuses come from the planner, so they are checked too.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::Failure;
use super::relied_on::ReliedOn;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::change::GainedKeys;
use crate::resolve::{Hierarchy, View, ViewId};
use crate::rules::Step;

/// What an edit is meant to do.
#[derive(Clone, Copy)]
pub enum Intent<'a> {
    /// `rule` is the id that an inline ignore names.
    Step { rule: Name, step: &'a Step },
    /// Takes out of Airship documents what the proof of this `move` has let them gain.
    DeleteSecondNames { rule: Name, step: &'a Step, gains: &'a GainedKeys },
    /// The fix of a finding, which must change nothing that a view gets.
    Fix,
}

/// "This document was edited for the sake of this key."
#[derive(Clone)]
pub struct Claim {
    pub doc: DocId,
    pub key: Key,
}

/// A key that the step leaves in a file although it applies there. The user knows of it: it is
/// reported as skipped, or was declined, or lies outside the paths on the command line.
#[derive(Clone)]
pub struct Excuse {
    pub file: FileId,
    pub key: Key,
}

/// What the proof is told of the edits of one step, or of several.
#[derive(Clone, Default)]
pub struct Account {
    pub claims: Vec<Claim>,
    pub excuses: Vec<Excuse>,
}

impl Account {
    pub fn add(&mut self, other: Account) {
        self.claims.extend(other.claims);
        self.excuses.extend(other.excuses);
    }
}

/// One step's edits, made in memory.
pub struct Attempt<'a> {
    pub(super) before: &'a Hierarchy,
    pub(super) after: &'a Hierarchy,
    pub(super) intent: Intent<'a>,
    /// A view that fails blames each key that it has a new fault for, and not just the first.
    pub blames_many: bool,
    /// `None` unless it is for the steps of a batch.
    pub(super) relied_on: Option<ReliedOn>,
    edited: BTreeSet<FileId>,
    claimed_keys: HashMap<DocId, BTreeSet<Key>>,
    claiming_docs: HashMap<Key, Vec<DocId>>,
    /// The outermost lists that claims enter.
    claimed_lists: BTreeSet<Key>,
    excused_files: HashMap<Key, HashSet<FileId>>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        before: &'a Hierarchy,
        after: &'a Hierarchy,
        intent: Intent<'a>,
        account: Account,
    ) -> Attempt<'a> {
        let mut attempt = Attempt::of_share(before, after, intent, account);
        // The models themselves show which files were edited, whatever is claimed.
        for (id, file) in before.model.iter() {
            if !std::ptr::eq(file, &after.model[id]) {
                attempt.edited.insert(id);
            }
        }
        attempt
    }

    /// One step's share in an edit. It knows only the files in which it has a claim.
    pub(super) fn of_share(
        before: &'a Hierarchy,
        after: &'a Hierarchy,
        intent: Intent<'a>,
        Account { claims, excuses }: Account,
    ) -> Attempt<'a> {
        let mut attempt = Attempt {
            before,
            after,
            intent,
            blames_many: false,
            relied_on: None,
            edited: BTreeSet::new(),
            claimed_keys: HashMap::default(),
            claiming_docs: HashMap::default(),
            claimed_lists: claims.iter().filter_map(|claim| claim.key.outermost_list()).collect(),
            excused_files: HashMap::default(),
        };
        for Claim { doc, key } in claims {
            attempt.edited.insert(before.model.file_of(doc));
            attempt.claimed_keys.entry(doc).or_default().insert(key.clone());
            attempt.claiming_docs.entry(key).or_default().push(doc);
        }
        for Excuse { file, key } in excuses {
            attempt.excused_files.entry(key).or_default().insert(file);
        }
        attempt
    }

    pub(super) fn is_for_batch(&self) -> bool {
        self.relied_on.is_some()
    }

    /// Whether the two have the same claims and excuses, for steps of one rule with one scope.
    pub(super) fn is_like(&self, other: &Attempt<'_>) -> bool {
        let (Intent::Step { rule, step }, Intent::Step { rule: other_rule, step: other_step }) =
            (self.intent, other.intent)
        else {
            return false;
        };
        rule == other_rule
            && step.has_scope_of(other_step)
            && self.claimed_keys == other.claimed_keys
            && self.excused_files == other.excused_files
    }

    pub(super) fn accepts_effects(&self) -> bool {
        matches!(self.intent, Intent::Step { step, .. } if step.accepts_effects)
    }

    /// The files that differ or have a claim, ascending.
    pub(super) fn edited_files(&self) -> Vec<FileId> {
        self.edited.iter().copied().collect()
    }

    pub(super) fn is_edited(&self, doc: DocId) -> bool {
        doc.file().is_some_and(|file| self.edited.contains(&file))
    }

    /// Every claim, by file, and inner keys first.
    pub(super) fn claims(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for &file in &self.edited {
            for doc in self.before.model.documents(file) {
                claims.extend(self.claims_in(doc).map(|key| Claim { doc, key: key.clone() }));
            }
        }
        claims
    }

    /// Inner keys and later list items come first, so that applying one does not shift the next.
    pub(super) fn claims_in(&self, doc: DocId) -> impl Iterator<Item = &Key> {
        self.claimed_keys.get(&doc).into_iter().flatten().rev()
    }

    /// The same, from the root of the document.
    pub(super) fn claims_from_root(&self, doc: DocId) -> impl Iterator<Item = Key> {
        self.claims_in(doc).map(move |key| self.before.model[doc].base.join(key))
    }

    /// The keys that are claimed in any layer of a view, in the order of `claims_in`.
    pub(super) fn claims_in_view(&self, view: &View) -> Vec<&Key> {
        let keys: BTreeSet<&Key> = view.docs().flat_map(|doc| self.claims_in(doc)).collect();
        keys.into_iter().rev().collect()
    }

    /// Whether a list that some claim enters lies at or below a key.
    pub(super) fn holds_claimed_list(&self, key: &Key) -> bool {
        self.claimed_lists.range(key.clone()..).next().is_some_and(|list| list.starts_with(key))
    }

    pub(super) fn is_claimed(&self, doc: DocId, key: &Key) -> bool {
        self.claimed_keys.get(&doc).is_some_and(|keys| keys.contains(key))
    }

    pub(super) fn docs_claiming(&self, key: &Key) -> &[DocId] {
        self.claiming_docs.get(key).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_excused(&self, doc: DocId, key: &Key) -> bool {
        let file = self.before.model.file_of(doc);
        self.excused_files.get(key).is_some_and(|files| files.contains(&file))
    }

    /// The views in which some layer has a claim or an excuse for a key.
    pub(super) fn views_accounted_for(&self, key: &Key) -> HashSet<ViewId> {
        let mut views = HashSet::default();
        for &doc in self.claiming_docs.get(key).into_iter().flatten() {
            views.extend(self.before.view_ids(doc));
        }
        for &file in self.excused_files.get(key).into_iter().flatten() {
            views.extend(self.before.view_ids_of_file(file));
        }
        views
    }

    /// A failure that is the fault of one file's edits.
    pub(super) fn failure_in(&self, file: FileId, reason: &str) -> Failure {
        let message = format!("in {}, {reason}", self.before.model.shown(file));
        Failure { files: vec![file], message, ..Failure::default() }
    }

    /// The failure for an edit that is missing. No edit is to blame, so all of them are refused.
    pub(super) fn missed(&self, doc: DocId, key: &Key) -> Failure {
        let model = &self.before.model;
        let path = model.shown_doc(doc);
        let what = if key.is_empty() { path } else { format!("`{key}` in {path}") };
        let message = format!("the step applies to {what} too, but that would stay as it is");
        Failure { message, ..Failure::default() }
    }
}
