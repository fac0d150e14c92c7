//! Which file a class name means, and what it means when there is none.

use std::sync::{Arc, PoisonError, RwLock};

use camino::Utf8PathBuf;
use foldhash::{HashMap, HashSet};

use super::salt::formula_of;
use super::{Model, Owner, Role, Setup, commodore, kapitan};
use crate::base::data::Name;
use crate::base::fault::{BadStructure, Cause, Fault};
use crate::base::span::{DocId, DocSpan, FileId};
use crate::config::TooCostly;
use crate::files::{self, LinkTarget};

/// Shared between the states of a model for as long as no file comes, goes or moves.
#[derive(Default)]
pub(super) struct Names {
    pub classes: HashMap<Name, FileId>,
    /// The further files of a class that is defined more than once.
    pub namesakes: HashMap<Name, Vec<FileId>>,
    /// The paths that some file is a symbolic link to.
    pub link_targets: HashSet<Utf8PathBuf>,
    /// Faults of the whole model, which make reclass fail for every node.
    pub faults: Vec<Fault>,
    /// The answers of `missing` so far.
    missing: RwLock<HashMap<Name, Missing>>,
    /// The answers of `matching` so far.
    matching: RwLock<HashMap<Name, Arc<[Name]>>>,
}

/// What it means that no file has a class's name.
#[derive(Clone, Copy, Debug)]
pub struct Missing {
    /// reclass goes on without it.
    pub skipped: bool,
    /// The class exists, but in a layer that is not here.
    pub layer: Option<Absent>,
    /// An expression for missing classes that gave no answer within the limit.
    pub costly_pattern: Option<Name>,
}

/// A layer of classes that the model uses and does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Absent {
    /// For a layer that has no folder in this model, the first part of its class names. For a
    /// class that is still to be generated, its template.
    pub folder: Name,
    pub owner: Owner,
}

impl Names {
    pub fn of(model: &Model) -> Names {
        let mut names = Names::default();
        names.classes.reserve(model.file_count());
        let mut nodes = HashMap::default();
        for (id, file) in model.iter() {
            let name = file.name;
            let mistake = match &file.role {
                Role::Class => define(model, &mut names.classes, id)
                    .map(|first| BadStructure::ClassDefinedTwice { name, first }),
                Role::Node { .. } => define(model, &mut nodes, id)
                    .map(|first| BadStructure::NodeDefinedTwice { name, first }),
                Role::Obstacle(reason) => Some(BadStructure::Unreadable(reason.clone())),
                Role::Standalone => None,
            };
            if let Some(BadStructure::ClassDefinedTwice { .. }) = mistake {
                names.namesakes.entry(name).or_default().push(id);
            }
            if let LinkTarget::Inside(target) = file.target() {
                names.link_targets.insert(target.clone());
            }
            if let Some(mistake) = mistake {
                let place = DocSpan::start_of(DocId::first(id));
                names.faults.push(Fault::new(place, Cause::Structure(mistake)));
            }
        }
        names
    }

    pub fn missing(&self, setup: &Setup, class: Name) -> Missing {
        let cache = &self.missing;
        if let Some(&known) = cache.read().unwrap_or_else(PoisonError::into_inner).get(&class) {
            return known;
        }
        let missing = explain_missing(setup, class.as_str());
        cache.write().unwrap_or_else(PoisonError::into_inner).insert(class, missing);
        missing
    }

    pub fn matching(&self, wildcard: Name) -> Arc<[Name]> {
        let cache = &self.matching;
        if let Some(known) = cache.read().unwrap_or_else(PoisonError::into_inner).get(&wildcard) {
            return known.clone();
        }
        let matched: Arc<[Name]> =
            kapitan::classes_matching(wildcard, self.classes.keys().copied()).into();
        cache.write().unwrap_or_else(PoisonError::into_inner).insert(wildcard, matched.clone());
        matched
    }
}

/// Enters a file under its name. If the name is taken, returns the path of the file that has it.
fn define(model: &Model, table: &mut HashMap<Name, FileId>, file: FileId) -> Option<String> {
    let name = model[file].name;
    let first = *table.entry(name).or_insert(file);
    if first == file {
        return None;
    }
    Some(model.shown(first))
}

fn explain_missing(setup: &Setup, class: &str) -> Missing {
    try_explain_missing(setup, class).unwrap_or_else(|TooCostly { pattern }| Missing {
        skipped: false,
        layer: None,
        costly_pattern: Some(Name::new(&pattern)),
    })
}

fn try_explain_missing(setup: &Setup, class: &str) -> Result<Missing, TooCostly> {
    for pattern in &setup.project.ignore_missing {
        if pattern.is_match(class)? {
            let layer = Absent { folder: Name::new(first_part(class)), owner: Owner::Waived };
            return Ok(Missing { skipped: true, layer: Some(layer), costly_pattern: None });
        }
    }
    if let Some(missing) = commodore::missing(setup, class) {
        return Ok(missing);
    }
    let skipped = match &setup.reclass.ignore_not_found {
        Some(pattern) => pattern.is_match(class)?,
        None => false,
    };
    Ok(Missing { skipped, layer: absent_layer(setup, class, skipped), costly_pattern: None })
}

/// `is_skipped` says whether reclass goes on without the class.
fn absent_layer(setup: &Setup, class: &str, is_skipped: bool) -> Option<Absent> {
    if let Some(&template) = setup.templates.get(&Name::new(class)) {
        return Some(Absent { folder: template, owner: Owner::Template });
    }
    let formula = formula_of(class);
    if formula.is_some_and(|formula| setup.formulas.contains(&Name::new(formula))) {
        return None;
    }
    if let Some(mount) = &setup.project.mount {
        return unmounted_layer(class, mount);
    }
    if let Some(layer) = empty_layer(setup, class) {
        return Some(layer);
    }
    // Settings that pass over the classes of formulas are for a checkout that lacks them.
    let folder = setup.formula_folder();
    if formula.is_some() && is_skipped && !setup.has_classes_in(&folder) {
        return Some(Absent { folder: Name::new(folder.as_str()), owner: Owner::Formula });
    }
    None
}

/// A read-only layer on the way to a class that holds no class at all.
fn empty_layer(setup: &Setup, class: &str) -> Option<Absent> {
    let mut folder = Utf8PathBuf::from(&setup.reclass.layout.classes);
    for part in class.split('.') {
        folder = files::join(folder.as_str(), part).into();
        if let Some(owner) = setup.ownership.layer_at(&folder)
            && !setup.has_classes_in(&folder)
        {
            return Some(Absent { folder: Name::new(folder.as_str()), owner });
        }
    }
    None
}

fn first_part(class: &str) -> &str {
    class.split('.').next().unwrap_or(class)
}

pub(super) fn unmounted_layer(class: &str, mount: &str) -> Option<Absent> {
    // A slip in the mounted name itself is a mistake, not another layer.
    if strsim::osa_distance(first_part(class), first_part(mount)) <= 1 {
        return None;
    }
    Some(Absent { folder: Name::new(first_part(class)), owner: Owner::Unmounted })
}
