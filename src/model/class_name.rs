//! Class names that are relative, or that have parts still to be filled in.

use super::salt::{PLACEHOLDER_CLOSE, PLACEHOLDER_OPEN};
use crate::base::data::Name;
use crate::syntax::reference::Syntax;

/// Each leading dot drops one part from `within`, which is a `File::anchor`. Its parts are divided
/// by slashes if it has any, and else by dots.
pub fn absolute_name(written: &str, within: Name) -> Name {
    let rest = written.trim_start_matches('.');
    let dots = written.len() - rest.len();
    if dots == 0 {
        return Name::new(written);
    }
    let divider = if within.as_str().contains('/') { '/' } else { '.' };
    match within.as_str().rsplitn(dots + 1, divider).nth(dots) {
        Some(parent) if !parent.is_empty() => {
            Name::new(&format!("{}.{rest}", parent.trim_start_matches('/').replace('/', ".")))
        }
        _ => Name::new(rest),
    }
}

/// What may take the place of a reference or a placeholder in a class name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filling {
    AnyText,
    /// Text without dots, so that the name keeps its number of parts.
    OnePart,
}

/// Whether the open parts of `name` can be filled so that it reads `class`.
pub fn may_be(name: &str, syntax: &Syntax, class: &str, filling: Filling) -> bool {
    let Some(open) = open_range(name, syntax) else { return name == class };
    let Some(rest) = class.strip_prefix(&name[..open.start]) else { return false };
    let Some(filled) = rest.strip_suffix(&name[open.end..]) else { return false };
    filling == Filling::AnyText || filled.matches('.').count() <= name[open].matches('.').count()
}

/// Whether a name has a part that is still to be filled in.
pub fn is_open(name: &str, syntax: &Syntax) -> bool {
    open_range(name, syntax).is_some()
}

/// From the start of the first reference or placeholder in a name to the end of the last.
fn open_range(name: &str, syntax: &Syntax) -> Option<std::ops::Range<usize>> {
    let opening = [&*syntax.open, PLACEHOLDER_OPEN, "{{"];
    let closing = [&*syntax.close, PLACEHOLDER_CLOSE, "}}"];
    let start = opening.iter().filter_map(|mark| name.find(mark)).min()?;
    let end = closing.iter().filter_map(|mark| Some(name.rfind(mark)? + mark.len())).max()?;
    (start < end).then_some(start..end)
}
