//! Rewrites each writable definition of the old key where it stands, or says why it cannot be.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::conversion::{convert, mapped};
use super::copy;
use super::route::Route;
use crate::analysis::index::Site;
use crate::base::data::Value;
use crate::base::key::{Key, Level, Segment};
use crate::base::span::DocId;
use crate::change::plan::{DocKey, Planner, ignores, templates};
use crate::change::{Change, Comments, Operation, Origin};
use crate::model::Model;
use crate::rules::Move;
use crate::syntax::reference::Piece;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::emit::Literal;

/// A definition of an old key, and where it goes.
pub struct MovingSite<'m> {
    pub site: Site<'m>,
    pub to: Key,
}

/// The definitions that the pattern matches.
pub fn find<'m>(planner: &mut Planner<'m>, step: &Move) -> Vec<MovingSite<'m>> {
    let mut found = Vec::new();
    for site in planner.sites(&step.from) {
        let Some(to) = step.to.fill(&site.hit.captures, &site.hit.key) else { continue };
        if !to.is_empty() && !has_arrived(step, &site, &to) {
            found.push(MovingSite { site, to });
        }
    }
    found
}

/// Returns a route for each old key that some document sets, in the order of the keys.
pub fn rewrite_all<'m>(
    planner: &mut Planner<'m>,
    step: &'m Move,
    sites: Vec<MovingSite<'m>>,
) -> Vec<Route<'m>> {
    let mut routes: BTreeMap<Key, Route<'m>> = BTreeMap::new();
    // For each new key of a document, the old key that goes there.
    let mut sources: HashMap<DocKey, Key> = HashMap::default();

    for MovingSite { site, to } in sites {
        let from = &site.hit.key;
        let new_route = || Route::new(step, from.clone(), to, site.hit.captures.clone());
        let route = routes.entry(from.clone()).or_insert_with(new_route);
        route.setters.push(site.doc);
        if !planner.applies_to(&site) {
            continue;
        }

        route.moved.insert(site.doc);
        let rival = sources.insert(DocKey::new(site.doc, &route.to), from.clone());
        let model = planner.model();
        let obstacle = obstacle_in_keys(route, &site, rival)
            .or_else(|| obstacle_in_value(model, route, &site))
            .or_else(|| obstacle_at_new_key(model, route, &site))
            .or_else(|| obstacle_to_leaving(planner, route, &site));
        match obstacle {
            Some(message) => planner.block(site.place, from, message),
            None if step.keeps_old => copy::write(planner, route, &site),
            None => rewrite(planner, route, &site),
        }
    }
    routes.into_values().collect()
}

fn obstacle_to_leaving(
    planner: &Planner<'_>,
    route: &Route<'_>,
    site: &Site<'_>,
) -> Option<String> {
    if route.step.keeps_old {
        return None;
    }
    ignores::obstacle_to_leaving(planner, site, &route.step.from, Some(&route.to))
}

/// Where keys move into a child, the result of an earlier run matches the pattern again.
fn has_arrived(step: &Move, site: &Site<'_>, to: &Key) -> bool {
    let from = &site.hit.key;
    if !to.starts_with(from) || step.spread.is_some() || step.keeps_old {
        return false;
    }

    // `a:*` going to `a:all:$1` matches `a:all` too.
    let level_in_new_key = from.len().checked_sub(1).and_then(|depth| step.to.levels.get(depth));
    let is_the_container = matches!(level_in_new_key, Some(Level::Name(_)))
        && !matches!(step.from.levels.last(), Some(Level::Name(_)));
    is_the_container || holds_only(site.hit.node, &to[from.len()..])
}

fn holds_only(node: &Node, key: &[Segment]) -> bool {
    let Some((&first, rest)) = key.split_first() else { return true };
    matches!(node.entries(), [only] if Segment::Name(only.name) == first && holds_only(&only.value, rest))
}

/// `rival` is another old key of the document that has the same new key.
fn obstacle_in_keys(route: &Route<'_>, site: &Site<'_>, rival: Option<Key>) -> Option<String> {
    let Route { step, from, to, .. } = route;
    let is_list_item = site.hit.entry.is_none();
    if is_list_item || (step.spread.is_some() && from.enters_list()) {
        return Some(format!("`{from}` is in a list, where this step cannot work"));
    }
    if step.keeps_old && route.is_nested() {
        return Some(format!(
            "`{from}` cannot be copied to `{to}`, since one lies inside the other"
        ));
    }
    if step.from.captures(to).is_some() {
        let pattern = &step.from;
        return Some(format!("`{to}` matches `{pattern}` too, so every run would move it again"));
    }
    // The flags of several old keys can share one parent.
    if let Some(rival) = rival
        && step.spread.is_none()
    {
        return Some(format!("both `{rival}` and `{from}` would become `{to}`"));
    }
    None
}

fn obstacle_in_value(model: &Model, route: &Route<'_>, site: &Site<'_>) -> Option<String> {
    let Route { step, from, to, .. } = route;
    let value = site.hit.node;
    if step.wrap && value.map().is_some() {
        return Some(format!("`{from}` is a map, so it cannot become an item of `{to}`"));
    }
    let is_query = value.template().is_some_and(|own| matches!(own.pieces(), [Piece::Query(_)]));
    if step.wrap && is_query {
        return Some(format!("`{from}` is a query, so it cannot become an item of `{to}`"));
    }
    if step.wrap && value.is_null() && mapped(step, &Value::NULL).is_none() {
        return Some(format!("`{from}` is null, so it cannot become an item of `{to}`"));
    }
    if !step.map.is_empty()
        && model[site.doc].is_standalone()
        && value.as_str().is_some_and(templates::has_branches)
    {
        return Some(format!(
            "the value of `{from}` differs between the branches of a template tag"
        ));
    }
    if let Some([child, ..]) = to.strip_prefix(from.as_slice())
        && value.get(&[*child]).is_some()
    {
        return Some(format!(
            "`{from}` holds `{child}` already, so it may be half moved to `{to}`"
        ));
    }
    None
}

fn obstacle_at_new_key(model: &Model, route: &Route<'_>, site: &Site<'_>) -> Option<String> {
    let Route { step, from, to, .. } = route;
    // With `spread`, each flag is checked by itself.
    if step.spread.is_some() {
        return None;
    }
    let existing = value_at_new_key(model, route, site.doc)?;
    let arriving = convert(step, Literal::from(site.hit.node.to_value()));
    let clash = to.join(&disagreement(step, &arriving.value, existing)?);
    Some(format!(
        "`{from}` cannot become `{to}`: this file sets `{clash}` already, to something else"
    ))
}

/// What a document has at the new key, apart from the old key's own value or parent.
fn value_at_new_key<'m>(model: &'m Model, route: &Route<'_>, doc: DocId) -> Option<&'m Node> {
    if route.is_nested() {
        return None;
    }
    model[doc].written(&route.to)
}

/// The first key, from the new key on, at which the arriving value differs from the existing one.
fn disagreement(step: &Move, arriving: &Value, existing: &Node) -> Option<Key> {
    if let (Value::Map(entries), Some(map)) = (arriving, existing.map()) {
        for (name, value) in entries {
            let Some(entry) = map.get(*name).or_else(|| map.get(name.plain())) else { continue };
            if let Some(below) = disagreement(step, value, &entry.value) {
                return Some(Key::of(&[entry.name]).join(&below));
            }
        }
        return None;
    }

    let existing = existing.to_value();
    let is_listed = step.wrap
        && !arriving.items().is_empty()
        && arriving.items().iter().all(|item| existing.items().contains(item));
    // An earlier run has put the inherited items in front.
    let is_copied = step.keeps_old
        && !arriving.items().is_empty()
        && existing.items().ends_with(arriving.items());
    if is_listed || is_copied || *arriving == existing || existing == Value::NULL {
        return None;
    }
    Some(Key::default())
}

fn rewrite(planner: &mut Planner<'_>, route: &Route<'_>, site: &Site<'_>) {
    let Route { step, from, to, .. } = route;
    // There is no obstacle, so a value that is at the new key already says the same.
    let existing = value_at_new_key(planner.model(), route, site.doc);
    let is_redundant = step.converts()
        && existing.is_some_and(|existing| !existing.is_null() && existing.map().is_none());

    let summary = if is_redundant {
        format!("`{from}` goes, since `{to}` has its value")
    } else {
        route.summary()
    };
    let operations = if is_redundant || step.spread.is_some() {
        let target = planner.address(site.doc, from);
        let heir = planner.address(site.doc, &heir_of_comments(route, site.hit.node)).key;
        vec![Operation::Remove { target, comments: Comments::GoTo(heir) }]
    } else {
        convert_and_move(planner, route, site)
    };
    planner.record(Change {
        place: site.place,
        key: from.clone(),
        origin: Origin::Rewritten,
        summary,
        operations,
    });
}

/// The new key, or with `spread`, the block of the first name that the old key holds.
fn heir_of_comments(route: &Route<'_>, value: &Node) -> Key {
    let first = value.items().first().unwrap_or(value).as_str();
    match first {
        Some(name) if route.step.spread.is_some() => route.to.join(&[Segment::name(name)]),
        _ => route.to.clone(),
    }
}

fn convert_and_move(planner: &Planner<'_>, route: &Route<'_>, site: &Site<'_>) -> Vec<Operation> {
    let target = planner.address(site.doc, &route.from);
    let value = site.hit.node;
    let mut operations = Vec::new();
    if !value.is_collection() {
        if let Some(new) = mapped(route.step, &value.to_value()) {
            operations.push(Operation::Set { target: target.clone(), value: new.clone() });
        } else if route.step.wrap {
            operations.push(Operation::WrapInList { target: target.clone() });
        }
    }
    let to = planner.address(site.doc, &route.to).key;
    operations.push(Operation::MoveKey { target, to });
    operations
}
