//! Finds the comments of a file, and the members that each is about.
//!
//! ```text
//! # nobody's, since it is at the very top
//! a:
//!   # nobody's, since a blank line follows
//!
//!   # b's, since it is right above in the same column
//!   b: 1  # b's
//!   c: [x, z]  # c's, since the list is on this line alone
//! ```

use foldhash::HashMap;

use super::marks::{Mark, MarkKind};
use super::members::Member;
use crate::base::span::{BOM, Span};
use crate::model::File;
use crate::syntax::yaml::Style;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TopComments {
    AreOfFile,
    /// An edit may leave a key at the top, with its comments.
    MayBeOfFirstKey,
}

pub fn of<'a>(file: &'a File, members: &[Member<'_>], top: TopComments) -> Vec<Mark<'a>> {
    let text = file.text();
    let strings = strings(file, members);
    let mut marks: Vec<Mark<'a>> = Vec::new();
    // The comments on lines of their own that have no owner yet, from this one on.
    let mut first_waiting = 0;
    let mut waiting_margin = 0;
    let mut is_top = top == TopComments::AreOfFile;
    let ending = ending_values(file, members);

    for number in 1..=file.lines().line(text.len() as u32) {
        let line = file.lines().span(text, number);
        let content = line.of(text).trim_start_matches(BOM).trim_start();
        let margin = line.of(text).len() - content.len();
        let comment = comment_tag_on(file, line).or_else(|| comment_in(text, line, &strings));
        let is_comment_line = comment.is_some_and(|start| start == line.range().start + margin);

        if margin != waiting_margin || content.is_empty() {
            first_waiting = marks.len();
        }
        let mut owners = members_on(line, members);
        if !is_comment_line {
            for mark in &mut marks[first_waiting..] {
                mark.owners.clone_from(&owners);
            }
        }
        if let Some(offset) = comment {
            if owners.is_empty() && !is_comment_line {
                owners.extend(ending.get(&number));
            }
            owners.reverse();
            let text = text[offset..line.range().end].trim_end();
            marks.push(Mark { kind: MarkKind::Comment, text, offset, owners });
        }
        is_top &= is_comment_line;
        if !is_comment_line || is_top {
            first_waiting = marks.len();
        }
        waiting_margin = margin;
    }
    marks
}

/// The outermost first.
fn members_on(line: Span, members: &[Member<'_>]) -> Vec<usize> {
    let first = members.partition_point(|member| member.span.start < line.start);
    let on_line = (first..members.len()).take_while(|&at| members[at].span.start <= line.end);
    on_line.filter(|&at| !members[at].is_inline).collect()
}

/// By its last line, the outermost flow collection or scalar that ends there.
fn ending_values(file: &File, members: &[Member<'_>]) -> HashMap<usize, usize> {
    let mut ending = HashMap::default();
    for (position, Member { value, .. }) in members.iter().enumerate() {
        if value.style != Style::Block {
            ending.entry(file.lines().line(value.span.end)).or_insert(position);
        }
    }
    ending
}

/// The start of a template's comment that has this line to itself.
fn comment_tag_on(file: &File, line: Span) -> Option<usize> {
    let tags = &file.parsed().tags;
    let tag = tags.get(tags.partition_point(|tag| tag.span.start < line.start))?;
    (tag.span.end <= line.end && tag.is_comment_line(file.text())).then(|| tag.span.range().start)
}

fn comment_in(text: &str, line: Span, strings: &[Span]) -> Option<usize> {
    let hashes = line.of(text).match_indices('#').map(|(at, _)| line.range().start + at);
    hashes.into_iter().find(|&hash| {
        let started = strings.partition_point(|string| string.range().start <= hash);
        !strings[..started].last().is_some_and(|string| string.range().contains(&hash))
    })
}

/// The keys, scalars and template tags, in which a `#` starts no comment. They are ascending and apart.
fn strings(file: &File, members: &[Member<'_>]) -> Vec<Span> {
    let mut spans: Vec<Span> = file.parsed().tags.iter().map(|tag| tag.span).collect();
    for member in members {
        let Member { span, value, .. } = member;
        if member.is_entry() {
            spans.push(*span);
        }
        if !value.is_collection() && !value.alias {
            spans.push(content(file, value.span, value.style));
        }
    }
    spans.sort();

    let mut apart: Vec<Span> = Vec::new();
    for span in spans {
        match apart.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => apart.push(span),
        }
    }
    apart
}

/// A comment may follow the tag or the anchor of a scalar, and the `|` of a block.
fn content(file: &File, scalar: Span, style: Style) -> Span {
    let mut rest = scalar.of(file.text());
    loop {
        let ends_word = |letter: char| letter.is_whitespace();
        let ends_line = |letter: char| letter == '\r' || letter == '\n';
        let skipped = if rest.starts_with(['!', '&']) {
            rest.find(ends_word)
        } else if rest.starts_with('#') {
            rest.find(ends_line)
        } else {
            if style == Style::Block {
                rest = &rest[rest.find(ends_line).unwrap_or(rest.len())..];
            }
            return Span::new(scalar.range().end - rest.len(), scalar.range().end);
        };
        rest = rest[skipped.unwrap_or(rest.len())..].trim_start();
    }
}
