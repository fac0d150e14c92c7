//! The report of a migration for a terminal.

use super::overview::{COLUMNS, all_notices, all_tasks, all_warnings, model_row};
use super::verdict::verdict;
use super::{ChangedFile, LocatedEdit, Migrated};
use crate::app::WriteMode;
use crate::base::wording::count;
use crate::report::nodes::{counted_names, some_names};
use crate::report::patch::{DiffLine, Sign};
use crate::report::{Noun, OutputOptions, Page, Tone};

const NODES_SHOWN: usize = 3;
const FAILING_NODES_SHOWN: usize = 20;
/// For each file.
const CHANGED_LINES_SHOWN: usize = 40;

/// Among several models, each heading names its model and no lines of files are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ModelCount {
    One,
    Several,
}

pub fn human(models: &[Migrated], mode: WriteMode, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    let needs_care = models.iter().any(|model| {
        model.needs_person() || !model.warnings.is_empty() || !model.unseen.is_empty()
    });
    let tone = if needs_care { Tone::Caution } else { Tone::Good };
    page.line(0, tone, &verdict(models, mode));
    write_tasks(&mut page, models);
    write_warnings(&mut page, models);
    write_notices(&mut page, models);

    let model_count = if models.len() > 1 { ModelCount::Several } else { ModelCount::One };
    for model in models.iter().filter(|model| model.has_edits()) {
        write_model(&mut page, model, model_count);
    }

    if matches!(mode, WriteMode::DryRun) && models.iter().any(Migrated::has_edits) {
        let advice = "Run the same command without --dry-run to write these edits.";
        page.gap();
        page.line(0, Tone::Plain, &format!("Nothing was written. {advice}"));
    }
    if model_count == ModelCount::Several {
        let rows: Vec<_> = models.iter().map(model_row).collect();
        page.gap();
        page.table(COLUMNS, &rows);
    }
    page.into_trimmed_text()
}

fn write_tasks(page: &mut Page, models: &[Migrated]) {
    let tasks = all_tasks(models);
    if !tasks.is_empty() {
        page.heading("Needs a person");
    }
    for task in tasks {
        page.line(2, Tone::Bad, &task.place);
        page.line(4, Tone::Plain, task.message);
    }
}

fn write_warnings(page: &mut Page, models: &[Migrated]) {
    let warnings = all_warnings(models);
    if !warnings.is_empty() {
        page.heading("Warnings");
    }
    for warning in warnings {
        page.line(2, Tone::Caution, &warning.message);
        if !warning.nodes.is_empty() {
            page.line(4, Tone::Faint, &counted_names(Noun::Node, &warning.nodes, NODES_SHOWN));
        }
    }
}

fn write_notices(page: &mut Page, models: &[Migrated]) {
    for notice in all_notices(models) {
        page.heading("Notice");
        page.prose(2, Tone::Plain, &notice);
    }
}

fn write_model(page: &mut Page, model: &Migrated, model_count: ModelCount) {
    let in_model = match model_count {
        ModelCount::One => String::new(),
        ModelCount::Several => format!(" in {}", model.root),
    };

    page.heading(&format!("Edits{in_model}"));
    for cluster in model.clusters() {
        page.line(2, Tone::Heading, cluster.name);
        for file in cluster.files {
            write_edits(page, file);
            if model_count == ModelCount::One {
                write_changed_lines(page, file);
            }
        }
    }

    page.heading(&format!("Effect on nodes{in_model}"));
    write_effects(page, model);

    page.heading(&format!("Proof{in_model}"));
    for sentence in model.proof.sentences() {
        page.line(2, Tone::Plain, &sentence);
    }
}

fn write_edits(page: &mut Page, file: &ChangedFile) {
    match &file.moves_to {
        Some(new_path) => page.line(4, Tone::Plain, &format!("{} → {new_path}", file.path)),
        None if file.is_new => page.line(4, Tone::Plain, &format!("{} (new)", file.path)),
        None => page.line(4, Tone::Plain, &file.path),
    }
    for LocatedEdit { line, kind, reason, .. } in &file.edits {
        page.line(6, Tone::Faint, &format!("line {line}, {kind}: {reason}"));
    }
}

fn write_changed_lines(page: &mut Page, file: &ChangedFile) {
    let changed: Vec<&DiffLine> =
        file.hunks.iter().flatten().filter(|line| line.sign != Sign::Unchanged).collect();
    for line in changed.iter().take(CHANGED_LINES_SHOWN) {
        write_diff_line(page, 6, line);
    }
    if changed.len() > CHANGED_LINES_SHOWN {
        let rest = count(changed.len() - CHANGED_LINES_SHOWN, "line");
        page.line(6, Tone::Faint, &format!("… and {rest} more; --format diff has them all"));
    }
}

pub fn write_diff_line(page: &mut Page, indent: usize, line: &DiffLine) {
    let text = format!("{} {}", line.sign.symbol(), line.text);
    page.line(indent, line.sign.tone(Tone::Faint), &text);
}

fn write_effects(page: &mut Page, model: &Migrated) {
    for effect in &model.effects {
        page.line(2, Tone::Plain, &model.describe(effect));
        page.line(4, Tone::Faint, &some_names(&effect.nodes, NODES_SHOWN));
    }
    if model.effects.is_empty() {
        page.line(2, Tone::Plain, "No node gets anything different.");
    }

    if !model.failing.is_empty() {
        let nodes = Noun::Node.count(model.failing.len());
        let caution =
            format!("Already failing in {}, and not counted above: {nodes}", model.engine);
        page.line(2, Tone::Caution, &caution);
        page.line(4, Tone::Faint, &some_names(&model.failing, FAILING_NODES_SHOWN));
    }
}
