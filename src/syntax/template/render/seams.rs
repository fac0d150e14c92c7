//! Notes where the lines of a rendered branch differ from those of the template. With no such place,
//! the branch has the structure that the template shows.

use std::ops::Range;

use super::{BranchRenderer, TagTrace};
use crate::base::span::{Span, WHITE_SPACE};
use crate::syntax::template::Branches;
use crate::syntax::template::tags::{TrimMark, ends_in_margin};

/// How many characters of a word a seam records.
const LONGEST_WORD: usize = 80;

/// A place where trimming changes the line that some text is on, or its column.
#[derive(Clone, Debug)]
pub struct Seam {
    /// The tag that comes last before it, or that makes it.
    pub tag: Span,
    pub kind: SeamKind,
    /// The words that meet there.
    pub words: String,
    /// Where in the template the text goes on.
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SeamKind {
    /// A line is moved by this many columns.
    Shifted(isize),
    /// A line is appended to the one before.
    Joined,
    /// A line runs into the output of a tag, which is not known.
    BesideOutput,
}

impl BranchRenderer<'_> {
    /// Compares the margin of the text at `offset`, which comes next, with what it has in the result.
    pub(super) fn note_line_start(&mut self, offset: usize) {
        let (before, after) = self.branches.text.split_at(offset);
        let result = &self.result.text;
        let is_comment = after.starts_with('#');
        let kind = if !ends_in_margin(before) {
            return;
        } else if self.is_on_line_of_output() {
            SeamKind::BesideOutput
        } else if is_comment && (result.is_empty() || result.ends_with(WHITE_SPACE)) {
            return;
        } else if !ends_in_margin(result) {
            SeamKind::Joined
        } else if margin_width(result) != margin_width(before) {
            SeamKind::Shifted(margin_width(result) - margin_width(before))
        } else {
            return;
        };
        let earlier = if kind == SeamKind::Joined { self.last_word() } else { String::new() };
        self.add_seam(self.last_tag, kind, earlier + &first_word(after), offset);
    }

    fn is_on_line_of_output(&self) -> bool {
        let line_start = self.result.text.trim_end_matches([' ', '\t']).len();
        self.output_at.is_some_and(|offset| offset >= line_start)
    }

    /// Another tag may have taken the line break before a tag that stands alone.
    pub(super) fn note_output_on_own_line(&mut self, position: usize) {
        let tag = &self.branches.tags[position];
        if !ends_in_margin(&self.result.text) && !self.starts_new_line(position) {
            let offset = tag.span.range().start;
            self.add_seam(self.last_tag, SeamKind::BesideOutput, self.last_word(), offset);
        }
    }

    /// Helm's `nindent` puts back the line break that `{{-` takes.
    fn starts_new_line(&self, position: usize) -> bool {
        self.branches.tags[position].has_code(self.branches.text, &["nindent"])
    }

    /// `kept` is the text before the tag at `position`. The tags at its ends may trim a line break
    /// from it that the result still has.
    pub(super) fn note_trimming_not_applied(&mut self, position: usize, kept: Range<usize>) {
        let Branches { text, tags, .. } = *self.branches;
        let kept_text = &text[kept.clone()];
        let has_output = |position: usize| self.branches.trace(position) != TagTrace::Nothing;
        let has_line_break = |part: &str| part.contains(['\r', '\n']);

        let content = kept.end - kept_text.trim_start_matches(WHITE_SPACE).len();
        let is_followed = content < kept.end || (position < tags.len() && has_output(position));
        if let Some(previous) = position.checked_sub(1)
            && tags[previous].right == TrimMark::Trim
            && is_followed
            && has_line_break(&text[kept.start..content])
        {
            let word = first_word(&text[content..]);
            self.add_seam(tags[previous].span, SeamKind::BesideOutput, word, content);
        }

        let content_end = kept_text.trim_end_matches(WHITE_SPACE).len();
        if let Some(tag) = tags.get(position)
            && tag.left == TrimMark::Trim
            && has_line_break(&kept_text[content_end..])
            && !self.starts_new_line(position)
        {
            let offset = tag.span.range().start;
            self.add_seam(tag.span, SeamKind::BesideOutput, self.last_word(), offset);
        }
    }

    fn last_word(&self) -> String {
        let result = self.result.text.trim_end_matches(WHITE_SPACE);
        let letters = result.char_indices().rev().take(LONGEST_WORD);
        let first = letters.take_while(|(_, letter)| !letter.is_whitespace()).last();
        self.branches.stand_ins.restore(first.map_or("", |(offset, _)| &result[offset..]))
    }

    fn add_seam(&mut self, tag: Span, kind: SeamKind, words: String, offset: usize) {
        self.result.seams.push(Seam { tag, kind, words, offset });
    }
}

fn margin_width(text: &str) -> isize {
    (text.len() - text.trim_end_matches([' ', '\t']).len()) as isize
}

fn first_word(text: &str) -> String {
    text.chars().take(LONGEST_WORD).take_while(|letter| !letter.is_whitespace()).collect()
}
