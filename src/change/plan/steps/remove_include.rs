//! `remove-include`: takes the matching classes out of each list.

use super::class_lists::{self, IncludeEdit};
use crate::analysis::index::ClassMentions;
use crate::change::plan::Planner;
use crate::change::{Comments, Operation, class_matches};
use crate::rules::RemoveInclude;

pub fn plan(planner: &mut Planner<'_>, step: &RemoveInclude) {
    let leaving = class_matches::for_includes(planner.hierarchy(), planner.lookups(), &step.class);
    class_lists::edit_each(planner, &leaving, |_, mentions| removals(mentions));
    class_lists::skip_wildcards(planner, &step.class);
}

fn removals(mentions: &ClassMentions<'_>) -> Vec<IncludeEdit> {
    let mut edits = Vec::new();
    for (index, name) in mentions.iter() {
        let target = class_lists::item_address(&mentions.classes, index);
        edits.push(IncludeEdit {
            index,
            summary: format!("the include of `{name}` is removed"),
            operation: Operation::Remove { target, comments: Comments::Remove },
        });
    }
    edits
}
