//! Finds the code that Kapitan compiles: the inputs in `kapitan:compile`, and what they import. A
//! Commodore component also has code in fixed folders.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;

use super::project_code::{ProjectCode, ScriptText};
use crate::base::fixed_regex::regex;
use crate::base::key::Key;
use crate::config::{CommodoreRepo, Ecosystem};
use crate::files::code::{CodeFile, CodeFolder};
use crate::files::{self};
use crate::resolve::Hierarchy;
use crate::syntax::code::script::ScriptWord::{self, Mark, Name, Text};
use crate::syntax::code::script::{ScriptLanguage, tokens};

/// Kapitan itself reads all below this key.
pub const KAPITAN_KEY: &str = "kapitan";
const COMPONENT_FOLDERS: [&str; 3] = ["component", "lib", "postprocess"];
/// What Kapitan and Commodore bring with them. They read no key of their own accord.
const BUILT_IN: [&str; 5] = [
    "lib/kapitan.libjsonnet",
    "lib/commodore.libjsonnet",
    "lib/kube.libjsonnet",
    "lib/kube.libsonnet",
    "lib/commodore-real.libjsonnet",
];

static JINJA_INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"\{%[-+]?\s*(?:include|import|from|extends)\s+['"]([^'"]+)['"]"#));

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum InputKind {
    Jsonnet,
    Jinja,
    Kadet,
    /// A program, of which nothing can be said.
    External,
}

struct InputSearch<'c, 'm> {
    code: &'c mut ProjectCode<'m>,
    folder: CodeFolder,
    /// From the model's root.
    search_paths: Vec<String>,
    seen: BTreeSet<(InputKind, String)>,
    pending: Vec<(InputKind, String)>,
}

pub(super) fn gather(hierarchy: &Hierarchy, code: &mut ProjectCode<'_>) {
    let model = &hierarchy.model;
    let folder = CodeFolder::new(&model.setup.root);
    let ecosystem = &model.reclass().ecosystem;
    let search_paths = match ecosystem {
        Ecosystem::Kapitan(settings) => settings.search_paths.clone(),
        _ => ["", "dependencies", "vendor"].map(str::to_owned).to_vec(),
    };
    let mut search =
        InputSearch { code, folder, search_paths, seen: BTreeSet::new(), pending: Vec::new() };

    let components = match ecosystem.commodore() {
        Some(CommodoreRepo::Component(_) | CommodoreRepo::Bare) => vec![String::new()],
        Some(CommodoreRepo::CompileFolder) => search.folder.matching("dependencies/*"),
        _ => Vec::new(),
    };
    for component in components {
        for name in COMPONENT_FOLDERS {
            search.pending.push((InputKind::Jsonnet, files::join(&component, name)));
        }
    }
    for (kind, path) in inputs(hierarchy) {
        search.add_input(kind, &path);
    }
    while let Some((kind, path)) = search.pending.pop() {
        search.read(kind, &path);
    }
}

fn inputs(hierarchy: &Hierarchy) -> BTreeSet<(InputKind, String)> {
    let key = Key::parse(&format!("{KAPITAN_KEY}:compile"));
    let tops = hierarchy.views().par_iter().filter(|view| hierarchy.is_top(view));
    let lists: Vec<_> =
        tops.filter_map(|view| Some((view.is_node(), hierarchy.value(view, &key)?))).collect();
    let mut inputs = BTreeSet::new();
    for (is_node, list) in &lists {
        for entry in list.items() {
            let kind = match entry.field("input_type").and_then(|kind| kind.as_str()) {
                Some("jsonnet") => InputKind::Jsonnet,
                Some("jinja2") => InputKind::Jinja,
                Some("kadet") => InputKind::Kadet,
                Some("external") => InputKind::External,
                _ => continue,
            };
            let Some(paths) = entry.field("input_paths") else { continue };
            let paths =
                if paths.scalar().is_some() { std::slice::from_ref(paths) } else { paths.items() };
            // A class that no target includes is not compiled, so its open references hide nothing.
            for path in paths.iter().filter(|path| *is_node || !path.holds_open()) {
                inputs.extend(path.scalar().map(|path| (kind, path.to_string())));
            }
        }
    }
    inputs
}

impl InputSearch<'_, '_> {
    fn add_input(&mut self, kind: InputKind, path: &str) {
        let found = self.find(None, path);
        if found.is_empty() {
            self.note_absent(path);
        }
        for path in found {
            if kind == InputKind::External {
                self.code.doubt(&path, "is a program that Kapitan runs".to_owned());
            } else {
                self.pending.push((kind, path));
            }
        }
    }

    fn note_absent(&mut self, path: &str) {
        let inside = files::below(path, &files::slashed(&self.folder.root));
        self.code.absent.push(inside.unwrap_or(path).to_owned());
    }

    /// Beside the file that names it, or else in the search paths. It may be a glob.
    fn find(&self, beside: Option<&str>, path: &str) -> Vec<String> {
        let own = beside.and_then(|file| Path::new(file).parent()).map(files::slashed);
        let mut found = Vec::new();
        for start in own.iter().chain(&self.search_paths) {
            let start = glob::Pattern::escape(start);
            found.extend(self.folder.matching(&files::slashed(&Path::new(&start).join(path))));
            if beside.is_some() && !found.is_empty() {
                break;
            }
        }
        found
    }

    fn read(&mut self, kind: InputKind, start: &str) {
        let is_wanted = |path: &str| match kind {
            _ if self.seen.contains(&(kind, path.to_owned())) => false,
            InputKind::Jsonnet => path == start || path.ends_with("sonnet"),
            InputKind::Kadet => path.ends_with(".py"),
            InputKind::Jinja | InputKind::External => true,
        };
        for file in self.folder.read_all(start, &is_wanted) {
            self.seen.insert((kind, file.path.clone()));
            self.add_file(kind, file);
        }
    }

    fn add_file(&mut self, kind: InputKind, file: CodeFile) {
        let path = file.path.clone();
        let Some(text) = self.code.text_of(file) else { return };
        let language = match kind {
            InputKind::Jsonnet => ScriptLanguage::Jsonnet,
            InputKind::Kadet => ScriptLanguage::Python,
            InputKind::Jinja | InputKind::External => {
                for name in JINJA_INCLUDE.captures_iter(&text) {
                    // The evaluator tells of one that is absent.
                    let found = self.find(Some(&path), &name[1]);
                    self.pending.extend(found.into_iter().map(|path| (kind, path)));
                }
                return self.code.add_template(&path, &text);
            }
        };
        self.add_imports(&path, language, &text);
        self.code.scripts.insert(path, ScriptText { language, text });
    }

    fn add_imports(&mut self, path: &str, language: ScriptLanguage, text: &str) {
        let words: Vec<_> = tokens(text, language).iter().map(|token| token.word).collect();
        let is_python = language == ScriptLanguage::Python;
        for at in 0..words.len() {
            let (kind, name) = match words[at..] {
                [Name("import"), Text(name), ..] if !is_python => (InputKind::Jsonnet, name),
                [Name("load_from_search_paths"), Mark("("), Text(name), ..] => {
                    (InputKind::Kadet, name)
                }
                [Name("jinja2_template" | "render_jinja2_file"), Mark("("), Text(name), ..] => {
                    (InputKind::Jinja, name)
                }
                [Name("import" | "from"), ..] if is_python => {
                    self.add_python_module(path, &words[at + 1..]);
                    continue;
                }
                _ => continue,
            };
            let found = self.find(Some(path), &glob::Pattern::escape(name));
            if found.is_empty() && !BUILT_IN.contains(&name) {
                self.note_absent(name);
            }
            self.pending.extend(found.into_iter().map(|path| (kind, path)));
        }
    }

    /// `words` start with its dotted name. Most are Python's own, so one that is absent is no news.
    fn add_python_module(&mut self, importer: &str, words: &[ScriptWord<'_>]) {
        let ups = words.iter().take_while(|word| **word == Mark(".")).count();
        let mut module = "../".repeat(ups.saturating_sub(1));
        for pair in words[ups..].chunks(2) {
            let [Name(name), after @ ..] = pair else { break };
            module += name;
            if after != [Mark(".")] {
                break;
            }
            module += "/";
        }
        if module.is_empty() {
            return;
        }
        // `from lib import util` may name a file of that folder.
        for glob in [format!("{module}.py"), format!("{module}/*.py")] {
            let found = self.find(Some(importer), &glob);
            self.pending.extend(found.into_iter().map(|path| (InputKind::Kadet, path)));
        }
    }
}
