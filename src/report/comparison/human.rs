//! The report of `diff` for a terminal.

use super::Compared;
use crate::report::nodes::all_names;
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
    page.into_text()
}
