//! `misspelt-param`: a `_param` that nobody reads, next to a similar name that is read.

use foldhash::HashMap;

use crate::analysis::index::{ReadNames, mentions};
use crate::base::data::Name;
use crate::base::span::DocId;
use crate::lint::params;
use crate::lint::prelude::*;
use crate::resolve::Hierarchy;

pub const LINT: Lint = Lint {
    id: "misspelt-param",
    severity: Severity::Warning,
    summary: "A `_param` that nobody reads, next to a similar name that is read",
    explanation: "The readers get a default instead, and nothing fails. A name is similar if one \
                  of its words is a slip for the other's; names that differ only in digits or in \
                  a short word are not.",
    bad: &[example(
        "classes/web.yml",
        "parameters:\n  _param:\n    db_pasword: example\n  login: ${_param:db_password}\n",
    )],
    good: &[example(
        "classes/web.yml",
        "parameters:\n  _param:\n    db_password: example\n  login: ${_param:db_password}\n",
    )],
    check: Check::Views(check),
};

/// What divides a name into words.
const SEPARATORS: [char; 2] = ['_', '-'];

/// These two keep the work in bounds where names are generated.
const MOST_COMPARED_NAMES: usize = 2000;
const LONGEST_COMPARED_WORD: usize = 100;

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let read = params::read_names(hierarchy);
    let mut similar = SimilarNames::among(read.names());
    let mut found = Vec::new();
    for param in params::definitions(hierarchy) {
        if read.may_read(param.name) {
            continue;
        }
        let mut candidates = similar.to(param.name).iter().copied();
        let Some(meant) = candidates.find(|&name| is_read_near(hierarchy, &read, name, param.doc))
        else {
            continue;
        };
        // A class outside these views may be the reader.
        let key = params::key(param.name);
        if mentions::is_in_any_path(&hierarchy.model, &key) {
            continue;
        }

        let meant_key = params::key(meant);
        let message = format!("nothing reads `{key}`, but `{meant_key}` is read");
        let data = hierarchy.model[param.doc].data.as_ref();
        let is_set_too = data.is_some_and(|data| data.get(&meant_key).is_some());
        let finding = LINT.finding(param.place, message).about(meant_key);
        found.push(if is_set_too {
            finding.help(format!("this file sets `{meant}` too; keep the right value there"))
        } else {
            finding.did_you_mean(meant)
        });
    }
    found
}

/// Whether a document that shares a view with `doc` reads the name.
fn is_read_near(hierarchy: &Hierarchy, read: &ReadNames, name: Name, doc: DocId) -> bool {
    let readers = read.readers(name);
    let mut layers = hierarchy.containing(doc).flat_map(|view| view.docs());
    layers.any(|layer| readers.binary_search(&layer).is_ok())
}

/// Finds the names that agree with a name in all but one word, without comparing every pair.
struct SimilarNames {
    by_frame: HashMap<WordFrame, Vec<Name>>,
    answers: HashMap<Name, Vec<Name>>,
}

impl SimilarNames {
    fn among(names: impl Iterator<Item = Name>) -> SimilarNames {
        let mut by_frame: HashMap<WordFrame, Vec<Name>> = HashMap::default();
        for name in names {
            for frame in frames(name) {
                by_frame.entry(frame).or_default().push(name);
            }
        }
        SimilarNames { by_frame, answers: HashMap::default() }
    }

    /// The names that `written` may be a slip for, in the order of the alphabet.
    fn to(&mut self, written: Name) -> &[Name] {
        self.answers.entry(written).or_insert_with(|| slips_for(written, &self.by_frame))
    }
}

fn slips_for(written: Name, by_frame: &HashMap<WordFrame, Vec<Name>>) -> Vec<Name> {
    let mut similar = Vec::new();
    for frame in frames(written) {
        let Some(others) = by_frame.get(&frame) else { continue };
        for &other in others.iter().take(MOST_COMPARED_NAMES) {
            if is_slip(frame.content(written), frame.content(other)) {
                similar.push(other);
            }
        }
    }
    similar.sort();
    similar
}

/// The text around one word of a name, or around two neighbouring words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct WordFrame {
    before: &'static str,
    after: &'static str,
}

impl WordFrame {
    /// What a name that has this frame has inside it.
    fn content(self, name: Name) -> &'static str {
        let text = name.as_str();
        &text[self.before.len()..text.len() - self.after.len()]
    }
}

fn frames(name: Name) -> Vec<WordFrame> {
    let text = name.as_str();
    let mut word_ends: Vec<usize> = text.match_indices(SEPARATORS).map(|(end, _)| end).collect();
    word_ends.push(text.len());

    let mut frames = Vec::new();
    let mut start = 0;
    for (position, &word_end) in word_ends.iter().enumerate() {
        for &end in word_ends[position..].iter().take(2) {
            frames.push(WordFrame { before: &text[..start], after: &text[end..] });
        }
        start = word_end + 1;
    }
    frames
}

fn is_slip(written: &str, meant: &str) -> bool {
    if written.len().abs_diff(meant.len()) > 2 || written.len() > LONGEST_COMPARED_WORD {
        return false;
    }
    if written.replace(SEPARATORS, "") == meant.replace(SEPARATORS, "") {
        return true;
    }
    if written.contains(SEPARATORS) || meant.contains(SEPARATORS) {
        return false;
    }

    // Two edits turn many a real word into another, unless the word is long.
    let most_edits = match written.len().max(meant.len()) {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    digits(written).eq(digits(meant)) && strsim::osa_distance(written, meant) <= most_edits
}

fn digits(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(char::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use super::SimilarNames;
    use crate::base::data::Name;

    #[test]
    fn a_name_is_similar_if_one_long_word_has_a_slip() {
        let names = ["db_password", "key_stone_host", "node01_address", "db_port"].map(Name::new);
        let mut similar = SimilarNames::among(names.into_iter());

        assert_eq!(similar.to(Name::new("db_pasword")), [names[0]]);
        assert_eq!(similar.to(Name::new("keystone_host")).first(), Some(&names[1]));
        assert!(similar.to(Name::new("node02_address")).is_empty());
        assert!(similar.to(Name::new("lb_port")).is_empty());
    }
}
