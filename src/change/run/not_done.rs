//! The words for a change that was planned, and is not made.

pub const OUTSIDE_PATHS: &str =
    "files under the given paths need this edit, but it lies outside them";

pub fn message(summary: &str, reason: &str) -> String {
    format!("not done ({summary}): {reason}")
}

/// `place` is that of the skip that blocks it.
pub fn depends_on(place: &str) -> String {
    format!("it depends on {place}")
}
