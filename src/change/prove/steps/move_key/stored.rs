//! The entries from which a Salt master makes a parameter must move with it.
//!
//! The master's view proves their values, as for any key, and a derived node proves what comes of
//! them. But a node need not be derived. So this also checks that each entry, and the layers that
//! it is meant for, end up with the same name.

use std::collections::BTreeSet;
use std::iter::repeat;

use foldhash::HashMap;

use super::meaning;
use crate::analysis::index::uses_of;
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan, FileId};
use crate::change::prove::Failure;
use crate::change::prove::scope::{Exclusion, StepScope};
use crate::change::prove::views::ViewPair;
use crate::change::salt::{self, EntrySite, HostGroup};
use crate::model::Document;
use crate::model::salt::storage::{self, ParamEntry};
use crate::resolve::{Hierarchy, ViewId, provenance};
use crate::rules::Move;
use crate::syntax::yaml::Node;

/// The entries that give a key of the step, in the model before the edit.
#[derive(Default)]
pub struct StoredEntries<'a> {
    /// Those that the pattern does not match by itself.
    pub written: Vec<EntrySite<'a>>,
    hosts: Vec<HostGroup>,
    /// For the key of each of `written`, the hosts that get it, as positions in `hosts`.
    hosts_by_key: HashMap<Key, Vec<usize>>,
}

/// The key of the step that an entry gives, or gives a part of.
fn moved_key(step: &Move, entry: &ParamEntry) -> Option<Key> {
    entry.keys_given().into_iter().find(|key| meaning::matched_route(step, key).is_some())
}

/// What the wildcards match for a key of the step, or for the parameter of an entry.
pub fn captures(step: &Move, key: &Key) -> Option<Captures> {
    let of_param = || step.from.captures(&moved_key(step, &ParamEntry::at(key)?)?);
    step.from.captures(key).or_else(of_param)
}

impl<'a> StoredEntries<'a> {
    pub fn find(scope: &StepScope<'a>, step: &Move) -> StoredEntries<'a> {
        if !storage::may_match_param(&step.from) {
            return StoredEntries::default();
        }
        let before = scope.attempt.before;
        let is_moved = |entry: &ParamEntry| moved_key(step, entry).is_some();
        let mut written = salt::written_entries(before);
        written.retain(|own| is_moved(&own.entry) && !own.site.hit.uncertain);
        let hosts = salt::hosts(before, written.iter().map(|own| own.site.doc).collect(), is_moved);

        written.retain(|own| step.from.captures(&own.entry.key).is_none());
        let mut hosts_by_key: HashMap<Key, Vec<usize>> = HashMap::default();
        for own in &mut written {
            own.site.hit.captures = captures(step, &own.entry.key).unwrap_or_default();
            hosts_by_key.insert(own.entry.key.clone(), Vec::new());
        }
        for (position, host) in hosts.iter().enumerate() {
            for own in &host.entries {
                if let Some(positions) = hosts_by_key.get_mut(&own.entry.key) {
                    positions.push(position);
                }
            }
        }
        StoredEntries { written, hosts, hosts_by_key }
    }

    /// The views in which `when` is judged for a key of a document. An entry is about its hosts.
    pub fn judges(&self, scope: &StepScope<'_>, doc: DocId, key: &Key) -> Vec<ViewId> {
        let before = scope.attempt.before;
        let mut views = Vec::new();
        for &position in self.hosts_by_key.get(key).into_iter().flatten() {
            let host = &self.hosts[position];
            if before.view_ids(doc).binary_search(&host.master).is_ok() {
                views.extend(host.views(before));
            }
        }
        if views.is_empty() {
            views.extend(before.view_ids(doc));
        }
        views
    }

    /// `None` if the step applies to this key at this place.
    pub fn exclusion(
        &self,
        scope: &StepScope<'_>,
        place: DocSpan,
        key: &Key,
        captures: &Captures,
    ) -> Option<Exclusion> {
        scope.exclusion_judged_in(place, &self.judges(scope, place.doc, key), captures)
    }

    pub fn check_hosts(&self, scope: &StepScope<'_>, step: &Move) -> Result<(), Failure> {
        let mut readers: HashMap<Key, Vec<DocId>> = HashMap::default();
        let after = scope.attempt.after;
        // The hosts of one master are adjacent.
        for hosts in self.hosts.chunk_by(|a, b| a.master == b.master) {
            let master = after.counterpart(&scope.attempt.before[hosts[0].master]);
            let mut resolver = master.map(|master| after.resolver(master));
            let mut has_after =
                |key: &Key| resolver.as_mut().and_then(|own| own.get(key)).is_some();
            for (host, own) in hosts.iter().flat_map(|host| repeat(host).zip(&host.entries)) {
                let Some(param) = moved_key(step, &own.entry) else { continue };
                let key = &own.entry.key;
                let new_entry = meaning::entry_route(step, key);
                if !new_entry.is_some_and(|route| has_after(&route.to)) {
                    self.check_left_behind(scope, step, host, key, &param)?;
                }
                if !has_after(key) {
                    let find = || readers_after(scope, &param);
                    let readers = readers.entry(param.clone()).or_insert_with(find);
                    self.check_none_reads(scope, host, key, &param, readers)?;
                }
            }
        }
        Ok(())
    }

    /// No layer of a host may move on without its entry, unless the rule itself leaves that out.
    fn check_left_behind(
        &self,
        scope: &StepScope<'_>,
        step: &Move,
        host: &HostGroup,
        key: &Key,
        param: &Key,
    ) -> Result<(), Failure> {
        let attempt = scope.attempt;
        let mut files = BTreeSet::new();
        for &doc in attempt.docs_claiming(param) {
            if host.may_have_layer(doc) {
                files.extend(doc.file());
            }
        }
        if files.is_empty() || self.is_left_out(scope, step, host, key) {
            return Ok(());
        }
        let message = format!("the Salt master would still make `{param}` for nodes from `{key}`");
        Err(Failure {
            files: files.into_iter().collect(),
            key: Some(param.clone()),
            message,
            ..Failure::default()
        })
    }

    /// For an entry that is gone.
    fn check_none_reads(
        &self,
        scope: &StepScope<'_>,
        host: &HostGroup,
        key: &Key,
        param: &Key,
        readers: &[DocId],
    ) -> Result<(), Failure> {
        let before = scope.attempt.before;
        let may_be_layer = |doc: &&DocId| {
            host.layers.contains(doc)
                || (host.has_unknown_layers && self.has_no_source(before, **doc, param))
        };
        let Some(&reader) = readers.iter().find(may_be_layer) else { return Ok(()) };
        let path = before.model.shown_doc(reader);
        let message =
            format!("{path} would still read `{param}`, which the Salt master made from `{key}`");
        let files = before[host.master].docs().filter_map(DocId::file).collect();
        Err(Failure { files, key: Some(key.clone()), message, ..Failure::default() })
    }

    /// Whether a class is in use, and nothing in sight shows where it gets a parameter from.
    fn has_no_source(&self, before: &Hierarchy, class: DocId, param: &Key) -> bool {
        let lacks_it = |view| provenance::definitions(&before.model, view, param).is_empty();
        !before.view_ids(class).is_empty()
            && !before.is_covered(class)
            && before.containing(class).all(lacks_it)
            && !self.hosts.iter().any(|host| host.layers.contains(&class))
    }

    fn is_left_out(&self, scope: &StepScope<'_>, step: &Move, host: &HostGroup, key: &Key) -> bool {
        let model = &scope.attempt.before.model;
        let master = &scope.attempt.before[host.master];
        let Some(last) = provenance::direct(model, master, key).pop() else { return false };
        let place = if model[last.doc].is_writable() {
            Some(last.place(model))
        } else {
            master.writable_includer(model, last.doc)
        };
        let captures = captures(step, key).unwrap_or_default();
        place.is_some_and(|place| self.exclusion(scope, place, key, &captures).is_some())
    }
}

fn readers_after(scope: &StepScope<'_>, param: &Key) -> Vec<DocId> {
    let model = &scope.attempt.after.model;
    let files: Vec<FileId> = model.ids(|file| file.is_class() || file.is_node());
    uses_of(model, &files, [param]).into_iter().map(|found| found.place.doc).collect()
}

/// The keys of the step that a derived node is no longer given as it was. No layer of its view has
/// a claim for that, since the edit is in the master's.
pub fn keys_given_anew(step: &Move, pair: &ViewPair<'_>) -> Vec<Key> {
    let old = &pair.attempt.before.model[pair.old_view.root];
    let new = &pair.attempt.after.model[pair.new_view.root];
    if !old.is_derived() || !storage::may_match_param(&step.from) {
        return Vec::new();
    }
    let has = |document: &Document, key: &Key| document.written(key).is_some();
    let mut keys = Vec::new();
    if let Some(params) = old.written(&storage::params_key()) {
        add_keys_below(&storage::params_key(), params, &mut keys);
    }
    keys.retain(|key| {
        meaning::matched_route(step, key)
            .is_some_and(|route| !has(new, key) || (has(new, &route.to) && !has(old, &route.to)))
    });
    keys
}

/// Inner keys come first.
fn add_keys_below(parent: &Key, node: &Node, keys: &mut Vec<Key>) {
    for entry in node.entries() {
        let key = parent.child(entry.name);
        add_keys_below(&key, &entry.value, keys);
        keys.push(key);
    }
}
