//! What Kapitan reads into an inventory: wildcards among the includes, and refs in strings.

pub mod omegaconf;

use std::sync::LazyLock;

use regex::Regex;

use super::{Document, Model};
use crate::base::data::Name;
use crate::base::dialect::YamlVersion;
use crate::base::fixed_regex::regex;
use crate::base::span::FileId;
use crate::config::shell_pattern;
use crate::files::Placement;
use crate::syntax::reference::Syntax;

pub const REF_OPEN: &str = "?{";

/// `?{TYPE:PATH@FIELD}`, or the start of one with a `||function`.
const REF: &str = r"\?\{\w+:([\w./=-]+)(?:@[\w.-]+)?(?:\}|(\|\|))";

/// Whether an include stands for the classes that it matches, unless one has that very name.
pub fn is_wildcard(include: &str, syntax: &Syntax) -> bool {
    syntax.has_class_wildcards && include.contains(['*', '?', '[']) && !include.contains("${")
}

/// Kapitan expands the wildcards of a file by loading it and writing it anew, with PyYAML. `None`
/// where that makes no difference to the engine.
pub(super) fn syntax_after_rewriting(document: &Document, syntax: &Syntax) -> Option<Syntax> {
    let is_rewritten = syntax.has_class_wildcards
        && syntax.dialect.yaml != YamlVersion::V1_1
        && document.includes.iter().any(|include| is_wildcard(include.name.as_str(), syntax));
    is_rewritten.then(|| Syntax { passes_through_pyyaml: true, ..syntax.clone() })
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

/// A target that Kapitan and its back end call by different names, which makes Kapitan stop.
pub struct MisnamedTarget {
    pub file: FileId,
    pub name_in_kapitan: String,
}

pub fn misnamed_target(model: &Model) -> Option<MisnamedTarget> {
    let settings = model.reclass().ecosystem.kapitan()?;
    for id in model.ids(|file| file.is_node()) {
        let file = &model[id];
        let Some(Placement::Node(stem)) = model.snapshot().selection.placement(file.path()) else {
            continue;
        };
        let name_in_kapitan = if settings.composes_names {
            stem.replace('/', ".")
        } else {
            file.path().file_stem()?.to_owned()
        };
        if name_in_kapitan != file.name.as_str() {
            return Some(MisnamedTarget { file: id, name_in_kapitan });
        }
    }
    None
}

pub struct KapitanRef<'t> {
    /// From the folder of refs.
    pub file: &'t str,
    /// Whether Kapitan makes the file if it is missing.
    pub has_function: bool,
}

pub fn refs_in(text: &str) -> Vec<KapitanRef<'_>> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| regex(REF));
    let mut refs = Vec::new();
    for found in PATTERN.captures_iter(text) {
        if let Some(file) = found.get(1) {
            refs.push(KapitanRef { file: file.as_str(), has_function: found.get(2).is_some() });
        }
    }
    refs
}
