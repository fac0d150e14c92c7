//! A word of the command line that names nodes or classes, and what it was meant to be.

use std::collections::BTreeSet;

use crate::base::wording;

/// The known names that a word stands for. One that is a name means just that, whatever it holds.
pub(super) fn matching<'k>(word: &str, known: &BTreeSet<&'k str>) -> Vec<&'k str> {
    if let Some(name) = known.get(word) {
        return vec![name];
    }
    let Ok(glob) = glob::Pattern::new(word) else { return Vec::new() };
    known.iter().copied().filter(|name| glob.matches(name)).collect()
}

pub(super) fn is_glob(word: &str) -> bool {
    word.contains(['*', '?', '['])
}

/// For a word that matches nothing: a similar one that does.
pub(super) fn meant(word: &str, known: &BTreeSet<&str>) -> Option<String> {
    let mut candidates = Vec::new();
    if !is_glob(word) {
        candidates.extend(wording::closest(word, known.iter().copied()).map(str::to_owned));
        // A name may go on, as with a domain.
        let start = format!("{word}.");
        candidates
            .extend(known.iter().find(|own| own.starts_with(&start)).map(|own| own.to_string()));
    }
    let respelt = respelt(word, known);
    let bare = respelt.trim_matches('*').to_owned();
    candidates.push(respelt);
    if !bare.is_empty() {
        candidates.extend([format!("{bare}*"), format!("*{bare}"), format!("*{bare}*")]);
    }
    candidates.into_iter().find(|candidate| !matching(candidate, known).is_empty())
}

/// The word with each run of letters that no name has replaced by the closest that one has.
fn respelt(word: &str, known: &BTreeSet<&str>) -> String {
    let is_divider = |letter: char| !letter.is_alphabetic();
    let runs: BTreeSet<&str> = known.iter().flat_map(|name| name.split(is_divider)).collect();
    let mut respelt = String::new();
    for piece in word.split_inclusive(is_divider) {
        let run = piece.trim_end_matches(is_divider);
        let small = run.to_lowercase();
        if runs.contains(run) {
            respelt += run;
        } else if runs.contains(small.as_str()) {
            respelt += &small;
        } else {
            respelt += wording::closest(run, runs.iter().copied()).unwrap_or(run);
        }
        respelt += &piece[run.len()..];
    }
    respelt
}
