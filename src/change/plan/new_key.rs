//! What the steps share that write a key into a document which lacks it.

use super::Planner;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::change::Operation;
use crate::model::Model;
use crate::resolve::View;
use crate::rules::KeyPlacement;
use crate::syntax::yaml::emit::Literal;

/// The line of the key, or of the nearest parent that a document has. An inline ignore counts there.
pub fn place_of(model: &Model, doc: DocId, key: &Key) -> Option<DocSpan> {
    let data = model[doc].data.as_ref()?;
    let nearest = key.prefixes().rev().find_map(|start| data.entry(start))?;
    Some(DocSpan { doc, span: nearest.key_span })
}

pub fn place_or_start(model: &Model, doc: DocId, key: &Key) -> DocSpan {
    place_of(model, doc, key).unwrap_or(DocSpan::start_of(doc))
}

pub fn is_ignored(planner: &Planner<'_>, doc: DocId, key: &Key) -> bool {
    place_of(planner.model(), doc, key).is_some_and(|place| planner.is_ignored(place))
}

/// The same for any layer of a view that the step may edit.
pub fn is_ignored_in_view(planner: &Planner<'_>, view: &View, key: &Key) -> bool {
    view.docs().any(|doc| planner.may_edit(doc) && is_ignored(planner, doc, key))
}

/// Whether a document has the key beside which the new one is to stand.
pub fn has_neighbour(model: &Model, doc: DocId, key: &Key, placement: &KeyPlacement) -> bool {
    let (Some(name), Some(data)) = (placement.neighbour(), &model[doc].data) else { return false };
    data.get(&key.parent().child(name)).is_some()
}

/// The outermost parent that a document lacks, or else the key itself.
fn first_new(model: &Model, doc: DocId, key: &Key) -> Key {
    let has = |start: &[Segment]| model[doc].written(start).is_some();
    Key(key.prefixes().find(|start| !has(start)).unwrap_or(key).to_vec())
}

pub struct NewKey<'a> {
    pub key: &'a Key,
    pub value: Literal,
    pub placement: KeyPlacement,
}

impl NewKey<'_> {
    pub fn write(self, planner: &mut Planner<'_>, place: DocSpan, mut summary: String) {
        let NewKey { key, value, placement } = self;
        if let Some(name) = placement.neighbour()
            && !has_neighbour(
                planner.model(),
                place.doc,
                &first_new(planner.model(), place.doc, key),
                &placement,
            )
        {
            summary += &format!("; it goes last, since there is no `{name}` here");
        }
        let target = planner.address(place.doc, key);
        planner.add(place, key, summary, Operation::InsertAt { target, value, placement });
    }
}
