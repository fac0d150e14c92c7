//! Gives the text of one choice of branches, with white space trimmed as the engine trims it.
//!
//! A tag whose output is not known leaves a stand-in, or an empty line if it stands alone. That
//! output may well start or end with a line break, so its `-` is not applied. A `Seam` records each
//! place where trimming bears on the lines of the result.

mod seams;

use std::ops::Range;

pub use seams::{Seam, SeamKind};

use super::branches::{BlockArm, Branches};
use super::tags::{TagRole, TrimMark};
use super::trimming::Trimming;
use crate::base::span::{BOM, Span, WHITE_SPACE};

/// Loops are repeated until the result is this many times as long as the template.
const MOST_GROWTH: usize = 16;

/// What a tag leaves in the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TagTrace {
    /// It has no output, so the text on its two sides meets.
    Nothing,
    EmptyLine,
    StandIn,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LoopRounds {
    Once,
    /// So that the end of a loop's body meets its start.
    Twice,
}

/// A part of the result, and the text of the template that it comes from.
pub(super) struct RenderedPiece {
    pub offset: usize,
    pub source: Range<usize>,
    pub is_stand_in: bool,
}

#[derive(Default)]
pub(super) struct Rendering {
    pub text: String,
    pub pieces: Vec<RenderedPiece>,
    pub seams: Vec<Seam>,
}

impl Branches<'_> {
    /// The seams of each choice of branches.
    pub fn seams(&self, trimming: Trimming) -> Vec<Vec<Seam>> {
        let render = |choice: &Vec<usize>| self.render(choice, trimming, LoopRounds::Twice).seams;
        self.choices.iter().map(render).collect()
    }

    pub(super) fn render(
        &self,
        choice: &[usize],
        trimming: Trimming,
        rounds: LoopRounds,
    ) -> Rendering {
        let mut renderer = BranchRenderer {
            branches: self,
            choice,
            trimming,
            may_repeat: vec![rounds == LoopRounds::Twice; self.blocks.len()],
            last_tag: Span::default(),
            output_at: None,
            result: Rendering::default(),
        };
        let mut position = 0;
        loop {
            renderer.text_before(position);
            if position == self.tags.len() {
                return renderer.result;
            }
            renderer.tag(position);
            position = renderer.tag_to_go_on_from(position) + 1;
        }
    }

    pub(super) fn trace(&self, position: usize) -> TagTrace {
        let tag = &self.tags[position];
        let is_silent = match self.arms[position] {
            Some(BlockArm { block, .. }) => self.blocks[block].alone,
            None => matches!(tag.role, TagRole::Silent | TagRole::Comment),
        };
        if is_silent {
            TagTrace::Nothing
        } else if tag.alone {
            TagTrace::EmptyLine
        } else {
            TagTrace::StandIn
        }
    }
}

struct BranchRenderer<'a> {
    branches: &'a Branches<'a>,
    choice: &'a [usize],
    trimming: Trimming,
    /// For each block.
    may_repeat: Vec<bool>,
    last_tag: Span,
    /// Where in the result the last tag that left an empty line has its output.
    output_at: Option<usize>,
    result: Rendering,
}

impl BranchRenderer<'_> {
    /// The tag that the next text follows. That is another one where an arm is passed over.
    fn tag_to_go_on_from(&mut self, position: usize) -> usize {
        let Some(BlockArm { block: number, arm }) = self.branches.arms[position] else {
            return position;
        };
        let block = &self.branches.blocks[number];
        let (first, last) = (block.tags[0], block.tags[block.tags.len() - 1]);
        let role = self.branches.tags[first].role;
        if block.alone && role.hides_body() {
            return last;
        }
        let Some(switch) = block.switch else { return position };
        if arm == 0 {
            return block.tags.get(self.choice[switch]).copied().unwrap_or(last);
        }
        let has_room = self.result.text.len() < MOST_GROWTH * self.branches.text.len();
        if arm == 1 && role == TagRole::OpenLoop && self.may_repeat[number] && has_room {
            self.may_repeat[number] = false;
            return first;
        }
        last
    }

    fn tag(&mut self, position: usize) {
        let span = self.branches.tags[position].span;
        match self.branches.trace(position) {
            TagTrace::Nothing => {}
            TagTrace::EmptyLine => {
                self.note_output_on_own_line(position);
                self.output_at = Some(self.result.text.len());
            }
            TagTrace::StandIn => {
                self.note_line_start(span.range().start);
                let offset = self.result.text.len();
                let piece = RenderedPiece { offset, source: span.range(), is_stand_in: true };
                self.result.pieces.push(piece);
                self.result.text += &self.branches.stand_ins.of(position);
            }
        }
        self.last_tag = span;
    }

    /// Adds the text between a tag and the one before it.
    fn text_before(&mut self, position: usize) {
        let text = self.branches.text;
        let Range { start, end } = self.trimmed(position);
        let content = end - text[start..end].trim_start_matches(WHITE_SPACE).len();
        self.copy(start..content);
        if content < end {
            self.note_line_start(content);
            self.copy(content..end);
        }
        self.note_trimming_not_applied(position, start..end);
    }

    /// What is left of the text between a tag and the one before it.
    fn trimmed(&self, position: usize) -> Range<usize> {
        let Branches { text, tags, .. } = *self.branches;
        let applies_mark = |position: usize, mark: TrimMark| {
            mark == TrimMark::Trim
                && self.trimming != Trimming::Ignored
                && self.branches.trace(position) == TagTrace::Nothing
        };
        let mut start = if text.starts_with(BOM) { BOM.len() } else { 0 };
        if let Some(previous) = position.checked_sub(1) {
            start = self.trimming.start_after(text, &tags[previous]);
            if applies_mark(previous, tags[previous].right) {
                start = text.len() - text[start..].trim_start_matches(WHITE_SPACE).len();
            }
        }

        let Some(tag) = tags.get(position) else { return start..text.len() };
        let before = &text[..self.trimming.end_before(text, tag)];
        // The margin of a line that stays empty could upset a block scalar.
        let drops_margin = self.branches.trace(position) == TagTrace::EmptyLine
            || (tag.alone && self.trimming == Trimming::Ignored);
        let end = if applies_mark(position, tag.left) {
            before.trim_end_matches(WHITE_SPACE).len()
        } else if drops_margin {
            before.trim_end_matches([' ', '\t']).len()
        } else {
            before.len()
        };
        start..end.max(start)
    }

    fn copy(&mut self, source: Range<usize>) {
        if source.is_empty() {
            return;
        }
        let offset = self.result.text.len();
        self.result.text += &self.branches.text[source.clone()];
        self.result.pieces.push(RenderedPiece { offset, source, is_stand_in: false });
    }
}
