//! Which classes a pattern names, and the new names that it gives them.

use crate::base::data::Name;
use crate::rules::{ClassPattern, NamePiece, Renaming};

/// What each wildcard of a pattern stands for in a class. The `.*` of `a.*` is empty in `a` itself.
pub fn wildcards_in(pattern: &ClassPattern, class: Name) -> Option<Vec<String>> {
    let mut parts = class.as_str().split('.');
    let mut found = Vec::new();
    for wanted in pattern.name.split('.') {
        let part = parts.next().filter(|part| !part.is_empty())?;
        if wanted == "*" {
            found.push(part.to_owned());
        } else if wanted != part {
            return None;
        }
    }
    let rest: Vec<&str> = parts.collect();
    if pattern.prefix {
        found.push(rest.join("."));
    } else if !rest.is_empty() {
        return None;
    }
    Some(found)
}

/// Whether a pattern names a class: `a.*` names all below `a`.
pub fn is_named(pattern: &ClassPattern, class: Name) -> bool {
    let Some(found) = wildcards_in(pattern, class) else { return false };
    found.iter().all(|text| !text.is_empty())
}

/// The name that `new` gives for a class that `old` covers.
pub fn filled(old: &ClassPattern, new: &ClassPattern, class: Name) -> Option<String> {
    let found = wildcards_in(old, class)?;
    let mut texts = Vec::new();
    for piece in &new.pieces {
        match piece {
            NamePiece::Text(text) => texts.push(text.as_str()),
            NamePiece::Wildcard(position) => texts.push(found.get(*position)?),
        }
    }
    if new.prefix && is_named(old, class) {
        texts.extend([".", found.last()?]);
    }
    Some(texts.concat())
}

/// The new name of a class that `renaming.from` covers.
pub fn renamed(renaming: &Renaming, class: Name) -> Option<String> {
    // With `a.*` going to `a.b.*`, the classes `a.b` and `a.b.x` have arrived already.
    if renaming.stays_inside() && renaming.to.covers(class.as_str()) {
        return None;
    }
    filled(&renaming.from, &renaming.to, class).filter(|new| new != class.as_str())
}
