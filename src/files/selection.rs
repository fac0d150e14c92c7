//! Which paths belong to a model, as its settings say.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use camino::Utf8Path;

use super::storage::Storage;
use super::{below, discover, relative, slashed};
use crate::base::error::{Error, Result};
use crate::config::{self, Layout, PROJECT_FILE, Project, RECLASS_FILE, Reclass};

#[derive(Clone)]
pub struct Selection {
    /// Canonical. It need not be UTF-8, unlike the paths below it.
    pub root: PathBuf,
    pub project: Project,
    pub reclass: Arc<Reclass>,
    /// A root without a hierarchy of classes has only documents.
    pub(super) has_hierarchy: bool,
    /// What `reclass` was read from.
    pub(super) reclass_text: String,
    usual: UsualLayout,
}

/// Where a class or a node is: its path from the folder for those, without the ending.
#[derive(Clone, Copy)]
pub enum Placement<'a> {
    Class(&'a str),
    Node(&'a str),
}

/// The layout of a model whose settings name no folders.
#[derive(Clone)]
struct UsualLayout {
    layout: Layout,
    classes_exist: bool,
    nodes_exist: bool,
}

impl Selection {
    /// Errors name paths from the working folder `here`.
    pub(super) fn read(storage: &impl Storage, here: &Path, project: Project) -> Result<Selection> {
        let root = storage.root();
        let layout = discover::layout_where(|path| storage.is_folder(path));
        let usual = UsualLayout {
            classes_exist: storage.is_folder(&layout.classes),
            nodes_exist: storage.is_folder(&layout.nodes),
            layout,
        };
        let shown = relative(&root.join(RECLASS_FILE), here);
        let reclass_text = storage.settings(RECLASS_FILE, &shown)?;
        let reclass = Arc::new(read_reclass(root, &project, &usual, &shown, &reclass_text)?);
        let has_hierarchy =
            project.mount.is_some() || usual.classes_exist || storage.is_file(RECLASS_FILE);
        Ok(Selection {
            root: root.to_owned(),
            project,
            reclass,
            has_hierarchy,
            reclass_text,
            usual,
        })
    }

    /// The selection under another text of `reclass-config.yml`.
    pub(super) fn with_reclass_text(&self, shown: &str, text: String) -> Result<Selection> {
        let reclass = read_reclass(&self.root, &self.project, &self.usual, shown, &text)?;
        Ok(Selection { reclass: Arc::new(reclass), reclass_text: text, ..self.clone() })
    }

    /// A mounted repository has only classes.
    pub fn nodes_folder(&self) -> Option<&str> {
        match self.project.mount {
            Some(_) => None,
            None => Some(&self.reclass.layout.nodes),
        }
    }

    /// `None` for a path at which reclass finds neither a class nor a node.
    pub fn placement<'a>(&self, path: &'a Utf8Path) -> Option<Placement<'a>> {
        if !self.has_hierarchy {
            return None;
        }
        let stem = path.as_str().strip_suffix(".yml").or(path.as_str().strip_suffix(".yaml"))?;
        let inside = |folder: &str| below(stem, folder).filter(|rest| !rest.is_empty());
        if let Some(rest) = self.nodes_folder().and_then(inside) {
            return Some(Placement::Node(rest));
        }
        if self.project.mount.is_some() && self.is_tooling(path) {
            return None;
        }
        inside(&self.reclass.layout.classes).map(Placement::Class)
    }

    /// Whether the globs for documents ask for a path.
    pub fn is_document(&self, path: &Utf8Path) -> bool {
        self.project.documents.matches(path.as_str()) && !is_settings_file(path)
    }

    pub(super) fn contains(&self, path: &Utf8Path) -> bool {
        self.placement(path).is_some() || self.is_document(path)
    }

    /// In a mounted repository, settings and rules lie among the classes.
    fn is_tooling(&self, path: &Utf8Path) -> bool {
        let holds_it = |rules: &String| self.root.join(path).starts_with(self.root.join(rules));
        path.as_str().starts_with('.')
            || is_settings_file(path)
            || self.project.rules.iter().any(holds_it)
    }
}

pub(super) fn is_settings_file(path: &Utf8Path) -> bool {
    [PROJECT_FILE, RECLASS_FILE].contains(&path.as_str())
}

/// The settings, with their folders as paths from the root.
fn read_reclass(
    root: &Path,
    project: &Project,
    usual: &UsualLayout,
    shown: &str,
    text: &str,
) -> Result<Reclass> {
    let mut reclass = config::read(shown, text, |file| Reclass::read(file, &usual.layout))?;
    let layout = &mut reclass.layout;
    if project.mount.is_some() {
        // The root itself is the folder of classes.
        layout.classes.clear();
        return Ok(reclass);
    }
    let usual_classes = usual.classes_exist.then_some(usual.layout.classes.as_str());
    let usual_nodes = usual.nodes_exist.then_some(usual.layout.nodes.as_str());
    layout.classes = local_folder(root, &layout.classes, usual_classes);
    layout.nodes = local_folder(root, &layout.nodes, usual_nodes);
    if below(&layout.classes, &layout.nodes).is_some()
        || below(&layout.nodes, &layout.classes).is_some()
    {
        return Err(Error::Refused(format!(
            "{shown}: the folders of classes and of nodes overlap"
        )));
    }
    Ok(reclass)
}

/// An absolute path is usually that of the server to which the model gets deployed. The `usual`
/// folder, if it exists, is then the one that is meant.
fn local_folder(root: &Path, configured: &str, usual: Option<&str>) -> String {
    if let Ok(inside) = Path::new(configured).strip_prefix(root) {
        return slashed(inside);
    }
    match usual {
        Some(usual) if configured.starts_with('/') => usual.to_owned(),
        _ => configured.to_owned(),
    }
}
