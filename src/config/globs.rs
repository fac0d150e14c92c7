//! Globs over paths from a model's root. One that matches a folder matches all that is in it.

use std::collections::BTreeSet;

use glob::{MatchOptions, Pattern};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Field, WrittenList, WrittenText};
use crate::base::span::Problem;
use crate::base::wording;

#[derive(Clone, Debug, Default)]
pub struct Globs(pub Vec<Pattern>);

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
    /// `field` is where the list was read from.
    pub fn check(written: &WrittenList<WrittenGlob>, field: Field<'_>) -> Result<Globs, Problem> {
        written.parse_each(field, |glob| Globs::parse_one(&glob.0)).map(Globs)
    }

    pub fn parse_one(text: &str) -> Result<Pattern, String> {
        let tidy = text.trim_start_matches("./").trim_end_matches('/');
        Pattern::new(if tidy == "." { "**" } else { tidy })
            .map_err(|error| format!("`{text}` is not a glob: {}", error.msg))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        self.0.iter().any(|glob| matches_path_or_folder(glob, path))
    }

    /// Whether a glob is about this very file, and not about a folder that holds it.
    pub fn name_file(&self, path: &str) -> bool {
        self.0.iter().any(|glob| !glob.as_str().ends_with("**") && glob.matches_with(path, OPTIONS))
    }

    /// Globs that match just these paths.
    pub fn of_paths(paths: &[String]) -> Globs {
        Globs(paths.iter().filter_map(|path| Pattern::new(&Pattern::escape(path)).ok()).collect())
    }

    /// The globs that match none of these files.
    pub fn unmatched(&self, paths: &[&str]) -> Vec<MissedGlob> {
        let mut unmatched = Vec::new();
        for glob in &self.0 {
            if !matches_any(glob, paths) {
                let meant = similar(glob.as_str(), paths);
                unmatched.push(MissedGlob { written: glob.to_string(), meant });
            }
        }
        unmatched
    }

    /// For each glob, the deepest path that holds all its matches.
    pub fn bases(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(base)
    }
}

fn matches_path_or_folder(glob: &Pattern, path: &str) -> bool {
    if glob.matches_with(path, OPTIONS) {
        return true;
    }
    path.match_indices('/').any(|(slash, _)| glob.matches_with(&path[..slash], OPTIONS))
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
