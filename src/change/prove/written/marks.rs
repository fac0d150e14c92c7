//! The comments, tags, anchors and aliases of a file, each with the members that it is about.

use super::comments::{self, TopComments};
use super::members::{self, Member};
use crate::base::span::Span;
use crate::model::File;
use crate::syntax::yaml::Style;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    Comment,
    Tag,
    Anchor,
    Alias,
}

pub struct Mark<'a> {
    pub kind: MarkKind,
    pub text: &'a str,
    pub offset: usize,
    /// Positions among the members, the likeliest first. `- name: a  # why` has two.
    pub owners: Vec<usize>,
}

pub struct MarkedFile<'a> {
    pub members: Vec<Member<'a>>,
    pub marks: Vec<Mark<'a>>,
}

impl<'a> MarkedFile<'a> {
    pub fn of(file: &'a File, top: TopComments) -> MarkedFile<'a> {
        let members = members::of(file);
        let mut marks = comments::of(file, &members, top);
        for (position, member) in members.iter().enumerate() {
            let is_repeated = position > 0 && members[position - 1].value.span == member.value.span;
            if !is_repeated {
                add_properties(file, member, position, &mut marks);
            }
        }
        MarkedFile { members, marks }
    }
}

/// Those of the key, and those of the value.
fn add_properties<'a>(
    file: &'a File,
    member: &Member<'_>,
    owner: usize,
    marks: &mut Vec<Mark<'a>>,
) {
    let value = member.value;
    // What stands before the first key of a block map is that key's, unless a line lies between.
    let first_key = value.written().first().filter(|_| value.style == Style::Block && !value.alias);
    let end = first_key.map_or(value.span.end, |entry| entry.key_span.start);
    let key = Some(member.span).filter(|_| member.is_entry());

    for span in key.into_iter().chain([Span { start: value.span.start, end }]) {
        for word in span.of(file.text()).split_whitespace().take(2) {
            let kind = match word.chars().next() {
                Some('!') => MarkKind::Tag,
                Some('&') => MarkKind::Anchor,
                Some('*') => MarkKind::Alias,
                _ => break,
            };
            let text = word.split(['[', '{']).next().unwrap_or(word);
            marks.push(Mark { kind, text, offset: span.range().start, owners: vec![owner] });
        }
    }
}
