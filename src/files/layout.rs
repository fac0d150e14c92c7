//! Finds the folders of classes and nodes in this checkout: the usual ones, and those that the
//! settings of reclass name.
//!
//! An absolute path is usually that of the server to which the model gets deployed. The checkout
//! then stands for some folder on that path, so the end of the path is looked for in it.

use std::path::Path;

use super::storage::Storage;
use super::{join, kapitan, normal, relative, slashed};
use crate::config::{ConfiguredFolders, Layout};

/// Where the classes and nodes are if the settings of reclass name no folders.
#[derive(Clone)]
pub(super) struct UsualLayout {
    pub layout: Layout,
    /// The folder that holds both.
    pub base: String,
    pub is_kapitan: bool,
}

impl UsualLayout {
    pub fn of(storage: &impl Storage) -> UsualLayout {
        let has = |base: &str, name: &str| storage.is_folder(&join(base, name));
        let is_inventory = |base: &str| has(base, "classes") || has(base, "targets");
        let (base, is_kapitan) = match kapitan::inventory_path(storage) {
            Some(inventory) if is_inventory(&inventory) => (inventory, true),
            _ if !has("", "classes") && is_inventory("inventory") => {
                ("inventory".to_owned(), !has("inventory", "nodes"))
            }
            _ => (String::new(), !has("", "nodes") && has("", "targets")),
        };
        let nodes = join(&base, if is_kapitan { "targets" } else { "nodes" });
        UsualLayout { layout: Layout { classes: join(&base, "classes"), nodes }, base, is_kapitan }
    }

    /// Whether the folders alone show a model. Kapitan can do without classes.
    pub fn is_present(&self, storage: &impl Storage) -> bool {
        storage.is_folder(&self.layout.classes)
            || (self.is_kapitan && !self.base.is_empty() && storage.is_folder(&self.layout.nodes))
    }
}

pub(super) struct LayoutSearch<'a> {
    pub root: &'a Path,
    /// The layout of a model whose settings name no folders.
    pub usual: &'a Layout,
    /// It is asked about paths from the root.
    pub is_folder: &'a dyn Fn(&str) -> bool,
}

impl LayoutSearch<'_> {
    /// The folders are paths from the root. They need not exist.
    pub fn find(&self, configured: &ConfiguredFolders) -> Layout {
        let Layout { classes: usual_classes, nodes: usual_nodes } = self.usual;
        let base = configured.base.as_deref().map(|base| {
            self.local_base(base, configured.classes.as_deref().unwrap_or(last_name(usual_classes)))
        });
        Layout {
            classes: self.folder(base.as_deref(), configured.classes.as_deref(), usual_classes),
            nodes: self.folder(base.as_deref(), configured.nodes.as_deref(), usual_nodes),
        }
    }

    fn folder(&self, base: Option<&str>, own: Option<&str>, usual: &str) -> String {
        match (base, own) {
            (None, None) => usual.to_owned(),
            (_, Some(own)) if is_absolute(own) => self.local_folder(own, usual),
            (base, own) => {
                self.local_path(&join(base.unwrap_or(""), own.unwrap_or(last_name(usual))))
            }
        }
    }

    /// The base is known by the folder of classes in it.
    fn local_base(&self, base: &str, classes: &str) -> String {
        if !is_absolute(base) || Path::new(base).starts_with(self.root) {
            return self.local_path(base);
        }
        let usual_base = self.usual.classes.rsplit_once('/').map_or("", |(parent, _)| parent);
        let classes = if is_absolute(classes) { last_name(classes) } else { classes };
        let mut candidates = endings(base).chain(["", usual_base]);
        match candidates.find(|candidate| (self.is_folder)(&join(candidate, classes))) {
            Some(found) => found.to_owned(),
            None => self.local_path(base),
        }
    }

    fn local_folder(&self, absolute: &str, usual: &str) -> String {
        if Path::new(absolute).starts_with(self.root) {
            return self.local_path(absolute);
        }
        let of_same_name = Some(usual).filter(|usual| last_name(usual) == last_name(absolute));
        match endings(absolute).chain(of_same_name).find(|candidate| (self.is_folder)(candidate)) {
            Some(found) => found.to_owned(),
            None => self.local_path(absolute),
        }
    }

    /// A path from the root, with no `.` in it. A server's path stays as users know it.
    fn local_path(&self, path: &str) -> String {
        let full = normal(&self.root.join(path));
        let from_root = relative(&full, self.root);
        if path.starts_with('/') && !full.starts_with(self.root) && !(self.is_folder)(&from_root) {
            return slashed(&full);
        }
        from_root
    }
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~'])
}

fn last_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// `a/b` and `b` for `/a/b`.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    let path = path.trim_end_matches('/');
    let all = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
    all.filter(|ending| !ending.starts_with(['/', '.']))
}
