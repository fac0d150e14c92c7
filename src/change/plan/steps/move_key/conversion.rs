//! What `map` and `wrap` make of a value on its way to the new key.

use crate::base::data::Value;
use crate::rules::Move;
use crate::syntax::yaml::emit::Literal;

/// What `map` gives for a value, if it lists it.
pub fn mapped<'s>(step: &'s Move, old: &Value) -> Option<&'s Literal> {
    let spelled = old.scalar()?.to_string();
    let listed = step.map.iter().find(|listed| listed.old.as_str() == spelled)?;
    Some(&listed.new)
}

/// A mapped value is not wrapped, and neither is a list.
pub fn convert(step: &Move, old: Literal) -> Literal {
    match mapped(step, &old.value) {
        Some(new) => new.clone(),
        None if step.wrap && old.value.scalar().is_some() => old.in_list(),
        None => old,
    }
}
