//! Which names are slips of the pen for each other.

use std::cell::LazyCell;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use smallvec::SmallVec;

use crate::base::data::Name;
use crate::base::letters::Letters;
use crate::base::remnants::{Remnant, RemnantIndex, remnants};
use crate::base::wording::edit_distance;

/// What divides a name into words.
const SEPARATORS: [char; 2] = ['_', '-'];

/// These keep the work in bounds where names are generated.
const MOST_COMPARED_NAMES: usize = 100;
const LONGEST_COMPARED_NAME: usize = 300;
const LONGEST_COMPARED_WORD: usize = 100;

const USUAL_FRAMES_PER_NAME: usize = 6;

/// Up to this many names of one shape, to look at each is quicker than an index.
const MOST_WITHOUT_INDEX: usize = 300;

/// Finds the names that agree with a name in all but one word, without comparing every pair.
pub struct SimilarNames {
    groups: NameGroups,
    answers: HashMap<Name, Vec<Name>>,
}

/// Its entries are large, and a plain table would keep room for twice as many.
type NameGroups = IndexMap<NameShape, NameGroup, RandomState>;

#[derive(Default)]
struct NameGroup {
    /// Most groups have one.
    members: SmallVec<[KnownName; 1]>,
    /// For a large group, made when it is first asked.
    index: Option<Box<RemnantIndex>>,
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
    /// Of what it has inside the frame.
    letters: Letters,
}

impl SimilarNames {
    pub fn among(names: impl Iterator<Item = Name>) -> SimilarNames {
        let room = USUAL_FRAMES_PER_NAME * names.size_hint().0;
        let mut groups = NameGroups::with_capacity_and_hasher(room, RandomState::default());
        for name in names {
            let (length, digits) = (name.as_str().len(), digit_checksum(name));
            for frame in frames(name) {
                let member = KnownName { name, letters: letters_of(frame.content(name)) };
                groups.entry(NameShape { frame, length, digits }).or_default().members.push(member);
            }
        }
        SimilarNames { groups, answers: HashMap::default() }
    }

    /// The other names that `written` may be a slip for, in the order of the alphabet.
    pub fn to(&mut self, written: Name) -> &[Name] {
        self.answers.entry(written).or_insert_with(|| slips_for(written, &mut self.groups))
    }
}

fn slips_for(written: Name, groups: &mut NameGroups) -> Vec<Name> {
    let mut similar = Vec::new();
    let (length, digits) = (written.as_str().len(), digit_checksum(written));
    for frame in frames(written) {
        let content = frame.content(written);
        let remnants = LazyCell::new(|| remnants_of(content));
        for length in length.saturating_sub(2)..=length + 2 {
            let Some(group) = groups.get_mut(&NameShape { frame, length, digits }) else {
                continue;
            };
            let candidates = if group.members.len() <= MOST_WITHOUT_INDEX {
                let longer = content.len() + length.saturating_sub(written.as_str().len());
                group.with_like_letters(content, most_edits(longer))
            } else {
                group.with_remnant_among(&remnants, frame)
            };
            for other in candidates {
                if other != written && is_slip(content, frame.content(other)) {
                    similar.push(other);
                }
            }
        }
    }
    similar.sort();
    similar.dedup();
    similar
}

impl NameGroup {
    fn with_like_letters(&self, content: &str, edits: usize) -> Vec<Name> {
        let letters = letters_of(content);
        let like = self.members.iter().filter(|other| other.letters.may_be_within(edits, letters));
        like.map(|other| other.name).collect()
    }

    /// The closest come first.
    fn with_remnant_among(&mut self, remnants: &[Remnant], frame: WordFrame) -> Vec<Name> {
        let index = self.index.get_or_insert_with(|| {
            self.members.sort_unstable_by_key(|member| member.name);
            let mut index = RemnantIndex::default();
            for (position, member) in (0..).zip(&self.members) {
                index.add(position, &remnants_of(frame.content(member.name)));
            }
            Box::new(index)
        });
        let mut positions: Vec<u32> =
            index.words_with(remnants).take(MOST_COMPARED_NAMES).collect();
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|position| self.members[position as usize].name).collect()
    }
}

/// To gain or lose a separator is no edit, so each text counts as having them.
fn letters_of(content: &str) -> Letters {
    const OF_SEPARATORS: Letters = Letters::of("_-");
    Letters::of(content).with(OF_SEPARATORS)
}

fn remnants_of(content: &str) -> Vec<Remnant> {
    let letters: Vec<char> = content.chars().filter(|own| !SEPARATORS.contains(own)).collect();
    // Two words are a slip for two only in their separators.
    let is_one_word = content.len() <= LONGEST_COMPARED_WORD && !content.contains(SEPARATORS);
    remnants(&letters, if is_one_word { most_edits(content.len()) } else { 0 })
}

/// Two edits turn many a real word into another, unless the word is long.
fn most_edits(length: usize) -> usize {
    match length {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    }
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

fn frames(name: Name) -> SmallVec<[WordFrame; 12]> {
    let text = name.as_str();
    if text.len() > LONGEST_COMPARED_NAME {
        return SmallVec::new();
    }
    let mut word_ends: SmallVec<[usize; 8]> =
        text.match_indices(SEPARATORS).map(|(end, _)| end).collect();
    word_ends.push(text.len());

    let mut frames = SmallVec::new();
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
    let is_letter = |letter: &char| !SEPARATORS.contains(letter);
    if written.chars().filter(is_letter).eq(meant.chars().filter(is_letter)) {
        return true;
    }
    if written.contains(SEPARATORS) || meant.contains(SEPARATORS) {
        return false;
    }

    if has_other_start(written, meant) {
        return false;
    }

    let most_edits = most_edits(written.len().max(meant.len()));
    digits(written).eq(digits(meant)) && edit_distance(written, meant) <= most_edits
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
    use super::{SimilarNames, is_slip};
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
    fn among_many_names_the_index_finds_what_comparing_each_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word =
            || String::from_iter((0..random.usize(6..10)).map(|_| random.char('a'..='g')));
        let names: Vec<Name> = (0..3000).map(|_| Name::new(&word())).collect();
        let mut similar = SimilarNames::among(names.iter().copied());

        let mut slips = 0;
        for written in (0..60).map(|_| Name::new(&word())) {
            let mut expected = names.clone();
            expected.retain(|name| *name != written && is_slip(written.as_str(), name.as_str()));
            expected.sort();
            expected.dedup();
            assert_eq!(similar.to(written), expected, "{written}");
            slips += expected.len();
        }
        assert!(slips > 10 && similar.groups.values().all(|group| group.index.is_some()));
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
