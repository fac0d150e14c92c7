//! The step `move`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::WrittenValue;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Level, Pattern};
use crate::base::span::Problem;
use crate::config::{
    Deferred, Field, WrittenChoice, WrittenList, WrittenMap, WrittenText, present,
};
use crate::syntax::yaml::emit::Literal;

/// Moves a value or a block to another key, merging into what is there.
///
/// ```yaml
/// - move: ntp:server
///   to: ntp:servers
///   wrap: list
/// # Before: ntp: {server: pool}
/// # After:  ntp: {servers: [pool]}
/// ```
#[derive(Clone)]
pub struct Move {
    pub from: Pattern,
    pub to: Pattern,
    pub map: Vec<MappedValue>,
    pub wrap: bool,
    pub infer: Option<Infer>,
    /// The flag that each value turns into.
    pub spread: Option<Name>,
    /// The values that `spread` is a choice between, besides those that the model has.
    pub values: Vec<Name>,
    /// The old key stays, and so do the references to it. That is the step `copy`.
    pub keeps_old: bool,
    /// The new key must not have a value of its own in any view that has the old one.
    pub exclusive: bool,
    /// The old key below the aliases of a Commodore component, if the new one is outside that
    /// component, where they cannot follow.
    pub stranded_aliases: Option<Pattern>,
}

/// An old value, and what it becomes.
#[derive(Clone)]
pub struct MappedValue {
    /// In Python's spelling.
    pub old: Name,
    pub new: Literal,
}

/// A block beside the old key, and the old value that it implies.
#[derive(Clone)]
pub struct ImpliedValue {
    pub child: Name,
    pub value: Value,
}

#[derive(Clone)]
pub struct Infer {
    pub from_child: Vec<ImpliedValue>,
    /// A key in such a block that shows a later schema.
    pub unless: Option<Name>,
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
            keeps_old: false,
            exclusive: false,
            stranded_aliases: None,
        }
    }

    /// Where it takes a key that `from` matches.
    pub fn new_key(&self, key: &Key) -> Option<Key> {
        self.to.fill(&self.from.captures(key)?, key)
    }

    /// Whether values change on the way, so that references cannot follow.
    pub fn converts(&self) -> bool {
        self.wrap || self.spread.is_some() || !self.map.is_empty()
    }
}

/// Moves a value or a block to another key, merging into what is there.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenMove {
    /// The old key.
    #[serde(rename = "move")]
    from: WrittenText,
    /// The new key. `$1`, `$2`, … stand for what the wildcards of the old one matched.
    to: WrittenText,
    /// Old values, and what each becomes. A mapped value is not wrapped.
    #[serde(rename = "map", default)]
    _map: WrittenMap<WrittenValue>,
    /// Puts each value into a list.
    #[serde(default, deserialize_with = "present")]
    wrap: Option<WrittenChoice<Wrapper>>,
    /// Where neither key is in sight, takes the old value from the only block beside it.
    #[serde(default, deserialize_with = "present")]
    infer: Option<Deferred<WrittenInfer>>,
    /// Turns each value x into a block x, in which this flag is true.
    spread: Option<WrittenText>,
    /// With `spread`: the whole choice of values, for a half-migrated model.
    #[serde(default, deserialize_with = "present")]
    values: Option<WrittenList<WrittenText>>,
}

impl WrittenMove {
    pub(super) fn check(self, step: Field<'_>) -> Result<Move, Problem> {
        let from = step.field("move").blame(keys::edited(&self.from))?;
        let to = step.field("to").blame(destination(&from, &self.to))?;
        let mut action = Move::plain(from, to);

        action.map = mapped_values(step.field("map"))?;
        action.wrap = self.wrap.is_some();
        action.spread = self.spread.as_deref().map(Name::new);
        if let Some(values) = &self.values {
            action.values = values.items.iter().map(|value| Name::new(value)).collect();
        }
        if self.infer.is_some() {
            step.field("move").blame(keys::check_ends_in_name(&action.from))?;
            action.infer = Some(Infer::read(step.field("infer"))?);
        }

        self.check_spread(step)?;
        Ok(action)
    }

    fn check_spread(&self, step: Field<'_>) -> Result<(), Problem> {
        if self.spread.is_some() {
            if self.wrap.is_some() {
                return Err(step.field("wrap").problem("`wrap` does not go with `spread`"));
            }
            if self.infer.is_some() {
                return Err(step.field("infer").problem("`infer` does not go with `spread`"));
            }
        } else if self.values.is_some() {
            let message = "in a move, `values` goes only with `spread`";
            return Err(step.field("values").problem(message));
        }
        Ok(())
    }
}

pub(super) fn mapped_values(map: Field<'_>) -> Result<Vec<MappedValue>, Problem> {
    let mut values = Vec::new();
    for entry in map.entries()? {
        let old = Name::new(entry.key.as_str());
        values.push(MappedValue { old, new: map.value_of(entry).literal() });
    }
    Ok(values)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Wrapper {
    List,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct WrittenInfer {
    /// Blocks beside the old key, and the old value that each implies.
    #[serde(rename = "from-child")]
    _from_child: WrittenMap<WrittenValue>,
    /// Nothing is inferred where one of the blocks has this key.
    unless: Option<WrittenText>,
}

impl Infer {
    fn read(infer: Field<'_>) -> Result<Infer, Problem> {
        let written: WrittenInfer = infer.read()?;
        let children = infer.field("from-child");
        let mut from_child = Vec::new();
        for entry in children.entries()? {
            let child = Name::new(entry.key.as_str());
            from_child
                .push(ImpliedValue { child, value: children.value_of(entry).literal().value });
        }
        Ok(Infer { from_child, unless: written.unless.as_deref().map(Name::new) })
    }
}

/// Where a `move` from `from` goes.
pub fn destination(from: &Pattern, text: &str) -> Result<Pattern, String> {
    let to = keys::filled(text, from.wildcards())?;
    keys::check_is_parameter(&to)?;
    if from.placeholders().next().is_some() {
        return Err(format!("`$1` belongs in the new key, not in `{from}`"));
    }
    if to.wildcards() > 0 {
        return Err(format!(
            "`{text}` cannot hold a wildcard; write `$1` for what the first wildcard matched"
        ));
    }
    if to.levels == from.levels {
        return Err("the old and the new key are the same".to_owned());
    }
    let moves_an_item = matches!(from.levels.last(), Some(Level::Select(..)));
    if moves_an_item || enters_another_item(from, &to) {
        let message = "a move can change keys inside a list item, but cannot move an item or enter another one";
        return Err(message.to_owned());
    }
    Ok(to)
}

fn enters_another_item(from: &Pattern, to: &Pattern) -> bool {
    for (depth, level) in to.levels.iter().enumerate() {
        if matches!(level, Level::Select(..)) && from.levels.get(depth) != Some(level) {
            return true;
        }
    }
    false
}
