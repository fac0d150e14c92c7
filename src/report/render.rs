//! The output of `render`.

use super::escape;
use crate::base::data::{Name, Value};
use crate::model::DocKind;
use crate::resolve::{Hierarchy, View};
use crate::syntax::yaml::emit::{JSON, YAML};

pub fn failure(kind: &str, message: &str) -> Value {
    Value::map([("error", Value::text(kind)), ("message", Value::text(message))])
}

/// A node file is judged as reclass judges it. Other views keep their open references.
pub fn view(hierarchy: &Hierarchy, view: &View) -> Value {
    let (model, resolved) = (&hierarchy.model, hierarchy.resolve(view));
    let fault = match view.kind {
        DocKind::Node if !resolved.faults.is_empty() => hierarchy.verdict(view),
        _ => resolved.faults.iter().find(|fault| hierarchy.is_certain(view, fault)).cloned(),
    };
    if let Some(fault) = fault {
        return failure(
            fault.kind(),
            &format!("{}: {}", model.locate_in(fault.place), fault.message()),
        );
    }
    let list = |names: Vec<Name>| {
        Value::List(names.iter().map(|name| Value::text(name.as_str())).collect())
    };
    Value::map([
        ("classes", list(view.classes(model))),
        ("applications", list(view.applications(model))),
        ("environment", view.environment(model)),
        ("parameters", resolved.parameters),
    ])
}

/// One entry of the output, without the marks around and between entries.
pub fn entry(name: Name, value: Value, json: bool) -> String {
    match json {
        true => escape::json(&format!(
            "  {}: {}",
            JSON.key(name, true),
            JSON.spread(&value, "  ", "  ")
        ))
        .trim_end()
        .to_owned(),
        false => YAML.block(&Value::Map(vec![(name, value)]), 0),
    }
}
