//! A step as it is going to be written.

use super::counterparts::PLACEHOLDER;
use crate::base::data::{Scalar, Value};
use crate::base::key::Key;
use crate::syntax::yaml::emit::Literal;

/// The column of a step's fields.
const COLUMN: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepVerb {
    Move,
    MoveClass,
    Copy,
    Hoist,
    Add,
    Put,
    Set,
    Replace,
    Append,
    Remove,
    AddInclude,
    RemoveInclude,
    ReplaceInclude,
}

impl StepVerb {
    pub fn name(self) -> &'static str {
        match self {
            StepVerb::Move => "move",
            StepVerb::MoveClass => "move-class",
            StepVerb::Copy => "copy",
            StepVerb::Hoist => "hoist",
            StepVerb::Add => "add",
            StepVerb::Put => "put",
            StepVerb::Set => "set",
            StepVerb::Replace => "replace",
            StepVerb::Append => "append",
            StepVerb::Remove => "remove",
            StepVerb::AddInclude => "add-include",
            StepVerb::RemoveInclude => "remove-include",
            StepVerb::ReplaceInclude => "replace-include",
        }
    }
}

#[derive(Clone)]
pub struct StepDraft {
    pub verb: StepVerb,
    /// What follows the verb: a key, a class or a text.
    pub subject: String,
    pub fields: Vec<StepField>,
    /// Globs, which may have the placeholder.
    pub paths: Vec<String>,
    pub except: Vec<String>,
    pub accepts_effects: bool,
}

#[derive(Clone)]
pub struct StepField {
    pub name: &'static str,
    pub value: Literal,
}

impl StepDraft {
    /// A step that applies everywhere and changes no value.
    pub fn new(verb: StepVerb, subject: &str) -> StepDraft {
        let (fields, paths, except) = (Vec::new(), Vec::new(), Vec::new());
        StepDraft {
            verb,
            subject: subject.to_owned(),
            fields,
            paths,
            except,
            accepts_effects: false,
        }
    }

    pub fn of_key(verb: StepVerb, key: &Key) -> StepDraft {
        StepDraft::new(verb, &key.as_pattern_text())
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Literal>) -> StepDraft {
        self.fields.push(StepField { name, value: value.into() });
        self
    }

    pub fn with_text(self, name: &'static str, text: &str) -> StepDraft {
        self.with(name, Value::text(text))
    }

    pub fn accepting(self) -> StepDraft {
        StepDraft { accepts_effects: true, ..self }
    }

    pub fn with_flag(self, name: &'static str) -> StepDraft {
        self.with(name, Value::Scalar(Scalar::Bool(true)))
    }

    pub fn add_paths_of(&mut self, other: &StepDraft) {
        self.paths.extend_from_slice(&other.paths);
        self.paths.sort();
        self.paths.dedup();
    }

    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields.iter().find(|field| field.name == name).map(|field| &field.value.value)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.field(name)?.as_str()
    }

    pub fn is_move(&self) -> bool {
        matches!(self.verb, StepVerb::Move | StepVerb::MoveClass)
    }

    pub fn is_about_classes(&self) -> bool {
        use StepVerb::{AddInclude, MoveClass, RemoveInclude, ReplaceInclude};
        matches!(self.verb, AddInclude | RemoveInclude | ReplaceInclude | MoveClass)
    }

    /// The same with the subject and all text in the fields changed.
    pub fn with_texts(&self, change: &dyn Fn(&str) -> String) -> StepDraft {
        let mut changed = StepDraft { subject: change(&self.subject), ..self.clone() };
        for field in &mut changed.fields {
            if !["at", "wrap"].contains(&field.name) {
                field.value = field.value.with_texts(change);
            }
        }
        changed
    }

    /// The lines that say what the step does, and not where.
    pub fn body(&self) -> String {
        let mut lines = format!("- {}", line(self.verb.name(), &Value::text(&self.subject).into()));
        for field in &self.fields {
            lines += &format!("  {}", line(field.name, &field.value));
        }
        lines
    }

    /// The whole step, as an item of `steps`.
    pub fn yaml(&self) -> String {
        let mut lines = self.body();
        let has_each =
            lines.contains(PLACEHOLDER) && self.paths.iter().any(|glob| glob.contains(PLACEHOLDER));
        let name = if has_each { PLACEHOLDER } else { "*" };
        let mut add =
            |field: &str, value: Value| lines += &format!("  {}", line(field, &value.into()));
        for (field, globs) in [("paths", &self.paths), ("except", &self.except)] {
            let mut globs: Vec<Value> =
                globs.iter().map(|glob| Value::text(&glob.replace(PLACEHOLDER, name))).collect();
            match globs.len() {
                0 => {}
                1 => add(field, globs.remove(0)),
                _ => add(field, Value::List(globs)),
            }
        }
        if has_each {
            add("each", Value::text(PLACEHOLDER));
        }
        if self.accepts_effects {
            add("effects", Value::text("accept"));
        }
        lines
    }
}

fn line(name: &str, literal: &Literal) -> String {
    format!("{name}:{}\n", literal.emitter().after_key(&literal.value, COLUMN))
}
