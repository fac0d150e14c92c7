//! The report of a migration for a terminal.

use std::collections::BTreeSet;

use super::{COLUMNS, Changed, Migrated, notices, verdict};
use crate::base::data::Name;
use crate::base::wording::{self, count};
use crate::change::run::Proposal;
use crate::report::patch::{self, Line};
use crate::report::value::names;
use crate::report::{Page, Tone};

pub fn human(models: &[Migrated], dry_run: bool, color: bool) -> String {
    let mut page = Page::new(color);
    let stuck = models.iter().any(Migrated::needs_person);
    page.line(0, if stuck { Tone::Caution } else { Tone::Good }, &verdict(models, dry_run));
    if stuck {
        page.heading("Needs a person");
        for (place, message) in models.iter().flat_map(Migrated::tasks) {
            page.line(2, Tone::Bad, &place);
            page.line(4, Tone::Plain, message);
        }
    }
    if models.iter().any(|model| !model.warnings.is_empty()) {
        page.heading("Warnings");
        for warning in models.iter().flat_map(|model| &model.warnings) {
            page.line(2, Tone::Caution, &warning.message);
            some_nodes(&mut page, &warning.nodes, true);
        }
    }
    for model in models.iter().filter(|model| !model.files.is_empty() && model.error.is_none()) {
        details(&mut page, model, models.len() > 1);
    }
    for notice in notices(models) {
        page.heading("Notice");
        page.prose(2, Tone::Plain, notice);
    }
    page.gap();
    if dry_run && models.iter().any(|model| !model.files.is_empty()) {
        page.line(
            0,
            Tone::Plain,
            "Nothing was written. Run the same command without --dry-run to write these edits.",
        );
    }
    if models.len() > 1 {
        page.gap();
        page.table(
            &[COLUMNS.map(str::to_owned).to_vec()]
                .into_iter()
                .chain(models.iter().map(Migrated::row))
                .collect::<Vec<_>>(),
        );
    }
    page.text.trim_end().to_owned() + "\n"
}

fn some_nodes(page: &mut Page, nodes: &[Name], counted: bool) {
    let number = if counted { format!("{}: ", count(nodes.len(), "node")) } else { String::new() };
    if !nodes.is_empty() {
        page.line(4, Tone::Faint, &(number + &wording::some_of(&names(nodes), 3)));
    }
}

fn details(page: &mut Page, model: &Migrated, among_many: bool) {
    let title = |title: &str| {
        if among_many { format!("{title} in {}", model.root) } else { title.to_owned() }
    };
    page.heading(&title("Edits"));
    for (cluster, files) in model.clusters() {
        page.line(2, Tone::Heading, cluster);
        files.iter().for_each(|file| changed_file(page, file, !among_many));
    }
    page.heading(&title("Effect on nodes"));
    for (sentence, nodes) in model.effect_lines() {
        page.line(2, Tone::Plain, &sentence);
        some_nodes(page, nodes, false);
    }
    if model.effects.is_empty() {
        page.line(2, Tone::Plain, "No node gets anything different.");
    }
    if !model.failing.is_empty() {
        page.line(
            2,
            Tone::Caution,
            &format!(
                "Already failing in reclass, and not counted above: {}",
                count(model.failing.len(), "node")
            ),
        );
        page.line(4, Tone::Faint, &wording::some_of(&names(&model.failing), 20));
    }
    page.heading(&title("Proof"));
    model.proof().iter().for_each(|line| page.line(2, Tone::Plain, line));
}

fn changed_file(page: &mut Page, file: &Changed, with_lines: bool) {
    page.line(
        4,
        Tone::Plain,
        &file.moves_to.as_ref().map_or(file.path.clone(), |to| format!("{} → {to}", file.path)),
    );
    file.edits.iter().for_each(|edit| {
        page.line(6, Tone::Faint, &format!("line {}, {}: {}", edit.line, edit.kind, edit.reason))
    });
    let changed = file.lines.iter().filter(|line| with_lines && matches!(line.sign, '+' | '-'));
    diff_lines(page, 6, changed.clone().take(40));
    if changed.clone().count() > 40 {
        page.line(
            6,
            Tone::Faint,
            &format!(
                "… and {} more; --format diff has them all",
                count(changed.count() - 40, "line")
            ),
        );
    }
}

fn diff_lines<'a>(page: &mut Page, indent: usize, lines: impl Iterator<Item = &'a Line>) {
    for line in lines {
        match line.sign {
            '@' => page.line(indent, Tone::Faint, "…"),
            '+' => page.line(indent, Tone::Good, &format!("+ {}", line.text)),
            '-' => page.line(indent, Tone::Bad, &format!("- {}", line.text)),
            _ => page.line(indent, Tone::Faint, &format!("  {}", line.text)),
        }
    }
}

/// One group of edits, for `--interactive`.
pub fn proposal(proposal: &Proposal<'_>, show_secrets: bool, color: bool) -> String {
    let mut page = Page::new(color);
    for file in proposal
        .changes
        .iter()
        .map(|change| proposal.before.file_of(change.place.doc))
        .collect::<BTreeSet<_>>()
    {
        page.heading(&proposal.before.shown(file));
        let summaries: BTreeSet<&String> = proposal
            .changes
            .iter()
            .filter(|change| proposal.before.file_of(change.place.doc) == file)
            .map(|change| &change.summary)
            .collect();
        summaries.iter().for_each(|summary| page.line(2, Tone::Plain, summary));
        diff_lines(
            &mut page,
            2,
            patch::for_reading(&proposal.before[file], &proposal.after[file], show_secrets).iter(),
        );
    }
    page.text
}
