//! Which names are slips of the pen for each other.

use foldhash::HashMap;

use crate::base::data::Name;
use crate::base::wording::letter_set;

/// What divides a name into words.
const SEPARATORS: [char; 2] = ['_', '-'];

/// These keep the work in bounds where names are generated.
const MOST_COMPARED_NAMES: usize = 2000;
const LONGEST_COMPARED_NAME: usize = 300;
const LONGEST_COMPARED_WORD: usize = 100;

/// Finds the names that agree with a name in all but one word, without comparing every pair.
pub struct SimilarNames {
    groups: HashMap<NameShape, Vec<KnownName>>,
    answers: HashMap<Name, Vec<Name>>,
}

/// What some names have in common.
#[derive(PartialEq, Eq, Hash)]
struct NameShape {
    frame: WordFrame,
    length: usize,
    /// A checksum of the digits. Names with other digits are no slips, and may be very many.
    digits: u64,
}

struct KnownName {
    name: Name,
    /// The `letter_set` of what it has inside the frame.
    letters: u64,
}

impl SimilarNames {
    pub fn among(names: impl Iterator<Item = Name>) -> SimilarNames {
        let mut groups: HashMap<NameShape, Vec<KnownName>> = HashMap::default();
        for name in names {
            let (length, digits) = (name.as_str().len(), digit_checksum(name));
            for frame in frames(name) {
                let member = KnownName { name, letters: letter_set(frame.content(name)) };
                groups.entry(NameShape { frame, length, digits }).or_default().push(member);
            }
        }
        for members in groups.values_mut() {
            if members.len() > MOST_COMPARED_NAMES {
                members.sort_unstable_by_key(|member| member.name);
                members.truncate(MOST_COMPARED_NAMES);
            }
        }
        SimilarNames { groups, answers: HashMap::default() }
    }

    /// The other names that `written` may be a slip for, in the order of the alphabet.
    pub fn to(&mut self, written: Name) -> &[Name] {
        self.answers.entry(written).or_insert_with(|| slips_for(written, &self.groups))
    }
}

fn slips_for(written: Name, groups: &HashMap<NameShape, Vec<KnownName>>) -> Vec<Name> {
    let mut similar = Vec::new();
    let (length, digits) = (written.as_str().len(), digit_checksum(written));
    for frame in frames(written) {
        let content = frame.content(written);
        let letters = letter_set(content);
        for length in length.saturating_sub(2)..=length + 2 {
            let Some(others) = groups.get(&NameShape { frame, length, digits }) else { continue };
            for other in others {
                // Two edits change at most four members of the set.
                if (other.letters ^ letters).count_ones() <= 4
                    && other.name != written
                    && is_slip(content, frame.content(other.name))
                {
                    similar.push(other.name);
                }
            }
        }
    }
    similar.sort();
    similar.dedup();
    similar
}

fn digit_checksum(name: Name) -> u64 {
    let mut sum: u64 = 0;
    for byte in name.as_str().as_bytes() {
        if byte.is_ascii_digit() {
            sum = sum.wrapping_mul(11).wrapping_add(u64::from(byte - b'0') + 1);
        }
    }
    sum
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
    if text.len() > LONGEST_COMPARED_NAME {
        return Vec::new();
    }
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
    if written.len() > LONGEST_COMPARED_WORD {
        return false;
    }
    if written.replace(SEPARATORS, "") == meant.replace(SEPARATORS, "") {
        return true;
    }
    if written.contains(SEPARATORS) || meant.contains(SEPARATORS) {
        return false;
    }

    if has_other_start(written, meant) {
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

/// `count` and `mount`, or `internal` and `external`, are different words. A slip seldom replaces
/// the first letter, though it may move it or change its case.
fn has_other_start(written: &str, meant: &str) -> bool {
    match (written.as_bytes(), meant.as_bytes()) {
        ([first, second, ..], [meant_first, ..]) if written.len() == meant.len() => {
            !first.eq_ignore_ascii_case(meant_first) && second != meant_first
        }
        _ => false,
    }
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

    #[test]
    fn a_word_with_another_first_letter_is_another_word() {
        let names = ["disk_mount", "external_address"].map(Name::new);
        let mut similar = SimilarNames::among(names.into_iter());

        assert!(similar.to(Name::new("disk_count")).is_empty());
        assert!(similar.to(Name::new("internal_address")).is_empty());
        assert_eq!(similar.to(Name::new("disk_omunt")), [names[0]]);
    }
}
