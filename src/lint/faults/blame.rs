//! Where a fault is reported: at a place that the user can edit, if one leads to it.

use crate::base::data::Name;
use crate::base::fault::{Cause, Fault};
use crate::base::span::{DocId, DocSpan};
use crate::model::salt::storage::class_lists;
use crate::model::{Filling, MissingStoredClass, Model, may_be};
use crate::resolve::{Hierarchy, View};

/// For a fault that is met in no node. Of two layers that clash, it is the writable one.
pub fn outside_nodes(model: &Model, fault: &Fault) -> DocSpan {
    let other = match fault.cause {
        Cause::Conflict { beneath, .. } => beneath,
        Cause::Constant { sealed } => sealed,
        _ => return fault.place,
    };
    if !model[fault.place.doc].is_writable() && model[other.doc].is_writable() {
        other
    } else {
        fault.place
    }
}

/// The fault's own place if that is writable, or else the writable include that brings it into
/// the node.
pub fn in_node(hierarchy: &Hierarchy, node: &View, fault: &Fault) -> DocSpan {
    let model = &hierarchy.model;
    let place = stored_include(model, fault).unwrap_or(fault.place);
    if let Some(writable) = nearest_writable(model, node, place) {
        return writable;
    }
    if let Some(writable) = nearest_writable_in_master(model, node) {
        return writable;
    }
    description_of(model, place.doc).unwrap_or(place)
}

/// For a class that a derived node lacks, the writable item in the node's description that names it.
fn stored_include(model: &Model, fault: &Fault) -> Option<DocSpan> {
    let Cause::ClassNotFound(class) = fault.cause else { return None };
    stored_item(model, description_of(model, fault.place.doc)?, class)
}

/// For a class that an entry names, where no node is derived from that entry.
pub fn in_entry(model: &Model, missing: &MissingStoredClass) -> DocSpan {
    let entry = DocSpan { doc: DocId::first(missing.origin.file), span: missing.origin.span };
    let in_master =
        || nearest_writable(model, &View::new(model, DocId::first(missing.master)), entry);
    stored_item(model, entry, missing.class).or_else(in_master).unwrap_or(entry)
}

fn stored_item(model: &Model, description: DocSpan, class: Name) -> Option<DocSpan> {
    let document = &model[description.doc];
    if !document.is_writable() {
        return None;
    }

    for item in class_lists(document).iter().flat_map(|list| list.items) {
        let Some(name) = item.as_str() else { continue };
        if item.span.start >= description.span.start
            && may_be(name, model.syntax(), class.as_str(), Filling::AnyText)
        {
            return Some(DocSpan { doc: description.doc, span: item.span });
        }
    }
    None
}

/// The entry that describes a derived node. `None` for a document that a file holds.
fn description_of(model: &Model, doc: DocId) -> Option<DocSpan> {
    let origin = model.derived_node(doc)?.origin;
    Some(DocSpan { doc: DocId::first(origin.file), span: origin.span })
}

pub fn nearest_writable(model: &Model, view: &View, place: DocSpan) -> Option<DocSpan> {
    if model[place.doc].is_writable() {
        return Some(place);
    }
    view.position(place.doc)?;
    view.writable_includer(model, place.doc)
}

/// A derived node is written nowhere but in the layers of its master.
fn nearest_writable_in_master(model: &Model, node: &View) -> Option<DocSpan> {
    let description = description_of(model, node.root)?;
    if model[description.doc].is_writable() {
        return Some(description);
    }
    nearest_writable(model, &View::new(model, model.master_of(node.root)?), description)
}
