//! `add-include`: puts a class before the first or after the last match in each list that lacks it.

use super::class_lists::{self, IncludeEdit};
use crate::analysis::index::ClassReferences;
use crate::base::data::{Name, Value};
use crate::change::Operation;
use crate::change::plan::Planner;
use crate::rules::AddInclude;

pub fn plan(planner: &mut Planner<'_>, step: &AddInclude) {
    class_lists::edit_each(planner, |_, classes| addition(step, classes).into_iter().collect());
}

fn addition(step: &AddInclude, classes: &ClassReferences<'_>) -> Option<IncludeEdit> {
    let names = &classes.names;
    if names.iter().any(|name| name.as_str() == step.name) {
        return None;
    }

    let is_anchor = |name: &Name| step.anchor.matches(name.as_str());
    let anchor = if step.after {
        names.iter().rposition(is_anchor)?
    } else {
        names.iter().position(is_anchor)?
    };
    let new_index = if step.after { anchor + 1 } else { anchor };
    let side = if step.after { "after" } else { "before" };

    Some(IncludeEdit {
        index: anchor,
        summary: format!("`{}` is included {side} `{}`", step.name, names[anchor]),
        operation: Operation::InsertItems {
            before: class_lists::item_address(classes, new_index),
            items: Value::List(vec![Value::text(&step.name)]).into(),
        },
    })
}
