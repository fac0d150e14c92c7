//! Inventory queries: `$[ +AllEnvs exports:ip if exports:role == self:wanted ]`.

use super::Syntax;
use crate::base::data::{Name, Scalar};

#[derive(Debug, Default)]
pub struct Query {
    pub all_environments: bool,
    pub ignore_errors: bool,
    /// The export to collect. Without one, the query lists node names.
    pub export: Option<Box<[Name]>>,
    pub tests: Vec<QueryTest>,
}

#[derive(Debug)]
pub struct QueryTest {
    /// Joined to the tests before it by `and`, not `or`.
    pub and: bool,
    pub export: Box<[Name]>,
    /// The operator is `==`, not `!=`.
    pub equal: bool,
    pub operand: Operand,
}

#[derive(Debug)]
pub enum Operand {
    Literal(Scalar),
    /// A parameter of the node that asks, written `self:…`.
    Own(Box<[Name]>),
}

/// A query, and the words of its text that are `self:` paths.
pub(super) struct ParsedQuery<'a> {
    pub query: Query,
    pub own_words: Vec<&'a str>,
}

impl Query {
    pub fn parse(text: &str, syntax: &Syntax) -> Option<Query> {
        Some(ParsedQuery::parse(text, syntax)?.query)
    }

    pub fn exports(&self) -> impl Iterator<Item = &[Name]> {
        self.tests.iter().map(|test| &*test.export).chain(self.export.as_deref())
    }

    pub fn own_paths(&self) -> impl Iterator<Item = &[Name]> {
        self.tests.iter().filter_map(|test| match &test.operand {
            Operand::Own(path) => Some(&**path),
            Operand::Literal(_) => None,
        })
    }
}

impl<'a> ParsedQuery<'a> {
    pub fn parse(text: &'a str, syntax: &Syntax) -> Option<ParsedQuery<'a>> {
        // reclass's grammar for queries has no other letters.
        if !text.is_ascii() {
            return None;
        }
        let mut words = split_words(text).into_iter().peekable();
        let mut parsed = ParsedQuery { query: Query::default(), own_words: Vec::new() };
        while let Some(option) = words.next_if(|word| word.starts_with('+')) {
            match option.to_ascii_lowercase().as_str() {
                "+allenvs" => parsed.query.all_environments = true,
                "+ignoreerrors" => parsed.query.ignore_errors = true,
                _ => return None,
            }
        }
        if let Some(export) = words.next_if(|word| !word.eq_ignore_ascii_case("if")) {
            parsed.query.export = Some(syntax.split_path(export)[1..].into());
        }
        while let Some(link) = words.next() {
            parsed.add_test([link, words.next()?, words.next()?, words.next()?], syntax)?;
        }
        if parsed.query.export.is_none() && parsed.query.tests.is_empty() {
            return None;
        }
        Some(parsed)
    }

    /// Reads four words such as `and exports:role == db`. The export may be on either side.
    fn add_test(&mut self, words: [&'a str; 4], syntax: &Syntax) -> Option<()> {
        let [link, left, operator, right] = words;
        let is_first = self.query.tests.is_empty();
        let and = match link.to_ascii_lowercase().as_str() {
            "if" if is_first => true,
            "and" if !is_first => true,
            "or" if !is_first => false,
            _ => return None,
        };
        let equal = match operator {
            "==" => true,
            "!=" => false,
            _ => return None,
        };
        let left_export = path_below("exports", left, syntax);
        let right_export = path_below("exports", right, syntax);
        let (export, other) = match (left_export, right_export) {
            (Some(export), None) => (export, right),
            (None, Some(export)) => (export, left),
            _ => return None,
        };
        let operand = match path_below("self", other, syntax) {
            Some(path) => {
                self.own_words.push(other);
                Operand::Own(path)
            }
            None => Operand::Literal(literal(other)),
        };
        self.query.tests.push(QueryTest { and, export, equal, operand });
        Some(())
    }
}

/// An operator needs a space before it, but none after it.
fn split_words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        if word.len() > 2 && (word.starts_with("==") || word.starts_with("!=")) {
            let (operator, operand) = word.split_at(2);
            words.push(operator);
            words.push(operand);
        } else {
            words.push(word);
        }
    }
    words
}

/// The rest of a path that starts with `root`, in any case.
fn path_below(root: &str, word: &str, syntax: &Syntax) -> Option<Box<[Name]>> {
    let path = syntax.split_path(word);
    let (first, rest) = path.split_first()?;
    first.as_str().eq_ignore_ascii_case(root).then(|| rest.into())
}

fn literal(word: &str) -> Scalar {
    if word.eq_ignore_ascii_case("true") {
        return Scalar::Bool(true);
    }
    if word.eq_ignore_ascii_case("false") {
        return Scalar::Bool(false);
    }
    let is_numeric = word.trim_start_matches('-').chars().all(|c| c.is_ascii_digit() || c == '.');
    if is_numeric {
        if let Ok(number) = word.parse() {
            return Scalar::Int(number);
        }
        if let Ok(number) = word.parse() {
            return Scalar::Float(number);
        }
    }
    Scalar::Text(word.into())
}
