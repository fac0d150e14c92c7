//! The steps that `reclint set`, `rm` and `hoist` stand for.

use super::placement::KeyPlacement;
use super::{Action, hoist, keys, remove};
use crate::base::data::{Scalar, Value};
use crate::base::error::{Error, Result};
use crate::config;
use crate::rules::{Hoist, Put, Rule};
use crate::syntax::yaml::emit::Literal;

const QUOTING: &str = "to give text, quote it twice, as in \"'a: b'\"";

pub fn set(key: &str, value: &str, has_paths: bool) -> Result<Rule> {
    refuse_escaped_colon(key)?;
    if !has_paths && ["classes/", "nodes/", "inventory/"].iter().any(|top| value.starts_with(top)) {
        return Err(refusal("looks like the PATH, which comes after it"));
    }
    let literal = yaml_argument(value)?;
    let is_respelt = is_number_in_other_spelling(&literal.value, value);
    let step = Put {
        pins: false,
        key: keys::edited(key).map_err(Error::Refused)?,
        value: literal.into(),
        placement: KeyPlacement::default(),
    };
    let mut rule = Rule::of("set", format!("{key} gets a value"), Action::Put(step));
    if is_respelt {
        rule.notice = Some(format!(
            "the value is a number that nodes get in another spelling, as `1.10` gives 1.1 \
             and `010` gives 8; {QUOTING}"
        ));
    }
    Ok(rule)
}

fn is_number_in_other_spelling(value: &Value, written: &str) -> bool {
    match value.scalar() {
        Some(number @ (Scalar::Int(_) | Scalar::Float(_))) => number.to_string() != written.trim(),
        _ => false,
    }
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

/// No message quotes the value, which may be a secret.
fn refusal(reason: &str) -> Error {
    Error::Refused(format!("the value {reason}; {QUOTING}"))
}

fn yaml_argument(text: &str) -> Result<Literal> {
    // YAML would drop the start of such a password.
    if text.trim_start().starts_with(['!', '&']) && !text.trim_start().starts_with("!!") {
        return Err(refusal("starts with what YAML takes for a tag or an anchor"));
    }
    let Ok((literal, is_whole)) = config::read("the value", text, |value| {
        Ok((value.literal(), value.source().trim() == text.trim()))
    }) else {
        return Err(refusal("is not YAML"));
    };
    // An empty shell variable, or a `#` in a password, would otherwise lose a value in silence.
    if text.trim().is_empty() {
        return Err(refusal("is empty, and neither `null` nor text"));
    }
    // YAML would join the lines of a certificate.
    let is_bare_text = literal.value.as_str().is_some() && !text.starts_with(['"', '\'', '|', '>']);
    if is_bare_text && text.trim().contains('\n') {
        return Ok(Value::text(text).into());
    }
    if !is_whole && matches!(literal.value, Value::Scalar(_)) {
        return Err(refusal("has a part that YAML passes over, such as a comment"));
    }
    Ok(literal)
}
