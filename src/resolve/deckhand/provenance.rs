//! What the actions and substitutions of a view's layers do to the definitions of a key, as far as
//! the documents alone tell. The planner asks this also of keys that are not written yet.

use crate::base::key::Segment;
use crate::base::span::DocId;
use crate::model::Model;
use crate::model::deckhand::{ActionMethod, Header, is_in_data};
use crate::resolve::View;

/// Whether what the layer at this position writes at a key can have no part in the view.
pub fn is_discarded(model: &Model, view: &View, layer: usize, key: &[Segment]) -> bool {
    let is_root = layer + 1 == view.layers.len();
    // `schema` and `metadata` are not inherited.
    if !is_in_data(key) {
        return !is_root;
    }
    for (position, doc) in view.docs().enumerate().skip(layer) {
        let Some(header) = &model[doc].deckhand else { continue };
        let is_lost = if position == layer {
            layer > 0 && !keeps_own(header, key)
        } else {
            drops_inherited(model, doc, header, key)
        };
        let mut plain = header.destinations().filter(|(_, own)| own.pattern.is_none());
        // At `.`, a substitution sets only the keys of its source, which these documents do not show.
        if is_lost || plain.any(|(_, own)| own.path.covers(key) && !own.path.is_all_data()) {
            return true;
        }
    }
    false
}

/// The last action that bears on the key decides.
fn keeps_own(header: &Header, key: &[Segment]) -> bool {
    for action in header.actions.iter().rev() {
        if action.method == ActionMethod::Delete {
            if action.path.covers(key) {
                return false;
            }
        } else if action.path.overlaps(key) {
            return true;
        }
    }
    false
}

/// Unlike in reclass, a later list takes the place of an earlier one.
fn drops_inherited(model: &Model, doc: DocId, header: &Header, key: &[Segment]) -> bool {
    let mut others = header.actions.iter().filter(|action| action.method != ActionMethod::Merge);
    let written = |key: &[Segment]| model[doc].written(key);
    let replaces_parent =
        (1..key.len()).any(|length| written(&key[..length]).is_some_and(|own| own.map().is_none()));
    let has_list = written(key).is_some_and(|own| own.list().is_some());
    others.any(|action| action.path.covers(key))
        || ((replaces_parent || has_list) && keeps_own(header, key))
}
