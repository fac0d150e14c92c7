//! The style of a file, which new text copies.

use super::{SourceText, tokens};
use crate::base::data::Value;
use crate::syntax::yaml::{Entry, Node, Style};

const USUAL_MAP_INDENT: usize = 2;
const USUAL_LIST_INDENT: usize = 0;

/// Each field is that of the first such construct in the file, or `None` if it has none.
#[derive(Default)]
pub struct FileStyle {
    map_indent: Option<usize>,
    list_indent: Option<usize>,
    flow_indent: Option<String>,
    flow_lists_are_multiline: Option<bool>,
}

impl FileStyle {
    pub fn of(text: &SourceText<'_>) -> FileStyle {
        let mut style = FileStyle::default();
        for root in text.file().roots() {
            root.walk(&mut Vec::new(), &mut |_, node| {
                if node.style == Style::Flow && !node.alias {
                    style.learn_from_flow(text, node);
                } else {
                    style.learn_from_block(text, node);
                }
            });
        }
        style
    }

    /// The spaces for each level of a block map.
    pub fn map_indent(&self) -> usize {
        self.map_indent.unwrap_or(USUAL_MAP_INDENT)
    }

    /// The spaces between the column of a key and the dashes of its list.
    pub fn list_indent(&self) -> usize {
        self.list_indent.unwrap_or(USUAL_LIST_INDENT)
    }

    /// The indentation of one level, if flow maps have a line for each key.
    pub fn flow_map_indent(&self) -> Option<&str> {
        self.flow_indent.as_deref()
    }

    /// The indentation of one level, if flow lists have a line for each item too.
    pub fn flow_list_indent(&self) -> Option<&str> {
        if self.flow_lists_are_multiline == Some(true) { self.flow_map_indent() } else { None }
    }

    /// The indentation of one level, if this value gets a line for each member in flow style.
    pub fn flow_indent_for(&self, value: &Value) -> Option<&str> {
        match value {
            Value::List(_) => self.flow_list_indent(),
            Value::Map(_) | Value::Scalar(_) => self.flow_map_indent(),
        }
    }

    fn learn_from_flow(&mut self, text: &SourceText<'_>, node: &Node) {
        if self.flow_indent.is_none()
            && let Some(key) = tokens::first_key(node)
            && text.starts_line(key)
        {
            let outer_margin = text.margin(node.span.range().start);
            self.flow_indent = text.margin(key).strip_prefix(outer_margin).map(str::to_owned);
        }
        if self.flow_lists_are_multiline.is_none()
            && let Some(item) = node.items().first()
        {
            self.flow_lists_are_multiline = Some(text.starts_line(item.span.range().start));
        }
    }

    fn learn_from_block(&mut self, text: &SourceText<'_>, node: &Node) {
        for entry in node.entries() {
            if self.map_indent.is_none() {
                self.map_indent = map_indent_below(text, entry);
            }
            if self.list_indent.is_none() {
                self.list_indent = first_list_indent_below(text, entry);
            }
        }
    }
}

fn map_indent_below(text: &SourceText<'_>, entry: &Entry) -> Option<usize> {
    if !tokens::is_block(&entry.value) {
        return None;
    }
    let inner_key = tokens::first_key(&entry.value)?;
    indent_from_key(text, entry, inner_key).filter(|&width| width > 0)
}

/// Looks into earlier keys before later ones, so that "first" means first in the text.
fn first_list_indent_below(text: &SourceText<'_>, entry: &Entry) -> Option<usize> {
    if !tokens::is_block(&entry.value) {
        return None;
    }
    if let Some(item) = entry.value.items().first() {
        return indent_from_key(text, entry, tokens::dash(text, item)?);
    }
    entry.value.entries().iter().find_map(|inner| first_list_indent_below(text, inner))
}

fn indent_from_key(text: &SourceText<'_>, entry: &Entry, offset: usize) -> Option<usize> {
    text.column(offset).checked_sub(text.column(tokens::entry_start(text, entry)))
}
