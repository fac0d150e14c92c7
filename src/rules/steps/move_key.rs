//! The step `move`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::WrittenValue;
use crate::base::data::{Name, Value};
use crate::base::key::{Level, Pattern};
use crate::base::span::Problem;
use crate::config::{Field, Spanned, WrittenMap, present};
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
    /// The new key must not have a value of its own in any view that has the old one.
    pub exclusive: bool,
}

/// An old value, and what it becomes.
pub struct MappedValue {
    /// In Python's spelling.
    pub old: Name,
    pub new: Literal,
}

/// A block beside the old key, and the old value that it implies.
pub struct ImpliedValue {
    pub child: Name,
    pub value: Value,
}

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
            exclusive: false,
        }
    }

    /// Whether values change on the way, so that references cannot follow.
    pub fn converts(&self) -> bool {
        self.wrap || self.spread.is_some() || !self.map.is_empty()
    }

    pub fn mapped(&self, value: &Value) -> Option<&Literal> {
        let spelled = value.scalar()?.to_string();
        self.map.iter().find(|mapped| mapped.old.as_str() == spelled).map(|mapped| &mapped.new)
    }
}

/// Moves a value or a block to another key, merging into what is there.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenMove {
    /// The old key.
    #[serde(rename = "move")]
    from: Spanned<String>,
    /// The new key. `$1`, `$2`, … stand for what the wildcards of the old one matched.
    to: Spanned<String>,
    /// Old values, and what each becomes. A mapped value is not wrapped.
    #[serde(default)]
    map: WrittenMap<WrittenValue>,
    /// Puts each value into a list.
    #[serde(default, deserialize_with = "present")]
    wrap: Option<Spanned<Wrapper>>,
    /// Where neither key is in sight, takes the old value from the only block beside it.
    #[serde(default, deserialize_with = "present")]
    infer: Option<Spanned<WrittenInfer>>,
    /// Turns each value x into a block x, in which this flag is true.
    spread: Option<String>,
    /// With `spread`: the whole choice of values, for a half-migrated model.
    #[serde(default, deserialize_with = "present")]
    values: Option<Spanned<Vec<String>>>,
}

impl WrittenMove {
    pub(super) fn check(self, step: Field<'_>) -> Result<Move, Problem> {
        let from = keys::matched(&self.from)?;
        let to = self.to.parse(|text| destination(&from, text))?;
        let mut action = Move::plain(from, to);
        for entry in &self.map.entries {
            let old = Name::new(&entry.key.value);
            action.map.push(MappedValue { old, new: entry.value.literal(step)? });
        }
        action.wrap = self.wrap.is_some();
        action.spread = self.spread.as_deref().map(Name::new);
        if let Some(values) = &self.values {
            action.values = values.value.iter().map(|value| Name::new(value)).collect();
        }
        if let Some(infer) = &self.infer {
            keys::check_ends_in_name(&action.from, &self.from)?;
            action.infer = Some(infer.value.check(step)?);
        }
        self.check_spread()?;
        Ok(action)
    }

    fn check_spread(&self) -> Result<(), Problem> {
        if self.spread.is_some() {
            if let Some(wrap) = &self.wrap {
                return Err(wrap.problem("`wrap` does not go with `spread`"));
            }
            if let Some(infer) = &self.infer {
                return Err(infer.problem("`infer` does not go with `spread`"));
            }
        } else if let Some(values) = &self.values {
            return Err(values.problem("in a move, `values` goes only with `spread`"));
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Wrapper {
    List,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct WrittenInfer {
    /// Blocks beside the old key, and the old value that each implies.
    from_child: WrittenMap<WrittenValue>,
    /// Nothing is inferred where one of the blocks has this key.
    unless: Option<String>,
}

impl WrittenInfer {
    fn check(&self, step: Field<'_>) -> Result<Infer, Problem> {
        let mut from_child = Vec::new();
        for entry in &self.from_child.entries {
            let child = Name::new(&entry.key.value);
            from_child.push(ImpliedValue { child, value: entry.value.value(step)? });
        }
        Ok(Infer { from_child, unless: self.unless.as_deref().map(Name::new) })
    }
}

/// Where a `move` from `from` goes.
pub fn destination(from: &Pattern, text: &str) -> Result<Pattern, String> {
    let to = keys::filled(text, from.wildcards())?;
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
