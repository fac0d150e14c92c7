//! A model as it was at a git revision. Files that have not changed are shared with the working tree.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::load::{Builder, read_reclass};
use super::{File, Model, Role, Setup};
use crate::base::error::Result;
use crate::config::{RECLASS_FILE, Reclass};
use crate::files::git::{Blob, Pin, Tree};
use crate::files::walk::{Found, Target};
use crate::files::{self, Content, below, discover};

impl Model {
    /// Also returns the submodules that could not be read. Those, and all that git does not hold,
    /// come from `self`, the working tree.
    pub fn at_revision(
        &self,
        revision: &str,
        beside_working_tree: bool,
    ) -> Result<(Model, Vec<Pin>)> {
        let own = &self.setup;
        // What the working tree lacks cannot be compared with it.
        let mut left_out = own.ownership.submodules().to_vec();
        left_out.retain(|folder| beside_working_tree && !own.has_classes_in(folder));
        let tree = Tree::read(&own.root, revision, &left_out)?;
        let setup = Setup {
            reclass: self.settings_in(&tree, revision)?,
            filled: HashSet::default(),
            ..Setup::clone(own)
        };
        let builder =
            Builder::new(setup, own.project.mount.is_some() || discover::has_classes(&own.root));

        let hidden = |path: &str| {
            path.rsplit('/').skip(1).any(|folder| folder.starts_with('.') || folder == "CVS")
        };
        let wanted = |path: &str| {
            own.project.documents.matches(path)
                || (builder.identify(path, 0).is_some() && !hidden(path))
        };
        let (paths, blobs): (Vec<&str>, Vec<&Blob>) =
            tree.files().filter(|(path, _)| wanted(path)).unzip();
        let mut contents: HashMap<&str, Content> =
            paths.iter().copied().zip(tree.contents(&blobs)?).collect();
        let found =
            |path: &str, target: Target| Found { path: path.to_owned(), target, trouble: None };
        let (mut files, mut differing, beyond_git) =
            (Vec::new(), Vec::new(), self.beyond_git(&tree));
        for file in &self.files {
            let content = match contents.remove(file.path.as_str()) {
                Some(content) => {
                    Some(content).filter(|own| own.flaw.is_some() || own.text != file.text())
                }
                None if beyond_git(file) => None,
                None => continue,
            };
            match content {
                None if Arc::ptr_eq(&own.reclass, &builder.setup.reclass) => {
                    files.push(file.clone())
                }
                content => differing.push((found(&file.path, file.target.clone()), content)),
            }
        }
        let deleted = paths.into_iter().filter_map(|path| contents.remove_entry(path));
        differing
            .extend(deleted.map(|(path, content)| (found(path, Target::Direct), Some(content))));

        // Git does not know the order of a folder, which queries show, so nodes keep the one they have now.
        let roles: HashMap<&str, &Role> =
            self.iter().map(|(_, file)| (file.path.as_str(), &file.role)).collect();
        for mut file in builder.files(differing) {
            if let (Some(&role @ Role::Node { .. }), Some(file)) =
                (roles.get(file.path.as_str()), Arc::get_mut(&mut file))
            {
                file.role = role.clone();
            }
            files.push(file);
        }
        Ok((builder.finish(files), tree.unavailable.clone()))
    }

    fn settings_in(&self, tree: &Tree, revision: &str) -> Result<Arc<Reclass>> {
        let own = &self.setup;
        let blobs: Vec<&Blob> =
            tree.files().filter(|(path, _)| *path == RECLASS_FILE).map(|(_, blob)| blob).collect();
        let text = tree.contents(&blobs)?.pop().unwrap_or_default().text;
        let untracked = blobs.is_empty() && own.ownership.is_ignored(RECLASS_FILE);
        if untracked || text == files::read_settings(&own.root.join(RECLASS_FILE), RECLASS_FILE)? {
            return Ok(own.reclass.clone());
        }
        read_reclass(&own.root, &format!("{revision}:{RECLASS_FILE}"), &text, &own.project)
            .map(Arc::new)
    }

    /// Tells files that no revision has from those that are merely new.
    fn beyond_git(&self, tree: &Tree) -> impl Fn(&File) -> bool {
        let own = &self.setup;
        let declared = discover::submodules_around(&own.root);
        let is_clone = |folder: &&String| {
            !declared.contains(&own.root.join(folder))
                && !tree.files().any(|(path, _)| below(path, folder).is_some())
        };
        let clones = own.ownership.submodules().iter().filter(is_clone);
        let folders: Vec<String> = clones
            .chain(&tree.outward)
            .chain(tree.unavailable.iter().map(|pin| &pin.folder))
            .cloned()
            .collect();
        move |file| {
            file.target == Target::Outside
                || folders.iter().any(|folder| below(&file.path, folder).is_some())
                || own.ownership.is_ignored(&file.path)
        }
    }
}
