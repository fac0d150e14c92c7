//! Globs over paths from a model's root. One that matches a folder matches all that is in it.

use glob::{MatchOptions, Pattern};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Field, WrittenList, WrittenText};
use crate::base::span::Problem;

#[derive(Clone, Debug, Default)]
pub struct Globs(pub Vec<Pattern>);

/// A glob over paths from the model's root. One that matches a folder matches all that is in it.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct WrittenGlob(WrittenText);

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

fn base(glob: &Pattern) -> String {
    let parts = glob.as_str().split('/');
    let fixed: Vec<&str> = parts.take_while(|part| !part.contains(['*', '?', '['])).collect();
    fixed.join("/")
}
