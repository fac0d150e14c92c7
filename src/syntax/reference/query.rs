//! Inventory queries: `$[ +AllEnvs exports:ip if exports:role == self:wanted ]`.

use super::Syntax;
use crate::base::data::{Name, Scalar};

#[derive(Debug)]
pub struct Query {
    pub all_environments: bool,
    pub ignore_errors: bool,
    /// The export to collect. Without one, the query lists node names.
    pub export: Option<Box<[Name]>>,
    pub tests: Vec<Test>,
}

#[derive(Debug)]
pub struct Test {
    /// Joined to the tests before it by `and`, not `or`.
    pub and: bool,
    pub export: Box<[Name]>,
    pub equal: bool,
    pub operand: Operand,
}

#[derive(Debug)]
pub enum Operand {
    Literal(Scalar),
    Own(Box<[Name]>),
}

impl Query {
    pub fn parse(text: &str, syntax: &Syntax) -> Option<Query> {
        // An operator needs a space before it, but none after it.
        let words = text.split_whitespace().flat_map(|word| {
            let operator = word.starts_with("==") || word.starts_with("!=");
            <[&str; 2]>::from(word.split_at(if operator { 2 } else { 0 }))
        });
        let mut words = words.filter(|word| !word.is_empty()).peekable();
        let mut query = Query {
            all_environments: false,
            ignore_errors: false,
            export: None,
            tests: Vec::new(),
        };
        while let Some(option) = words.next_if(|word| word.starts_with('+')) {
            match option.to_ascii_lowercase().as_str() {
                "+allenvs" => query.all_environments = true,
                "+ignoreerrors" => query.ignore_errors = true,
                _ => return None,
            }
        }
        if let Some(export) = words.next_if(|word| !word.eq_ignore_ascii_case("if")) {
            query.export = Some(syntax.split_path(export)[1..].into());
        }
        while let Some(link) = words.next() {
            let and = match (link.to_ascii_lowercase().as_str(), query.tests.is_empty()) {
                ("if", true) | ("and", false) => true,
                ("or", false) => false,
                _ => return None,
            };
            query.tests.push(test(and, [words.next()?, words.next()?, words.next()?], syntax)?);
        }
        (query.export.is_some() || !query.tests.is_empty()).then_some(query)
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

fn test(and: bool, [left, operator, right]: [&str; 3], syntax: &Syntax) -> Option<Test> {
    let below = |word: &str, root: &str| {
        let path = syntax.split_path(word);
        path[0].as_str().eq_ignore_ascii_case(root).then(|| Box::from(&path[1..]))
    };
    let (export, other) = match (below(left, "exports"), below(right, "exports")) {
        (Some(export), None) => (export, right),
        (None, Some(export)) => (export, left),
        _ => return None,
    };
    let numeric = other.trim_start_matches('-').chars().all(|c| c.is_ascii_digit() || c == '.');
    let literal = match (other.to_ascii_lowercase().as_str(), other.parse(), other.parse()) {
        ("true", ..) => Scalar::Bool(true),
        ("false", ..) => Scalar::Bool(false),
        (_, Ok(number), _) if numeric => Scalar::Int(number),
        (_, _, Ok(number)) if numeric => Scalar::Float(number),
        _ => Scalar::Text(other.into()),
    };
    let operand = below(other, "self").map_or(Operand::Literal(literal), Operand::Own);
    ["==", "!="].contains(&operator).then_some(Test {
        and,
        export,
        equal: operator == "==",
        operand,
    })
}
