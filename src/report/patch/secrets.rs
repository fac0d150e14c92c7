//! Hides secret values in the source lines that a report shows.

use std::collections::BTreeSet;

use crate::analysis::secret;
use crate::base::span::Span;
use crate::model::File;
use crate::syntax::yaml::Node;

/// Where the secret values of one file are written.
#[derive(Default)]
pub struct SecretSpans(BTreeSet<SpanByEnd>);

/// In this order, a value that starts on an earlier line is found from any line that it reaches.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SpanByEnd {
    end: u32,
    start: u32,
}

impl SecretSpans {
    pub fn of(file: &File) -> SecretSpans {
        let mut spans = BTreeSet::new();
        for root in file.roots() {
            root.walk(&mut Vec::new(), &mut |key, node| {
                if spells_out_a_value(node) && secret::is_secret(key) {
                    spans.insert(SpanByEnd { end: node.span.end, start: node.span.start });
                }
            });
        }
        SecretSpans(spans)
    }

    /// One line of the file's text. Inside a secret of several lines, the indentation stays.
    pub fn hide_in(&self, text: &str, line: Span) -> String {
        let indentation = line.of(text).len() - line.of(text).trim_start().len();
        let content_start = line.start + indentation as u32;

        let mut shown = String::new();
        let mut copied_to = line.start;
        for value in self.0.range(SpanByEnd { end: line.start + 1, start: 0 }..) {
            if value.start >= line.end {
                break;
            }
            shown += Span { start: copied_to, end: value.start.max(content_start) }.of(text);
            shown += secret::HIDDEN;
            copied_to = value.end.min(line.end);
        }
        shown + Span { start: copied_to, end: line.end }.of(text)
    }
}

/// A value that is just one reference gives nothing away.
fn spells_out_a_value(node: &Node) -> bool {
    if node.is_collection() || node.is_null() {
        return false;
    }
    match node.template() {
        Some(template) => template.pieces().len() != 1 || template.literal().is_some(),
        None => true,
    }
}
