//! Regular expressions that are a part of the source.

use regex::Regex;

/// A mistake in the pattern panics, so that the first test that needs it finds it.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
