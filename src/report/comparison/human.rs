//! The report of `diff` for a terminal.

use super::summary::COLUMNS;
use super::upgrade::{DRAFT_ADVICE, draft_rule};
use super::{Compared, DiffDetail, NODES_IN_TITLE, SCREEN_LINES};
use crate::report::nodes::{Noun, all_names, counted_names};
use crate::report::unseen::write_verdict;
use crate::report::{OutputOptions, Page, Tone};

pub fn human(compared: &Compared, detail: DiffDetail, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    let tone = if compared.breaks_something() { Tone::Bad } else { Tone::Heading };
    write_verdict(&mut page, tone, &compared.verdict(), &Vec::from_iter(&compared.unseen));

    if detail == DiffDetail::Stat {
        write_summary(&mut page, compared, detail);
        write_stopped_keys(&mut page, compared);
        write_node_lists(&mut page, compared);
        return page.into_text();
    }

    let details = details(compared, options);
    if details.is_empty() {
        return page.into_text();
    }
    let has_summary = !compared.files.is_empty() || !compared.fault_rows(detail).is_empty();
    if has_summary && details.lines().count() > SCREEN_LINES {
        write_summary(&mut page, compared, detail);
        page.gap();
        page.line(
            0,
            Tone::Faint,
            "The details follow. --node and --key narrow them, and --stat leaves them out.",
        );
    }
    page.gap();
    page.into_text() + &details
}

fn write_summary(page: &mut Page, compared: &Compared, detail: DiffDetail) {
    for (title, faults) in compared.fault_rows(detail) {
        page.heading(title);
        for row in &faults.rows {
            page.line(2, Tone::Bad, row);
        }
        if let Some(rest) = &faults.rest {
            page.line(2, Tone::Faint, rest);
        }
    }
    let files = compared.file_rows(detail);
    if !files.rows.is_empty() {
        page.gap();
        page.table(COLUMNS, &files.rows);
    }
    if let Some(rest) = &files.rest {
        page.line(0, Tone::Faint, rest);
    }
}

fn details(compared: &Compared, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    if !compared.broken.is_empty() {
        page.heading("Start failing");
    }
    for (fault, nodes) in compared.broken_nodes_by_fault() {
        page.line(2, Tone::Bad, fault);
        page.line(4, Tone::Plain, &all_names(&nodes));
    }

    if let Some(advice) = compared.advice() {
        page.line(2, Tone::Plain, &advice);
    }

    write_stopped_keys(&mut page, compared);
    if !compared.opened.is_empty() {
        page.heading("Likely to fail");
    }
    for key in &compared.opened {
        page.line(2, Tone::Bad, &key.message);
        page.line(4, Tone::Plain, &all_names(&key.nodes));
    }

    write_node_lists(&mut page, compared);
    for file in &compared.files {
        page.heading(&format!("Caused by {}", file.title()));
        for outline in compared.outlines(file) {
            page.heading(&outline.title);
            for line in &outline.lines {
                page.line(0, line.sign.tone(Tone::Plain), &line.to_string());
            }
        }
    }
    if let Some(draft) = draft_rule(compared.stopped_keys()) {
        page.heading("A draft rule for the renames");
        page.line(0, Tone::Plain, DRAFT_ADVICE);
        page.gap();
        for line in &draft {
            page.line(0, Tone::Plain, line);
        }
    }
    page.into_text()
}

fn write_stopped_keys(page: &mut Page, compared: &Compared) {
    if !compared.stopped_keys().is_empty() {
        page.heading("Stop being read");
    }
    for key in compared.stopped_keys() {
        page.line(2, Tone::Bad, &key.headline());
        for detail in key.details() {
            page.line(4, Tone::Plain, &detail);
        }
        if !key.nodes.is_empty() {
            page.line(4, Tone::Plain, &counted_names(Noun::Node, &key.nodes, NODES_IN_TITLE));
        }
    }
}

fn write_node_lists(page: &mut Page, compared: &Compared) {
    for list in compared.node_lists() {
        page.heading(list.title);
        page.line(2, Tone::Plain, &all_names(list.nodes));
    }
}
