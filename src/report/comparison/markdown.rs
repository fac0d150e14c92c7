//! The report of `diff` for a pull request comment.

use super::upgrade::{DRAFT_ADVICE, draft_rule};
use super::{Compared, TitledOutline};
use crate::base::data::Name;
use crate::base::wording::count;
use crate::report::markdown::{COMMENT_BYTES, block, folded, message, text};
use crate::report::nodes::some_names;

const NODES_SHOWN: usize = 30;
/// A longer outline is folded.
const OPEN_LINES: usize = 20;

pub fn markdown(compared: &Compared) -> String {
    let mut out = format!("## reclint diff\n\n**{}**\n\n", compared.verdict());
    let mut left_out = 0;
    for paragraph in paragraphs(compared) {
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
fn paragraphs(compared: &Compared) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for part in &compared.unseen {
        paragraphs.push(format!("> {}\n\n", message(&part.sentence())));
    }
    for (fault, nodes) in compared.broken_nodes_by_fault() {
        let nodes = node_names(&nodes);
        paragraphs.push(format!("- **Start failing**: {nodes}. {}\n\n", message(fault)));
    }
    paragraphs.extend(compared.advice().map(|advice| format!("{}\n\n", message(&advice))));
    for key in compared.stopped_keys() {
        let mut details = key.details();
        details.insert(0, key.headline());
        let nodes =
            if key.nodes.is_empty() { "no node".to_owned() } else { node_names(&key.nodes) };
        paragraphs
            .push(format!("- **Stops being read**: {nodes}. {}\n\n", message(&details.join("; "))));
    }
    if let Some(draft) = draft_rule(compared.stopped_keys()) {
        let advice = message(DRAFT_ADVICE);
        paragraphs
            .push(format!("A draft rule for the renames. {advice}\n\n{}\n", block("yaml", &draft)));
    }
    for key in &compared.opened {
        let nodes = node_names(&key.nodes);
        paragraphs.push(format!("- **Likely to fail**: {nodes}. {}\n\n", message(&key.message)));
    }
    for list in compared.node_lists() {
        paragraphs.push(format!("- **{}**: {}\n\n", list.title, node_names(list.nodes)));
    }
    for outline in compared.outlines() {
        paragraphs.push(outline_paragraph(&outline));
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
