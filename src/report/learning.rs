//! What `learn` says beside the rule that it prints.

use super::{Gate, OutputOptions, notices, unseen};
use crate::app::{LearntEdit, SecretSources};
use crate::base::wording::{count, some_of};
use crate::learn::{LearntRule, Omission};

const FILES_NAMED: usize = 3;

/// The lines for standard error. They are not yet escaped.
pub fn lines(edit: &LearntEdit, options: OutputOptions) -> Vec<String> {
    let gate = Gate::new(SecretSources::of_states(&edit.old, &edit.new), options);
    let omissions = &edit.learnt.omissions;
    let mut lines = Vec::new();
    for Omission { location, what, reason } in omissions {
        lines.push(format!("not expressed: {location}: {what}; {}", gate.message(reason)));
    }
    let Some(rule) = &edit.learnt.rule else {
        lines.push(
            "No rule is printed, since no part of this edit can be said in steps.".to_owned(),
        );
        return lines;
    };

    for (kind, remarks) in [("warning", &rule.warnings), ("notice", &rule.notices)] {
        for remark in remarks {
            lines.push(format!("{kind}: {}: {}", remark.location, gate.message(&remark.message)));
        }
    }
    lines.extend(remarks(rule));
    lines.extend(edit.unseen.iter().map(|part| notices::of_unseen(&unseen::describe(part))));

    let steps = count(rule.steps, "step");
    lines.push(if omissions.is_empty() {
        format!("Learnt {steps}. Applied to the old revision, the rule reproduces your edit ({}).", count(rule.matching_files, "file"))
    } else {
        format!("Learnt {steps}. Not expressed: {} of your edit, listed above; do that by hand in each cluster.", count(omissions.len(), "part"))
    });
    lines.push(reach(rule));
    lines
}

fn remarks(rule: &LearntRule) -> Vec<String> {
    let mut remarks = Vec::new();
    if !rule.more_in_example.is_empty() {
        let files = some_of(&rule.more_in_example, FILES_NAMED);
        remarks.push(format!(
            "warning: the rule also changes {files}, which the example has left alone"
        ));
    }
    if !rule.other_layout.is_empty() {
        let files = some_of(&rule.other_layout, FILES_NAMED);
        remarks.push(format!("notice: the rule gives the example's data, but other comments or another layout, in {files}"));
    }
    if !rule.can_follow_edit {
        remarks.push("warning: the rule does not take your edited files as done; take your edit back before you migrate".to_owned());
    }
    if !rule.has_test {
        remarks.push("notice: the rule has no test, since it behaves differently on a cut-down copy of the example".to_owned());
    }
    remarks
}

fn reach(rule: &LearntRule) -> String {
    let (files, nodes) = (count(rule.more_files, "more file"), count(rule.more_nodes, "more node"));
    let skipped = match rule.skipped {
        0 => String::new(),
        places => format!(", and leave {} to a person", count(places, "place")),
    };
    if rule.more_files == 0 {
        return format!("It would change no other file{skipped}.");
    }
    format!(
        "It would change {files} and {nodes}{skipped}. To review that, run `reclint migrate --rules FILE --rule {} --dry-run`.",
        rule.id
    )
}
