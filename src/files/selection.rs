//! Which paths belong to a model, as its settings say.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use camino::Utf8Path;

use super::formulas::{self, Formula};
use super::layout::LayoutSearch;
use super::storage::Storage;
use super::{below, discover, join, relative};
use crate::base::error::{Error, Result};
use crate::config::{self, Layout, PROJECT_FILE, Project, RECLASS_FILE, RECLASS_FILES, Reclass};

/// The first part of the names of the classes that Salt formulas bring.
pub const FORMULA_LAYER: &str = "service";

/// What follows `.yml` in the name of a file from which a class or a node is generated.
const TEMPLATE_ENDINGS: [&str; 8] =
    [".j2", ".jinja", ".jinja2", ".tmpl", ".tpl", ".template", ".erb", ".in"];

#[derive(Clone)]
pub struct Selection {
    /// Canonical. It need not be UTF-8, unlike the paths below it.
    pub root: PathBuf,
    pub project: Project,
    pub reclass: Arc<Reclass>,
    /// Those whose classes the model does not have itself.
    pub formulas: Vec<Formula>,
    /// A root without a hierarchy of classes has only documents.
    pub(super) has_hierarchy: bool,
    /// What `reclass` was read from.
    pub(super) reclass_text: String,
    /// The layout of a model whose settings name no folders.
    usual: Layout,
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
    pub(super) fn read(storage: &impl Storage, here: &Path, project: Project) -> Result<Selection> {
        let root = storage.root();
        let is_folder = |path: &str| storage.is_folder(path);
        let usual = discover::layout_where(is_folder);
        let settings_file = RECLASS_FILES.into_iter().find(|name| storage.is_file(name));
        let name = settings_file.unwrap_or(RECLASS_FILE);
        let shown = relative(&root.join(name), here);
        let reclass_text = storage.settings(name, &shown)?;
        let search = LayoutSearch { root, usual: &usual, is_folder: &is_folder };
        let reclass = read_reclass(&search, &project, &shown, &reclass_text)?;
        Ok(Selection {
            root: root.to_owned(),
            formulas: supplied_formulas(root, here, &project, &reclass.layout)?,
            has_hierarchy: project.mount.is_some()
                || is_folder(&usual.classes)
                || settings_file.is_some(),
            project,
            reclass: Arc::new(reclass),
            reclass_text,
            usual,
        })
    }

    /// The selection under another text of the settings of reclass.
    pub(super) fn with_reclass_text(
        &self,
        shown: &str,
        text: String,
        is_folder: &dyn Fn(&str) -> bool,
    ) -> Result<Selection> {
        let search = LayoutSearch { root: &self.root, usual: &self.usual, is_folder };
        let reclass = read_reclass(&search, &self.project, shown, &text)?;
        Ok(Selection { reclass: Arc::new(reclass), reclass_text: text, ..self.clone() })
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
        let stem = path.as_str().strip_suffix(".yml").or(path.as_str().strip_suffix(".yaml"))?;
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
        inside(&self.reclass.layout.classes).map(Placement::Class)
    }

    /// For the template of a class or a node: where the file is that is generated from it.
    pub fn generated_placement<'a>(&'a self, template: &'a Utf8Path) -> Option<Placement<'a>> {
        let mut endings = TEMPLATE_ENDINGS.iter();
        let generated = endings.find_map(|ending| template.as_str().strip_suffix(ending))?;
        self.placement(Utf8Path::new(generated))
    }

    /// Whether the globs for documents ask for a path.
    pub fn is_document(&self, path: &Utf8Path) -> bool {
        self.project.documents.matches(path.as_str()) && !is_settings_file(path)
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
    path == PROJECT_FILE || RECLASS_FILES.contains(&path.as_str())
}

/// The settings, with their folders as paths from the root.
fn read_reclass(
    search: &LayoutSearch<'_>,
    project: &Project,
    shown: &str,
    text: &str,
) -> Result<Reclass> {
    let mut reclass = config::read(shown, text, |file| Reclass::read(file, search.usual))?;
    if project.mount.is_some() {
        // The root itself is the folder of classes.
        reclass.layout.classes.clear();
        return Ok(reclass);
    }
    reclass.layout = search.find(&reclass.configured);
    let Layout { classes, nodes, .. } = &reclass.layout;
    if below(classes, nodes).is_some() || below(nodes, classes).is_some() {
        return Err(Error::Refused(format!(
            "{shown}: the folders of classes and of nodes overlap"
        )));
    }
    Ok(reclass)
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
