//! Finds the roles and playbooks of Ansible around a model, and the Jinja in them.

use super::project::ProjectCode;
use crate::base::key::Segment;
use crate::base::span::Lines;
use crate::files::code::{CodeFile, CodeFolder};
use crate::files::{self};
use crate::syntax::code::jinja::has_tags;
use crate::syntax::yaml::{self, Flavor, Node};

/// One of these makes a folder Ansible's, and so does a playbook.
const SIGNS: [&str; 3] = ["ansible.cfg", "roles", "playbooks"];
const FOLDERS: [&str; 9] = [
    "roles",
    "playbooks",
    "plays",
    "tasks",
    "handlers",
    "templates",
    "vars",
    "group_vars",
    "host_vars",
];
/// Their values are expressions without braces.
const BARE_EXPRESSIONS: [&str; 6] = ["when", "changed_when", "failed_when", "until", "that", "var"];

pub(super) fn gather(code: &mut ProjectCode<'_>) {
    let model = code.model;
    let folder = CodeFolder::new(&model.setup.root);
    let mut bases = vec!["", "ansible"];
    // The model may be the inventory of the project above it.
    let is_in_repository =
        model.setup.path_in_repository("".into()).is_some_and(|own| !own.is_empty());
    if is_in_repository || folder.is_file("../ansible.cfg") {
        bases.push("..");
    }
    for base in bases {
        let mut playbooks = Vec::new();
        for path in folder.matching(&files::join(base, "*.y*ml")) {
            playbooks.extend(folder.read_all(&path, &|own| own == path));
        }
        playbooks.retain(|file| file.text.as_deref().is_ok_and(is_playbook));
        let has_sign =
            SIGNS.iter().any(|sign| !folder.matching(&files::join(base, sign)).is_empty());
        if playbooks.is_empty() && !has_sign {
            continue;
        }

        let mut starts: Vec<String> = FOLDERS.iter().map(|name| files::join(base, name)).collect();
        starts.extend(configured_roles(&folder, base));
        starts.sort();
        starts.dedup();
        // What is under `files` is copied as it is.
        let is_wanted = |path: &str| {
            let is_class = model.snapshot().selection.placement(path.into()).is_some();
            !is_class && (!path.contains("/files/") || path.ends_with(".j2"))
        };
        let in_folders = starts.iter().flat_map(|start| folder.read_all(start, &is_wanted));
        for file in playbooks.into_iter().chain(in_folders) {
            add_file(code, file);
        }
    }
}

fn is_playbook(text: &str) -> bool {
    let is_play = |item: &Node| item.field("hosts").is_some();
    let may_be = text.contains("hosts");
    may_be
        && yaml::parse_one(text, Flavor::Plain).is_ok_and(|root| root.items().iter().any(is_play))
}

/// The relative folders in `roles_path`. The others are those of the machine that runs Ansible.
fn configured_roles(folder: &CodeFolder, base: &str) -> Vec<String> {
    let mut starts = Vec::new();
    for settings in folder.read_all(&files::join(base, "ansible.cfg"), &|_| true) {
        for line in settings.text.as_deref().unwrap_or_default().lines() {
            if let Some((name, paths)) = line.split_once('=')
                && name.trim() == "roles_path"
            {
                let relative = paths
                    .trim()
                    .split(':')
                    .filter(|path| !path.is_empty() && !path.starts_with(['/', '~', '$']));
                starts.extend(relative.flat_map(|path| folder.matching(&files::join(base, path))));
            }
        }
    }
    starts
}

fn add_file(code: &mut ProjectCode<'_>, file: CodeFile) {
    let path = file.path.clone();
    let is_yaml =
        (path.ends_with(".yml") || path.ends_with(".yaml")) && !path.contains("templates/");
    if !is_yaml && !path.ends_with(".j2") && !path.contains("templates/") {
        return;
    }
    let Some(text) = code.text_of(file) else { return };
    let Some(Ok(documents)) = is_yaml.then(|| yaml::parse(&text, Flavor::Plain)) else {
        return code.add_template(&path, code.start_of(&path), &text);
    };
    // A file with no Jinja is code in sight all the same.
    code.add_template(&path, code.start_of(&path), "");
    let lines = Lines::new(&text);
    for root in &documents {
        root.walk(&mut Vec::new(), &mut |key, node| {
            let Some(text) = node.as_str() else { return };
            if has_tags(text) {
                code.add_string(&path, &lines, node, text);
            }
            if is_bare_expression(key, text) {
                let inner = text.replace("{{", "(").replace("}}", ")");
                code.add_string(&path, &lines, node, &format!("{{% if {inner} %}}{{% endif %}}"));
            }
        });
    }
}

/// Old versions also take the name of a variable for a loop.
fn is_bare_expression(key: &[Segment], text: &str) -> bool {
    let Some(name) = key.iter().rev().find_map(|segment| segment.as_name()) else { return false };
    let is_loop = name.as_str().starts_with("with_") && key.last() == Some(&Segment::Name(name));
    BARE_EXPRESSIONS.contains(&name.as_str()) || (is_loop && !has_tags(text) && !text.contains('/'))
}
