//! One line of `class_mappings`: a glob or a `/regexp/` for node names, then classes.

use fancy_regex::Regex;

use super::python_regex::{self, TooCostly};

#[derive(Debug)]
pub struct Mapping {
    matcher: Matcher,
    pub classes: Vec<String>,
}

#[derive(Debug)]
enum Matcher {
    Glob(glob::Pattern),
    Regex { source: String, regex: Regex },
}

impl Mapping {
    pub fn parse(line: &str) -> Result<Mapping, String> {
        Mapping::of_line(line).map_err(|cause| format!("`{line}` is not a class mapping: {cause}"))
    }

    fn of_line(line: &str) -> Result<Mapping, String> {
        let mut words = words(line)?.into_iter();
        let pattern = words.next().ok_or("it is empty")?;
        let in_quoted_slashes = pattern.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
        let matcher = if line.starts_with('/') {
            Matcher::of_regex(&pattern)?
        } else if let Some(source) = in_quoted_slashes {
            Matcher::of_regex(source)?
        } else {
            Matcher::of_glob(pattern)?
        };
        Ok(Mapping { matcher, classes: words.collect() })
    }

    pub fn classes_for(&self, node: &str) -> Result<Vec<String>, TooCostly> {
        match &self.matcher {
            Matcher::Glob(glob) if glob.matches(node) => Ok(self.classes.clone()),
            Matcher::Glob(_) => Ok(Vec::new()),
            Matcher::Regex { source, regex } => {
                let found = regex.captures(node).map_err(|_| TooCostly { pattern: source.clone() });
                let Some(groups) = found? else { return Ok(Vec::new()) };
                let fill = |class: &String| python_regex::expand(class, regex, &groups);
                Ok(self.classes.iter().map(fill).collect())
            }
        }
    }
}

impl Matcher {
    fn of_regex(source: &str) -> Result<Matcher, String> {
        let regex = python_regex::compile_python(source)?;
        Ok(Matcher::Regex { source: source.to_owned(), regex })
    }

    fn of_glob(mut glob: String) -> Result<Matcher, String> {
        // Python's `*` crosses slashes anyway, and it has no special `**`.
        while glob.contains("**") {
            glob = glob.replace("**", "*");
        }
        Ok(Matcher::Glob(glob::Pattern::new(&glob).map_err(|error| error.msg)?))
    }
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
