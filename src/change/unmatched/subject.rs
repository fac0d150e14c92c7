//! What a step is about, and where a model has it, before `paths` and `when` have their say.

use super::{Reading, Unmatched, names, texts};
use crate::analysis::index::{Site, destination_sites, sites};
use crate::analysis::quotation;
use crate::analysis::similar_key::KeyGuesser;
use crate::base::data::Value;
use crate::base::key::{Captures, Key, Pattern};
use crate::base::span::DocId;
use crate::base::wording;
use crate::change::lookups::Lookups;
use crate::change::salt;
use crate::resolve::Hierarchy;
use crate::rules::{Action, ApplicationEdit, Demand, Policy, RemoveItem};

pub enum Subject {
    /// `name` is how a message calls it. There is at least one place.
    Found {
        name: String,
        places: Vec<SubjectPlace>,
    },
    Missing(Unmatched),
    /// No file in use sets it.
    MissingKey(Pattern),
}

pub struct SubjectPlace {
    pub doc: DocId,
    pub captures: Captures,
}

pub fn find(hierarchy: &Hierarchy, lookups: &Lookups, action: &Action) -> Subject {
    match action {
        Action::Move(step) | Action::Copy(step) => moved_key(hierarchy, &step.from),
        Action::Remove(step) => guarded_key(hierarchy, &step.key, "from", step.from.as_ref()),
        Action::RemoveItem(step) => item(hierarchy, lookups, step),
        Action::Set(step) => guarded_key(hierarchy, &step.key, "from", step.from.as_ref()),
        Action::Put(step) if step.added_name().is_none() => {
            in_views_of(hierarchy, key(hierarchy, &step.key))
        }
        Action::Put(step) => parent_of_new_key(hierarchy, &step.key),
        Action::Add(step) => parent_of_new_key(hierarchy, &step.key),
        Action::Append(step) => in_views_of(hierarchy, key(hierarchy, &step.key)),
        Action::Application(step) => names::application(hierarchy, lookups, *step),
        Action::Hoist(step) => {
            let value = step.value.as_ref().map(|literal| &literal.value);
            guarded_key(hierarchy, &step.pattern, "value", value)
        }
        Action::Replace(step) => texts::old_text(hierarchy, lookups, step),
        Action::ReplaceInclude(step) => names::include(hierarchy, lookups, &step.renaming.from),
        Action::AddInclude(step) => names::place_for_include(hierarchy, lookups, step),
        Action::RemoveInclude(step) => names::include(hierarchy, lookups, &step.class),
        Action::MoveClass(step) => names::class(hierarchy, lookups, &step.renaming.from),
        Action::Policy(step) => key_of_policy(hierarchy, step),
    }
}

/// Whether the places of its subject are the same whatever it adds.
pub fn fits_anywhere(action: &Action) -> bool {
    match action {
        Action::Add(step) => step.key.is_fixed(),
        Action::AddInclude(step) => step.anchor.is_none(),
        Action::Application(step) => matches!(step, ApplicationEdit::Add(_)),
        _ => false,
    }
}

fn key(hierarchy: &Hierarchy, pattern: &Pattern) -> Subject {
    key_at_sites(pattern, sites(hierarchy, pattern))
}

/// A move is also about the entries from which a Salt master makes the key, and about the
/// substitutions that set it.
fn moved_key(hierarchy: &Hierarchy, pattern: &Pattern) -> Subject {
    let mut found = sites(hierarchy, pattern);
    found.extend(salt::sites_of_param(hierarchy, pattern));
    found.extend(destination_sites(hierarchy, pattern));
    key_at_sites(pattern, found)
}

fn key_at_sites(pattern: &Pattern, found: Vec<Site<'_>>) -> Subject {
    if found.is_empty() {
        return Subject::MissingKey(pattern.clone());
    }
    at_sites(format!("`{pattern}`"), found)
}

pub fn missing_key(hierarchy: &Hierarchy, guesser: &KeyGuesser, pattern: &Pattern) -> Unmatched {
    let what = format!("no file in use sets `{pattern}`");
    match guesser.similar_key(hierarchy, pattern) {
        Some(meant) => Unmatched::new(what, Some(meant)),
        // Many unrelated keys end alike, so this is no sign of a slip.
        None => Unmatched {
            what,
            meant: guesser.longer_key(hierarchy, pattern),
            reading: Reading::MayBeMeant,
        },
    }
}

/// For a key that a step reads in nodes, if none of them has it.
pub fn unset(hierarchy: &Hierarchy, guesser: &KeyGuesser, key: &Key) -> Option<Unmatched> {
    if hierarchy.nodes().any(|node| hierarchy.value(node, key).is_some()) {
        return None;
    }
    let pattern = Pattern::parse(&key.to_string()).ok()?;
    Some(Unmatched { reading: Reading::Slip, ..missing_key(hierarchy, guesser, &pattern) })
}

fn at_sites(name: String, sites: Vec<Site<'_>>) -> Subject {
    let mut places = Vec::new();
    for site in sites {
        places.push(SubjectPlace { doc: site.doc, captures: site.hit.captures });
    }
    Subject::Found { name, places }
}

pub fn in_documents(name: String, docs: impl IntoIterator<Item = DocId>) -> Subject {
    let mut places = Vec::new();
    for doc in docs {
        places.push(SubjectPlace { doc, captures: Captures::default() });
    }
    Subject::Found { name, places }
}

/// `field` is the one that gives the `wanted` value.
fn guarded_key(
    hierarchy: &Hierarchy,
    pattern: &Pattern,
    field: &str,
    wanted: Option<&Value>,
) -> Subject {
    let Some(wanted) = wanted else { return key(hierarchy, pattern) };
    let mut found = sites(hierarchy, pattern);
    let Some(first) = found.first() else { return Subject::MissingKey(pattern.clone()) };
    let guard = Guard { pattern, field, wanted, key: first.hit.key.clone() };
    let strings: Vec<&str> = found.iter().filter_map(|site| site.hit.node.as_str()).collect();
    found.retain(|site| site.hit.node.resembles(wanted));
    if found.is_empty() {
        return guard.missing(wanted.as_str().and_then(|text| wording::closest(text, strings)));
    }
    at_sites(guard.name(), found)
}

fn item(hierarchy: &Hierarchy, lookups: &Lookups, step: &RemoveItem) -> Subject {
    let (pattern, wanted) = (&step.key, &step.item);
    let mut found = sites(hierarchy, pattern);
    let Some(first) = found.first() else { return Subject::MissingKey(pattern.clone()) };
    let guard = Guard { pattern, field: "item", wanted, key: first.hit.key.clone() };
    found.retain(|site| hierarchy.model.has_item(site.hit.node, wanted));
    if found.is_empty() {
        let items = lookups.item_names(hierarchy, pattern);
        return guard.missing(wanted.as_str().and_then(|text| items.closest(text)));
    }
    at_sites(guard.name(), found)
}

/// A value that a step wants to find, in the words of its notices.
struct Guard<'a> {
    pattern: &'a Pattern,
    field: &'a str,
    wanted: &'a Value,
    /// One that the pattern matches. It tells whether the value is a secret.
    key: Key,
}

impl Guard<'_> {
    fn name(&self) -> String {
        format!("`{}: {}`", self.pattern, quotation::inline(&self.key, self.wanted))
    }

    fn missing(&self, meant: Option<&str>) -> Subject {
        let what = format!("`{}` asks for {}, which no file in use has", self.field, self.name());
        Subject::Missing(Unmatched::new(what, meant.map(|text| quotation::text(&self.key, text))))
    }
}

/// For a step that may edit any layer of a view that has its subject.
pub fn in_views_of(hierarchy: &Hierarchy, subject: Subject) -> Subject {
    let Subject::Found { name, mut places } = subject else { return subject };
    let mut roots = Vec::new();
    for SubjectPlace { doc, captures } in &places {
        for view in hierarchy.containing(*doc) {
            roots.push(SubjectPlace { doc: view.root, captures: captures.clone() });
        }
    }
    places.extend(roots);
    Subject::Found { name, places }
}

fn parent_of_new_key(hierarchy: &Hierarchy, new: &Pattern) -> Subject {
    if new.is_fixed() {
        return anywhere(hierarchy, new);
    }
    // A pattern's parent is displayed as the whole pattern.
    let written = new.to_string();
    let parent = written.rsplit_once(':').and_then(|(parent, _)| Pattern::parse(parent).ok());
    let parent = parent.unwrap_or_else(|| new.parent());
    let found = sites(hierarchy, &parent);
    if !found.is_empty() && found.iter().all(|site| site.hit.node.map().is_none()) {
        let what = format!("`{parent}` is no map anywhere, so `{new}` has no place");
        return Subject::Missing(Unmatched::new(what, None));
    }
    in_views_of(hierarchy, key_at_sites(&parent, found))
}

fn key_of_policy(hierarchy: &Hierarchy, step: &Policy) -> Subject {
    if step.requires() && step.key.wildcards() == 0 {
        return anywhere(hierarchy, &step.key);
    }
    // These judge what nodes get, which may come by reference or from the engine.
    let is_resolved =
        matches!(step.demand, Demand::Unique { .. } | Demand::Schema(_) | Demand::SameAs(_));
    if is_resolved
        && hierarchy.nodes().any(|node| !hierarchy.matched_values(node, &step.key).is_empty())
    {
        return anywhere(hierarchy, &step.key);
    }
    key(hierarchy, &step.key)
}

/// For a key that any document could take.
fn anywhere(hierarchy: &Hierarchy, key: &Pattern) -> Subject {
    in_documents(format!("a place for `{key}`"), hierarchy.documents().map(|(doc, _)| doc))
}
