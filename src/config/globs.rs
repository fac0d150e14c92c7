//! Globs over paths from a model's root. One that matches a folder matches all that is in it.

use glob::{MatchOptions, Pattern};

#[derive(Clone, Debug, Default)]
pub struct Globs(pub Vec<Pattern>);

const OPTIONS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

impl Globs {
    pub fn parse_one(text: &str) -> Result<Pattern, String> {
        let tidy = text.trim_start_matches("./").trim_end_matches('/');
        Pattern::new(if tidy == "." { "**" } else { tidy })
            .map_err(|error| format!("`{text}` is not a glob: {}", error.msg))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        let folders = || path.match_indices('/').map(|(at, _)| &path[..at]);
        self.0.iter().any(|glob| {
            [path].into_iter().chain(folders()).any(|path| glob.matches_with(path, OPTIONS))
        })
    }

    /// For each glob, the deepest path that holds all its matches.
    pub fn bases(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|glob| {
            let fixed = glob.as_str().split('/').take_while(|part| !part.contains(['*', '?', '[']));
            fixed.collect::<Vec<_>>().join("/")
        })
    }
}
