//! The skip for a change that was planned, and is not made.

use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::change::Skip;

pub const OUTSIDE_PATHS: &str =
    "files under the given paths need this edit, but it lies outside them";

pub fn skip(place: DocSpan, key: &Key, summary: &str, reason: &str) -> Skip {
    let message = format!("not done ({summary}): {reason}");
    Skip { edit: Some(summary.to_owned()), ..Skip::new(place, key, message) }
}

/// `place` is that of the skip that blocks it.
pub fn depends_on(place: &str) -> String {
    format!("it depends on {place}")
}
