//! The JSON that reclint prints. These types are a promise to other programs, so they are apart
//! from the core types, which may change freely. Fields are printed in the order of their
//! declaration.
//!
//! `schemas/` is generated from them, and their doc comments are its descriptions. A field may be
//! added at any time. To remove one or to change its meaning takes a new `Version`.

mod big_integers;
mod change;
pub mod check;
pub mod diff;
pub mod get;
pub mod gitlab;
pub mod migrate;
pub mod nodes;
pub mod recover;
pub mod render;
pub mod rules;
pub mod sarif;
#[cfg(test)]
mod tests;
pub mod uses;
mod value;

use big_integers::BigIntegerFormatter;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Serializer;

use super::escape;
use super::unseen::UnseenPart;

/// The version of the format. Later releases may add fields without changing it.
#[derive(Serialize, JsonSchema)]
#[schemars(extend("const" = VERSION.0))]
struct Version(u32);

const VERSION: Version = Version(1);

/// Something that the result does not cover.
#[derive(Serialize, JsonSchema)]
struct Unseen<'a> {
    /// What was out of sight. Its wording may change in any release.
    what: &'a str,
    /// How to bring it into sight.
    remedy: &'a str,
}

fn unseen<'a>(parts: impl IntoIterator<Item = &'a UnseenPart>) -> Vec<Unseen<'a>> {
    let parts = super::unseen::distinct(parts).into_iter();
    parts.map(|part| Unseen { what: &part.what, remedy: &part.remedy }).collect()
}

fn encode(report: &impl Serialize) -> String {
    let mut json = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut json, BigIntegerFormatter::default());
    report.serialize(&mut serializer).expect("the keys of all maps are strings");
    escape::json(&String::from_utf8_lossy(&json)) + "\n"
}
