//! Small random models and edits of them, for the tests that compare a shortcut with the slow path.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{Hierarchy, Scope, View};
use crate::base::data::{Name, Value};
use crate::base::span::FileId;
use crate::config::Project;
use crate::model::{FileChange, Model};
use crate::syntax::yaml::Node;

const CLASSES: usize = 5;
const MISSING_CLASS: &str = "gone";

/// How many models a test takes. `.ci/run` asks for more.
pub fn model_count() -> u64 {
    std::env::var("RECLINT_MODELS").map_or(50, |count| count.parse().unwrap())
}

/// Draws the texts of one model and of its edits.
pub struct Generator {
    pub rng: Rng,
    queries: bool,
    /// The nodes are described under `reclass:storage`, and only their master may have a file.
    storage: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        let mut rng = Rng::with_seed(seed);
        let queries = rng.bool();
        let storage = rng.u8(..5) == 0;
        Generator { rng, queries, storage }
    }

    pub fn one_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    pub fn pick(&mut self, texts: &[&'static str]) -> &'static str {
        texts[self.rng.usize(..texts.len())]
    }

    /// Only the classes from `first` on are named outright, so that cycles are rare.
    fn includes(&mut self, first: usize) -> Vec<String> {
        let mut names = Vec::new();
        for class in first..CLASSES {
            if self.one_in(4) {
                names.push(format!("c{class}"));
            }
        }
        if self.one_in(12) {
            names.push(MISSING_CLASS.to_owned());
        }
        if self.one_in(8) {
            names.push("base".to_owned());
            names.push("c${pick}".to_owned());
        }
        names
    }

    fn class_list(&mut self, names: &[String]) -> String {
        if names.is_empty() {
            return String::new();
        }
        if self.one_in(4) {
            return format!("classes: ['{}']\n", names.join("', '"));
        }
        let indent = self.pick(&["", "  "]);
        let mut text = "classes:\n".to_owned();
        for name in names {
            text += &format!("{indent}- {name}\n");
        }
        text
    }

    /// Lines below `parameters`.
    fn parameters(&mut self) -> String {
        let choices: [&[&str]; 6] = [
            &["port: 80", "port: 443", "~port: 22", "=port: 25"],
            &["side: left", "side: right", "side: neither"],
            &["hosts: [a]", "hosts: [b, '${port}']", "~hosts: []", "hosts: none"],
            &["url: x${port}", "url: ${sides:${side}}", "url: ${sides:left}", "url: ${unset}"],
            &["sides: {left: 3}", "sides: {up: '${port}'}", "sides: null"],
            &["pick: 3", "stage: test", "stage: ${_reclass_:environment}"],
        ];
        let mut text = String::new();
        for lines in choices {
            if self.one_in(5) {
                text += &format!("  {}\n", self.pick(lines));
            }
        }
        text
    }

    fn query(&mut self) -> String {
        if !self.queries || self.one_in(3) {
            return String::new();
        }
        let queries = [
            "$[ exports:address ]",
            "$[ +AllEnvs exports:address ]",
            "$[ +AllEnvs +IgnoreErrors exports:address ]",
            "$[ if exports:address == self:port ]",
        ];
        format!("  peers: {}\n", self.pick(&queries))
    }

    fn exports(&mut self) -> String {
        if !self.queries || !self.one_in(3) {
            return String::new();
        }
        format!("exports:\n  address: {}\n", self.pick(&["80", "443", "${port}"]))
    }

    fn class(&mut self, number: usize) -> String {
        let includes = self.includes(number + 1);
        let mut text = self.class_list(&includes);
        if self.one_in(6) {
            text += &format!("applications: [{}]\n", self.pick(&["ntp", "ssh", "~ntp"]));
        }
        text += &self.exports();
        text += &format!("parameters:\n  own{number}: {}\n", self.rng.u8(..3));
        text += &self.parameters();
        if self.one_in(3) {
            text += &self.query();
        }
        text
    }

    fn node_includes(&mut self) -> Vec<String> {
        let mut names = vec!["base".to_owned()];
        names.extend(self.includes(0));
        names
    }

    /// A node without what tells it from its twins.
    fn role(&mut self) -> String {
        let includes = self.node_includes();
        let mut text = self.class_list(&includes);
        text += &self.exports();
        text += "parameters:\n  host: ${_reclass_:name:short}\n";
        text += &self.parameters();
        text + &self.query()
    }

    fn twin(&mut self, role: &str) -> String {
        // Most of these differ in the scalar alone, and some in just one thing more.
        let values = ["left", "right", "neither", "neither", "null", "[left]", "${unset}"];
        let mut text = format!("{role}  choice: {}\n", self.pick(&values));
        if self.one_in(3) {
            text += &format!("environment: {}\n", self.pick(&["dev", "prod"]));
        } else if self.one_in(3) {
            text += &format!("environment: {}\n", self.pick(&["${port}", "${unset}"]));
        }
        text
    }

    fn base(&mut self) -> String {
        let mut text = "parameters:\n  port: 8080\n  side: left\n  choice: left\n".to_owned();
        text += "  sides: {left: 1, right: 2}\n";
        text += &format!("  pick: {}\n", self.rng.usize(2..=CLASSES));
        if self.one_in(4) {
            text += "  chosen: ${sides:${choice}}\n";
        }
        text
    }

    fn master(&mut self) -> String {
        let mut text = "classes: [base]\nparameters:\n  reclass:\n    storage:\n".to_owned();
        text += "      node:\n";
        for number in 0..self.rng.usize(1..4) {
            let classes = self.node_includes().join("', '");
            let rack = self.rng.u8(..2);
            text += &format!("        n{number}:\n          name: n{number}\n");
            text += &format!("          domain: lab\n          classes: ['{classes}']\n");
            text += &format!("          params: {{rack: {rack}}}\n");
        }
        text
    }

    fn config(&mut self) -> String {
        let mut text = "nodes_uri: nodes\n".to_owned();
        if self.one_in(3) {
            text += "ignore_class_notfound: true\n";
        }
        if self.one_in(4) {
            let mapping = self.pick(&["n0* c3", "/1$/ c4", "n* c2"]);
            text += &format!("class_mappings:\n- {mapping}\n");
        }
        text
    }

    pub fn sample(&mut self) -> Sample {
        let mut files = BTreeMap::new();
        files.insert("reclass-config.yml".to_owned(), self.config());
        files.insert("classes/base.yml".to_owned(), self.base());
        for number in 0..CLASSES {
            files.insert(format!("classes/c{number}.yml"), self.class(number));
        }
        if self.storage {
            files.insert("classes/master.yml".to_owned(), self.master());
            if self.one_in(2) {
                files.insert("nodes/salt01.yml".to_owned(), "classes: [master]\n".to_owned());
            }
            return Sample::load(files);
        }
        for number in 0..self.rng.usize(1..4) {
            let role = self.role();
            for twin in 0..self.rng.usize(1..4) {
                files.insert(format!("nodes/n{number}{twin}.yml"), self.twin(&role));
            }
        }
        Sample::load(files)
    }

    /// Draws one file anew.
    pub fn rewrite(&mut self, model: &Model) -> RandomEdit {
        let ids = model.ids(|_| true);
        let id = ids[self.rng.usize(..ids.len())];
        let name = model[id].name.as_str();
        let text = if name == "base" {
            self.base()
        } else if name == "master" {
            self.master()
        } else if let Some(number) = name.strip_prefix('c') {
            self.class(number.parse().unwrap())
        } else {
            let role = self.role();
            self.twin(&role)
        };
        RandomEdit { id, change: FileChange::Edit { file: id, text } }
    }

    pub fn rewrite_or_move(&mut self, model: &Model) -> RandomEdit {
        if !self.one_in(4) {
            return self.rewrite(model);
        }
        let id = model.class(Name::new(&format!("c{}", self.rng.usize(..CLASSES)))).unwrap();
        let id = model.file_of(id);
        let name = if self.one_in(2) { MISSING_CLASS } else { "moved" };
        let to = format!("classes/{name}.yml").into();
        RandomEdit { id, change: FileChange::Move { file: id, to } }
    }
}

pub struct Sample {
    pub model: Model,
    files: BTreeMap<String, String>,
}

impl Sample {
    fn load(files: BTreeMap<String, String>) -> Sample {
        let model = Model::from_texts(Project::default(), files.clone()).unwrap();
        Sample { model, files }
    }

    pub fn hierarchy(&self) -> Hierarchy {
        Hierarchy::new(self.model.clone(), Scope::All)
    }

    pub fn show(&self) -> String {
        let mut shown = String::new();
        for (path, text) in &self.files {
            shown += &format!("\n--- {path}\n{text}");
        }
        shown
    }

    pub fn show_with(&self, edit: &RandomEdit) -> String {
        let old = self.model[edit.id].path();
        let new = &edit.apply(&self.model)[edit.id];
        format!("{}\n+++ {old} becomes {}\n{}", self.show(), new.path(), new.text())
    }
}

pub struct RandomEdit {
    pub id: FileId,
    change: FileChange,
}

impl RandomEdit {
    pub fn apply(&self, model: &Model) -> Model {
        model.apply(vec![self.change.clone()])
    }
}

/// Empties `_reclass_`, which every node file reads. If that goes unnoticed, the node was not
/// resolved.
pub fn spoil(view: &mut View, model: &Model) {
    if let Some(automatic) = &mut view.automatic {
        automatic.tree = Node::from_value(&Value::Map(Vec::new()), model.syntax());
    }
}

pub fn spoil_first_view(hierarchy: &mut Hierarchy) {
    let model = hierarchy.model.clone();
    spoil(&mut hierarchy.views_mut()[0], &model);
}
