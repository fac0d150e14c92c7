//! A substitution that reads a parent of the old key copies the move into its own document, where
//! a chart still expects the old name. No path can leave a key out of a copy, so the document gets
//! one more substitution, which gives it the old name again:
//!
//! ```yaml
//! - src: {…, path: .images}
//!   dest: {path: .values.tags}
//! - src: {…, path: .images.server}     # new, for `images:api` going to `images:server`
//!   dest: {path: .values.tags.api}
//! ```
//!
//! Once the move is made, `second_names` takes the new name out of the copy. With accepted effects
//! the copy just follows, and so it does if the step moves that key too.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::{KeyRoute, PathFollower};
use crate::analysis::index::PathUse;
use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::plan::DocKey;
use crate::change::{Address, Operation, SecondName};
use crate::model::Document;
use crate::model::deckhand::{ActionMethod, Destination, PathRole, Substitution, is_in_data};
use crate::resolve::View;
use crate::syntax::yaml::emit::Literal;

/// An old key as one destination gets it.
struct CopiedKey<'a> {
    source: &'a PathUse<'a>,
    substitution: &'a Substitution,
    destination: &'a Destination,
    route: KeyRoute,
    /// In the document of the substitution. There is no new key if it leaves the copied block.
    old: Key,
    new: Option<Key>,
}

pub(super) fn plan<'a>(follower: &mut PathFollower<'_, '_>, uses: &'a [PathUse<'a>]) {
    let mut waiting: VecDeque<&PathUse<'_>> =
        uses.iter().filter(|own| own.path.role == PathRole::Source).collect();
    let mut readers: HashMap<DocId, Vec<&PathUse<'_>>> = HashMap::default();
    for &source in &waiting {
        for &doc in &source.subjects.docs {
            readers.entry(doc).or_default().push(source);
        }
    }

    let mut done = HashSet::default();
    while let Some(source) = waiting.pop_front() {
        for copy in copied_keys(follower, source) {
            if !done.insert((source.doc, copy.destination.path.span, copy.route.from.clone())) {
                continue;
            }
            if moves_too(follower, &copy) {
                follower.copied.insert(DocKey::new(source.doc, &copy.old));
                // A copy that follows may be the source of another.
                if follower.leaving.entry(source.doc).or_default().insert(copy.old) {
                    waiting.extend(readers.get(&source.doc).into_iter().flatten());
                }
            } else if !follower.planner.accepts_effects() {
                keep_old_name(follower, &copy);
            }
        }
    }
}

fn copied_keys<'a>(follower: &PathFollower<'_, '_>, source: &'a PathUse<'a>) -> Vec<CopiedKey<'a>> {
    let mut copies = Vec::new();
    let (Some(read), Some(substitution)) = (source.path.key(), source.substitution) else {
        return copies;
    };
    let hierarchy = follower.planner.hierarchy();
    let leaving = source.subjects.docs.iter().filter_map(|doc| follower.leaving.get(doc));
    let inside = leaving.flat_map(|keys| read.subtree_in(keys));
    for from in inside.filter(|from| from.len() > read.len()) {
        if source.subjects.views.iter().all(|view| hierarchy.value(view, from).is_none()) {
            continue;
        }
        for destination in &substitution.destinations {
            let (Some(written), Some(route)) = (destination.path.key(), follower.route(from))
            else {
                continue;
            };
            let old = written.join(&from[read.len()..]);
            let new = route.to.strip_prefix(&read[..]).map(|rest| written.join(rest));
            copies.push(CopiedKey { source, substitution, destination, route, old, new });
        }
    }
    copies
}

fn moves_too(follower: &PathFollower<'_, '_>, copy: &CopiedKey<'_>) -> bool {
    let Some(route) = follower.route(&copy.old) else { return false };
    let is_wanted = |view: &&_| follower.planner.when_holds_in(view, &route.captures);
    let views: Vec<_> = follower.planner.hierarchy().containing(copy.source.doc).collect();
    copy.new.as_ref() == Some(&route.to)
        && copy.destination.pattern.is_none()
        && views.iter().all(is_wanted)
}

fn keep_old_name(follower: &mut PathFollower<'_, '_>, copy: &CopiedKey<'_>) {
    let CopiedKey { source, substitution, route: KeyRoute { from, to, .. }, old, .. } = copy;
    let place = source.place();
    follower.tie_to_subjects(source, from);
    if let Some(obstacle) =
        follower.obstacle(source).or_else(|| obstacle(follower, copy).map(str::to_owned))
    {
        let message = format!(
            "this substitution copies `{from}` to `{old}`, which would change and cannot be kept: \
             {obstacle}; if it may change, go on with --accept-changes"
        );
        return follower.planner.block(place, from, message);
    }

    let header = source.header;
    let mut later =
        header.destinations().skip_while(|(_, own)| !std::ptr::eq(*own, copy.destination)).skip(1);
    let is_set_again = later.any(|(_, own)| own.pattern.is_none() && own.path.covers(old));
    if !is_set_again && !is_deleted_everywhere(follower, copy) {
        let read = Value::map([
            ("schema", Value::text(substitution.source.schema.as_str())),
            ("name", Value::text(substitution.source.name.as_str())),
            ("path", Value::text(&PathRole::Source.spell(to))),
        ]);
        let written = Value::map([("path", Value::text(&PathRole::Destination.spell(old)))]);
        let key = header.substitutions_key.join(&[Segment::Index(header.substitutions.len())]);
        let before = Address { document: source.doc.position(), key };
        let items = Literal::from(Value::map([("src", read), ("dest", written)])).in_list();
        let summary = format!("a new substitution keeps `{old}`");
        follower.planner.add(place, from, summary, Operation::InsertItems { before, items });
    }
    if let Some(new) = &copy.new {
        let warning = format!(
            "{} copies the block that holds `{from}`, so its document gets `{new}` beside `{old}`",
            follower.planner.model().locate_in(place)
        );
        follower.planner.note_second_name(SecondName {
            doc: source.doc,
            key: new.clone(),
            warning,
        });
    }
}

/// Whether the next layer of each view deletes the old name, as it does after an earlier move. That
/// layer must have a placeholder, or its action would fail without the key.
fn is_deleted_everywhere(follower: &PathFollower<'_, '_>, copy: &CopiedKey<'_>) -> bool {
    let hierarchy = follower.planner.hierarchy();
    let deletes = |document: &Document| {
        let mut actions = document.deckhand.iter().flat_map(|header| &header.actions);
        let last = actions.rfind(|action| action.path.covers(&copy.old));
        last.is_some_and(|action| action.method == ActionMethod::Delete)
            && document.written(&copy.old).is_some()
    };
    hierarchy.containing(copy.source.doc).all(|view| {
        let next = view.layer_after(copy.source.doc);
        next.is_some_and(|doc| deletes(&hierarchy.model[doc]))
    })
}

fn obstacle(follower: &PathFollower<'_, '_>, copy: &CopiedKey<'_>) -> Option<&'static str> {
    let KeyRoute { from, to, .. } = &copy.route;
    let hierarchy = follower.planner.hierarchy();
    let mut sources = copy.source.subjects.views.iter().filter(|view| view.member.is_some());
    let levels = from.len() - copy.source.path.key().map_or(0, |read| read.len());
    let moves_in = |view: &&View| {
        hierarchy.value(view, from).is_some_and(|value| value != Value::NULL)
            && view.docs().any(|doc| follower.is_leaving(doc, from))
    };
    if copy.destination.pattern.is_some() {
        Some("the copy becomes text")
    } else if from.overlaps(to) || !is_in_data(to) {
        Some("the block takes another shape")
    } else if levels > 1 && !copy.substitution.is_deep_copy {
        Some("without `deepcopy: true`, to write so deep into the copy changes the source too")
    } else if !sources.all(moves_in) {
        Some("not every site has a value to move")
    } else {
        None
    }
}
