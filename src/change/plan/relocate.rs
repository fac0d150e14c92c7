//! `move`: rewrites each writable definition where it stands, and hands the rest to `layers`,
//! `spread`, `infer` and `readers`.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Origin, Planner};
use crate::analysis::index::Site;
use crate::analysis::index::sites;
use crate::base::data::Value;
use crate::base::key::{Captures, Key, Level, Segment};
use crate::base::span::DocId;
use crate::change::{Blocking, Certainty, Comments, Operation, Skip};
use crate::resolve::{Hierarchy, provenance};
use crate::rules::{Action, Move, Step};
use crate::syntax::yaml::Node;
use crate::syntax::yaml::emit::Literal;
use crate::syntax::yaml::search::has_tag;

/// One old key and its new key, with every wildcard filled in.
pub struct Route<'m> {
    pub step: &'m Move,
    pub from: Key,
    pub to: Key,
    pub captures: Captures,
    /// Every unit that sets the old key.
    pub setters: Vec<DocId>,
    /// Those whose definition is rewritten.
    pub moved: HashSet<DocId>,
    /// Those that get a copy of a read-only definition.
    pub heirs: HashSet<DocId>,
}

impl Route<'_> {
    pub fn summary(&self) -> String {
        let shared = self.from.parent() == self.to.parent();
        let to = self.to.last().filter(|_| shared).map_or(self.to.to_string(), Segment::to_string);
        match self.step.spread {
            Some(flag) => format!("`{}` becomes `{flag}` flags under `{}`", self.from, self.to),
            None => format!("`{}` becomes `{to}`", self.from),
        }
    }

    /// Whether one key lies inside the other, so that their layers cannot be told apart.
    pub fn is_nested(&self) -> bool {
        self.from.overlaps(&self.to)
    }
}

pub fn convert(step: &Move, old: Literal) -> Literal {
    match step.mapped(&old.value) {
        Some(mapped) => mapped.clone(),
        None if step.wrap && old.value.scalar().is_some() => old.in_list(),
        None => old,
    }
}

impl<'m> Planner<'m> {
    pub(super) fn note_destinations(&mut self, step: &Move) {
        for change in &self.plan.changes {
            if !self.plan.destinations.contains_key(&change.key)
                && let Some(captures) = step.from.captures(&change.key)
                && let Some(to) = step.to.fill(&captures, &change.key)
            {
                self.plan.destinations.insert(change.key.clone(), to);
            }
        }
    }

    pub(super) fn relocate(&mut self, step: &'m Move) {
        self.plan.linked = true;
        let mut routes: BTreeMap<Key, Route<'m>> = BTreeMap::new();
        let mut arrivals: HashMap<(DocId, Key), Key> = HashMap::default();
        for site in self.certain_sites(&step.from) {
            let from = &site.hit.key;
            let Some(to) = step
                .to
                .fill(&site.hit.captures, from)
                .filter(|to| !to.is_empty() && !has_arrived(step, &site, to))
            else {
                continue;
            };
            let route = routes.entry(from.clone()).or_insert_with(|| Route {
                step,
                from: from.clone(),
                to,
                captures: site.hit.captures.clone(),
                setters: Vec::new(),
                moved: HashSet::default(),
                heirs: HashSet::default(),
            });
            route.setters.push(site.doc);
            if self.admits_site(&site) {
                route.moved.insert(site.doc);
                let rival = arrivals.insert((site.doc, route.to.clone()), from.clone());
                match self.obstacle(route, &site, rival) {
                    Some(message) => drop(self.hold(site.place, from, true, message)),
                    None => self.move_site(route, &site),
                }
            }
        }
        for route in routes.values_mut().filter(|route| !route.from.enters_list()) {
            match step.spread {
                Some(flag) => self.spread(route, flag),
                None if route.is_nested() => {}
                None => self.settle_layers(route),
            }
        }
        self.follow_references(&routes);
        if let Some(infer) = &step.infer {
            self.infer(step, infer);
        }
    }

    fn obstacle(&self, route: &Route<'_>, site: &Site<'_>, rival: Option<Key>) -> Option<String> {
        let Route { step, from, to, .. } = route;
        let (file, node) = (&self.model[site.doc], site.hit.node);
        let there = file
            .data
            .as_ref()
            .and_then(|data| data.get(to))
            .filter(|_| !route.is_nested() && step.spread.is_none());
        let mapped = step.mapped(&node.to_value()).is_some();
        if site.hit.entry.is_none() || (step.spread.is_some() && from.enters_list()) {
            Some(format!("`{from}` is in a list, where this step cannot work"))
        } else if step.from.captures(to).is_some() {
            Some(format!("`{to}` matches `{}` too, so every run would move it again", step.from))
        } else if let Some(rival) = rival.filter(|_| step.spread.is_none()) {
            Some(format!("both `{rival}` and `{from}` would become `{to}`"))
        } else if step.wrap && !mapped && (node.is_null() || node.map().is_some()) {
            Some(format!(
                "`{from}` is {}, so it cannot become an item of `{to}`",
                if node.is_null() { "null" } else { "a map" }
            ))
        } else if !step.map.is_empty()
            && file.is_template()
            && node.as_str().is_some_and(|text| text.contains("{%") || text.contains("else"))
            && node.as_str().is_some_and(has_tag)
        {
            Some(format!("the value of `{from}` differs between the branches of a template tag"))
        } else if to.starts_with(from) && node.get(&to[from.len()..=from.len()]).is_some() {
            Some(format!("`{from}` holds `{to}` already, beside other keys"))
        } else {
            let new = convert(step, Literal::of(node, self.model.text(site.doc))).value;
            let clash = to.join(&collision(step, &new, there?)?);
            Some(format!(
                "`{from}` cannot become `{to}`: this file sets `{clash}` already, to something else"
            ))
        }
    }

    fn move_site(&mut self, route: &Route<'_>, site: &Site<'_>) {
        let (step, node) = (route.step, site.hit.node);
        let there = self.model[site.doc].data.as_ref().and_then(|data| data.get(&route.to));
        let superfluous = step.converts()
            && !route.is_nested()
            && there.is_some_and(|there| !there.is_null() && there.map().is_none());
        let target = self.address(site.doc, &route.from);
        let mut edits = Vec::new();
        if superfluous || step.spread.is_some() {
            edits.push(Operation::Remove { target, comments: Comments::Keep });
        } else {
            if let Some(mapped) = step.mapped(&node.to_value()) {
                edits.push(Operation::Set { target: target.clone(), value: mapped.clone() });
            } else if step.wrap && !node.is_collection() {
                edits.push(Operation::WrapInList { target: target.clone() });
            }
            edits.push(Operation::MoveKey { target, to: self.absolute(site.doc, &route.to) });
        }
        let summary = || {
            if superfluous {
                format!("`{}` goes, since `{}` has its value", route.from, route.to)
            } else {
                route.summary()
            }
        };
        self.change(site.doc, site.place.span, &route.from, Origin::Rewritten, summary)
            .operations
            .extend(edits);
    }
}

/// Whether a match is the result of an earlier run, where a key moves into a child of its own.
fn has_arrived(step: &Move, site: &Site<'_>, to: &Key) -> bool {
    let from = &site.hit.key;
    if !to.starts_with(from) || step.spread.is_some() {
        return false;
    }
    let is_container = !matches!(step.from.levels.last(), Some(Level::Name(_)))
        && matches!(step.to.levels.get(from.len().wrapping_sub(1)), Some(Level::Name(_)));
    let only_child = matches!(site.hit.node.entries(), [only] if to.get(from.len()) == Some(&Segment::Name(only.name)));
    to == from || is_container || only_child
}

/// Where, below the new key, the arriving value disagrees with what the file has there.
fn collision(step: &Move, new: &Value, there: &Node) -> Option<Key> {
    match (new, there.map()) {
        (Value::Map(entries), Some(map)) => entries.iter().find_map(|(name, value)| {
            let entry = map.get(*name).or_else(|| map.get(name.plain()))?;
            Some(Key::default().child(entry.name).join(&collision(step, value, &entry.value)?))
        }),
        _ => {
            let old = there.to_value();
            let listed = step.wrap
                && !new.items().is_empty()
                && new.items().iter().all(|item| old.items().contains(item));
            (!listed && *new != old && !there.is_null()).then(Key::default)
        }
    }
}

/// Old keys that a view still gets after the step, because a reference supplies one of their parents.
pub fn leftovers(hierarchy: &Hierarchy, step: &Step) -> Vec<Skip> {
    let Action::Move(relocation) = &step.action else { return Vec::new() };
    let (mut holds, mut parent) = (Vec::new(), relocation.from.parent());
    while !parent.levels.is_empty() && !relocation.from.levels.contains(&Level::Deep) {
        for site in sites(hierarchy, &parent).iter().filter(|site| {
            site.hit.node.template().is_some() && step.may_edit(&hierarchy.model, site.doc)
        }) {
            let supplied = hierarchy.containing(site.doc).find_map(|view| {
                let found =
                    hierarchy.matches(view, &relocation.from).into_iter().map(|(key, _)| key);
                found
                    .filter(|key| {
                        key.starts_with(&site.hit.key)
                            && provenance::direct(&hierarchy.model, view, key).is_empty()
                    })
                    .find(|key| {
                        let captures = relocation.from.captures(key).unwrap_or_default();
                        let moves = relocation
                            .to
                            .fill(&captures, key)
                            .is_some_and(|to| !to.starts_with(key));
                        moves && step.when.hold_in(hierarchy, view, &captures)
                    })
            });
            holds.extend(supplied.map(|key| {
                let message = format!("`{key}` comes through this reference; change it in the value that the reference reads");
                Skip { place: site.place, key, message, blocking: Blocking::Nothing, certainty: Certainty::Certain }
            }));
        }
        parent = parent.parent();
    }
    holds
}
