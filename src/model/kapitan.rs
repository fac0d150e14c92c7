//! What Kapitan reads into an inventory: wildcards among the includes, and refs in strings.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::data::Name;
use crate::config::shell_pattern;
use crate::syntax::reference::Syntax;

pub const REF_OPEN: &str = "?{";

/// `?{TYPE:PATH@FIELD}`, with no `||function` that would make its file.
const PLAIN_REF: &str = r"\?\{\w+:([\w./=-]+)(?:@[\w.-]+)?\}";

/// Whether an include stands for the classes that it matches, unless one has that very name.
pub fn is_wildcard(include: &str, syntax: &Syntax) -> bool {
    syntax.has_class_wildcards && include.contains(['*', '?', '[']) && !include.contains("${")
}

/// In the order in which they are included. Hidden files match nothing.
pub fn classes_matching(wildcard: Name, classes: impl Iterator<Item = Name>) -> Vec<Name> {
    let Ok(pattern) = shell_pattern(wildcard.as_str()) else { return Vec::new() };
    let is_hidden = |class: &str| class.starts_with('.') || class.contains("..");
    let mut matched: Vec<Name> = classes
        .filter(|class| pattern.matches(class.as_str()) && !is_hidden(class.as_str()))
        .collect();
    matched.sort();
    matched
}

/// The files that the refs in a text need, from the folder of refs.
pub fn needed_ref_files(text: &str) -> impl Iterator<Item = &str> {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PLAIN_REF).ok());
    let refs = PATTERN.iter().flat_map(move |pattern| pattern.captures_iter(text));
    refs.filter_map(|found| Some(found.get(1)?.as_str()))
}
