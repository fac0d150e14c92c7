//! The report of a migration for a pull request comment.

use super::{COLUMNS, Changed, Migrated, notices, verdict};
use crate::base::wording::{self, count};
use crate::report::escape::{
    markdown_block, markdown_code, markdown_message, markdown_text, markup,
};
use crate::report::value::names;

/// GitHub refuses a comment of more than 65,536 characters.
pub const COMMENT_BYTES: usize = 65_000;

/// How much a report holds. Less and less is tried, until it fits.
#[derive(Clone, Copy)]
struct Detail {
    diffs: bool,
    /// Items in one list.
    items: usize,
    /// Models that get a section.
    models: usize,
}

pub fn markdown(models: &[Migrated], dry_run: bool) -> String {
    let all = usize::MAX;
    let levels = [
        (true, all, all),
        (false, all, all),
        (false, 50, all),
        (false, 8, all),
        (false, 3, all),
        (false, 20, 10),
        (false, 20, 0),
        (false, 1, 0),
    ];
    let mut reports = levels.into_iter().map(|(diffs, items, sections)| {
        report(models, dry_run, Detail { diffs, items, models: sections })
    });
    reports
        .find(|report| report.len() <= COMMENT_BYTES)
        .unwrap_or_else(|| markdown_text(&verdict(models, dry_run)) + "\n")
}

fn list(items: impl Iterator<Item = String>, most: usize) -> String {
    let items: Vec<String> = items.collect();
    let rest = (items.len() > most).then(|| format!("- … and {} more\n", items.len() - most));
    items.iter().take(most).map(|item| format!("- {item}\n")).chain(rest).collect::<String>() + "\n"
}

pub fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{}</summary>\n\n{body}</details>\n\n", markup(summary))
}

fn report(models: &[Migrated], dry_run: bool, detail: Detail) -> String {
    let mut out = format!("## reclint\n\n**{}**\n\n", markdown_text(&verdict(models, dry_run)));
    if models.iter().any(Migrated::needs_person) {
        let tasks = models.iter().flat_map(Migrated::tasks).map(|(place, message)| {
            format!("{}: {}", markdown_code(&place), markdown_message(message))
        });
        out += &format!("### Needs a person\n\n{}", list(tasks, detail.items.max(30)));
    }
    if models.iter().any(|model| !model.warnings.is_empty()) {
        let warnings = models.iter().flat_map(|model| &model.warnings).map(|warning| {
            format!(
                "{} ({})",
                markdown_message(&warning.message),
                count(warning.nodes.len(), "node")
            )
        });
        out += &format!("### Warnings\n\n{}", list(warnings, detail.items));
    }
    if models.len() > 1 {
        let row = |cells: Vec<String>| {
            format!(
                "| {} |\n",
                cells.iter().map(|cell| markdown_text(cell)).collect::<Vec<_>>().join(" | ")
            )
        };
        out += &(row(COLUMNS.map(str::to_owned).to_vec()) + "|---|--:|--:|--:|--:|---|\n");
        out += &(models
            .iter()
            .take(detail.items.max(200))
            .map(|model| row(model.row()))
            .collect::<String>()
            + "\n");
    }
    for model in models
        .iter()
        .filter(|model| !model.files.is_empty() && model.error.is_none())
        .take(detail.models)
    {
        let body = section(model, detail);
        out += &if models.len() > 1 {
            folded(&format!("{}: {}", model.root, count(model.files.len(), "file")), &body)
        } else {
            body
        };
    }
    notices(models).iter().for_each(|notice| {
        out += &format!("> **Notice** {}\n\n", markdown_message(&notice.replace('\n', " ")))
    });
    if !detail.diffs {
        out += "_Shortened to fit a comment. `--format html` has everything._\n";
    }
    out
}

fn section(model: &Migrated, detail: Detail) -> String {
    let mut out = "### Edits\n\n".to_owned();
    let clusters = model.clusters();
    for (cluster, files) in clusters.iter().take(detail.items) {
        let body: String =
            files.iter().take(detail.items).map(|file| changed_file(file, detail)).collect();
        out += &folded(&format!("{cluster}: {}", count(files.len(), "file")), &body);
    }
    if clusters.len() > detail.items {
        out += &format!("… and {} more\n\n", clusters.len() - detail.items);
    }
    let some = |nodes: &[_], most| markdown_text(&wording::some_of(&names(nodes), most));
    let effects = model
        .effect_lines()
        .map(|(sentence, nodes)| format!("{} ({})", markdown_message(&sentence), some(nodes, 2)));
    let effects = list(
        effects
            .chain(model.effects.is_empty().then(|| "No node gets anything different.".to_owned())),
        detail.items.max(8),
    );
    out += "### Effect on nodes\n\n";
    out += &if model.effects.len() > 12 {
        folded(&count(model.effects.len(), "change"), &effects)
    } else {
        effects
    };
    if !model.failing.is_empty() {
        out += &format!(
            "Already failing in reclass, and not counted above: {}\n\n",
            some(&model.failing, detail.items.min(20))
        );
    }
    out + &model.proof().iter().map(|line| markdown_text(line) + "\n\n").collect::<String>()
}

fn changed_file(file: &Changed, detail: Detail) -> String {
    let moved =
        file.moves_to.as_ref().map(|to| format!(" → {}", markdown_code(to))).unwrap_or_default();
    let edits = file.edits.iter().map(|edit| {
        format!("line {}, **{}**: {}", edit.line, edit.kind, markdown_message(&edit.reason))
    });
    let lines: Vec<String> =
        file.lines
            .iter()
            .map(|line| {
                if line.sign == '@' {
                    "@@".to_owned()
                } else {
                    format!("{}{}", line.sign, line.text)
                }
            })
            .collect();
    let diff = if detail.diffs && !lines.is_empty() {
        markdown_block("diff", &lines) + "\n"
    } else {
        String::new()
    };
    format!("{}{moved}\n\n{}{diff}", markdown_code(&file.path), list(edits, detail.items))
}
