//! Finds the comments `# reclint: ignore[ID]` whose id is that of no lint and no rule.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::catalogue;
use super::notice::Notice;
use crate::base::span::{Place, Span};
use crate::base::wording;
use crate::change::PathFilter;
use crate::model::Model;
use crate::rules::Catalogue;

/// The id of the rule that `mv` makes.
const MV: &str = "mv";

/// One notice for each id, at its first place in the writable files under `paths`.
pub(super) fn unknown(model: &Model, catalogue: &Catalogue, paths: PathFilter<'_>) -> Vec<Notice> {
    let known = catalogue::all_ids(catalogue);
    let mut places: BTreeMap<&str, Place> = BTreeMap::new();
    let files = model.ids(|file| file.is_writable() && paths.admits(file));
    let spans: Vec<Vec<Span>> = files.par_iter().map(|&id| model[id].ignored_ids()).collect();
    for (id, spans) in files.into_iter().zip(spans) {
        for span in spans {
            let ignored = span.of(model[id].text());
            if ignored != MV && !known.contains(&ignored) {
                places.entry(ignored).or_insert(Place { file: id, span });
            }
        }
    }

    let mut notices = Vec::new();
    for (id, place) in places {
        notices.push(Notice::UnknownIgnore {
            location: model.locate(place),
            id: id.to_owned(),
            meant: wording::closest(id, known.iter().copied()),
        });
    }
    notices
}
