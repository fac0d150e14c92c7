//! Decides what one step of a rule changes, and what it must leave to a person. Nothing here
//! touches text, and nothing here is trusted: `verify` checks the result by other means.

mod add;
mod groups;
mod includes;
mod infer;
mod layers;
mod move_class;
mod readers;
mod relocate;
mod spread;
mod templates;
mod values;
mod when;

use foldhash::{HashMap, HashSet};
pub use groups::{Group, groups};
pub use relocate::leftovers;
pub use when::{When, holds_in};

use crate::base::data::Name;
use crate::base::key::{Captures, Key, Pattern};
use crate::base::span::{FileId, Place, Span};
use crate::base::wording;
use crate::change::edit::{Edit, Op};
use crate::model::{File, Model};
use crate::resolve::{Hierarchy, View};
use crate::rules::{Action, Step};
use crate::syntax::yaml::search::{self, Hit};

#[derive(Default)]
pub struct Plan {
    pub changes: Vec<Change>,
    pub holds: Vec<Hold>,
    pub warnings: Vec<Warning>,
    /// Changes to one key that meet in a view are right only together.
    pub linked: bool,
    /// Keys whose changes are right only all together.
    pub indivisible: HashSet<Key>,
    /// Writable definitions that `when` or an inline ignore leaves as they are.
    pub left: HashSet<(FileId, Key)>,
}

/// All that one key needs in one file.
pub struct Change {
    pub place: Place,
    pub part: usize,
    pub key: Key,
    pub origin: Origin,
    /// What happens, in words that hold no value and no line number.
    pub summary: String,
    pub edits: Vec<Edit>,
    /// The file's new path and class name.
    pub moves_to: Option<(String, Name)>,
}

#[derive(Clone)]
pub enum Origin {
    Rewritten,
    /// From this read-only definition, through these includes, outermost first.
    Inherited {
        from: Place,
        chain: Vec<Place>,
    },
    Inferred,
}

/// A place that a person must look at.
#[derive(Clone)]
pub struct Hold {
    pub place: Place,
    pub part: usize,
    pub key: Key,
    pub message: String,
    /// The changes to this key that share a view with it cannot be made either.
    pub blocks: bool,
    /// The old key is certainly there, so `check` reports it.
    pub certain: bool,
}

#[derive(Clone)]
pub struct Warning {
    pub message: String,
    pub nodes: Vec<Name>,
}

pub fn plan(hierarchy: &Hierarchy, rule: Name, step: &Step) -> Plan {
    let mut planner = Planner::new(hierarchy, rule, step);
    match &step.action {
        Action::Move(relocation) => planner.relocate(relocation),
        Action::Remove(key) => planner.remove(key),
        Action::Set { key, value, from } => planner.set(key, value, from.as_ref()),
        Action::Add { key, value } => planner.add(key, value),
        Action::Replace(replace) => planner.replace(replace),
        Action::ReplaceInclude(_) | Action::AddInclude { .. } | Action::RemoveInclude(_) => {
            planner.edit_includes()
        }
        Action::MoveClass(renaming) => planner.move_class(renaming),
        Action::Policy(_) => {}
    }
    planner.plan
}

/// A match of a pattern in one file.
pub struct Site<'m> {
    pub unit: Unit,
    pub hit: Hit<'m>,
    pub place: Place,
}

/// A file and one of its parts.
pub type Unit = (FileId, usize);

/// The matches in every file that some view has.
pub fn sites<'m>(hierarchy: &'m Hierarchy, pattern: &Pattern) -> Vec<Site<'m>> {
    let mut sites = Vec::new();
    for (unit, file) in units(hierarchy) {
        let hits = file
            .data(unit.1)
            .map(|data| search::find(data, pattern, file.is_template()))
            .unwrap_or_default();
        sites.extend(hits.into_iter().map(|hit| Site {
            unit,
            place: Place { file: unit.0, span: hit.span(file.text()) },
            hit,
        }));
    }
    sites
}

fn units(hierarchy: &Hierarchy) -> impl Iterator<Item = (Unit, &File)> {
    let used = hierarchy.model.iter().filter(|(id, _)| hierarchy.is_used(*id));
    used.flat_map(|(id, file)| (0..file.parsed().parts.len()).map(move |part| ((id, part), file)))
}

/// The positions of the views that have a unit.
pub fn positions(hierarchy: &Hierarchy, (file, part): Unit) -> impl Iterator<Item = usize> {
    // The parts of a document are its only views, in order.
    let (skip, take) =
        if hierarchy.model[file].is_document() { (part, 1) } else { (0, usize::MAX) };
    hierarchy.positions(file).skip(skip).take(take)
}

pub fn views(hierarchy: &Hierarchy, unit: Unit) -> impl Iterator<Item = &View> {
    positions(hierarchy, unit).map(|at| &hierarchy.views[at])
}

pub fn node_names(hierarchy: &Hierarchy, files: impl IntoIterator<Item = FileId>) -> Vec<Name> {
    hierarchy
        .touched_by(files)
        .into_iter()
        .map(|at| &hierarchy.views[at])
        .filter(|view| view.is_node())
        .map(|view| view.name)
        .collect()
}

struct Planner<'m> {
    hierarchy: &'m Hierarchy,
    model: &'m Model,
    rule: Name,
    step: &'m Step,
    plan: Plan,
    index: HashMap<(Unit, Key), usize>,
    verdicts: when::Verdicts,
}

impl<'m> Planner<'m> {
    fn new(hierarchy: &'m Hierarchy, rule: Name, step: &'m Step) -> Planner<'m> {
        Planner {
            hierarchy,
            model: &hierarchy.model,
            rule,
            step,
            plan: Plan::default(),
            index: HashMap::default(),
            verdicts: Default::default(),
        }
    }

    fn may_edit(&self, file: FileId) -> bool {
        self.step.may_edit(&self.model[file]) && !self.model[file].parsed().broken
    }

    /// Whether the step applies to a unit. If its views disagree, a person is told.
    fn admits(&mut self, unit: Unit, span: Span, key: &Key, captures: &Captures) -> bool {
        if !self.may_edit(unit.0) {
            return false;
        }
        let ignored = self.model[unit.0].ignores(span, self.rule);
        let verdict = if ignored {
            When::No
        } else {
            self.verdicts.of(self.hierarchy, self.step, unit, captures)
        };
        if let When::Split(reason) = &verdict {
            self.hold(
                Place { file: unit.0, span },
                unit.1,
                key,
                false,
                format!("`{key}` is left as it is here, because {reason}"),
            );
        }
        if verdict != When::Yes {
            self.plan.left.insert((unit.0, key.clone()));
        }
        verdict == When::Yes
    }

    fn admits_site(&mut self, site: &Site<'_>) -> bool {
        self.admits(site.unit, site.place.span, &site.hit.key, &site.hit.captures)
    }

    fn hold(
        &mut self,
        place: Place,
        part: usize,
        key: &Key,
        blocks: bool,
        message: String,
    ) -> &mut Hold {
        let at = self.plan.holds.len();
        self.plan.holds.push(Hold {
            place,
            part,
            key: key.clone(),
            message,
            blocks,
            certain: true,
        });
        &mut self.plan.holds[at]
    }

    /// The change for a key in a unit. The place, origin and summary count only for a new one.
    fn change(
        &mut self,
        unit: Unit,
        span: Span,
        key: &Key,
        origin: Origin,
        summary: impl FnOnce() -> String,
    ) -> &mut Change {
        let changes = &mut self.plan.changes;
        let at = *self.index.entry((unit, key.clone())).or_insert(changes.len());
        if at == changes.len() {
            let (place, key) = (Place { file: unit.0, span }, key.clone());
            changes.push(Change {
                place,
                part: unit.1,
                key,
                origin,
                summary: summary(),
                edits: Vec::new(),
                moves_to: None,
            });
        }
        &mut changes[at]
    }

    /// A key from the root of its file.
    fn absolute(&self, unit: Unit, key: &Key) -> Key {
        self.model[unit.0].part(unit.1).map_or_else(Key::default, |part| part.base.join(key))
    }

    fn edit(&self, unit: Unit, key: &Key, op: Op) -> Edit {
        Edit { part: unit.1, key: self.absolute(unit, key), op }
    }

    /// A change of one edit at a site.
    fn rewrite(&mut self, site: &Site<'_>, op: Op, summary: String) {
        let edit = self.edit(site.unit, &site.hit.key, op);
        self.change(site.unit, site.place.span, &site.hit.key, Origin::Rewritten, || summary)
            .edits
            .push(edit);
    }

    /// Tells of places in read-only files that the step would have changed.
    fn warn_read_only(&mut self, places: &[Place], what: &str) {
        let mut places: Vec<Place> =
            places.iter().map(|place| self.hierarchy.real_place(*place)).collect();
        places.sort();
        places.dedup();
        if !places.is_empty() {
            let located: Vec<String> =
                places.iter().map(|place| self.model.locate(*place)).collect();
            let message = format!("{what} in read-only files: {}", wording::some_of(&located, 5));
            self.plan.warnings.push(Warning {
                message,
                nodes: node_names(self.hierarchy, places.iter().map(|place| place.file)),
            });
        }
    }

    /// Smaller views first, so that a class is settled before those that include it.
    fn bottom_up(&self, units: impl IntoIterator<Item = Unit>) -> Vec<usize> {
        let mut found: Vec<usize> =
            units.into_iter().flat_map(|unit| positions(self.hierarchy, unit)).collect();
        found.sort_unstable_by_key(|&at| (self.hierarchy.views[at].layers.len(), at));
        found.dedup();
        found
    }

    /// The writable file that brings a read-only definition into a view, if the step applies to it.
    fn heir(
        &mut self,
        view: &View,
        from: Place,
        key: &Key,
        captures: &Captures,
    ) -> Option<(Place, Origin)> {
        let include = view.writable_includer(self.model, from.file)?;
        let mut chain: Vec<Place> = view
            .chain(from.file)
            .take_while(|place| place.file != include.file)
            .chain([include])
            .collect();
        chain.reverse();
        self.admits((include.file, 0), include.span, key, captures)
            .then_some((include, Origin::Inherited { from, chain }))
    }
}
