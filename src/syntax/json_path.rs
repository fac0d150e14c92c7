//! The paths of Deckhand's actions and substitutions: JSONPath, as far as it names one key.

use crate::base::key::{Key, Segment};

/// JSONPath takes these for operators unless they have quotes.
const RESERVED_WORDS: [&str; 2] = ["where", "wherenot"];

pub struct JsonPath {
    pub key: Key,
    /// Where each level ends in the text.
    ends: Vec<usize>,
    /// Deckhand makes a missing path by cutting its text at the dots. That gives the right keys
    /// only for the forms `.name`, `.'name'` and `.name[0]`, with no dot in the name.
    pub can_be_made: bool,
}

/// `None` for a path with a wildcard, a slice or a filter, and for one that is malformed.
pub fn parse(text: &str) -> Option<JsonPath> {
    let mut path = JsonPath { key: Key::default(), ends: Vec::new(), can_be_made: true };
    let mut rest = text.strip_prefix('$').unwrap_or(text);
    if text == "." {
        return Some(path);
    }
    let mut follows_bare_name = false;
    while !rest.is_empty() {
        let is_bare = rest.starts_with('.') && !rest[1..].starts_with(['\'', '"', '[']);
        let segment;
        if let Some(inside) = rest.strip_prefix('.').unwrap_or(rest).strip_prefix('[') {
            let after;
            (segment, after) = index(inside).or_else(|| name(inside))?;
            path.can_be_made &= follows_bare_name && segment.as_name().is_none();
            rest = after.strip_prefix(']')?;
        } else {
            // Only the first name may do without its dot.
            let is_first = rest.len() == text.len();
            (segment, rest) = name(rest.strip_prefix('.').or(is_first.then_some(rest))?)?;
            path.can_be_made &= !segment.to_string().contains('.');
        }
        follows_bare_name = is_bare;
        path.key.push(segment);
        path.ends.push(text.len() - rest.len());
    }
    Some(path)
}

/// The text of a path with other levels in place of its first `count`. The rest stays as written.
pub fn with_start(text: &str, count: usize, start: &[Segment]) -> Option<String> {
    let path = parse(text)?;
    let rest = &text[*path.ends.get(count.checked_sub(1)?)?..];
    let root = if text.starts_with('$') { "$" } else { "" };
    if start.is_empty() && !rest.is_empty() {
        return Some(format!("{root}{rest}"));
    }
    Some(format!("{root}{}{rest}", spell(start)))
}

pub fn spell(key: &[Segment]) -> String {
    if key.is_empty() {
        return ".".to_owned();
    }
    let mut text = String::new();
    for segment in key {
        let name = segment.to_string();
        if let Segment::Index(index) = segment {
            text += &format!("[{index}]");
        } else if needs_no_quotes(&name) {
            text += &format!(".{name}");
        } else {
            text += &format!(".'{}'", name.replace('\\', "\\\\").replace('\'', "\\'"));
        }
    }
    text
}

fn needs_no_quotes(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || "_@".contains(first))
        && name.chars().all(is_in_bare_name)
        && !RESERVED_WORDS.contains(&name)
}

fn is_in_bare_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_@-".contains(letter)
}

/// The level at the start of a text, and what follows it.
fn index(text: &str) -> Option<(Segment, &str)> {
    let (digits, rest) = text.split_at(text.find(']')?);
    Some((Segment::Index(digits.trim().parse().ok()?), rest))
}

fn name(text: &str) -> Option<(Segment, &str)> {
    let Some(quote) = text.chars().next().filter(|first| "'\"".contains(*first)) else {
        let end = text.find(|letter| !is_in_bare_name(letter)).unwrap_or(text.len());
        let (name, rest) = text.split_at(end);
        let is_number = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
        return (is_number || needs_no_quotes(name)).then(|| (Segment::name(name), rest));
    };
    let mut name = String::new();
    let mut letters = text[1..].chars();
    loop {
        match letters.next()? {
            '\\' => name.push(letters.next()?),
            letter if letter == quote => return Some((Segment::name(&name), letters.as_str())),
            letter => name.push(letter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(text: &str) -> Option<Vec<String>> {
        Some(parse(text)?.key.iter().map(Segment::to_string).collect())
    }

    #[test]
    fn reads_names_and_positions_in_each_spelling() {
        for text in [".a.b-c[2]", "$.a.'b-c'[2]", "a['b-c'].[2]", r#"$["a"]."b\-c"[ 2 ]"#] {
            assert_eq!(levels(text).unwrap(), ["a", "b-c", "2"], "{text}");
        }
        assert_eq!(levels(".").unwrap(), [""; 0]);
    }

    #[test]
    fn refuses_what_may_name_several_keys_or_is_malformed() {
        for text in [".*", "..a", ".a[*]", ".a[1:2]", ".a[-1]", ".a[?(@.b)]", ".a.", ".'a", ".é"] {
            assert_eq!(levels(text), None, "{text}");
        }
        assert_eq!([levels(".10g"), levels(".where")], [None, None]);
    }

    #[test]
    fn reads_back_any_key_that_it_spells() {
        let pieces = ["a", "where", "9", "-", ".", "'", "\"", "\\", "[", "]", " ", "é", "$", "*"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let mut key = Key::default();
            for _ in 0..rng.usize(1..4) {
                let name: String =
                    (0..rng.usize(1..4)).filter_map(|_| rng.choice(pieces)).collect();
                key.push(if rng.u8(0..4) == 0 { Segment::Index(7) } else { Segment::name(&name) });
            }
            let text = spell(&key);
            assert_eq!(parse(&text).map(|path| path.key), Some(key), "{text}");
        }
    }
}
