//! Finds the files that say how a model is resolved, and reads `Reclass` from their texts.

use std::path::Path;

use super::layout::{LayoutSearch, UsualLayout};
use super::storage::Storage;
use super::{airship, below, commodore, join, kapitan};
use crate::base::error::{Error, Result};
use crate::config::{
    self, CommodoreRepo, Ecosystem, KAPITAN_FILE, Layout, Project, RECLASS_FILES, Reclass,
    ReclassDefaults,
};

/// What the folders of a model show. It holds for its earlier revisions too.
#[derive(Clone)]
pub(super) struct SettingsSearch {
    pub usual: UsualLayout,
    commodore: Option<CommodoreRepo>,
    is_airship: bool,
    /// The folder of classes that the root stands for, if it is a bare repo.
    pub mount: Option<String>,
    /// The first that exists counts.
    reclass_paths: Vec<String>,
    kapitan_path: Option<&'static str>,
}

#[derive(Clone, Default)]
pub(super) struct SettingsFile {
    /// From the root.
    pub path: String,
    /// How messages name it.
    pub shown: String,
    pub text: String,
}

#[derive(Clone, Default)]
pub(super) struct SettingsFiles {
    pub reclass: Option<SettingsFile>,
    kapitan: Option<SettingsFile>,
}

impl SettingsFiles {
    pub fn says_the_same(&self, other: &SettingsFiles) -> bool {
        let is_same = |one: &Option<SettingsFile>, other: &Option<SettingsFile>| {
            one.as_ref().map_or("", |file| &file.text)
                == other.as_ref().map_or("", |file| &file.text)
        };
        is_same(&self.reclass, &other.reclass) && is_same(&self.kapitan, &other.kapitan)
    }
}

impl SettingsSearch {
    pub fn new(storage: &impl Storage, project: &Project) -> SettingsSearch {
        let usual = UsualLayout::of(storage);
        let mount = project.mount.as_deref();
        let mut reclass_paths = Vec::from(RECLASS_FILES.map(str::to_owned));
        let has_own_settings = reclass_paths.iter().any(|path| storage.is_file(path));
        let is_airship = mount.is_none()
            && !has_own_settings
            && !usual.is_present(storage)
            && airship::has_sites(storage);
        let recognised = match mount {
            None if usual.is_present(storage) => commodore::compile_folder(storage),
            None if has_own_settings || is_airship => None,
            _ => commodore::repo(storage, mount),
        };
        if let Some(found) = recognised {
            // Commodore reads no settings.
            let commodore = Some(found.repo);
            return SettingsSearch {
                usual,
                commodore,
                is_airship,
                mount: found.mount,
                reclass_paths: Vec::new(),
                kapitan_path: None,
            };
        }

        let mut kapitan_path = None;
        if usual.is_kapitan {
            reclass_paths = kapitan::reclass_paths(storage, &usual.base, reclass_paths);
            kapitan_path = Some(kapitan::settings_path(storage).unwrap_or(KAPITAN_FILE));
        } else if !usual.base.is_empty() {
            reclass_paths.extend(RECLASS_FILES.map(|name| join(&usual.base, name)));
        }
        SettingsSearch {
            usual,
            commodore: None,
            is_airship,
            mount: project.mount.clone(),
            reclass_paths,
            kapitan_path,
        }
    }

    /// `read` gives the file at a path from the root, if there is one.
    pub fn find(
        &self,
        mut read: impl FnMut(&str) -> Result<Option<SettingsFile>>,
    ) -> Result<SettingsFiles> {
        let mut files = SettingsFiles::default();
        for path in &self.reclass_paths {
            if files.reclass.is_none() {
                files.reclass = read(path)?;
            }
        }
        if let Some(path) = self.kapitan_path {
            files.kapitan = read(path)?;
        }
        Ok(files)
    }

    /// The folders in the result are paths from the root, which `is_folder` is asked about too.
    pub fn read(
        &self,
        files: &SettingsFiles,
        root: &Path,
        project: &Project,
        is_folder: &dyn Fn(&str) -> bool,
    ) -> Result<Reclass> {
        let ecosystem = self.ecosystem(files, root)?;
        if ecosystem == Ecosystem::Airship && project.dialect.is_some() {
            let reason = "Deckhand renders an Airship repo, so there is no dialect to choose";
            return Err(Error::Refused(reason.to_owned()));
        }
        let SettingsFile { path, shown, text } = files.reclass.clone().unwrap_or_default();
        let defaults = ReclassDefaults {
            layout: &self.usual.layout,
            ecosystem: &ecosystem,
            dialect: project.dialect,
        };
        let mut reclass = config::read(&shown, &text, |file| Reclass::read(file, &defaults))?;
        if self.mount.is_some() {
            // The root itself is the folder of classes.
            reclass.layout.classes.clear();
            return Ok(reclass);
        }

        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let is_read_by_kapitan =
            self.usual.is_kapitan && (files.kapitan.is_some() || !folder.is_empty());
        if is_read_by_kapitan {
            // Kapitan passes over `inventory_base_uri`.
            reclass.configured.base = Some(self.usual.base.clone());
        } else if !folder.is_empty() {
            reclass.configured.base =
                Some(base_from_root(folder, reclass.configured.base.as_deref()));
        }
        reclass.layout =
            LayoutSearch { root, usual: &self.usual.layout, is_folder }.find(&reclass.configured);
        let Layout { classes, nodes } = &reclass.layout;
        if below(classes, nodes).is_some() || below(nodes, classes).is_some() {
            return Err(Error::Refused(format!(
                "{shown}: the folders of classes and of nodes overlap"
            )));
        }
        Ok(reclass)
    }

    fn ecosystem(&self, files: &SettingsFiles, root: &Path) -> Result<Ecosystem> {
        if let Some(repo) = &self.commodore {
            return Ok(Ecosystem::Commodore(repo.clone()));
        }
        if self.is_airship {
            return Ok(Ecosystem::Airship);
        }
        if self.kapitan_path.is_none() {
            return Ok(Ecosystem::Reclass);
        }
        Ok(Ecosystem::Kapitan(kapitan::read_settings(
            root,
            &self.usual.base,
            files.kapitan.as_ref(),
        )?))
    }
}

/// For settings that lie in `folder`, and not in the root.
fn base_from_root(folder: &str, written: Option<&str>) -> String {
    match written {
        Some(absolute) if absolute.starts_with(['/', '~']) => absolute.to_owned(),
        Some(relative) => join(folder, relative),
        None => folder.to_owned(),
    }
}
