//! The record of a write in progress, from which it can be carried out or undone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::operations::{self, has_text, remove, remove_empty_folders};
use crate::base::error::{Error, Result};

pub const NAME: &str = ".reclint-journal";

/// Its JSON form must stay as it is: a later version may have to undo an earlier one's write.
#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    pub entries: Vec<JournalEntry>,
}

#[derive(Serialize, Deserialize)]
pub struct JournalEntry {
    /// More than one if the file has hard links.
    pub paths: Vec<String>,
    pub moves_to: Option<String>,
    pub before: String,
    pub after: String,
}

impl JournalEntry {
    fn sources(&self, root: &Path) -> Vec<PathBuf> {
        self.paths.iter().map(|path| root.join(path)).collect()
    }

    fn targets(&self, root: &Path) -> Vec<PathBuf> {
        match &self.moves_to {
            Some(path) => vec![root.join(path)],
            None => self.sources(root),
        }
    }

    fn stage(&self, root: &Path) -> Result<()> {
        if let Some(path) = &self.moves_to
            && operations::is_taken(&root.join(path))
        {
            return Err(Error::Refused(format!("something is in the way at {path}")));
        }
        let Some(source) = self.paths.first() else { return Ok(()) };
        operations::stage(&self.targets(root), &self.after, &root.join(source))
    }

    /// Whether nobody but this write has touched one of the old paths.
    fn accounts_for(&self, source: &Path) -> bool {
        has_text(source, &self.before)
            || has_text(source, &self.after)
            || (self.moves_to.is_some() && !source.exists())
    }

    /// Returns whether the file is as it was. One that someone has changed since is left alone.
    fn undo(&self, root: &Path) -> Result<bool> {
        let sources = self.sources(root);
        let targets = self.targets(root);
        let mut is_as_before = sources.iter().all(|source| has_text(source, &self.before));
        let written = targets.iter().find(|target| has_text(target, &self.after));
        if let Some(written) = written
            && !is_as_before
            && sources.iter().all(|source| self.accounts_for(source))
        {
            operations::stage(&sources, &self.before, written)?;
            operations::install(&sources)?;
            is_as_before = true;
        }
        if self.moves_to.is_some() {
            if let Some(written) = written {
                remove(written)?;
            }
            for target in &targets {
                remove_empty_folders(root, target);
            }
        }
        Ok(is_as_before)
    }
}

impl Journal {
    /// One that does not parse was cut short itself, before any file was touched.
    pub fn read(root: &Path) -> Result<Option<Journal>> {
        let path = root.join(NAME);
        if !path.is_file() {
            return Ok(None);
        }
        let bytes = fs::read(&path).map_err(Error::io(&path))?;
        let journal: Journal = serde_json::from_slice(&bytes).unwrap_or_default();
        if let Err(error) = journal.check_paths(root) {
            let path = path.display();
            return Err(Error::Refused(format!("{path}: {error}; delete this journal")));
        }
        Ok(Some(journal))
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().flat_map(|entry| entry.paths.iter().chain(&entry.moves_to))
    }

    pub fn check_paths(&self, root: &Path) -> Result<()> {
        for path in self.paths() {
            if !operations::is_inside(root, path) || path.split('/').any(|part| part == ".git") {
                return Err(Error::Refused(format!("{path} is outside the model")));
            }
        }
        Ok(())
    }

    /// Makes the journal itself durable.
    pub fn write(&self, root: &Path) -> Result<()> {
        let path = root.join(NAME);
        let write = || -> io::Result<()> {
            operations::create(&path, &serde_json::to_vec(self)?)?.sync_all()?;
            operations::sync_folder(root)
        };
        write().map_err(Error::io(&path))
    }

    /// Writes each new text beside its file.
    pub fn stage(&self, root: &Path) -> Result<()> {
        // All results are gathered, so that the error is the same in every run.
        let results: Vec<Result<()>> =
            self.entries.par_iter().map(|entry| entry.stage(root)).collect();
        results.into_iter().collect()
    }

    /// Puts the staged texts in place, and ends the write.
    pub fn install(&self, root: &Path) -> Result<()> {
        for entry in &self.entries {
            operations::install(&entry.targets(root))?;
        }
        for entry in self.entries.iter().filter(|entry| entry.moves_to.is_some()) {
            for source in entry.sources(root) {
                remove(&source)?;
                remove_empty_folders(root, &source);
            }
        }
        self.close(root)
    }

    /// Returns the files that someone else has changed in the meantime.
    pub fn undo(&self, root: &Path) -> Result<Vec<String>> {
        for path in self.paths() {
            remove(&operations::temporary(&root.join(path)))?;
        }
        let mut changed_by_others = Vec::new();
        for entry in &self.entries {
            if !entry.undo(root)?
                && let Some(path) = entry.paths.first()
            {
                changed_by_others.push(path.clone());
            }
        }
        self.close(root)?;
        Ok(changed_by_others)
    }

    /// The renames must be on disk before the journal goes.
    fn close(&self, root: &Path) -> Result<()> {
        let mut folders = BTreeSet::new();
        for path in self.paths() {
            if let Some(folder) = root.join(path).parent()
                && folder.is_dir()
            {
                folders.insert(folder.to_owned());
            }
        }
        let sync = |folder: &PathBuf| operations::sync_folder(folder).map_err(Error::io(folder));
        folders.par_iter().map(sync).collect::<Result<()>>()?;
        remove(&root.join(NAME))
    }
}
