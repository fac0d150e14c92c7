//! Chooses the faults of Airship sites that are reported.

use foldhash::HashSet;

use super::groups::FaultGroups;
use crate::base::data::Name;
use crate::base::fault::{Cause, Fault, SiteMistake};
use crate::base::span::{DocSpan, FileId};
use crate::change::PathFilter;
use crate::resolve::Hierarchy;

/// Any file of a site may be the reason that another document of it goes wrong. So most faults are
/// reported wherever they lie, and not only under `paths`.
pub fn add_faults<'h>(
    hierarchy: &'h Hierarchy,
    paths: PathFilter<'_>,
    groups: &mut FaultGroups<'h>,
) {
    let model = &hierarchy.model;
    let is_asked = |&file: &FileId| paths.admits(&model[file]);
    let sites: Vec<_> =
        hierarchy.airship_sites().iter().filter(|site| site.files.iter().any(is_asked)).collect();
    let names: HashSet<Name> = sites.iter().map(|site| site.name).collect();

    for view in hierarchy.views() {
        if !view.member.as_ref().is_some_and(|member| names.contains(&member.site.name)) {
            continue;
        }
        let has_asked_layer = view.docs().any(|doc| is_asked(&model.file_of(doc)));
        for fault in &view.faults {
            if has_asked_layer || !depends_only_on_layers(fault) {
                groups.add(Some(view), fault.clone());
            }
        }
    }

    let files: HashSet<FileId> =
        sites.iter().flat_map(|site| &site.files).copied().filter(is_asked).collect();
    for (doc, document) in hierarchy.documents() {
        if files.contains(&model.file_of(doc))
            && document.deckhand.is_none()
            && let Some(data) = &document.data
        {
            let span = data.entries().first().map_or(data.span, |first| first.key_span);
            groups.add(
                None,
                Fault::new(DocSpan { doc, span }, Cause::Site(SiteMistake::NotADocument)),
            );
        }
    }
}

fn depends_only_on_layers(fault: &Fault) -> bool {
    use SiteMistake::*;
    matches!(
        fault.cause,
        Cause::Site(
            NoData
                | NotAFlag(_)
                | UnknownField { .. }
                | UnknownStoragePolicy
                | NoActions
                | NoSelector
                | DeletesOtherKey { .. }
                | PatternUnmatched { .. }
        )
    )
}
