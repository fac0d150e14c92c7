//! Finds the project of Ansible around a model, and the Jinja in its files.

use std::collections::BTreeSet;

use super::project_code::ProjectCode;
use crate::base::key::{Segment, last_name};
use crate::base::span::Lines;
use crate::files::code::{CodeFile, CodeFolder};
use crate::files::{self, yaml_stem};
use crate::syntax::yaml::search::has_tag;
use crate::syntax::yaml::{self, Flavor, Node};

/// One of these makes a folder Ansible's, and so does a playbook.
const SIGNS: [&str; 3] = ["ansible.cfg", "roles", "playbooks"];
/// The files in these are YAML, whatever their names end in.
const VARIABLE_FOLDERS: [&str; 2] = ["group_vars", "host_vars"];
/// Their values are expressions without braces.
const BARE_EXPRESSIONS: [&str; 6] = ["when", "changed_when", "failed_when", "until", "that", "var"];

#[derive(Clone, Copy, PartialEq)]
enum AnsibleFile {
    Yaml,
    Template,
}

pub(super) fn gather(code: &mut ProjectCode<'_>) {
    let model = code.model;
    let folder = CodeFolder::new(&model.setup.root);
    // The model may be the inventory of the project above it.
    let is_in_repository =
        model.setup.path_in_repository("".into()).is_some_and(|own| !own.is_empty());
    let above = (is_in_repository || folder.is_file("../ansible.cfg")).then_some("..");
    let mut bases = above.into_iter().chain(["", "ansible"]);
    let Some(base) = bases.find(|base| is_project(&folder, base)) else { return };

    let mut seen = BTreeSet::new();
    let mut roles = BTreeSet::new();
    for start in std::iter::once(base.to_owned()).chain(configured_roles(&folder, base)) {
        let is_wanted = |path: &str| {
            let is_class = model.snapshot().selection.placement(path.into()).is_some();
            !is_class && kind_of(path).is_some() && !seen.contains(path)
        };
        for file in folder.read_all(&start, &is_wanted) {
            seen.insert(file.path.clone());
            add_file(code, file, &mut roles);
        }
    }
    let folders: BTreeSet<&str> =
        seen.iter().flat_map(|path| path.split('/').rev().skip(2)).collect();
    for role in roles {
        let last = role.rsplit(['.', '/']).next().unwrap_or_default();
        if !folders.contains(role.as_str()) && !folders.contains(last) {
            code.absent.push(format!("the role `{role}`"));
        }
    }
}

fn is_project(folder: &CodeFolder, base: &str) -> bool {
    if SIGNS.iter().any(|sign| !folder.matching(&files::join(base, sign)).is_empty()) {
        return true;
    }
    let paths = folder.matching(&files::join(base, "*.y*ml"));
    let mut found = paths.iter().flat_map(|path| folder.read_all(path, &|own| own == path));
    found.any(|file| file.text.as_deref().is_ok_and(is_playbook))
}

fn is_playbook(text: &str) -> bool {
    let is_play = |item: &Node| item.field("hosts").is_some();
    text.contains("hosts")
        && yaml::parse_one(text, Flavor::Plain).is_ok_and(|root| root.items().iter().any(is_play))
}

/// The relative folders in `roles_path`. The others are those of the machine that runs Ansible.
fn configured_roles(folder: &CodeFolder, base: &str) -> Vec<String> {
    let mut starts = Vec::new();
    for settings in folder.read_all(&files::join(base, "ansible.cfg"), &|_| true) {
        for line in settings.text.as_deref().unwrap_or_default().lines() {
            let setting = line.split(';').next().and_then(|own| own.split_once('='));
            let Some((_, paths)) = setting.filter(|(name, _)| name.trim() == "roles_path") else {
                continue;
            };
            for path in paths.trim().split(':').filter(|path| !path.starts_with(['/', '~', '$'])) {
                starts.extend(folder.matching(&files::join(base, path)));
            }
        }
    }
    starts
}

/// `None` for a file that Ansible only copies, or does not know.
fn kind_of(path: &str) -> Option<AnsibleFile> {
    let is_in = |name: &str| path.split('/').rev().skip(1).any(|folder| folder == name);
    if path.ends_with(".j2") || is_in("templates") {
        return Some(AnsibleFile::Template);
    }
    let is_yaml = yaml_stem(path).is_some() || VARIABLE_FOLDERS.into_iter().any(is_in);
    (is_yaml && !is_in("files")).then_some(AnsibleFile::Yaml)
}

/// Adds the roles that it names to `roles`.
fn add_file(code: &mut ProjectCode<'_>, file: CodeFile, roles: &mut BTreeSet<String>) {
    let path = file.path.clone();
    let Some(text) = code.text_of(file) else { return };
    let is_yaml = kind_of(&path) == Some(AnsibleFile::Yaml);
    let Some(Ok(documents)) = is_yaml.then(|| yaml::parse(&text, Flavor::Plain)) else {
        return code.add_template(&path, &text);
    };
    let lines = Lines::new(&text);
    for root in &documents {
        root.walk(&mut Vec::new(), &mut |key, node| {
            let line = code.line_of(&path, lines.line(node.span.start), node);
            let name = key.last().and_then(|last| last.as_name()).map(|name| name.as_str());
            for template in name.into_iter().chain(node.as_str()).filter(|text| has_tag(text)) {
                code.add_string(&path, line, template);
            }
            let Some(text) = node.as_str() else { return };
            if let Some(expression) = bare_expression(key, text) {
                let inner = expression.replace("{{", "(").replace("}}", ")");
                code.add_string(&path, line, &format!("{{% if {inner} %}}{{% endif %}}"));
            }
            if names_role(key) && !has_tag(text) {
                roles.insert(text.to_owned());
            }
        });
    }
}

fn bare_expression<'t>(key: &[Segment], text: &'t str) -> Option<&'t str> {
    let name = last_name(key)?;
    if name.as_str().ends_with("debug") {
        return text.split_whitespace().find_map(|argument| argument.strip_prefix("var="));
    }
    // Old versions also take the name of a variable for a loop.
    let is_loop = name.as_str().starts_with("with_") && key.last() == Some(&Segment::Name(name));
    let is_variable = is_loop && !has_tag(text) && !text.contains('/');
    (BARE_EXPRESSIONS.contains(&name.as_str()) || is_variable).then_some(text)
}

fn names_role(key: &[Segment]) -> bool {
    let names: Vec<&str> =
        key.iter().map(|segment| segment.as_name().map_or("-", |name| name.as_str())).collect();
    match names[..] {
        ["-", "roles", "-"] | ["-", "roles", "-", "role" | "name"] => true,
        ["dependencies", "-"] | ["dependencies", "-", "role"] => true,
        [.., task, "name"] => task.ends_with("include_role") || task.ends_with("import_role"),
        _ => false,
    }
}
