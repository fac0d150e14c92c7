//! The shortcut for plain maps against the general merge, which a traced view takes.

use fastrand::Rng;

use super::expand::{FEW_KEYS, KeyPrefixes};
use super::{KeyLayer, MergedTree, plain_maps};
use crate::base::data::Value;
use crate::base::span::{DocId, DocSpan, FileId};
use crate::config::{self, PROJECT_FILE, Project};
use crate::model::Model;
use crate::resolve::samples::model_count;
use crate::resolve::trace::Trace;
use crate::resolve::{Hierarchy, Resolved, Scope};
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::{self, Flavor};

const DIALECTS: [&str; 3] = ["kapicorp", "reclass-rs", "salt-formulas"];
const SCALARS: [&str; 7] = ["1", "text", "null", "'${one}'", "'a${one}'", r"'\${one}'", "'${two}'"];

/// The name of a key mostly decides its type, so that most layers merge.
fn value(rng: &mut Rng, kind: usize, depth: usize) -> String {
    let kind = if rng.usize(..40) == 0 { rng.usize(..3) } else { kind };
    match kind {
        0 if depth < 3 => map(rng, depth + 1),
        1 if depth < 3 => format!("[{}, {}]", value(rng, 0, depth + 1), value(rng, 2, depth)),
        _ => SCALARS[rng.usize(..SCALARS.len())].to_owned(),
    }
}

fn map(rng: &mut Rng, depth: usize) -> String {
    let mut entries = Vec::new();
    for number in 0..6 {
        if rng.bool() {
            let prefix = if rng.usize(..20) == 0 { ["~", "="][rng.usize(..2)] } else { "" };
            entries.push(format!("{prefix}k{number}: {}", value(rng, number % 3, depth)));
        }
    }
    if rng.usize(..10) == 0 {
        entries.push(["80: a", "'80': b", "on: c"][rng.usize(..3)].to_owned());
    }
    if rng.usize(..10) == 0 {
        entries.extend((0..=FEW_KEYS).map(|number| format!("w{number}: {}", value(rng, 2, depth))));
    }
    format!("{{{}}}", entries.join(", "))
}

fn spell(resolved: &Resolved) -> String {
    format!("{} {:?}", resolved.parameters.python(), resolved.faults)
}

#[test]
fn plain_maps_are_merged_as_any_others() {
    let mut sound = 0;
    for seed in 0..2 * model_count() {
        let rng = &mut Rng::with_seed(seed);
        let mut layer = |classes| format!("classes: [{classes}]\nparameters: {}\n", map(rng, 0));
        let files = [
            ("classes/base.yml", "parameters: {one: 1, two: b}\n".to_owned()),
            ("classes/a.yml", layer("base")),
            ("classes/b.yml", layer("a")),
            ("nodes/n.yml", layer("b")),
        ]
        .map(|(path, text)| (path.to_owned(), text));
        let settings = format!("dialect: {}", DIALECTS[seed as usize % DIALECTS.len()]);
        let project = config::read(PROJECT_FILE, &settings, Project::read).unwrap();
        let model = Model::from_texts(project, files.clone()).unwrap();
        let hierarchy = Hierarchy::new(model, Scope::All);
        for view in hierarchy.views() {
            let mut traced = Trace::new(&hierarchy, view).resolved;
            if let Value::Map(entries) = &mut traced.parameters {
                entries.retain(|(key, _)| key.as_str() != "_reclass_");
            }
            let own = spell(&hierarchy.resolve(view));
            assert_eq!(own, spell(&traced), "{settings}, {}: {files:#?}", view.name);
            sound += u64::from(view.is_node() && traced.faults.is_empty());
        }
    }
    assert!(sound > model_count() / 4, "{sound}");
}

#[test]
fn the_shortcut_is_taken_unless_a_key_has_a_prefix_or_a_type() {
    let syntax = Syntax::default();
    let is_taken = |texts: &[&str]| {
        let parse = |text: &&str| yaml::parse_one(text, Flavor::Marked(&syntax)).unwrap();
        let maps = Vec::from_iter(texts.iter().map(parse));
        let place = DocSpan::start_of(DocId::first(FileId(0)));
        let mut tree = MergedTree::new(&syntax, 0);
        let root = tree.add_root(maps.iter().map(|map| KeyLayer::written(map, place)));
        plain_maps::expand(&mut tree, root, KeyPrefixes::Obeyed)
    };
    assert!(is_taken(&["a: ${b}"]) && is_taken(&["a: 1", "a: 2"]));
    assert!(!is_taken(&["~a: 1"]) && !is_taken(&["a: 1", "80: 2"]));
}
