//! The format of a command case. Only `name` and `args` are required.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_yaml::Value;

use crate::{Result, yaml};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// What must hold.
    pub name: String,
    /// The text of each file, written into an empty folder.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// The steps of a rule with the id `case`. The arguments that load and choose it are added.
    pub rule: Option<Value>,
    /// A shell script that runs in the folder first, with `reclint` on its path.
    pub setup: Option<String>,
    /// A folder below it to run in.
    pub cwd: Option<String>,
    /// The arguments of reclint.
    pub args: Vec<Argument>,
    #[serde(default)]
    pub exit: Exit,
    #[serde(default)]
    pub after: After,
    /// Texts that the output holds.
    #[serde(default)]
    pub says: Vec<String>,
    /// Texts that the output does not hold.
    #[serde(default)]
    pub never_says: Vec<String>,
    /// All the findings of `--format json`, each as `rule path:line` or `rule path`.
    pub findings: Option<Vec<String>>,
    /// For each node, the values that `reclint render` gives its keys afterwards.
    /// `<unset>` means that there is no such key.
    #[serde(default)]
    pub gets: BTreeMap<String, BTreeMap<String, serde_json::Value>>,
    /// A shell script that must succeed afterwards. `$OUT` is a file with the standard output.
    pub then: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an argument must be text or a number")]
pub enum Argument {
    Text(String),
    Number(serde_yaml::Number),
}

impl Argument {
    pub fn to_text(&self) -> String {
        match self {
            Argument::Text(text) => text.clone(),
            Argument::Number(number) => number.to_string(),
        }
    }
}

/// The exit status that is right.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "`exit` must be a number or a list of numbers")]
pub enum Exit {
    Exactly(i32),
    OneOf(Vec<i32>),
}

impl Default for Exit {
    fn default() -> Exit {
        Exit::Exactly(0)
    }
}

impl Exit {
    pub fn allows(&self, code: i32) -> bool {
        match self {
            Exit::Exactly(wanted) => code == *wanted,
            Exit::OneOf(wanted) => wanted.contains(&code),
        }
    }
}

/// How the files may change.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase", expecting = "`after` must be `any` or a map of files")]
pub enum After {
    /// Every change is allowed.
    Any,
    /// The new text of each file that changes, or null for one that goes. No other file may change.
    #[serde(untagged)]
    Files(BTreeMap<String, Option<String>>),
}

impl Default for After {
    fn default() -> After {
        After::Files(BTreeMap::new())
    }
}

pub fn parse(text: &str) -> Result<Vec<Case>> {
    let Value::Sequence(entries) = yaml::parse(text)? else {
        return Err("the file must be a list of cases".into());
    };
    let mut cases = Vec::new();
    for entry in entries {
        let name = entry["name"].as_str().unwrap_or("(no name)").to_owned();
        let case = serde_yaml::from_value(entry).map_err(|error| format!("`{name}`: {error}"))?;
        cases.push(case);
    }
    Ok(cases)
}
