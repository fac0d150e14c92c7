//! What a policy has against a key or a value.

use crate::analysis::quotation;
use crate::base::data::{Scalar, Value};
use crate::base::key::Key;
use crate::base::wording;
use crate::rules::Policy;
use crate::syntax::yaml::emit;
use crate::syntax::yaml::search::has_tag;

const MOST_SHOWN_VALUES: usize = 10;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    /// The key must not be set at all.
    ForbiddenKey(Key),
    /// The value is kept as a finding quotes it, since values have no order.
    WrongValue { key: Key, shown: String },
    /// A key, or a pattern that nothing matches.
    Missing(String),
    /// What a view gets is wrong, as this says.
    Stated(String),
}

impl Objection {
    /// To a definition of `key`. Its value is `None` where that is not known.
    pub fn to(policy: &Policy, key: &Key, value: Option<&Value>) -> Option<Objection> {
        let forbids = policy.forbids();
        if forbids && !limits_values(policy) {
            return Some(Objection::ForbiddenKey(key.clone()));
        }

        // A list is judged by its items, unless the policy names it as a whole.
        let value = value?;
        let judged = match value {
            Value::List(items) if !is_named(policy, value) => items.as_slice(),
            _ => std::slice::from_ref(value),
        };
        let wrong =
            judged.iter().find(|item| is_known(item) && is_named(policy, item) == forbids)?;
        Some(Objection::WrongValue { key: key.clone(), shown: quotation::code(key, Some(wrong)) })
    }

    pub fn message(&self, policy: &Policy) -> String {
        match self {
            Objection::ForbiddenKey(key) => format!("`{key}` is forbidden"),
            Objection::Stated(message) => message.clone(),
            Objection::Missing(key) => format!("`{key}` is required"),
            Objection::WrongValue { key, shown } if policy.forbids() => {
                format!("`{key}` must not be {shown}")
            }
            Objection::WrongValue { key, shown } => match &policy.pattern {
                Some(pattern) => {
                    format!("`{key}` is {shown}, which does not match `{}`", pattern.source)
                }
                None => format!("`{key}` is {shown}, which is not one of {}", choices(policy, key)),
            },
        }
    }
}

pub fn limits_values(policy: &Policy) -> bool {
    policy.values.is_some() || policy.pattern.is_some()
}

/// Whether the policy lists the value, or its pattern matches it.
fn is_named(policy: &Policy, value: &Value) -> bool {
    if policy.values.iter().flatten().any(|listed| listed.resembles(value)) {
        return true;
    }
    let Some(pattern) = &policy.pattern else { return false };
    if value.scalar().is_none() {
        return false;
    }
    match value.as_str() {
        Some(text) => pattern.regex.is_match(text),
        None => pattern.regex.is_match(&emit::YAML.inline(value)),
    }
}

/// Whether a value waits for no reference and no template tag.
pub fn is_known(value: &Value) -> bool {
    !matches!(value, Value::Scalar(Scalar::Open(_))) && !value.as_str().is_some_and(has_tag)
}

fn choices(policy: &Policy, key: &Key) -> String {
    let listed = policy.values.iter().flatten();
    let shown: Vec<String> = listed.map(|value| quotation::code(key, Some(value))).collect();
    wording::some_of(&shown, MOST_SHOWN_VALUES)
}
