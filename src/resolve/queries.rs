//! Answers the inventory queries of one node, `$[…]`, from what the other nodes export.

use std::sync::Arc;

use super::inventory::{GatheredQueries, Inventory, Peer};
use super::merge::{KeyLayer, MapMember, ValueRef};
use super::mode::Mode;
use super::resolver::{KeySite, Resolver};
use crate::base::data::{Name, Scalar, Value};
use crate::base::fault::{BadStructure, Cause, CrashReason, FaultKind};
use crate::syntax::reference::{Piece, Query, QueryTest, Template};

struct WrittenQuery<'m> {
    query: &'m Query,
    site: KeySite,
    layers_of_key: usize,
}

/// reclass gathers the inventory before it resolves anything, for the queries that it sees in
/// the waiting keys then. The first node that fails makes it stop.
pub(super) fn gather(resolver: &mut Resolver<'_>) {
    let written = waiting_queries(resolver);
    resolver.queries = Some(Arc::new(summary(&written)));
    if written.is_empty() {
        return;
    }
    let Some(inventory) = inventory_of(resolver) else { return };
    for peer in inventory.peers(resolver.model(), resolver.view()) {
        for own in &written {
            if let Some(kind) = error_from(resolver, peer, own) {
                return resolver.report(own.site, Cause::Query { node: peer.name(), kind });
            }
        }
    }
}

/// The queries of a node bear on each other, so to read one key takes them all too.
fn all_queries(resolver: &Resolver<'_>) -> GatheredQueries {
    let mut fresh = Resolver::on_demand(resolver.model(), resolver.view(), resolver.mode());
    fresh.start_run(fresh.parameters());
    summary(&waiting_queries(&fresh))
}

fn summary(written: &[WrittenQuery<'_>]) -> GatheredQueries {
    let exports = written.iter().flat_map(|own| own.query.exports());
    GatheredQueries {
        are_none: written.is_empty(),
        cover_all_environments: written.iter().any(|own| own.query.all_environments),
        exports: exports.filter_map(|path| path.first().copied()).collect(),
    }
}

fn waiting_queries<'m>(resolver: &Resolver<'m>) -> Vec<WrittenQuery<'m>> {
    let mut written = Vec::new();
    let (model, view) = (resolver.model(), resolver.view());
    // reclass expands the name of a node too, in `_reclass_`.
    let has_plain_name = view.automatic.as_ref().is_none_or(|automatic| automatic.tree.inert);
    if has_plain_name && !view.docs().any(|doc| model[doc].holds_query) {
        return written;
    }
    for slot in resolver.waiting() {
        let layers = resolver.tree.layers(slot);
        for layer in layers {
            if let Some([Piece::Query(query)]) = layer.template().map(Template::pieces) {
                let site = KeySite { slot, place: layer.place };
                written.push(WrittenQuery { query, site, layers_of_key: layers.len() });
            }
        }
    }
    written
}

fn error_from(
    resolver: &Resolver<'_>,
    peer: &Peer,
    written: &WrittenQuery<'_>,
) -> Option<FaultKind> {
    match peer.file_error() {
        Some(FaultKind::Syntax) if resolver.model().reclass().ignore_failed_node => None,
        Some(kind) => Some(kind),
        None => {
            let kind = peer.query_error(written.query, written.layers_of_key)?;
            if reaches(resolver, peer) { Some(kind) } else { None }
        }
    }
}

/// Only a node gets answers.
fn inventory_of<'m>(resolver: &Resolver<'m>) -> Option<&'m Inventory> {
    if resolver.view().is_node() { resolver.mode().inventory() } else { None }
}

fn reaches(resolver: &Resolver<'_>, peer: &Peer) -> bool {
    peer.file_error().is_none()
        && (resolver.queries.as_ref().is_some_and(|gathered| gathered.cover_all_environments)
            || *peer.environment() == resolver.view().environment(resolver.model()))
}

/// A map of an export by node, or a list of nodes. `operands` has a value for each test of the
/// query, or is `None` if one is open.
pub(super) fn answer<'m>(
    resolver: &mut Resolver<'m>,
    query: &Query,
    operands: Option<Vec<Value>>,
    site: KeySite,
) -> ValueRef<'m> {
    if resolver.queries.is_none()
        && let Some(inventory) = inventory_of(resolver)
    {
        resolver.queries = Some(inventory.queries_of(resolver.view(), || all_queries(resolver)));
    }
    let is_unseen = matches!(resolver.mode(), Mode::Export)
        || resolver.queries.as_ref().is_some_and(|gathered| gathered.are_none);
    if is_unseen && resolver.view().is_node() {
        resolver.report(site, Cause::Crash(CrashReason::QuerySeenTooLate));
    } else if operands.as_ref().is_some_and(|operands| operands.contains(&Value::NULL)) {
        resolver.report(site, Cause::Structure(BadStructure::QueryComparesNull));
    }
    let (Some(inventory), Some(operands)) = (inventory_of(resolver), operands) else {
        return resolver.tree.add_scalar(Scalar::Open("$[…]".into()), site.slot);
    };
    let mut names = Vec::new();
    let mut exports = Vec::new();
    for peer in inventory.peers(resolver.model(), resolver.view()) {
        if !passes(resolver, &query.tests, &operands, peer)
            || !reaches(resolver, peer)
            || is_left_to_other_queries(resolver, query, peer)
        {
            continue;
        }
        let name = peer.name();
        let Some(path) = query.export.as_deref() else {
            names.push(name);
            continue;
        };
        if let Some(value) = export_of(resolver, peer, path, site) {
            exports.push(MapMember { name, value });
        }
    }
    if query.export.is_some() {
        return resolver.tree.add_map(&exports, site.slot);
    }
    if !resolver.dialect().lists_nodes_in_file_order {
        names.sort();
    }
    resolver.tree.add_value(&Value::names(&names), site.slot)
}

/// Whether reclass has left an export unresolved, because it saw no query for it in time.
fn is_left_unresolved(resolver: &Resolver<'_>, peer: &Peer, path: &[Name]) -> bool {
    let (Some(gathered), Some(export)) = (&resolver.queries, path.first()) else { return false };
    peer.is_computed(*export) && !gathered.exports.contains(export)
}

/// Whether a node is in the inventory only for the `+AllEnvs` of another query.
fn is_left_to_other_queries(resolver: &Resolver<'_>, query: &Query, peer: &Peer) -> bool {
    !resolver.dialect().queries_share_one_inventory
        && !query.all_environments
        && *peer.environment() != resolver.view().environment(resolver.model())
}

/// reclass joins the tests from left to right, with no precedence.
fn passes(resolver: &Resolver<'_>, tests: &[QueryTest], operands: &[Value], peer: &Peer) -> bool {
    let mut so_far = true;
    for (test, operand) in tests.iter().zip(operands) {
        let holds = if is_left_unresolved(resolver, peer, &test.export) {
            !test.equal
        } else {
            let export = peer.export(&test.export);
            export.is_some_and(|export| export.equals_in_python(operand) == test.equal)
        };
        so_far = if test.and { so_far && holds } else { so_far || holds };
    }
    so_far
}

fn export_of<'m>(
    resolver: &mut Resolver<'m>,
    peer: &Peer,
    path: &[Name],
    site: KeySite,
) -> Option<ValueRef<'m>> {
    if let [name] = path
        && is_left_unresolved(resolver, peer, path)
    {
        // reclass then resolves it with the parameters of the node that asks.
        let layers = peer.written_export(resolver.model(), *name).map(|entry| KeyLayer {
            prefix: entry.prefix,
            copied: true,
            ..KeyLayer::written(&entry.value, site.place)
        });
        let value = resolver.tree.add_pending(layers, site.slot);
        resolver.resolve_if_pending(value);
        return Some(value);
    }
    Some(resolver.tree.add_value(peer.export(path)?, site.slot))
}
