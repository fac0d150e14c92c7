//! Puts new items into a list. They go right after the item before them, so that a comment stays
//! with the item below it.

use super::flow_insertion::{FlowGap, FlowMember};
use super::insertion::into_block;
use super::open_up::{self, open_up};
use super::{Progress, TaskEdits};
use crate::base::key::Segment;
use crate::change::Address;
use crate::change::edit::text::{SourceText, ValuePlace, WrittenMember, comments, tokens};
use crate::change::edit::text_edit::NewText;
use crate::change::edit::{Refusal, TextEdit};
use crate::syntax::yaml::Node;
use crate::syntax::yaml::emit::{Literal, ScalarContext};

pub fn insert(text: &SourceText<'_>, before: &Address, new: &Literal) -> Progress {
    let address = before.with_key(before.key.parent());
    let place = ValuePlace::find(text, &address).and_then(|place| place.followed(text));
    let place = place.filter(|place| place.node().list().is_some());
    let (Some(place), Some(&Segment::Index(index))) = (place, before.key.last()) else {
        return Err(Refusal::NotAList(address.key).into());
    };
    let list = place.node();
    if index > list.items().len() {
        return Err(Refusal::BeyondEndOfList(before.key.clone()).into());
    }
    if new.value.items().is_empty() {
        return Ok(TaskEdits::default());
    }

    // What a later step says of a new item must name a line of the list that the user sees.
    let beside_neighbour = |mut edit: TextEdit| {
        if let Some(neighbour) = list.items().get(index.saturating_sub(1)) {
            edit.replacement.lead_to(text.original_offset(neighbour.span.range().start));
        }
        Ok(edit.into())
    };
    if let Some(first) = WrittenMember::at(text, list, 0).filter(|_| tokens::is_block(list)) {
        let lines = lines(text, new, text.column(first.start));
        let top = |first| comments::start_above(text, first);
        return beside_neighbour(into_block(text, list, index, lines, top));
    }
    if let Some(edit) = into_flow_list(text, list, index, new) {
        return beside_neighbour(edit);
    }
    if !list.items().is_empty() || place.context() == ScalarContext::Flow {
        return Err(open_up(text, &place));
    }
    let column = open_up::member_column(text, &place, text.style().list_indent());
    Ok(open_up::replace_by_lines(text, &place, column, &lines(text, new, column))?.into())
}

fn into_flow_list(
    text: &SourceText<'_>,
    list: &Node,
    index: usize,
    new: &Literal,
) -> Option<TextEdit> {
    let gap = FlowGap::new(text, list, index);
    let separator = match gap.margin() {
        Some(margin) => format!(",{}{margin}", text.line_end()),
        None => ", ".to_owned(),
    };
    let emitter = text.emitter(&new.spellings);
    let items: Vec<String> = new.value.items().iter().map(|item| emitter.flow(item)).collect();
    gap.fill(&FlowMember::from(NewText::from(items.join(&separator))))
}

fn lines(text: &SourceText<'_>, new: &Literal, column: usize) -> NewText {
    let items = text.emitter(&new.spellings).block(&new.value, column);
    format!("{}{items}{}", " ".repeat(column), text.line_end()).into()
}
