//! What a test keeps of the model.

use std::collections::BTreeSet;

use super::STAND_IN;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Pattern};
use crate::base::span::{DocId, FileId};
use crate::learn::details::{DetailKind, DocPart};
use crate::learn::draft::StepVerb;
use crate::learn::lesson::Lesson;
use crate::learn::search::TakenStep;
use crate::model::Model;
use crate::resolve::{Hierarchy, ViewId};
use crate::syntax::yaml::{Node, search};

#[derive(Clone, Default)]
pub struct Cut {
    pub files: BTreeSet<FileId>,
    keys: BTreeSet<Key>,
    /// Of classes and applications.
    pub names: BTreeSet<Name>,
    /// The nodes that a cut-down Salt master describes may lack what they need.
    pub no_derive: bool,
}

impl Cut {
    /// One cluster is enough to show what a step does.
    pub fn add_step(&mut self, lesson: &Lesson<'_>, step: &TakenStep) {
        let cluster = |doc| lesson.cluster_name(doc);
        let anchors = ["after", "before"].map(|field| step.draft.text(field));
        for detail in
            step.details.iter().filter(|own| cluster(own.doc) == cluster(step.details[0].doc))
        {
            self.files.extend(detail.doc.file());
            // A folder of nodes alone is no model.
            if lesson.target[detail.doc].kind.is_node() {
                self.names
                    .extend(lesson.target[detail.doc].includes.first().map(|include| include.name));
            }
            let key = detail.key.up_to_list();
            match detail.part {
                DocPart::Data => self.keys.extend([key.clone()]),
                _ => self.names.extend(
                    [detail.old_text(), detail.new_text()].into_iter().flatten().map(Name::new),
                ),
            }
            if detail.is(DocPart::Includes, DetailKind::ItemAdded) {
                let includes = lesson.target[detail.doc].includes.iter();
                self.names.extend(
                    includes.skip(detail.position.saturating_sub(1)).take(3).map(|own| own.name),
                );
            } else if detail.is(DocPart::Data, DetailKind::Added) {
                for anchor in anchors.iter().flatten() {
                    self.keys.extend(neighbour(lesson.target, detail.doc, &key, anchor));
                }
            }
            if step.draft.verb == StepVerb::Copy {
                self.keys.insert(Key::parse(&step.draft.subject));
            }
            // A file that inherits a moved key shows nothing without the layer that sets it.
            if step.draft.verb == StepVerb::Move {
                self.keys.extend(inherited_keys(lesson.start, detail.doc, &step.draft.subject));
            }
        }
        for (key, _) in step.draft.field("when").map_or(&[][..], Value::entries) {
            self.keys.insert(Key::parse(key.as_str()));
        }
    }

    pub fn add_references(&mut self, model: &Model) {
        for file in self.files.clone() {
            for doc in model.documents(file) {
                let Some(data) = &model[doc].data else { continue };
                let mut read = Vec::new();
                for node in self.keys.iter().filter_map(|key| data.get(key)) {
                    node.each_template(&mut |_, template| {
                        read.extend(model.syntax().references(&template.text))
                    });
                }
                self.keys.extend(
                    read.iter().map(|own| Key::of(&own.path())).filter(|key| !key.is_empty()),
                );
            }
        }
    }

    /// The layers that have a kept key, and the files through which the views include them.
    pub fn add_layers(&mut self, hierarchy: &Hierarchy, views: &[ViewId]) {
        let model = &hierarchy.model;
        let edited = self.files.clone();
        for view in views.iter().map(|&id| &hierarchy[id]).filter(|view| view.root.file().is_some())
        {
            for doc in view.docs() {
                let has_key = self.keys.iter().any(|key| model[doc].written(key).is_some());
                let has_name = model[doc].applications.iter().any(|name| self.names.contains(name));
                if has_key || has_name || edited.contains(&model.file_of(doc)) {
                    let chain = view.chain(doc).map(|include| include.doc);
                    self.files.extend(chain.chain([doc]).filter_map(DocId::file));
                }
            }
        }
        if !views.is_empty() {
            self.names.extend(self.files.iter().map(|&file| model[file].name));
        }
    }

    /// The documents of a file in any state, with only what is kept and with no secret.
    pub fn documents(&self, lesson: &Lesson<'_>, model: &Model, file: FileId) -> Vec<Value> {
        let mut documents = Vec::new();
        for document in model[file].documents() {
            let data = document.data.as_ref().and_then(|data| self.value(data, &Key::default()));
            let data = data.map(|data| (lesson.mask)(&Key::default(), &data, STAND_IN));
            if document.is_standalone() {
                documents.extend(data);
                continue;
            }
            let mut sections = Vec::new();
            let includes: Vec<Name> =
                document.includes.iter().map(|include| include.name).collect();
            for (section, names) in
                [("classes", &includes), ("applications", &document.applications)]
            {
                let kept: Vec<Name> =
                    names.iter().copied().filter(|name| self.names.contains(name)).collect();
                if !kept.is_empty() {
                    sections.push((section, Value::names(&kept)));
                }
            }
            sections.extend(data.map(|data| ("parameters", data)));
            documents.push(Value::map(sections));
        }
        documents
    }

    /// `None` if nothing of it is kept.
    fn value(&self, node: &Node, key: &Key) -> Option<Value> {
        if self.keys.contains(key) {
            return Some(node.to_value());
        }
        // The keys below a key follow it directly.
        let next = self.keys.range(key.clone()..).next()?;
        if !next.starts_with(key) {
            return None;
        }
        let mut entries = Vec::new();
        for entry in node.entries() {
            entries.extend(
                self.value(&entry.value, &key.child(entry.name)).map(|value| (entry.key, value)),
            );
        }
        if entries.is_empty() { None } else { Some(Value::Map(entries)) }
    }
}

/// The first leaf of the entry that a new key, or one of its parents, is placed beside.
fn neighbour(model: &Model, doc: DocId, key: &Key, anchor: &str) -> Option<Key> {
    let data = model[doc].data.as_ref()?;
    let mut candidates =
        (0..key.len()).rev().map(|length| Key(key[..length].to_vec()).join(&Key::parse(anchor)));
    let mut found = candidates.find(|own| data.get(own).is_some())?;
    while let Some(first) = data.get(&found)?.entries().first() {
        found = found.child(first.name);
    }
    Some(found)
}

fn inherited_keys(hierarchy: &Hierarchy, doc: DocId, pattern: &str) -> Vec<Key> {
    let (Some(view), Ok(pattern)) = (hierarchy.own_view(doc), Pattern::parse(pattern)) else {
        return Vec::new();
    };
    let layers = hierarchy[view].docs().filter_map(|layer| hierarchy.model[layer].data.as_ref());
    layers
        .flat_map(|data| search::find_exact(data, &pattern))
        .map(|hit| hit.key)
        .filter(|key| !key.enters_list())
        .collect()
}
