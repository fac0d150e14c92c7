//! A document that has a parent gives only what its actions take. So a key that moves out of an
//! action's path needs an action at its new place.

use super::{KeyRoute, PathFollower, rewrite_path};
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::change::{Address, Operation};
use crate::model::deckhand::{ActionMethod, Header, LayerAction, PathRole, is_in_data};
use crate::syntax::yaml::Node;
use crate::syntax::yaml::emit::Literal;

pub(super) fn cover_new_keys(follower: &mut PathFollower<'_, '_>) {
    let model = follower.planner.model();
    let changes = follower.planner.changes().iter();
    let moved: Vec<(DocSpan, Key)> =
        changes.map(|change| (change.place, change.key.clone())).collect();
    for (place, from) in moved {
        let document = &model[place.doc];
        if let (Some(root), Some(header)) = (&document.data, &document.deckhand)
            && let Some(route) = follower.route(&from)
            && root.get(&from).is_some_and(|value| !value.is_null())
            && let Some(action) = action_left_behind(header, &route, follower.step.keeps_old)
        {
            let is_emptied = !follower.step.keeps_old && holds_only(root, action, &from);
            let operation = if is_emptied {
                rewrite_path(place.doc, &action.path, PathRole::Action.spell(&route.to))
            } else {
                add(place.doc, header, action, &route)
            };
            follower.planner.rewrite(place, &from, String::new(), operation);
        }
    }
}

/// The last action that takes the old key and stays where it is, if none takes the new key.
fn action_left_behind<'h>(
    header: &'h Header,
    route: &KeyRoute,
    keeps_old: bool,
) -> Option<&'h LayerAction> {
    let taking = |key: &Key| {
        header
            .actions
            .iter()
            .rfind(|action| action.method != ActionMethod::Delete && action.path.covers(key))
    };
    let action = taking(&route.from)?;
    let stays = keeps_old || action.path.key() != Some(&route.from);
    (stays && is_in_data(&route.to) && taking(&route.to).is_none()).then_some(action)
}

/// Whether the action's path goes away with the key.
fn holds_only(root: &Node, action: &LayerAction, key: &Key) -> bool {
    let depth = action.path.key().map_or(0, |own| own.len());
    (depth..key.len())
        .all(|length| root.get(&key[..length]).is_some_and(|own| own.entries().len() == 1))
}

fn add(doc: DocId, header: &Header, like: &LayerAction, route: &KeyRoute) -> Operation {
    let item = like.method.as_item(&route.to);
    let before = Address { document: doc.position(), key: header.next_action_key() };
    Operation::InsertItems { before, items: Literal::from(item).in_list() }
}
