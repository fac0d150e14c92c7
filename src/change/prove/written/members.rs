//! The keys and list items of a file, as they are written.

use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::model::File;
use crate::syntax::yaml::{Node, Style};

/// Edits shift the items of a list, so this stands for any position.
pub const ANY_ITEM: Segment = Segment::Index(0);

/// What a member is known by, before and after an edit.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct MemberPath {
    /// From the root of the document, without prefixes, and with `ANY_ITEM` for each index.
    pub key: Key,
    /// The value of an item that is a scalar.
    pub item: Option<String>,
}

pub struct Member<'a> {
    /// The position of its document in the file.
    pub document: usize,
    /// As `path.key`, with the real indexes.
    pub key: Key,
    pub path: MemberPath,
    /// The key, or the whole of an item with its dash.
    pub span: Span,
    pub value: &'a Node,
    /// It stands in a flow collection that opens and closes on one line.
    pub is_inline: bool,
    /// No later copy of its key, or of a parent, replaces it.
    pub is_in_force: bool,
}

impl Member<'_> {
    pub fn is_entry(&self) -> bool {
        self.key.last().is_some_and(|last| last.as_name().is_some())
    }
}

/// In the order of the text. What several branches of a template share is listed for each.
pub fn of(file: &File) -> Vec<Member<'_>> {
    let mut members = Vec::new();
    for (position, document) in file.documents().iter().enumerate() {
        if let Some(root) = &document.root {
            add_members(file, position, root, &Key::default(), &mut members);
        }
    }
    members.sort_by_key(|member| member.span.start);
    members
}

fn add_members<'a>(
    file: &File,
    document: usize,
    parent: &'a Node,
    parent_key: &Key,
    members: &mut Vec<Member<'a>>,
) {
    if parent.alias || !parent.is_collection() {
        return;
    }
    let lines = file.lines();
    let is_inline =
        parent.style == Style::Flow && lines.line(parent.span.start) == lines.line(parent.span.end);
    let mut add = |segment: Segment, span: Span, value: &'a Node| {
        let key = parent_key.join(&[segment]);
        let is_scalar_item = segment.as_name().is_none() && !value.is_collection();
        let item = is_scalar_item.then(|| value.to_value().python());
        let path = MemberPath { key: without_indexes(&key), item };
        let in_force = file.root(document).and_then(|root| root.get(&key));
        let is_in_force = in_force.is_some_and(|node| node.span == value.span);
        members.push(Member {
            document,
            key: key.clone(),
            path,
            span,
            value,
            is_inline,
            is_in_force,
        });
        add_members(file, document, value, &key, members);
    };
    for entry in parent.written() {
        add(Segment::Name(entry.name), entry.key_span, &entry.value);
    }
    let mut gap_start = parent.span.start;
    for (index, item) in parent.items().iter().enumerate() {
        let gap = Span { start: gap_start, end: item.span.start };
        let start = dash_in(file, gap).filter(|_| parent.style == Style::Block).unwrap_or(gap.end);
        add(Segment::Index(index), Span { start, end: item.span.end }, item);
        gap_start = item.span.end;
    }
}

/// The last dash that starts a line of the text before an item.
fn dash_in(file: &File, gap: Span) -> Option<u32> {
    let mut line_start = gap.start;
    let mut dash = None;
    for line in gap.of(file.text()).split_inclusive(['\r', '\n']) {
        let content = line.trim_start();
        if content.starts_with('-') {
            dash = Some(line_start + (line.len() - content.len()) as u32);
        }
        line_start += line.len() as u32;
    }
    dash
}

pub fn without_indexes(key: &[Segment]) -> Key {
    Key(key.iter().map(|segment| segment.as_name().map_or(ANY_ITEM, Segment::Name)).collect())
}
