//! Finds the globs of the settings and the flags that match nothing.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use glob::Pattern;

use super::notice::Notice;
use super::settings;
use super::similar_glob::meant_glob;
use crate::base::lookalike;
use crate::base::span::DocId;
use crate::config::{Globs, PROJECT_FILE, Project};
use crate::files::{self, discover};
use crate::model::{File, Model, outline};

/// A field of `reclint.yml`, and the flag of the same name. It is displayed as that name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GlobSetting {
    ReadOnly,
    Writable,
    Documents,
}

/// It is displayed as the message that says so.
#[derive(Clone, PartialEq, Eq)]
pub struct UnmatchedGlob {
    pub setting: GlobSetting,
    pub glob: String,
    /// The file that has it, from the working folder. `None` for a flag.
    pub file: Option<String>,
    /// A glob that does match.
    pub meant: Option<String>,
}

/// A flag holds for all models of a run, so it is enough that it matches in one.
#[derive(Default)]
pub(super) struct GlobWatch(Mutex<WatchedGlobs>);

#[derive(Default)]
struct WatchedGlobs {
    /// The flags that have matched in no model so far. `None` before the first model.
    flags: Option<Vec<UnmatchedGlob>>,
    stored: Vec<UnmatchedGlob>,
}

impl GlobSetting {
    const ALL: [GlobSetting; 3] =
        [GlobSetting::ReadOnly, GlobSetting::Writable, GlobSetting::Documents];

    fn of(self, project: &Project) -> &[Pattern] {
        match self {
            GlobSetting::ReadOnly => &project.read_only.patterns,
            GlobSetting::Writable => &project.writable.patterns,
            GlobSetting::Documents => &project.documents.patterns,
        }
    }
}

impl fmt::Display for GlobSetting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            GlobSetting::ReadOnly => "read-only",
            GlobSetting::Writable => "writable",
            GlobSetting::Documents => "documents",
        })
    }
}

impl fmt::Display for UnmatchedGlob {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let UnmatchedGlob { setting, glob, file, meant } = self;
        match file {
            Some(file) => write!(out, "{file}: `{glob}` in `{setting}` matches no file")?,
            None => write!(out, "--{setting} {glob} matches no file")?,
        }
        out.write_str(&lookalike::remark(glob))?;
        match meant {
            Some(meant) => write!(out, "; did you mean `{meant}`?"),
            None if glob.contains('{') && glob.contains(',') => {
                out.write_str("; a glob has no `{a,b}`, so give one for each choice")
            }
            None => out.write_str("; globs start at the model's root"),
        }
    }
}

impl GlobWatch {
    /// `stored` are the model's own settings, without the flags.
    pub fn look_at(&self, model: &Model, stored: &Project, flags: &Project) {
        let of_file = unmatched(model, stored, Some(&model.setup.show(PROJECT_FILE)));
        let of_flags = unmatched(model, flags, None);

        let mut watched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for glob in of_file {
            if !watched.stored.contains(&glob) {
                watched.stored.push(glob);
            }
        }
        let Some(so_far) = &mut watched.flags else {
            watched.flags = Some(of_flags);
            return;
        };
        so_far.retain_mut(|old| {
            let is_same = |new: &&UnmatchedGlob| new.setting == old.setting && new.glob == old.glob;
            let Some(new) = of_flags.iter().find(is_same) else { return false };
            // The result must not depend on which model came first.
            old.meant = old.meant.take().max(new.meant.clone());
            true
        });
    }

    /// About all models that were looked at since the last call.
    pub fn take_notices(&self) -> Vec<Notice> {
        let mut watched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let WatchedGlobs { flags, mut stored } = std::mem::take(&mut *watched);
        stored.sort_by(|one, other| one.file.cmp(&other.file));
        flags.into_iter().flatten().chain(stored).map(Notice::UnmatchedGlob).collect()
    }
}

/// `file` is where the settings stand, unless they are flags.
pub(super) fn unmatched(
    model: &Model,
    project: &Project,
    file: Option<&str>,
) -> Vec<UnmatchedGlob> {
    let setup = &model.setup;
    let mut found = Vec::new();
    for setting in GlobSetting::ALL {
        for glob in setting.of(project) {
            let mut readings = Globs::new(vec![glob.clone()]);
            if setting == GlobSetting::Documents && file.is_none() {
                readings = settings::documents_from_root(&readings, &setup.root, &setup.here);
            }
            let counts = |own: &File| setting != GlobSetting::Documents || own.is_standalone();
            let matches = |own: &File| counts(own) && readings.matches(own.path().as_str());
            if model.iter().any(|(_, own)| matches(own)) || is_for_absent_layer(model, &readings) {
                continue;
            }
            let meant = meant_glob(model, setting, glob);
            let file = file.map(str::to_owned);
            found.push(UnmatchedGlob { setting, glob: glob.to_string(), file, meant });
        }
    }
    found
}

/// Whether the globs are for a submodule, a link or a folder of classes that is not filled in here.
fn is_for_absent_layer(model: &Model, globs: &Globs) -> bool {
    let setup = &model.setup;
    let surroundings = &model.snapshot().surroundings;
    let classes = &setup.reclass.layout.classes;
    for folder in surroundings.submodules.iter().chain(&surroundings.dangling) {
        let reaches_in = globs.bases().any(|base| files::below(&base, folder.as_str()).is_some());
        if !setup.has_classes_in(folder) && (reaches_in || globs.matches(folder.as_str())) {
            return true;
        }
    }
    for base in globs.bases() {
        if files::below(&base, classes).is_some_and(|inside| !inside.is_empty())
            && discover::is_empty_folder(&setup.root.join(&base))
        {
            return true;
        }
    }

    let mut unknown = model.ids(|file| !file.is_standalone()).into_iter().flat_map(|file| {
        let names = outline::included_names(model, DocId::first(file));
        names.into_iter().filter(|name| model.class(*name).is_none())
    });
    unknown.any(|class| setup.class_paths(class).iter().any(|path| globs.matches(path)))
}
