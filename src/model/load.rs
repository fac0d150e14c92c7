//! Puts a model together from the working tree.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use rayon::prelude::*;

use super::{File, Model, Owner, Ownership, Role, Setup};
use crate::base::data::Name;
use crate::base::error::{Error, Result};
use crate::config::{self, Layout, PROJECT_FILE, Project, RECLASS_FILE, Reclass};
use crate::files::walk::{Found, Listing, Target, Walk};
use crate::files::{self, Content, below, discover};
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::search::has_tag;

impl Model {
    /// `root` and the working folder `here` are canonical. Documents in `others`, the roots of
    /// models below this one, are left to those.
    pub fn load(root: &Path, here: &Path, project: Project, others: &[String]) -> Result<Model> {
        let shown = files::relative(&root.join(RECLASS_FILE), here);
        let text = files::read_settings(&root.join(RECLASS_FILE), &shown)?;
        let reclass = read_reclass(root, &shown, &text, &project)?;
        let layout = &reclass.layout;
        let walk =
            Walk { root, wanted: &|path| stem(path).is_some(), hidden: false, entries: 0.into() };
        let has_classes = project.mount.is_some() || discover::has_classes(root);
        let mut listing = Listing::default();
        if has_classes {
            let (classes, nodes) =
                rayon::join(|| walk.list(&layout.classes), || walk.list(&layout.nodes));
            listing = classes?;
            if project.mount.is_none() {
                listing.append(nodes?);
            }
            if !root.join(&layout.classes).is_dir() {
                listing.unlisted.push((
                    layout.classes.clone(),
                    "the folder of classes does not exist".to_owned(),
                ));
            }
        }
        let wanted = |path: &str| {
            project.documents.matches(path)
                && !others.iter().any(|other| below(path, other).is_some())
        };
        for base in project.documents.bases() {
            listing.append(
                Walk { root, wanted: &wanted, hidden: false, entries: 0.into() }.list(&base)?,
            );
        }
        let ownership = Arc::new(Ownership::new(root, &project, &listing));
        let (root, here, reclass) = (root.to_owned(), here.to_owned(), Arc::new(reclass));
        let setup = Setup {
            root,
            here,
            project,
            reclass,
            ownership,
            loops: listing.loops,
            filled: HashSet::default(),
            scratch: None,
        };
        let builder = Builder::new(setup, has_classes);
        let mut files =
            builder.files(listing.files.into_iter().map(|found| (found, None)).collect());
        for (path, cause) in listing.unlisted {
            let found = Found { path, target: Target::Direct, trouble: None };
            files.push(Arc::new(builder.file(
                found,
                Role::Obstacle(cause),
                Name::new(""),
                None,
                Some(Content::default()),
            )));
        }
        Ok(builder.finish(files))
    }
}

pub(super) fn read_reclass(
    root: &Path,
    shown: &str,
    text: &str,
    project: &Project,
) -> Result<Reclass> {
    let usual = discover::layout(root);
    let mut reclass = config::read(shown, text, |file| Reclass::read(file, &usual))?;
    // An absolute path is usually that of the Salt master, where this folder gets deployed.
    let local = |folder: String, usual: String| match Path::new(&folder).strip_prefix(root) {
        Ok(inside) => files::slashed(inside),
        Err(_) if folder.starts_with('/') && root.join(&usual).is_dir() => usual,
        Err(_) => folder,
    };
    let Layout { classes, nodes, kapitan } = reclass.layout;
    reclass.layout = match project.mount {
        Some(_) => Layout { classes: String::new(), nodes: ".git/none".to_owned(), kapitan },
        None => Layout {
            classes: local(classes, usual.classes),
            nodes: local(nodes, usual.nodes),
            kapitan,
        },
    };
    let Layout { classes, nodes, .. } = &reclass.layout;
    if project.mount.is_none()
        && (below(classes, nodes).is_some() || below(nodes, classes).is_some())
    {
        return Err(Error::Refused(format!(
            "{shown}: the folders of classes and of nodes overlap"
        )));
    }
    Ok(reclass)
}

fn stem(path: &str) -> Option<&str> {
    path.strip_suffix(".yml").or_else(|| path.strip_suffix(".yaml"))
}

pub(super) struct Builder {
    pub setup: Setup,
    root: Arc<Path>,
    syntax: Arc<Syntax>,
    has_classes: bool,
}

impl Builder {
    pub fn new(setup: Setup, has_classes: bool) -> Builder {
        Builder {
            root: setup.root.as_path().into(),
            syntax: Arc::new(setup.reclass.syntax.clone()),
            setup,
            has_classes,
        }
    }

    /// The role and the name that reclass gives to a path.
    pub fn identify(&self, path: &str, rank: usize) -> Option<(Role, String)> {
        let (reclass, stem) = (&self.setup.reclass, stem(path).filter(|_| self.has_classes)?);
        if let Some(rest) = below(stem, &reclass.layout.nodes).filter(|rest| !rest.is_empty()) {
            let composed = reclass.compose_node_name && !rest.starts_with('_');
            let name = if composed { rest } else { rest.rsplit('/').next().unwrap_or(rest) };
            return Some((Role::Node { rank }, name.replace('/', ".")));
        }
        let rest = below(stem, &reclass.layout.classes).filter(|rest| !rest.is_empty())?;
        let rest = match &self.setup.project.mount {
            Some(_) if path.starts_with('.') || [PROJECT_FILE, RECLASS_FILE].contains(&path) => {
                return None;
            }
            Some(_)
                if self
                    .setup
                    .project
                    .rules
                    .iter()
                    .any(|rules| self.setup.root.join(path).starts_with(rules)) =>
            {
                return None;
            }
            Some(mount) => files::join(mount, rest),
            None => rest.to_owned(),
        };
        Some((Role::Class, rest.strip_suffix("/init").unwrap_or(&rest).replace('/', ".")))
    }

    /// A file without content is read from the working tree when it is needed.
    pub fn files(&self, mut found: Vec<(Found, Option<Content>)>) -> Vec<Arc<File>> {
        if !self.setup.project.documents.is_empty() {
            let mut seen = HashSet::default();
            found.retain(|(found, _)| seen.insert(found.path.clone()));
        }
        // A listing has the files of one folder side by side, so one answer serves for many.
        let build =
            |last: &mut (String, Option<Owner>),
             (rank, (found, content)): (usize, (Found, Option<Content>))| {
                let folder = found.path.rsplit_once('/').map_or("", |(folder, _)| folder);
                if last.0 != folder {
                    *last = (folder.to_owned(), self.setup.ownership.of_folder(folder));
                }
                let owner = self.setup.ownership.of_file(&found.path, &found.target, last.1);
                let listed = self.setup.project.documents.matches(&found.path)
                    && ![PROJECT_FILE, RECLASS_FILE].contains(&&*found.path);
                let own =
                    self.identify(&found.path, rank).filter(|_| !(listed && has_tag(&found.path)));
                let (role, name) =
                    own.or_else(|| listed.then(|| (Role::Standalone, found.path.clone())))?;
                let mut file = self.file(found, role, Name::new(&name), owner, content);
                if listed && !file.is_standalone() && has_tag(file.text()) && file.is_broken() {
                    (file.role, file.name, file.parsed) =
                        (Role::Standalone, Name::new(&file.path), OnceLock::new());
                }
                Some(Arc::new(file))
            };
        found.into_par_iter().enumerate().map_init(Default::default, build).flatten().collect()
    }

    fn file(
        &self,
        found: Found,
        role: Role,
        name: Name,
        owner: Option<Owner>,
        content: Option<Content>,
    ) -> File {
        let content =
            content.or_else(|| found.trouble.as_ref().map(|trouble| Content::unreadable(trouble)));
        File {
            path: found.path,
            target: found.target,
            role,
            name,
            owner,
            syntax: self.syntax.clone(),
            root: self.root.clone(),
            content: content.map_or_else(OnceLock::new, OnceLock::from),
            parsed: OnceLock::new(),
            lines: OnceLock::new(),
        }
    }

    pub fn finish(mut self, mut files: Vec<Arc<File>>) -> Model {
        files.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
        for file in files.iter().filter(|file| file.is_class()) {
            for (at, _) in file.path.rmatch_indices('/') {
                if self.setup.filled.contains(&file.path[..at]) {
                    break;
                }
                self.setup.filled.insert(file.path[..at].to_owned());
            }
        }
        Model::new(Arc::new(self.setup), files)
    }
}
