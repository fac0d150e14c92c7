//! A project's own code, as it is gathered: the files beside the model, and what is in its values.

use std::collections::BTreeMap;

use foldhash::HashMap;
use memchr::memmem::Finder;

use super::CodeDoubt;
use super::jinja::JinjaSource;
use super::tree::{CodeLine, HOLE};
use crate::base::data::Name;
use crate::base::key::{Segment, last_name};
use crate::files::code::CodeFile;
use crate::model::{File, Model};
use crate::resolve::Hierarchy;
use crate::syntax::code::script::ScriptLanguage;
use crate::syntax::yaml::search::has_tag;
use crate::syntax::yaml::{Node, Style};

/// How the names of Salt's arguments end that take a path in the pillar.
pub const PILLAR_ARGUMENT: &str = "_pillar";
/// Ends the name of a template that is one string of a YAML file.
pub const STRING_MARK: char = '#';

/// Paths are from the model's root.
pub struct ProjectCode<'m> {
    pub model: &'m Model,
    /// The files of the model that are not classes or nodes. An earlier step may have edited them.
    documents: HashMap<&'m str, &'m File>,
    pub scripts: BTreeMap<String, ScriptText>,
    pub templates: Vec<JinjaSource>,
    /// What the model has under a key such as `contents_pillar`. They may have holes.
    pub pillar_paths: Vec<(String, CodeLine)>,
    /// Whether any was found outside the model's own files.
    pub has_files: bool,
    pub absent: Vec<String>,
    pub doubts: Vec<CodeDoubt>,
}

pub struct ScriptText {
    pub language: ScriptLanguage,
    pub text: String,
}

impl<'m> ProjectCode<'m> {
    pub fn new(model: &'m Model) -> ProjectCode<'m> {
        let documents = model.iter().map(|(_, file)| file).filter(|file| file.is_standalone());
        ProjectCode {
            model,
            documents: documents.map(|file| (file.path().as_str(), file)).collect(),
            scripts: BTreeMap::new(),
            templates: Vec::new(),
            pillar_paths: Vec::new(),
            has_files: false,
            absent: Vec::new(),
            doubts: Vec::new(),
        }
    }

    pub fn start_of(&self, path: &str) -> CodeLine {
        CodeLine { file: Name::new(&self.model.setup.show(path)), line: 1 }
    }

    /// `None` if it cannot be read.
    pub fn text_of(&mut self, file: CodeFile) -> Option<String> {
        self.has_files = true;
        match (self.documents.get(file.path.as_str()), file.text) {
            (Some(document), Ok(_)) => Some(document.text().to_owned()),
            (None, Ok(text)) => Some(text),
            (_, Err(reason)) => {
                self.doubt(&file.path, format!("cannot be read ({reason})"));
                None
            }
        }
    }

    pub fn doubt(&mut self, path: &str, reason: String) {
        self.doubts.push(CodeDoubt { line: self.start_of(path), reason });
    }

    pub fn add_template(&mut self, path: &str, text: &str) {
        self.templates.push(JinjaSource::new(path.to_owned(), self.start_of(path), Ok(text)));
    }

    /// Where the text of a string starts, whose node starts at `line`.
    pub fn line_of(&self, path: &str, line: usize, node: &Node) -> CodeLine {
        let is_below = node.style == Style::Block && !node.is_collection();
        CodeLine { line: line + usize::from(is_below), ..self.start_of(path) }
    }

    /// One string of a YAML file, which Jinja sees as `template`.
    pub fn add_string(&mut self, path: &str, start: CodeLine, template: &str) {
        self.templates.push(JinjaSource::new(format!("{path}{STRING_MARK}"), start, Ok(template)));
    }

    pub fn add_values(&mut self, hierarchy: &Hierarchy) {
        let argument = Finder::new(PILLAR_ARGUMENT);
        for (id, file) in hierarchy.model.iter() {
            let text = file.text();
            let may_read = || has_tag(text) || argument.find(text.as_bytes()).is_some();
            if file.is_standalone() || !hierarchy.is_used(id) || !may_read() {
                continue;
            }
            for section in file.documents().iter().flat_map(|own| own.resolved_sections()) {
                section.walk(&mut Vec::new(), &mut |key, node| self.add_value(file, key, node));
            }
        }
    }

    fn add_value(&mut self, file: &File, key: &[Segment], node: &Node) {
        let Some(text) = node.as_str() else { return };
        let path = file.path().as_str();
        let name = last_name(key);
        let start = || self.line_of(path, file.shown_line(node.span.start), node);
        if has_tag(text) {
            let template = self.filled_in(text, "_reference_");
            self.add_string(path, start(), &template);
        } else if name.is_some_and(|name| name.as_str().ends_with(PILLAR_ARGUMENT)) {
            let line = start();
            self.pillar_paths.push((self.filled_in(text, &HOLE.to_string()), line));
        }
    }

    /// reclass fills the references in before any code sees the string.
    fn filled_in(&self, text: &str, filling: &str) -> String {
        let mut plain = String::new();
        let mut done = 0;
        for reference in self.model.syntax().references(text) {
            let range = reference.span.range();
            if range.start >= done {
                plain.extend([&text[done..range.start], filling]);
                done = range.end;
            }
        }
        plain + &text[done..]
    }
}
