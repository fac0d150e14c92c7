//! The parameters that a node gets before its includes, and that no class has.

use crate::base::data::{Name, Value};
use crate::base::key::Segment;
use crate::model::{GeneratedTarget, Model};
use crate::resolve::View;

/// `None` if the settings ask for none.
pub(super) fn parameters(model: &Model, view: &View) -> Option<Value> {
    let reclass = model.reclass();
    let mut parameters = Vec::new();
    if reclass.automatic_parameters {
        let own =
            [("name", spellings_of_name(model, view)), ("environment", view.environment(model))];
        parameters.push((Name::new("_reclass_"), Value::map(own)));
    }
    if let Some(name) = reclass.scalar_parameters {
        let own = model[view.root].written(&[Segment::Name(name)]);
        parameters.push((name, own.map_or(Value::Map(Vec::new()), |node| node.to_value())));
    }
    if let Some(target) = generated_target(model, view) {
        parameters.extend_from_slice(target.parameters.entries());
    }
    if parameters.is_empty() { None } else { Some(Value::Map(parameters)) }
}

fn generated_target<'a>(model: &'a Model, view: &View) -> Option<&'a GeneratedTarget> {
    model.derived_node(view.root)?.target.as_ref()
}

/// A node's path from the folder of nodes, without the extension.
pub(super) fn stem_among_nodes<'a>(model: &'a Model, view: &View) -> Option<&'a str> {
    let path = model.path_among_nodes(model.file_of(view.root))?;
    Some(path.as_str().rsplit_once('.')?.0)
}

/// `_reclass_:name`
fn spellings_of_name(model: &Model, view: &View) -> Value {
    let name = generated_target(model, view).map_or(view.name, |target| target.name).as_str();
    let parts = parts_of_name(model, view, name);
    let short = if model.dialect().short_name_is_last_part { parts.last() } else { parts.first() };
    let full = ("full", Value::text(name));
    let short = ("short", Value::text(short.unwrap_or(&name)));
    if !model.dialect().name_has_path_and_parts {
        return Value::map([full, short]);
    }
    let path = ("path", Value::text(&parts.join("/")));
    let parts = ("parts", Value::List(parts.into_iter().map(Value::text).collect()));
    Value::map([full, short, path, parts])
}

fn parts_of_name<'a>(model: &'a Model, view: &View, name: &'a str) -> Vec<&'a str> {
    let reclass = model.reclass();
    if reclass.name_parts_are_dotted {
        return name.split('.').collect();
    }
    match stem_among_nodes(model, view) {
        Some(stem) if reclass.compose_node_name && !stem.starts_with('_') => {
            stem.split('/').collect()
        }
        _ => vec![name],
    }
}
