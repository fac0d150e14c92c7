//! Includes follow the classes that move. One that cannot blocks the move.

use super::NewClassNames;
use crate::analysis::index::{ClassReferences, class_references, unused_class_references};
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::wording;
use crate::change::Operation;
use crate::change::plan::Planner;
use crate::change::plan::steps::class_lists::{item_address, item_place};
use crate::model::salt::{PLACEHOLDER_OPEN, storage};
use crate::model::{Document, Filling, absolute_name, commodore, may_be};
use crate::resolve::{Hierarchy, View};
use crate::syntax::yaml::Node;
use crate::syntax::yaml::search::has_tag;

pub fn follow(planner: &mut Planner<'_>, new_names: &NewClassNames) {
    let hierarchy = planner.hierarchy();
    let old_names: Vec<Name> = new_names.keys().copied().collect();
    let mut lists = class_references(hierarchy);
    // A class that nothing includes yet would break later.
    lists.extend(unused_class_references(hierarchy));

    for classes in &lists {
        for (index, item) in classes.list.items.iter().enumerate() {
            if is_computed(item)
                && let Some(class) = first_reached(hierarchy, classes, index, &old_names)
            {
                block_computed_name(planner, classes, index, class);
            } else {
                follow_item(planner, classes, index, new_names);
            }
        }
    }
}

fn follow_item(
    planner: &mut Planner<'_>,
    classes: &ClassReferences<'_>,
    index: usize,
    new_names: &NewClassNames,
) {
    let document = &planner.model()[classes.doc];
    let old = classes.names[index];
    let new = new_names.get(&old).copied().unwrap_or(old);
    if meaning_after_move(document, classes, index, new_names) == new {
        return;
    }

    let place = item_place(classes, index);
    if let Some(owner) = document.owner {
        let owner = owner.describe();
        let message =
            format!("this include of `{old}` cannot follow it: the file is read-only ({owner})");
        planner.block(place, &Key::default(), message);
        return;
    }
    let summary = format!("the include of `{old}` becomes `{new}`");
    let value = Value::text(new.as_str()).into();
    let operation = Operation::Set { target: item_address(classes, index), value };
    planner.rewrite(place, &Key::default(), summary, operation);
}

/// The class that an item would name if it were left as it is. A relative name changes its meaning
/// when the class that holds it moves.
fn meaning_after_move(
    document: &Document,
    classes: &ClassReferences<'_>,
    index: usize,
    new_names: &NewClassNames,
) -> Name {
    let written = written_name(classes, index);
    let is_relative = written.starts_with('.') && !classes.list.stored && !document.is_standalone();
    match new_names.get(&document.name) {
        Some(&new_holder) if is_relative && document.is_class() => {
            absolute_name(written, new_holder)
        }
        _ => classes.names[index],
    }
}

fn written_name<'m>(classes: &ClassReferences<'m>, index: usize) -> &'m str {
    classes.list.items[index].as_str().unwrap_or("")
}

/// Whether a name holds a reference, a placeholder or a template tag.
fn is_computed(item: &Node) -> bool {
    let written = item.as_str().unwrap_or("");
    item.template().is_some() || written.contains(PLACEHOLDER_OPEN) || has_tag(written)
}

fn block_computed_name(
    planner: &mut Planner<'_>,
    classes: &ClassReferences<'_>,
    index: usize,
    class: Name,
) {
    let written = wording::brief(written_name(classes, index));
    let mut message =
        format!("the computed name `{written}` reaches `{class}` and cannot follow it");
    if let Some(owner) = planner.model()[classes.doc].owner {
        message += &format!(", in a file that is read-only ({})", owner.describe());
    }
    planner.block(item_place(classes, index), &Key::default(), message);
}

/// The first of the `moving` classes that a computed name may stand for, in any view that stands
/// for itself.
fn first_reached(
    hierarchy: &Hierarchy,
    classes: &ClassReferences<'_>,
    index: usize,
    moving: &[Name],
) -> Option<Name> {
    // Parts of these may still be open.
    let mut results = Vec::new();
    for view in hierarchy.containing(classes.doc).filter(|view| hierarchy.is_top(view)) {
        if classes.list.stored {
            results.extend(stored_results(hierarchy, view, classes, index));
        } else {
            results.push(included_result(view, classes, index).to_string());
        }
    }
    let template = classes.list.items[index].template();
    if template.is_some_and(|template| commodore::reads_facts(&hierarchy.model, template)) {
        results.push(classes.names[index].to_string());
    }
    results.sort();
    results.dedup();

    let syntax = hierarchy.model.syntax();
    let is_reached = |class: &Name| {
        results.iter().any(|result| may_be(result, syntax, class.as_str(), Filling::OnePart))
    };
    moving.iter().copied().find(is_reached)
}

/// What a computed name under `classes` comes to in a view.
fn included_result(view: &View, classes: &ClassReferences<'_>, index: usize) -> Name {
    let place = item_place(classes, index);
    match view.computed.iter().find(|computed| computed.include == place) {
        Some(computed) => computed.class,
        None => classes.names[index],
    }
}

/// What a computed name in a list for a Salt master may come to in a view.
fn stored_results(
    hierarchy: &Hierarchy,
    view: &View,
    classes: &ClassReferences<'_>,
    index: usize,
) -> Vec<String> {
    let model = &hierarchy.model;
    let mut resolver = hierarchy.resolver(view);
    let cluster = resolver.get(&storage::cluster_name_key());
    let key_in_data = &classes.list.key[model[classes.doc].base.len()..];
    let Some(resolved_list) = resolver.get(key_in_data) else { return Vec::new() };

    let mut results = Vec::new();
    for item in resolved_list.items().iter().filter_map(Value::scalar) {
        let result = item.to_string();
        // The view's list has the items of other layers too, which follow by themselves.
        if !may_be(classes.names[index].as_str(), model.syntax(), &result, Filling::AnyText) {
            continue;
        }
        match cluster.as_ref().and_then(Value::as_str) {
            Some(cluster) => results.push(storage::fill_in_cluster(&result, cluster)),
            None => results.push(result),
        }
    }
    results
}
