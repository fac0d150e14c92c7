//! Where a `move` must act, and where it may not: at definitions, for inherited values, and for
//! inferred ones. A view with a claim or an excuse for the key is left to the other stages.

use foldhash::{HashMap, HashSet};

use super::meaning;
use super::spread::Flags;
use super::stored::{self, StoredEntries};
use crate::analysis::index::Site;
use crate::base::data::Value;
use crate::base::key::{Key, Level};
use crate::base::span::{DocId, DocSpan};
use crate::change::prove::Failure;
use crate::change::prove::scope::{Exclusion, StepScope};
use crate::change::prove::steps::old_key::OldKeys;
use crate::change::prove::targets::certain_sites;
use crate::change::prove::views::KeyMove;
use crate::model::Model;
use crate::resolve::{Hierarchy, View, ViewId, provenance};
use crate::rules::Move;

pub fn check(
    step: &Move,
    old_keys: &OldKeys<'_>,
    stored: &StoredEntries<'_>,
) -> Result<(), Failure> {
    let scope = &old_keys.scope;
    for claim in scope.attempt.claims() {
        let Some(route) = meaning::route(step, &claim.key) else { continue };
        if let Some(exclusion) = trespass(step, old_keys, stored, claim.doc, &route) {
            return Err(scope.trespass(claim.doc, &claim.key, exclusion));
        }
    }
    old_keys.targets.check_none_missed(scope)?;
    check_inherited(step, scope, stored)?;
    check_inferred(step, scope)
}

fn written(model: &Model, doc: DocId, key: &Key) -> Option<Value> {
    Some(model[doc].written(key)?.to_value())
}

/// Why a claimed edit may not be made. A reference or a `~` follows from an edit elsewhere, so
/// `when` and inline ignores do not hold it back.
fn trespass(
    step: &Move,
    old_keys: &OldKeys<'_>,
    stored: &StoredEntries<'_>,
    doc: DocId,
    route: &KeyMove,
) -> Option<Exclusion> {
    let scope = &old_keys.scope;
    let (before, after) = (&scope.attempt.before.model, &scope.attempt.after.model);
    if !scope.covers(doc) {
        return Some(Exclusion::File);
    }
    if let Some(old) = written(before, doc, &route.from) {
        let stays = match written(after, doc, &route.from) {
            Some(_) if step.keeps_old => {
                written(before, doc, &route.to) == written(after, doc, &route.to)
            }
            Some(new) => new == old || !meaning::is_nested(route),
            None => false,
        };
        return if stays { None } else { old_keys.targets.exclusion(doc, &route.from) };
    }
    if written(before, doc, &route.to).is_some() || written(after, doc, &route.to).is_none() {
        return None;
    }
    // The document gains the new key, for a value that it inherits or that is inferred.
    let includes = includes_that_bring(scope.attempt.before, doc, &route.from);
    if !includes.is_empty() && includes.iter().all(|&include| scope.is_ignored(include)) {
        return Some(Exclusion::Ignored);
    }
    let judges = stored.judges(scope, doc, &route.from);
    scope.document_exclusion_judged_in(doc, &judges, &stored::captures(step, &route.from)?)
}

/// The includes of a document through which its views get a read-only definition of a key.
fn includes_that_bring(before: &Hierarchy, doc: DocId, key: &Key) -> Vec<DocSpan> {
    let model = &before.model;
    let mut includes = Vec::new();
    for view in before.containing(doc) {
        for definition in provenance::direct(model, view, key) {
            if !model[definition.doc].is_writable()
                && let Some(include) = view.writable_includer(model, definition.doc)
                && include.doc == doc
            {
                includes.push(include);
            }
        }
    }
    includes
}

/// A view that has its value from a read-only class must get the new key, if the step applies to
/// the writable file that includes that class.
fn check_inherited(
    step: &Move,
    scope: &StepScope<'_>,
    stored: &StoredEntries<'_>,
) -> Result<(), Failure> {
    let attempt = scope.attempt;
    let before = attempt.before;
    let mut accounted_for: HashMap<Key, HashSet<ViewId>> = HashMap::default();
    let matched = certain_sites(scope, &step.from);
    for site in matched.iter().chain(stored.written.iter().map(|own| &own.site)) {
        let Some(route) = meaning::route(step, &site.hit.key) else { continue };
        if before.model[site.doc].is_writable() || meaning::has_arrived(step, &route, site.hit.node)
        {
            continue;
        }
        let accounted_for = accounted_for
            .entry(route.from.clone())
            .or_insert_with(|| attempt.views_accounted_for(&route.from));
        for &id in before.view_ids(site.doc) {
            let view = &before[id];
            if !accounted_for.contains(&id)
                && is_inherited_from(step, before, view, site)
                && lacks_new_key(step, before, view, &route)
                && let Some(include) = view.writable_includer(&before.model, site.doc)
                && stored.exclusion(scope, include, &route.from, &site.hit.captures).is_none()
            {
                return Err(attempt.missed(include.doc, &route.from));
            }
        }
    }
    Ok(())
}

/// Whether a definition has the last word in a view, and has something to give.
fn is_inherited_from(step: &Move, before: &Hierarchy, view: &View, site: &Site<'_>) -> bool {
    let key = &site.hit.key;
    let Some(last) = provenance::direct(&before.model, view, key).pop() else { return false };
    if last.doc != site.doc || site.hit.node.to_value() == Value::Map(Vec::new()) {
        return false;
    }
    // With `infer.unless`, a later layer may show that the view has moved on to a later schema.
    let Some(infer) = &step.infer else { return true };
    let Some(unless) = infer.unless else { return true };
    !infer.from_child.iter().any(|implied| {
        let mark_key = key.parent().child(implied.child).child(unless);
        let marks = provenance::direct(&before.model, view, &mark_key);
        marks.iter().any(|mark| mark.layer > last.layer)
    })
}

fn lacks_new_key(step: &Move, before: &Hierarchy, view: &View, route: &KeyMove) -> bool {
    let lacks = |key: &Key| provenance::definitions(&before.model, view, key).is_empty();
    let Some(flag) = step.spread else {
        if !meaning::is_nested(route) {
            return lacks(&route.to);
        }
        return match before.value(view, &route.from) {
            // The block moves up into a parent, which every view with the old key has.
            Some(Value::Map(entries)) if route.from.starts_with(&route.to) => {
                entries.iter().any(|(name, _)| lacks(&route.to.child(name.plain())))
            }
            value => value.is_some(),
        };
    };
    let flags = Flags { step, route, flag };
    let chooses =
        before.value(view, &route.from).is_some_and(|old| !flags.chosen_by(&old).is_empty());
    chooses && flags.known_names(before).into_iter().all(|name| lacks(&flags.key(name)))
}

/// A file that sets the old key's parent must get the inferred value, if all its views imply one.
fn check_inferred(step: &Move, scope: &StepScope<'_>) -> Result<(), Failure> {
    let (Some(_), Some(&Level::Name(name))) = (&step.infer, step.from.levels.last()) else {
        return Ok(());
    };
    let attempt = scope.attempt;
    let before = attempt.before;
    for site in certain_sites(scope, &step.from.parent()) {
        let Some(route) = meaning::route(step, &site.hit.key.child(name)) else { continue };
        let (Some(entry), Some(_)) = (site.hit.entry, site.hit.node.map()) else { continue };
        let place = DocSpan { doc: site.doc, span: entry.key_span };
        if before.model[site.doc].is_template()
            || route.from.enters_list()
            || scope.exclusion(place, &site.hit.captures).is_some()
        {
            continue;
        }
        let accounted_for = attempt.views_accounted_for(&route.from);
        let implies_a_value = |id: &ViewId| {
            let view = &before[*id];
            !accounted_for.contains(id)
                && before.value(view, &route.from).is_none()
                && before.value(view, &route.to).is_none()
                && before
                    .value(view, &site.hit.key)
                    .is_some_and(|parent| meaning::inferred(step, &parent).is_some())
        };
        if before.view_ids(site.doc).iter().all(implies_a_value) {
            return Err(attempt.missed(site.doc, &route.from));
        }
    }
    Ok(())
}
