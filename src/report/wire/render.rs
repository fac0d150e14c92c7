//! One entry of `render`, in YAML or in JSON.
//!
//! Unlike the other reports it is written by reclint's own emitter, because serde has no integers
//! of any size, no dates, and in JSON no `Infinity`. So `into_value` stands in for `Serialize`.

use schemars::JsonSchema;

use crate::base::data::{Name, Value};
use crate::base::fault::FaultKind;

/// The data of a node or a class, or why it has none.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Entry {
    Resolved {
        /// The classes that it includes, directly or not.
        #[schemars(with = "Vec<String>")]
        classes: Vec<Name>,
        /// The applications that it and its classes list.
        #[schemars(with = "Vec<String>")]
        applications: Vec<Name>,
        /// Its environment.
        #[schemars(with = "serde_json::Value")]
        environment: Value,
        /// The merged parameters, without `_reclass_`. A reference that is still open stays as
        /// text.
        #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
        parameters: Value,
    },
    Failed {
        /// The id of the lint for the error that reclass would report, `crash` where it has no
        /// diagnosis of its own, or `node-not-found`.
        #[schemars(with = "String")]
        error: ErrorKind,
        /// What is wrong, and where.
        message: String,
    },
}

pub enum ErrorKind {
    NodeNotFound,
    Fault(FaultKind),
}

impl Entry {
    pub fn into_value(self) -> Value {
        match self {
            Entry::Resolved { classes, applications, environment, parameters } => Value::map([
                ("classes", Value::names(&classes)),
                ("applications", Value::names(&applications)),
                ("environment", environment),
                ("parameters", parameters),
            ]),
            Entry::Failed { error, message } => {
                let error = match error {
                    ErrorKind::NodeNotFound => "node-not-found",
                    ErrorKind::Fault(kind) => kind.render_name(),
                };
                Value::map([("error", Value::text(error)), ("message", Value::text(&message))])
            }
        }
    }
}
