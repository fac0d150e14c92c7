//! Cuts an entry out of its map as it is written, with the comments that belong to it: those right
//! above its key, those inside it, and those that are indented below it.

use super::remove;
use crate::base::key::{Key, Segment};
use crate::change::Address;
use crate::change::edit::text::{SourceText, comments, template, tokens};
use crate::change::edit::{Refusal, TextEdit};
use crate::syntax::yaml::emit::{Literal, ScalarContext};
use crate::syntax::yaml::{Entry, Node, Style};

/// An entry on its way to another place in its file.
pub struct MovedEntry {
    pub destination: Address,
    /// The new name, with the old prefix.
    pub name: String,
    pub value: Literal,
    /// The offset of its key in the round that cut it out.
    pub cut_at: usize,
    pub written: CutText,
}

/// How an entry was written.
pub struct CutText {
    /// Without margins and line breaks.
    pub comments_above: Vec<String>,
    pub key: String,
    /// From the end of the key to the end of the value, and of its comments.
    pub after_key: String,
    /// The width of the margin that its further lines are indented from.
    pub margin: usize,
    pub context: ScalarContext,
    /// Where its key, and each further line of `after_key`, was before any edit.
    pub original_offsets: Vec<usize>,
}

/// The name that an entry has after it moved to a key.
pub fn name_with_prefix(entry: &Entry, to: &Key) -> String {
    let prefix = entry.key.as_str().strip_suffix(entry.name.as_str()).unwrap_or("");
    let name = to.last().map(Segment::to_string).unwrap_or_default();
    format!("{prefix}{name}")
}

/// Returns the edits that take the entry out, and the entry. It also takes the comments of
/// `merged_parents` along.
pub fn cut(
    text: &SourceText<'_>,
    map: &Node,
    entry: &Entry,
    merged_parents: &[&Entry],
    destination: Address,
) -> Result<(Vec<TextEdit>, MovedEntry), Refusal> {
    let key = tokens::key_start(entry);
    template::check_extent_is_known(text, key, &entry.value)?;
    template::check_depth_may_change(text, &entry.value)?;

    let removal = if map.style != Style::Flow && text.starts_line(key) {
        remove_whole_lines(text, entry, merged_parents)
    } else {
        remove_within_line(text, map, entry)?
    };
    let Removal { mut edits, comments_above, end } = removal;
    edits.retain(|edit| !edit.range.is_empty());

    let is_flow = map.style == Style::Flow;
    let after_key = text.slice(entry.key_span.range().end..end);
    let written = CutText {
        comments_above,
        key: text.of(entry.key_span).to_owned(),
        after_key: after_key.to_owned(),
        margin: if is_flow { text.margin(key).len() } else { text.column(key) },
        context: if is_flow { ScalarContext::Flow } else { ScalarContext::Block },
        original_offsets: original_offsets(text, entry, after_key),
    };
    let name = name_with_prefix(entry, &destination.key);
    let value = Literal::of(&entry.value, text.as_str());
    Ok((edits, MovedEntry { destination, name, value, cut_at: key, written }))
}

fn original_offsets(text: &SourceText<'_>, entry: &Entry, after_key: &str) -> Vec<usize> {
    let mut offsets = vec![text.original_offset(tokens::key_start(entry))];
    for (position, _) in after_key.match_indices('\n') {
        let line_start = entry.key_span.range().end + position + 1;
        offsets.push(text.original_offset(line_start));
    }
    offsets
}

struct Removal {
    edits: Vec<TextEdit>,
    comments_above: Vec<String>,
    /// The end of the text that goes along with the entry.
    end: usize,
}

impl Removal {
    fn take_comments_above(&mut self, text: &SourceText<'_>, key: usize) {
        let lines = comments::start_above(text, key)..text.line_start(key);
        for line in text.slice(lines.clone()).lines() {
            self.comments_above.push(line.trim_start().to_owned());
        }
        self.edits.push(TextEdit::delete(lines));
    }

    fn take_comment_beside(&mut self, text: &SourceText<'_>, key: usize) {
        let line = text.rest_of_line(key);
        // In a flow map or a template tag, the `#` may be a part of a string.
        if line.contains('{') {
            return;
        }
        let Some((code, comment)) = line.split_once(" #") else { return };
        self.comments_above.push(format!("#{comment}"));
        self.edits.push(TextEdit::delete(key + code.trim_end().len()..text.line_stop(key)));
    }
}

fn remove_whole_lines(text: &SourceText<'_>, entry: &Entry, merged_parents: &[&Entry]) -> Removal {
    let key = tokens::key_start(entry);
    let next_line = comments::end_below(text, entry.value.span.range().end, text.column(key));
    let last_line = text.line_start(next_line.saturating_sub(1));
    let end = text.line_stop(last_line);

    let mut removal = Removal { edits: Vec::new(), comments_above: Vec::new(), end };
    for parent in merged_parents {
        removal.take_comments_above(text, tokens::key_start(parent));
        removal.take_comment_beside(text, tokens::key_start(parent));
    }
    removal.take_comments_above(text, key);
    removal.edits.push(TextEdit::delete(text.whole_lines(key..end)));
    removal
}

/// For an entry of a flow map, or one that shares its line with a dash.
fn remove_within_line(
    text: &SourceText<'_>,
    map: &Node,
    entry: &Entry,
) -> Result<Removal, Refusal> {
    let mut edits = remove::remove_entry(text, map, entry)?;
    comments::keep_trailing(text, &entry.value, &mut edits);

    let value_end = entry.value.span.range().end;
    let end = if map.style == Style::Flow { value_end } else { text.line_stop(value_end) };
    Ok(Removal { edits, comments_above: Vec::new(), end })
}
