//! The one way to change a model.

use std::sync::Arc;

use camino::Utf8PathBuf;

use super::load::Builder;
use super::{Model, Setup};
use crate::base::data::Name;
use crate::base::error::{Error, Result};
use crate::base::span::FileId;
use crate::config::Project;

/// Paths are from the model's root.
#[derive(Clone, Debug)]
pub enum FileChange {
    Edit { file: FileId, text: String },
    Move { file: FileId, to: Utf8PathBuf },
}

impl Model {
    /// The model after these changes, in order. Ids hold, and untouched files are shared.
    pub fn apply(&self, changes: Vec<FileChange>) -> Model {
        let builder = Builder::new(Setup::clone(&self.setup), true);
        let mut model = self.clone();
        for change in changes {
            let (id, file) = match change {
                FileChange::Edit { file, text } => (file, model[file].trial(text)),
                FileChange::Move { file, to } => {
                    let name = builder.identify(to.as_str(), 0).map_or(to.to_string(), |it| it.1);
                    let text = model[file].text().to_owned();
                    (file, model[file].moved(to.into_string(), Name::new(&name), text))
                }
            };
            model = model.with([(id, Arc::new(file))]);
        }
        model
    }

    /// A model of files given by path and text. `reclass-config.yml`, `.gitignore` and
    /// `.gitmodules` count as they do on disk; `reclint.yml` is for the caller to read.
    pub fn from_texts<P: Into<Utf8PathBuf>, T: Into<String>>(
        project: Project,
        texts: impl IntoIterator<Item = (P, T)>,
    ) -> Result<Model> {
        let scratch = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
        let root = scratch.path().canonicalize().map_err(Error::io(scratch.path()))?;
        for (path, text) in texts {
            let path = root.join(path.into());
            std::fs::create_dir_all(path.parent().unwrap_or(&root)).map_err(Error::io(&path))?;
            std::fs::write(&path, text.into()).map_err(Error::io(&path))?;
        }
        let mut model = Model::load(&root, &root, project, &[])?;
        Arc::make_mut(&mut model.setup).scratch = Some(Arc::new(scratch));
        Ok(model)
    }
}
