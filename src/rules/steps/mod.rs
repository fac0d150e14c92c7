//! The steps of a rule. Each has a file with its meaning, its written form and its checks.

pub mod add;
pub mod add_include;
pub mod append;
pub mod application;
pub mod command_line;
mod copy;
pub mod each;
pub mod footprint;
pub mod hoist;
mod keys;
pub mod move_class;
pub mod move_key;
pub mod placement;
pub mod policy;
pub mod put;
pub mod remove;
pub mod remove_include;
pub mod replace;
pub mod replace_include;
pub mod schema;
mod scope;
pub mod set;
mod unique;
pub mod value;
mod verb;

use std::borrow::Cow;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use self::each::Each;
use self::placement::{PLACEMENT_FIELDS, WrittenPlacement};
use self::scope::{SCOPE_FIELDS, WrittenScope};
use super::{
    Add, AddInclude, Append, ApplicationEdit, Hoist, Move, MoveClass, Policy, Put, Remove,
    RemoveInclude, RemoveItem, Replace, ReplaceInclude, RuleSource, Set,
};
use crate::analysis::conditions::Conditions;
use crate::base::key::Pattern;
use crate::base::span::{DocId, Problem};
use crate::config::{Field, Globs, variant_names};
use crate::model::Model;

#[derive(Clone)]
pub struct Step {
    pub action: Action,
    pub paths: Globs,
    pub except: Globs,
    pub when: Conditions,
    /// By `effects: accept`, or by `--accept-changes`.
    pub accepts_effects: bool,
    /// The steps that `fit_to` makes of one share this.
    pub each: Option<Arc<Each>>,
}

#[derive(Clone)]
pub enum Action {
    Move(Box<Move>),
    Copy(Box<Move>),
    Remove(Remove),
    RemoveItem(RemoveItem),
    Set(Set),
    Put(Put),
    Add(Add),
    Append(Append),
    Application(ApplicationEdit),
    Hoist(Hoist),
    Replace(Replace),
    ReplaceInclude(ReplaceInclude),
    AddInclude(AddInclude),
    RemoveInclude(RemoveInclude),
    MoveClass(MoveClass),
    Policy(Policy),
}

/// An action as it is written. The name of each variant is its verb.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(untagged)]
enum WrittenAction {
    Move(Box<move_key::WrittenMove>),
    Copy(copy::WrittenCopy),
    Remove(remove::WrittenRemove),
    Set(set::WrittenSet),
    Put(put::WrittenPut),
    Add(add::WrittenAdd),
    Append(append::WrittenAppend),
    Hoist(hoist::WrittenHoist),
    Replace(replace::WrittenReplace),
    ReplaceInclude(replace_include::WrittenReplaceInclude),
    AddInclude(add_include::WrittenAddInclude),
    RemoveInclude(remove_include::WrittenRemoveInclude),
    MoveClass(move_class::WrittenMoveClass),
    Forbid(policy::WrittenForbid),
    Require(policy::WrittenRequire),
    Allow(policy::WrittenAllow),
    Unique(unique::WrittenUnique),
    Schema(schema::WrittenSchema),
}

impl WrittenAction {
    fn check(self, step: Field<'_>, source: &RuleSource<'_>) -> Result<Action, Problem> {
        Ok(match self {
            Self::Move(written) => Action::Move(Box::new(written.check(step)?)),
            Self::Copy(written) => Action::Copy(Box::new(written.check(step)?)),
            Self::Remove(written) => written.check(step)?,
            Self::Set(written) => Action::Set(written.check(step)?),
            Self::Put(written) => Action::Put(written.check(step)?),
            Self::Add(written) => Action::Add(written.check(step)?),
            Self::Append(written) => written.check(step)?,
            Self::Hoist(written) => Action::Hoist(written.check(step)?),
            Self::Replace(written) => Action::Replace(written.check(step)?),
            Self::ReplaceInclude(written) => Action::ReplaceInclude(written.check(step)?),
            Self::AddInclude(written) => Action::AddInclude(written.check(step)?),
            Self::RemoveInclude(written) => Action::RemoveInclude(written.check(step)?),
            Self::MoveClass(written) => Action::MoveClass(written.check(step)?),
            Self::Forbid(written) => Action::Policy(written.check(step)?),
            Self::Require(written) => Action::Policy(written.check(step)?),
            Self::Allow(written) => Action::Policy(written.check(step)?),
            Self::Unique(written) => Action::Policy(written.check(step)?),
            Self::Schema(written) => Action::Policy(written.check(step, source)?),
        })
    }
}

impl Action {
    /// Whether it changes files, and does not only report.
    pub fn edits(&self) -> bool {
        !matches!(self, Action::Policy(_))
    }

    /// The key whose wildcards fill `$1`, `$2`, … in the step's `when`.
    pub fn matched_key(&self) -> Option<&Pattern> {
        match self {
            Action::Move(action) | Action::Copy(action) => Some(&action.from),
            Action::RemoveItem(action) => Some(&action.key),
            Action::Put(action) => Some(&action.key),
            Action::Append(action) => Some(&action.key),
            Action::Hoist(action) => Some(&action.pattern),
            Action::Remove(action) => Some(&action.key),
            Action::Set(action) => Some(&action.key),
            Action::Add(action) => Some(&action.key),
            Action::Replace(action) => action.within.as_ref(),
            Action::Policy(action) => Some(&action.key),
            Action::Application(_)
            | Action::ReplaceInclude(_)
            | Action::AddInclude(_)
            | Action::RemoveInclude(_)
            | Action::MoveClass(_) => None,
        }
    }
}

impl Step {
    pub(super) fn read(step: Field<'_>, source: &RuleSource<'_>) -> Result<Step, Problem> {
        let verb = verb::find(step, variant_names::<WrittenAction>())?;
        let written: WrittenAction = step.read_variant(verb, &further_fields(verb))?;
        let action = written.check(step, source)?;

        let scope: WrittenScope = step.read()?;
        let wildcards = action.matched_key().map_or(0, Pattern::wildcards);
        let mut checked = Step {
            action,
            accepts_effects: scope.effects.is_some(),
            when: scope::conditions(step.field("when"), wildcards)?,
            paths: Globs::check(&scope.paths, step.field("paths"))?,
            except: Globs::check(&scope.except, step.field("except"))?,
            each: None,
        };
        if let Some(placeholder) = &scope.each {
            checked.each = Some(Arc::new(Each::read(step, placeholder, &checked)?));
        }
        Ok(checked)
    }

    pub fn applies_everywhere(&self) -> bool {
        self.paths.is_empty() && self.except.is_empty() && self.when.sets.is_empty()
    }

    /// As `--accept-changes` does. A corrected name may then take the place of a value that the
    /// right one has.
    pub fn accept_effects(&mut self) {
        self.accepts_effects = true;
        if let Action::Move(action) = &mut self.action {
            action.exclusive = false;
        }
    }

    pub fn covers(&self, path: &str) -> bool {
        (self.paths.is_empty() || self.paths.matches(path)) && !self.except.matches(path)
    }

    /// Whether `paths` has a document's own file, and not just its folder.
    pub fn names(&self, model: &Model, doc: DocId) -> bool {
        doc.file().is_some_and(|file| self.paths.name_file(model[file].path().as_str()))
    }

    /// Whether the two have the same `paths`, `except` and `when`.
    pub fn has_scope_of(&self, other: &Step) -> bool {
        self.has_paths_of(other) && self.when == other.when
    }

    pub fn has_paths_of(&self, other: &Step) -> bool {
        self.paths == other.paths && self.except == other.except
    }

    /// For a `replace`, a text that all of its results hold.
    pub fn new_text(&self) -> Option<&str> {
        let Action::Replace(step) = &self.action else { return None };
        Some(step.fixed_result()).filter(|text| !text.is_empty())
    }

    /// Whether a document is writable, parses, and is within `paths` and `except`.
    pub fn may_edit(&self, model: &Model, doc: DocId) -> bool {
        let Some(id) = doc.file() else { return false };
        let file = &model[id];
        if model.snapshot().is_unmade(id) {
            return false;
        }
        file.is_writable() && self.covers(file.path().as_str()) && !model[doc].broken
    }
}

/// The steps that take the fields of a `KeyPlacement`.
const PLACING_VERBS: [&str; 3] = ["add", "put", "hoist"];

/// What a step may have besides the fields of its action.
fn further_fields(verb: &str) -> Vec<&'static str> {
    let mut fields = SCOPE_FIELDS.to_vec();
    if verb == "schema" {
        fields.extend(schema::KEYWORDS);
    }
    if PLACING_VERBS.contains(&verb) {
        fields.extend(PLACEMENT_FIELDS);
    }
    fields
}

/// One map that holds both a `WrittenAction` and a `WrittenScope`.
pub(super) struct WrittenStep;

impl JsonSchema for WrittenStep {
    fn schema_name() -> Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut actions = WrittenAction::json_schema(generator).remove("anyOf").unwrap_or_default();
        let placement = WrittenPlacement::json_schema(generator).to_value();
        // An action refuses the fields that it does not list, so it must list those of the scope.
        for action in actions.as_array_mut().into_iter().flatten() {
            let properties = &mut action["properties"];
            let mut verbs = variant_names::<WrittenAction>().iter();
            let Some(verb) = verbs.find(|verb| properties.get(verb).is_some()) else { continue };
            for name in further_fields(verb) {
                let described = placement["properties"].get(name).cloned();
                properties[name] = described.unwrap_or(true.into());
            }
        }
        let mut schema = WrittenScope::json_schema(generator);
        schema.insert("anyOf".to_owned(), actions);
        schema
    }
}
