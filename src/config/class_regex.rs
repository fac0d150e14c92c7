//! A regular expression for the names of classes that may be missing.

use std::str::FromStr;

use fancy_regex::Regex;

use super::python_regex::{self, TooCostly};

/// As in reclass, it must match at the start of a class name.
#[derive(Clone, Debug)]
pub struct ClassRegex {
    source: String,
    regex: Regex,
}

impl ClassRegex {
    /// One that reclass hands to Python.
    pub(super) fn of_python(source: &str) -> Result<ClassRegex, String> {
        ClassRegex::new(source, python_regex::compile_python(source))
    }

    /// One that may match anywhere in a name.
    pub(super) fn unanchored(source: &str) -> Result<ClassRegex, String> {
        ClassRegex::new(source, python_regex::compile(&format!(".*?(?:{source})")))
    }

    fn new(source: &str, compiled: Result<Regex, String>) -> Result<ClassRegex, String> {
        match compiled {
            Ok(regex) => Ok(ClassRegex { source: source.to_owned(), regex }),
            Err(cause) => Err(format!("`{source}` is not a regular expression: {cause}")),
        }
    }

    /// The expression as the user wrote it.
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn is_match(&self, class: &str) -> Result<bool, TooCostly> {
        let leftmost =
            self.regex.find(class).map_err(|_| TooCostly { pattern: self.source.clone() })?;
        Ok(leftmost.is_some_and(|found| found.start() == 0))
    }
}

/// For reclint's own setting.
impl FromStr for ClassRegex {
    type Err = String;

    fn from_str(source: &str) -> Result<ClassRegex, String> {
        ClassRegex::new(source, python_regex::compile(source))
    }
}
