//! Makes the JSON Schema of a file from the type that it is read into.

use schemars::generate::SchemaSettings;
use schemars::transform::transform_subschemas;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

pub fn schema_text<T: JsonSchema>() -> String {
    // Editors know draft 7 best.
    let mut settings = SchemaSettings::draft07();
    settings.inline_subschemas = true;
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    widen(&mut schema);
    serde_json::to_string_pretty(&schema).unwrap() + "\n"
}

/// Admits the other spellings that the type of each field takes.
fn widen(schema: &mut Schema) {
    transform_subschemas(&mut widen, schema);
    schema.remove("default");
    schema.remove("format");
    let mut types = match schema.get("type") {
        Some(Value::Array(types)) => types.clone(),
        Some(one) => vec![one.clone()],
        None => return,
    };
    let mut others = Vec::new();
    match types[0].as_str().unwrap() {
        "string" => {
            others = vec!["number", "boolean"];
            widen_choices(schema);
        }
        "integer" => {
            others = vec!["string"];
            schema.insert("pattern".to_owned(), json!(r"^\+?[0-9]+$"));
        }
        "boolean" => {
            // An editor that reads YAML 1.2 takes these for text.
            others = vec!["string"];
            let words = "^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$";
            schema.insert("pattern".to_owned(), json!(words));
        }
        "object" if schema.get("required").is_none() => others = vec!["null"],
        "array" => return widen_list(schema),
        _ => {}
    }
    for other in others {
        if !types.contains(&json!(other)) {
            types.push(json!(other));
        }
    }
    schema.insert("type".to_owned(), json!(types));
}

/// A validator sees a plain `1` as a number, and in YAML 1.1 it sees `off` as false.
fn widen_choices(schema: &mut Schema) {
    let Some(Value::Array(choices)) = schema.get_mut("enum") else { return };
    if choices.contains(&json!("1")) {
        choices.push(json!(1));
    }
    if choices.contains(&json!("off")) {
        choices.push(json!(false));
    }
}

/// One value counts as a list of one, and null as none.
fn widen_list(schema: &mut Schema) {
    schema.remove("type");
    let item = schema.remove("items").unwrap();
    let forms = match schema.remove("minItems") {
        Some(least) => json!([{"type": "array", "items": item, "minItems": least}, item]),
        None => json!([{"type": ["array", "null"], "items": item}, item]),
    };
    schema.insert("anyOf".to_owned(), forms);
}
