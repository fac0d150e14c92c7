use std::sync::Arc;

use camino::Utf8Path;

use super::{FileChange, Model, Owner};
use crate::base::data::Name;
use crate::base::span::{DocId, FileId};
use crate::config::Project;

fn model(texts: &[(&str, &str)]) -> Model {
    Model::from_texts(Project::default(), texts.iter().copied()).unwrap()
}

fn id(model: &Model, path: &str) -> FileId {
    model.iter().find(|(_, file)| file.path() == path).unwrap().0
}

fn class_file(model: &Model, name: &str) -> Option<FileId> {
    model.class(Name::new(name)).and_then(DocId::file)
}

#[test]
fn an_edit_shares_the_other_files_and_the_names() {
    let before = model(&[("classes/a.yml", ""), ("classes/b.yml", "")]);
    let a = id(&before, "classes/a.yml");
    let b = id(&before, "classes/b.yml");
    let after = before.apply(vec![FileChange::Edit { file: a, text: "classes: [b]\n".into() }]);
    assert_eq!(after[DocId::first(a)].includes.len(), 1);
    assert_eq!(before[a].text(), "");
    assert!(Arc::ptr_eq(before.shared(b), after.shared(b)));
    assert!(after.has_same_names(&before));
}

#[test]
fn ids_hold_when_files_come_go_and_move() {
    let before = model(&[("classes/a.yml", ""), ("classes/b.yml", ""), ("classes/c.yml", "")]);
    let [a, b, c] = ["a", "b", "c"].map(|name| class_file(&before, name).unwrap());
    let after = before.apply(vec![
        FileChange::Delete { file: a },
        FileChange::Move { file: b, to: "classes/x/y/init.yml".into() },
        FileChange::Create { path: "nodes/site/web.yml".into(), text: String::new() },
    ]);
    assert_eq!(class_file(&after, "a"), None);
    assert_eq!(class_file(&after, "b"), None);
    assert_eq!(class_file(&after, "x.y"), Some(b));
    assert_eq!(class_file(&after, "c"), Some(c));
    let web = id(&after, "nodes/site/web.yml");
    assert!(after[web].is_node());
    assert_eq!(after[web].name.as_str(), "web");
    assert_eq!(after.ids(|_| true), [b, c, web]);
}

#[test]
fn settings_and_git_files_among_the_texts_count() {
    let model = model(&[
        ("reclass-config.yml", "classes_uri: own\n"),
        (".gitmodules", "[submodule \"s\"]\n  path = own/system\n"),
        ("own/.gitignore", "made/\n"),
        ("own/a.yml", ""),
        ("own/made/b.yml", ""),
        ("own/system/c.yml", ""),
        ("own/.hidden/d.yml", ""),
    ]);
    let owners: Vec<_> = model.iter().map(|(_, file)| (file.name.as_str(), file.owner)).collect();
    assert_eq!(
        owners,
        [("a", None), ("made.b", Some(Owner::Ignored)), ("system.c", Some(Owner::Submodule))]
    );
}

#[test]
fn a_snapshot_knows_what_is_in_the_way() {
    let model = model(&[("classes/a/b.yml", ""), ("classes/notes", "")]);
    let is_taken = |path| model.snapshot().surroundings.is_taken(Utf8Path::new(path));
    assert!(is_taken("classes/a"));
    assert!(is_taken("classes/a/b.yml"));
    assert!(is_taken("classes/notes/c.yml"));
    assert!(!is_taken("classes/a/c.yml"));
}
