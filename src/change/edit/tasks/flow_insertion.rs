//! Puts a member into a flow collection, so that every comment stays with the member it is about.

use crate::change::edit::TextEdit;
use crate::change::edit::text::comments::{self, CutComment};
use crate::change::edit::text::{SourceText, WrittenMember, flow, tokens};
use crate::change::edit::text_edit::NewText;
use crate::syntax::yaml::Node;

/// A key with its value, or one or more items.
pub struct FlowMember<'a> {
    pub text: NewText,
    pub comments_above: &'a [CutComment],
    /// With the spaces before it.
    pub comment_beside: &'a str,
}

impl From<NewText> for FlowMember<'_> {
    fn from(text: NewText) -> Self {
        FlowMember { text, comments_above: &[], comment_beside: "" }
    }
}

impl FlowMember<'_> {
    pub fn has_comments(&self) -> bool {
        !self.comments_above.is_empty() || !self.comment_beside.is_empty()
    }

    fn lines(&self, text: &SourceText<'_>, margin: &str, comma: &str) -> NewText {
        let mut out = NewText::default();
        comments::write_lines(text, self.comments_above, margin, &mut out);
        out.push(margin);
        out.append(&self.text);
        out.push(&format!("{comma}{}{}", self.comment_beside, text.line_end()));
        out
    }
}

/// A place between the members of a flow collection.
pub struct FlowGap<'a> {
    text: &'a SourceText<'a>,
    collection: &'a Node,
    position: usize,
    /// The member before the place, or if there is none, the one after it.
    neighbour: Option<WrittenMember<'a>>,
}

impl<'a> FlowGap<'a> {
    pub fn new(text: &'a SourceText<'a>, collection: &'a Node, position: usize) -> FlowGap<'a> {
        let neighbour = WrittenMember::at(text, collection, position.saturating_sub(1));
        FlowGap { text, collection, position, neighbour }
    }

    /// The margin of the new member, if it gets a line of its own.
    pub fn margin(&self) -> Option<String> {
        let text = self.text;
        if let Some(neighbour) = &self.neighbour {
            return text.own_margin(neighbour.start).map(str::to_owned);
        }
        let spreads = text.file().parsed().json && self.collection.map().is_some();
        let indent = text.style().flow_map_indent().filter(|_| spreads)?;
        Some(format!("{}{indent}", text.margin(self.collection.span.range().start)))
    }

    /// `None` if the collection has to be opened up for it.
    pub fn fill(&self, new: &FlowMember<'_>) -> Option<TextEdit> {
        if !flow::has_brackets(self.text, self.collection) || self.would_take_comment(new) {
            return None;
        }
        match &self.neighbour {
            None => self.between_brackets(new),
            Some(first) if self.position == 0 => self.before(first, new),
            Some(preceding) => self.after(preceding, new),
        }
    }

    /// A comment after the closing bracket is the last member's once the brackets are lines apart.
    fn would_take_comment(&self, new: &FlowMember<'_>) -> bool {
        !self.text.file().parsed().json
            && self.margin().is_none()
            && new.text.as_str().contains(['\r', '\n'])
            && self.text.rest_of_line(self.collection.span.range().end).contains('#')
    }

    fn between_brackets(&self, new: &FlowMember<'_>) -> Option<TextEdit> {
        let text = self.text;
        let start = tokens::content_start(text, self.collection) + 1;
        let end = self.collection.span.range().end.saturating_sub(1);
        if new.has_comments() || !comments::between(text, start..end).is_empty() {
            return None;
        }
        let mut edit = TextEdit::delete(start..end);
        let Some(margin) = self.margin() else {
            edit.replacement.append(&new.text);
            return Some(edit);
        };
        edit.replacement.push(text.line_end());
        edit.replacement.append(&new.lines(text, &margin, ""));
        edit.replacement.push(text.margin(start));
        Some(edit)
    }

    fn before(&self, first: &WrittenMember<'_>, new: &FlowMember<'_>) -> Option<TextEdit> {
        let text = self.text;
        if let Some(margin) = text.own_margin(first.start) {
            let top = comments::start_above(text, first.start);
            return Some(TextEdit::insert(top, new.lines(text, margin, ",")));
        }
        if new.has_comments() {
            return None;
        }
        let mut edit = TextEdit::insert(first.start, new.text.clone());
        edit.replacement.push(", ");
        Some(edit)
    }

    fn after(&self, preceding: &WrittenMember<'_>, new: &FlowMember<'_>) -> Option<TextEdit> {
        let text = self.text;
        if !new.has_comments() && comments::beside(text, preceding).is_none() {
            // Some readers take `a:,` for one word.
            let space = if preceding.value.span.range().is_empty() { " " } else { "" };
            let separator = format!("{space}{}", flow::separator(text, preceding));
            let mut edit = TextEdit::insert(preceding.end, separator);
            edit.replacement.append(&new.text);
            return Some(edit);
        }

        let margin =
            text.own_margin(preceding.start).filter(|_| flow::ends_line(text, preceding))?;
        let next_line = text.next_line(preceding.end);
        match tokens::comma_after(text, preceding.end) {
            Some(comma) if comma < next_line => {
                Some(TextEdit::insert(next_line, new.lines(text, margin, ",")))
            }
            Some(_) => None,
            None => {
                let space = if preceding.value.span.range().is_empty() { " " } else { "" };
                let mut edit = TextEdit::replace(preceding.end..next_line, format!("{space},"));
                edit.replacement.push_copy(text, preceding.end..next_line);
                edit.replacement.append(&new.lines(text, margin, ""));
                Some(edit)
            }
        }
    }
}
