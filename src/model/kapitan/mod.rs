//! What Kapitan reads into an inventory: wildcards among the includes, and refs in strings.

pub mod omegaconf;

use std::sync::LazyLock;

use regex::Regex;

use crate::base::data::Name;
use crate::config::shell_pattern;
use crate::syntax::reference::Syntax;

pub const REF_OPEN: &str = "?{";

/// `?{TYPE:PATH@FIELD}`, or the start of one with a `||function`.
const REF: &str = r"\?\{\w+:([\w./=-]+)(?:@[\w.-]+)?(?:\}|(\|\|))";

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

pub struct KapitanRef<'t> {
    /// From the folder of refs.
    pub file: &'t str,
    /// Whether Kapitan makes the file if it is missing.
    pub has_function: bool,
}

pub fn refs_in(text: &str) -> Vec<KapitanRef<'_>> {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(REF).ok());
    let mut refs = Vec::new();
    for found in PATTERN.iter().flat_map(|pattern| pattern.captures_iter(text)) {
        if let Some(file) = found.get(1) {
            refs.push(KapitanRef { file: file.as_str(), has_function: found.get(2).is_some() });
        }
    }
    refs
}
