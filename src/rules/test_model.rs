//! The model that the files of a rule's test make.

use camino::Utf8Path;

use super::{Rule, TestFile};
use crate::base::error::Result;
use crate::config::{self, PROJECT_FILE, Project};
use crate::files::Texts;
use crate::model::Model;

pub fn test_texts(files: &[TestFile]) -> Texts {
    let mut texts = Texts::default();
    for TestFile { path, text } in files {
        texts.insert(path, text);
    }
    texts
}

/// `texts` are the files of the test, as they are `before` or after its migration.
pub fn test_model(rule: &Rule, before: &[TestFile], texts: &Texts) -> Result<Model> {
    let settings = texts.get(PROJECT_FILE).unwrap_or_default();
    let mut project = config::read(PROJECT_FILE, settings, Project::read)?;
    project.select = vec![rule.id.to_string()];

    // Files that are no part of a model are there to be documents.
    let layout = texts.layout();
    for TestFile { path, .. } in before {
        let is_in = |folder: &str| Utf8Path::new(path).starts_with(folder);
        if path.starts_with('.') || is_in(&layout.classes) || is_in(&layout.nodes) {
            continue;
        }
        if let Ok(glob) = glob::Pattern::new(&glob::Pattern::escape(path)) {
            project.documents.patterns.push(glob);
        }
    }
    Model::from_texts(project, texts.clone())
}
