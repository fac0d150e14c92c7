//! The keys that a project's own code reads: the files beside the model, and Jinja in its values.

use std::collections::BTreeMap;

use camino::Utf8Path;
use foldhash::HashMap;

use super::found::FoundReads;
use super::jinja::{self, JinjaHost, JinjaSource, JinjaSources, words_in_tags};
use super::script::{self, Script, ScriptRoot};
use super::tree::{CodeLine, KeyReads, ReadTree};
use super::{CodeDoubt, ReaderGap, ansible, kapitan};
use crate::base::data::Name;
use crate::base::key::Segment;
use crate::base::span::Lines;
use crate::config::Ecosystem;
use crate::files::code::CodeFile;
use crate::model::commodore::{self, AliasKeys};
use crate::model::{File, Model};
use crate::resolve::Hierarchy;
use crate::syntax::code::jinja::has_tags;
use crate::syntax::code::script::ScriptLanguage;
use crate::syntax::yaml::{Node, Style};

pub struct ProjectReads {
    tree: ReadTree,
    /// The names that are looked up in values of unknown origin.
    mentions: HashMap<Name, Vec<CodeLine>>,
    /// The words of the templates that do not parse.
    words: HashMap<Name, Vec<CodeLine>>,
    aliases: AliasKeys,
    /// Some line uses all parameters whole, so any key may be behind a mention.
    passes_on_all: bool,
    /// Whether any code was found outside the model's own files.
    pub has_files: bool,
    pub gaps: Vec<ReaderGap>,
}

/// The code of a project, as `kapitan` and `ansible` gather it. Paths are from the model's root.
pub(super) struct ProjectCode<'m> {
    pub model: &'m Model,
    /// The files of the model that are not classes or nodes. An earlier step may have edited them.
    documents: HashMap<&'m str, &'m File>,
    scripts: BTreeMap<String, (ScriptLanguage, String)>,
    templates: Vec<JinjaSource>,
    pub absent: Vec<String>,
    doubts: Vec<CodeDoubt>,
}

impl ProjectCode<'_> {
    pub fn start_of(&self, path: &str) -> CodeLine {
        CodeLine { file: Name::new(&self.model.setup.show(path)), line: 1 }
    }

    /// `None` if it cannot be read.
    pub fn text_of(&mut self, file: CodeFile) -> Option<String> {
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

    pub fn add_script(&mut self, path: String, language: ScriptLanguage, text: String) {
        self.scripts.insert(path, (language, text));
    }

    pub fn add_template(&mut self, path: &str, start: CodeLine, text: &str) {
        self.templates.push(JinjaSource::new(path.to_owned(), start, Ok(text)));
    }

    /// One string of a YAML file, which Jinja sees as `template`.
    pub fn add_string(&mut self, path: &str, lines: &Lines, node: &Node, template: &str) {
        let line = lines.line(node.span.start) + usize::from(node.style == Style::Block);
        self.add_template(&format!("{path}#"), CodeLine { line, ..self.start_of(path) }, template);
    }

    fn add_values(&mut self, hierarchy: &Hierarchy) {
        for (id, file) in hierarchy.model.iter() {
            if file.is_standalone() || !hierarchy.is_used(id) || !has_tags(file.text()) {
                continue;
            }
            for section in file.documents().iter().flat_map(|own| own.resolved_sections()) {
                section.walk(&mut Vec::new(), &mut |_, node| {
                    if let Some(text) = node.as_str().filter(|text| has_tags(text)) {
                        let text = without_references(&hierarchy.model, text);
                        self.add_string(file.path().as_str(), file.lines(), node, &text);
                    }
                });
            }
        }
    }
}

/// reclass fills the references in before Jinja sees the string.
fn without_references(model: &Model, text: &str) -> String {
    let mut plain = String::new();
    let mut done = 0;
    for reference in model.syntax().references(text) {
        let range = reference.span.range();
        if range.start >= done {
            plain.extend([&text[done..range.start], "_reference_"]);
            done = range.end;
        }
    }
    plain + &text[done..]
}

impl ProjectReads {
    pub fn find(hierarchy: &Hierarchy) -> ProjectReads {
        let model = &hierarchy.model;
        let documents = model.iter().map(|(_, file)| file).filter(|file| file.is_standalone());
        let mut code = ProjectCode {
            model,
            documents: documents.map(|file| (file.path().as_str(), file)).collect(),
            scripts: BTreeMap::new(),
            templates: Vec::new(),
            absent: Vec::new(),
            doubts: Vec::new(),
        };
        let host = match model.reclass().ecosystem {
            Ecosystem::Reclass => {
                ansible::gather(&mut code);
                JinjaHost::Ansible
            }
            Ecosystem::Kapitan(_) | Ecosystem::Commodore(_) => {
                kapitan::gather(hierarchy, &mut code);
                JinjaHost::Kapitan
            }
        };
        let has_files = !code.scripts.is_empty() || !code.templates.is_empty();
        code.add_values(hierarchy);
        ProjectReads { has_files, ..ProjectReads::of_code(code, host) }
    }

    fn of_code(mut code: ProjectCode<'_>, host: JinjaHost) -> ProjectReads {
        let mut found = FoundReads::default();
        found.absorb(follow_scripts(&code));
        let sources = JinjaSources::parse(&mut code.templates);
        found.absorb(jinja::follow(&sources, host, 0..sources.all.len()));

        let words =
            sources.broken().flat_map(words_in_tags).map(|word| (word.name, word.line)).collect();
        let passing_all = found.tree.forget_reads_of_everything();
        let reason = "passes on all parameters";
        code.doubts
            .extend(passing_all.iter().map(|&line| CodeDoubt { line, reason: reason.to_owned() }));
        code.doubts.extend(found.doubts.into_values());
        code.absent.sort();
        code.absent.dedup();
        let mut gaps = Vec::new();
        if !code.absent.is_empty() {
            gaps.push(ReaderGap::AbsentCode(code.absent));
        }
        if !code.doubts.is_empty() {
            gaps.push(ReaderGap::UnsureCode(code.doubts));
        }
        ProjectReads {
            tree: found.tree,
            mentions: lines_by_name(found.mentions),
            words: lines_by_name(words),
            aliases: commodore::alias_keys(code.model),
            passes_on_all: !passing_all.is_empty(),
            has_files: false,
            gaps,
        }
    }

    pub fn reads_of(&self, key: &[Segment]) -> KeyReads {
        let mut reads = self.tree.reads_of(key);
        // A component finds the map of its alias under its own key.
        if let Some((Segment::Name(top), below)) = key.split_first() {
            for (component, _) in self.aliases.iter().filter(|(_, aliases)| aliases.contains(top)) {
                let own = [&[Segment::Name(*component)], below].concat();
                reads = reads.joined(self.tree.reads_of(&own));
            }
        }
        let names: Vec<Name> = key.iter().filter_map(|segment| segment.as_name()).collect();
        let Some((last, parents)) = names.split_last() else { return reads };

        let mut possible = Vec::new();
        // A map that is passed on may be looked into anywhere.
        let is_top_mentioned = self.passes_on_all && self.mentions.contains_key(&names[0]);
        if !reads.whole.is_empty() || is_top_mentioned {
            possible.extend(self.mentions.get(last).into_iter().flatten());
            // Where a line is known to read it, a guess adds only noise.
            possible.retain(|line: &CodeLine| reads.named.iter().all(|own| own.file != line.file));
        }
        let has_word = |line: &CodeLine, name: &Name| {
            self.words.get(name).is_some_and(|lines| lines.iter().any(|own| own.file == line.file))
        };
        for line in self.words.get(last).into_iter().flatten() {
            if parents.first().is_none_or(|top| has_word(line, top)) {
                possible.push(*line);
            }
        }
        reads.joined(KeyReads { possible, ..KeyReads::default() })
    }
}

/// The Python files of one folder may import each other's variables.
fn follow_scripts(code: &ProjectCode<'_>) -> FoundReads {
    let mut groups: BTreeMap<&str, Vec<Script<'_>>> = BTreeMap::new();
    for (path, (language, text)) in &code.scripts {
        let group = match language {
            ScriptLanguage::Jsonnet => path,
            ScriptLanguage::Python => Utf8Path::new(path).parent().map_or("", Utf8Path::as_str),
        };
        groups.entry(group).or_default().push(Script::new(
            code.start_of(path).file,
            text,
            *language,
        ));
    }
    let mut found = FoundReads::default();
    for scripts in groups.values() {
        script::follow(scripts, ScriptRoot::Parameters, &mut found);
    }
    found
}

fn lines_by_name(found: Vec<(Name, CodeLine)>) -> HashMap<Name, Vec<CodeLine>> {
    let mut by_name: HashMap<Name, Vec<CodeLine>> = HashMap::default();
    for (name, line) in found {
        by_name.entry(name).or_default().push(line);
    }
    by_name
}
