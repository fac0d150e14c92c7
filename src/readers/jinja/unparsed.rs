//! What a template that does not parse may read: any key whose name is a word in one of its tags.

use std::sync::LazyLock;

use regex::Regex;

use super::JinjaSource;
use crate::base::data::Name;
use crate::base::fixed_regex::regex;
use crate::readers::tree::CodeLine;

static TAG: LazyLock<Regex> = LazyLock::new(|| regex(r"(?s)\{\{.*?(?:\}\}|\z)|\{%.*?(?:%\}|\z)"));
/// `\w` beyond ASCII is slow to compile.
static IN_ASCII: LazyLock<WordPatterns> = LazyLock::new(|| WordPatterns::new("[:word:]"));
static IN_ANY_TEXT: LazyLock<WordPatterns> = LazyLock::new(|| WordPatterns::new(r"\w"));

struct WordPatterns {
    plain_name: Regex,
    /// Inside quotes, a name may have dots and hyphens.
    quoted_name: Regex,
    /// What follows a map of which only a member is taken, by its name.
    named_member: Regex,
}

impl WordPatterns {
    /// `letters` is the inside of a character class.
    fn new(letters: &str) -> WordPatterns {
        WordPatterns {
            plain_name: regex(&format!("[{letters}]+")),
            quoted_name: regex(&format!("[{letters}]+(?:[.-][{letters}]+)+")),
            named_member: regex(&format!(
                r#"\A(?:\.[{letters}]+(?:[^{letters}(]|\z)|\.get\(['"]|\[['"])"#
            )),
        }
    }
}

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
        let patterns = if text.is_ascii() { &IN_ASCII } else { &IN_ANY_TEXT };
        for word in patterns.plain_name.find_iter(text).chain(patterns.quoted_name.find_iter(text))
        {
            let may_be_whole = !keeps_names && !patterns.named_member.is_match(&text[word.end()..]);
            words.push(TagWord { name: Name::new(word.as_str()), line, may_be_whole });
        }
    }
    words
}
