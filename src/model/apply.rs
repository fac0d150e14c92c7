//! Builds a model from a snapshot, and changes it.

use std::path::Path;
use std::sync::Arc;

use camino::Utf8PathBuf;
use rayon::prelude::*;

use super::identify::FileBuilder;
use super::names::Names;
use super::{File, FileChange, Model, Setup};
use crate::base::error::Result;
use crate::base::span::FileId;
use crate::config::Project;
use crate::files::{Snapshot, SnapshotFile, Texts};

impl Model {
    /// Messages name paths from the working folder `here`, which is canonical.
    pub fn new(snapshot: Snapshot, here: &Path) -> Model {
        Model::build(snapshot, here, |_| None)
    }

    /// A model of files given by path and text. `reclass-config.yml`, `.gitignore` and
    /// `.gitmodules` count as they do on disk; `reclint.yml` is for the caller to read.
    pub fn from_texts<P: Into<Utf8PathBuf>, T: Into<String>>(
        project: Project,
        texts: impl IntoIterator<Item = (P, T)>,
    ) -> Result<Model> {
        let mut files = Texts::default();
        for (path, text) in texts {
            files.insert(path, text);
        }
        let snapshot = Snapshot::from_texts(&files, project)?;
        let root = snapshot.selection.root.clone();
        Ok(Model::new(snapshot, &root))
    }

    /// The model of a snapshot that was made from this one's, such as a revision. The files that
    /// they share are parsed only once.
    pub fn of_related(&self, snapshot: Snapshot) -> Model {
        let has_same_settings = Arc::ptr_eq(&snapshot.selection, &self.snapshot.selection);
        let mut known = foldhash::HashMap::default();
        if has_same_settings {
            for (id, source) in self.snapshot.iter() {
                known.insert(source.path.as_str(), self.shared(id));
            }
        }
        Model::build(snapshot, &self.setup.here, |source| {
            let file = known.get(source.path.as_str())?;
            Arc::ptr_eq(&file.source, source).then(|| Arc::clone(file))
        })
    }

    /// `reuse` gives the file for a source, if there is one already.
    fn build(
        snapshot: Snapshot,
        here: &Path,
        reuse: impl Fn(&Arc<SnapshotFile>) -> Option<Arc<File>> + Sync,
    ) -> Model {
        // The position of each file is to be its id.
        let snapshot = snapshot.without_gaps();
        let mut setup = Setup::new(&snapshot, here);
        let sources: Vec<&Arc<SnapshotFile>> = snapshot.iter().map(|(_, file)| file).collect();
        let files: Vec<Arc<File>> = sources
            .into_par_iter()
            .map_init(
                || FileBuilder::new(&snapshot.selection, &setup),
                |builder, source| reuse(source).unwrap_or_else(|| builder.build(source)),
            )
            .collect();
        setup.note_classes(&files);
        let mut model = Model {
            setup: Arc::new(setup),
            files,
            snapshot: Arc::new(snapshot),
            derived: Vec::new(),
            names: Arc::default(),
        };
        model.names = Arc::new(Names::of(&model));
        model
    }

    /// The model after these changes, in order. Ids hold, and untouched files are shared. An edited
    /// file keeps its role and its name; a moved or new one gets those that its path implies.
    pub fn apply(&self, changes: Vec<FileChange>) -> Model {
        let snapshot = Arc::new(self.snapshot.apply(changes));
        let mut builder = FileBuilder::new(&snapshot.selection, &self.setup);
        let mut files = self.files.clone();
        let mut names_differ = false;
        for (position, old) in self.files.iter().enumerate() {
            let id = FileId(position as u32);
            match snapshot.get(id) {
                None => names_differ |= self.snapshot.get(id).is_some(),
                Some(source) if Arc::ptr_eq(source, &old.source) => {}
                Some(source) if source.path == old.source.path => {
                    files[position] = Arc::new(old.with_source(source.clone()));
                }
                Some(source) => {
                    files[position] = builder.build(source);
                    names_differ = true;
                }
            }
        }
        for (id, source) in snapshot.iter() {
            if id.0 as usize >= files.len() {
                // A file that was created and deleted at once has an id too, which nobody knows.
                files.resize(id.0 as usize + 1, builder.build(source));
                names_differ = true;
            }
        }
        let mut model = Model {
            setup: self.setup.clone(),
            files,
            snapshot: snapshot.clone(),
            derived: self.derived.clone(),
            names: self.names.clone(),
        };
        if names_differ {
            // Derived nodes name their classes, so they must be derived again.
            model.derived.clear();
            model.names = Arc::new(Names::of(&model));
        }
        model
    }
}
