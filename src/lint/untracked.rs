//! The includes, parents and substitutions that work only because of a file that was not added to git.

use foldhash::{HashMap, HashSet};

use super::Findings;
use super::lints::airship::{bad_parent, source_not_found};
use super::lints::class_not_found;
use crate::analysis::index::path_uses;
use crate::base::span::{DocId, FileId, Place};
use crate::base::wording;
use crate::change::PathFilter;
use crate::model::deckhand::PathRole;
use crate::resolve::Hierarchy;

/// One finding for each file among `untracked` that a tracked file under `paths` needs.
pub fn add_untracked_includes(
    hierarchy: &Hierarchy,
    findings: &mut Findings,
    untracked: &[FileId],
    paths: PathFilter<'_>,
) {
    if untracked.is_empty() {
        return;
    }
    let model = &hierarchy.model;
    let lacking: HashSet<FileId> = untracked.iter().copied().collect();
    let is_committed = |own: &Place| !lacking.contains(&own.file) && paths.admits(&model[own.file]);
    let mut readers: HashMap<FileId, Place> = HashMap::default();
    for found in path_uses(hierarchy).iter().filter(|own| own.path.role == PathRole::Source) {
        let place = model.place(found.place());
        if is_committed(&place) {
            for &doc in &found.subjects.docs {
                readers.entry(model.file_of(doc)).or_insert(place);
            }
        }
    }

    let mut found = Vec::new();
    for &file in untracked {
        let includes_of = |doc: DocId| {
            hierarchy
                .containing(doc)
                .filter_map(move |view| Some(model.place(view.chain(doc).next()?)))
        };
        let include = model.documents(file).flat_map(includes_of).find(is_committed);
        let path = model.shown(file);
        let finding = match (include, readers.get(&file)) {
            (Some(place), _) if model[file].is_standalone() => {
                bad_parent::LINT.finding(place, format!("the commit lacks the parent in {path}"))
            }
            (Some(place), _) => {
                let message = format!("the commit lacks class `{}`", model[file].name);
                class_not_found::LINT.finding(place, message)
            }
            (None, Some(&place)) => source_not_found::LINT
                .finding(place, format!("the commit lacks the source in {path}")),
            (None, None) => continue,
        };
        found.push(finding.help(format!("run `git add {}`", wording::shell_word(&path))));
    }
    findings.diagnostics.extend(Findings::new(model, found, &[]).diagnostics);
}
