//! Characters that cannot be seen, or that pass for a space or a mark of YAML. They come with text
//! that is pasted from a web page or a word processor.

use std::fmt;

/// It is displayed as "a no-break space (U+00A0)".
#[derive(Clone, Copy, Debug)]
pub struct Lookalike {
    pub offset: usize,
    pub letter: char,
    pub disguise: Disguise,
    name: &'static str,
}

/// What a character passes for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disguise {
    Nothing,
    Space,
    Mark(char),
    Quote(char),
}

impl Lookalike {
    pub fn at(offset: usize, letter: char) -> Option<Lookalike> {
        use Disguise::{Mark, Nothing, Quote, Space};
        let (name, disguise) = match letter {
            ' '..='~' | '\n' | '\r' => return None,
            '\t' => ("a tab", Space),
            '\u{a0}' => ("a no-break space", Space),
            '\u{202f}' => ("a narrow no-break space", Space),
            '\u{3000}' => ("an ideographic space", Space),
            '\u{1680}' | '\u{2000}'..='\u{200a}' | '\u{205f}' => ("a Unicode space", Space),
            '\u{85}' | '\u{2028}' | '\u{2029}' => ("a Unicode line break", Space),
            '\u{200b}' => ("a zero-width space", Nothing),
            '\u{200c}' => ("a zero-width non-joiner", Nothing),
            '\u{200d}' => ("a zero-width joiner", Nothing),
            '\u{2060}' => ("a word joiner", Nothing),
            '\u{feff}' => ("a byte order mark", Nothing),
            '\u{ad}' => ("a soft hyphen", Nothing),
            '\u{61c}' | '\u{200e}' | '\u{200f}' => ("a mark of text direction", Nothing),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                ("a mark of text direction", Nothing)
            }
            '\u{180e}' | '\u{2061}'..='\u{2064}' => ("an invisible character", Nothing),
            '\u{fffe}' | '\u{ffff}' => ("a noncharacter", Nothing),
            '\u{ff1a}' => ("a full-width colon", Mark(':')),
            '\u{2236}' | '\u{a789}' | '\u{fe55}' => ("a look-alike of a colon", Mark(':')),
            '\u{ff0c}' => ("a full-width comma", Mark(',')),
            '\u{ff03}' => ("a full-width number sign", Mark('#')),
            '\u{ff3b}' => ("a full-width bracket", Mark('[')),
            '\u{ff3d}' => ("a full-width bracket", Mark(']')),
            '\u{ff5b}' => ("a full-width brace", Mark('{')),
            '\u{ff5d}' => ("a full-width brace", Mark('}')),
            '\u{2013}' => ("an en dash", Mark('-')),
            '\u{2014}' => ("an em dash", Mark('-')),
            '\u{2010}'..='\u{2012}' | '\u{2212}' | '\u{ff0d}' => {
                ("a look-alike of a hyphen", Mark('-'))
            }
            '\u{2018}'..='\u{201b}' => ("a curly quote", Quote('\'')),
            '\u{201c}'..='\u{201f}' => ("a curly quote", Quote('"')),
            _ if letter.is_control() => ("a control character", Nothing),
            _ => return None,
        };
        Some(Lookalike { offset, letter, disguise, name })
    }

    pub fn end(self) -> usize {
        self.offset + self.letter.len_utf8()
    }

    /// What was meant in its place.
    pub fn plain(self) -> Option<char> {
        match self.disguise {
            Disguise::Nothing => None,
            Disguise::Space => Some(' '),
            Disguise::Mark(mark) | Disguise::Quote(mark) => Some(mark),
        }
    }

    pub fn is_invisible(self) -> bool {
        matches!(self.disguise, Disguise::Nothing | Disguise::Space)
    }

    /// "replace it with a space"
    pub fn remedy(self) -> String {
        match self.plain() {
            None => "delete it".to_owned(),
            Some(' ') => "replace it with a space".to_owned(),
            Some(mark) => format!("replace it with `{mark}`"),
        }
    }
}

impl fmt::Display for Lookalike {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} (U+{:04X})", self.name, u32::from(self.letter))
    }
}

pub fn all_in(text: &str) -> impl DoubleEndedIterator<Item = Lookalike> {
    text.char_indices().filter_map(|(offset, letter)| Lookalike::at(offset, letter))
}

/// "; it holds a no-break space (U+00A0)" to end a message about `text`, or else nothing.
pub fn remark(text: &str) -> String {
    all_in(text).next().map(|found| format!("; it holds {found}")).unwrap_or_default()
}

/// A name as a reader takes it.
pub fn plain_name(text: &str) -> String {
    let plain = mend(text, all_in(text));
    plain.trim().trim_matches(['\'', '"']).to_owned()
}

/// Whether two names differ, but only in these characters.
pub fn look_alike(one: &str, other: &str) -> bool {
    let are_ascii = one.is_ascii() && other.is_ascii();
    !are_ascii && one != other && plain_name(one) == plain_name(other)
}

/// The text with what was meant in place of each of `chosen`, which ascend.
fn mend(text: &str, chosen: impl IntoIterator<Item = Lookalike>) -> String {
    let mut mended = String::with_capacity(text.len());
    let mut done = 0;
    for lookalike in chosen {
        mended.push_str(&text[done..lookalike.offset]);
        mended.extend(lookalike.plain());
        done = lookalike.end();
        // A full-width colon has the room of its space built in.
        if lookalike.disguise == Disguise::Mark(':') && !text[done..].starts_with(' ') {
            mended.push(' ');
        }
    }
    mended + &text[done..]
}

/// The character that makes a parser fail at `offset`. `failure_in` runs that parser on a text, and
/// gives the offset at which it fails.
///
/// Such a character is harmless in a comment or a string, and its harm may show only lines later.
/// So it is blamed only if the parser gets past the failing line once it is mended.
pub fn cause_of_failure(
    text: &str,
    offset: usize,
    failure_in: impl Fn(&str) -> Option<usize>,
) -> Option<Lookalike> {
    let line_end = text.get(offset..)?.find('\n').map_or(text.len(), |at| offset + at + 1);
    let (head, tail) = text.split_at(line_end);
    let heals = |chosen: &[Lookalike]| {
        let head = mend(head, chosen.iter().copied());
        let failure = failure_in(&[&head, tail].concat());
        failure.is_none_or(|offset| !tail.is_empty() && offset >= head.len())
    };

    let mut nearest: Vec<Lookalike> = all_in(head).rev().take(MOST_SUSPECTS).collect();
    nearest.reverse();
    // To mend a harmless one can break a text, as with a quote inside a string.
    let groups: [fn(&Lookalike) -> bool; 4] = [
        |suspect| suspect.is_invisible(),
        |suspect| matches!(suspect.disguise, Disguise::Mark(_)),
        |suspect| matches!(suspect.disguise, Disguise::Quote(_)),
        |_| true,
    ];
    for belongs in groups {
        let suspects: Vec<Lookalike> = nearest.iter().copied().filter(belongs).collect();
        if let Some(cause) = first_needed(&suspects, heals) {
            return Some(cause);
        }
    }
    None
}

/// Each doubling costs a parse of the file.
const MOST_SUSPECTS: usize = 256;

/// The first of the shortest run at the end of `suspects` that heals.
fn first_needed(suspects: &[Lookalike], heals: impl Fn(&[Lookalike]) -> bool) -> Option<Lookalike> {
    let last = |count: usize| &suspects[suspects.len() - count..];
    let mut too_few = 0;
    let mut enough = loop {
        if too_few == suspects.len() {
            return None;
        }
        let count = (2 * too_few).clamp(1, suspects.len());
        if heals(last(count)) {
            break count;
        }
        too_few = count;
    };
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        if heals(last(middle)) {
            enough = middle;
        } else {
            too_few = middle;
        }
    }
    last(enough).first().copied()
}
