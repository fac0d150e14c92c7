//! What `replace` with `regex: true` makes of a text.

use regex::Captures;

use super::is_earlier_result;
use crate::rules::{RegexReplacement, WithPiece};
use crate::syntax::template::Tag;

fn result_of(regex: &RegexReplacement, groups: &Captures<'_>) -> String {
    let mut texts = Vec::new();
    for piece in &regex.with {
        match piece {
            WithPiece::Text(text) => texts.push(text.as_str()),
            WithPiece::Group(number) => texts.extend(groups.get(*number).map(|own| own.as_str())),
        }
    }
    texts.concat()
}

/// `None` unless the expression matches all of the text.
pub fn of_whole(regex: &RegexReplacement, text: &str) -> Option<String> {
    let groups = regex.pattern.captures(text)?;
    (groups.get_match().len() == text.len()).then(|| result_of(regex, &groups))
}

/// A match stays if it touches a tag, or if it stands inside its own result already.
pub fn outside_tags(regex: &RegexReplacement, text: &str, tags: &[Tag]) -> String {
    let replace = |groups: &Captures<'_>| {
        let (old, new) = (groups.get_match(), result_of(regex, groups));
        let (before, after) = (&text[..old.start()], &text[old.end()..]);
        let is_done = is_earlier_result(old.as_str(), &new, before, after);
        let started = tags.partition_point(|tag| tag.span.range().start < old.end());
        let is_in_tag =
            tags[..started].last().is_some_and(|tag| tag.span.range().end > old.start());
        if is_done || is_in_tag { old.as_str().to_owned() } else { new }
    };
    regex.pattern.replace_all(text, replace).into_owned()
}
