//! Jinja as Salt writes it, as minijinja's syntax tree.
//!
//! Salt has statements of its own. They are rewritten to standard ones that read the same values,
//! and every line keeps its number.

use std::sync::LazyLock;

use minijinja::machinery::{self, Token, ast};
use minijinja::syntax::SyntaxConfig;
use regex::{Captures, Regex};

use crate::base::fixed_regex::regex;
use crate::base::limits;
use crate::syntax::template::simplify;

static SALT_STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?<open>\{%[-+]?\s*)(?:",
        r"(?<load>load_(?:yaml|json|text))(?<gap>\s+)as(?<name>\s+\w+)",
        r"|profile\s+as\s+(?:'[^'\n]*'|\x22[^\x22\n]*\x22)",
        r"|(?<word>endload|endprofile|import_yaml|import_json|import_text|do|print)\b)",
    ))
});

/// The pattern is slow to compile, and the strings of a model hardly ever need it.
fn may_have_salt_statement(text: &str) -> bool {
    let starts = ["load_", "profile", "endload", "endprofile", "import_", "do", "print"];
    text.split("{%").skip(1).any(|tag| {
        let statement = tag.trim_start_matches(['-', '+']).trim_start();
        starts.iter().any(|start| statement.starts_with(start))
    })
}

/// A template, ready for the parser.
pub struct JinjaText {
    text: String,
}

#[derive(Debug)]
pub struct JinjaFailure {
    pub line: usize,
    pub reason: String,
}

impl JinjaText {
    pub fn new(written: &str) -> JinjaText {
        // Jinja takes a lone CR for a line break, and minijinja does not count it as one.
        let mut text = written.replace("\r\n", "\n").replace('\r', "\n");
        if !text.is_ascii() || text.contains('\\') {
            text = simplify(&text);
        }
        if may_have_salt_statement(&text) {
            text = SALT_STATEMENT.replace_all(&text, standard_statement).into_owned();
        }
        JinjaText { text }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn parse(&self) -> Result<ast::Stmt<'_>, JinjaFailure> {
        self.check_limits()?;
        machinery::parse(&self.text, "", SyntaxConfig::default()).map_err(|error| JinjaFailure {
            line: error.line().unwrap_or(1),
            reason: error.detail().unwrap_or("syntax error").to_owned(),
        })
    }

    /// minijinja limits the nesting of brackets and blocks. A chain of operators or of `elif` nests
    /// just as well, and would exhaust the stack.
    fn check_limits(&self) -> Result<(), JinjaFailure> {
        let mut chain = 0;
        let mut outer_chains = Vec::new();
        let mut branches = 0;
        let tokens = machinery::tokenize(&self.text, false, SyntaxConfig::default());
        for (token, span) in tokens.map_while(Result::ok) {
            match token {
                Token::VariableStart | Token::BlockStart => chain = 0,
                Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => {
                    chain += 1;
                    outer_chains.push(chain);
                }
                Token::ParenClose | Token::BracketClose | Token::BraceClose => {
                    chain = outer_chains.pop().unwrap_or(0);
                }
                Token::Comma => chain = outer_chains.last().copied().unwrap_or(0),
                Token::Ident("elif") => branches += 1,
                _ => chain += 1,
            }
            let reason = if chain > limits::EXPRESSION_TOKENS {
                format!("past the limit of {} words in one expression", limits::EXPRESSION_TOKENS)
            } else if branches > limits::TEMPLATE_BRANCHES {
                format!("past the limit of {} `elif` in one file", limits::TEMPLATE_BRANCHES)
            } else {
                continue;
            };
            return Err(JinjaFailure { line: span.start_line as usize, reason });
        }
        Ok(())
    }
}

fn standard_statement(found: &Captures<'_>) -> String {
    let open = &found["open"];
    if let Some(load) = found.name("load") {
        return format!("{open}set{}{} | {}", &found["gap"], &found["name"], load.as_str());
    }
    let standard = match found.name("word").map(|word| word.as_str()) {
        Some("endload") => "endset",
        Some("endprofile") => "endwith",
        // minijinja's `do` takes only a call.
        Some("do") => "set _ =",
        Some("print") => "set _ = '' ~",
        Some(_) => "import",
        None => {
            return format!(
                "{open}with{}",
                "\n".repeat(found[0][open.len()..].matches('\n').count())
            );
        }
    };
    format!("{open}{standard}")
}
