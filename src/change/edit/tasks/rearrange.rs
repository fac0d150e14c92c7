//! Gives a map or a list other members. Those that stay keep their text and their comments, in
//! whichever order they come, and so do the comments that belong to no member.

use std::ops::Range;

use super::cut::end_of_lines;
use super::open_up::open_up;
use super::spelled_value::SpelledValue;
use super::{Delay, Progress, remove};
use crate::base::data::{Name, Value};
use crate::change::Address;
use crate::change::edit::text::{
    SourceText, ValuePlace, WrittenMember, comments, flow, template, tokens,
};
use crate::change::edit::text_edit::NewText;
use crate::change::edit::{Refusal, TextEdit};
use crate::syntax::yaml::emit::{ScalarContext, ScalarSpelling};

pub struct Rearrangement<'a> {
    pub target: Address,
    /// There is at least one.
    pub members: Vec<WantedMember<'a>>,
    pub spellings: &'a [ScalarSpelling],
}

pub struct WantedMember<'a> {
    /// `None` for one that is new.
    pub old_position: Option<usize>,
    /// `None` for an item.
    pub key: Option<Name>,
    /// `None` for a merge key.
    pub value: Option<&'a Value>,
}

impl Rearrangement<'_> {
    pub fn progress(&self, text: &SourceText<'_>) -> Progress {
        let missing = || Refusal::MissingKey(self.target.key.clone());
        let place = ValuePlace::find(text, &self.target).ok_or_else(missing)?;
        let collection = place.node();
        let old = WrittenMember::all(text, collection);
        let (first, last) = old.first().zip(old.last()).ok_or_else(missing)?;
        template::check_extent_is_known(text, first.start, collection)?;
        self.require_unused_anchors(text, &old)?;

        if tokens::is_block(collection) {
            return Ok(self.as_lines(text, &old).into());
        }
        let is_on_own_lines = |member: &WrittenMember<'_>| {
            text.starts_line(member.start) && flow::ends_line(text, member)
        };
        let has_brackets = flow::has_brackets(text, collection);
        if has_brackets && !has_comments_between(text, &old) {
            return Ok(self.as_flow_text(text, &old, first.start..last.end).into());
        }
        if has_brackets && old.iter().all(is_on_own_lines) && has_commas_at_line_ends(text, &old) {
            return Ok(self.as_lines(text, &old).into());
        }
        Err(open_up(text, &place))
    }

    fn stays(&self, count: usize) -> Vec<bool> {
        let mut stays = vec![false; count];
        for position in self.members.iter().filter_map(|member| member.old_position) {
            if let Some(stays) = stays.get_mut(position) {
                *stays = true;
            }
        }
        stays
    }

    /// An anchor may go only together with its aliases.
    fn require_unused_anchors(
        &self,
        text: &SourceText<'_>,
        old: &[WrittenMember<'_>],
    ) -> Result<(), Delay> {
        let stays = self.stays(old.len());
        for run in old.chunk_by(|a, b| stays[a.position] == stays[b.position]) {
            if !stays[run[0].position] {
                remove::require_no_alias_into(text, run[0].start..run[run.len() - 1].end)?;
            }
        }
        Ok(())
    }

    fn as_flow_text(
        &self,
        text: &SourceText<'_>,
        old: &[WrittenMember<'_>],
        replaced: Range<usize>,
    ) -> TextEdit {
        let separator = flow::separator(text, &old[0]);
        let mut edit = TextEdit::delete(replaced);
        for (index, member) in self.members.iter().enumerate() {
            if index > 0 {
                edit.replacement.push(&separator);
            }
            self.write_member(text, old, member, &mut edit.replacement);
        }
        edit
    }

    /// One edit for each member, so that the seam after each is mended.
    fn as_lines(&self, text: &SourceText<'_>, old: &[WrittenMember<'_>]) -> Vec<TextEdit> {
        let first = &old[0];
        let last = &old[old.len() - 1];
        let margin = " ".repeat(text.column(first.start));
        let mut gaps = Gaps::of(text, old, &self.stays(old.len()));
        let has_last_comma = tokens::comma_after(text, last.end).is_some();

        let mut pieces = Vec::new();
        for (index, member) in self.members.iter().enumerate() {
            let kept = member.old_position.and_then(|position| old.get(position));
            let mut piece = NewText::default();
            if let Some(kept) = kept {
                piece = std::mem::take(&mut gaps.before[kept.position]);
                piece.push_copy(text, lines_above(text, kept));
            }
            piece.push(&margin);
            self.write_member(text, old, member, &mut piece);
            if first.is_in_flow() && (has_last_comma || index + 1 < self.members.len()) {
                piece.push(",");
            }
            match kept {
                Some(kept) => {
                    piece.push_copy(text, after_comma(text, kept)..end_of_lines(text, kept))
                }
                None => piece.push(text.line_end()),
            }
            pieces.push(piece);
        }
        pieces.push(gaps.at_end);

        let top = if text.starts_line(first.start) {
            lines_above(text, first).start
        } else {
            first.start
        };
        let end = end_of_lines(text, last);
        let mut pieces = pieces.into_iter().filter(|piece| !piece.as_str().is_empty());
        let mut edits =
            vec![TextEdit::replace_lines(text, top..end, pieces.next().unwrap_or_default())];
        edits.extend(pieces.map(|piece| TextEdit::insert(end, piece)));
        edits
    }

    /// From the start of the member to its end, in the style of the collection.
    fn write_member(
        &self,
        text: &SourceText<'_>,
        old: &[WrittenMember<'_>],
        member: &WantedMember<'_>,
        out: &mut NewText,
    ) {
        let first = &old[0];
        if let Some(kept) = member.old_position.and_then(|position| old.get(position)) {
            out.push_copy(text, kept.range());
            // Some readers take `a:,` for one word.
            if kept.is_in_flow() && kept.value.span.range().is_empty() {
                out.push(" ");
            }
            return;
        }
        let Some(value) = member.value else { return };
        let new = SpelledValue { value, spellings: self.spellings };
        let emitter = new.emitter(text);
        let column = text.column(first.start);
        let key = member.key.map(|key| emitter.key(key, first.context()));
        let margin = text.own_margin(first.start);
        out.push(&match (key, first.context()) {
            (Some(key), ScalarContext::Block) => {
                format!("{key}:{}", emitter.after_key(value, column))
            }
            (None, ScalarContext::Block) => format!("-{}", emitter.after_dash(value, column)),
            (Some(key), ScalarContext::Flow) => format!("{key}: {}", new.in_flow(text, margin)),
            (None, ScalarContext::Flow) => new.in_flow(text, margin),
        });
    }
}

/// The blank lines and the comments between the members. Each stays before the next that stays.
struct Gaps {
    before: Vec<NewText>,
    at_end: NewText,
}

impl Gaps {
    fn of(text: &SourceText<'_>, old: &[WrittenMember<'_>], stays: &[bool]) -> Gaps {
        let mut before = Vec::new();
        let mut pending = NewText::default();
        for member in old {
            if let Some(previous) = member.previous(text) {
                let gap = end_of_lines(text, &previous)..lines_above(text, member).start;
                if stays[member.position] || text.slice(gap.clone()).contains('#') {
                    pending.push_copy(text, gap);
                }
            }
            if stays[member.position] {
                before.push(std::mem::take(&mut pending));
            } else {
                pending.push_copy(text, text.next_line(member.end)..end_of_lines(text, member));
                before.push(NewText::default());
            }
        }
        Gaps { before, at_end: pending }
    }
}

fn lines_above(text: &SourceText<'_>, member: &WrittenMember<'_>) -> Range<usize> {
    comments::start_above(text, member.start)..text.line_start(member.start)
}

fn after_comma(text: &SourceText<'_>, member: &WrittenMember<'_>) -> usize {
    let comma = tokens::comma_after(text, member.end).filter(|_| member.is_in_flow());
    comma.map_or(member.end, |comma| comma + 1)
}

fn has_commas_at_line_ends(text: &SourceText<'_>, members: &[WrittenMember<'_>]) -> bool {
    members.iter().all(|member| after_comma(text, member) <= text.line_stop(member.end))
}

/// Whether a member has a comment above or beside it, or one stands between two of them.
fn has_comments_between(text: &SourceText<'_>, members: &[WrittenMember<'_>]) -> bool {
    let is_commented = |member: &WrittenMember<'_>| {
        comments::beside(text, member).is_some() || !comments::above(text, member).is_empty()
    };
    members.iter().any(is_commented)
        || members
            .windows(2)
            .any(|pair| !comments::between(text, pair[0].end..pair[1].start).is_empty())
}
