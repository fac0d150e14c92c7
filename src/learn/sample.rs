//! Cuts the example down to a test: a few files with only the keys and the includes that the steps
//! are about, and with no secret.

use std::collections::{BTreeMap, BTreeSet};

use super::details::{DetailKind, DocPart};
use super::lesson::Lesson;
use super::search::TakenStep;
use super::trial;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Pattern};
use crate::base::span::{DocId, FileId};
use crate::change::new_classes;
use crate::change::run::Options;
use crate::config::PROJECT_FILE;
use crate::files::Texts;
use crate::model::Model;
use crate::resolve::{Hierarchy, Scope, ViewId};
use crate::rules::{self, ExpectedFile, Rule, SECRET_MARK, TestFile};
use crate::syntax::yaml::emit::{Audience, Emitter, JSON, YAML};
use crate::syntax::yaml::{Node, search};

/// What a file has in place of a secret before the migration.
const STAND_IN: &str = "not-the-secret";

pub struct LearntTest {
    pub before: Vec<TestFile>,
    pub after: Vec<ExpectedFile>,
}

/// What the test keeps of the model.
#[derive(Clone, Default)]
struct Cut {
    files: BTreeSet<FileId>,
    keys: BTreeSet<Key>,
    /// Of classes and applications.
    names: BTreeSet<Name>,
}

/// `end` is the whole model after the rule. The smallest cut on which the rule does the same is
/// taken; there may be none.
pub fn test_for(
    lesson: &Lesson<'_>,
    steps: &[TakenStep],
    rule: &Rule,
    end: &Model,
) -> Option<LearntTest> {
    let start = lesson.start;
    let mut cut = Cut::default();
    for step in steps {
        cut.add_step(lesson, step);
    }
    cut.add_references(&start.model);
    cut.add_references(end);

    let docs: Vec<DocId> = cut.files.iter().copied().map(DocId::first).collect();
    let own_views = docs.iter().filter_map(|&doc| start.own_view(doc)).collect();
    for views in [Vec::new(), own_views, start.touched_by(docs)] {
        let mut wider = cut.clone();
        wider.add_layers(start, &views);
        if let Some(test) = wider.test(lesson, rule, end) {
            return Some(test);
        }
    }
    None
}

impl Cut {
    /// One cluster is enough to show what a step does.
    fn add_step(&mut self, lesson: &Lesson<'_>, step: &TakenStep) {
        let cluster = |doc| lesson.counterparts(doc).cluster.as_ref().map(|own| &own.name);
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
            let key = detail.key.outermost_list().unwrap_or(detail.key.clone());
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
            // A file that inherits a moved key shows nothing without the layer that sets it.
            if step.draft.verb == "move" {
                self.keys.extend(inherited_keys(lesson.start, detail.doc, &step.draft.subject));
            }
        }
        for (key, _) in step.draft.field("when").map_or(&[][..], Value::entries) {
            self.keys.insert(Key::parse(key.as_str()));
        }
    }

    fn add_references(&mut self, model: &Model) {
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
    fn add_layers(&mut self, hierarchy: &Hierarchy, views: &[ViewId]) {
        let model = &hierarchy.model;
        let edited = self.files.clone();
        for view in views.iter().map(|&id| &hierarchy[id]).filter(|view| view.root.file().is_some())
        {
            for doc in view.docs() {
                let has_key = model[doc]
                    .data
                    .as_ref()
                    .is_some_and(|data| self.keys.iter().any(|key| data.get(key).is_some()));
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

    fn test(&self, lesson: &Lesson<'_>, rule: &Rule, end: &Model) -> Option<LearntTest> {
        let before = self.files_before(lesson);
        let mut texts = Texts::default();
        for file in &before {
            texts.insert(&file.path, &file.text);
        }
        let hierarchy = Hierarchy::new(rules::test_model(rule, &before, &texts).ok()?, Scope::All);
        let outcome = trial::migrate(&hierarchy, rule, Options::default()).ok()?;
        let result = hierarchy.after(trial::model_after(&hierarchy.model, &outcome));
        let again = trial::migrate(&result, rule, Options::default()).ok()?;
        if !outcome.skipped.is_empty() || !again.verified.files().is_empty() {
            return None;
        }
        for &file in self.files.iter().filter(|&&file| lesson.edited.contains_key(&file)) {
            let (own, _) = result.model.iter().find(|(_, own)| own.path() == end[file].path())?;
            if self.documents(lesson, &result.model, own) != self.documents(lesson, end, file) {
                return None;
            }
        }

        let mut after = Vec::new();
        for file in outcome.verified.files() {
            if file.before.path() != file.after.path() {
                after.push(ExpectedFile { path: file.before.path().to_string(), text: None });
            }
            let text = without_secrets(lesson, &result.model, file.id);
            after.push(ExpectedFile { path: file.after.path().to_string(), text: Some(text) });
        }
        (!after.is_empty()).then_some(LearntTest { before, after })
    }

    fn files_before(&self, lesson: &Lesson<'_>) -> Vec<TestFile> {
        let model = &lesson.start.model;
        let mut texts = BTreeMap::new();
        let mut read_only = Vec::new();
        // A class that is included must be there.
        for &name in &self.names {
            let is_included = self.files.iter().map(|&file| DocId::first(file)).any(|doc| {
                model[doc]
                    .includes
                    .iter()
                    .chain(&lesson.target[doc].includes)
                    .any(|own| own.name == name && own.computed.is_none())
            });
            let is_moved_there =
                lesson.target.class(name).is_some_and(|class| model[class].name != name);
            let path = match model.class(name) {
                Some(class) => Some(model[model.file_of(class)].path().to_string()),
                None => new_classes::path_of_name(&model.setup, name.as_str())
                    .ok()
                    .map(|path| path + ".yml"),
            };
            texts.extend(
                path.filter(|_| is_included && !is_moved_there).map(|path| (path, String::new())),
            );
        }
        for &file in &self.files {
            let path = model[file].path().as_str();
            let documents = self.documents(lesson, model, file);
            let spell = |document: &Value| match document {
                _ if model[file].parsed().json => JSON.flow(document) + "\n",
                Value::Map(sections) if sections.is_empty() => String::new(),
                _ => Emitter { audience: Audience::Reclass, ..YAML }.block(document, 0) + "\n",
            };
            texts.insert(
                path.to_owned(),
                documents.iter().map(spell).collect::<Vec<_>>().join("---\n"),
            );
            if !model[file].is_writable() {
                read_only.push(Value::text(&glob::Pattern::escape(path)));
            }
        }
        texts.extend(settings(model, read_only));
        texts.into_iter().map(|(path, text)| TestFile { path, text }).collect()
    }

    fn documents(&self, lesson: &Lesson<'_>, model: &Model, file: FileId) -> Vec<Value> {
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
                let kept = names.iter().filter(|name| self.names.contains(name));
                let kept: Vec<Value> = kept.map(|name| Value::text(name.as_str())).collect();
                if !kept.is_empty() {
                    sections.push((section, Value::List(kept)));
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
        self.keys.range(key.clone()..).next().filter(|next| next.starts_with(key))?;
        let mut entries = Vec::new();
        for entry in node.entries() {
            entries.extend(
                self.value(&entry.value, &key.child(entry.name)).map(|value| (entry.key, value)),
            );
        }
        (!entries.is_empty()).then_some(Value::Map(entries))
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

/// The files that make the test's model one of the same kind.
fn settings(model: &Model, read_only: Vec<Value>) -> Vec<(String, String)> {
    let project = &model.setup.project;
    let mut fields = Vec::new();
    if !read_only.is_empty() {
        fields.push(("read-only", Value::List(read_only)));
    }
    fields.extend(project.mount.as_deref().map(|mount| ("mount", Value::text(mount))));
    fields.extend(project.dialect.map(|dialect| ("dialect", Value::text(dialect.dialect().name))));
    let mut files = Vec::new();
    if !fields.is_empty() {
        files.push((PROJECT_FILE.to_owned(), YAML.block(&Value::map(fields), 0) + "\n"));
    }
    let layout = &model.reclass().layout;
    let is_usual = ["classes", "inventory/classes"].contains(&layout.classes.as_str());
    if !is_usual && project.mount.is_none() && model.iter().any(|(_, file)| !file.is_standalone()) {
        let folders = [
            ("classes_uri", Value::text(&layout.classes)),
            ("nodes_uri", Value::text(&layout.nodes)),
        ];
        files.push(("reclass-config.yml".to_owned(), YAML.block(&Value::map(folders), 0) + "\n"));
    }
    files
}

/// The text of a file, with the mark in place of each value that has a secret from a step.
fn without_secrets(lesson: &Lesson<'_>, model: &Model, file: FileId) -> String {
    let mut spans = Vec::new();
    for data in model[file].documents().iter().filter_map(|document| document.data.as_ref()) {
        let masked = (lesson.mask)(&Key::default(), &data.to_value(), STAND_IN);
        data.walk(&mut Vec::new(), &mut |key, node| {
            if !node.is_collection() && masked.get(key) != Some(&node.to_value()) {
                spans.push(node.span.range());
            }
        });
    }
    spans.sort_by_key(|span| span.start);
    let mut text = model[file].text().to_owned();
    for span in spans.into_iter().rev() {
        let length = text[span.clone()].trim_end().len();
        text.replace_range(span.start..span.start + length, SECRET_MARK);
    }
    text
}
