//! One group of edits, as `--interactive` shows it before it asks.

use std::collections::{BTreeMap, BTreeSet};

use super::human::write_diff_line;
use crate::base::span::FileId;
use crate::change::run::Proposal;
use crate::report::patch::readable_hunks;
use crate::report::{OutputOptions, Page, Tone};

pub fn proposal(proposal: &Proposal<'_>, options: OutputOptions) -> String {
    let mut summaries_by_file: BTreeMap<FileId, BTreeSet<&str>> = BTreeMap::new();
    for change in &proposal.changes {
        let file = proposal.before.file_of(change.place.doc);
        summaries_by_file.entry(file).or_default().insert(&change.summary);
    }

    let mut page = Page::new(options);
    for (file, summaries) in summaries_by_file {
        page.heading(&proposal.before.shown(file));
        for summary in summaries {
            page.line(2, Tone::Plain, summary);
        }

        let hunks = readable_hunks(&proposal.before[file], &proposal.after[file], options);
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

/// A rule's notice, as it stands above the first of its proposals.
pub fn proposal_notice(notice: &str, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    page.heading("Notice");
    page.prose(2, Tone::Plain, notice);
    page.into_text() + "\n"
}
