//! The classes that a rule may make. Each is put into the model as an empty file before the run, so
//! that it is planned, edited and proven like any other. It is written only if a step uses it.

use camino::{Utf8Path, Utf8PathBuf};

use crate::base::data::Name;
use crate::files;
use crate::model::{FileChange, Model, Setup};
use crate::rules::{Action, Rule};

/// `None` if the rules can make no class.
pub fn reserved(model: &Model, rules: &[&Rule]) -> Option<Model> {
    let mut paths = Vec::new();
    for step in rules.iter().flat_map(|rule| &rule.steps) {
        if let Action::Hoist(hoist) = &step.action
            && model.class(hoist.class).is_none()
            && let Ok(path) = path_for(model, hoist.class)
            && !paths.contains(&path)
        {
            paths.push(path);
        }
    }
    if paths.is_empty() {
        return None;
    }
    Some(model.apply(paths.into_iter().map(|path| FileChange::Reserve { path }).collect()))
}

/// The path of a new class from the model's root, or why it cannot be made.
pub fn path_for(model: &Model, class: Name) -> Result<Utf8PathBuf, String> {
    if let Some(template) = model.setup.template_of(class) {
        return Err(format!("that class is generated from {template}"));
    }
    if model.missing(class).layer.is_some() {
        return Err("it belongs to a layer that is absent".to_owned());
    }
    let path = Utf8PathBuf::from(format!("{}.yml", path_of_name(&model.setup, class.as_str())?));
    check_is_free(model, &path)?;
    if model.class_name_at(&path) != Some(class) {
        return Err(format!("{} would not be a class of that name", model.setup.show(&path)));
    }
    Ok(path)
}

/// The path that a class name spells, without an extension.
pub fn path_of_name(setup: &Setup, class: &str) -> Result<String, String> {
    let mut inside = class;
    if let Some(mount) = &setup.project.mount {
        let rest = class.strip_prefix(mount).and_then(|rest| rest.strip_prefix('.'));
        inside = rest.ok_or_else(|| format!("it would leave `{mount}`"))?;
    }
    Ok(files::join(&setup.reclass.layout.classes, &inside.replace('.', "/")))
}

pub fn check_is_free(model: &Model, path: &Utf8Path) -> Result<(), String> {
    let setup = &model.setup;
    let surroundings = &model.snapshot().surroundings;
    if !surroundings.is_inside(path) {
        return Err(format!("{} is behind a link that leaves the model", setup.show(path)));
    }
    if let Some(owner) = setup.ownership.of_path(path) {
        return Err(format!("{} is {}", setup.show(path), owner.describe()));
    }
    if model.snapshot().is_taken(path) {
        return Err(format!("something is in the way at {}", setup.show(path)));
    }
    Ok(())
}
