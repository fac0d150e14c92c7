//! The paths in Deckhand's actions and substitutions follow a moved key. For `a:x` going to `a:y`:
//!
//! | The path | What happens |
//! |---|---|
//! | `dest: .a.x` | It sets the key, and so moves as a definition does. |
//! | `src: .a.x`, or an action | It follows, if the key moves in the document that it is applied to. |
//! | `src: .a` | The copy would change too; see `copies`. |
//! | An action on `.a`, if the key leaves `a` | The new key needs an action; see `actions`. |

mod actions;
mod copies;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::route::is_stale;
use crate::analysis::index::{PathUse, path_uses};
use crate::base::key::{Captures, Key, Level};
use crate::base::span::DocId;
use crate::change::plan::{DocKey, Planner, substituted};
use crate::change::{Address, Operation, Tie};
use crate::model::deckhand::{DataPath, PathRole};
use crate::rules::Move;

/// An old key and its new one.
struct KeyRoute {
    from: Key,
    to: Key,
    captures: Captures,
}

struct PathFollower<'a, 'm> {
    planner: &'a mut Planner<'m>,
    step: &'a Move,
    /// The old keys that each document loses: by an edit, or because a block that it copies does.
    leaving: HashMap<DocId, BTreeSet<Key>>,
    /// Those of the second kind.
    copied: HashSet<DocKey>,
}

pub fn follow(planner: &mut Planner<'_>, step: &Move) {
    let uses = path_uses(planner.hierarchy());
    if uses.is_empty() {
        return;
    }
    let mut follower =
        PathFollower { planner, step, leaving: HashMap::default(), copied: HashSet::default() };
    for (key, docs) in follower.planner.docs_by_key() {
        for doc in docs {
            follower.leaving.entry(doc).or_default().insert(key.clone());
        }
    }
    actions::cover_new_keys(&mut follower);
    for destination in uses.iter().filter(|own| is_definition(step, own)) {
        follower.move_destination(destination);
    }
    if !step.keeps_old {
        copies::plan(&mut follower, &uses);
    }
    for reader in uses.iter().filter(|own| !is_definition(step, own)) {
        follower.follow_reader(reader);
    }

    for found in substituted::find(follower.planner, &uses, &step.from) {
        if found.is_in_copy
            && !found.view.docs().any(|doc| follower.copied.contains(&DocKey::new(doc, &found.key)))
        {
            let message =
                format!("`{}` comes through this substitution; move {}", found.key, found.origin);
            follower.planner.block(found.place, &found.key, message);
        }
    }
}

/// A pattern only changes a text that something else has set. And a path does not show whether its
/// item is one that `[name=x]` selects.
fn is_definition(step: &Move, found: &PathUse<'_>) -> bool {
    let selects = step.from.levels.iter().any(|level| matches!(level, Level::Select(..)));
    found.path.role == PathRole::Destination && found.pattern.is_none() && !selects
}

/// The rewrite is also given the path as it is written, so that its quotes stay.
fn rewrite_path(doc: DocId, path: &DataPath, new_text: String) -> Operation {
    let old_text = path.text.as_str();
    let target = Address { document: doc.position(), key: path.holder.clone() };
    let rewrite = Arc::new(move |written: &str| written.replacen(old_text, &new_text, 1));
    Operation::RewriteString { target, rewrite }
}

impl PathFollower<'_, '_> {
    fn route(&self, from: &Key) -> Option<KeyRoute> {
        let captures = self.step.from.captures(from)?;
        let to = self.step.to.fill(&captures, from)?;
        Some(KeyRoute { from: from.clone(), to, captures })
    }

    /// The route of the key that a path names, or of a parent of it.
    fn route_of_path(&self, found: &PathUse<'_>) -> Option<KeyRoute> {
        let key = found.path.key()?;
        let route = key.prefixes().find_map(|start| self.route(&Key(start.to_vec())))?;
        is_stale(key, &route.from, &route.to).then_some(route)
    }

    fn is_leaving(&self, doc: DocId, key: &Key) -> bool {
        self.leaving.get(&doc).is_some_and(|keys| keys.contains(key))
    }

    fn is_leaving_subject(&self, found: &PathUse<'_>, key: &Key) -> bool {
        found.subjects.docs.iter().any(|&doc| self.is_leaving(doc, key))
    }

    fn move_destination(&mut self, found: &PathUse<'_>) {
        let Some(route) = self.route_of_path(found) else { return };
        if self.planner.applies_at(found.place(), &route.from, &route.captures)
            || self.is_leaving_subject(found, &route.from)
        {
            self.redirect(found, &route);
            self.leaving.entry(found.doc).or_default().insert(route.from);
        }
    }

    fn follow_reader(&mut self, found: &PathUse<'_>) {
        let stays = self.step.keeps_old && found.path.role != PathRole::Destination;
        if let Some(route) = self.route_of_path(found)
            && !stays
            && self.is_leaving_subject(found, &route.from)
        {
            self.redirect(found, &route);
        }
    }

    fn redirect(&mut self, found: &PathUse<'_>, route: &KeyRoute) {
        let KeyRoute { from, to, .. } = route;
        let what = found.path.role.describe();
        self.tie_to_subjects(found, from);
        let text = match (self.obstacle(found), found.path.redirected(from, to)) {
            (None, Some(text)) => text,
            (obstacle, _) => {
                let obstacle = obstacle.unwrap_or("a path names only keys below `data`".to_owned());
                let message = format!("this {what} cannot follow `{from}` to `{to}`: {obstacle}");
                return self.planner.block(found.place(), from, message);
            }
        };
        let operation = rewrite_path(found.doc, found.path, text);
        let summary = format!("the {what} follows `{from}` to `{to}`");
        self.planner.rewrite(found.place(), from, summary, operation);
    }

    /// Why the `metadata` of a document cannot be changed to suit the move.
    fn obstacle(&self, found: &PathUse<'_>) -> Option<String> {
        if let Some(owner) = self.planner.model()[found.doc].owner {
            Some(format!("this file is {}", owner.describe()))
        } else if !self.planner.may_edit(found.doc) {
            Some("the step leaves this file out".to_owned())
        } else if self.step.keeps_old {
            Some("a copy needs a `dest` of its own".to_owned())
        } else if self.step.converts() && found.path.role != PathRole::Action {
            Some("its value changes on the way".to_owned())
        } else {
            None
        }
    }

    /// No view has both a document and its source, so only a tie makes them stand or fall together.
    fn tie_to_subjects(&mut self, found: &PathUse<'_>, key: &Key) {
        let mut tie = Tie::default();
        for &doc in found.subjects.docs.iter().chain([&found.doc]) {
            tie.add(doc, key);
        }
        self.planner.tie(tie);
    }
}
