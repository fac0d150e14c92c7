//! How the command line of `explain` names a key: its levels are divided by the model's delimiter,
//! and one inside a name has a backslash before it. Or else it is a pattern, as rules write them.

use crate::analysis::values;
use crate::base::data::Name;
use crate::base::key::{Key, Pattern, Segment};
use crate::base::wording;
use crate::resolve::trace::Trace;
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::{Node, search};

pub fn find_key(trace: &mut Trace<'_>, syntax: &Syntax, text: &str) -> Key {
    if text.contains(":[")
        && let Some(selected) = selected_key(trace, syntax, text)
    {
        return selected;
    }
    if text.contains("[\"") && trace.excerpt(&Key::of(&syntax.split_path(text))).is_none() {
        return Key::parse(text);
    }
    // To a reference, the backslash is a part of the name. A key that has it is meant first.
    let names = syntax.split_path(text);
    let as_written = Key::of(&names);
    if trace.excerpt(&as_written).is_some() {
        return as_written;
    }
    let escaped = escaped_delimiter(syntax);
    let unescape = |name: &Name| Segment::name(&name.as_str().replace(&escaped, &syntax.delimiter));
    Key(names.iter().map(unescape).collect())
}

/// The keys of the view that a pattern with wildcards matches.
pub fn matched_keys(trace: &mut Trace<'_>, syntax: &Syntax, pattern: &Pattern) -> Vec<Key> {
    if pattern.wildcards() == 0 {
        return Vec::new();
    }
    let mut keys = search_view(trace, syntax, pattern);
    keys.retain(|key| values::is_wanted(pattern, key));
    keys
}

fn search_view(trace: &mut Trace<'_>, syntax: &Syntax, pattern: &Pattern) -> Vec<Key> {
    let start = pattern.fixed_start();
    let Some(value) = trace.value(&start) else { return Vec::new() };
    let tree = Node::from_value(value, syntax);
    let hits = search::find_exact(&tree, &pattern.after_fixed_start());
    hits.iter().map(|hit| start.join(&hit.key)).collect()
}

/// A key that selects items of a list, as `a:[name=b]:c` does, means the last that it matches.
fn selected_key(trace: &mut Trace<'_>, syntax: &Syntax, text: &str) -> Option<Key> {
    search_view(trace, syntax, &Pattern::parse(text).ok()?).pop()
}

pub fn spell(syntax: &Syntax, key: &Key) -> String {
    if syntax.delimiter == ":" {
        return key.as_pattern_text();
    }
    let escaped = escaped_delimiter(syntax);
    let spell_level = |level: &Segment| {
        let unescaped = level.to_string().replace(&escaped, &syntax.delimiter);
        unescaped.replace(&syntax.delimiter, &escaped)
    };
    syntax.join_path(key.iter().map(spell_level))
}

fn escaped_delimiter(syntax: &Syntax) -> String {
    format!("\\{}", syntax.delimiter)
}

/// A key that is set, and that this one is most likely a slip for.
pub fn similar_key(trace: &mut Trace<'_>, syntax: &Syntax, key: &Key) -> Option<String> {
    let level = (0..key.len()).find(|&level| trace.excerpt(&key[..=level]).is_none())?;
    let parent = Key(key[..level].to_vec());
    let entries = trace.value(&parent)?.entries();
    let siblings: Vec<&str> = entries.iter().map(|(name, _)| name.as_str()).collect();

    // A name that holds the delimiter stands for several of the levels that were written.
    for end in (level + 1..=key.len()).rev() {
        let written = syntax.join_path(&key[level..end]);
        let same = siblings.iter().copied().find(|name| *name == written);
        let Some(name) = same.or_else(|| wording::meant_name(&written, siblings.iter().copied()))
        else {
            continue;
        };
        let text = spell(syntax, &parent.child(Name::new(name)).join(&key[end..]));
        let named = find_key(trace, syntax, &text);
        if trace.excerpt(&named).is_some() {
            return Some(text);
        }
    }
    None
}
