//! Puts new items into a list. They go right after the item before them, so that a comment stays
//! with the item below it.

use crate::base::key::Segment;
use crate::change::Address;
use crate::change::edit::text::{SourceText, comments, tokens};
use crate::change::edit::{Refusal, TextEdit};
use crate::syntax::yaml::emit::Literal;
use crate::syntax::yaml::{Node, Style};

/// The item that the new ones are written next to.
#[derive(Clone, Copy)]
enum Neighbour<'a> {
    Following(&'a Node),
    Preceding(&'a Node),
}

pub fn insert(text: &SourceText<'_>, before: &Address, new: &Literal) -> Result<TextEdit, Refusal> {
    let list = text.parent(before).filter(|parent| parent.list().is_some());
    let (Some(list), Some(&Segment::Index(index))) = (list, before.key.last()) else {
        return Err(Refusal::NotAList(before.key.parent()));
    };
    let items = list.items();
    if index > items.len() {
        return Err(Refusal::BeyondEndOfList(before.key.clone()));
    }

    let neighbour = match (items[..index].last(), items.first()) {
        (Some(preceding), _) => Neighbour::Preceding(preceding),
        (None, Some(first)) => Neighbour::Following(first),
        (None, None) => return into_empty_list(text, list, new),
    };
    if list.style == Style::Flow {
        Ok(into_flow_list(text, neighbour, new))
    } else {
        into_block_list(text, neighbour, new)
    }
}

fn into_empty_list(text: &SourceText<'_>, list: &Node, new: &Literal) -> Result<TextEdit, Refusal> {
    if list.alias {
        return Err(Refusal::AliasOfEmptyList);
    }
    let after_bracket = tokens::content_start(text, list) + 1;
    Ok(TextEdit::insert(after_bracket, flow_items(text, new, ", ")))
}

fn into_flow_list(text: &SourceText<'_>, neighbour: Neighbour<'_>, new: &Literal) -> TextEdit {
    let (Neighbour::Following(item) | Neighbour::Preceding(item)) = neighbour;
    let span = item.span.range();
    let separator = if text.starts_line(span.start) {
        format!(",{}{}", text.line_end(), text.margin(span.start))
    } else {
        ", ".to_owned()
    };

    let items = flow_items(text, new, &separator);
    match neighbour {
        Neighbour::Following(_) => TextEdit::insert(span.start, format!("{items}{separator}")),
        Neighbour::Preceding(_) => TextEdit::insert(span.end, format!("{separator}{items}")),
    }
}

fn flow_items(text: &SourceText<'_>, new: &Literal, separator: &str) -> String {
    let emitter = text.emitter(&new.spellings);
    let items: Vec<String> = new.value.items().iter().map(|item| emitter.flow(item)).collect();
    items.join(separator)
}

fn into_block_list(
    text: &SourceText<'_>,
    neighbour: Neighbour<'_>,
    new: &Literal,
) -> Result<TextEdit, Refusal> {
    let (Neighbour::Following(item) | Neighbour::Preceding(item)) = neighbour;
    let dash = tokens::dash(text, item)?;
    let column = text.column(dash);
    let offset = match neighbour {
        Neighbour::Following(_) => comments::start_above(text, dash),
        Neighbour::Preceding(_) => comments::end_below(text, item.span.range().end, column),
    };

    let items = text.emitter(&new.spellings).block(&new.value, column);
    Ok(TextEdit::insert(offset, format!("{}{items}{}", " ".repeat(column), text.line_end())))
}
