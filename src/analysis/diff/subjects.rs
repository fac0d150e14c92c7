//! The views that `diff` compares, by names that hold across revisions.

use std::collections::BTreeMap;

use crate::analysis::effects;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::model::Document;
use crate::resolve::{Hierarchy, View};

const NAME_KEY: &str = "metadata:name";

/// The keys by which manifests and the like tell the documents of a stream apart.
const IDENTITY_KEYS: [&str; 5] = ["schema", "kind", "metadata:namespace", NAME_KEY, "name"];

/// The views that a comparison takes from one state, by the names that it gives them.
pub fn by_name(hierarchy: &Hierarchy) -> BTreeMap<Name, &View> {
    let mut subjects = BTreeMap::new();
    for view in hierarchy.views().iter().filter(|view| effects::is_consumer(hierarchy, view)) {
        let mut name = name_of(hierarchy, view);
        if subjects.contains_key(&name) {
            name = numbered(name, view);
        }
        subjects.insert(name, view);
    }
    subjects
}

/// A document of a stream is known by its schema and name, where it has them.
fn name_of(hierarchy: &Hierarchy, view: &View) -> Name {
    let model = &hierarchy.model;
    let document = &model[view.root];
    let label = effects::label(hierarchy, view);
    if !view.is_standalone() {
        return label;
    }

    let has_name = scalar_at(document, NAME_KEY).is_some() && !document.is_template();
    let is_alone = model.file(view.root).documents().len() <= 1;
    if is_alone && !has_name {
        return label;
    }

    let identity: Vec<String> =
        IDENTITY_KEYS.iter().filter_map(|key| scalar_at(document, key)).collect();
    if identity.is_empty() || document.is_template() {
        numbered(label, view)
    } else {
        Name::new(&format!("{label} ({})", identity.join(" ")))
    }
}

/// The name with the number of the view's document in its file.
fn numbered(name: Name, view: &View) -> Name {
    Name::new(&format!("{name} #{}", view.root.position() + 1))
}

fn scalar_at(document: &Document, key: &str) -> Option<String> {
    let node = document.written(&Key::parse(key))?;
    if node.is_collection() {
        return None;
    }
    Some(node.to_value().python())
}
