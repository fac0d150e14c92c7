//! The report of `get`: each value of a key once, with its nodes.

use std::collections::BTreeSet;

use super::nodes::{Noun, all_names, counted_names};
use super::unseen::{self, UnseenPart, write_verdict};
pub use super::wire::get::json;
use super::{Cleared, Gate, OutputOptions, Page, Tone};
use crate::app::{FoundValues, SecretSources};
use crate::base::data::{Name, Value};
use crate::base::wording::count;
use crate::syntax::yaml::emit::YAML;

/// A longer map or list is shown as a block.
const INLINE_BYTES: usize = 80;
/// So many nodes are always named one by one.
const FEW_NODES: usize = 12;

/// All that `get` has to say.
pub struct ValueReport {
    pub(super) subject: String,
    pub(super) asked: Vec<Name>,
    pub(super) values: Vec<ShownValue>,
    pub(super) unset: Vec<Name>,
    pub(super) failing: Vec<Name>,
    pub(super) unseen: Vec<UnseenPart>,
}

pub(super) struct ShownValue {
    pub subject: String,
    pub value: Cleared<Value>,
    pub is_open: bool,
    pub nodes: Vec<Name>,
}

impl ValueReport {
    pub fn new(found: &FoundValues, options: OutputOptions) -> ValueReport {
        let gate = Gate::new(SecretSources::of_model(&found.hierarchy, &[]), options);
        let mut values = Vec::new();
        for group in &found.values.groups {
            values.push(ShownValue {
                subject: group.key.as_pattern_text(),
                value: gate.value(&group.key, &group.value),
                is_open: group.value.holds_open(),
                nodes: group.nodes.clone(),
            });
        }
        ValueReport {
            subject: found.key.clone(),
            asked: found.asked.clone(),
            values,
            unset: found.values.unset.clone(),
            failing: found.values.failing.clone(),
            unseen: found.unseen.iter().map(unseen::describe).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    fn verdict(&self) -> String {
        let subject = &self.subject;
        let asked = Noun::Node.count(self.asked.len());
        if self.is_empty() {
            return format!("`{subject}` has no value in {asked}.");
        }
        let having: BTreeSet<&Name> = self.values.iter().flat_map(|value| &value.nodes).collect();
        let keys = self.values.chunk_by(|one, other| one.subject == other.subject).count();
        let mut what = format!("has {}", count(self.values.len(), "value"));
        if keys > 1 {
            what = format!("matches {keys} keys, with {}", count(self.values.len(), "value"));
        }
        format!("`{subject}` {what} in {} of {asked}.", having.len())
    }

    /// Nearly all nodes are best told by those that are missing.
    fn node_names(&self, nodes: &[Name]) -> String {
        let counted = Noun::Node.count(nodes.len());
        let missing = self.asked.len() - nodes.len();
        if nodes.len() <= FEW_NODES || missing > nodes.len() / 4 {
            return format!("{counted}: {}", all_names(nodes));
        }
        if missing == 0 {
            return format!("all {counted}");
        }
        let mut others = self.asked.clone();
        others.retain(|node| nodes.binary_search(node).is_err());
        format!("{counted}: all but {}", all_names(&others))
    }
}

pub fn human(report: &ValueReport, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    write_verdict(&mut page, Tone::Heading, &report.verdict(), &unseen::distinct(&report.unseen));
    for of_key in report.values.chunk_by(|one, other| one.subject == other.subject) {
        page.heading(&of_key[0].subject);
        for shown in of_key {
            write_value(&mut page, &shown.value);
            let remark = if shown.is_open { "  (with an open reference)" } else { "" };
            page.line(6, Tone::Faint, &format!("{}{remark}", report.node_names(&shown.nodes)));
        }
    }
    if !report.unset.is_empty() && !report.is_empty() {
        page.heading("Not set");
        page.line(6, Tone::Faint, &counted_names(Noun::Node, &report.unset, FEW_NODES));
    }
    page.into_text()
}

fn write_value(page: &mut Page, value: &Value) {
    let inline = YAML.inline(value);
    if inline.len() <= INLINE_BYTES || value.scalar().is_some() {
        page.line(2, Tone::Plain, &inline);
    } else {
        page.prose(2, Tone::Plain, &YAML.block(value, 0));
    }
}
