//! Gives a file the role, the name and the owner that its path implies.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{File, Owner, Role, Setup};
use crate::base::data::Name;
use crate::files::{self, Placement, Selection, SnapshotFile};
use crate::syntax::yaml::search::has_tag;

pub(super) struct FileBuilder<'a> {
    selection: &'a Selection,
    setup: &'a Setup,
    /// The files of one folder come side by side, so one answer serves for many.
    last_folder: Utf8PathBuf,
    last_folder_owner: Option<Owner>,
}

impl<'a> FileBuilder<'a> {
    pub fn new(selection: &'a Selection, setup: &'a Setup) -> FileBuilder<'a> {
        FileBuilder { selection, setup, last_folder: Utf8PathBuf::new(), last_folder_owner: None }
    }

    pub fn build(&mut self, source: &Arc<SnapshotFile>) -> Arc<File> {
        let syntax = &self.setup.syntax;
        if let Some(reason) = source.folder_failure() {
            let role = Role::Obstacle(reason.to_owned());
            return Arc::new(File::new(source.clone(), role, Name::new(""), None, syntax.clone()));
        }
        let owner = self.owner(source);
        let file_as = |role, name: &str| {
            File::new(source.clone(), role, Name::new(name), owner, syntax.clone())
        };
        let path = source.path.as_str();
        let Some(placement) = self.selection.placement(&source.path) else {
            return Arc::new(file_as(Role::Standalone, path));
        };
        let file = match placement {
            Placement::Class(stem) => file_as(Role::Class, &self.class_name(stem)),
            Placement::Node(stem) => {
                file_as(Role::Node { rank: source.rank }, &self.node_name(stem))
            }
        };
        // Among the classes, a file that is asked for as a document may be the template of one.
        if self.selection.is_document(&source.path)
            && (has_tag(path) || (has_tag(file.text()) && file.is_broken()))
        {
            return Arc::new(file_as(Role::Standalone, path));
        }
        Arc::new(file)
    }

    fn owner(&mut self, source: &SnapshotFile) -> Option<Owner> {
        let ownership = &self.setup.ownership;
        let folder = source.path.parent().unwrap_or(Utf8Path::new(""));
        if folder.as_str() != self.last_folder.as_str() {
            self.last_folder = folder.to_owned();
            self.last_folder_owner = ownership.of_folder(folder);
        }
        ownership.of_file(&source.path, &source.target, self.last_folder_owner)
    }

    /// `a/b` and `a/b/init` are both `a.b`.
    fn class_name(&self, stem: &str) -> String {
        let mount = self.selection.project.mount.as_deref().unwrap_or_default();
        let full = files::join(mount, stem);
        full.strip_suffix("/init").unwrap_or(&full).replace('/', ".")
    }

    /// A node's folders are part of its name only if the settings ask for that.
    fn node_name(&self, stem: &str) -> String {
        if self.selection.reclass.compose_node_name && !stem.starts_with('_') {
            return stem.replace('/', ".");
        }
        stem.rsplit('/').next().unwrap_or(stem).to_owned()
    }
}
