//! The texts of a test's files.

use std::collections::BTreeMap;

use super::STAND_IN;
use super::cut::Cut;
use crate::base::data::{Scalar, Value};
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::config::PROJECT_FILE;
use crate::learn::lesson::Lesson;
use crate::model::Model;
use crate::rules::{SECRET_MARK, TestFile};
use crate::syntax::yaml::emit::{Audience, Emitter, JSON, YAML};

pub fn before(cut: &Cut, lesson: &Lesson<'_>) -> Vec<TestFile> {
    let model = &lesson.start.model;
    let mut texts = BTreeMap::new();
    let mut read_only = Vec::new();
    // A class that is included must be there.
    for &name in &cut.names {
        let is_included = cut.files.iter().map(|&file| DocId::first(file)).any(|doc| {
            model[doc]
                .includes
                .iter()
                .chain(&lesson.target[doc].includes)
                .any(|own| own.name == name && own.computed.is_none())
        });
        let is_moved_there =
            lesson.target.class(name).is_some_and(|class| model[class].name != name);
        let path = match model.class(name) {
            Some(class) => Some(model.file(class).path().to_string()),
            None => model.setup.path_of_name(name.as_str()).ok().map(|path| path + ".yml"),
        };
        if let Some(path) = path
            && is_included
            && !is_moved_there
        {
            texts.insert(path, String::new());
        }
    }
    for &file in &cut.files {
        let path = model[file].path().as_str();
        let documents = cut.documents(lesson, model, file);
        let spell = |document: &Value| match document {
            _ if model[file].parsed().json => JSON.flow(document) + "\n",
            Value::Map(sections) if sections.is_empty() => String::new(),
            _ => Emitter { audience: Audience::Reclass, ..YAML }.block(document, 0) + "\n",
        };
        texts
            .insert(path.to_owned(), documents.iter().map(spell).collect::<Vec<_>>().join("---\n"));
        if !model[file].is_writable() {
            read_only.push(Value::text(&glob::Pattern::escape(path)));
        }
    }
    texts.extend(settings(cut, model, read_only));
    texts.into_iter().map(|(path, text)| TestFile { path, text }).collect()
}

/// The files that make the test's model one of the same kind.
fn settings(cut: &Cut, model: &Model, read_only: Vec<Value>) -> Vec<(String, String)> {
    let project = &model.setup.project;
    let mut fields = Vec::new();
    if !read_only.is_empty() {
        fields.push(("read-only", Value::List(read_only)));
    }
    if cut.no_derive {
        fields.push(("no-derive", Value::Scalar(Scalar::Bool(true))));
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
pub fn without_secrets(lesson: &Lesson<'_>, model: &Model, file: FileId) -> String {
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
