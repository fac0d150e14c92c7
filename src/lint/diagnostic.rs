//! Findings, as plain data.

use crate::base::data::Name;
pub use crate::base::severity::Severity;
use crate::base::span::Place;
use crate::change::{Change, Operation};

#[derive(Clone)]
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

#[derive(Clone)]
pub enum Remedy {
    Person,
    /// `reclint check --fix`
    Fix(Box<Change>),
    /// `reclint migrate`
    Migrate,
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

    pub fn fixed_by(self, operation: Operation) -> Diagnostic {
        let change = Change::fix(self.rule, self.place, self.message.clone(), operation);
        Diagnostic { remedy: Remedy::Fix(Box::new(change)), ..self }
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
