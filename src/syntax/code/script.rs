//! The tokens of Jsonnet and of Python, as far as they show a path such as `a.b['c']`.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::fixed_regex::regex;

const QUOTED: &str = r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#;

static JSONNET: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r#"(?s)//[^\n]*|#[^\n]*|/\*.*?(?:\*/|\z)|\|\|\|.*?\n[ \t]*\|\|\||@"[^"]*"|@'[^']*'|{QUOTED}|\w+|[=!<>]=|\S"#
    ))
});
static PYTHON: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r#"(?s)#[^\n]*|[rRbBuUfF]{{0,2}}(?:""".*?"""|'''.*?'''|{QUOTED})|\w+|[=!<>]=|\S"#
    ))
});
static FORMATTED_FIELD: LazyLock<Regex> = LazyLock::new(|| regex(r"\{[^{}]+\}"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScriptLanguage {
    Jsonnet,
    Python,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScriptWord<'a> {
    /// A name, a keyword or a number.
    Name(&'a str),
    /// What is between the quotes.
    Text(&'a str),
    Mark(&'a str),
}

#[derive(Clone, Copy)]
pub struct ScriptToken<'a> {
    pub word: ScriptWord<'a>,
    pub offset: usize,
}

/// Comments are left out. The fields of a Python f-string follow it, with their braces.
pub fn tokens(text: &str, language: ScriptLanguage) -> Vec<ScriptToken<'_>> {
    let mut found = Vec::new();
    add_tokens(text, 0, language, &mut found);
    found
}

fn add_tokens<'a>(
    text: &'a str,
    start: usize,
    language: ScriptLanguage,
    found: &mut Vec<ScriptToken<'a>>,
) {
    let lexer = if language == ScriptLanguage::Jsonnet { &JSONNET } else { &PYTHON };
    for lexeme in lexer.find_iter(text) {
        let (written, offset) = (lexeme.as_str(), start + lexeme.start());
        if written.starts_with('#') || written.starts_with("//") || written.starts_with("/*") {
            continue;
        }
        let quote = written.find(['\'', '"']).filter(|_| written.len() > 1);
        let word = match quote {
            _ if written.starts_with("|||") => ScriptWord::Text(written.trim_matches('|')),
            Some(quote) => ScriptWord::Text(written[quote..].trim_matches(['\'', '"'])),
            None if written.starts_with(|c: char| c.is_alphanumeric() || c == '_') => {
                ScriptWord::Name(written)
            }
            None => ScriptWord::Mark(written),
        };
        found.push(ScriptToken { word, offset });

        let is_formatted = quote.is_some_and(|quote| written[..quote].contains(['f', 'F']));
        if language == ScriptLanguage::Python && is_formatted {
            for field in FORMATTED_FIELD.find_iter(written) {
                // A field has no brace inside, so this goes no deeper.
                add_tokens(field.as_str(), offset + field.start(), language, found);
            }
        }
    }
}
