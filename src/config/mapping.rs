//! One line of `class_mappings`: a glob or a `/regexp/` for node names, then classes.

use fancy_regex::Regex;

use super::python_regex::{self, TooCostly};
use crate::base::dialect::Dialect;

#[derive(Debug)]
pub struct Mapping {
    matcher: Matcher,
    pub classes: Vec<String>,
}

#[derive(Debug)]
enum Matcher {
    Glob(glob::Pattern),
    Regex { source: String, regex: Regex, groups: GroupMarks },
}

/// How the name of a class takes up a group of the expression.
#[derive(Clone, Copy, Debug)]
enum GroupMarks {
    /// `\1`
    Backslash,
    /// `${1}`
    Dollar,
}

impl Mapping {
    pub fn parse(line: &str, dialect: &Dialect) -> Result<Mapping, String> {
        let mapping = if dialect.mappings_are_shell_words {
            Mapping::of_shell_words(line)
        } else {
            Mapping::of_plain_words(line)
        };
        mapping.map_err(|cause| format!("`{line}` is not a class mapping: {cause}"))
    }

    fn of_plain_words(line: &str) -> Result<Mapping, String> {
        let mut words = line.split_whitespace();
        let pattern = words.next().ok_or("it is empty")?;
        let classes: Vec<String> = words.map(with_dollar_groups).collect();
        if classes.is_empty() {
            return Err("it names no class".to_owned());
        }
        let matcher = if let Some(rest) = pattern.strip_prefix('/') {
            let source = rest.strip_suffix('/').ok_or("the closing slash is missing")?.to_owned();
            Matcher::Regex {
                regex: python_regex::compile(&source)?,
                source,
                groups: GroupMarks::Dollar,
            }
        } else {
            let glob = if pattern.starts_with("\\*") { &pattern[1..] } else { pattern };
            Matcher::Glob(glob::Pattern::new(glob).map_err(|error| error.msg)?)
        };
        Ok(Mapping { matcher, classes })
    }

    fn of_shell_words(line: &str) -> Result<Mapping, String> {
        let mut words = words(line)?.into_iter();
        let pattern = words.next().ok_or("it is empty")?;
        let in_quoted_slashes = pattern.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
        let matcher = if line.starts_with('/') {
            Matcher::of_regex(&pattern)?
        } else if let Some(source) = in_quoted_slashes {
            Matcher::of_regex(source)?
        } else {
            Matcher::Glob(shell_pattern(&pattern)?)
        };
        Ok(Mapping { matcher, classes: words.collect() })
    }

    pub fn classes_for(&self, node: &str) -> Result<Vec<String>, TooCostly> {
        match &self.matcher {
            Matcher::Glob(glob) if glob.matches(node) => Ok(self.classes.clone()),
            Matcher::Glob(_) => Ok(Vec::new()),
            Matcher::Regex { source, regex, groups: marks } => {
                let found = regex.captures(node).map_err(|_| TooCostly { pattern: source.clone() });
                let Some(groups) = found? else { return Ok(Vec::new()) };
                let fill = |class: &String| match marks {
                    GroupMarks::Backslash => python_regex::expand(class, regex, &groups),
                    GroupMarks::Dollar => {
                        let mut filled = String::new();
                        groups.expand(class, &mut filled);
                        filled
                    }
                };
                Ok(self.classes.iter().map(fill).collect())
            }
        }
    }
}

impl Matcher {
    fn of_regex(source: &str) -> Result<Matcher, String> {
        let regex = python_regex::compile_python(source)?;
        Ok(Matcher::Regex { source: source.to_owned(), regex, groups: GroupMarks::Backslash })
    }
}

/// A pattern of Python's `fnmatch`, whose `*` crosses slashes anyway, and which has no special `**`.
pub fn shell_pattern(glob: &str) -> Result<glob::Pattern, &'static str> {
    let mut glob = glob.to_owned();
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    glob::Pattern::new(&glob).map_err(|error| error.msg)
}

/// `\\1` becomes `${1}`.
fn with_dollar_groups(class: &str) -> String {
    let mut parts = class.split("\\\\");
    let mut respelt = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_at(part.bytes().take_while(u8::is_ascii_digit).count()) {
            ("", _) => respelt += &format!("\\\\{part}"),
            (number, rest) => respelt += &format!("${{{number}}}{rest}"),
        }
    }
    respelt
}

/// Splits a line as reclass has Python's `shlex` do it. That knows no comments, and in a line that
/// starts with a slash, slashes work as double quotes do. The crate of that name can do neither.
fn words(line: &str) -> Result<Vec<String>, &'static str> {
    let is_quote =
        |letter| matches!(letter, '\'' | '"') || (letter == '/' && line.starts_with('/'));
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut letters = line.chars();
    while let Some(letter) = letters.next() {
        if matches!(letter, ' ' | '\t' | '\r' | '\n') {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        if is_quote(letter) {
            let unclosed = if letter == '/' {
                "the closing slash is missing"
            } else {
                "a quote is not closed"
            };
            word.push_str(&quoted(&mut letters, letter).ok_or(unclosed)?);
        } else if letter == '\\' {
            word.push(letters.next().ok_or("it ends in a backslash")?);
        } else {
            word.push(letter);
        }
    }
    words.extend(word);
    Ok(words)
}

/// Reads up to the closing quote. A backslash escapes only itself and that quote.
fn quoted(letters: &mut impl Iterator<Item = char>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        match letters.next()? {
            letter if letter == quote => return Some(text),
            '\\' if quote != '\'' => {
                let escaped = letters.next()?;
                if escaped != quote && escaped != '\\' {
                    text.push('\\');
                }
                text.push(escaped);
            }
            letter => text.push(letter),
        }
    }
}
