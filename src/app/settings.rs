//! The settings of one model: its `reclint.yml`, with the flags laid over it.

use std::path::Path;

use glob::Pattern;

use crate::base::error::Result;
use crate::config::{self, Globs, PROJECT_FILE, Project};
use crate::files;

/// The settings in a root's `reclint.yml`. `here` is the working folder.
pub(super) fn stored(root: &Path, here: &Path) -> Result<Project> {
    let path = root.join(PROJECT_FILE);
    let shown = files::relative(&path, here);
    let text = files::read_settings(&path, &shown)?;
    let mut project = config::read(&shown, &text, Project::read)?;
    for folder in project.rules.iter_mut().chain(&mut project.formulas) {
        *folder = files::slashed(&root.join(&*folder));
    }
    Ok(project)
}

/// The settings that hold for the model at `root`.
pub(super) fn in_force(root: &Path, here: &Path, flags: &Project) -> Result<Project> {
    let mut flags = flags.clone();
    flags.documents = documents_from_root(&flags.documents, root, here);
    Ok(stored(root, here)?.overlay(flags))
}

/// A glob on the command line may be written from the working folder or from the model's root, so
/// both readings count.
pub(super) fn documents_from_root(given: &Globs, root: &Path, here: &Path) -> Globs {
    let mut globs = given.patterns.clone();
    for glob in &given.patterns {
        if let Some(from_root) = rebase(glob, here, root)
            && from_root != *glob
        {
            globs.push(from_root);
        }
    }
    globs.retain(|glob| !leaves_root(glob));
    Globs::new(globs)
}

/// The glob that matches from `root` what `glob` matches from `here`.
pub(super) fn rebase(glob: &Pattern, here: &Path, root: &Path) -> Option<Pattern> {
    let here = Pattern::escape(&files::slashed(here));
    let root = Pattern::escape(&files::slashed(root));
    let absolute = files::normal(&Path::new(&here).join(glob.as_str()));
    let inside = absolute.strip_prefix(root).ok()?;
    Globs::parse_one(&files::slashed(inside)).ok()
}

pub(super) fn leaves_root(glob: &Pattern) -> bool {
    glob.as_str().starts_with('/') || glob.as_str().starts_with("../")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_root(glob: &str, here: &str) -> Vec<String> {
        let given = Globs::new(vec![Globs::parse_one(glob).unwrap()]);
        let globs = documents_from_root(&given, Path::new("/m[1]"), Path::new(here));
        globs.patterns.iter().map(Pattern::to_string).collect()
    }

    #[test]
    fn a_glob_for_documents_is_read_from_the_root_and_from_the_working_folder() {
        assert_eq!(from_root("*.json", "/m[1]"), ["*.json"]);
        assert_eq!(from_root("*.json", "/m[1]/docs"), ["*.json", "docs/*.json"]);
        assert_eq!(from_root("../*.json", "/m[1]/docs"), ["*.json"]);
        assert!(from_root("../*.json", "/m[1]").is_empty());
    }
}
