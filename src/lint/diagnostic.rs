//! Findings, as plain data.

use std::fmt;

use crate::base::data::Name;
use crate::base::key::Key;
pub use crate::base::severity::Severity;
use crate::base::span::{FileId, Place};
use crate::change::{Change, Operation};
use crate::resolve::View;

#[derive(Clone)]
pub struct Diagnostic {
    /// The id of a lint or a rule.
    pub rule: Name,
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    /// The key that it is about, if that alone tells it from others of its rule. Findings of other
    /// lints and of other revisions are matched by it.
    pub key: Option<Key>,
    /// What that key is probably a slip for.
    pub meant_key: Option<Key>,
    pub related: Vec<RelatedPlace>,
    pub help: Option<Help>,
    pub remedy: Remedy,
    /// The nodes that it concerns.
    pub nodes: Vec<Name>,
    pub cause: Option<SharedCause>,
    /// The places of the findings that were joined to this one.
    pub other_places: Vec<Place>,
    /// It is worth reporting only if the revision of `--since` does not have it.
    pub only_if_new: bool,
    /// It is about what its nodes get, so a check of one of those reports it wherever it lies.
    pub is_about_nodes: bool,
}

/// Something that shows at each place that needs it, or includes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SharedCause {
    /// The key of the finding.
    Key {
        cluster: Option<Name>,
        /// The file with the reference, unless that is where the finding is.
        read_only_reader: Option<FileId>,
    },
    Class(Name),
    /// This class, in a model that has none of any formula.
    FormulaClass(Name),
    /// Any other fault at this place in a read-only file.
    ReadOnlyFault(Place),
}

/// Another place that a finding points to.
#[derive(Clone, Debug)]
pub struct RelatedPlace {
    pub place: Place,
    pub label: String,
}

/// What a person can do about a finding. It is displayed as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Help {
    /// The text that was probably meant, as it would be written.
    DidYouMean(String),
    Advice(String),
}

impl fmt::Display for Help {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Help::DidYouMean(meant) => write!(out, "did you mean `{meant}`?"),
            Help::Advice(advice) => out.write_str(advice),
        }
    }
}

/// Who can fix a finding.
#[derive(Clone)]
pub enum Remedy {
    Person,
    /// `reclint check --fix`
    Fix(Box<Change>),
    /// The same, but only where its lint is selected, since it takes a key out.
    Removal(Box<Change>),
    /// `reclint migrate`
    Migrate,
    /// `reclint mv`, from the key of the finding to this one. It is only a guess.
    Move(Key),
    /// The same for a misspelt name, which takes effect once it is right.
    Correction(Key),
}

impl Diagnostic {
    pub fn new(rule: &str, severity: Severity, place: Place, message: String) -> Diagnostic {
        Diagnostic {
            rule: Name::new(rule),
            severity,
            place,
            message,
            key: None,
            meant_key: None,
            related: Vec::new(),
            help: None,
            remedy: Remedy::Person,
            nodes: Vec::new(),
            cause: None,
            other_places: Vec::new(),
            only_if_new: false,
            is_about_nodes: false,
        }
    }

    pub fn fixed_by(self, operation: Operation) -> Diagnostic {
        let change = Change::fix(self.rule, self.place, self.message.clone(), operation);
        Diagnostic { remedy: Remedy::Fix(Box::new(change)), ..self }
    }

    pub fn about(self, key: Key) -> Diagnostic {
        Diagnostic { key: Some(key), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(Help::Advice(help.into())), ..self }
    }

    pub fn did_you_mean(self, meant: impl ToString) -> Diagnostic {
        Diagnostic { help: Some(Help::DidYouMean(meant.to_string())), ..self }
    }

    pub fn related(mut self, place: Place, label: impl Into<String>) -> Diagnostic {
        self.related.push(RelatedPlace { place, label: label.into() });
        self
    }
}

/// Adds a view to the nodes of a finding, if it is a node. All that one view has comes together, so
/// only the last name can be the same.
pub(super) fn note_node(nodes: &mut Vec<Name>, view: &View) {
    if view.is_node() && nodes.last() != Some(&view.name) {
        nodes.push(view.name);
    }
}
