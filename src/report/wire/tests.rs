//! Generates the schemas of the reports. `tests/check_schemas.py` holds real output against them.

use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

use super::{check, diff, get, migrate, nodes, recover, render, rules, uses};
use crate::base::generated::assert_up_to_date;

fn schema<T: JsonSchema>() -> Schema {
    let mut settings = SchemaSettings::draft07().for_serialize();
    settings.inline_subschemas = true;
    settings.with_transform(RecursiveTransform(tidy)).into_generator().into_root_schema_for::<T>()
}

/// Takes out what only Rust needs: the width of an integer, and the line breaks of a comment.
fn tidy(schema: &mut Schema) {
    schema.remove("format");
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

/// The top level is a map of names, so it has no type of its own and no room for a version.
fn render_schema() -> Schema {
    let description = "The output of `reclint render`, by the names of nodes and classes. \
                       As in Python, its JSON may hold `Infinity` and `NaN`.";
    let mut schema = schema::<BTreeMap<String, render::Entry>>();
    schema.insert("title".to_owned(), "reclint render".into());
    schema.insert("description".to_owned(), description.into());
    schema
}

#[test]
fn the_schemas_are_up_to_date() {
    let schemas = [
        ("check", schema::<check::Report<'_>>()),
        ("diff", schema::<diff::Report<'_>>()),
        ("get", schema::<get::Report<'_>>()),
        ("nodes", schema::<nodes::Report<'_>>()),
        ("uses", schema::<uses::Report<'_>>()),
        ("migrate", schema::<migrate::Report<'_>>()),
        ("recover", schema::<recover::Report<'_>>()),
        ("render", render_schema()),
        ("rules", schema::<rules::Report<'_>>()),
    ];
    for (name, schema) in schemas {
        let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        assert_up_to_date(&format!("schemas/{name}.schema.json"), &text);
    }
}
