//! A key that a Deckhand substitution sets has no definition to edit. A step that is about such a
//! key says where its value comes from.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Planner;
use crate::analysis::index::{PathUse, path_uses};
use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Key, Pattern};
use crate::base::span::DocSpan;
use crate::model::deckhand::{PathRole, data_key};
use crate::resolve::{Hierarchy, View, provenance};
use crate::rules::Action;

/// A key that a pattern matches, and that a substitution gives to a view.
pub struct SubstitutedKey<'m> {
    pub view: &'m View,
    /// The path of the destination.
    pub place: DocSpan,
    pub key: Key,
    pub captures: Captures,
    /// The destination is a parent of the key.
    pub is_in_copy: bool,
    source: Option<&'m View>,
    /// The key that it has there.
    read: Key,
    /// Both of those, for a message.
    pub origin: String,
}

/// For the steps that change or remove a value.
pub fn leave_to_user(planner: &mut Planner<'_>, action: &Action) {
    let pattern = match action {
        Action::Put(step) => &step.key,
        Action::Set(step) => &step.key,
        Action::Remove(step) => &step.key,
        Action::RemoveItem(step) => &step.key,
        Action::Append(step) => &step.key,
        _ => return,
    };
    let hierarchy = planner.hierarchy();
    let uses = path_uses(hierarchy);
    if let Action::Remove(step) = action
        && step.from.is_none()
    {
        keep_parents_of_destinations(planner, &uses, pattern);
    }
    for found in find(planner, &uses, pattern) {
        let SubstitutedKey { view, place, key, captures, origin, .. } = &found;
        let value = hierarchy.value(view, key).unwrap_or(Value::NULL);
        // The source may have the same key, and get the change itself.
        if would_change(action, &value, captures) && !found.follows_source(planner) {
            let message = format!("`{key}` is set by this substitution; change that, or {origin}");
            planner.block(*place, key, message);
        }
    }
}

/// Whether a step that changes or removes values has work to do on this one.
pub fn would_change(action: &Action, value: &Value, captures: &Captures) -> bool {
    let fits = |from: &Option<Value>| from.as_ref().is_none_or(|from| value.resembles(from));
    match action {
        Action::Put(step) => *value != step.value.for_match(captures).value,
        Action::Set(step) => fits(&step.from) && *value != step.value.for_match(captures).value,
        Action::Remove(step) => fits(&step.from),
        Action::RemoveItem(step) => value.has_item(&step.item),
        Action::Append(step) => !value.has_item(&step.item.for_match(captures).value),
        _ => false,
    }
}

/// A substitution would make such a parent again.
fn keep_parents_of_destinations(
    planner: &mut Planner<'_>,
    uses: &[PathUse<'_>],
    pattern: &Pattern,
) {
    for own in uses.iter().filter(|own| own.path.role == PathRole::Destination) {
        let Some(written) = own.path.key() else { continue };
        for parent in written.parent().prefixes() {
            if let Some(captures) = pattern.captures(parent)
                && own.subjects.views.iter().any(|view| planner.is_about(view, &captures))
            {
                let parent = Key(parent.to_vec());
                let message =
                    format!("this substitution sets `{written}`; remove it before `{parent}`");
                planner.block(own.place(), &parent, message);
            }
        }
    }
}

/// Those in the documents that the step may edit, where no later layer sets the key again.
pub fn find<'m>(
    planner: &Planner<'m>,
    uses: &[PathUse<'m>],
    pattern: &Pattern,
) -> Vec<SubstitutedKey<'m>> {
    let hierarchy = planner.hierarchy();
    let mut matches_by_view: HashMap<Name, BTreeSet<Key>> = HashMap::default();
    let mut found = Vec::new();
    for own in
        uses.iter().filter(|own| own.path.role == PathRole::Destination && own.pattern.is_none())
    {
        let (Some(written), Some(substitution)) = (own.path.key(), own.substitution) else {
            continue;
        };
        if !pattern.may_overlap(written) || planner.is_ignored(own.place()) {
            continue;
        }
        for &view in own.subjects.views.iter().filter(|view| view.member.is_some()) {
            let matches = matches_by_view
                .entry(view.name)
                .or_insert_with(|| matched_keys(hierarchy, view, pattern));
            let keys: BTreeSet<&Key> = written.subtree_in(matches).chain([written]).collect();
            for key in keys {
                let Some(captures) = pattern.captures(key) else { continue };
                let read = substitution.path.key_or_all().join(&key[written.len()..]);
                let source = hierarchy.source_of(view, substitution.source);
                let is_in_copy = key.len() > written.len();
                let is_given =
                    !is_in_copy || source.is_some_and(|own| hierarchy.value(own, &read).is_some());
                if is_given
                    && !is_set_later(hierarchy, view, written, key)
                    && planner.is_about(view, &captures)
                {
                    found.push(SubstitutedKey {
                        view,
                        place: own.place(),
                        key: key.clone(),
                        captures,
                        is_in_copy,
                        origin: format!("`{read}` in `{}`", substitution.source),
                        source,
                        read,
                    });
                }
            }
        }
    }
    found
}

/// What a copy to `.` overwrites, only the rendered document shows.
fn is_set_later(hierarchy: &Hierarchy, view: &View, destination: &Key, key: &Key) -> bool {
    match &view.member {
        Some(member) if *destination == data_key() => !member.is_substituted(view, key),
        _ => !provenance::direct(&hierarchy.model, view, key).is_empty(),
    }
}

fn matched_keys(hierarchy: &Hierarchy, view: &View, pattern: &Pattern) -> BTreeSet<Key> {
    hierarchy.matched_values(view, pattern).into_iter().map(|matched| matched.key).collect()
}

impl SubstitutedKey<'_> {
    fn follows_source(&self, planner: &Planner<'_>) -> bool {
        self.source
            .iter()
            .flat_map(|source| source.docs())
            .any(|doc| planner.has_change(doc, &self.read))
    }
}
