//! What the tags of a template allow. In a file without tags, every check here passes.

use super::{SourceText, tokens};
use crate::base::span::Span;
use crate::change::edit::{Refusal, TemplateRefusal};
use crate::syntax::template::Tag;
use crate::syntax::yaml::{Entry, Node, Style};

/// The branch of the text outside all blocks.
const OUTERMOST_BRANCH: usize = 0;

/// The branch that an entry's key is in. The root of a document has no entry.
pub fn branch_of(text: &SourceText<'_>, entry: Option<&Entry>) -> usize {
    entry.map_or(OUTERMOST_BRANCH, |entry| text.file().branch(entry.key_span))
}

pub fn branch_at(text: &SourceText<'_>, offset: usize) -> usize {
    text.file().branch(Span::new(offset, offset))
}

/// Whether a line holds nothing but tags.
pub fn is_tag_line(text: &SourceText<'_>, offset: usize) -> bool {
    let first = text.tags_from(text.line_start(offset)).first();
    first.is_some_and(|tag| tag.alone && tag.span.range().start <= text.line_stop(offset))
}

/// Refuses to change the depth of a value whose tags indent their output by a fixed amount.
pub fn check_depth_may_change(text: &SourceText<'_>, value: &Node) -> Result<(), Refusal> {
    for tag in text.tags_from(value.span.range().start) {
        if tag.span.start >= value.span.end {
            break;
        }
        if tag.has_fixed_indent(text.as_str()) {
            return Err(Refusal::Template(TemplateRefusal::TagIndents));
        }
    }
    Ok(())
}

/// Refuses to take away the text from `start` to the end of a value, if where that value ends
/// depends on how the template is rendered.
pub fn check_extent_is_known(
    text: &SourceText<'_>,
    start: usize,
    value: &Node,
) -> Result<(), Refusal> {
    // What a tag on the next lines puts out would be a part of such a value.
    let is_open_ended = value.style == Style::Block || value.is_null();
    let mut end = value.span.range().end;
    for tag in text.tags_from(start) {
        let decides_extent = if tag.span.start < value.span.end {
            tag.alone && !tag.is_comment_line(text.as_str())
        } else if !tag.alone && tag.span.range().start <= text.line_stop(end) {
            // The line of the value goes on in the lines of this tag.
            tag.span.range().end > text.line_stop(end)
        } else if is_open_ended
            && tag.alone
            && tokens::skip_blank(text, end) == tag.span.range().start
        {
            tag.role.has_output()
        } else {
            break;
        };
        if decides_extent {
            return Err(Refusal::Template(TemplateRefusal::TagsDecideExtent));
        }
        end = end.max(tag.span.range().end);
    }
    Ok(())
}

/// Refuses to take two scalars with the same tags for one value, if they may render differently.
pub fn check_output_is_same(
    text: &SourceText<'_>,
    one: &Node,
    other: &Node,
) -> Result<(), Refusal> {
    if one.is_collection() || text.tags_in(one.span.range()).is_empty() {
        return Ok(());
    }
    let both =
        Span { start: one.span.start.min(other.span.start), end: one.span.end.max(other.span.end) };
    let may_set_variable =
        |tag: &Tag| tag.effects.mutates || tag.words.iter().any(|word| word.kind.binds());
    if one.style != other.style || text.tags_in(both.range()).iter().any(may_set_variable) {
        return Err(Refusal::Template(TemplateRefusal::TagsMayDiffer));
    }
    Ok(())
}
