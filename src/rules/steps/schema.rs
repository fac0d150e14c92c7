//! The step `schema`.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use jsonschema::Validator;
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::policy::{Demand, Policy};
use crate::base::error::Error;
use crate::base::span::{BOM, Problem};
use crate::config::{self, Deferred, Field, WrittenText, present};
use crate::rules::{RuleOrigin, RuleSource};

/// The keywords of JSON Schema that may stand in the step itself.
pub const KEYWORDS: &[&str] = &[
    "$schema",
    "$id",
    "$ref",
    "$defs",
    "$comment",
    "definitions",
    "title",
    "description",
    "default",
    "examples",
    "type",
    "enum",
    "const",
    "format",
    "pattern",
    "minLength",
    "maxLength",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "items",
    "prefixItems",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "minContains",
    "maxContains",
    "minItems",
    "maxItems",
    "uniqueItems",
    "properties",
    "patternProperties",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "required",
    "minProperties",
    "maxProperties",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
];

/// A JSON Schema. It is compiled when first used, since most runs need no built-in one.
pub struct ValueSchema {
    json: serde_json::Value,
    validator: OnceLock<Result<Validator, String>>,
}

impl ValueSchema {
    /// It fetches nothing, so a `$ref` to another document is an error.
    pub fn validator(&self) -> Result<&Validator, String> {
        let compile = || {
            jsonschema::options()
                .should_validate_formats(true)
                .build(&self.json)
                .map_err(|error| error.to_string())
        };
        self.validator.get_or_init(compile).as_ref().map_err(String::clone)
    }
}

/// Checks what each node gets for a key against a JSON Schema. That is in `file`, or under
/// `inline`, or its keywords stand in the step itself.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenSchema {
    /// The key whose value is checked.
    schema: WrittenText,
    /// What the finding says.
    message: Option<WrittenText>,
    /// A JSON or YAML file, from the rule file or else from the model's root.
    #[serde(default, deserialize_with = "present")]
    file: Option<WrittenText>,
    /// The schema itself.
    #[serde(default, deserialize_with = "present")]
    inline: Option<Deferred<serde_json::Value>>,
}

impl WrittenSchema {
    pub(super) fn check(self, step: Field<'_>, source: &RuleSource<'_>) -> Result<Policy, Problem> {
        let key = step.field("schema").blame(keys::matched(&self.schema))?;
        let mut keywords = serde_json::Map::new();
        for entry in step.entries()?.iter().filter(|entry| KEYWORDS.contains(&entry.key.as_str())) {
            keywords.insert(entry.key.to_string(), entry.value.to_value().to_json());
        }
        let (json, place) = match (&self.file, &self.inline, keywords.is_empty()) {
            (Some(path), None, true) => {
                let json = read_file(path, source).map_err(|error| error.to_string());
                (step.field("file").blame(json)?, step.field("file"))
            }
            (None, Some(_), true) => {
                (step.field("inline").literal().value.to_json(), step.field("inline"))
            }
            (None, None, false) => (keywords.into(), step.field("schema")),
            _ => {
                let message =
                    "`schema` needs just one of `file`, `inline` and keywords such as `type`";
                return Err(step.field("schema").problem(message));
            }
        };
        let schema = ValueSchema { json, validator: OnceLock::new() };
        if source.origin != RuleOrigin::BuiltIn {
            place.blame(schema.validator().map_err(|cause| {
                format!("this is no JSON Schema that can be used offline: {cause}")
            }))?;
        }
        Ok(Policy::new(Demand::Schema(Arc::new(schema)), key, self.message))
    }
}

fn read_file(path: &str, source: &RuleSource<'_>) -> Result<serde_json::Value, Error> {
    let text = (source.read_file)(&source.origin, path)?;
    if Path::new(path).extension().is_some_and(|ending| ending == "json") {
        let json = serde_json::from_str(text.strip_prefix(BOM).unwrap_or(&text));
        return json.map_err(|error| Error::Refused(format!("{path}: {error}")));
    }
    config::read(path, &text, |file| Ok(file.literal().value.to_json()))
}
