//! The new name of a class, for the steps that take a pattern of classes.

use crate::base::data::Name;
use crate::rules::{ClassPattern, NamePiece, Renaming};

/// For an include, `a.*` stands for the classes below `a`, and not for `a` itself.
pub fn of_include(renaming: &Renaming, class: Name) -> Option<Name> {
    if !renaming.from.matches(class.as_str()) {
        return None;
    }
    of_file(renaming, class)
}

/// A folder moves with its `init.yml`, so here `a.*` stands for `a` too.
pub fn of_file(renaming: &Renaming, class: Name) -> Option<Name> {
    let captures = renaming.from.captures(class.as_str())?;
    if renaming.to.covers(class.as_str()) && renaming.stays_inside() {
        return None;
    }
    Some(fill(&renaming.to, &captures)).filter(|&new| new != class)
}

/// The name that a pattern gives with these texts for its wildcards.
pub fn fill(pattern: &ClassPattern, captures: &[&str]) -> Name {
    let start = fill_start(pattern, captures);
    match captures.last() {
        Some(rest) if pattern.prefix && !rest.is_empty() => Name::new(&format!("{start}.{rest}")),
        _ => Name::new(&start),
    }
}

/// The same without what `.*` stands for, so the name of a folder.
pub fn fill_start(pattern: &ClassPattern, captures: &[&str]) -> String {
    let mut name = String::new();
    for piece in &pattern.pieces {
        name += match piece {
            NamePiece::Text(text) => text,
            NamePiece::Wildcard(position) => captures.get(*position).copied().unwrap_or(""),
        };
    }
    name
}
