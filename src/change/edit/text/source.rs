//! The text of one round, with its tree and its lines. No offset can make these methods panic.

use std::cell::OnceCell;
use std::ops::Range;

use super::anchors::Anchors;
use super::style::FileStyle;
use crate::base::key::Segment;
use crate::base::span::{BOM, Span};
use crate::change::Address;
use crate::change::edit::OffsetMap;
use crate::model::File;
use crate::syntax::template::Tag;
use crate::syntax::yaml::emit::{Audience, Emitter, ScalarSpelling};
use crate::syntax::yaml::{Entry, Node};

pub struct SourceText<'a> {
    file: &'a File,
    source: &'a str,
    offsets: &'a OffsetMap,
    line_end: &'static str,
    style: OnceCell<FileStyle>,
    anchors: OnceCell<Anchors>,
}

impl<'a> SourceText<'a> {
    pub fn new(file: &'a File, offsets: &'a OffsetMap, line_end: &'static str) -> SourceText<'a> {
        SourceText {
            file,
            source: file.text(),
            offsets,
            line_end,
            style: OnceCell::new(),
            anchors: OnceCell::new(),
        }
    }

    pub fn file(&self) -> &'a File {
        self.file
    }

    pub fn as_str(&self) -> &'a str {
        self.source
    }

    /// Where an offset was before any edit.
    pub fn original_offset(&self, offset: usize) -> usize {
        self.offsets.original(offset)
    }

    pub fn node(&self, address: &Address) -> Option<&'a Node> {
        self.file.root(address.document)?.get(&address.key)
    }

    /// `None` also for a list item and for the root. A merge key is found too.
    pub fn entry(&self, address: &Address) -> Option<&'a Entry> {
        let Some(&Segment::Name(name)) = address.key.last() else { return None };
        let map = self.parent(address)?.map()?;
        if name.is_typed() {
            return map.written().iter().rfind(|entry| entry.key == name);
        }
        map.get(name)
    }

    pub fn parent(&self, address: &Address) -> Option<&'a Node> {
        let (_, parent) = address.key.split_last()?;
        self.file.root(address.document)?.get(parent)
    }

    /// How many levels of a key the text has.
    pub fn existing_levels(&self, address: &Address) -> usize {
        let Some(root) = self.file.root(address.document) else { return 0 };
        let key = &address.key;
        (0..=key.len()).rfind(|&length| root.get(&key[..length]).is_some()).unwrap_or(0)
    }

    pub fn anchors(&self) -> &Anchors {
        self.anchors.get_or_init(|| Anchors::of(self))
    }

    /// The template tags that lie in a range, or reach into it.
    pub fn tags_in(&self, range: Range<usize>) -> &'a [Tag] {
        let rest = self.tags_from(range.start);
        &rest[..rest.partition_point(|tag| tag.span.range().start < range.end)]
    }

    /// Those that end after an offset.
    pub fn tags_from(&self, offset: usize) -> &'a [Tag] {
        let tags = &self.file.parsed().tags;
        &tags[tags.partition_point(|tag| tag.span.range().end <= offset)..]
    }

    pub fn slice(&self, range: Range<usize>) -> &'a str {
        self.source.get(range).unwrap_or("")
    }

    pub fn of(&self, span: Span) -> &'a str {
        span.of(self.source)
    }

    /// The text from an offset to the end.
    pub fn rest(&self, offset: usize) -> &'a str {
        self.slice(offset..self.source.len())
    }

    /// The offset at which the text has this much left.
    pub fn offset_of_rest(&self, rest: &str) -> usize {
        self.source.len() - rest.len()
    }

    /// The start of the spaces that stand right before an offset.
    pub fn before_spaces(&self, offset: usize) -> usize {
        self.slice(0..offset).trim_end_matches([' ', '\t']).len()
    }

    /// The line break that new lines get.
    pub fn line_end(&self) -> &'static str {
        self.line_end
    }

    fn line_span(&self, offset: usize) -> Range<usize> {
        self.file.line_at(offset).range()
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.line_span(offset).start
    }

    /// The end of the line, before its line break.
    pub fn line_stop(&self, offset: usize) -> usize {
        self.line_span(offset).end.max(offset)
    }

    /// The start of the next line, or the end of the text.
    pub fn next_line(&self, offset: usize) -> usize {
        let stop = self.line_stop(offset);
        let break_length = if self.rest(stop).starts_with("\r\n") { 2 } else { 1 };
        self.source.len().min(stop + break_length)
    }

    /// The start of the line before.
    pub fn previous_line(&self, offset: usize) -> Option<usize> {
        let start = self.line_start(offset);
        if start == 0 || self.slice(0..start) == BOM {
            return None;
        }
        Some(self.line_start(start - 1))
    }

    pub fn line(&self, offset: usize) -> &'a str {
        self.slice(self.line_start(offset)..self.line_stop(offset))
    }

    pub fn is_blank_line(&self, offset: usize) -> bool {
        self.margin(offset).len() == self.line(offset).len()
    }

    pub fn rest_of_line(&self, offset: usize) -> &'a str {
        self.slice(offset..self.line_stop(offset))
    }

    /// Counts from 0.
    pub fn column(&self, offset: usize) -> usize {
        offset.saturating_sub(self.line_start(offset))
    }

    /// The white space that the line starts with.
    pub fn margin(&self, offset: usize) -> &'a str {
        let line = self.line(offset);
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// Whether only the margin stands before an offset.
    pub fn starts_line(&self, offset: usize) -> bool {
        self.margin(offset).len() == self.column(offset)
    }

    /// The margin before an offset, if nothing else stands there.
    pub fn own_margin(&self, offset: usize) -> Option<&'a str> {
        self.starts_line(offset).then(|| self.margin(offset))
    }

    pub fn style(&self) -> &FileStyle {
        self.style.get_or_init(|| FileStyle::of(self))
    }

    fn audience(&self) -> Audience {
        if self.file.is_template() {
            Audience::Template
        } else if self.file.is_standalone() {
            Audience::File
        } else {
            Audience::Reclass
        }
    }

    /// Writes values in the style of this file.
    pub fn emitter<'s>(&self, spellings: &'s [ScalarSpelling]) -> Emitter<'s> {
        Emitter {
            json: self.file.parsed().json,
            audience: self.audience(),
            indent: self.style().map_indent(),
            list_indent: self.style().list_indent(),
            line_end: self.line_end,
            spellings,
            typing: self.file.typing(),
        }
    }
}

pub fn first_line_end(source: &str) -> &'static str {
    let Some(offset) = source.find(['\r', '\n']) else { return "\n" };
    let rest = &source[offset..];
    if rest.starts_with("\r\n") {
        "\r\n"
    } else if rest.starts_with('\r') {
        "\r"
    } else {
        "\n"
    }
}
