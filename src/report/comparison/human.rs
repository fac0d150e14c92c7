//! The report of `diff` for a terminal.

use super::upgrade::{DRAFT_ADVICE, draft_rule};
use super::{Compared, NODES_IN_TITLE};
use crate::report::nodes::{Noun, all_names, counted_names};
use crate::report::unseen::write_verdict;
use crate::report::{OutputOptions, Page, Tone};

pub fn human(compared: &Compared, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    let tone = if compared.breaks_something() { Tone::Bad } else { Tone::Heading };
    write_verdict(&mut page, tone, &compared.verdict(), &Vec::from_iter(&compared.unseen));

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

    for list in compared.node_lists() {
        page.heading(list.title);
        page.line(2, Tone::Plain, &all_names(list.nodes));
    }

    for outline in compared.outlines() {
        page.heading(&outline.title);
        for line in &outline.lines {
            page.line(0, line.sign.tone(Tone::Plain), &line.to_string());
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
