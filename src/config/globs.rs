//! Globs over paths from a model's root. One that matches a folder matches all that is in it.

use std::collections::BTreeSet;

use glob::{MatchOptions, Pattern};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Field, WrittenList, WrittenText};
use crate::base::span::Problem;
use crate::base::wording;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Globs {
    pub patterns: Vec<Pattern>,
    /// Paths from the command line. A shell may give thousands, so they are looked up.
    exact: BTreeSet<String>,
}

/// A glob over paths from the model's root. One that matches a folder matches all that is in it.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct WrittenGlob(WrittenText);

pub struct MissedGlob {
    pub written: String,
    /// A glob that is written almost the same, and that does match.
    pub meant: Option<String>,
}

const OPTIONS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

impl Globs {
    pub fn new(patterns: Vec<Pattern>) -> Globs {
        Globs { patterns, exact: BTreeSet::new() }
    }

    /// `field` is where the list was read from.
    pub fn check(written: &WrittenList<WrittenGlob>, field: Field<'_>) -> Result<Globs, Problem> {
        written.parse_each(field, |glob| Globs::parse_one(&glob.0)).map(Globs::new)
    }

    pub fn parse_one(text: &str) -> Result<Pattern, String> {
        let tidy = text.trim_start_matches("./").trim_end_matches('/');
        Pattern::new(if tidy == "." { "**" } else { tidy })
            .map_err(|error| format!("`{text}` is not a glob: {}", error.msg))
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty() && self.exact.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        // Every file is asked about, and mostly there is nothing to look up.
        (!self.exact.is_empty() && with_folders(path).any(|start| self.exact.contains(start)))
            || self.patterns.iter().any(|glob| matches_path_or_folder(glob, path))
    }

    /// Whether a glob is about this very file, and not about a folder that holds it.
    pub fn name_file(&self, path: &str) -> bool {
        self.exact.contains(path)
            || self
                .patterns
                .iter()
                .any(|glob| !glob.as_str().ends_with("**") && glob.matches_with(path, OPTIONS))
    }

    /// Globs that match just these paths.
    pub fn of_paths(paths: &[String]) -> Globs {
        Globs { patterns: Vec::new(), exact: paths.iter().cloned().collect() }
    }

    /// The globs that match none of these files.
    pub fn unmatched(&self, paths: &[&str]) -> Vec<MissedGlob> {
        let mut unmatched = Vec::new();
        let mut missing: BTreeSet<&str> = self.exact.iter().map(String::as_str).collect();
        for start in paths.iter().flat_map(|path| with_folders(path)) {
            missing.remove(start);
        }
        for path in missing {
            unmatched.push(MissedGlob { written: path.to_owned(), meant: None });
        }
        for glob in &self.patterns {
            if !matches_any(glob, paths) {
                let meant = similar(glob.as_str(), paths);
                unmatched.push(MissedGlob { written: glob.to_string(), meant });
            }
        }
        unmatched
    }

    /// For each glob, the deepest path that holds all its matches.
    pub fn bases(&self) -> impl Iterator<Item = String> {
        self.patterns.iter().map(base).chain(self.exact.iter().cloned())
    }
}

/// A path, and each folder that holds it.
fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(path.match_indices('/').map(|(slash, _)| &path[..slash]))
}

fn matches_path_or_folder(glob: &Pattern, path: &str) -> bool {
    with_folders(path).any(|start| glob.matches_with(start, OPTIONS))
}

fn matches_any(glob: &Pattern, paths: &[&str]) -> bool {
    paths.iter().any(|path| matches_path_or_folder(glob, path))
}

/// Tries the glob with its slips mended, and then as if it had lost its first folders.
fn similar(glob: &str, paths: &[&str]) -> Option<String> {
    let names: BTreeSet<&str> = paths.iter().flat_map(|path| path.split('/')).collect();
    let mut parts = Vec::new();
    for part in glob.split('/') {
        let is_sound = names.contains(part) || part.contains(['*', '?', '[']);
        let meant = if is_sound { None } else { wording::closest(part, names.iter().copied()) };
        parts.push(meant.unwrap_or(part));
    }
    let respelt = parts.join("/");
    let with_extension = format!("{respelt}.yml");
    let anywhere = format!("**/{respelt}");
    let matches = |text: &String| Pattern::new(text).is_ok_and(|glob| matches_any(&glob, paths));
    [respelt, with_extension, anywhere].into_iter().find(matches)
}

fn base(glob: &Pattern) -> String {
    let parts = glob.as_str().split('/');
    let fixed: Vec<&str> = parts.take_while(|part| !part.contains(['*', '?', '['])).collect();
    fixed.join("/")
}
