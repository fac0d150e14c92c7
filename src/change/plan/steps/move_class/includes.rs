//! Includes follow the classes that move. One that cannot blocks the move.

use super::cluster::RenamedClusters;
use super::computed::{ComputedItem, ComputedNeed};
use super::moves::ClassMoves;
use crate::analysis::index::{ClassMentions, ClassReferences, class_references_in, is_computed};
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::base::wording;
use crate::change::Operation;
use crate::change::plan::Planner;
use crate::change::plan::steps::class_lists::{item_address, item_place};
use crate::model::{Document, Model, absolute_name};

pub fn follow(planner: &Planner<'_>, clusters: &RenamedClusters, moves: &mut ClassMoves<'_>) {
    let (hierarchy, model) = (planner.hierarchy(), planner.model());
    let mut wanted = Vec::new();
    for &class in moves.new_names.keys() {
        wanted.push(class);
        for file in model.files_of_class(class) {
            wanted.extend(named_relatively(model, DocId::first(file)));
        }
    }
    let mut lists = Vec::new();
    // A class that nothing includes yet would break later.
    let lookups = planner.lookups();
    for index in [lookups.includes(hierarchy), lookups.unused_includes(hierarchy)] {
        lists.extend(index.mentions_of(&[&wanted, index.computed_names()].concat()));
    }

    for ClassMentions { classes, indexes } in &lists {
        for &index in indexes {
            let mut need = ComputedNeed::Nothing;
            if is_computed(&classes.list.items[index]) {
                need = ComputedItem { hierarchy, classes, index }.need(clusters, moves);
            }
            match need {
                ComputedNeed::Nothing => follow_item(model, classes, index, moves),
                ComputedNeed::NewText { name, reached } => {
                    rewrite_item(classes, index, name, &reached, moves);
                }
                ComputedNeed::Person { reached } => {
                    block_computed_name(model, classes, index, &reached, moves);
                }
            }
        }
    }
}

/// The classes that a document names from its own place.
fn named_relatively(model: &Model, doc: DocId) -> Vec<Name> {
    let mut names = Vec::new();
    for classes in class_references_in(model, doc) {
        for (index, &name) in classes.names.iter().enumerate() {
            if written_name(&classes, index).starts_with('.') {
                names.push(name);
            }
        }
    }
    names
}

fn follow_item(
    model: &Model,
    classes: &ClassReferences<'_>,
    index: usize,
    moves: &mut ClassMoves<'_>,
) {
    let document = &model[classes.doc];
    let old = classes.names[index];
    let new = moves.new_names.get(&old).copied().unwrap_or(old);
    // A relative name may have to change only because its own file moves.
    let moved = if new == old { document.name } else { old };
    if meaning_after_move(document, classes, index, moves) == new {
        // It can stay only because both files move.
        if new != old {
            moves.tie_skip(old, classes.doc);
        }
        return;
    }

    if let Some(owner) = document.owner {
        let owner = owner.describe();
        let message =
            format!("this include of `{old}` cannot follow it: the file is read-only ({owner})");
        moves.block(moved, item_place(classes, index), message);
        return;
    }
    rewrite_item(classes, index, new, &[moved], moves);
}

/// `moved` are the classes whose move asks for it.
fn rewrite_item(
    classes: &ClassReferences<'_>,
    index: usize,
    new: Name,
    moved: &[Name],
    moves: &mut ClassMoves<'_>,
) {
    let summary = format!("the include of `{}` becomes `{new}`", classes.names[index]);
    let value = Value::text(new.as_str()).into();
    let operation = Operation::Set { target: item_address(classes, index), value };
    moves.rewrite(moved, item_place(classes, index), Key::default(), summary, operation);
}

/// The class that an item would name if it were left as it is. A relative name changes its meaning
/// when the class that holds it moves.
fn meaning_after_move(
    document: &Document,
    classes: &ClassReferences<'_>,
    index: usize,
    moves: &ClassMoves<'_>,
) -> Name {
    let written = written_name(classes, index);
    let is_relative = written.starts_with('.') && !classes.list.stored && !document.is_standalone();
    match moves.new_names.get(&document.name) {
        Some(&new_holder) if is_relative && document.is_class() => {
            absolute_name(written, new_holder)
        }
        _ => classes.names[index],
    }
}

fn written_name<'m>(classes: &ClassReferences<'m>, index: usize) -> &'m str {
    classes.list.items[index].as_str().unwrap_or("")
}

fn block_computed_name(
    model: &Model,
    classes: &ClassReferences<'_>,
    index: usize,
    reached: &[Name],
    moves: &mut ClassMoves<'_>,
) {
    let Some(class) = reached.first() else { return };
    let written = wording::brief(written_name(classes, index));
    let mut message =
        format!("the computed name `{written}` reaches `{class}` and cannot follow it");
    if let Some(owner) = model[classes.doc].owner {
        message += &format!(", in a file that is read-only ({})", owner.describe());
    }
    moves.block_all(reached, item_place(classes, index), message);
}
