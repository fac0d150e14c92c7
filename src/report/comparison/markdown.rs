//! The report of `diff` for a pull request comment.

use super::summary::COLUMNS;
use super::upgrade::{DRAFT_ADVICE, draft_rule};
use super::{Compared, DiffDetail, SCREEN_LINES, TitledOutline};
use crate::base::data::Name;
use crate::base::wording::count;
use crate::report::markdown::{COMMENT_BYTES, block, code, folded, message, table_row, text};
use crate::report::nodes::some_names;

const NODES_SHOWN: usize = 30;
/// A longer outline is folded.
const OPEN_LINES: usize = 20;

pub fn markdown(compared: &Compared, detail: DiffDetail) -> String {
    let mut out = format!("## reclint diff\n\n**{}**\n\n", message(&compared.verdict()));
    let mut left_out = 0;
    for paragraph in paragraphs(compared, detail) {
        if out.len() + paragraph.len() < COMMENT_BYTES {
            out += &paragraph;
        } else {
            left_out += 1;
        }
    }

    if left_out > 0 {
        let parts = count(left_out, "part");
        out += &format!("_{parts} left out to fit a comment; `reclint diff` has all._\n");
    }
    out
}

/// The most important one first.
fn paragraphs(compared: &Compared, detail: DiffDetail) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for part in &compared.unseen {
        paragraphs.push(format!("> {}\n\n", message(&part.sentence())));
    }
    if detail == DiffDetail::Stat {
        paragraphs.extend(summary(compared, detail));
        paragraphs.extend(stopped_keys(compared));
        paragraphs.extend(node_lists(compared));
        return paragraphs;
    }
    let details = details(compared);
    if details.iter().map(|own| own.lines().count()).sum::<usize>() > SCREEN_LINES {
        paragraphs.extend(summary(compared, detail));
    }
    paragraphs.extend(details);
    paragraphs
}

fn summary(compared: &Compared, detail: DiffDetail) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for (title, faults) in compared.fault_rows(detail) {
        for row in faults.rows.iter().chain(&faults.rest) {
            paragraphs.push(format!("- **{title}**: {}\n\n", message(row)));
        }
    }
    let files = compared.file_rows(detail);
    if !files.rows.is_empty() {
        // A row is a part of its own, so that a long table is cut and not left out.
        paragraphs.push(table_row(&COLUMNS) + "|--:|--:|---|---|\n");
        paragraphs.extend(files.rows.iter().map(|row| table_row(row)));
        paragraphs.push("\n".to_owned());
    }
    paragraphs.extend(files.rest.map(|rest| format!("{}\n\n", text(&rest))));
    paragraphs
}

fn details(compared: &Compared) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for (fault, nodes) in compared.broken_nodes_by_fault() {
        let nodes = node_names(&nodes);
        paragraphs.push(format!("- **Start failing**: {nodes}. {}\n\n", message(fault)));
    }
    paragraphs.extend(compared.advice().map(|advice| format!("{}\n\n", message(&advice))));
    paragraphs.extend(stopped_keys(compared));
    if let Some(draft) = draft_rule(compared.stopped_keys()) {
        let advice = message(DRAFT_ADVICE);
        paragraphs
            .push(format!("A draft rule for the renames. {advice}\n\n{}\n", block("yaml", &draft)));
    }
    for key in &compared.opened {
        let nodes = node_names(&key.nodes);
        paragraphs.push(format!("- **Likely to fail**: {nodes}. {}\n\n", message(&key.message)));
    }
    paragraphs.extend(node_lists(compared));
    for file in &compared.files {
        // Any one part may be left out, so each names its file.
        let cause = file.path.as_deref().map_or(file.title().to_owned(), code);
        for outline in compared.outlines(file) {
            paragraphs.push(format!("**Caused by** {cause}\n\n{}", outline_paragraph(&outline)));
        }
    }
    paragraphs
}

fn stopped_keys(compared: &Compared) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for key in compared.stopped_keys() {
        let mut details = key.details();
        details.insert(0, key.headline());
        let nodes =
            if key.nodes.is_empty() { "no node".to_owned() } else { node_names(&key.nodes) };
        paragraphs
            .push(format!("- **Stops being read**: {nodes}. {}\n\n", message(&details.join("; "))));
    }
    paragraphs
}

fn node_lists(compared: &Compared) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for list in compared.node_lists() {
        paragraphs.push(format!("- **{}**: {}\n\n", list.title, node_names(list.nodes)));
    }
    paragraphs
}

fn node_names(nodes: &[Name]) -> String {
    text(&some_names(nodes, NODES_SHOWN))
}

fn outline_paragraph(outline: &TitledOutline) -> String {
    let lines: Vec<String> = outline.lines.iter().map(ToString::to_string).collect();
    let body = block("diff", &lines) + "\n";
    if lines.len() > OPEN_LINES {
        return folded(&outline.title, &body);
    }
    format!("{}\n\n{body}", text(&outline.title))
}
