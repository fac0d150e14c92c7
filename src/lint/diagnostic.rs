//! Findings, as plain data.

use crate::base::data::Name;
pub use crate::base::severity::Severity;
use crate::base::span::{Place, Span};

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: Name,
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    /// What the finding is about, without line numbers, so that it is recognised in another revision.
    pub subject: String,
    pub related: Vec<(Place, String)>,
    pub help: Option<String>,
    pub remedy: Remedy,
    pub nodes: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    Person,
    /// `reclint check --fix`
    Fix(Fix),
    /// `reclint migrate`
    Migrate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fix {
    /// Removes the entry whose key is written here.
    DropCopy(Span),
    /// Removes this item of `classes`.
    DropInclude(usize),
}

impl Diagnostic {
    pub fn new(rule: &str, severity: Severity, place: Place, message: String) -> Diagnostic {
        Diagnostic {
            rule: Name::new(rule),
            severity,
            place,
            subject: message.clone(),
            message,
            related: Vec::new(),
            help: None,
            remedy: Remedy::Person,
            nodes: Vec::new(),
        }
    }

    pub fn about(self, subject: impl ToString) -> Diagnostic {
        Diagnostic { subject: subject.to_string(), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    pub fn related(mut self, place: Place, label: impl Into<String>) -> Diagnostic {
        self.related.push((place, label.into()));
        self
    }
}
