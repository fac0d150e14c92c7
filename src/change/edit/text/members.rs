//! The keys of a map and the items of a list as they stand in the text, and the way down to one.

use std::ops::Range;

use super::{SourceText, tokens};
use crate::base::span::Span;
use crate::change::Address;
use crate::syntax::yaml::emit::ScalarContext;
use crate::syntax::yaml::{Entry, Node, Style};

/// A key with its value, or an item.
#[derive(Clone, Copy)]
pub struct WrittenMember<'a> {
    pub parent: &'a Node,
    /// Among all that is written in the parent, duplicates and merge keys included.
    pub position: usize,
    /// `None` for an item.
    pub entry: Option<&'a Entry>,
    pub value: &'a Node,
    /// The key, the `?` before it, the dash, or an item of a flow list.
    pub start: usize,
    pub end: usize,
}

pub fn member_count(collection: &Node) -> usize {
    collection.written().len() + collection.items().len()
}

impl<'a> WrittenMember<'a> {
    pub fn at(text: &SourceText<'_>, parent: &'a Node, position: usize) -> Option<Self> {
        let entry = parent.written().get(position);
        let value = match entry {
            Some(entry) => &entry.value,
            None => parent.items().get(position)?,
        };
        let span = value.span.range();
        let start = match entry {
            Some(entry) => tokens::entry_start(text, entry),
            None if parent.style == Style::Flow => span.start,
            None => tokens::dash(text, value).unwrap_or(span.start),
        };

        // The parser may place a value that has no text at the next token, lines further down.
        let end = if let Some(entry) = entry.filter(|_| span.is_empty()) {
            tokens::after_colon(text, entry).unwrap_or(entry.key_span.range().end)
        } else if tokens::is_block(value) {
            WrittenMember::last(text, value).map_or(span.end, |last| last.end)
        } else {
            span.end
        };
        Some(WrittenMember { parent, position, entry, value, start, end })
    }

    pub fn last(text: &SourceText<'_>, parent: &'a Node) -> Option<Self> {
        WrittenMember::at(text, parent, member_count(parent).checked_sub(1)?)
    }

    pub fn all(text: &SourceText<'_>, parent: &'a Node) -> Vec<Self> {
        let positions = 0..member_count(parent);
        positions.filter_map(|position| WrittenMember::at(text, parent, position)).collect()
    }

    pub fn previous(&self, text: &SourceText<'_>) -> Option<Self> {
        WrittenMember::at(text, self.parent, self.position.checked_sub(1)?)
    }

    pub fn next(&self, text: &SourceText<'_>) -> Option<Self> {
        WrittenMember::at(text, self.parent, self.position + 1)
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    pub fn is_in_flow(&self) -> bool {
        self.parent.style == Style::Flow
    }

    pub fn context(&self) -> ScalarContext {
        if self.is_in_flow() { ScalarContext::Flow } else { ScalarContext::Block }
    }

    /// The offset after the colon or the dash. `None` if it has neither.
    pub fn after_mark(&self, text: &SourceText<'_>) -> Option<usize> {
        match self.entry {
            Some(entry) => tokens::after_colon(text, entry),
            None if self.start < self.value.span.range().start => Some(self.start + 1),
            None => None,
        }
    }

    /// The span that tells it from all other members: that of the key, or of the item.
    pub fn identity(&self) -> Span {
        self.entry.map_or(self.value.span, |entry| entry.key_span)
    }
}

/// A value at the place where it is written. For what an alias or a merge key brings in, that is
/// inside the anchored value.
#[derive(Clone)]
pub struct ValuePlace<'a> {
    pub root: &'a Node,
    /// The members that lead down to it, the outermost first.
    pub holders: Vec<WrittenMember<'a>>,
}

impl<'a> ValuePlace<'a> {
    pub fn find(text: &SourceText<'a>, address: &Address) -> Option<Self> {
        let root = text.file().root(address.document)?;
        if address.key.is_empty() {
            return Some(ValuePlace { root, holders: Vec::new() });
        }
        let identity = match text.entry(address) {
            Some(entry) => entry.key_span,
            None => text.node(address)?.span,
        };
        ValuePlace::of_member(text, root, identity)
    }

    /// The value of the member with this key, or the item with this span.
    pub fn of_member(text: &SourceText<'a>, root: &'a Node, identity: Span) -> Option<Self> {
        let offset = identity.range().start;
        ValuePlace::descend(text, root, offset, |member| member.identity() == identity)
    }

    /// The same place, or for an alias, that of the anchored value.
    pub fn followed(self, text: &SourceText<'a>) -> Option<Self> {
        if !self.node().alias {
            return Some(self);
        }
        let anchor = text.anchors().anchor_of(self.node())?;
        let is_anchored = |member: &WrittenMember<'_>| member.value.span.range().start == anchor;
        ValuePlace::descend(text, self.root, anchor, is_anchored)
    }

    /// Goes down through the members that hold an offset.
    fn descend(
        text: &SourceText<'a>,
        root: &'a Node,
        offset: usize,
        is_wanted: impl Fn(&WrittenMember<'a>) -> bool,
    ) -> Option<Self> {
        let mut place = ValuePlace { root, holders: Vec::new() };
        while !place.node().alias {
            let position = started_by(place.node(), offset).checked_sub(1)?;
            let member = WrittenMember::at(text, place.node(), position)?;
            place.holders.push(member);
            if is_wanted(&member) {
                return Some(place);
            }
        }
        None
    }

    pub fn node(&self) -> &'a Node {
        self.holder().map_or(self.root, |holder| holder.value)
    }

    /// The key or item whose value this is. The root has none.
    pub fn holder(&self) -> Option<WrittenMember<'a>> {
        self.holders.last().copied()
    }

    pub fn context(&self) -> ScalarContext {
        self.holder().map_or(ScalarContext::Block, |holder| holder.context())
    }

    pub fn end(&self) -> usize {
        self.holder().map_or(self.root.span.range().end, |holder| holder.end)
    }

    /// The outermost flow collection around the value, or else the value itself.
    pub fn outermost_flow(&self) -> Self {
        let in_block = self.holders.iter().take_while(|holder| !holder.is_in_flow());
        ValuePlace { root: self.root, holders: in_block.copied().collect() }
    }
}

/// How many keys or items of a collection start at or before an offset.
pub fn started_by(collection: &Node, offset: usize) -> usize {
    let keys = collection.written().partition_point(|entry| tokens::key_start(entry) <= offset);
    let items = collection.items().partition_point(|item| item.span.range().start <= offset);
    keys + items
}
