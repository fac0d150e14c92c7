//! Stage 1: every view that an edit can reach is resolved before and after it.

use std::cell::RefCell;

use foldhash::HashMap;
use rayon::prelude::*;

use super::attempt::Attempt;
use super::contract::Contract;
use super::setters::LiveSetters;
use super::{Failure, Fallback, ProvenView, deckhand, faults, plain_data};
use crate::analysis::effects::{self, ResolvedView};
use crate::base::data::Value;
use crate::base::fault::Fault;
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::change::indexed::IndexedValue;
use crate::model::{DocKind, Model};
use crate::resolve::{self, Resolved, View, ViewId};

/// One view before and after an edit.
pub struct ViewPair<'a> {
    pub attempt: &'a Attempt<'a>,
    pub id: ViewId,
    pub old_view: &'a View,
    pub new_view: &'a View,
    /// The old result, for the contract to apply the step to.
    pub expected: ViewResult<'a>,
    pub actual: ViewResult<'a>,
    /// The keys that are claimed in any of its layers, inner ones first.
    pub keys: Vec<&'a Key>,
    /// The keys that have a value before the edit, and none after it.
    pub lost_keys: Vec<&'a Key>,
    /// The keys that the contract has moved in `expected`. Their old faults move with them.
    pub moves: KeyMoves,
    /// Whether it reads a key's value from elsewhere, before the edit or after it.
    pub reads: &'a dyn Fn(&Key) -> bool,
    /// Gathers the open references that are let pass in the view of a class.
    pub opened: &'a RefCell<Vec<Key>>,
    /// Gathers the new keys that are let pass in a copied block.
    pub second_names: &'a RefCell<Vec<Key>>,
}

pub struct ViewResult<'a> {
    pub parameters: IndexedValue<'a>,
    pub exports: Value,
    pub faults: Vec<Fault>,
}

impl<'a> ViewResult<'a> {
    fn new(resolved: Resolved, model: &'a Model) -> ViewResult<'a> {
        let Resolved { parameters, exports, faults } = resolved;
        ViewResult { parameters: IndexedValue::new(parameters, model.syntax()), exports, faults }
    }
}

#[derive(Clone)]
pub struct KeyMove {
    pub from: Key,
    pub to: Key,
}

/// In the order in which they were made.
#[derive(Default)]
pub struct KeyMoves {
    all: Vec<KeyMove>,
    /// The position of the first move of each old key.
    by_old_key: HashMap<Key, usize>,
}

impl KeyMoves {
    pub fn push(&mut self, route: KeyMove) {
        self.by_old_key.entry(route.from.clone()).or_insert(self.all.len());
        self.all.push(route);
    }

    pub fn all(&self) -> &[KeyMove] {
        &self.all
    }

    /// The first that takes a key along.
    fn of(&self, key: &Key) -> Option<&KeyMove> {
        let first = key.prefixes().filter_map(|start| self.by_old_key.get(start)).min()?;
        self.all.get(*first)
    }
}

/// A view does not come out as it should.
pub struct Mismatch {
    /// The claimed key that is to blame, if only one can be.
    pub key: Option<Key>,
    pub message: String,
    /// It is a new fault at that key, or in a reference to it.
    pub is_fault: bool,
    /// Those for which other keys are to blame.
    pub further: Vec<Mismatch>,
}

impl Mismatch {
    pub fn new(message: String) -> Mismatch {
        Mismatch { key: None, message, is_fault: false, further: Vec::new() }
    }

    pub fn about(key: &Key, message: String) -> Mismatch {
        Mismatch { key: Some(key.clone()), ..Mismatch::new(message) }
    }
}

pub fn check_all(
    attempt: &Attempt<'_>,
    contract: &dyn Contract,
) -> Vec<Result<ProvenView, Vec<Failure>>> {
    let mut ids = resolve::affected_views(attempt.before, attempt.after);
    // A claim must be true even if its file has not changed at all.
    for file in attempt.edited_files() {
        ids.extend(attempt.before.view_ids_of_file(file));
    }
    ids.sort_unstable();
    ids.dedup();
    let setters = [attempt.before, attempt.after].map(LiveSetters::new);
    let check = |id: ViewId| {
        check_view(attempt, contract, &setters, id)
            .map_err(|mismatch| failures_of(attempt, id, mismatch))
    };
    // Views differ widely in size, so they are handed to the threads a few at a time.
    ids.into_par_iter().with_max_len(2).map(check).collect()
}

/// An edit of `reclass:storage` can bring nodes into being, and they must not fail.
pub fn check_new_nodes(attempt: &Attempt<'_>) -> Vec<Failure> {
    let after = attempt.after;
    let mut failures = Vec::new();
    for view in after.nodes().filter(|view| attempt.before.counterpart(view).is_none()) {
        if let Some(fault) = after.fault(view) {
            let node = view.describe(&after.model);
            let message = format!("the new {node} would fail: {}", fault.message());
            let files = edited_descriptions(attempt, &after.model, view);
            failures.push(Failure { files, message, ..Failure::default() });
        }
    }
    failures
}

fn failures_of(attempt: &Attempt<'_>, id: ViewId, mut first: Mismatch) -> Vec<Failure> {
    let view = &attempt.before[id];
    let mut files = edited_layers(attempt, view);
    if files.is_empty() {
        files = edited_descriptions(attempt, &attempt.before.model, view);
    }
    if view.member.is_some() {
        files.extend(edited_sources(attempt, view));
        // It may have a new replacement.
        if let Some(new_view) = attempt.after.counterpart(view)
            && new_view.root != view.root
        {
            files.extend(new_view.root.file());
        }
    }
    let subject = view.describe(&attempt.before.model);
    let further = std::mem::take(&mut first.further);
    let mut failures = Vec::new();
    for Mismatch { key, message, is_fault, .. } in [first].into_iter().chain(further) {
        failures.push(Failure {
            files: files.clone(),
            key,
            message: format!("in {subject}, {message}"),
            faulty_view: is_fault.then_some(id),
        });
    }
    failures
}

fn edited_layers(attempt: &Attempt<'_>, view: &View) -> Vec<FileId> {
    view.docs().filter(|&doc| attempt.is_edited(doc)).filter_map(DocId::file).collect()
}

/// The edited layers of the documents that a view of a site takes values from.
fn edited_sources(attempt: &Attempt<'_>, view: &View) -> Vec<FileId> {
    let before = attempt.before;
    let headers = view.docs().filter_map(|doc| before.model[doc].deckhand.as_ref());
    let substitutions = headers.flat_map(|header| &header.substitutions);
    let sources = substitutions.filter_map(|own| before.source_of(view, own.source));
    sources.flat_map(|source| edited_layers(attempt, source)).collect()
}

/// The edited classes that may describe a derived node. Those of other clusters are not to blame.
fn edited_descriptions(attempt: &Attempt<'_>, model: &Model, view: &View) -> Vec<FileId> {
    let Some(node) = model.derived_node(view.root) else { return Vec::new() };
    edited_layers(attempt, &View::new(model, DocId::first(node.master)))
}

fn require_parsed(model: &Model, view: &View) -> Result<(), Mismatch> {
    let of_site =
        view.member.iter().filter_map(|member| Some(member.site.fault.as_ref()?.place.doc));
    let Some(broken) = view.docs().chain(of_site).find(|&doc| model[doc].broken) else {
        return Ok(());
    };
    let path = model.shown_doc(broken);
    Err(Mismatch::new(format!("nothing can be proven while {path} does not parse")))
}

fn require_may_go(view: &View) -> Result<(), Mismatch> {
    // The master's own view shows whether the step meant a derived node to go.
    if view.kind == DocKind::Derived {
        return Ok(());
    }
    let message = match view.member {
        Some(_) => "the edit changes which documents the site renders",
        None => "the edit changes how the file is divided",
    };
    Err(Mismatch::new(message.to_owned()))
}

fn check_view(
    attempt: &Attempt<'_>,
    contract: &dyn Contract,
    [old_setters, new_setters]: &[LiveSetters<'_>; 2],
    id: ViewId,
) -> Result<ProvenView, Mismatch> {
    let (before, after) = (attempt.before, attempt.after);
    let old_view = &before[id];
    require_parsed(&before.model, old_view)?;
    let mut expected = before.resolve(old_view);
    let failed_before = old_view.is_node()
        && expected.faults.iter().any(|fault| before.is_certain(old_view, fault));
    let mut proven = ProvenView {
        view: id,
        effects: Vec::new(),
        keeps_failing: failed_before,
        fallbacks: Vec::new(),
        opened: Vec::new(),
        second_names: Vec::new(),
    };
    let Some(new_view) = after.counterpart(old_view) else {
        return require_may_go(old_view).map(|()| proven);
    };
    let mut actual = after.resolve(new_view);
    proven.keeps_failing &= actual.faults.iter().any(|fault| after.is_certain(new_view, fault));
    let old = ResolvedView { model: &before.model, view: old_view, resolved: &expected };
    let new = ResolvedView { model: &after.model, view: new_view, resolved: &actual };
    let effects = effects::between(old, new);
    if let Some(relied_on) = &attempt.relied_on {
        relied_on.check(old, new, &effects).map_err(Mismatch::new)?;
    }
    deckhand::add_header(&before.model, old_view, &mut expected);
    deckhand::add_header(&after.model, new_view, &mut actual);
    let (opened, second_names) = (RefCell::default(), RefCell::default());
    let lost = effects.iter().filter(|effect| effect.after.is_none());
    let pair = ViewPair {
        attempt,
        id,
        old_view,
        new_view,
        expected: ViewResult::new(expected, &before.model),
        actual: ViewResult::new(actual, &before.model),
        keys: attempt.claims_in_view(old_view),
        lost_keys: lost.map(|effect| &effect.key).collect(),
        moves: KeyMoves::default(),
        reads: &|key| {
            new_setters.is_read_from_elsewhere(new_view, key)
                || old_setters.is_read_from_elsewhere(old_view, key)
        },
        opened: &opened,
        second_names: &second_names,
    };
    proven.fallbacks = check_pair(contract, pair)?;
    proven.opened = opened.into_inner();
    proven.second_names = second_names.into_inner();
    if before.is_top(old_view) {
        proven.effects = effects;
    }
    Ok(proven)
}

fn check_pair(contract: &dyn Contract, mut pair: ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
    contract.check_faults(&pair)?;
    let fallbacks = contract.apply_to_view(&mut pair)?;
    // Its failure blames no key, so any of `check_view` goes first.
    let in_place = faults::check_in_place(&pair);
    contract.check_view(pair)?;
    in_place?;
    Ok(fallbacks)
}

impl ViewPair<'_> {
    /// For a step that is meant to change values. Where a part of the model is out of sight, it may
    /// refer to something there, but it may not take away what a reference has read.
    pub fn require_no_new_fault(&self) -> Result<(), Mismatch> {
        self.require_no_new_fault_or(|path| self.expected.parameters.get(path).is_some())
    }

    /// The same, where `worked_before` tells which newly open references used to have a value.
    pub fn require_no_new_fault_or(
        &self,
        worked_before: impl Fn(&Key) -> bool,
    ) -> Result<(), Mismatch> {
        faults::check_changed(self, worked_before)
    }

    /// Whether it is the view of a class that nodes include. What they get is checked in their views.
    pub fn is_part_of_nodes(&self) -> bool {
        self.old_view.kind == DocKind::Class && self.attempt.before.is_covered(self.old_view.root)
    }

    /// Takes a key out of both results, with the parents that this empties.
    pub fn disregard(&mut self, key: &Key) {
        for parameters in [&mut self.expected.parameters, &mut self.actual.parameters] {
            parameters.take(key);
            plain_data::prune_parents(parameters, key);
        }
    }

    /// Where an old key is after `moves`.
    pub fn moved(&self, key: &Key) -> Key {
        match self.moves.of(key) {
            Some(KeyMove { from, to }) => to.join(&key[from.len()..]),
            None => key.clone(),
        }
    }
}
