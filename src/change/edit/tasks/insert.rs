//! Puts an entry into a map. It goes first in a parent that the file had. If it brings new parents,
//! they go last, and the keys that follow it into them keep their order.
//!
//! ```text
//! a:          insert a:x        a:
//!   b: 1      insert a:y:p        x: …
//!             insert a:y:q        b: 1
//!                                 y:
//!                                   p: …
//!                                   q: …
//! ```

use super::entry_writer::EntryWriter;
use super::insertion::{Insertion, MapEnd, is_empty, own_margin};
use super::{NewParents, Progress};
use crate::change::Address;
use crate::change::edit::text::tokens;
use crate::change::edit::{Refusal, TextEdit};
use crate::syntax::yaml::emit::ScalarContext;
use crate::syntax::yaml::{Entry, Node};

pub fn insert(
    writer: &EntryWriter<'_>,
    target: &Address,
    new_parents: &mut NewParents,
) -> Result<Progress, Refusal> {
    let text = writer.text();
    let levels = text.existing_levels(target);
    let existing = target.first_levels(levels);
    let Some(map) = text.node(&existing) else { return Err(Refusal::EmptyFile) };
    let missing = &target.key[levels..];
    let Some((_, parents)) = missing.split_last() else {
        return Ok(Progress::Done(replace_existing(writer, target, map)?));
    };

    let may_hold_keys = map.map().is_some() || map.is_null();
    if !may_hold_keys || missing.iter().any(|segment| segment.as_name().is_none()) {
        return Err(Refusal::NotAMap(existing.key));
    }
    if is_empty(map) && map.alias {
        return Err(Refusal::AliasOfEmptyMap(existing.key));
    }
    // An empty map is written anew, like a parent that is missing.
    let first_new_level = if is_empty(map) { levels } else { levels + 1 };
    if !new_parents.try_reserve(target, first_new_level) {
        return Ok(Progress::Wait);
    }

    // The last key of a template's map differs from branch to branch.
    let goes_last =
        (!parents.is_empty() || new_parents.contains(&existing)) && !text.file().is_template();
    let insertion = Insertion {
        text,
        writer,
        map,
        owner: text.entry(&existing),
        context: text.context(&existing),
        parents,
        end: if goes_last { MapEnd::Last } else { MapEnd::First },
    };
    Ok(Progress::Done(vec![insertion.edit()?]))
}

/// A moved entry takes the place of an empty one. Any other value must be the wanted one already.
fn replace_existing(
    writer: &EntryWriter<'_>,
    target: &Address,
    existing: &Node,
) -> Result<Vec<TextEdit>, Refusal> {
    let text = writer.text();
    if let Some(entry) = text.entry(target)
        && is_empty(existing)
        && writer.is_moved()
    {
        return Ok(vec![overwrite(writer, entry, text.context(target))?]);
    }
    // An alias of the map, or another branch of the template, may have got it in an earlier round.
    if existing.to_value() == writer.value().value {
        return Ok(Vec::new());
    }
    Err(Refusal::ExistingKey(target.key.clone()))
}

fn overwrite(
    writer: &EntryWriter<'_>,
    entry: &Entry,
    context: ScalarContext,
) -> Result<TextEdit, Refusal> {
    let text = writer.text();
    let start = tokens::key_start(entry);
    let end = entry.value.span.range().end;
    if context == ScalarContext::Flow {
        let mut edit = TextEdit::delete(start..end);
        writer.write_in_flow(&[], own_margin(text, start), &mut edit.replacement)?;
        return Ok(edit);
    }

    let mut edit = TextEdit::delete(start..text.next_line(end));
    let column = text.column(start);
    let comment = text.rest_of_line(end).trim();
    if !comment.is_empty() {
        edit.replacement.push(&format!("{comment}{}{}", text.line_end(), " ".repeat(column)));
    }
    writer.write_from_column(column, &mut edit.replacement);
    Ok(edit)
}
