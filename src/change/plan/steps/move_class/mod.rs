//! `move-class`: moves files, and rewrites the includes that name them. If that renames a cluster,
//! its `cluster_name` follows too.
//!
//! A class that has moved without all of its includes breaks the model. So all is gathered in
//! `moves` first, where any obstacle blocks all that belongs with it.

mod cluster;
mod computed;
mod includes;
mod moves;
mod path;
mod wildcards;

use foldhash::HashMap;

use self::moves::ClassMoves;
use super::renaming;
use crate::base::data::Name;
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan};
use crate::change::plan::Planner;
use crate::change::{Operation, class_matches};
use crate::rules::{MoveClass, Renaming};

pub fn plan(planner: &mut Planner<'_>, step: &MoveClass) {
    let mut moves = ClassMoves::new(&step.renaming);
    move_files(planner, &mut moves);
    if moves.new_names.is_empty() {
        return;
    }
    let clusters = cluster::rename(planner, &mut moves);
    includes::follow(planner, &clusters, &mut moves);
    wildcards::block_changed_matches(planner.model(), &mut moves);
    block_mapped_classes(planner, &mut moves);

    let is_allowed = clusters.ask_for_acceptance(planner, &mut moves);
    if !is_allowed {
        moves.withdraw_changes();
    }
    clusters.warn(planner, &moves);
    warn_of_lone_cluster_class(planner, &step.renaming);
    moves.record(planner);
}

/// Whoever moves `cluster.oak` has most likely meant `cluster.oak.*`.
fn warn_of_lone_cluster_class(planner: &mut Planner<'_>, renaming: &Renaming) {
    let Renaming { from, to } = renaming;
    let is_cluster =
        |name: &str| name.strip_prefix("cluster.").is_some_and(|own| !own.contains('.'));
    if !is_cluster(&from.name) || !is_cluster(&to.name) || from.prefix {
        return;
    }
    planner.depend_on_whole_model();
    let start = format!("{from}.");
    if planner.model().class_names().any(|class| class.starts_with(&start)) {
        let message = format!(
            "only the class `{from}` moves; to rename the cluster, move `{from}.*` to `{to}.*`"
        );
        planner.warn(message, Vec::new());
    }
}

fn move_files(planner: &mut Planner<'_>, moves: &mut ClassMoves<'_>) {
    let model = planner.model();
    let mut arrivals: HashMap<Name, Name> = HashMap::default();
    for id in class_matches::covered_files(model, &moves.renaming.from) {
        let file = &model[id];
        let old = file.name;
        let Some(new) = renaming::of_file(moves.renaming, old) else { continue };
        let place = DocSpan::start_of(DocId::first(id));
        if !planner.covers(file.path().as_str()) {
            continue;
        }
        if file.is_writable() && file.is_broken() && !planner.is_ignored(place) {
            moves.block(old, place, format!("`{old}` cannot become `{new}`: it does not parse"));
            continue;
        }
        // A read-only class is not passed over: it cannot move, and so it blocks the others.
        if file.is_writable() && !planner.applies_at(place, &Key::default(), &Captures::default()) {
            moves.tie_skip(old, place.doc);
            continue;
        }

        moves.new_names.insert(old, new);
        let destination = match arrivals.insert(new, old) {
            Some(other) if other != old => {
                moves.tie_skip(other, place.doc);
                Err(format!("`{other}` would get that name too"))
            }
            _ => path::destination(planner, moves.renaming, file, new),
        };
        match destination {
            Ok(to) => {
                let summary = format!("the class `{old}` becomes `{new}`");
                moves.rewrite(&[old], place, Key::default(), summary, Operation::MoveFile { to });
            }
            Err(reason) => {
                moves.block(old, place, format!("`{old}` cannot become `{new}`: {reason}"));
            }
        }
    }
}

/// The settings of reclass are never edited.
fn block_mapped_classes(planner: &Planner<'_>, moves: &mut ClassMoves<'_>) {
    let model = planner.model();
    for class in model.reclass().mappings.iter().flat_map(|mapping| &mapping.classes) {
        let class = Name::new(class);
        if let Some(doc) = model.class(class).filter(|_| moves.new_names.contains_key(&class)) {
            let message =
                "`class_mappings` in reclass-config.yml names this class; change it there by hand";
            moves.block(class, DocSpan::start_of(doc), message.to_owned());
        }
    }
}
