//! What a step is about, and where a model has it, before `paths` and `when` have their say.

use std::collections::BTreeSet;

use super::{Reading, Unmatched};
use crate::analysis::index::{Site, class_references, destination_sites, sites};
use crate::analysis::quotation;
use crate::analysis::similar_key::KeyGuesser;
use crate::base::data::Value;
use crate::base::key::{Captures, Key, Pattern};
use crate::base::span::DocId;
use crate::base::wording;
use crate::change::salt;
use crate::resolve::Hierarchy;
use crate::rules::{
    Action, AddInclude, ApplicationEdit, ClassPattern, Demand, Policy, RemoveItem, Replace,
};
use crate::syntax::yaml::Node;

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

pub fn find(hierarchy: &Hierarchy, action: &Action) -> Subject {
    match action {
        Action::Move(step) | Action::Copy(step) => moved_key(hierarchy, &step.from),
        Action::Remove(step) => guarded_key(hierarchy, &step.key, "from", step.from.as_ref()),
        Action::RemoveItem(step) => item(hierarchy, step),
        Action::Set(step) => guarded_key(hierarchy, &step.key, "from", step.from.as_ref()),
        Action::Put(step) if step.added_name().is_none() => {
            in_views_of(hierarchy, key(hierarchy, &step.key))
        }
        Action::Put(step) => parent_of_new_key(hierarchy, &step.key),
        Action::Add(step) => parent_of_new_key(hierarchy, &step.key),
        Action::Append(step) => in_views_of(hierarchy, key(hierarchy, &step.key)),
        Action::Application(step) => application(hierarchy, *step),
        Action::Hoist(step) => {
            let value = step.value.as_ref().map(|literal| &literal.value);
            guarded_key(hierarchy, &step.pattern, "value", value)
        }
        Action::Replace(step) => text(hierarchy, step),
        Action::ReplaceInclude(step) => include(hierarchy, &step.renaming.from),
        Action::AddInclude(step) => place_for_include(hierarchy, step),
        Action::RemoveInclude(step) => include(hierarchy, &step.class),
        Action::MoveClass(step) => class(hierarchy, &step.renaming.from),
        Action::Policy(step) => key_of_policy(hierarchy, step),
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

fn in_documents(name: String, docs: impl IntoIterator<Item = DocId>) -> Subject {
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
    holding(hierarchy, pattern, field, wanted, std::slice::from_ref)
}

fn item(hierarchy: &Hierarchy, step: &RemoveItem) -> Subject {
    holding(hierarchy, &step.key, "item", &step.item, Node::items)
}

/// The definitions among whose `candidates` is the wanted value.
fn holding(
    hierarchy: &Hierarchy,
    pattern: &Pattern,
    field: &str,
    wanted: &Value,
    candidates: fn(&Node) -> &[Node],
) -> Subject {
    let mut found = sites(hierarchy, pattern);
    let Some(key) = found.first().map(|site| site.hit.key.clone()) else {
        return Subject::MissingKey(pattern.clone());
    };
    let all = found.iter().flat_map(|site| candidates(site.hit.node));
    let spellings: BTreeSet<&str> = all.filter_map(Node::as_str).collect();
    let name = format!("`{pattern}: {}`", quotation::inline(&key, wanted));

    found.retain(|site| candidates(site.hit.node).iter().any(|own| own.resembles(wanted)));
    if !found.is_empty() {
        return at_sites(name, found);
    }
    let meant = wanted.as_str().and_then(|text| wording::closest(text, spellings));
    let what = format!("`{field}` asks for {name}, which no file in use has");
    Subject::Missing(Unmatched::new(what, meant.map(|text| quotation::text(&key, text))))
}

/// For a step that may edit any layer of a view that has its subject.
fn in_views_of(hierarchy: &Hierarchy, subject: Subject) -> Subject {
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

fn application(hierarchy: &Hierarchy, step: ApplicationEdit) -> Subject {
    let name = format!("the application `{}`", step.name());
    let mut docs = Vec::new();
    let mut known = BTreeSet::new();
    for (doc, document) in hierarchy.documents() {
        known.extend(document.applications.iter().map(|name| name.as_str()));
        if matches!(step, ApplicationEdit::Add(_)) || document.applications.contains(&step.name()) {
            docs.push(doc);
        }
    }
    if docs.is_empty() {
        let meant = wording::closest(step.name().as_str(), known).map(str::to_owned);
        return Subject::Missing(Unmatched::new(format!("no file in use has {name}"), meant));
    }
    in_views_of(hierarchy, in_documents(name, docs))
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

fn text(hierarchy: &Hierarchy, step: &Replace) -> Subject {
    let mut trees: Vec<(SubjectPlace, &Node)> = Vec::new();
    if let Some(within) = &step.within {
        for site in sites(hierarchy, within) {
            let place = SubjectPlace { doc: site.doc, captures: site.hit.captures };
            trees.push((place, site.hit.node));
        }
        if trees.is_empty() {
            return Subject::MissingKey(within.clone());
        }
    } else {
        for (doc, document) in hierarchy.documents() {
            let place = SubjectPlace { doc, captures: Captures::default() };
            trees.extend(document.data.as_ref().map(|data| (place, data)));
        }
    }

    trees.retain(|(_, tree)| match &step.regex {
        Some(regex) => matches(tree, &regex.pattern),
        None => holds(tree, &step.text),
    });
    let key = step.within.as_ref().map(Pattern::fixed_start).unwrap_or_default();
    let name = format!("`{}`", quotation::text(&key, &step.text));
    if trees.is_empty() {
        let under = step.within.as_ref().map(|key| format!(" under `{key}`")).unwrap_or_default();
        let message = format!("no value{under} holds {name}");
        return Subject::Missing(Unmatched::new(message, None));
    }
    let places = trees.into_iter().map(|(place, _)| place).collect();
    Subject::Found { name, places }
}

/// Whether a string of the tree holds the text, or another scalar is spelt as it.
pub fn holds(tree: &Node, text: &str) -> bool {
    let mut found = false;
    tree.each_written(&mut |node| {
        found |= match node.as_str() {
            Some(string) => string.contains(text),
            None => node.spelling().is_some_and(|spelling| spelling == text),
        };
    });
    found
}

fn matches(tree: &Node, regex: &regex::Regex) -> bool {
    let mut found = false;
    tree.each_written(&mut |node| found |= node.as_str().is_some_and(|text| regex.is_match(text)));
    found
}

pub fn include(hierarchy: &Hierarchy, pattern: &ClassPattern) -> Subject {
    let mut docs = Vec::new();
    let mut included = BTreeSet::new();
    for list in class_references(hierarchy) {
        if list.names.iter().any(|name| pattern.matches(name.as_str())) {
            docs.push(list.doc);
        }
        included.extend(list.names.iter().map(|name| name.as_str()));
    }
    if !docs.is_empty() {
        return in_documents(format!("the include of `{pattern}`"), docs);
    }
    let meant = pattern.similar(included);
    let message = format!("no file in use includes `{pattern}`");
    Subject::Missing(Unmatched::new(message, meant))
}

fn place_for_include(hierarchy: &Hierarchy, step: &AddInclude) -> Subject {
    if let Some(anchor) = &step.anchor {
        return include(hierarchy, anchor);
    }
    let files = hierarchy.model.ids(|file| step.is_for(file));
    if files.is_empty() {
        let what = format!("no node has a file for `{}`; name classes with `paths`", step.class);
        return Subject::Missing(Unmatched { what, meant: None, reading: Reading::Slip });
    }
    in_documents(format!("a place for `{}`", step.class), files.into_iter().map(DocId::first))
}

fn class(hierarchy: &Hierarchy, pattern: &ClassPattern) -> Subject {
    let model = &hierarchy.model;
    let classes = model.ids(|file| file.is_class() && pattern.covers(file.name.as_str()));
    if !classes.is_empty() {
        let docs = classes.into_iter().map(DocId::first);
        return in_documents(format!("the class `{pattern}`"), docs);
    }
    let meant = pattern.similar(model.class_names());
    Subject::Missing(Unmatched::new(format!("there is no class `{pattern}`"), meant))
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
