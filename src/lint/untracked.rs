//! The includes that work only because of a file that was not added to git.

use foldhash::HashSet;

use super::Findings;
use super::lints::class_not_found::LINT;
use crate::base::span::{DocId, FileId};
use crate::base::wording;
use crate::change::PathFilter;
use crate::resolve::{Hierarchy, View};

/// One finding for each class among `untracked` that a tracked file under `paths` includes.
pub fn add_untracked_includes(
    hierarchy: &Hierarchy,
    findings: &mut Findings,
    untracked: &[FileId],
    paths: PathFilter<'_>,
) {
    let model = &hierarchy.model;
    let lacking: HashSet<FileId> = untracked.iter().copied().collect();
    let mut found = Vec::new();
    for &file in untracked {
        let class = DocId::first(file);
        let include_in = |view: &View| Some(model.place(view.chain(class).next()?));
        let mut includes = hierarchy.containing(class).filter_map(include_in);
        if let Some(place) =
            includes.find(|own| !lacking.contains(&own.file) && paths.admits(&model[own.file]))
        {
            let message = format!("the commit lacks class `{}`", model[file].name);
            let help = format!("run `git add {}`", wording::shell_word(&model.shown(file)));
            found.push(LINT.finding(place, message).help(help));
        }
    }
    findings.diagnostics.extend(Findings::new(model, found, &[]).diagnostics);
}
