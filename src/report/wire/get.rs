//! `get --format json`

use schemars::JsonSchema;
use serde::Serialize;

use super::value::Json;
use super::{Unseen, VERSION, Version, encode, unseen};
use crate::report::nodes::names;
use crate::report::values::ValueReport;

/// The output of `reclint get --format json`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "reclint get")]
pub(super) struct Report<'a> {
    version: Version,
    /// In the order of the keys, and for each key the commonest value first.
    values: Vec<KeyValue<'a>>,
    /// The nodes that have no such key.
    unset: Vec<&'static str>,
    /// The nodes that reclass fails on. They get no value.
    failing: Vec<&'static str>,
    /// What the answer does not cover.
    unseen: Vec<Unseen<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct KeyValue<'a> {
    /// The key, as a command line or a rule names it.
    key: &'a str,
    /// Its value. A secret is hidden, so two entries of one key may look equal.
    #[schemars(with = "serde_json::Value")]
    value: Json<'a>,
    /// The nodes that get this value.
    nodes: Vec<&'static str>,
    /// The value holds a reference that nothing in sight defines, as text.
    open: bool,
}

pub fn json(report: &ValueReport) -> String {
    let mut values = Vec::new();
    for shown in &report.values {
        values.push(KeyValue {
            key: &shown.subject,
            // The nodes of one group may have the keys of a map in different orders.
            value: Json::sorted(&shown.value),
            nodes: names(&shown.nodes),
            open: shown.is_open,
        });
    }
    encode(&Report {
        version: VERSION,
        values,
        unset: names(&report.unset),
        failing: names(&report.failing),
        unseen: unseen(&report.unseen),
    })
}
