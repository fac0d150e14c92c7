//! Merges each view as it is planned, and corrects the plan where that is not the value it had.
//!
//! The stages before this one look at one leaf of one view. They miss what shows only in a larger
//! view, or at a parent:
//!
//! | Before | Would be | Correction |
//! |---|---|---|
//! | Two classes include one read-only list | Both copies, one after the other | The later gets `~` |
//! | `~ntp` replaces an earlier `ntp:servers` | Both lists, at `time:servers` | The later gets `~` |
//! | Both of those classes add to the list | The inherited items twice | The node gets the whole list |
//! | `~time` follows the layer with the old key | Nothing | That class gets the value |
//! | A read-only `pkgs` is a list | A conflict with `pkgs:names` | `~pkgs`, with the whole value |
//!
//! A `~` is tried first, since it repeats nothing. It must leave the other views of its document
//! right. Otherwise the root of the view gets the value. Views are taken from the smallest, so that
//! cannot upset one that is done.

mod drafts;
mod merge;
mod obstacle;
mod prefixed;
mod root;

use foldhash::{HashMap, HashSet};

use super::additions::AdditionsByDoc;
use super::route::Route;
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::change::plan::steps::smallest_views_first;
use crate::change::plan::{DocKey, Planner};
use crate::change::{Change, Origin};
use crate::resolve::View;
use crate::resolve::provenance::{self, Definition};
use drafts::{Drafts, Unclear};
use merge::Conflict;
use obstacle::Obstacle;

pub fn plan<'m>(
    planner: &mut Planner<'m>,
    route: &Route<'_>,
    additions: AdditionsByDoc,
) -> AdditionsByDoc {
    let hierarchy = planner.hierarchy();
    let ids = smallest_views_first(hierarchy, route.setters.iter().copied());
    let mut views: Vec<&View> = ids.into_iter().map(|id| &hierarchy[id]).collect();
    // Deckhand has no `~`, and merges in another way.
    views.retain(|view| view.layers.len() > 1 && view.member.is_none());
    // What a derived node sets itself is made anew after the edit, so only the proof can see it.
    let setters: HashSet<DocId> = route.setters.iter().copied().collect();
    views.retain(|view| !(hierarchy.model[view.root].is_derived() && setters.contains(&view.root)));

    let drafts = Drafts::new(hierarchy, route, &views, additions);
    let mut corrector =
        Corrector { planner, route, setters, drafts, harmful_marks: HashSet::default() };
    // These marks may take something from any view, so they come before all comparing.
    for view in &views {
        corrector.end_conflicts(view);
    }

    let mut obstacles = Vec::new();
    for view in views {
        let Some(place) = corrector.place_of_change(view) else { continue };
        if let Err(obstacle) = corrector.correct(view) {
            obstacles.push(obstacle::Blocked { view, place, obstacle });
        }
    }
    let additions = corrector.drafts.into_additions();
    obstacle::report(planner, route, obstacles);
    additions
}

struct WantedValue<'a> {
    key: Key,
    value: &'a Value,
}

struct Corrector<'a, 'm> {
    planner: &'a mut Planner<'m>,
    route: &'a Route<'a>,
    setters: HashSet<DocId>,
    drafts: Drafts<'a>,
    /// The keys whose `~` would make some view wrong.
    harmful_marks: HashSet<DocKey>,
}

impl Corrector<'_, '_> {
    fn gets_new_key(&self, doc: DocId) -> bool {
        self.route.moved.contains(&doc) || self.drafts.has_added_values(doc)
    }

    /// Where the step changes a view, or has to. `None` if it leaves the view alone.
    fn place_of_change(&mut self, view: &View) -> Option<DocSpan> {
        let Route { from, captures, .. } = self.route;
        let model = self.planner.model();
        if view.docs().any(|doc| self.planner.is_blocked(doc, from)) {
            return None;
        }
        if let Some(doc) = view.docs().rfind(|&doc| self.gets_new_key(doc)) {
            return self.planner.place_of_change(doc, from);
        }

        // No stage before this one copies an inherited value where one key lies inside the other.
        if !self.route.is_nested() {
            return None;
        }
        let last = provenance::direct(model, view, from).pop()?;
        if model[last.doc].is_writable() || !self.setters.contains(&last.doc) {
            return None;
        }
        if self.has_moved_up(view, last) {
            return None;
        }
        let include = view.writable_includer(model, last.doc)?;
        self.planner.applies_at(include, from, captures).then_some(include)
    }

    /// Whether later layers have each key of a read-only block in the parent, as a move leaves it.
    fn has_moved_up(&self, view: &View, block: Definition<'_>) -> bool {
        let entries = block.entry.value.entries();
        let is_set_later = |name: Name| {
            let found = provenance::direct(self.planner.model(), view, &self.route.to.child(name));
            found.last().is_some_and(|last| last.layer > block.layer)
        };
        !self.route.enters_child()
            && !entries.is_empty()
            && entries.iter().all(|entry| is_set_later(entry.name))
    }

    /// A layer gets `~` where it cannot be merged with what the move puts beneath it.
    fn end_conflicts(&mut self, view: &View) {
        let top = self.route.outer_key();
        while let Err(Conflict { doc, key }) = self.drafts.planned(view, top) {
            let mut additions = self.drafts.additions(doc);
            let is_covered = key.prefixes().any(|start| additions.marks.contains(start));
            let may_mark = self.gets_new_key(doc) && key.starts_with(top) && !is_covered;
            if !may_mark || self.drafts.wanted(view, top).is_err() {
                return;
            }
            additions.mark(&key);
            self.drafts.set_additions(doc, additions);
        }
    }

    fn correct(&mut self, view: &View) -> Result<(), Obstacle> {
        let top = self.route.outer_key();
        let wanted = self.drafts.wanted(view, top).map_err(|Unclear| Obstacle::Unclear)?;
        let planned = self.drafts.planned(view, top).map_err(Obstacle::Conflict)?;
        if wanted == planned {
            return Ok(());
        }
        let Some(wanted) = wanted else {
            return Err(Obstacle::TakenAwayBy(
                self.drafts.last_with_say(view).unwrap_or(view.root),
            ));
        };

        let mut wrong = Vec::new();
        for key in differing_keys(top, &wanted, planned.as_ref()) {
            let Some(value) = wanted.get(&key[top.len()..]) else { continue };
            self.check_no_override_is_undone(view, &key)?;
            wrong.push(WantedValue { key, value });
        }
        // Each trial costs as much as the whole block, and one layer is mostly to blame for all.
        if wrong.len() > 1 && self.mark_some_layer(view, &wrong) {
            return Ok(());
        }
        for one in &wrong {
            if !self.mark_some_layer(view, std::slice::from_ref(one)) {
                self.correct_in_root(view, &one.key, one.value)?;
            }
        }
        Ok(())
    }

    /// One class overrides an inherited value, and a later one brings it in again with its copy.
    /// Only a person can tell which of the two classes should give way.
    fn check_no_override_is_undone(&self, view: &View, key: &Key) -> Result<(), Obstacle> {
        let model = self.planner.model();
        let sources = provenance::direct(model, view, &self.route.old_key_for(key));
        let Some(last) = sources.last() else { return Ok(()) };
        if !self.route.moved.contains(&last.doc) || last.entry.value.is_collection() {
            return Ok(());
        }
        let has_copy = |doc: &DocId| {
            self.drafts.additions(*doc).copies.iter().any(|copy| copy.key.overlaps(key))
        };
        match view.docs().skip(last.layer + 1).find(has_copy) {
            Some(copy) => Err(Obstacle::UndoesOverride { copy, overriding: last.place(model) }),
            None => Ok(()),
        }
    }

    /// Looks for one layer in which a `~` before each key gives the view its values.
    fn mark_some_layer(&mut self, view: &View, wanted: &[WantedValue<'_>]) -> bool {
        for doc in view.docs().rev() {
            let is_harmful =
                |one: &WantedValue<'_>| self.harmful_marks.contains(&DocKey::new(doc, &one.key));
            if !self.gets_new_key(doc) || wanted.iter().any(is_harmful) {
                continue;
            }
            let unmarked = self.drafts.additions(doc);
            let mut marked = unmarked.clone();
            for one in wanted {
                marked.mark(&one.key);
            }

            self.drafts.set_additions(doc, marked.clone());
            if !wanted.iter().all(|one| self.gives(view, &one.key, one.value)) {
                self.drafts.set_additions(doc, unmarked);
                continue;
            }
            let mut wrong = Vec::new();
            for other in self.planner.hierarchy().containing(doc) {
                let keys = wanted.iter().map(|one| &one.key);
                wrong.extend(keys.filter(|key| !self.is_right(other, key)).map(|key| (other, key)));
            }

            self.drafts.set_additions(doc, unmarked);
            if let Some((_, key)) = wrong.iter().find(|(other, key)| self.is_right(other, key)) {
                self.harmful_marks.insert(DocKey::new(doc, key));
                continue;
            }
            self.drafts.set_additions(doc, marked);
            return true;
        }
        false
    }

    fn gives(&self, view: &View, key: &Key, wanted: &Value) -> bool {
        self.drafts.planned(view, key).is_ok_and(|planned| planned.as_ref() == Some(wanted))
    }

    fn is_right(&self, view: &View, key: &Key) -> bool {
        match (self.drafts.wanted(view, key), self.drafts.planned(view, key)) {
            (Ok(wanted), Ok(planned)) => wanted == planned,
            _ => false,
        }
    }

    /// The operations are added once the whole step is planned.
    fn record(&mut self, place: DocSpan, origin: Origin, summary: String) {
        let key = self.route.from.clone();
        self.planner.record(Change { place, key, origin, summary, operations: Vec::new() });
    }
}

/// The highest keys at which two values differ. reclass cannot take a key away, so a map that has
/// one too many differs as a whole.
fn differing_keys(key: &Key, wanted: &Value, planned: Option<&Value>) -> Vec<Key> {
    if planned == Some(wanted) {
        return Vec::new();
    }
    let (Value::Map(entries), Some(Value::Map(planned_entries))) = (wanted, planned) else {
        return vec![key.clone()];
    };
    let (wanted_fields, planned_fields) = (fields(entries), fields(planned_entries));
    if planned_fields.keys().any(|name| !wanted_fields.contains_key(name)) {
        return vec![key.clone()];
    }

    let mut keys = Vec::new();
    for (name, value) in entries {
        let planned = planned_fields.get(&name.plain()).copied();
        keys.extend(differing_keys(&key.child(name.plain()), value, planned));
    }
    keys
}

/// Of two keys that are spelled alike, the first counts.
fn fields(entries: &[(Name, Value)]) -> HashMap<Name, &Value> {
    entries.iter().rev().map(|(name, value)| (name.plain(), value)).collect()
}
