//! Class names that are relative, or that have parts still to be filled in.

use crate::base::data::Name;
use crate::syntax::reference::Syntax;

/// Each leading dot drops one part from the name of the including file.
pub fn absolute_name(written: &str, within: Name) -> Name {
    let rest = written.trim_start_matches('.');
    let dots = written.len() - rest.len();
    if dots == 0 {
        return Name::new(written);
    }
    match within.as_str().rsplitn(dots + 1, '.').nth(dots) {
        Some(parent) if !parent.is_empty() => Name::new(&format!("{parent}.{rest}")),
        _ => Name::new(rest),
    }
}

/// Whether the open parts of `name` can be filled so that it reads `class`, with or without dots.
pub fn may_be(name: &str, syntax: &Syntax, class: &str, dots: bool) -> bool {
    let Some(open) = open_range(name, syntax) else { return name == class };
    let Some(rest) = class.strip_prefix(&name[..open.start]) else { return false };
    let Some(filling) = rest.strip_suffix(&name[open.end..]) else { return false };
    dots || filling.matches('.').count() <= name[open].matches('.').count()
}

/// From the start of the first reference or placeholder in a name to the end of the last.
fn open_range(name: &str, syntax: &Syntax) -> Option<std::ops::Range<usize>> {
    let marks = [(&*syntax.open, &*syntax.close), super::salt::PLACEHOLDER_MARKS, ("{{", "}}")];
    let start = marks.iter().filter_map(|(open, _)| name.find(open)).min()?;
    let end = marks.iter().filter_map(|(_, close)| Some(name.rfind(close)? + close.len())).max()?;
    (start < end).then_some(start..end)
}
