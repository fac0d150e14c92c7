//! `replace-include`: gives the matching classes of each list their new names.

use foldhash::{HashMap, HashSet};

use super::class_lists::{self, IncludeEdit};
use super::renaming;
use crate::analysis::index::ClassMentions;
use crate::base::data::{Name, Value};
use crate::change::plan::Planner;
use crate::change::{Comments, Operation, class_matches};
use crate::rules::ReplaceInclude;

pub fn plan(planner: &mut Planner<'_>, step: &ReplaceInclude) {
    let old =
        class_matches::for_includes(planner.hierarchy(), planner.lookups(), &step.renaming.from);
    let new = old.iter().filter_map(|&class| renaming::of_include(&step.renaming, class));
    let wanted: Vec<Name> = old.iter().copied().chain(new).collect();
    class_lists::edit_each(planner, &wanted, |planner, found| replacements(planner, step, found));
    class_lists::skip_wildcards(planner, &step.renaming.from);
}

fn replacements(
    planner: &Planner<'_>,
    step: &ReplaceInclude,
    mentions: &ClassMentions<'_>,
) -> Vec<IncludeEdit> {
    let classes = &mentions.classes;
    let mut new_names = Vec::new();
    for (index, name) in mentions.iter() {
        let new = renaming::of_include(&step.renaming, name);
        new_names
            .push(new.filter(|_| !planner.is_ignored(class_lists::item_place(classes, index))));
    }
    let arriving: HashSet<Name> = new_names.iter().flatten().copied().collect();

    let mut first_mentions = HashMap::default();
    let mut edits = Vec::new();
    for ((index, old), new) in mentions.iter().zip(new_names) {
        let result = new.unwrap_or(old);
        // A class counts at its first mention, so a second one that the step would make is dropped.
        let first = *first_mentions.entry(result).or_insert(index);
        let is_repeated = arriving.contains(&result) && first < index;
        if new.is_none() && !is_repeated {
            continue;
        }

        let target = class_lists::item_address(classes, index);
        let operation = if is_repeated {
            let comments = Comments::GoTo(class_lists::item_address(classes, first).key);
            Operation::Remove { target, comments }
        } else {
            Operation::Set { target, value: Value::text(result.as_str()).into() }
        };
        let summary = format!("the include of `{old}` becomes `{result}`");
        edits.push(IncludeEdit { index, summary, operation });
    }
    edits
}
