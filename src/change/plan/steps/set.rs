//! `set`: gives each writable definition of a key a new value.

use foldhash::HashSet;

use crate::analysis::index::Site;
use crate::change::plan::templates::{block_tagged, comes_from_tag};
use crate::change::plan::{Planner, ignores, read_only};
use crate::change::{Change, DocKey, Operation};
use crate::model::Model;
use crate::resolve::provenance;
use crate::rules::Set;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::emit::Literal;

pub fn plan(planner: &mut Planner<'_>, step: &Set) {
    let model = planner.model();
    let mut read_only_places = Vec::new();
    for site in planner.sites(&step.key) {
        if !may_need_value(model, step, &site) {
            continue;
        }
        if !model[site.doc].is_writable() {
            if is_in_force_somewhere(planner, &site) {
                read_only_places.push(site.place);
            }
        } else if planner.applies_to(&site) {
            set_value(planner, step.value.for_match(&site.hit.captures), &site);
        }
    }

    read_only::warn(planner, &read_only_places, &format!("`{}` keeps its value", step.key));
    if !step.value.written.value.items().is_empty() {
        warn_of_appending(planner);
    }
}

fn may_need_value(model: &Model, step: &Set, site: &Site<'_>) -> bool {
    let old = site.hit.node.to_value();
    if old == step.value.for_match(&site.hit.captures).value {
        return false;
    }
    // A tag may be rendered as any value, so `from` cannot rule it out.
    comes_from_tag(model, site) || step.from.as_ref().is_none_or(|from| old.resembles(from))
}

/// Records the change, or blocks it.
pub fn set_value(planner: &mut Planner<'_>, value: Literal, site: &Site<'_>) {
    let key = &site.hit.key;
    if comes_from_tag(planner.model(), site) {
        block_tagged(planner, site, key);
        return;
    }
    if let Some(message) = ignores::obstacle_to_setting(planner, site, &value.value) {
        planner.block(site.place, key, message);
        return;
    }
    warn_of_lost_tag(planner, site);
    let target = planner.address(site.doc, key);
    let operation = Operation::Set { target, value };
    planner.rewrite(site.place, key, format!("`{key}` gets a new value"), operation);
}

/// A tag such as `!Ref` may be meant for the new value too, or only for the old one.
fn warn_of_lost_tag(planner: &mut Planner<'_>, site: &Site<'_>) {
    let model = planner.model();
    let node = site.hit.node;
    let mut words = node.span.of(model.text(site.doc)).split_whitespace();
    let tag = words.find(|word| !word.starts_with('&')).unwrap_or("");
    let is_custom = tag.starts_with('!') && !tag.starts_with("!!");
    if is_custom && !node.is_collection() && planner.is_under_paths(site.doc) {
        let message = format!(
            "{}: `{}` loses its tag together with its old value; `replace` keeps a tag",
            model.locate_in(site.place),
            site.hit.key
        );
        planner.warn(message, Vec::new());
    }
}

/// Whether a read-only definition has the last word in some view that the step is about.
fn is_in_force_somewhere(planner: &Planner<'_>, site: &Site<'_>) -> bool {
    let is_in_force = |view| site.has_last_word(planner.model(), view);
    let mut views = planner.hierarchy().containing(site.doc);
    !planner.is_excepted(site.doc)
        && !planner.is_ignored(site.place)
        && views.any(|view| is_in_force(view) && planner.is_about(view, &site.hit.captures))
}

/// A list that is set in two layers of a view is there twice.
fn warn_of_appending(planner: &mut Planner<'_>) {
    let appending = appending_docs(planner);
    let mut places = Vec::new();
    for Change { place, key, .. } in planner.changes() {
        if planner.is_under_paths(place.doc) && appending.contains(&DocKey::new(place.doc, key)) {
            places.push(*place);
        }
    }
    if places.is_empty() {
        return;
    }
    let message = format!(
        "the new list is appended to that of an earlier layer at {}; write `~` before the key \
         there to replace it",
        planner.some_places(&places)
    );
    planner.warn(message, Vec::new());
}

/// The definitions of the changed keys that follow another in some view, and have no `~`.
fn appending_docs(planner: &Planner<'_>) -> HashSet<DocKey> {
    let hierarchy = planner.hierarchy();
    let mut appending = HashSet::default();
    for (key, docs) in planner.docs_by_key() {
        for id in hierarchy.touched_by(docs) {
            for later in provenance::direct(&hierarchy.model, &hierarchy[id], &key).iter().skip(1) {
                if later.entry.prefix != Prefix::Override {
                    appending.insert(DocKey::new(later.doc, &key));
                }
            }
        }
    }
    appending
}
