//! From the paths on the command line to models with their settings, and running work on each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::ThreadPool;

use super::args::Global;
use super::console;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::wording;
use crate::config::{self, Globs, PROJECT_FILE, Project, RECLASS_FILE};
use crate::files::write::{JOURNAL, Lock};
use crate::files::{self, Snapshot, discover};
use crate::lint::LINTS;
use crate::model::Model;
use crate::resolve::Hierarchy;
use crate::rules::Catalogue;

pub struct Workspace {
    /// The working folder, canonical.
    pub here: PathBuf,
    pub targets: Vec<Target>,
    pub color: bool,
    pub with_history: bool,
    flags: Project,
    pool: ThreadPool,
    progress: ProgressBar,
}

pub struct Target {
    pub root: PathBuf,
    /// From the working folder.
    pub shown: String,
    /// The parts of the model that were asked for; empty for all of it.
    pub paths: Vec<String>,
    /// Models below a root that has only documents.
    others: Vec<String>,
}

pub fn flags(global: &Global) -> Project {
    Project {
        rules: global.rules.clone(),
        read_only: Globs(global.read_only.clone()),
        writable: Globs(global.writable.clone()),
        documents: Globs(global.documents.clone()),
        ignore_missing: global.ignore_missing.clone(),
        mount: global.mount.clone(),
        jobs: global.jobs.map(usize::from),
        color: global.color,
        ..Project::default()
    }
}

/// The settings in a root's `reclint.yml`.
pub fn stored(root: &Path, here: &Path) -> Result<Project> {
    let shown = files::relative(&root.join(PROJECT_FILE), here);
    let mut project = config::read(
        &shown,
        &files::read_settings(&root.join(PROJECT_FILE), &shown)?,
        Project::read,
    )?;
    project.rules = project.rules.iter().map(|folder| files::slashed(&root.join(folder))).collect();
    Ok(project)
}

pub fn catalogue(project: &Project, here: &Path) -> Result<Catalogue> {
    let lints: Vec<&str> = LINTS.iter().map(|lint| lint.id).collect();
    let catalogue = Catalogue::load(&project.rules, here, &lints)?;
    let rules: Vec<&str> = catalogue.rules.iter().map(|rule| rule.id.as_str()).collect();
    let all = [&lints[..], &rules].concat();
    let named = project
        .select
        .iter()
        .chain(&project.ignore)
        .chain(project.severities.iter().map(|entry| &entry.id))
        .map(|id| (id, &all, "lint or rule"));
    match named
        .chain(project.rule.iter().map(|id| (id, &rules, "rule")))
        .find(|(id, known, _)| !known.contains(&id.as_str()))
    {
        Some((id, known, what)) => Err(Error::Refused(format!(
            "there is no {what} `{id}`; {}",
            wording::suggest(id, known)
        ))),
        None => Ok(catalogue),
    }
}

impl Workspace {
    pub fn open(mut flags: Project, paths: &[PathBuf]) -> Result<Workspace> {
        let here = discover::working_folder()?;
        flags.rules = flags
            .rules
            .iter()
            .map(|folder| files::slashed(&files::normal(&here.join(folder))))
            .collect();
        let mut found: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for given in
            paths.iter().map(PathBuf::as_path).chain(paths.is_empty().then_some(Path::new(".")))
        {
            let path = discover::locate(given, &here)?;
            let roots = roots(&path, &here, &flags, paths.is_empty());
            if roots.is_empty() && discover::is_folder(&path) {
                return Err(Error::Refused(format!(
                    "{}: no reclass model here, above or below: there is no classes/, inventory/classes/, {RECLASS_FILE} or {PROJECT_FILE}. \
                     Use --mount NAME for a bare repo of classes, or --documents GLOB for other files.",
                    if paths.is_empty() { &here } else { given }.display()
                )));
            }
            roots.into_iter().for_each(|root| found.entry(root).or_default().push(path.clone()));
        }
        let all_roots: Vec<PathBuf> = found.keys().cloned().collect();
        let target = |(root, paths): (PathBuf, Vec<PathBuf>)| {
            let inside = |path: &PathBuf| {
                path.strip_prefix(&root)
                    .ok()
                    .map(files::slashed)
                    .filter(|path| !["", PROJECT_FILE, RECLASS_FILE].contains(&path.as_str()))
            };
            let shown = Some(files::relative(&root, &here))
                .filter(|shown| !shown.is_empty())
                .unwrap_or(".".to_owned());
            Target {
                paths: paths.iter().map(inside).collect::<Option<_>>().unwrap_or_default(),
                others: all_roots.iter().filter_map(inside).collect(),
                shown,
                root,
            }
        };
        let targets: Vec<Target> = found.into_iter().map(target).collect();
        let own = match &targets[..] {
            [only] => stored(&only.root, &here)?,
            _ => Project::default(),
        };
        let own = own.overlay(flags.clone());
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(own.jobs.unwrap_or(0).min(512))
            .stack_size(limits::STACK_BYTES)
            .build();
        let pool =
            pool.map_err(|error| Error::Refused(format!("cannot start threads: {error}")))?;
        let progress = if targets.len() > 1 {
            ProgressBar::new(targets.len() as u64)
        } else {
            ProgressBar::hidden()
        };
        progress.set_style(
            ProgressStyle::with_template("{bar:30} {pos}/{len} models")
                .unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        Ok(Workspace {
            color: console::wants_color(own.color),
            with_history: false,
            here,
            targets,
            flags,
            pool,
            progress,
        })
    }

    /// For the commands that work on one whole model.
    pub fn only(&self) -> Result<&Target> {
        match &self.targets[..] {
            [only] => Ok(only),
            all => {
                let roots: Vec<&str> = all.iter().map(|target| target.shown.as_str()).collect();
                Err(Error::Refused(format!(
                    "there are {} here ({}); choose one with -C",
                    wording::count(all.len(), "model"),
                    wording::some_of(&roots, 3)
                )))
            }
        }
    }

    pub fn project(&self, target: &Target) -> Result<Project> {
        let mut flags = self.flags.clone();
        // A glob for documents is written from the working folder or from the model's root.
        for glob in &self.flags.documents.0 {
            let full = files::normal(
                &Path::new(&glob::Pattern::escape(&files::slashed(&self.here))).join(glob.as_str()),
            );
            let inside =
                full.strip_prefix(glob::Pattern::escape(&files::slashed(&target.root))).ok();
            flags.documents.0.extend(
                inside
                    .and_then(|inside| Globs::parse_one(&files::slashed(inside)).ok())
                    .filter(|own| own != glob),
            );
        }
        flags
            .documents
            .0
            .retain(|glob| !glob.as_str().starts_with('/') && !glob.as_str().starts_with("../"));
        Ok(stored(&target.root, &self.here)?.overlay(flags))
    }

    pub fn load(&self, target: &Target, project: Project) -> Result<Model> {
        let snapshot = Snapshot::from_disk(&target.root, &self.here, project, &target.others)?;
        let model = Model::new(snapshot, &self.here);
        let asked = !self.flags.documents.is_empty() && self.targets.len() == 1;
        if asked && !model.iter().any(|(_, file)| file.is_standalone()) {
            let globs: Vec<&str> =
                self.flags.documents.0.iter().map(glob::Pattern::as_str).collect();
            let message = format!(
                "--documents {} matches no file under {}",
                globs.join(", "),
                target.root.display()
            );
            // For `diff` the files may be gone, and be in a revision.
            if model.file_count() == 0 && !self.with_history {
                return Err(Error::Refused(message));
            }
            self.tell(&format!("notice: {message}"));
        }
        Ok(model)
    }

    pub fn lock(&self, target: &Target) -> Result<Lock> {
        Lock::take(&target.root, |message| {
            self.tell(&format!("notice: {}: {message}", target.shown))
        })
    }

    /// What a reader of a model's results should know.
    pub fn notices(&self, hierarchy: &Hierarchy) -> Vec<String> {
        let setup = &hierarchy.model.setup;
        let cut_short = files::write::is_unfinished(&setup.root).then(|| format!("{} shows a write that is under way or was cut short; `reclint migrate` sets that right", setup.show(JOURNAL)));
        hierarchy
            .absent()
            .iter()
            .map(|layer| layer.notice(setup))
            .chain(hierarchy.model.snapshot().surroundings.loops.iter().map(|link| {
                format!(
                    "the link {} leads back to a folder above it, and is not followed",
                    setup.show(link)
                )
            }))
            .chain(cut_short)
            .map(|notice| format!("notice: {notice}"))
            .collect()
    }

    pub fn tell(&self, message: &str) {
        self.progress.suspend(|| console::tell(message));
    }

    pub fn ask(&self, text: &str) -> Option<String> {
        self.progress.suspend(|| console::ask(text))
    }

    pub fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Freeing the last model would only delay the exit.
    pub fn release(&self, hierarchy: Hierarchy) {
        if self.targets.len() == 1 {
            std::mem::forget(hierarchy);
        }
    }

    /// Results in the order of the targets. Only as many models as there are threads are in memory
    /// at once, and `work` runs outside the pool, where it may wait for a lock.
    pub fn each<T: Send>(&self, one_by_one: bool, work: impl Fn(&Target) -> T + Sync) -> Vec<T> {
        let next = AtomicUsize::new(0);
        let worker = || {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .map_while(|at| Some((at, self.targets.get(at)?)));
            turns
                .map(|(at, target)| (at, work(target)))
                .inspect(|_| self.progress.inc(1))
                .collect::<Vec<_>>()
        };
        let helpers = if one_by_one {
            0
        } else {
            self.pool.current_num_threads().min(self.targets.len()).saturating_sub(1)
        };
        let mut results = std::thread::scope(|scope| {
            let spawn = |_| {
                std::thread::Builder::new()
                    .stack_size(limits::STACK_BYTES)
                    .spawn_scoped(scope, worker)
                    .ok()
            };
            let threads: Vec<_> = (0..helpers).filter_map(spawn).collect();
            let mut results = worker();
            threads.into_iter().for_each(|thread| {
                results
                    .extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            });
            results
        });
        self.progress.finish_and_clear();
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// The model that a path is in, or those below it.
fn roots(path: &Path, here: &Path, flags: &Project, implied: bool) -> Vec<PathBuf> {
    let has_own_files = |root: &Path| {
        stored(root, here).map_or(true, |own| own.mount.is_some() || !own.documents.is_empty())
    };
    let is_model = |root: &Path| discover::has_classes(root) || has_own_files(root);
    let above = discover::upward(path).filter(|root| is_model(root));
    if flags.mount.is_some() {
        let marked = |folder: &&Path| {
            discover::is_repository_top(folder) || discover::is_file(&folder.join(PROJECT_FILE))
        };
        let own = discover::is_folder(path)
            && (implied || marked(&path) || !marked(&here) || !path.starts_with(here));
        let root = if own {
            Some(path)
        } else {
            path.ancestors().find(|folder| marked(folder) || *folder == here)
        };
        return root.map(Path::to_owned).into_iter().collect();
    }
    let holds_classes = |root: &Path| {
        discover::is_file(&root.join(RECLASS_FILE))
            || discover::is_folder(&root.join(discover::layout(root).nodes))
            || discover::holds_classes(&root.join(discover::layout(root).classes))
            || has_own_files(root)
    };
    let mut below = match &above {
        Some(root) if root == path || discover::is_in_hierarchy(root, path) => Vec::new(),
        _ => discover::downward(path, holds_classes),
    };
    match above {
        Some(root) if below.is_empty() => below.push(root),
        // Documents need no model: they get a root of their own, where their globs start.
        None if !flags.documents.is_empty() => {
            below.push(
                if path.starts_with(here)
                    && (discover::is_file(path) || !matches_within(path, flags))
                {
                    here
                } else {
                    path.ancestors().find(|folder| discover::is_folder(folder)).unwrap_or(path)
                }
                .to_owned(),
            )
        }
        _ => {}
    }
    below
}

/// Whether the globs for documents make sense from this folder.
fn matches_within(folder: &Path, flags: &Project) -> bool {
    flags.documents.bases().any(|base| discover::exists(&folder.join(base)))
}
