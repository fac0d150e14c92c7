//! The new name of a class, for `replace-include` and `move-class`.

use crate::base::data::Name;
use crate::rules::{ClassPattern, Renaming};

/// For an include, `a.*` stands for the classes below `a`, and not for `a` itself.
pub fn of_include(renaming: &Renaming, class: Name) -> Option<Name> {
    if !renaming.from.matches(class.as_str()) {
        return None;
    }
    of_file(renaming, class)
}

/// A folder moves with its `init.yml`, so here `a.*` stands for `a` too.
pub fn of_file(renaming: &Renaming, class: Name) -> Option<Name> {
    let Renaming { from, to, .. } = renaming;
    let rest = rest_after(from, class.as_str())?;

    // With `a.*` going to `a.b.*`, a second run must leave `a.b.x` alone.
    if to.name.len() > from.name.len() && rest_after(to, class.as_str()).is_some() {
        return None;
    }
    Some(Name::new(&format!("{}{rest}", to.name)))
}

/// What follows the pattern's name in `class`, with its dot.
fn rest_after<'a>(pattern: &ClassPattern, class: &'a str) -> Option<&'a str> {
    let rest = class.strip_prefix(&pattern.name)?;
    let is_match = rest.is_empty() || (pattern.prefix && rest.starts_with('.'));
    is_match.then_some(rest)
}
