//! What must hold of an edited template, beside the data of its branches.
//!
//! In that data a tag is only text. So the tags that shape the template must stay as they are, each
//! other tag must mean at its new place what it meant at the old one, and trimming must join and
//! shift the same lines as before.

mod outputs;
mod readings;
mod trimming;

use super::contract::Contract;
use crate::base::span::{FileId, Span};
use crate::model::File;
use crate::syntax::document::DocumentFormat;
use crate::syntax::template::{Tag, TagRole};
use crate::syntax::yaml::Style;

pub fn check(contract: &dyn Contract, id: FileId, old: &File, new: &File) -> Result<(), String> {
    let Some(DocumentFormat::Template(format)) = old.format() else { return Ok(()) };
    let mut before = placed_tags(old);
    for placed in &mut before {
        let expected = contract.new_tag(id, placed.tag.span);
        placed.new_text = expected.filter(|expected| expected != placed.text);
    }
    let after = placed_tags(new);

    let expected = before.iter().filter(|placed| placed.is_structural).map(PlacedTag::expected);
    let found = after.iter().filter(|placed| placed.is_structural).map(|placed| placed.text);
    if !expected.eq(found) {
        return Err("the template's tags would change".to_owned());
    }
    trimming::check(format, old, new)?;
    readings::check(&readings::of(old, &before), &readings::of(new, &after))?;
    outputs::check(old, new)
}

struct PlacedTag<'a> {
    tag: &'a Tag,
    text: &'a str,
    /// What the step makes of it, if that is something else.
    new_text: Option<String>,
    /// That of the key or value which it is a part of.
    style: Option<Style>,
    /// It shapes the template. Any other tag goes wherever its key or value goes.
    is_structural: bool,
}

impl PlacedTag<'_> {
    fn expected(&self) -> &str {
        self.new_text.as_deref().unwrap_or(self.text)
    }
}

fn placed_tags(file: &File) -> Vec<PlacedTag<'_>> {
    let mut placed = Vec::new();
    for tag in &file.parsed().tags {
        let is_structural =
            (tag.alone && !tag.is_comment_line(file.text())) || !is_part_of_value(tag);
        let text = tag.span.of(file.text());
        placed.push(PlacedTag { tag, text, new_text: None, style: None, is_structural });
    }
    for root in file.roots() {
        root.each_written(&mut |node| {
            for entry in node.written() {
                let style = match entry.key_span.of(file.text()).chars().next() {
                    Some('"') => Style::Double,
                    Some('\'') => Style::Single,
                    _ => Style::Plain,
                };
                place_in_scalar(&mut placed, entry.key_span, style);
            }
            if !node.is_collection() {
                place_in_scalar(&mut placed, node.span, node.style);
            }
        });
    }
    placed
}

fn is_part_of_value(tag: &Tag) -> bool {
    matches!(tag.role, TagRole::Emits | TagRole::Verbatim | TagRole::Comment)
}

/// Blocks that start and end within one scalar belong to it.
fn place_in_scalar(placed: &mut [PlacedTag<'_>], span: Span, style: Style) {
    let first = placed.partition_point(|one| one.tag.span.start < span.start);
    let end = placed.partition_point(|one| one.tag.span.end <= span.end);
    let inside = &mut placed[first..end.max(first)];
    let is_closed = is_closed(inside);
    for one in inside {
        one.style = Some(style);
        let role = one.tag.role;
        if is_closed && (role.opens() || role.ends_arm()) {
            one.is_structural = false;
        }
    }
}

/// Whether these tags are whole blocks that leave nothing behind, and have no lines of their own.
fn is_closed(tags: &[PlacedTag<'_>]) -> bool {
    let mut depth: usize = 0;
    for PlacedTag { tag, .. } in tags {
        if tag.alone || tag.role == TagRole::OpenAside || (tag.role.ends_arm() && depth == 0) {
            return false;
        }
        depth += usize::from(tag.role.opens());
        depth -= usize::from(tag.role == TagRole::End);
    }
    depth == 0
}
