//! Each shortcut must give what the slow path gives, on small random models. Each test also checks
//! that its shortcut is taken at times, since otherwise it would compare the slow path with itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::Arc;

use fastrand::Rng;
use tempfile::TempDir;

use super::{Hierarchy, Scope, View, ViewId};
use crate::analysis::diff::compare;
use crate::base::data::{Name, Value};
use crate::base::fault::Fault;
use crate::base::span::{DocId, FileId};
use crate::change::prove;
use crate::config::Project;
use crate::model::{DocKind, File, Model, Role, absolute_name, outline};
use crate::syntax::yaml::Node;

// Each of these is off because a shortcut is known to be wrong with it.

/// `certain_faults` takes nodes to be alike whatever their `environment` is.
const REFERENCES_IN_ENVIRONMENT: bool = false;
/// `affected` follows queries only from a view that had exports before the edit.
const QUERIED_NODES_WITHOUT_EXPORTS: bool = false;
/// `affected` misses the views in which a moved class fills a missing include.
const MOVES_ONTO_MISSING_CLASS: bool = false;
/// `Scope::Around` misses the nodes that read a file through a query.
const QUERIES_AROUND_FILES: bool = false;
/// `Scope::Around` misses the derived nodes that a file describes.
const STORAGE_AROUND_FILES: bool = false;

const MODELS: u64 = 150;
const CLASSES: usize = 5;
const MISSING_CLASS: &str = "gone";

/// Draws the texts of one model and of its edits.
struct Generator {
    rng: Rng,
    queries: bool,
    /// The nodes are described under `reclass:storage`, and have no files.
    storage: bool,
}

impl Generator {
    fn new(seed: u64) -> Generator {
        let mut rng = Rng::with_seed(seed);
        let queries = rng.bool();
        let storage = rng.u8(..5) == 0;
        Generator { rng, queries, storage }
    }

    fn one_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    fn pick(&mut self, texts: &[&'static str]) -> &'static str {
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
        } else if REFERENCES_IN_ENVIRONMENT && self.one_in(3) {
            text += &format!("environment: {}\n", self.pick(&["${port}", "${unset}"]));
        }
        text
    }

    fn base(&mut self) -> String {
        let mut text = String::new();
        if self.queries && !QUERIED_NODES_WITHOUT_EXPORTS {
            text += "exports:\n  listed: true\n";
        }
        text += "parameters:\n  port: 8080\n  side: left\n  choice: left\n";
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

    fn sample(&mut self) -> Sample {
        let mut files = BTreeMap::new();
        files.insert("reclass-config.yml".to_owned(), self.config());
        files.insert("classes/base.yml".to_owned(), self.base());
        for number in 0..CLASSES {
            files.insert(format!("classes/c{number}.yml"), self.class(number));
        }
        if self.storage {
            files.insert("classes/master.yml".to_owned(), self.master());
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
    fn rewrite(&mut self, model: &Model) -> RandomEdit {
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
        RandomEdit { id, file: Arc::new(model[id].with_text(text)) }
    }

    fn rewrite_or_move(&mut self, model: &Model) -> RandomEdit {
        if !self.one_in(4) {
            return self.rewrite(model);
        }
        let id = model.class(Name::new(&format!("c{}", self.rng.usize(..CLASSES)))).unwrap();
        let id = model.file_of(id);
        let name = if MOVES_ONTO_MISSING_CLASS && self.one_in(2) { MISSING_CLASS } else { "moved" };
        let text = model[id].text().to_owned();
        let file = model[id].moved(format!("classes/{name}.yml"), Name::new(name), text);
        RandomEdit { id, file: Arc::new(file) }
    }
}

struct Sample {
    model: Model,
    files: BTreeMap<String, String>,
    /// Files are read when they are first needed, so the folder must stay.
    _folder: TempDir,
}

impl Sample {
    fn load(files: BTreeMap<String, String>) -> Sample {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for (path, text) in &files {
            let path = root.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let model = Model::load(&root, &root, Project::default(), &[]).unwrap();
        Sample { model, files, _folder: folder }
    }

    fn hierarchy(&self) -> Hierarchy {
        Hierarchy::new(self.model.clone(), Scope::All)
    }

    fn show(&self) -> String {
        let mut shown = String::new();
        for (path, text) in &self.files {
            shown += &format!("\n--- {path}\n{text}");
        }
        shown
    }

    fn show_with(&self, edit: &RandomEdit) -> String {
        let old = &self.model[edit.id].path;
        format!("{}\n+++ {old} becomes {}\n{}", self.show(), edit.file.path, edit.file.text())
    }
}

struct RandomEdit {
    id: FileId,
    file: Arc<File>,
}

impl RandomEdit {
    fn apply(&self, model: &Model) -> Model {
        model.with([(self.id, self.file.clone())])
    }
}

fn spell_faults(faults: &[Fault]) -> Vec<String> {
    faults.iter().map(|fault| format!("{fault:?}")).collect()
}

/// The slow path of `certain_faults`.
fn certain_alone(hierarchy: &Hierarchy, view: &View) -> Vec<Fault> {
    let mut faults = hierarchy.resolve(view).faults;
    faults.retain(|fault| hierarchy.is_certain(view, fault));
    faults
}

/// All that a view gets, and its faults without their places.
fn result_of(hierarchy: &Hierarchy, view: &View) -> String {
    let resolved = hierarchy.resolve(view);
    let faults: Vec<String> = resolved.faults.iter().map(Fault::message).collect();
    format!(
        "{} {} {:?} {} {faults:?}",
        resolved.parameters.python(),
        resolved.exports.python(),
        view.applications(&hierarchy.model),
        view.environment(&hierarchy.model).python(),
    )
}

/// The positions in `before` of the views that are gone in `after`, or have another result there.
fn changed_views(before: &Hierarchy, after: &Hierarchy) -> Vec<ViewId> {
    let mut changed = Vec::new();
    for (at, view) in before.iter() {
        let new = after.counterpart(view).map(|new| result_of(after, new));
        if new != Some(result_of(before, view)) {
            changed.push(at);
        }
    }
    changed
}

/// Empties `_reclass_`, which every node file reads. If that goes unnoticed, the node was not
/// resolved.
fn spoil(view: &mut View, model: &Model) {
    if let Some((_, tree)) = &mut view.automatic {
        *tree = Node::from_value(&Value::Map(Vec::new()), &model.reclass().syntax);
    }
}

#[test]
fn alike_nodes_have_the_faults_that_each_has_alone() {
    let mut spared = 0;
    let mut faulty = 0;
    for seed in 0..MODELS {
        let sample = Generator::new(seed).sample();
        let hierarchy = sample.hierarchy();
        let views: Vec<&View> = hierarchy.views.iter().collect();
        let together = hierarchy.certain_faults(&views);
        assert_eq!(together.len(), views.len());
        for (view, found) in views.iter().zip(&together) {
            let alone = spell_faults(&certain_alone(&hierarchy, view));
            assert_eq!(spell_faults(found), alone, "seed {seed}, {}{}", view.name, sample.show());
            faulty += usize::from(!alone.is_empty());
        }
        if let [first, second, ..] = views[..]
            && second.kind == DocKind::Node
        {
            let mut spoilt = second.clone();
            spoil(&mut spoilt, &hierarchy.model);
            assert!(!certain_alone(&hierarchy, &spoilt).is_empty());
            spared += usize::from(hierarchy.certain_faults(&[first, &spoilt])[1].is_empty());
        }
    }
    assert!(spared > 0 && faulty > 0, "{spared} spared, {faulty} faulty");
}

#[test]
fn the_scope_around_a_file_has_every_view_that_it_can_change() {
    let mut left_out = 0;
    let mut changed = 0;
    for seed in 0..MODELS {
        let mut generator = Generator::new(seed);
        generator.queries &= QUERIES_AROUND_FILES;
        let sample = generator.sample();
        let edit = generator.rewrite(&sample.model);
        if edit.file.name.as_str() == "master" && !STORAGE_AROUND_FILES {
            continue;
        }
        let all = sample.hierarchy();
        let around = Hierarchy::new(sample.model.clone(), Scope::Around(vec![edit.id]));
        let mut needed =
            changed_views(&all, &Hierarchy::new(edit.apply(&sample.model), Scope::All));
        changed += needed.len();
        needed.extend(all.view_ids_of_file(edit.id));
        for at in needed {
            let view = &all[at];
            let near = around.counterpart(view).map(|near| result_of(&around, near));
            let expected = Some(result_of(&all, view));
            assert_eq!(near, expected, "seed {seed}, {}{}", view.name, sample.show_with(&edit));
        }
        left_out += all.views.len() - around.views.len();
    }
    assert!(left_out > 0 && changed > 0, "{left_out} left out, {changed} changed");
}

/// Pieces of a class, some of which only look like its list of classes.
const OUTLINE_PIECES: &[&str] = &[
    "classes:\n- a\n- b.c\n",
    "classes:\n  - a # why\n\n  # - b\n  -   c-d_e\n",
    "classes: # none yet\n",
    "classes:\n- .near\n",
    "classes: [a, b]\n",
    "classes:\n  [a]\n",
    "classes:\n- 'a'\n",
    "classes:\n- a#b\n",
    "classes:\n- a\n  b\n",
    "classes:\n- x.${y}\n",
    "classes:\n-\n  a\n",
    "classes :\n- a\n",
    "'classes':\n- a\n",
    "\"cl\\x61sses\":\n- a\n",
    "? classes\n: - a\n",
    "<<: {classes: [a]}\n",
    "  classes:\n  - a\n",
    "applications:\n- ntp\n",
    "parameters:\n  classes:\n  - inner\n",
    "parameters:\n  text: |\n    classes:\n    - inner\n",
    "environment: dev\n",
    "# classes:\n",
    "# note\u{2028}classes: [a]\n",
    "# note\rclasses: [a]\n",
    "---\n",
    "\n",
];

#[test]
fn an_outline_that_is_sure_has_the_includes_that_the_parser_finds() {
    let mut sure = 0;
    let mut unsure = 0;
    for seed in 0..20 * MODELS {
        let mut generator = Generator::new(seed);
        let mut text = generator.pick(&["", "", "\u{feff}"]).to_owned();
        for _ in 0..generator.rng.usize(1..4) {
            text += generator.pick(OUTLINE_PIECES);
        }
        if generator.one_in(5) {
            text = text.replace('\n', "\r\n");
        }
        let file = File::loose(Role::Class, &text);
        let (names, complete) = outline::includes(&text);
        // The includes of a broken file are taken from the outline.
        if !complete || file.is_broken() {
            unsure += 1;
            continue;
        }
        let mut outlined = Vec::new();
        for (at, name) in names {
            assert!(text[at..].starts_with(name), "{text:?}");
            outlined.push(absolute_name(name, file.name));
        }
        let parsed: Vec<Name> = file.documents()[0].includes.iter().map(|own| own.name).collect();
        assert_eq!(outlined, parsed, "{text:?}");
        sure += usize::from(!parsed.is_empty());
    }
    assert!(sure > 0 && unsure > 0, "{sure} sure, {unsure} unsure");
}

/// Every view with all its fields, its result, and the views that share its root.
fn spell_views(hierarchy: &Hierarchy) -> Vec<String> {
    let mut spelled = Vec::new();
    for view in &hierarchy.views {
        let View { kind, name, root, layers, faults, absent, computed, .. } = view;
        let sharing: Vec<ViewId> = hierarchy.view_ids(*root).to_vec();
        spelled.push(format!(
            "{kind:?} {name} {layers:?} {faults:?} {absent:?} {computed:?} {sharing:?} {:?} {}",
            view.classes(&hierarchy.model),
            result_of(hierarchy, view),
        ));
    }
    spelled
}

/// A view that is taken over shares its tree of automatic parameters with the earlier one.
fn is_taken_over(earlier: &View, view: &View) -> bool {
    match (&earlier.automatic, &view.automatic) {
        (Some((_, old)), Some((_, new))) => std::ptr::eq(old.entries(), new.entries()),
        _ => false,
    }
}

#[test]
fn a_hierarchy_after_an_edit_equals_a_new_one() {
    let mut taken_over = 0;
    for seed in 0..MODELS {
        let mut generator = Generator::new(seed);
        let sample = generator.sample();
        let edit = generator.rewrite_or_move(&sample.model);
        let scope = if generator.one_in(4) { Scope::Nodes } else { Scope::All };
        let before = Hierarchy::new(sample.model.clone(), scope.clone());
        // This fills what the hierarchy remembers, none of which may outlive the edit.
        spell_views(&before);
        let after = before.after(edit.apply(&before.model));
        let fresh = Hierarchy::new(edit.apply(&sample.model), scope);
        let shown = sample.show_with(&edit);
        assert_eq!(spell_views(&after), spell_views(&fresh), "seed {seed}{shown}");
        for (earlier, view) in before.views.iter().zip(&after.views) {
            taken_over += usize::from(is_taken_over(earlier, view));
        }
    }
    assert!(taken_over > 0);
}

#[test]
fn the_affected_views_are_all_that_an_edit_changes() {
    let mut left_out = 0;
    let mut reached_indirectly = 0;
    for seed in 0..2 * MODELS {
        let mut generator = Generator::new(seed);
        let sample = generator.sample();
        let edit = generator.rewrite_or_move(&sample.model);
        let before = sample.hierarchy();
        let after = Hierarchy::new(edit.apply(&sample.model), Scope::All);
        let affected = prove::affected(&before, &after, &[edit.id]);
        for at in changed_views(&before, &after) {
            let view = &before[at];
            let name = view.name;
            assert!(affected.contains(&at), "seed {seed}, {name}{}", sample.show_with(&edit));
            reached_indirectly += usize::from(view.position(DocId::first(edit.id)).is_none());
        }
        left_out += before.views.len() - affected.len();
    }
    assert!(left_out > 0 && reached_indirectly > 0, "{left_out}, {reached_indirectly}");
}

/// What a comparison says of each view that it names.
fn spell_comparison(old: &Hierarchy, new: &Hierarchy) -> BTreeSet<String> {
    let comparison = compare(old, new);
    let mut said = BTreeSet::new();
    for (name, fault) in comparison.broken {
        said.insert(format!("{name} breaks: {fault}"));
    }
    for name in comparison.mended {
        said.insert(format!("{name} is mended"));
    }
    for effect in comparison.effects.finish(true) {
        for name in effect.nodes {
            said.insert(format!("{name} {} {:?} {:?}", effect.key, effect.before, effect.after));
        }
    }
    said
}

/// The same model in files of its own, so that a comparison can skip no view.
fn unshared(model: &Model) -> Model {
    let copies = model.iter().map(|(id, file)| (id, Arc::new(file.with_text(file.text().into()))));
    model.with(copies)
}

#[test]
fn a_comparison_skips_no_view_that_differs() {
    let mut skipped = 0;
    let mut differing = 0;
    for seed in 0..MODELS {
        let mut generator = Generator::new(seed);
        let sample = generator.sample();
        let edit = generator.rewrite_or_move(&sample.model);
        let old = sample.hierarchy();
        let model = edit.apply(&sample.model);
        let slow = spell_comparison(&old, &Hierarchy::new(unshared(&model), Scope::All));
        let mut new = Hierarchy::new(model, Scope::All);
        assert_eq!(spell_comparison(&old, &new), slow, "seed {seed}{}", sample.show_with(&edit));
        differing += slow.len();
        if slow.is_empty() && new.views[0].kind == DocKind::Node {
            spoil(&mut new.views[0], &new.model);
            skipped += usize::from(spell_comparison(&old, &new).is_empty());
        }
    }
    assert!(skipped > 0 && differing > 0, "{skipped} skipped, {differing} differing");
}
