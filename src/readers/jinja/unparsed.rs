//! What a template that does not parse may read: any key whose name is a word in one of its tags.

use std::sync::LazyLock;

use regex::Regex;

use super::JinjaSource;
use crate::base::data::Name;
use crate::base::fixed_regex::regex;
use crate::readers::tree::CodeLine;

static TAG: LazyLock<Regex> = LazyLock::new(|| regex(r"(?s)\{\{.*?(?:\}\}|\z)|\{%.*?(?:%\}|\z)"));
static PLAIN_NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"\w+"));
/// Inside quotes, a name may have dots and hyphens.
static QUOTED_NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"\w+(?:[.-]\w+)+"));
/// What follows a map of which only a member is taken, by its name.
static NAMED_MEMBER: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"\A(?:\.\w+(?:[^\w(]|\z)|\.get\(['"]|\[['"])"#));

#[derive(Clone, Copy)]
pub struct TagWord {
    pub name: Name,
    pub line: CodeLine,
    /// All below a key of this name may be read too.
    pub may_be_whole: bool,
}

pub fn words_in_tags(source: &JinjaSource) -> Vec<TagWord> {
    let mut words = Vec::new();
    for tag in TAG.find_iter(source.text()) {
        let (line, text) = (source.line_at(tag.start() as u32), tag.as_str());
        // Under another name, what becomes of a map cannot be seen.
        let keeps_names = text.contains(" import ") && !text.contains(" as ");
        for word in PLAIN_NAME.find_iter(text).chain(QUOTED_NAME.find_iter(text)) {
            let may_be_whole = !keeps_names && !NAMED_MEMBER.is_match(&text[word.end()..]);
            words.push(TagWord { name: Name::new(word.as_str()), line, may_be_whole });
        }
    }
    words
}
