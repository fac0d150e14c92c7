//! A Salt master makes parameters for its nodes from entries under `reclass:storage`. Those entries
//! move with their parameter:
//!
//! ```yaml
//! # `_param:address` goes to `_param:ip`
//! reclass: {storage: {node: {web: {params: {address: 10.0.0.1}}}}}    # before
//! reclass: {storage: {node: {web: {params: {ip: 10.0.0.1}}}}}         # after
//! ```
//!
//! Each entry gets a route of its own, so it is rewritten, copied and followed like any other key.
//! This module adds what no view shows, since an entry and its readers are in different ones.
//!
//! | Module | What it does |
//! |---|---|
//! | `entry_move` | Says where an entry goes, or why it cannot. |
//! | `interpolated` | Tells of the entries that put the old name together. |
//! | `obstacles` | Blocks a move that would leave a node with another value. |
//! | `outside` | Tells of the old names that live on outside the model. |

mod entry_move;
pub mod interpolated;
mod obstacles;
pub mod outside;

use foldhash::{HashMap, HashSet};

use super::definitions::MovingSite;
use super::route::Route;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::Tie;
use crate::change::plan::Planner;
use crate::change::salt::{self, EntrySite, HostGroup};
use crate::model::salt::storage::{self, ParamEntry};
use crate::resolve::provenance;
use crate::rules::Move;
use entry_move::EntryMove;

/// The hosts that get a parameter which the step moves.
#[derive(Default)]
pub struct StoredParams {
    hosts: Vec<HostGroup>,
}

/// One entry of one host, and what the step makes of it.
struct HostMove<'h> {
    host: &'h HostGroup,
    entry: &'h ParamEntry,
    /// Resolved by the master.
    value: &'h Value,
    moved: EntryMove,
}

/// What the plan does with an entry in the view of one master.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryProgress {
    Rewritten,
    /// It is read-only, so the nodes get both names.
    Copied,
    Unchanged,
}

/// Also returns the entries that are to be rewritten, each with its new key.
pub fn find<'m>(planner: &mut Planner<'m>, step: &Move) -> (StoredParams, Vec<MovingSite<'m>>) {
    if !storage::may_match_param(&step.from) {
        return (StoredParams::default(), Vec::new());
    }
    let hierarchy = planner.hierarchy();
    let is_moved = |entry: &ParamEntry| EntryMove::of(step, entry).is_some();
    let mut written = salt::written_entries(hierarchy);
    written.retain(|own| is_moved(&own.entry));

    let docs = written.iter().map(|own| own.site.doc).collect();
    let stored = StoredParams { hosts: salt::hosts(hierarchy, docs, is_moved) };
    stored.judge_entries_by_their_hosts(planner, step);
    let sites = written.into_iter().filter_map(|own| site_to_rewrite(planner, step, own)).collect();
    (stored, sites)
}

fn site_to_rewrite<'m>(
    planner: &mut Planner<'m>,
    step: &Move,
    written: EntrySite<'m>,
) -> Option<MovingSite<'m>> {
    let EntrySite { entry, mut site } = written;
    let moved = EntryMove::of(step, &entry)?;
    site.hit.captures = moved.captures;
    if site.hit.uncertain {
        if planner.may_edit(site.doc) {
            let message =
                format!("this may set `{}`, but a template tag stands in its path", moved.from);
            planner.skip_as_doubtful(site.place, &entry.key, message);
        }
        return None;
    }
    match moved.new_entry {
        // With `**`, the pattern matches the entry itself too, so it has a route already.
        Ok(_) if step.from.captures(&entry.key).is_some() => None,
        Ok(to) => Some(MovingSite { site, to }),
        Err(refusal) => {
            let is_meant = if planner.model()[site.doc].is_writable() {
                planner.applies_to(&site)
            } else {
                planner.is_in_scope(site.place, &site.hit.captures)
            };
            if is_meant {
                planner.block(site.place, &entry.key, refusal);
            }
            None
        }
    }
}

impl StoredParams {
    fn moves(&self, step: &Move) -> Vec<HostMove<'_>> {
        self.hosts.iter().flat_map(|host| moves_of(host, step)).collect()
    }

    /// `when` asks about the nodes that get the parameter, and not about their master.
    fn judge_entries_by_their_hosts(&self, planner: &mut Planner<'_>, step: &Move) {
        let hierarchy = planner.hierarchy();
        let model = &hierarchy.model;
        for HostMove { host, entry, .. } in self.moves(step) {
            if step.from.captures(&entry.key).is_some() {
                continue;
            }
            let master = &hierarchy[host.master];
            let views = host.views(hierarchy);
            for definition in provenance::direct(model, master, &entry.key) {
                planner.judge_in(definition.doc, &entry.key, &views);
                if !model[definition.doc].is_writable()
                    && let Some(include) = master.writable_includer(model, definition.doc)
                {
                    planner.judge_in(include.doc, &entry.key, &views);
                }
            }
        }
    }

    /// Tells the route of each parameter which documents get it from an entry. A parameter that
    /// only entries set has no route so far.
    pub fn extend_routes<'m>(
        &self,
        planner: &Planner<'_>,
        step: &'m Move,
        routes: &mut Vec<Route<'m>>,
    ) {
        let mut positions: HashMap<Key, usize> = HashMap::default();
        for (position, route) in routes.iter().enumerate() {
            positions.insert(route.from.clone(), position);
        }
        for own in self.moves(step) {
            let entry_route = positions.get(&own.entry.key).map(|&position| &routes[position]);
            let progress = own.progress(planner, entry_route);
            let EntryMove { from, to, captures, .. } = own.moved;
            let position = *positions.entry(from.clone()).or_insert(routes.len());
            if position == routes.len() {
                routes.push(Route::new(step, from, to, captures));
            }

            let given = &mut routes[position].given;
            given.have_old_key.extend(&own.host.layers);
            if progress != EntryProgress::Unchanged {
                given.is_gained = true;
                given.gain_new_key.extend(&own.host.layers);
            }
            if progress == EntryProgress::Rewritten {
                given.is_lost = true;
                given.lose_old_key.extend(&own.host.layers);
            }
        }
    }

    /// Once all changes are planned: blocks those that would harm a host, and ties the entries of
    /// each host to the changes in its layers.
    pub fn finish(&self, planner: &mut Planner<'_>, step: &Move, routes: &[Route<'_>]) {
        if self.hosts.is_empty() {
            return;
        }
        let moves = self.moves(step);
        let routes: HashMap<&Key, &Route<'_>> =
            routes.iter().map(|route| (&route.from, route)).collect();
        let mut changing = Vec::new();
        let mut unchanged = Vec::new();
        for own in &moves {
            match own.progress(planner, routes.get(&own.entry.key).copied()) {
                EntryProgress::Rewritten | EntryProgress::Copied => changing.push(own),
                EntryProgress::Unchanged => unchanged.push(own),
            }
        }

        obstacles::check_changing(planner, step, &changing);
        obstacles::check_unchanged(planner, &unchanged);
        outside::warn_of_overrides(planner, &changing);
        self.tie(planner, step);
    }

    fn tie(&self, planner: &mut Planner<'_>, step: &Move) {
        let docs_by_key = planner.docs_by_key();
        let docs_with = |key: &Key| docs_by_key.get(key).into_iter().flatten().copied();
        for host in &self.hosts {
            let mut ties: HashMap<Key, Tie> = HashMap::default();
            for own in moves_of(host, step) {
                let tie = ties.entry(own.moved.from.clone()).or_default();
                for doc in docs_with(&own.entry.key).filter(|&doc| own.is_in_master(planner, doc)) {
                    tie.add(doc, &own.entry.key);
                }
            }
            for (param, mut tie) in ties {
                // An entry that the step leaves alone holds nothing together.
                if tie.members.is_empty() {
                    continue;
                }
                for doc in docs_with(&param).filter(|&doc| host.may_have_layer(doc)) {
                    tie.add(doc, &param);
                }
                planner.tie(tie);
            }
        }
    }
}

fn moves_of<'h>(host: &'h HostGroup, step: &Move) -> Vec<HostMove<'h>> {
    let mut moves = Vec::new();
    for own in &host.entries {
        if let Some(moved) = EntryMove::of(step, &own.entry) {
            moves.push(HostMove { host, entry: &own.entry, value: &own.value, moved });
        }
    }
    moves
}

impl HostMove<'_> {
    fn is_in_master(&self, planner: &Planner<'_>, doc: DocId) -> bool {
        planner.hierarchy().view_ids(doc).binary_search(&self.host.master).is_ok()
    }

    /// `route` is that of the entry.
    fn progress(&self, planner: &Planner<'_>, route: Option<&Route<'_>>) -> EntryProgress {
        let (Some(route), Ok(_)) = (route, &self.moved.new_entry) else {
            return EntryProgress::Unchanged;
        };
        let any_in_master =
            |docs: &HashSet<DocId>| docs.iter().any(|&doc| self.is_in_master(planner, doc));
        if any_in_master(&route.moved) {
            EntryProgress::Rewritten
        } else if any_in_master(&route.inheriting) {
            EntryProgress::Copied
        } else {
            EntryProgress::Unchanged
        }
    }
}
