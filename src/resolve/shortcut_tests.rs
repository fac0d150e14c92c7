//! Each shortcut must give what the slow path gives, on small random models. Each test also checks
//! that its shortcut is taken at times, since otherwise it would compare the slow path with itself.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::samples::{Generator, model_count, spoil};
use super::{Hierarchy, Scope, View, ViewId, affected_views};
use crate::base::data::Name;
use crate::base::fault::Fault;
use crate::base::span::DocId;
use crate::config::Project;
use crate::model::{DocKind, File, FileChange, Model, Role, absolute_name, outline};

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

/// The ids in `before` of the views that are gone in `after`, or have another result there.
fn changed_views(before: &Hierarchy, after: &Hierarchy) -> Vec<ViewId> {
    let mut changed = Vec::new();
    for (id, view) in before.iter() {
        let new = after.counterpart(view).map(|new| result_of(after, new));
        if new != Some(result_of(before, view)) {
            changed.push(id);
        }
    }
    changed
}

#[test]
fn alike_nodes_have_the_faults_that_each_has_alone() {
    let mut spared = 0;
    let mut faulty = 0;
    for seed in 0..model_count() {
        let sample = Generator::new(seed).sample();
        let hierarchy = sample.hierarchy();
        let views: Vec<&View> = hierarchy.views().iter().collect();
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
    for seed in 0..model_count() {
        let mut generator = Generator::new(seed);
        let sample = generator.sample();
        let edit = generator.rewrite(&sample.model);
        let all = sample.hierarchy();
        let around = Hierarchy::new(sample.model.clone(), Scope::Around(vec![edit.id]));
        let mut needed =
            changed_views(&all, &Hierarchy::new(edit.apply(&sample.model), Scope::All));
        changed += needed.len();
        needed.extend(all.view_ids_of_file(edit.id));
        for id in needed {
            let view = &all[id];
            let near = around.counterpart(view).map(|near| result_of(&around, near));
            let expected = Some(result_of(&all, view));
            assert_eq!(near, expected, "seed {seed}, {}{}", view.name, sample.show_with(&edit));
        }
        left_out += all.views().len() - around.views().len();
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
    for seed in 0..20 * model_count() {
        let mut generator = Generator::new(seed);
        let mut text = generator.pick(&["", "", "\u{feff}"]).to_owned();
        for _ in 0..generator.rng.usize(1..4) {
            text += generator.pick(OUTLINE_PIECES);
        }
        if generator.one_in(5) {
            text = text.replace('\n', "\r\n");
        }
        let file = File::loose(Role::Class, &text);
        let outline = outline::scan(&text);
        // The includes of a broken file are taken from the outline.
        if !outline.is_complete || file.is_broken() {
            unsure += 1;
            continue;
        }
        let mut outlined = Vec::new();
        for outline::OutlinedInclude { offset, name } in outline.includes {
            assert!(text[offset..].starts_with(name), "{text:?}");
            outlined.push(absolute_name(name, file.anchor));
        }
        let parsed: Vec<Name> = file.documents()[0].includes.iter().map(|own| own.name).collect();
        assert_eq!(outlined, parsed, "{text:?}");
        sure += usize::from(!parsed.is_empty());
    }
    assert!(sure > 0 && unsure > 0, "{sure} sure, {unsure} unsure");
}

/// `X` stands for the indentation of the top-level keys.
const PARAMETER_PIECES: &[&str] = &[
    "Xa: 1\n",
    "Xb:\nX  c: 1\n",
    "Xd:\nX- e: 1\n",
    "X'f': {g: 1}\n",
    "X~h: |\nX  i: 1\n",
    "Xj: &deep\nX  k: 1\nX<<: *deep\n",
    "X{l: 1,\nX   m: 1}\n",
    "X&all\nX  n: 1\n",
    "Xo: 1\rXp: 1\n",
    "X?\nX  s\nX: 1\n",
    "Xt:\nX  &name u: 1\nX*name : 1\n",
    "Xv: &tagged\nX  w: 1\nX!!merge x: *tagged\n",
    "X  # note\n",
    "# note\n",
    "X   \n",
    "parameters:\n      q: 1\n",
    "exports:\n r: 1\n",
];

#[test]
fn the_top_level_lines_have_every_key_that_the_parser_finds_there() {
    let mut compared = 0;
    for seed in 0..20 * model_count() {
        let mut generator = Generator::new(seed);
        let mut text = generator.pick(&["", "", "classes:\n  - a\n", "# parameters:\n"]).to_owned();
        text += "parameters:\n";
        let indentation = generator.pick(&[" ", "  ", "    "]);
        for _ in 0..generator.rng.usize(1..4) {
            text += &generator.pick(PARAMETER_PIECES).replace('X', indentation);
        }
        let Some(lines) = outline::top_level_lines(&text) else { continue };
        let file = File::loose(Role::Class, &text);
        for entry in file.documents()[0].data.iter().flat_map(|data| data.entries()) {
            let has_key = |line: &&str| {
                line.split(|c: char| !c.is_alphabetic()).any(|word| word == entry.name.as_str())
            };
            assert!(lines.iter().any(has_key), "{text:?}");
            compared += 1;
        }
        assert!(!lines.iter().any(|line| line.contains("c: 1")), "{text:?}");
    }
    assert!(compared > 0);
}

/// Every view with all its fields, its result, and the views that share its root.
fn spell_views(hierarchy: &Hierarchy) -> Vec<String> {
    let mut spelled = Vec::new();
    for view in hierarchy.views() {
        let View { kind, name, root, layers, faults, absent, gaps, computed, .. } = view;
        let sharing: Vec<ViewId> = hierarchy.view_ids(*root).to_vec();
        spelled.push(format!(
            "{kind:?} {name} {layers:?} {faults:?} {absent:?} {gaps:?} {computed:?} {sharing:?} {:?} {}",
            view.classes(&hierarchy.model),
            result_of(hierarchy, view),
        ));
    }
    spelled
}

/// A view that is taken over shares its tree of automatic parameters with the earlier one.
fn is_taken_over(earlier: &View, view: &View) -> bool {
    match (&earlier.automatic, &view.automatic) {
        (Some(old), Some(new)) => std::ptr::eq(old.tree.entries(), new.tree.entries()),
        _ => false,
    }
}

#[test]
fn a_hierarchy_after_an_edit_equals_a_new_one() {
    let (mut taken_over, mut shared_indexes) = (0, 0);
    for seed in 0..model_count() {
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
        for (earlier, view) in before.views().iter().zip(after.views()) {
            taken_over += usize::from(is_taken_over(earlier, view));
        }
        for (id, _) in after.model.iter() {
            let (views, doc) = (after.view_ids_of_file(id), DocId::first(id));
            assert_eq!(views, fresh.view_ids_of_file(id), "seed {seed}{shown}");
            assert_eq!(after.own_view(doc), fresh.own_view(doc), "seed {seed}{shown}");
            shared_indexes +=
                usize::from(!views.is_empty() && std::ptr::eq(views, before.view_ids_of_file(id)));
        }
    }
    assert!(taken_over > 0 && shared_indexes > 0, "{taken_over}, {shared_indexes}");
}

#[test]
fn the_affected_views_are_all_that_an_edit_changes() {
    let mut left_out = 0;
    let mut reached_indirectly = 0;
    for seed in 0..2 * model_count() {
        let mut generator = Generator::new(seed);
        let sample = generator.sample();
        let edit = generator.rewrite_or_move(&sample.model);
        let before = sample.hierarchy();
        let after = Hierarchy::new(edit.apply(&sample.model), Scope::All);
        let affected = affected_views(&before, &after);
        for id in changed_views(&before, &after) {
            let view = &before[id];
            let name = view.name;
            assert!(affected.contains(&id), "seed {seed}, {name}{}", sample.show_with(&edit));
            reached_indirectly += usize::from(view.position(DocId::first(edit.id)).is_none());
        }
        left_out += before.views().len() - affected.len();
    }
    assert!(left_out > 0 && reached_indirectly > 0, "{left_out}, {reached_indirectly}");
}

/// Each line of the example sites is deleted in turn.
#[test]
fn an_edit_to_an_airship_site_affects_every_view_that_it_changes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/airship");
    let mut texts = Vec::new();
    for entry in WalkDir::new(&root).into_iter().flatten().filter(|own| own.path().is_file()) {
        let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        texts.push((path, fs::read_to_string(entry.path()).unwrap()));
    }
    let before = Hierarchy::new(Model::from_texts(Project::default(), texts).unwrap(), Scope::All);

    let (mut left_out, mut reached_indirectly) = (0, 0);
    for (id, file) in before.model.iter() {
        for line in 0..file.text().lines().count() {
            let mut lines: Vec<&str> = file.text().lines().collect();
            lines.remove(line);
            let edit = FileChange::Edit { file: id, text: lines.join("\n") };
            let after = before.after(before.model.apply(vec![edit]));
            let affected = affected_views(&before, &after);
            for changed in changed_views(&before, &after) {
                let view = &before[changed];
                assert!(affected.contains(&changed), "{}:{}, {}", file.path(), line + 1, view.name);
                reached_indirectly += usize::from(view.position(DocId::first(id)).is_none());
            }
            left_out += before.views().len() - affected.len();
        }
    }
    assert!(left_out > 0 && reached_indirectly > 0, "{left_out}, {reached_indirectly}");
}

#[test]
fn a_master_with_an_edited_layer_is_looked_at_anew() {
    let hosts = "parameters:\n  reclass: {storage: {node: {web: {name: web, domain: lab}}}}\n";
    let files = [
        ("classes/cluster/ash/base.yml", ""),
        ("classes/cluster/oak/base.yml", ""),
        ("classes/cluster/oak/hosts.yml", hosts),
        ("nodes/salt01.yml", "classes: [cluster.oak.hosts, cluster.oak.base]\n"),
    ];
    let before = Hierarchy::new(Model::from_texts(Project::default(), files).unwrap(), Scope::All);
    let file = before.model.ids(File::is_node)[0];
    let cluster_after = |text: &str| {
        let edit = FileChange::Edit { file, text: text.to_owned() };
        let model = before.after(before.model.apply(vec![edit])).model;
        let mut nodes = model.derived_nodes().filter_map(|node| model.derived_node(node));
        nodes.find(|node| node.master == file)?.cluster.map(Name::as_str)
    };

    assert_eq!(cluster_after("classes: [cluster.oak.hosts]\n"), Some("oak"));
    assert_eq!(cluster_after("classes: [cluster.oak.hosts, cluster.ash.base]\n"), Some("ash"));
    assert_eq!(cluster_after("classes: [cluster.ash.base]\n"), None);
}
