//! Migrations and policies, as data.

mod catalogue;
mod classes;
mod read;
mod replace;

pub use catalogue::Catalogue;
pub use classes::{ClassPattern, Renaming};
pub use read::destination;
use regex::Regex;
pub use replace::Replace;

use crate::analysis::conditions::Conditions;
use crate::base::data::{Name, Value};
use crate::base::key::Pattern;
use crate::base::severity::Severity;
use crate::base::span::DocId;
use crate::config::Globs;
use crate::model::Model;
use crate::syntax::yaml::emit::Literal;

pub struct Rule {
    pub id: Name,
    pub summary: String,
    pub explanation: Option<String>,
    /// Printed in every report that holds its edits.
    pub notice: Option<String>,
    /// Whether it runs without being named.
    pub default: bool,
    pub severity: Severity,
    pub steps: Vec<Step>,
    pub tests: Vec<RuleTest>,
    /// Its file, or "built in".
    pub origin: String,
}

pub struct Step {
    pub action: Action,
    pub paths: Globs,
    pub except: Globs,
    pub when: Conditions,
}

pub enum Action {
    Move(Box<Move>),
    Remove(Remove),
    Set(Set),
    Add(Add),
    Replace(Replace),
    ReplaceInclude(ReplaceInclude),
    AddInclude(AddInclude),
    RemoveInclude(RemoveInclude),
    MoveClass(MoveClass),
    Policy(Policy),
}

pub struct Remove {
    pub key: Pattern,
}

pub struct Set {
    pub key: Pattern,
    pub value: Literal,
    /// Only a definition with this value is changed.
    pub from: Option<Value>,
}

pub struct Add {
    pub key: Pattern,
    pub value: Literal,
}

pub struct ReplaceInclude {
    pub renaming: Renaming,
}

pub struct AddInclude {
    pub name: String,
    pub anchor: ClassPattern,
    /// Whether it goes after the anchor, and not before it.
    pub after: bool,
}

pub struct RemoveInclude {
    pub class: ClassPattern,
}

pub struct MoveClass {
    pub renaming: Renaming,
}

pub struct Move {
    pub from: Pattern,
    pub to: Pattern,
    /// Old values in Python's spelling, and what each becomes.
    pub map: Vec<(Name, Literal)>,
    pub wrap: bool,
    pub infer: Option<Infer>,
    /// The flag that each value turns into.
    pub spread: Option<Name>,
    /// The values that `spread` is a choice between, besides those that the model has.
    pub values: Vec<Name>,
    /// The new key must not have a value of its own in any view that has the old one.
    pub exclusive: bool,
}

pub struct Infer {
    /// A block beside the old key, and the old value that it implies.
    pub from_child: Vec<(Name, Value)>,
    /// A key in such a block that shows a later schema.
    pub unless: Option<Name>,
}

pub struct Policy {
    pub demand: Demand,
    pub key: Pattern,
    pub message: Option<String>,
    pub values: Option<Vec<Value>>,
    pub pattern: Option<(String, Regex)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    Forbid,
    Require,
    Allow,
}

pub struct RuleTest {
    pub name: String,
    pub before: Vec<(String, String)>,
    /// The files that change; `None` for one that goes.
    pub after: Vec<(String, Option<String>)>,
    /// How many places are left to a person.
    pub skipped: usize,
    /// How many findings `check` has before the migration.
    pub findings: Option<usize>,
}

impl Rule {
    /// A rule of one step, for a command line.
    pub fn of(id: &str, summary: String, action: Action) -> Rule {
        Rule {
            id: Name::new(id),
            summary,
            explanation: None,
            notice: None,
            default: false,
            severity: Severity::Error,
            steps: vec![Step {
                action,
                paths: Globs::default(),
                except: Globs::default(),
                when: Conditions::default(),
            }],
            tests: Vec::new(),
            origin: String::new(),
        }
    }

    pub fn edits(&self) -> bool {
        self.steps.iter().any(|step| !matches!(step.action, Action::Policy(_)))
    }
}

impl Step {
    pub fn covers(&self, path: &str) -> bool {
        (self.paths.is_empty() || self.paths.matches(path)) && !self.except.matches(path)
    }

    pub fn may_edit(&self, model: &Model, doc: DocId) -> bool {
        doc.file().is_some_and(|file| model[file].is_writable() && self.covers(&model[file].path))
    }
}

impl Move {
    pub fn plain(from: Pattern, to: Pattern) -> Move {
        Move {
            from,
            to,
            map: Vec::new(),
            wrap: false,
            infer: None,
            spread: None,
            values: Vec::new(),
            exclusive: false,
        }
    }

    /// Whether values change on the way, so that references cannot follow.
    pub fn converts(&self) -> bool {
        self.wrap || self.spread.is_some() || !self.map.is_empty()
    }

    pub fn mapped(&self, value: &Value) -> Option<&Literal> {
        let spelled = value.scalar()?.to_string();
        self.map.iter().find(|(old, _)| old.as_str() == spelled).map(|(_, new)| new)
    }
}
