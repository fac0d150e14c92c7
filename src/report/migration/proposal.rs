//! One group of edits, as `--interactive` shows it before it asks.

use std::collections::{BTreeMap, BTreeSet};

use super::human::write_diff_line;
use crate::app::Question;
use crate::base::span::FileId;
use crate::report::patch::readable_hunks;
use crate::report::{Gate, OutputOptions, Page, Tone};

pub fn proposal(question: Question<'_>, with_notice: bool, options: OutputOptions) -> String {
    let proposal = question.proposal;
    let gate = Gate::new(question.secrets, options);
    let mut summaries_by_file: BTreeMap<FileId, BTreeSet<&str>> = BTreeMap::new();
    for change in &proposal.changes {
        let file = proposal.before.file_of(change.place.doc);
        summaries_by_file.entry(file).or_default().insert(&change.summary);
    }

    let mut page = Page::new(options);
    if with_notice {
        for notice in &gate.prose(proposal.notice.map(str::to_owned)) {
            page.heading("Notice");
            page.prose(2, Tone::Plain, notice);
        }
    }
    for (file, summaries) in summaries_by_file {
        page.heading(&proposal.before.shown(file));
        for summary in summaries {
            page.line(2, Tone::Plain, &gate.message(summary));
        }

        let hunks = readable_hunks(&proposal.before[file], &proposal.after[file], &gate);
        for (position, hunk) in hunks.iter().enumerate() {
            if position > 0 {
                page.line(2, Tone::Faint, "…");
            }
            for line in hunk {
                write_diff_line(&mut page, 2, line);
            }
        }
    }
    page.into_text()
}
