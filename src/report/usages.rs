//! The report of `uses`: the places that set, read or include, each with its line and its nodes.

use std::collections::BTreeSet;

use super::location::Location;
use super::nodes::{Noun, counted_names};
use super::unseen::{self, UnseenPart, write_verdict};
pub use super::wire::uses::json;
use super::{Cleared, Gate, OutputOptions, Page, Tone};
use crate::analysis::usage::{IncludeChain, Usage, UsageKind, UsageManner};
use crate::app::{FoundUses, SecretSources};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::wording::{self, count};
use crate::model::Model;
use crate::readers::KeyReads;

const NODES_SHOWN: usize = 5;

/// All that `uses` has to say.
pub struct UsageReport {
    pub(super) subject: String,
    is_of_classes: bool,
    /// By kind, with the code after the references.
    pub(super) places: Vec<ShownUsage>,
    pub(super) unseen: Vec<UnseenPart>,
}

pub(super) struct ShownUsage {
    pub kind: UsageKind,
    pub manner: UsageManner,
    pub path: String,
    pub line: usize,
    pub column: usize,
    /// The line. `None` for code, of which only the number is known.
    pub excerpt: Option<Cleared<String>>,
    pub subject: String,
    pub nodes: Vec<Name>,
    pub chains: Vec<IncludeChain>,
}

impl UsageReport {
    pub fn new(found: &FoundUses, options: OutputOptions) -> UsageReport {
        let gate = Gate::new(SecretSources::of_model(&found.hierarchy, &[]), options);
        let answer = &found.answer;
        let mut places = Vec::new();
        for usage in &answer.usages {
            places.push(ShownUsage::in_model(&found.hierarchy.model, usage, &gate));
        }
        for (key, reads) in &answer.code {
            places.extend(ShownUsage::in_code(key, reads));
        }
        UsageReport {
            subject: found.subject.clone(),
            is_of_classes: answer.is_of_classes,
            places,
            unseen: answer.unseen.iter().map(unseen::describe).collect(),
        }
    }

    fn verdict(&self) -> String {
        let subject = &self.subject;
        if !self.is_of_classes {
            let (set, read) = (self.tally(UsageKind::Sets), self.tally(UsageKind::Reads));
            return format!("`{subject}` is set at {set}, and read at {read}.");
        }
        let nodes: BTreeSet<&Name> = self.places.iter().flat_map(|place| &place.nodes).collect();
        let nodes = Noun::Node.count(nodes.len());
        format!("`{subject}` is included at {}, for {nodes}.", self.tally(UsageKind::Includes))
    }

    /// "3 places (and perhaps 1 more)"
    fn tally(&self, kind: UsageKind) -> String {
        let (mut certain, mut possible) = (0, 0);
        for place in self.places.iter().filter(|place| place.kind == kind) {
            if place.manner == UsageManner::Computed {
                possible += 1;
            } else {
                certain += 1;
            }
        }
        match possible {
            0 => count(certain, "place"),
            _ => format!("{} (and perhaps {possible} more)", count(certain, "place")),
        }
    }
}

impl ShownUsage {
    fn in_model(model: &Model, usage: &Usage, gate: &Gate<'_>) -> ShownUsage {
        let Location { path, line, column, excerpt, .. } =
            Location::in_model(model, usage.place, gate);
        ShownUsage {
            kind: usage.kind,
            manner: usage.manner,
            path,
            line,
            column,
            excerpt: Some(excerpt.into_text()),
            subject: usage.subject.clone(),
            nodes: usage.nodes.clone(),
            chains: usage.chains.clone(),
        }
    }

    fn in_code(key: &Key, reads: &KeyReads) -> Vec<ShownUsage> {
        let manners = [
            (&reads.named, UsageManner::Direct),
            (&reads.whole, UsageManner::Parent),
            (&reads.computed, UsageManner::Computed),
            (&reads.possible, UsageManner::Computed),
        ];
        let mut places = Vec::new();
        for (lines, manner) in manners {
            for line in lines {
                places.push(ShownUsage {
                    kind: UsageKind::Reads,
                    manner,
                    path: line.file.to_string(),
                    line: line.line,
                    column: 1,
                    excerpt: None,
                    subject: key.as_pattern_text(),
                    nodes: Vec::new(),
                    chains: Vec::new(),
                });
            }
        }
        places
    }

    pub fn is_code(&self) -> bool {
        self.excerpt.is_none()
    }

    fn heading(&self) -> &'static str {
        match self.kind {
            UsageKind::Sets => "Set",
            UsageKind::Reads if self.is_code() => "Read by code",
            UsageKind::Reads => "Read",
            UsageKind::Includes => "Included",
        }
    }

    fn remark(&self) -> Option<&'static str> {
        Some(match self.manner {
            UsageManner::Direct => return None,
            UsageManner::Parent if self.kind == UsageKind::Sets => "a parent that is a reference",
            UsageManner::Parent => "with all of a parent",
            UsageManner::Computed => "perhaps, by a computed name",
            UsageManner::Generated => "given to generated nodes",
            UsageManner::Removal => "removes it",
            UsageManner::Mapping => "by class_mappings",
        })
    }
}

pub fn human(report: &UsageReport, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    write_verdict(&mut page, Tone::Heading, &report.verdict(), &unseen::distinct(&report.unseen));
    for section in report.places.chunk_by(|one, other| one.heading() == other.heading()) {
        page.heading(section[0].heading());
        for place in section {
            write_place(&mut page, place, &report.subject);
        }
    }
    page.into_text()
}

fn write_place(page: &mut Page, place: &ShownUsage, asked: &str) {
    let mut line = format!("{}:{}", place.path, place.line);
    if let Some(excerpt) = place.excerpt.as_ref().filter(|_| place.manner != UsageManner::Mapping) {
        line += &format!("  {}", wording::brief(excerpt.trim()));
    }
    let mut remarks = Vec::new();
    if place.subject != asked {
        remarks.push(format!("`{}`", place.subject));
    }
    remarks.extend(place.remark().map(str::to_owned));
    if !remarks.is_empty() {
        line += &format!("  ({})", remarks.join(", "));
    }
    page.line(2, Tone::Plain, &line);

    if place.chains.iter().all(|chain| chain.links.is_empty()) {
        if !place.is_code() {
            page.line(6, Tone::Faint, &nodes_of(&place.nodes));
        }
        return;
    }
    for chain in &place.chains {
        if !chain.nodes.is_empty() {
            page.line(6, Tone::Faint, &nodes_of(&chain.nodes));
        }
        if !chain.links.is_empty() {
            page.line(8, Tone::Faint, &format!("through {}", chain.links.join(" → ")));
        }
    }
}

fn nodes_of(nodes: &[Name]) -> String {
    if nodes.is_empty() {
        return "no node".to_owned();
    }
    counted_names(Noun::Node, nodes, NODES_SHOWN)
}
