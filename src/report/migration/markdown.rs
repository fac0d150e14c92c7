//! The report of a migration for a pull request comment.

use super::overview::{COLUMNS, all_tasks, all_warnings, model_row, node_count, unwrapped_notices};
use super::verdict::verdict;
use super::{ChangedFile, LocatedEdit, Migrated};
use crate::app::WriteMode;
use crate::base::wording::count;
use crate::report::markdown::{COMMENT_BYTES, block, code, folded, message, table_row, text};
use crate::report::nodes::some_names;

/// How much a report holds.
#[derive(Clone, Copy)]
struct DetailLevel {
    diffs: bool,
    /// Items in one list.
    items: usize,
    /// Models that get a section.
    models: usize,
}

const ALL: usize = usize::MAX;

/// The first level at which the report fits into a comment is taken.
const DETAIL_LEVELS: [DetailLevel; 8] = [
    DetailLevel { diffs: true, items: ALL, models: ALL },
    DetailLevel { diffs: false, items: ALL, models: ALL },
    DetailLevel { diffs: false, items: 50, models: ALL },
    DetailLevel { diffs: false, items: 8, models: ALL },
    DetailLevel { diffs: false, items: 3, models: ALL },
    DetailLevel { diffs: false, items: 20, models: 10 },
    DetailLevel { diffs: false, items: 20, models: 0 },
    DetailLevel { diffs: false, items: 1, models: 0 },
];

// The lists that matter most keep this many items at every level.
const TASKS_KEPT: usize = 30;
const MODEL_ROWS_KEPT: usize = 200;
const NOTICES_KEPT: usize = 8;
const EFFECTS_KEPT: usize = 8;

/// A longer list of effects is folded.
const OPEN_EFFECTS: usize = 12;
const NODES_SHOWN: usize = 2;
const FAILING_NODES_SHOWN: usize = 20;

pub fn markdown(models: &[Migrated], mode: WriteMode) -> String {
    let verdict = text(&verdict(models, mode));
    for level in DETAIL_LEVELS {
        let report = format!("## reclint\n\n**{verdict}**\n\n{}", body(models, level));
        if report.len() <= COMMENT_BYTES {
            return report;
        }
    }
    verdict + "\n"
}

fn body(models: &[Migrated], level: DetailLevel) -> String {
    let mut out = tasks(models, level) + &warnings(models, level) + &notices(models, level);
    if models.len() > 1 {
        out += &model_table(models, level);
    }

    for model in models.iter().filter(|model| model.has_edits()).take(level.models) {
        let section = edits(model, level) + &effects(model, level) + &proof(model);
        if models.len() > 1 {
            out += &folded_files(&model.root, model.files.len(), &section);
        } else {
            out += &section;
        }
    }

    if !level.diffs {
        out += "_Shortened to fit a comment. `--format html` has everything._\n";
    }
    out
}

fn tasks(models: &[Migrated], level: DetailLevel) -> String {
    let mut items = Vec::new();
    for task in all_tasks(models) {
        items.push(format!("{}: {}", code(&task.place), message(task.message)));
    }
    list_section("Needs a person", &items, level.items.max(TASKS_KEPT))
}

fn warnings(models: &[Migrated], level: DetailLevel) -> String {
    let mut items = Vec::new();
    for warning in all_warnings(models) {
        items.push(message(&warning.message) + &node_count(warning));
    }
    list_section("Warnings", &items, level.items)
}

fn notices(models: &[Migrated], level: DetailLevel) -> String {
    let mut out = String::new();
    let notices = unwrapped_notices(models);
    let shown = level.items.max(NOTICES_KEPT);
    for notice in notices.iter().take(shown) {
        out += &format!("> **Notice** {}\n\n", message(notice));
    }
    if notices.len() > shown {
        out += &format!("… and {} more\n\n", notices.len() - shown);
    }
    out
}

fn model_table(models: &[Migrated], level: DetailLevel) -> String {
    let mut out = table_row(&COLUMNS) + "|---|--:|--:|--:|--:|---|\n";
    for model in models.iter().take(level.items.max(MODEL_ROWS_KEPT)) {
        out += &table_row(&model_row(model));
    }
    out + "\n"
}

fn edits(model: &Migrated, level: DetailLevel) -> String {
    let mut out = "### Edits\n\n".to_owned();
    let clusters = model.clusters();
    for cluster in clusters.iter().take(level.items) {
        let shown = cluster.files.iter().take(level.items);
        let files: String = shown.map(|file| changed_file(file, level)).collect();
        out += &folded_files(cluster.name, cluster.files.len(), &files);
    }
    if clusters.len() > level.items {
        out += &format!("… and {} more\n\n", clusters.len() - level.items);
    }
    out
}

fn changed_file(file: &ChangedFile, level: DetailLevel) -> String {
    let mut out = code(&file.path);
    if let Some(new_path) = &file.moves_to {
        out += &format!(" → {}", code(new_path));
    }
    if file.is_new {
        out += " (new)";
    }
    out += "\n\n";

    let mut items = Vec::new();
    for LocatedEdit { line, kind, reason, .. } in &file.edits {
        items.push(format!("line {line}, **{kind}**: {}", message(reason)));
    }
    out += &list(&items, level.items);

    if level.diffs && !file.hunks.is_empty() {
        out += &diff(file);
    }
    out
}

fn diff(file: &ChangedFile) -> String {
    let mut lines = Vec::new();
    for (position, hunk) in file.hunks.iter().enumerate() {
        if position > 0 {
            lines.push("@@".to_owned());
        }
        for line in hunk {
            lines.push(format!("{}{}", line.sign.symbol(), line.text));
        }
    }
    block("diff", &lines) + "\n"
}

fn effects(model: &Migrated, level: DetailLevel) -> String {
    let mut items = Vec::new();
    for effect in &model.effects {
        let nodes = text(&some_names(&effect.nodes, NODES_SHOWN));
        items.push(format!("{} ({nodes})", message(&model.describe(effect))));
    }
    if items.is_empty() {
        items.push("No node gets anything different.".to_owned());
    }

    let mut out = "### Effect on nodes\n\n".to_owned();
    let effects = list(&items, level.items.max(EFFECTS_KEPT));
    if items.len() > OPEN_EFFECTS {
        out += &folded(&count(items.len(), "change"), &effects);
    } else {
        out += &effects;
    }

    if !model.failing.is_empty() {
        let nodes = text(&some_names(&model.failing, level.items.min(FAILING_NODES_SHOWN)));
        out += &format!("Already failing in {}, and not counted above: {nodes}\n\n", model.engine);
    }
    out
}

fn proof(model: &Migrated) -> String {
    model.proof.sentences().iter().map(|sentence| text(sentence) + "\n\n").collect()
}

fn folded_files(name: &str, file_count: usize, body: &str) -> String {
    folded(&format!("{name}: {}", count(file_count, "file")), body)
}

/// Nothing, if there are no items.
fn list_section(title: &str, items: &[String], most: usize) -> String {
    if items.is_empty() {
        return String::new();
    }
    format!("### {title}\n\n{}", list(items, most))
}

/// The items are Markdown already.
fn list(items: &[String], most: usize) -> String {
    let mut out = String::new();
    for item in items.iter().take(most) {
        out += &format!("- {item}\n");
    }
    if items.len() > most {
        out += &format!("- … and {} more\n", items.len() - most);
    }
    out + "\n"
}
