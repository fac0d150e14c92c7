//! `move`: each view has at the new key what it had at the old one, and is the same otherwise. With
//! `copy`, it keeps the old key and its references too.
//!
//! The check of a view never asks which file holds the value. Say that a read-only class sets
//! `ntp:server: pool`, and that the step moves this to `ntp:servers` as a list:
//!
//! ```text
//! the view before         {ntp: {server: pool}}
//! expected                {ntp: {servers: [pool]}}                  the step, applied to plain data
//! the view after          {ntp: {server: pool, servers: [pool]}}
//! less the remainder      {ntp: {servers: [pool]}}                  only a read-only class gives `server`
//! ```
//!
//! So a copy of an inherited value is right if it makes the views come out right, and a missing
//! `~` is found because a view gets a longer list. `coverage` finds the views that got no copy,
//! although the step applies to the writable file that brings the value in. `stored` adds the
//! entries from which a Salt master makes an old key.

mod coverage;
mod deckhand;
mod document;
mod meaning;
mod spread;
mod stored;
mod view;

use std::collections::BTreeSet;

use self::stored::StoredEntries;
use super::old_key::OldKeys;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::{Targets, certain_sites};
use crate::change::prove::views::{KeyMove, Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, Fallback};
use crate::change::salt::EntrySite;
use crate::rules::Move;

pub struct MoveContract<'a> {
    step: &'a Move,
    old_keys: OldKeys<'a>,
    stored: StoredEntries<'a>,
    /// Those of all claims.
    routes: Vec<KeyMove>,
}

impl<'a> MoveContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a Move) -> MoveContract<'a> {
        let mut targets = Targets::default();
        for site in certain_sites(&scope, &step.from) {
            if let Some(route) = meaning::route(step, &site.hit.key)
                && !meaning::has_arrived(step, &route, site.hit.node)
                && !meaning::is_copied(step, &route, &scope.attempt.before.model[site.doc])
            {
                targets.add_site(&scope, &site);
            }
        }
        let stored = StoredEntries::find(&scope, step);
        for EntrySite { entry, site } in &stored.written {
            let document = &scope.attempt.before.model[site.doc];
            let route = meaning::route(step, &entry.key);
            if route.is_some_and(|route| meaning::is_copied(step, &route, document)) {
                continue;
            }
            let exclusion = stored.exclusion(&scope, site.place, &entry.key, &site.hit.captures);
            targets.add_judged(site.doc, entry.key.clone(), exclusion);
        }
        deckhand::add_destinations(&scope, step, &mut targets);
        let claimed: BTreeSet<Key> =
            scope.attempt.claims().into_iter().map(|claim| claim.key).collect();
        let routes = claimed.iter().filter_map(|key| meaning::matched_route(step, key)).collect();
        MoveContract {
            step,
            old_keys: OldKeys { scope, pattern: &step.from, targets },
            stored,
            routes,
        }
    }
}

impl Contract for MoveContract<'_> {
    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        view::move_keys(self.step, &self.old_keys, pair)
    }

    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        view::check(self.step, &self.routes, pair)
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        document::apply(self.step, &self.old_keys, pair)
    }

    fn finish_document(&self, pair: &mut DocumentPair<'_>) {
        document::let_readers_follow(
            self.step,
            self.old_keys.scope.attempt.before.model.syntax(),
            pair,
        );
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        if self.step.keeps_old {
            return Reshaping::default();
        }
        let attempt = self.old_keys.scope.attempt;
        let base = &attempt.before.model[doc].base;
        let converts = !self.step.map.is_empty() || self.step.spread.is_some();
        let mut reshaping = Reshaping { converts, ..Reshaping::default() };
        for route in attempt.claims_in(doc).filter_map(|key| meaning::route(self.step, key)) {
            reshaping.moves.insert(base.join(&route.from), base.join(&route.to));
        }
        reshaping
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        coverage::check(self.step, &self.old_keys, &self.stored)?;
        self.stored.check_hosts(&self.old_keys.scope, self.step)
    }
}
