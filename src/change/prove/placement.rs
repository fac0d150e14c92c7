//! A new key stands where its step says, below the comment that it gives.

use super::documents::DocumentPair;
use crate::base::key::{Key, Segment};
use crate::model::File;
use crate::rules::{KeyPlacement, Position};
use crate::syntax::yaml::Entry;

/// `file` is the edited one. Other keys that the step adds to the map may stand in between.
pub fn check(
    pair: &DocumentPair<'_>,
    file: &File,
    key: &Key,
    placement: &KeyPlacement,
) -> Result<(), String> {
    check_position(pair, key, placement.position)?;
    // The outermost of the new parents stands beside the neighbour, if that is in its map.
    let was_there = |key: &[Segment]| pair.old.written(key).is_some();
    if let Some(outermost) =
        key.prefixes().find(|start| !was_there(start)).map(|start| Key(start.to_vec()))
        && placement.neighbour().is_some_and(|name| was_there(&outermost.parent().child(name)))
    {
        check_position(pair, &outermost, placement.position)?;
    }

    let entry = pair.new.written_entry(key);
    if !file.parsed().json
        && entry.is_some_and(|entry| !has_comment_above(file, entry, &placement.comment))
    {
        return Err(format!("`{key}` would lack its comment"));
    }
    Ok(())
}

fn check_position(
    pair: &DocumentPair<'_>,
    key: &Key,
    position: Option<Position>,
) -> Result<(), String> {
    let Some(data) = &pair.new.data else { return Ok(()) };
    let (Some(parent), Some(entry)) = (data.get(&key.parent()), data.entry(key)) else {
        return Ok(());
    };
    let is_new = |other: &Entry| pair.old.written(&key.parent().child(other.name)).is_none();
    let mut names = Vec::new();
    for other in parent.written() {
        if other.name == entry.name || other.is_merge_key() || !is_new(other) {
            names.push(other.name.plain());
        }
    }

    let own = names.iter().position(|name| *name == entry.name.plain());
    let last = names.len().checked_sub(1);
    // A new key is no neighbour of its own.
    let find = |neighbour| {
        names.iter().rposition(|name| *name == neighbour).filter(|found| Some(*found) != own)
    };
    let wanted = match position {
        None => own,
        Some(Position::First) => Some(0),
        Some(Position::Last) => last,
        Some(Position::After(name)) => find(name).map(|position| position + 1).or(last),
        Some(Position::Before(name)) => find(name).map_or(last, |position| position.checked_sub(1)),
    };
    if own != wanted {
        return Err(format!("`{key}` would not stand where the step says"));
    }
    Ok(())
}

fn has_comment_above(file: &File, entry: &Entry, comment: &[String]) -> bool {
    let line = file.lines().line(entry.key_span.start);
    comment.iter().rev().zip(1..).all(|(wanted, distance)| {
        line > distance
            && file
                .lines()
                .span(file.text(), line - distance)
                .of(file.text())
                .trim_end()
                .ends_with(wanted)
    })
}
