//! The key that a destination such as `ports:$1` names for one match.

use crate::base::key::{Captures, Key, Level, Segment};

pub(super) fn fill(levels: &[Level], captures: &Captures, source: &[Segment]) -> Option<Key> {
    let mut key = Key::default();
    for level in levels {
        let in_source = next_segment(source, &key);
        match level {
            Level::Name(name) => match in_source {
                // A number is an index where the source has one.
                Some(segment) if level.matches(segment) => key.push(segment),
                _ => key.push(Segment::Name(*name)),
            },
            Level::Select(..) => match in_source? {
                Segment::Name(_) => return None,
                item => key.push(item),
            },
            Level::Filled(text) => match text.strip_prefix('$').map(str::parse) {
                Some(Ok(number)) => key.extend_from_slice(captures.get(number)?),
                _ => key.push(Segment::name(&captures.expand(text))),
            },
            Level::Any | Level::OneOf(_) | Level::Part { .. } | Level::Deep => return None,
        }
    }
    Some(key)
}

/// Where `source` goes on, if it starts with `parent`.
fn next_segment(source: &[Segment], parent: &[Segment]) -> Option<Segment> {
    source.strip_prefix(parent)?.first().copied()
}
