//! The steps that `reclint set`, `rm` and `hoist` stand for.

use super::placement::KeyPlacement;
use super::{Action, hoist, keys, remove};
use crate::base::data::Value;
use crate::base::error::{Error, Result};
use crate::config;
use crate::rules::{Hoist, Put, Rule};
use crate::syntax::yaml::emit::Literal;

pub fn set(key: &str, value: &str) -> Result<Rule> {
    refuse_escaped_colon(key)?;
    let step = Put {
        key: keys::edited(key).map_err(Error::Refused)?,
        value: yaml_argument(value)?.into(),
        placement: KeyPlacement::default(),
    };
    Ok(Rule::of("set", format!("{key} gets a value"), Action::Put(step)))
}

pub fn rm(key: &str, item: Option<&str>, from: Option<&str>) -> Result<Rule> {
    refuse_escaped_colon(key)?;
    let item = item.map(yaml_argument).transpose()?.map(|literal| literal.value);
    let from = from.map(yaml_argument).transpose()?.map(|literal| literal.value);
    let action = remove::removal(key, item, from).map_err(Error::Refused)?;
    Ok(Rule::of("rm", format!("{key} is removed"), action))
}

pub fn hoist(key: &str, class: &str, value: Option<&str>) -> Result<Rule> {
    refuse_escaped_colon(key)?;
    let step = Hoist {
        pattern: hoist::one_key(key).map_err(Error::Refused)?,
        class: hoist::one_class(class).map_err(Error::Refused)?,
        value: value.map(yaml_argument).transpose()?,
        placement: KeyPlacement::default(),
    };
    Ok(Rule::of("hoist", format!("{key} is defined once, in {class}"), Action::Hoist(step)))
}

/// `get` takes `a\:b` as one name. In a step it is two, and would make a key `a\`.
fn refuse_escaped_colon(key: &str) -> Result<()> {
    if key.contains("\\:") && !key.contains("[\"") {
        let message = format!("in `{key}`, write a name with a colon as `[\"a:b\"]`");
        return Err(Error::Refused(message));
    }
    Ok(())
}

/// No message quotes the text, which may be a secret.
fn yaml_argument(text: &str) -> Result<Literal> {
    let refuse = |reason: &str| {
        Error::Refused(format!(
            "the value {reason}; to give text, quote it twice, as in \"'a: b'\""
        ))
    };
    let Ok((literal, is_whole)) = config::read("the value", text, |value| {
        Ok((value.literal(), value.source().trim() == text.trim()))
    }) else {
        return Err(refuse("is not YAML"));
    };
    // An empty shell variable, or a `#` in a password, would otherwise lose a value in silence.
    if text.trim().is_empty() {
        return Err(refuse("is empty, and neither `null` nor text"));
    }
    if !is_whole && matches!(literal.value, Value::Scalar(_)) {
        return Err(refuse("has a part that YAML passes over, such as a comment"));
    }
    Ok(literal)
}
