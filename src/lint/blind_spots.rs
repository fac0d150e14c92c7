//! What the lints that are switched on could not look at.

use super::lints::{
    malformed_reference, redundant_override, ref_not_found, unread_key, unresolved_reference,
    unused_class, unused_param,
};
use crate::change::PathFilter;
use crate::readers::{CodeReaders, ReaderGap};
use crate::resolve::{Hierarchy, View};

pub enum BlindSpot {
    /// No node has any of the classes that were checked, so nothing shows if a reference resolves.
    NoNodes,
    /// A lint has passed over so many files, since views that have them lack a layer.
    BesideAbsentLayer { lint: &'static str, files: usize },
    /// A lint has taken no account of what an absent layer includes.
    IncludesOfAbsentLayer { lint: &'static str },
    /// A lint knows only the usual marks of a reference, and the settings name others.
    OtherMarks { lint: &'static str },
    /// Kapitan's refs are in this folder, which git ignores and which is not here.
    Refs(String),
    /// A lint needs the states of formulas, and none are in sight.
    NoFormulas { lint: &'static str },
    /// A lint has taken no account of this code.
    Readers(ReaderGap),
}

pub(super) fn find(
    hierarchy: &Hierarchy,
    paths: PathFilter<'_>,
    readers: Option<&CodeReaders<'_>>,
) -> Vec<BlindSpot> {
    let model = &hierarchy.model;
    let checked =
        model.ids(|file| file.is_writable() && !file.is_standalone() && paths.admits(file));
    let views_of = |file| hierarchy.view_ids_of_file(file).iter().map(|&id| &hierarchy[id]);
    let mut spots = Vec::new();
    if checked.is_empty() {
        return spots;
    }

    let has_node = checked.iter().any(|&file| views_of(file).any(View::is_node));
    if unresolved_reference::LINT.runs_in(model) && !has_node {
        spots.push(BlindSpot::NoNodes);
    }
    if malformed_reference::LINT.runs_in(model) && !model.syntax().has_usual_marks() {
        spots.push(BlindSpot::OtherMarks { lint: malformed_reference::LINT.id });
    }
    if ref_not_found::LINT.runs_in(model)
        && let Some(folder) = ref_not_found::folder_out_of_sight(model)
    {
        spots.push(BlindSpot::Refs(model.setup.show(folder)));
    }
    for lint in [&unused_param::LINT, &redundant_override::LINT] {
        if !lint.runs_in(model) {
            continue;
        }
        let lacks_layer = |file: &&_| views_of(**file).any(|view| !view.absent.is_empty());
        let files = checked.iter().filter(lacks_layer).count();
        if files > 0 {
            spots.push(BlindSpot::BesideAbsentLayer { lint: lint.id, files });
        }
    }
    if unused_class::LINT.runs_in(model) && !hierarchy.absent().is_empty() {
        spots.push(BlindSpot::IncludesOfAbsentLayer { lint: unused_class::LINT.id });
    }
    spots.extend(readers.map(of_code).unwrap_or_default());
    spots
}

fn of_code(readers: &CodeReaders<'_>) -> Vec<BlindSpot> {
    let model = &readers.hierarchy.model;
    let has_formulas = !readers.formulas.folders.is_empty();
    let mut spots = Vec::new();
    if unread_key::LINT.runs_in(model) && !has_formulas {
        spots.push(BlindSpot::NoFormulas { lint: unread_key::LINT.id });
    }
    let mut gaps = readers.project.gaps.clone();
    gaps.extend(readers.unsure_formulas());
    if has_formulas || (unused_param::LINT.runs_in(model) && model.has_formulas()) {
        gaps.extend(readers.other_formulas());
    }
    spots.extend(gaps.into_iter().map(BlindSpot::Readers));
    spots
}
