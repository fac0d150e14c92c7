//! The layout of a file's text: lines, columns, comments, and the style that new text copies.

use std::cell::OnceCell;
use std::ops::Range;

use super::Refusal;
use crate::base::data::Scalar;
use crate::base::key::Segment;
use crate::base::span::BOM;
use crate::model::File;
use crate::syntax::document::{Role, Tag};
use crate::syntax::yaml::emit::Emitter;
use crate::syntax::yaml::{Entry, Node, Style};

pub struct Text<'a> {
    pub file: &'a File,
    pub source: &'a str,
    pub line_end: &'static str,
    habits: OnceCell<Habits>,
}

/// Each is that of the first such construct in the file.
#[derive(Default)]
pub struct Habits {
    indent: Option<usize>,
    list_indent: Option<usize>,
    /// The step of indentation, where flow maps have a line for each key.
    pub flow_indent: Option<String>,
    /// Whether flow lists have a line for each item.
    pub tall_lists: Option<bool>,
}

impl<'a> Text<'a> {
    pub fn new(file: &'a File) -> Text<'a> {
        let source = file.text();
        let line_end = match source.find(['\r', '\n']).map(|at| &source[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        };
        Text { file, source, line_end, habits: OnceCell::new() }
    }

    pub fn node(&self, part: usize, key: &[Segment]) -> Option<&'a Node> {
        self.file.root(part)?.get(key)
    }

    pub fn entry(&self, part: usize, key: &[Segment]) -> Option<&'a Entry> {
        self.file.root(part)?.entry(key)
    }

    pub fn parent(&self, part: usize, key: &[Segment]) -> Option<&'a Node> {
        self.node(part, key.split_last()?.1)
    }

    pub fn in_flow(&self, part: usize, key: &[Segment]) -> bool {
        self.parent(part, key).is_some_and(|parent| parent.style == Style::Flow)
    }

    pub fn slice(&self, range: Range<usize>) -> &'a str {
        self.source.get(range).unwrap_or("")
    }

    pub fn from(&self, at: usize) -> &'a str {
        self.slice(at..self.source.len())
    }

    pub fn line_start(&self, at: usize) -> usize {
        let lines = self.file.lines();
        lines.span(self.source, lines.line(at as u32)).start as usize
    }

    /// Before the line break.
    pub fn line_stop(&self, at: usize) -> usize {
        let lines = self.file.lines();
        (lines.span(self.source, lines.line(at as u32)).end as usize).max(at)
    }

    pub fn next_line(&self, at: usize) -> usize {
        let stop = self.line_stop(at);
        self.source.len().min(stop + if self.from(stop).starts_with("\r\n") { 2 } else { 1 })
    }

    /// The start of the line before.
    pub fn previous_line(&self, at: usize) -> Option<usize> {
        let start = self.line_start(at);
        (start > 0 && self.slice(0..start) != BOM).then(|| self.line_start(start - 1))
    }

    pub fn line(&self, at: usize) -> &'a str {
        self.slice(self.line_start(at)..self.line_stop(at))
    }

    pub fn column(&self, at: usize) -> usize {
        at.saturating_sub(self.line_start(at))
    }

    /// The white space that the line starts with.
    pub fn margin(&self, at: usize) -> &'a str {
        let line = self.line(at);
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.margin(at).len() == self.column(at)
    }

    pub fn is_comment(&self, at: usize) -> bool {
        self.line(at).trim_start().starts_with('#')
    }

    /// The first offset from `at` on that is neither white space nor in a comment.
    pub fn skip_blank(&self, mut at: usize) -> usize {
        loop {
            at =
                self.source.len() - self.from(at).trim_start_matches([' ', '\t', '\r', '\n']).len();
            if !self.from(at).starts_with('#') {
                return at;
            }
            at = self.line_stop(at);
        }
    }

    /// After a node's anchor and tag; its start if it has none.
    pub fn after_properties(&self, node: &Node) -> usize {
        let (mut end, mut at) = (node.span.start as usize, node.span.start as usize);
        let first_key = node
            .map()
            .and_then(|map| map.written().first())
            .map(|entry| entry.key_span.start as usize);
        while at < node.span.end as usize
            && Some(at) != first_key
            && self.from(at).starts_with(['&', '!'])
        {
            end = at + self.from(at).find([' ', '\t', '\r', '\n']).unwrap_or(0).max(1);
            at = self.skip_blank(end);
        }
        end.min(node.span.end as usize)
    }

    /// Where a node's content starts.
    pub fn body(&self, node: &Node) -> usize {
        self.skip_blank(self.after_properties(node)).min(node.span.end as usize)
    }

    pub fn after_colon(&self, entry: &Entry) -> Result<usize, Refusal> {
        let rest = self.from(entry.key_span.end as usize).trim_start_matches([' ', '\t']);
        match rest.starts_with(':') {
            true => Ok(self.source.len() - rest.len() + 1),
            false => Err(format!("the key `{}` is not followed by a colon on its line", entry.key)),
        }
    }

    /// The dash of an item in a block list.
    pub fn dash(&self, item: &Node) -> Result<usize, Refusal> {
        let mut stop = item.span.start as usize;
        loop {
            let start = self.line_start(stop);
            let code = self.slice(start..stop).split('#').next().unwrap_or("").trim_end();
            match self.previous_line(start) {
                _ if code.ends_with('-') => return Ok(start + code.len() - 1),
                Some(above) if code.is_empty() => stop = self.line_stop(above),
                _ => return Err("a list item has an unusual layout".to_owned()),
            }
        }
    }

    /// The start of the line after a member in `column` that ends at `end`, and after the comments
    /// that are indented under it.
    pub fn after_block(&self, end: usize, column: usize) -> usize {
        let mut next = self.next_line(end);
        while next < self.source.len() && self.is_comment(next) && self.margin(next).len() > column
        {
            next = self.next_line(next);
        }
        next
    }

    /// The start of the comment lines that stand right above the key at `at`, in its column.
    pub fn comments_above(&self, at: usize) -> usize {
        let mut start = self.line_start(at);
        while let Some(above) = self.previous_line(start).filter(|_| self.starts_line(at)) {
            if !self.is_comment(above) || self.margin(above) != self.margin(at) {
                return start;
            }
            start = above;
        }
        // Comments at the very top are about the file.
        self.line_start(at)
    }

    /// How many levels of a key the text has already.
    pub fn present(&self, part: usize, key: &[Segment]) -> usize {
        (0..=key.len()).rfind(|&length| self.node(part, &key[..length]).is_some()).unwrap_or(0)
    }

    /// The comments in a range that holds `value`, each on a line of its own.
    pub fn comment_lines(&self, range: Range<usize>, value: &Node, margin: &str) -> String {
        let mut strings = Vec::new();
        value.each_written(&mut |node| match node.style {
            _ if node.is_collection() => {
                strings.extend(node.entries().iter().map(|entry| entry.key_span.range()))
            }
            Style::Block => strings.push(self.line_stop(self.body(node))..node.span.end as usize),
            _ => strings.push(node.span.range()),
        });
        strings.sort_by_key(|string| string.start);
        let in_string = |at: usize| {
            strings[..strings.partition_point(|string| string.start <= at)]
                .last()
                .is_some_and(|string| string.contains(&at))
        };
        let (mut lines, mut done) = (String::new(), range.start);
        for at in self.slice(range.clone()).match_indices('#').map(|(at, _)| range.start + at) {
            if at >= done && !in_string(at) && self.slice(0..at).ends_with(char::is_whitespace) {
                done = self.line_stop(at);
                lines.extend([margin, self.slice(at..done), self.line_end]);
            }
        }
        lines
    }

    /// Refuses to change the depth of a value whose tags indent their output by a fixed amount.
    pub fn check_shiftable(&self, node: &Node) -> Result<(), Refusal> {
        let mut inside = self
            .tags_from(node.span.start as usize)
            .iter()
            .take_while(|tag| tag.span.start < node.span.end);
        match inside.any(|tag| tag.span.of(self.source).contains("indent")) {
            true => Err("a template tag in it indents by a fixed amount".to_owned()),
            false => Ok(()),
        }
    }

    fn tags_from(&self, at: usize) -> &'a [Tag] {
        let tags = &self.file.parsed().tags;
        &tags[tags.partition_point(|tag| tag.span.end as usize <= at)..]
    }

    pub fn is_tag_line(&self, at: usize) -> bool {
        self.tags_from(self.line_start(at))
            .first()
            .is_some_and(|tag| tag.alone && tag.span.start as usize <= self.line_stop(at))
    }

    /// Refuses to take away a member whose extent depends on how a template is rendered.
    pub fn check_certain(&self, start: usize, node: &Node) -> Result<(), Refusal> {
        let open_ended = node.style == Style::Block || node.is_null();
        let mut end = node.span.end as usize;
        for tag in self.tags_from(start) {
            let inside = tag.span.start < node.span.end;
            let follows =
                open_ended && tag.alone && self.skip_blank(end) == tag.span.start as usize;
            if !inside && !follows {
                break;
            } else if if inside { tag.alone } else { tag.role == Role::Emits } {
                return Err("template tags on lines of their own decide what it holds".to_owned());
            }
            end = end.max(tag.span.end as usize);
        }
        Ok(())
    }

    pub fn habits(&self) -> &Habits {
        self.habits.get_or_init(|| {
            let mut habits = Habits::default();
            for root in self.file.roots() {
                root.walk(&mut Vec::new(), &mut |_, node| self.learn(node, &mut habits));
            }
            habits
        })
    }

    fn learn(&self, node: &Node, habits: &mut Habits) {
        let first_key = |node: &Node| Some(node.map()?.written().first()?.key_span.start as usize);
        if node.style == Style::Flow && !node.alias {
            let step = |at: usize| {
                self.margin(at)
                    .strip_prefix(self.margin(node.span.start as usize))
                    .map(str::to_owned)
            };
            habits.flow_indent = habits
                .flow_indent
                .take()
                .or_else(|| first_key(node).filter(|&at| self.starts_line(at)).and_then(step));
            habits.tall_lists = habits.tall_lists.or_else(|| {
                node.items().first().map(|item| self.starts_line(item.span.start as usize))
            });
            return;
        }
        let nested = node
            .entries()
            .iter()
            .filter(|entry| entry.value.style == Style::Block && !entry.value.alias);
        for entry in nested {
            let offset =
                |at: usize| self.column(at).checked_sub(self.column(entry.key_span.start as usize));
            habits.indent = habits
                .indent
                .or_else(|| offset(first_key(&entry.value)?).filter(|&width| width > 0));
            habits.list_indent = habits.list_indent.or_else(|| self.first_list_offset(entry));
        }
    }

    /// Looks into earlier keys before later ones, so that "first" means first in the text.
    fn first_list_offset(&self, entry: &Entry) -> Option<usize> {
        match entry.value.items().first() {
            _ if entry.value.style != Style::Block || entry.value.alias => None,
            Some(item) => self
                .column(self.dash(item).ok()?)
                .checked_sub(self.column(entry.key_span.start as usize)),
            None => entry.value.entries().iter().find_map(|inner| self.first_list_offset(inner)),
        }
    }

    pub fn emitter<'s>(&self, spellings: &'s [(Scalar, String)]) -> Emitter<'s> {
        let habits = self.habits();
        Emitter {
            json: self.file.parsed().json,
            indent: habits.indent.unwrap_or(2),
            list_indent: habits.list_indent.unwrap_or(0),
            line_end: self.line_end,
            spellings,
        }
    }
}

/// Moves all lines but the first from one margin to another.
pub fn reindent(text: &str, from: usize, to: &str) -> String {
    let shift = |(number, line): (usize, &str)| {
        let margin = line.len() - line.trim_start_matches([' ', '\t']).len();
        match line.trim_end_matches(['\r', '\n']) {
            content if number == 0 || content.is_empty() => line.to_owned(),
            // A comment or a blank line that stands further left stays as near to its place as it can.
            _ if margin < from => format!("{}{}", &to[..margin.min(to.len())], &line[margin..]),
            _ => format!("{to}{}", &line[from..]),
        }
    };
    text.split_inclusive('\n').enumerate().map(shift).collect()
}
