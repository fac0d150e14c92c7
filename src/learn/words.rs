//! Finds and replaces text as whole words. Letters and digits make up a word.

/// The offsets at which `part` stands in a text without splitting a word.
pub fn find<'t>(text: &'t str, part: &'t str) -> impl Iterator<Item = usize> + 't {
    let starts = text.match_indices(part).map(|(start, _)| start);
    starts.filter(move |&start| !splits(text, start) && !splits(text, start + part.len()))
}

pub fn has(text: &str, part: &str) -> bool {
    find(text, part).next().is_some()
}

/// Whether an offset is inside a word.
fn splits(text: &str, offset: usize) -> bool {
    text[..offset].ends_with(char::is_alphanumeric)
        && text[offset..].starts_with(char::is_alphanumeric)
}

/// `is_meant` is asked of each offset at which `part` stands.
pub fn replace(text: &str, part: &str, with: &str, is_meant: impl Fn(usize) -> bool) -> String {
    let mut replaced = String::new();
    let mut copied = 0;
    for start in find(text, part).filter(|&start| is_meant(start)) {
        replaced += &text[copied..start];
        replaced += with;
        copied = start + part.len();
    }
    replaced + &text[copied..]
}

/// The words of a text, and each character between them.
pub fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (offset, letter) in text.char_indices() {
        let end = offset + letter.len_utf8();
        if !splits(text, end) {
            pieces.push(&text[start..end]);
            start = end;
        }
    }
    pieces
}
