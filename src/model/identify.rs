//! Gives a file the role, the name and the owner that its path implies.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::parse::FileReading;
use super::{File, Owner, Role, Setup};
use crate::base::data::Name;
use crate::files::{self, FORMULA_LAYER, Placement, Selection, SnapshotFile, airship};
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
        let placement = self.selection.placement(&source.path);
        let owner = match placement {
            Some(Placement::FormulaClass { .. }) => Some(Owner::Formula),
            _ => self.owner(source),
        };
        let file_as = |role, name: &str| {
            File::new(source.clone(), role, Name::new(name), owner, syntax.clone())
        };
        let path = source.path.as_str();
        let Some(placement) = placement else {
            let mut file = file_as(Role::Standalone, path);
            // Pegleg knows no templates. What looks like a tag is text for Helm.
            if self.selection.is_airship() && airship::collected_folder(path).is_some() {
                file.settled_reading = Some(FileReading::IN_SITE);
            }
            return Arc::new(file);
        };
        let role = match placement {
            Placement::Class(_) | Placement::FormulaClass { .. } => Role::Class,
            Placement::Node(_) => Role::Node { rank: source.rank },
        };
        let mut file = file_as(role, &name_at(self.selection, placement));
        if !syntax.dialect.relative_names_count_dots {
            file.anchor = Name::new(&format!("/{}", class_path(self.selection, placement)));
        }
        // Among the classes, a file that is asked for as a document may be the template of one,
        // or in a bare repo no class at all.
        if self.selection.is_document(&source.path)
            && (has_tag(path)
                || (has_tag(file.text()) && file.is_broken())
                || (self.selection.may_hold_other_yaml(&source.path) && !file.may_be_class()))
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
}

/// The name of a class or a node.
pub fn name_at(selection: &Selection, placement: Placement<'_>) -> String {
    match placement {
        Placement::Node(stem) => node_name(selection, stem),
        class => class_path(selection, class).replace('/', "."),
    }
}

/// From the folder of classes. `a/b` and `a/b/init` are both `a/b`. A node has none.
fn class_path(selection: &Selection, placement: Placement<'_>) -> String {
    let full = match placement {
        Placement::Class(stem) => {
            files::join(selection.project.mount.as_deref().unwrap_or_default(), stem)
        }
        Placement::FormulaClass { formula, stem } => {
            files::join(&files::join(FORMULA_LAYER, formula), stem)
        }
        Placement::Node(_) => return String::new(),
    };
    match full.strip_suffix("/init") {
        Some(folder) => folder.to_owned(),
        None if full == "init" && !selection.reclass.syntax.dialect.init_is_a_name => String::new(),
        None => full,
    }
}

/// A node's folders are part of its name only if the settings ask for that.
fn node_name(selection: &Selection, mut stem: &str) -> String {
    if !selection.reclass.syntax.dialect.init_is_a_name {
        stem = stem.strip_suffix("/init").unwrap_or(stem);
    }
    if selection.reclass.compose_node_name && !stem.starts_with('_') {
        return stem.replace('/', ".");
    }
    stem.rsplit('/').next().unwrap_or(stem).to_owned()
}
