//! The report of `nodes`: a name on each line, so that a shell can take it as it is.

pub use super::wire::nodes::json;
use super::{OutputOptions, Page, Tone};
use crate::app::FoundNodes;

pub fn human(found: &FoundNodes, options: OutputOptions) -> String {
    let mut page = Page::new(options);
    for node in &found.nodes {
        let mark = if node.is_derived { "  (derived)" } else { "" };
        page.line(0, Tone::Plain, &format!("{}{mark}", node.name));
    }
    page.into_text()
}
