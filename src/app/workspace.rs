//! The `App`: the models that a run was given, and the means to load, lock and work on each.

use std::path::{Path, PathBuf};

use rayon::ThreadPool;

use super::globs::{self, GlobWatch};
use super::notice::{self, Notice, Observer};
use super::target::{self, FoundTargets, PathWatch, RequestedPaths, TargetModel};
use super::{settings, threads, unseen};
use crate::base::error::{Error, Result};
use crate::base::wording;
use crate::config::{OMEGACONF, Project};
use crate::files::write::{self, Lock, LockEvent};
use crate::files::{self, Snapshot, discover};
use crate::model::Model;
use crate::model::kapitan::omegaconf;
use crate::resolve::{Hierarchy, Scope};

pub struct App<'a> {
    /// The working folder, canonical.
    here: PathBuf,
    targets: Vec<TargetModel>,
    flags: Project,
    run_settings: Project,
    globs: GlobWatch,
    paths: PathWatch,
    is_hook: bool,
    has_only_staged_paths: bool,
    pool: ThreadPool,
    observer: &'a dyn Observer,
}

/// What a job on several models has for one of them. A failure does not stop the others.
pub type ModelResult<Report> = std::result::Result<Completed<Report>, FailedModel>;

pub struct Completed<Report> {
    pub report: Report,
    pub notices: Vec<Notice>,
}

pub struct FailedModel {
    /// From the working folder.
    pub root: String,
    pub error: Error,
}

#[derive(Clone, Copy)]
pub(super) enum Schedule {
    /// As many models at once as there are threads.
    Parallel,
    OneByOne,
}

impl<'a> App<'a> {
    /// Finds the models that `paths` mean, or else those of the working folder. `flags` are laid
    /// over the settings of each.
    pub fn open(
        mut flags: Project,
        paths: RequestedPaths<'_>,
        observer: &'a dyn Observer,
    ) -> Result<App<'a>> {
        let here = discover::working_folder()?;
        for folder in flags.rules.iter_mut().chain(&mut flags.formulas) {
            *folder = files::absolute(folder, &here);
        }
        let has_only_staged_paths = paths.hook.is_some() && paths.given.is_empty();
        let is_hook = paths.hook.is_some();
        let FoundTargets { targets, paths } = target::find(paths, &here, &flags)?;

        let stored = match &targets[..] {
            [only] => settings::stored(&only.root, &here)?,
            _ => Project::default(),
        };
        let run_settings = stored.overlay(flags.clone());
        let pool = threads::pool(run_settings.jobs.unwrap_or(0))?;
        let globs = GlobWatch::default();
        Ok(App {
            here,
            targets,
            flags,
            run_settings,
            globs,
            paths,
            is_hook,
            has_only_staged_paths,
            pool,
            observer,
        })
    }

    /// For what concerns the whole run, such as colour. A `reclint.yml` has a say in these only if
    /// its model is the only one.
    pub fn run_settings(&self) -> &Project {
        &self.run_settings
    }

    /// Runs `work` so that its parallel parts keep to the number of threads that was asked for.
    pub fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// For the jobs that have no verdict, and so tell what is out of sight before their result.
    pub(super) fn open_hierarchy(&self, model: Model, scope: Scope) -> Hierarchy {
        let hierarchy = Hierarchy::without_stand_ins(model, scope);
        for part in unseen::in_model(&hierarchy) {
            self.tell(&Notice::Unseen(part));
        }
        for notice in notice::about_model(&hierarchy) {
            self.tell(&notice);
        }
        hierarchy
    }

    pub(super) fn here(&self) -> &Path {
        &self.here
    }

    pub(super) fn is_hook(&self) -> bool {
        self.is_hook
    }

    pub(super) fn has_one_model(&self) -> bool {
        self.targets.len() == 1
    }

    pub(super) fn tell(&self, notice: &Notice) {
        self.observer.notice(notice);
    }

    /// Results in the order of the roots, without the models for which `work` gives `None`. The
    /// failure of an only model is that of the run.
    ///
    /// `work` runs outside the pool, where it may wait for a lock.
    pub(super) fn each_model<Report: Send>(
        &self,
        schedule: Schedule,
        work: impl Fn(&TargetModel) -> Result<Option<Completed<Report>>> + Sync,
    ) -> Result<Vec<ModelResult<Report>>> {
        let at_once = match schedule {
            Schedule::Parallel => self.pool.current_num_threads(),
            Schedule::OneByOne => 1,
        };
        self.observer.begin(self.targets.len());
        let outcomes = threads::map_in_order(&self.targets, at_once, |target| {
            let outcome = work(target);
            self.observer.model_done();
            outcome
        });
        self.observer.end();

        let mut results = Vec::new();
        for (target, outcome) in self.targets.iter().zip(outcomes) {
            match outcome {
                Ok(None) => {}
                Ok(Some(completed)) => results.push(Ok(completed)),
                Err(error) if self.has_one_model() => return Err(error),
                Err(error) => results.push(Err(FailedModel { root: target.shown.clone(), error })),
            }
        }
        if results.is_empty() && self.has_only_staged_paths {
            self.tell(&Notice::NothingStaged);
        }
        self.tell_unmatched();
        Ok(results)
    }

    pub(super) fn settings(&self, target: &TargetModel) -> Result<Project> {
        settings::in_force(&target.root, &self.here, &self.flags)
    }

    /// Waits for any other run, and then deals with the write of one that was killed.
    pub(super) fn lock(&self, target: &TargetModel) -> Result<Lock> {
        let lock = self.wait_for_lock(target)?;
        if let Some(event) = self.in_pool(|| lock.settle())? {
            self.tell(&Notice::Lock { root: target.shown.clone(), event });
        }
        Ok(lock)
    }

    /// For a dry run, which stops at any journal that would stop the real one.
    pub(super) fn check_journal(&self, target: &TargetModel) -> Result<()> {
        if write::unfinished(&target.root).is_none() {
            return Ok(());
        }
        match self.wait_for_lock(target)?.interrupted_write()? {
            Some(write) => write.check_needs_no_person(&target.root),
            None => Ok(()),
        }
    }

    fn wait_for_lock(&self, target: &TargetModel) -> Result<Lock> {
        Lock::take(&target.root, &target.shown, || {
            self.tell(&Notice::Lock { root: target.shown.clone(), event: LockEvent::Waiting });
        })
    }

    pub(super) fn load(&self, target: &TargetModel, project: Project) -> Result<Model> {
        let model = self.read(target, project)?;
        // Among several models, it is no surprise that some have no documents.
        if model.file_count() == 0 && self.has_one_model() {
            let documents =
                Project { documents: self.flags.documents.clone(), ..Project::default() };
            if let Some(glob) = globs::unmatched(&model, &documents, None).first() {
                return Err(Error::Refused(glob.to_string()));
            }
        }
        self.watch(target, &model)?;
        Ok(model)
    }

    /// For the jobs that look at one whole model. It may have no files, which for `diff` may all be
    /// in a revision.
    pub(super) fn load_only_model(&self) -> Result<Model> {
        let target = self.only_target()?;
        let model = self.read(target, self.settings(target)?)?;
        self.watch(target, &model)?;
        self.tell_unmatched();
        Ok(model)
    }

    /// The same model once more, with further flags.
    pub(super) fn load_only_model_with(&self, flags: Project) -> Result<Model> {
        let target = self.only_target()?;
        self.read(target, self.settings(target)?.overlay(flags))
    }

    fn only_target(&self) -> Result<&TargetModel> {
        let [target] = &self.targets[..] else {
            let roots: Vec<&str> = self.targets.iter().map(|own| own.shown.as_str()).collect();
            return Err(Error::Refused(format!(
                "there are {} here ({}); choose one with -C",
                wording::count(roots.len(), "model"),
                wording::some_of(&roots, 3)
            )));
        };
        Ok(target)
    }

    /// A model with no file under the given paths is left out of the report, unless it was asked
    /// for alone and as a whole.
    pub(super) fn is_left_out(&self, target: &TargetModel, model: &Model) -> bool {
        if target.filter().admits_all() && self.has_one_model() {
            return false;
        }
        !model.iter().any(|(_, file)| target.filter().admits(file))
    }

    /// Frees a hierarchy, unless that would only delay the exit.
    pub(super) fn release(&self, hierarchy: Hierarchy) {
        if self.has_one_model() {
            std::mem::forget(hierarchy);
        }
    }

    fn read(&self, target: &TargetModel, project: Project) -> Result<Model> {
        let snapshot =
            Snapshot::from_disk(&target.root, &self.here, project, &target.nested_roots)?;
        let model = Model::new(snapshot, &self.here);
        match omegaconf::find_sign(&model) {
            Some(place) => Err(Error::Refused(format!(
                "{}: by its references, {OMEGACONF}. If it is for reclass after all, say so with --dialect kapicorp",
                model.locate(place)
            ))),
            None => Ok(model),
        }
    }

    /// Notes which globs and paths match in a model.
    fn watch(&self, target: &TargetModel, model: &Model) -> Result<()> {
        self.globs.look_at(model, &settings::stored(&target.root, &self.here)?, &self.flags);
        self.paths.look_at(model);
        Ok(())
    }

    fn tell_unmatched(&self) {
        for notice in self.globs.take_notices().into_iter().chain(self.paths.take_notice()) {
            self.tell(&notice);
        }
    }
}
