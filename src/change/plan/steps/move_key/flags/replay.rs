//! Goes through the layers of one view, and keeps the flags that are on equal to what the old key
//! chooses. Wherever the two would part, that layer needs flags.

use super::{FlagNames, FlagPlan, FlagStates, chosen_names};
use crate::base::data::{Name, Scalar, Value};
use crate::base::span::{DocId, DocSpan, Span};
use crate::change::Origin;
use crate::change::plan::steps::move_key::route::Route;
use crate::change::plan::{Planner, read_only};
use crate::model::Model;
use crate::resolve::View;
use crate::resolve::provenance::{self, Definition};
use crate::syntax::reference::Prefix;

pub fn plan_view(
    planner: &mut Planner<'_>,
    route: &mut Route<'_>,
    view: &View,
    flags: &mut FlagPlan,
) {
    let model = planner.model();
    let mut replay = FlagReplay::new(model, route, view, flags);
    // The flags of layers that cannot take them, unless a later layer has its own.
    let mut owed = FlagStates::new();
    for (position, doc) in view.docs().enumerate() {
        let needed = replay.play_layer(position, doc, flags);
        if !owed.is_empty() {
            let own = replay.own_flags(position, doc, flags);
            owed.retain(|name, _| !own.contains_key(name) && !needed.states.contains_key(name));
        }
        if needed.states.is_empty() {
            continue;
        }
        if planner.may_edit(doc) && planner.when_holds_for(doc, &route.captures) {
            flags.add(DocSpan { doc, span: needed.span }, Origin::Rewritten, &needed.states);
        } else {
            owed.extend(needed.states);
        }
    }
    let root = DocSpan::start_of(view.root);
    if !owed.is_empty()
        && view.docs().any(|doc| route.moved.contains(&doc) || route.inheriting.contains(&doc))
        && planner.applies_at(root, &route.from, &route.captures)
    {
        flags.add(root, Origin::Rewritten, &owed);
    }

    // A read-only class cannot take flags, so the nearest writable includer takes them for it.
    let Some(inherited) = replay.inherited_choice() else { return };
    let Some(include) = view.writable_includer(model, inherited.definition.doc) else { return };
    if planner.applies_at(include, &route.from, &route.captures) {
        let origin = read_only::inherited_origin(view, inherited.definition, include);
        flags.add(include, origin, &inherited.states);
        route.inheriting.insert(include.doc);
    }
}

/// A flag that a layer has before the step.
struct ExistingFlag {
    /// Among the layers of the view.
    position: usize,
    name: Name,
    is_on: bool,
    span: Span,
}

/// The flags that a layer needs, and the text that gives rise to them.
struct NeededFlags {
    span: Span,
    states: FlagStates,
}

/// The flags that make up for a read-only definition of the old key.
struct InheritedChoice {
    definition: DocSpan,
    states: FlagStates,
}

struct FlagReplay<'a> {
    model: &'a Model,
    route: &'a Route<'a>,
    view: &'a View,
    old_definitions: Vec<Definition<'a>>,
    existing: Vec<ExistingFlag>,
    /// The names whose flags are on after the layers so far.
    on: FlagNames,
    /// The names that the old key chooses after those layers.
    chosen: FlagNames,
    /// The definition that made that choice, if it is read-only.
    read_only_source: Option<DocSpan>,
}

impl<'a> FlagReplay<'a> {
    fn new(
        model: &'a Model,
        route: &'a Route<'a>,
        view: &'a View,
        flags: &FlagPlan,
    ) -> FlagReplay<'a> {
        let mut existing = Vec::new();
        for &name in &flags.names {
            for found in provenance::direct(model, view, &route.to.child(name).child(flags.flag)) {
                existing.push(ExistingFlag {
                    position: found.layer,
                    name,
                    is_on: found.entry.value.to_value() != Value::Scalar(Scalar::Bool(false)),
                    span: found.entry.key_span,
                });
            }
        }
        FlagReplay {
            model,
            route,
            view,
            old_definitions: provenance::direct(model, view, &route.from),
            existing,
            on: FlagNames::new(),
            chosen: FlagNames::new(),
            read_only_source: None,
        }
    }

    fn play_layer(&mut self, position: usize, doc: DocId, flags: &FlagPlan) -> NeededFlags {
        let own = self.own_flags(position, doc, flags);
        let old_definition = self.old_definitions.iter().rfind(|found| found.layer == position);

        let needed = if let Some(&definition) = old_definition {
            self.choose_by_old_key(definition, &own)
        } else if own.values().any(|is_on| *is_on) {
            self.choose_by_flags(position, &own)
        } else {
            // The layer may switch names off, and leaves the rest of the choice as it is.
            self.chosen.retain(|name| !own.contains_key(name));
            NeededFlags { span: Span::default(), states: FlagStates::new() }
        };

        for (&name, &is_on) in own.iter().chain(&needed.states) {
            if is_on {
                self.on.insert(name);
            } else {
                self.on.remove(&name);
            }
        }
        needed
    }

    /// The flags that a layer has, and those that were planned for it in other views.
    fn own_flags(&self, position: usize, doc: DocId, flags: &FlagPlan) -> FlagStates {
        let mut own = match flags.by_document.get(&doc) {
            Some(planned) => planned.states.clone(),
            None => FlagStates::new(),
        };
        for flag in self.existing.iter().filter(|flag| flag.position == position) {
            own.insert(flag.name, flag.is_on);
        }
        own
    }

    /// Plays a layer that sets the old key.
    fn choose_by_old_key(&mut self, definition: Definition<'_>, own: &FlagStates) -> NeededFlags {
        let entry = definition.entry;
        let appends = entry.value.list().is_some() && entry.prefix != Prefix::Override;
        let mut choice = chosen_names(self.route.step, &entry.value).unwrap_or_default();
        if appends {
            choice.extend(&self.chosen);
        }

        let mut states = FlagStates::new();
        if self.route.moved.contains(&definition.doc) {
            for &name in self.overridden_names(&choice, own).difference(&choice) {
                states.insert(name, false);
            }
            for &name in &choice {
                let stays_on = appends && self.chosen.contains(&name) && self.on.contains(&name);
                if !stays_on {
                    states.insert(name, true);
                }
            }
        }

        let place = definition.place(self.model);
        self.chosen = choice;
        self.read_only_source =
            if self.model[place.doc].is_writable() { None } else { Some(place) };
        NeededFlags { span: place.span, states }
    }

    /// The names that a new choice must switch off, unless it has them too.
    fn overridden_names(&self, choice: &FlagNames, own: &FlagStates) -> FlagNames {
        let mut names = &self.on | &self.chosen;
        for (&name, &is_on) in own {
            if is_on {
                names.insert(name);
            }
        }
        // An empty choice leaves no flag, so nothing would show it overriding a read-only class.
        if choice.is_empty() && self.has_read_only_layer() {
            names.extend(&self.route.step.values);
        }
        names
    }

    /// Whether a read-only class sets the block that the flags go into.
    fn has_read_only_layer(&self) -> bool {
        let definitions = provenance::direct(self.model, self.view, &self.route.to);
        definitions.iter().any(|definition| !self.model[definition.doc].is_writable())
    }

    /// Plays a layer that switches a flag on. It overrides in the new way, so what the old key
    /// chose must go off.
    fn choose_by_flags(&mut self, position: usize, own: &FlagStates) -> NeededFlags {
        let mut states = FlagStates::new();
        for &name in self.chosen.intersection(&self.on) {
            if !own.contains_key(&name) {
                states.insert(name, false);
            }
        }
        self.chosen.clear();
        self.read_only_source = None;

        let first_flag = self.existing.iter().find(|flag| flag.position == position);
        NeededFlags { span: first_flag.map_or(Span::default(), |flag| flag.span), states }
    }

    /// After the last layer: a choice of a read-only class that the flags do not show.
    fn inherited_choice(self) -> Option<InheritedChoice> {
        let definition = self.read_only_source?;
        if self.chosen == self.on {
            return None;
        }
        let names = self.on.union(&self.chosen);
        let states = names.map(|name| (*name, self.chosen.contains(name))).collect();
        Some(InheritedChoice { definition, states })
    }
}
