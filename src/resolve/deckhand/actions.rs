//! Layers a document over its parent: it starts as a copy of the parent's data, and each action
//! takes a part of its own data over that, or deletes a part.

use super::heap::{CellWriter, Heap, HeapCell, HeapObject, HeapValue, ObjectId};
use super::lookup::followed;
use super::site::RenderedSite;
use crate::base::data::Value;
use crate::base::fault::{Cause, SiteMistake};
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::model::deckhand::{ActionMethod, LayerAction, data_key};
use crate::syntax::yaml::Node;

pub(super) fn apply_all(site: &mut RenderedSite, position: usize) {
    let header = site.documents[position].header.clone();
    let Some(base) = site.inherited_by(position) else { return };
    let mut data = site.data(base);
    data.held = match site.heap.deep_copy(&data.held) {
        Ok(copy) => copy,
        Err(too_large) => {
            return site.report(position, header.name_span, Key::default(), too_large.into());
        }
    };
    site.set_data(position, data);

    for action in &header.actions {
        if site.heap.is_full() {
            return;
        }
        let outcome = match action.method {
            ActionMethod::Delete => delete(site, position, action),
            ActionMethod::Merge | ActionMethod::Replace => take_own(site, position, action),
        };
        let Err(cause) = outcome else { continue };
        let key = action.path.key_or_all();
        // The parent may lack the key only because of an earlier fault.
        let is_explained = matches!(cause, Cause::Site(SiteMistake::NotInherited(_)))
            && site.doubt_about(base, &key).is_some();
        if !is_explained {
            site.report(position, action.path.span, key, cause);
        }
    }
}

fn take_own(site: &mut RenderedSite, position: usize, action: &LayerAction) -> Result<(), Cause> {
    let document = &site.documents[position];
    let (doc, root, header) = (document.doc, document.root, document.header.clone());
    let key = followed(&action.path)?;
    let own = header.data.as_ref().and_then(|data| written_at(data, &key[1..]));
    let Some(own) = own else { return Err(Cause::Site(SiteMistake::NotInOwnData(key.clone()))) };

    let heap = &mut site.heap;
    let mut cell = heap.written(own, doc);
    if action.method == ActionMethod::Merge
        && own.map().is_some()
        && let Some(inherited) = heap.find(root, key).cloned()
        && let Some(map) = heap.as_map(&inherited.held)
    {
        merge(heap, map, own, doc);
        cell = HeapCell { held: heap.shallow_copy(&inherited.held), ..inherited };
    }
    heap.put(root, &action.path, cell)
}

/// A name finds no key of another type, such as the number 80, and a null is no value.
fn written_at<'n>(data: &'n Node, key: &[Segment]) -> Option<&'n Node> {
    let is_typed = |level: usize| data.entry(&key[..=level]).is_some_and(|own| own.key.is_typed());
    data.get(key).filter(|node| !node.is_null() && !(0..key.len()).any(is_typed))
}

/// Maps merge. All else, a list too, takes the place of what was there.
fn merge(heap: &mut Heap, map: ObjectId, own: &Node, doc: DocId) {
    for entry in own.entries() {
        let inherited = heap.member(map, Segment::Name(entry.key)).map(|cell| cell.held.clone());
        if entry.value.map().is_some()
            && let Some(inner) = inherited.and_then(|held| heap.as_map(&held))
        {
            merge(heap, inner, &entry.value, doc);
            continue;
        }
        let cell = heap.written(&entry.value, doc);
        if let HeapObject::Map(members) = heap.open(map) {
            members.insert(entry.key, cell);
        }
    }
}

/// Deckhand looks up the value at the path, and then deletes the first key that has this value.
fn delete(site: &mut RenderedSite, position: usize, action: &LayerAction) -> Result<(), Cause> {
    let (doc, root) = (site.documents[position].doc, site.documents[position].root);
    let named = followed(&action.path)?;
    if *named == data_key() {
        let empty = HeapValue::Object(site.heap.add(HeapObject::empty_map()));
        site.set_data(position, HeapCell::new(empty, CellWriter::Layer(doc)));
        return Ok(());
    }
    let Some(value) = site.heap.value_at(root, named) else {
        return Err(Cause::Site(SiteMistake::NotInherited(named.clone())));
    };
    let data = site.data(position);
    let mut deleted = data_key();
    find_first(&site.heap.to_value(&data.held)?, &site.heap.to_value(&value)?, &mut deleted);
    site.heap.remove(root, &deleted);

    // Of two equal items of a list, it makes no odds which one goes.
    if deleted == *named || (deleted.parent() == named.parent() && named.enters_list()) {
        return Ok(());
    }
    Err(Cause::Site(SiteMistake::DeletesOtherKey { named: named.clone(), deleted }))
}

/// Says whether `wanted` is in `value`, and then leaves `key` at it.
fn find_first(value: &Value, wanted: &Value, key: &mut Key) -> bool {
    if value.equals_in_python(wanted) {
        return true;
    }
    let members = value.entries().iter().map(|(name, member)| (Segment::Name(*name), member));
    let items = (0..).map(Segment::Index).zip(value.items());
    for (segment, inner) in members.chain(items) {
        key.push(segment);
        if find_first(inner, wanted, key) {
            return true;
        }
        key.pop();
    }
    false
}
