//! A regular expression for the names of classes that may be missing.

use std::str::FromStr;

use regex::Regex;

/// As in reclass, it must match at the start of a class name.
#[derive(Clone, Debug)]
pub struct ClassRegex {
    source: String,
    anchored: Regex,
}

impl ClassRegex {
    /// The expression as the user wrote it.
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn is_match(&self, class: &str) -> bool {
        self.anchored.is_match(class)
    }
}

impl FromStr for ClassRegex {
    type Err = String;

    fn from_str(source: &str) -> Result<ClassRegex, String> {
        let anchored = format!("^(?:{source})");
        match Regex::new(&anchored) {
            Ok(anchored) => Ok(ClassRegex { source: source.to_owned(), anchored }),
            Err(error) => {
                let cause = syntax_mistake(&anchored).unwrap_or_else(|| error.to_string());
                Err(format!("`{source}` is not a regular expression: {cause}"))
            }
        }
    }
}

/// What is wrong, in one line. The error of `Regex::new` is a drawing of the whole expression.
fn syntax_mistake(expression: &str) -> Option<String> {
    match regex_syntax::parse(expression) {
        Err(regex_syntax::Error::Parse(error)) => Some(error.kind().to_string()),
        Err(regex_syntax::Error::Translate(error)) => Some(error.kind().to_string()),
        _ => None,
    }
}
