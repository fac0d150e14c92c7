//! `schema` and `same-as`: judge what each view gets, and report it where that value is written.

use foldhash::HashMap;
use jsonschema::error::ValidationErrorKind as ErrorKind;
use jsonschema::{ValidationError, Validator};
use rayon::prelude::*;

use super::objection::{Objection, is_known};
use super::violations::{Violation, Violations};
use super::{PolicyCheck, judged};
use crate::analysis::origin::{EditableOrigin, OriginFinder, Setter};
use crate::analysis::quotation;
use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::DocSpan;
use crate::resolve::{MatchedValue, View};
use crate::rules::ValueSchema;

/// What is wrong with one key of a view.
struct WrongValue {
    key: Key,
    setter: Setter,
    /// It follows "`key`: ".
    complaint: String,
}

pub fn check_same(check: PolicyCheck<'_>, other: &Key, violations: &mut Violations) {
    check_values(check, violations, |view, MatchedValue { key, value }| {
        let Some(wanted) = check.hierarchy.value(view, other) else { return Vec::new() };
        let is_unset = *value == Value::NULL;
        if is_unset || value.resembles(&wanted) || value.holds_open() || wanted.holds_open() {
            return Vec::new();
        }
        let complaint =
            format!("{} is not the value of `{other}`", quotation::code(key, Some(value)));
        vec![WrongValue { key: key.clone(), setter: Setter::Last, complaint }]
    });
}

pub fn check_schema(check: PolicyCheck<'_>, schema: &ValueSchema, violations: &mut Violations) {
    check_values(check, violations, |view, matched| match schema.validator() {
        Ok(validator) => against_schema(validator, view, matched),
        Err(complaint) => {
            vec![WrongValue { key: matched.key.clone(), setter: Setter::First, complaint }]
        }
    });
}

fn check_values(
    check: PolicyCheck<'_>,
    violations: &mut Violations,
    judge: impl Fn(&View, &MatchedValue) -> Vec<WrongValue> + Sync,
) {
    let PolicyCheck { hierarchy, step, policy } = check;
    let of_view = |view: &&View| {
        let mut origins = None;
        let mut found: Vec<(EditableOrigin, WrongValue)> = Vec::new();
        for matched in hierarchy.matched_values(view, &policy.key) {
            let captures = policy.key.captures(&matched.key).unwrap_or_default();
            if !step.when.hold_in(hierarchy, view, &captures) {
                continue;
            }
            for wrong in judge(view, &matched) {
                let origins = origins.get_or_insert_with(|| OriginFinder::new(hierarchy, view));
                found.push((origins.editable(&wrong.key, wrong.setter), wrong));
            }
        }
        found
    };
    let views = judged::views(check);
    let found: Vec<_> = views.par_iter().map(of_view).collect();

    // One line may reach several keys, and several positions in a list. The first names it.
    let mut names: HashMap<(DocSpan, String), String> = HashMap::default();
    for (view, wrong_values) in views.into_iter().zip(found) {
        for (origin, WrongValue { key, complaint, .. }) in wrong_values {
            let identity = (origin.read_only.unwrap_or(origin.place), quotation::plain(&complaint));
            let message = names.entry(identity).or_insert_with(|| format!("`{key}`: {complaint}"));
            let objection = Objection::Stated(message.clone());
            violations.add(view, Violation::at_origin(&hierarchy.model, &origin, objection));
        }
    }
}

fn against_schema(validator: &Validator, view: &View, matched: &MatchedValue) -> Vec<WrongValue> {
    let is_whole = view.is_whole() || view.is_standalone();
    let mut found = Vec::new();
    for error in validator.iter_errors(&matched.value.to_json()) {
        let Some(MatchedValue { key, value }) = offender(matched, &error) else { continue };
        // No later layer adds to the item of a list.
        let may_grow = !is_whole && !key.enters_list() && value.scalar().is_none();
        if !is_certain(error.kind(), &value, may_grow) {
            continue;
        }
        if let ErrorKind::AdditionalProperties { unexpected }
        | ErrorKind::UnevaluatedProperties { unexpected } = error.kind()
        {
            for name in unexpected {
                let key = key.join(&[Segment::name(name)]);
                found.push(WrongValue {
                    key,
                    setter: Setter::First,
                    complaint: "the schema has no such key".to_owned(),
                });
            }
            continue;
        }
        let (setter, shown) = match &value {
            Value::Scalar(_) => (Setter::Last, quotation::code(&key, Some(&value))),
            Value::List(_) => (Setter::Last, "the list".to_owned()),
            Value::Map(_) => (Setter::First, "the map".to_owned()),
        };
        let complaint = match error.kind() {
            ErrorKind::Enum { options } => format!("{shown} is not one of {options}"),
            _ => error.masked_with(shown).to_string(),
        };
        found.push(WrongValue { key, setter, complaint });
    }
    found
}

/// The part of a value that an error is about.
fn offender(matched: &MatchedValue, error: &ValidationError<'_>) -> Option<MatchedValue> {
    let mut key = matched.key.clone();
    let mut value = &matched.value;
    for level in error.instance_path() {
        let level = level.to_string();
        let segment = match value {
            Value::List(_) => Segment::Index(level.parse().ok()?),
            _ => Segment::name(&level),
        };
        value = value.get(&[segment])?;
        key.push(segment);
    }
    Some(MatchedValue { key, value: value.clone() })
}

/// Whether an error stands whatever open references turn out to be, and whatever is out of sight.
fn is_certain(kind: &ErrorKind, value: &Value, may_grow: bool) -> bool {
    match kind {
        _ if !is_known(value) => false,
        ErrorKind::Type { .. }
        | ErrorKind::AdditionalProperties { .. }
        | ErrorKind::MaxItems { .. }
        | ErrorKind::MaxProperties { .. }
        | ErrorKind::PropertyNames { .. }
        | ErrorKind::FalseSchema => true,
        ErrorKind::Required { .. }
        | ErrorKind::MinItems { .. }
        | ErrorKind::MinProperties { .. } => !may_grow,
        _ => !may_grow && !value.holds_open(),
    }
}
