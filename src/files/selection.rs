//! Which paths belong to a model, as its settings say.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use camino::Utf8Path;

use super::formulas::{self, Formula};
use super::settings::{SettingsFile, SettingsFiles, SettingsSearch};
use super::storage::Storage;
use super::{airship, below, commodore, discover, join, normal, relative, yaml_stem};
use crate::base::error::Result;
use crate::config::{
    CommodoreRepo, Ecosystem, KAPITAN_FILE, Layout, PROJECT_FILE, Project, RECLASS_FILES, Reclass,
};

/// The first part of the names of the classes that Salt formulas bring.
pub const FORMULA_LAYER: &str = "service";

/// What follows `.yml` in the name of a file from which a class or a node is generated.
const TEMPLATE_ENDINGS: [&str; 8] =
    [".j2", ".jinja", ".jinja2", ".tmpl", ".tpl", ".template", ".erb", ".in"];

#[derive(Clone)]
pub struct Selection {
    /// Canonical. It need not be UTF-8, unlike the paths below it.
    pub root: PathBuf,
    /// The working folder, canonical too.
    pub(super) here: PathBuf,
    /// With the mount that the layout implies.
    pub project: Project,
    pub reclass: Arc<Reclass>,
    /// Those whose classes the model does not have itself.
    pub formulas: Vec<Formula>,
    /// A root without a hierarchy of classes has only documents.
    pub(super) has_hierarchy: bool,
    /// What `reclass` was read from.
    pub(super) settings: SettingsFiles,
    pub(super) search: SettingsSearch,
}

/// Where a class or a node is: its path from the folder for those, without the ending.
#[derive(Clone, Copy)]
pub enum Placement<'a> {
    Class(&'a str),
    Node(&'a str),
    FormulaClass { formula: &'a str, stem: &'a str },
}

impl Selection {
    /// Errors name paths from the working folder `here`.
    pub(super) fn read(
        storage: &impl Storage,
        here: &Path,
        mut project: Project,
    ) -> Result<Selection> {
        let root = storage.root();
        let search = SettingsSearch::new(storage, &project);
        project.mount = search.mount.clone();
        let settings = search.find(|path| {
            if !storage.is_file(path) {
                return Ok(None);
            }
            let shown = relative(&normal(&root.join(path)), here);
            Ok(Some(SettingsFile {
                path: path.to_owned(),
                text: storage.settings(path, &shown)?,
                shown,
            }))
        })?;
        let reclass = search.read(&settings, root, &project, &|path| storage.is_folder(path))?;
        Ok(Selection {
            root: root.to_owned(),
            here: here.to_owned(),
            formulas: supplied_formulas(root, here, &project, &reclass.layout)?,
            has_hierarchy: project.mount.is_some()
                || search.usual.is_present(storage)
                || settings.reclass.is_some(),
            project,
            reclass: Arc::new(reclass),
            settings,
            search,
        })
    }

    /// The selection under other texts of the settings.
    pub(super) fn with_settings(
        &self,
        settings: SettingsFiles,
        is_folder: &dyn Fn(&str) -> bool,
    ) -> Result<Selection> {
        let reclass = self.search.read(&settings, &self.root, &self.project, is_folder)?;
        Ok(Selection { reclass: Arc::new(reclass), settings, ..self.clone() })
    }

    pub fn is_compile_folder(&self) -> bool {
        self.reclass.ecosystem.commodore() == Some(&CommodoreRepo::CompileFolder)
    }

    /// Whether other YAML is to be expected at a path among the classes.
    pub fn may_hold_other_yaml(&self, path: &Utf8Path) -> bool {
        match self.reclass.ecosystem.commodore() {
            Some(CommodoreRepo::CompileFolder) => {
                path.parent().is_some_and(|folder| folder != self.reclass.layout.classes)
            }
            _ => self.project.mount.is_some(),
        }
    }

    /// A mounted repository has only classes.
    pub fn nodes_folder(&self) -> Option<&str> {
        match self.project.mount {
            Some(_) => None,
            None => Some(&self.reclass.layout.nodes),
        }
    }

    /// The folders of the classes, the nodes and the formulas' classes.
    pub fn hierarchy_folders(&self) -> Vec<&str> {
        if !self.has_hierarchy {
            return Vec::new();
        }
        if let Some(CommodoreRepo::Component(_)) = self.reclass.ecosystem.commodore() {
            return commodore::component_folders();
        }
        let mut folders = vec![self.reclass.layout.classes.as_str()];
        folders.extend(self.nodes_folder());
        folders.extend(self.formulas.iter().map(|formula| formula.folder.as_str()));
        folders
    }

    /// `None` for a path at which reclass finds neither a class nor a node.
    pub fn placement<'a>(&'a self, path: &'a Utf8Path) -> Option<Placement<'a>> {
        if !self.has_hierarchy {
            return None;
        }
        let stem = yaml_stem(path.as_str())?;
        let inside = |folder: &str| below(stem, folder).filter(|rest| !rest.is_empty());
        for Formula { name, folder } in &self.formulas {
            if let Some(stem) = inside(folder) {
                return Some(Placement::FormulaClass { formula: name, stem });
            }
        }
        if let Some(rest) = self.nodes_folder().and_then(inside) {
            return Some(Placement::Node(rest));
        }
        if self.project.mount.is_some() && self.is_tooling(path) {
            return None;
        }
        match self.reclass.ecosystem.commodore() {
            Some(CommodoreRepo::Component(component)) => {
                commodore::linked_stem(component, stem).map(Placement::Class)
            }
            Some(_) if commodore::is_output(stem) => None,
            _ => inside(&self.reclass.layout.classes).map(Placement::Class),
        }
    }

    /// For the template of a class or a node: where the file is that is generated from it.
    pub fn generated_placement<'a>(&'a self, template: &'a Utf8Path) -> Option<Placement<'a>> {
        let mut endings = TEMPLATE_ENDINGS.iter();
        let generated = endings.find_map(|ending| template.as_str().strip_suffix(ending))?;
        self.placement(Utf8Path::new(generated))
    }

    pub fn is_airship(&self) -> bool {
        self.reclass.ecosystem == Ecosystem::Airship
    }

    /// The folders in which documents are looked for. They may overlap.
    pub(super) fn document_folders(&self) -> Vec<String> {
        let mut folders: Vec<String> = self.project.documents.bases().collect();
        if self.is_airship() {
            folders.extend(airship::FOLDERS.map(str::to_owned));
        }
        folders
    }

    /// Whether the globs for documents ask for a path, or an Airship repo has it in its folders.
    pub fn is_document(&self, path: &Utf8Path) -> bool {
        (self.project.documents.matches(path.as_str()) && !is_settings_file(path))
            || (self.is_airship() && airship::is_document(path.as_str()))
    }

    pub fn contains(&self, path: &Utf8Path) -> bool {
        self.placement(path).is_some() || self.is_document(path)
    }

    /// In a mounted repository, settings, rules and formulas lie among the classes.
    fn is_tooling(&self, path: &Utf8Path) -> bool {
        let holds_it = |folder: &String| self.root.join(path).starts_with(self.root.join(folder));
        path.as_str().starts_with('.')
            || is_settings_file(path)
            || self.project.rules.iter().chain(&self.project.formulas).any(holds_it)
    }
}

pub fn is_settings_file(path: &Utf8Path) -> bool {
    path == PROJECT_FILE || path == KAPITAN_FILE || RECLASS_FILES.contains(&path.as_str())
}

/// What the model has itself is what reclass reads, so that comes first.
fn supplied_formulas(
    root: &Path,
    here: &Path,
    project: &Project,
    layout: &Layout,
) -> Result<Vec<Formula>> {
    let own_layer = root.join(join(&layout.classes, FORMULA_LAYER));
    let mut supplied: Vec<Formula> = Vec::new();
    for folder in &project.formulas {
        for formula in formulas::find(Path::new(folder), root, here)? {
            let own = own_layer.join(&formula.name);
            let is_in_model = project.mount.is_none()
                && (discover::is_folder(&own) && !discover::is_empty_folder(&own)
                    || discover::is_file(&own.with_extension("yml")));
            let is_known =
                |known: &Formula| known.name == formula.name || known.folder == formula.folder;
            if !is_in_model && !supplied.iter().any(is_known) {
                supplied.push(formula);
            }
        }
    }
    Ok(supplied)
}
