//! What the name of a key says about its value.

use std::cell::RefCell;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use compact_str::CompactString;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::base::data::Name;

/// How sure a name makes it that a value is secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    #[default]
    None,
    /// Such a key often holds the address of a key, and not the key.
    KeyLike,
    Password,
}

/// A word that holds one of these.
const PASSWORD_PARTS: [&str; 4] = ["passw", "passphrase", "secret", "token"];
/// A word that ends in one of these.
const KEY_ENDINGS: [&str; 10] = [
    "key",
    "keys",
    "keyring",
    "credential",
    "credentials",
    "pass",
    "pw",
    "pwd",
    "psk",
    "authorization",
];
const ORDINARY_ENDINGS: [&str; 8] =
    ["monkey", "donkey", "turkey", "hockey", "hotkey", "bypass", "compass", "multipass"];

/// A key whose name ends in one of these tells where a secret is, whose it is, or how it is used.
const DESCRIPTIVE_WORDS: &str = "\
    path paths file files filename dir directory location \
    user users username owner group groups mode permissions \
    name names namespace host hostname server address port domain region tenant project \
    type kind engine backend driver provider method algorithm format usage version description \
    size length bits count threshold ttl timeout lifetime expiration interval enabled";

/// Nearly every name has none of these, and needs no closer look.
const STEMS: [&str; 8] =
    ["pass", "pw", "psk", "secret", "token", "credential", "key", "authorization"];

static STEM_SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
    // Only with this kind of match are many bytes compared at once.
    let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(STEMS);
    search.expect("a few short words always make a search")
});

/// Whether a text may have a secret-looking name in it.
pub fn has_stem(text: &str) -> bool {
    // A search that ignores case would take one byte at a time.
    let mut lowercase = SmallVec::<[u8; 64]>::from_slice(text.as_bytes());
    lowercase.make_ascii_lowercase();
    STEM_SEARCH.is_match(lowercase.as_slice())
}

/// By words, so that `api_key` and `sshKeys` count, and `keystone` does not.
pub fn secrecy(name: &str) -> Secrecy {
    if has_stem(name) { by_words(name) } else { Secrecy::None }
}

/// What `secrecy` gives. A model has each name many times, so the answers are kept.
pub fn secrecy_of_key(name: Name) -> Secrecy {
    thread_local! {
        static KNOWN: RefCell<HashMap<Name, Secrecy>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| *known.entry(name).or_insert_with(|| secrecy(name.as_str())))
}

fn by_words(name: &str) -> Secrecy {
    words(name).map(secrecy_of_word).max().unwrap_or_default()
}

fn secrecy_of_word(word: &str) -> Secrecy {
    let has_ending = |endings: &[&str]| endings.iter().any(|ending| ends_with(word, ending));
    if PASSWORD_PARTS.iter().any(|part| contains(word, part)) {
        Secrecy::Password
    } else if has_ending(&KEY_ENDINGS) && !has_ending(&ORDINARY_ENDINGS) {
        Secrecy::KeyLike
    } else {
        Secrecy::None
    }
}

/// `key_file`, `user` and `tokenTTL` are.
pub fn is_descriptive(name: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| DESCRIPTIVE_WORDS.split(' ').collect());
    // No word reaches across a `_`, so the long start of a name need not be read.
    let last = name.rsplit('_').find_map(|part| words(part).last());
    last.is_some_and(|last| WORDS.contains(CompactString::from(last).to_ascii_lowercase().as_str()))
}

/// Whether the name alone makes its value a secret.
pub fn is_secret(name: &str) -> bool {
    secrecy(name) != Secrecy::None && !is_descriptive(name)
}

/// In `passwords: {user: …}`, `user` says whose password it is.
pub fn is_table_of_passwords(name: &str) -> bool {
    ends_with(name, "passwords")
}

/// The runs of letters, also parted where a capital follows a small letter.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphabetic());
        let mut follows_small_letter = false;
        let end = rest.find(|letter: char| {
            let ends = !letter.is_alphabetic() || (follows_small_letter && letter.is_uppercase());
            follows_small_letter = letter.is_lowercase();
            ends
        });
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after;
        (!word.is_empty()).then_some(word)
    })
}

fn contains(word: &str, part: &str) -> bool {
    word.as_bytes().windows(part.len()).any(|found| found.eq_ignore_ascii_case(part.as_bytes()))
}

fn ends_with(word: &str, ending: &str) -> bool {
    let start = word.len().saturating_sub(ending.len());
    word.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
}
