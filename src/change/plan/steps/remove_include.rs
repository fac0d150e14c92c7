//! `remove-include`: takes the matching classes out of each list.

use super::class_lists::{self, IncludeEdit};
use crate::analysis::index::ClassReferences;
use crate::change::plan::Planner;
use crate::change::{Comments, Operation};
use crate::rules::RemoveInclude;

pub fn plan(planner: &mut Planner<'_>, step: &RemoveInclude) {
    class_lists::edit_each(planner, |_, classes| removals(step, classes));
    class_lists::skip_wildcards(planner, &step.class);
}

fn removals(step: &RemoveInclude, classes: &ClassReferences<'_>) -> Vec<IncludeEdit> {
    let mut edits = Vec::new();
    for (index, name) in classes.names.iter().enumerate() {
        if step.class.matches(name.as_str()) {
            let target = class_lists::item_address(classes, index);
            edits.push(IncludeEdit {
                index,
                summary: format!("the include of `{name}` is removed"),
                operation: Operation::Remove { target, comments: Comments::Remove },
            });
        }
    }
    edits
}
