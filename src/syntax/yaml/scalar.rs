//! Makes a node of a scalar event: its span, its type, and its template if it is one.

use super::typing::Typing;
use super::{Flavor, Kind, Node, Style};
use crate::base::data::Scalar;
use crate::base::span::{Problem, Span};

/// A scalar as libyaml gives it.
pub struct RawScalar<'t> {
    pub text: &'t str,
    pub style: Style,
    /// The name of a standard tag, without its namespace.
    pub tag: Option<&'t str>,
    pub is_typed_by_text: bool,
    pub span: Span,
}

impl RawScalar<'_> {
    /// `source` is the whole text that is being parsed.
    pub fn into_node(
        self,
        source: &str,
        flavor: Flavor<'_>,
        typing: Typing,
    ) -> Result<Node, Problem> {
        let style = self.style;
        let span = if style == Style::Block {
            trim_block(source, self.span, self.text)
        } else {
            self.span
        };
        let typed = match flavor {
            Flavor::Rendered(marker) if self.text.contains(marker) => None,
            _ => self.typed(typing).map_err(|message| Problem::new(span, message))?,
        };
        let kind = match (typed, flavor) {
            (None | Some(Scalar::Text(_)), Flavor::Marked(markup)) => {
                Kind::of_text(self.text, markup)
            }
            (Some(scalar), _) => Kind::Scalar(scalar),
            (None, _) => Kind::Scalar(Scalar::Text(self.text.into())),
        };
        Ok(Node::new(kind, span, style))
    }

    /// `None` for a string without a tag.
    fn typed(&self, typing: Typing) -> Result<Option<Scalar>, String> {
        match self.tag {
            Some(tag) => typing.tagged(tag, self.text.into()).map(Some),
            None if self.is_typed_by_text => typing.plain(self.text),
            None => Ok(None),
        }
    }
}

/// A block scalar's event runs on over blank lines, which are content only after `|+`.
fn trim_block(source: &str, span: Span, value: &str) -> Span {
    let raw = span.of(source);
    let header = raw.split_whitespace().find(|word| word.starts_with(['|', '>']));
    let keeps_blank_lines = header.is_some_and(|header| header.contains('+'));
    let content = if !keeps_blank_lines {
        without_blank_lines(raw, value)
    } else if let Some((lines, _)) = raw.rsplit_once('\n') {
        lines.strip_suffix('\r').unwrap_or(lines)
    } else {
        raw
    };
    // Spaces at the end of the last line are content.
    let end = raw[content.len()..].find(['\r', '\n']).map_or(raw.len(), |at| content.len() + at);
    Span { start: span.start, end: span.start + end as u32 }
}

/// A line of spaces is not blank if it is indented further than the block, as the value shows.
fn without_blank_lines<'a>(raw: &'a str, value: &str) -> &'a str {
    let text_end = raw.trim_end_matches([' ', '\r', '\n']).len();
    let value = value.trim_end_matches('\n');
    let text = value.trim_end_matches([' ', '\n']);
    let lines_of_spaces = value[text.len()..].matches('\n').count()
        + usize::from(text.is_empty() && !value.is_empty());
    let mut line_starts = raw[text_end..].match_indices('\n').map(|(at, _)| text_end + at + 1);
    let last_start = lines_of_spaces.checked_sub(1).and_then(|last| line_starts.nth(last));
    &raw[..last_start.unwrap_or(text_end)]
}
