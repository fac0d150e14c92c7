//! What the steps that edit lists of classes have in common.

use crate::analysis::index::{ClassMentions, ClassReferences};
use crate::base::data::Name;
use crate::base::key::{Captures, Key, Segment};
use crate::base::span::DocSpan;
use crate::change::plan::{Planner, read_only};
use crate::change::{Address, Operation};
use crate::rules::ClassPattern;

/// What a step does about one item of a list.
pub struct IncludeEdit {
    /// The index of the item that gives rise to it.
    pub index: usize,
    pub summary: String,
    pub operation: Operation,
}

/// Asks `edits_of` about every list that has one of these classes. The edits of a list are one
/// change, at the first of them. An item with an inline ignore gets none.
pub fn edit_each(
    planner: &mut Planner<'_>,
    wanted: &[Name],
    mut edits_of: impl FnMut(&Planner<'_>, &ClassMentions<'_>) -> Vec<IncludeEdit>,
) {
    let mut read_only_places = Vec::new();
    for mentions in planner.lookups().includes(planner.hierarchy()).mentions_of(wanted) {
        let mut edits = edits_of(planner, &mentions);
        let classes = mentions.classes;
        edits.retain(|edit| !planner.is_ignored(item_place(&classes, edit.index)));
        let Some(first) = edits.first() else { continue };
        let place = item_place(&classes, first.index);
        let key = &classes.list.key;

        if !planner.model()[classes.doc].is_writable() {
            read_only_places.push(place);
        } else if planner.applies_at(place, key, &Captures::default()) {
            for edit in edits {
                if matches!(edit.operation, Operation::InsertItems { .. }) {
                    planner.add(place, key, edit.summary, edit.operation);
                } else {
                    planner.rewrite(place, key, edit.summary, edit.operation);
                }
            }
        }
    }
    let what = "the includes stay as they are";
    read_only::warn_in_scope(planner, &read_only_places, &Captures::default(), what);
}

/// A wildcard of Kapitan brings a class in without naming it, so no edit of an item can stop that.
pub fn skip_wildcards(planner: &mut Planner<'_>, pattern: &ClassPattern) {
    let model = planner.model();
    if !model.syntax().has_class_wildcards {
        return;
    }
    for (doc, document) in planner.hierarchy().documents() {
        for include in
            document.includes.iter().filter(|include| !pattern.matches(include.name.as_str()))
        {
            let Some(matched) = model.wildcard_matches(include.name) else { continue };
            let Some(class) = matched.iter().find(|class| pattern.matches(class.as_str())) else {
                continue;
            };
            let place = DocSpan { doc, span: include.span };
            if planner.applies_at(place, &Key::default(), &Captures::default()) {
                let message = format!("the wildcard `{}` still includes `{class}`", include.name);
                planner.skip(place, &Key::default(), message);
            }
        }
    }
}

pub fn item_place(classes: &ClassReferences<'_>, index: usize) -> DocSpan {
    DocSpan { doc: classes.doc, span: classes.list.items[index].span }
}

pub fn item_address(classes: &ClassReferences<'_>, index: usize) -> Address {
    let key = classes.list.key.join(&[Segment::Index(index)]);
    Address { document: classes.doc.position(), key }
}
