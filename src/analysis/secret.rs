//! Keeps values under keys that look secret out of reports.

use crate::base::data::{Scalar, Value};
use crate::base::key::{Key, Segment};
use crate::base::wording;
use crate::syntax::yaml::emit;

pub const HIDDEN: &str = "<hidden>";

/// By words, so that `api_key` and `sshKeys` count, and `keystone` does not.
fn is_secret_name(name: &str) -> bool {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| {
        ["passw", "passphrase", "secret", "token", "credential"]
            .iter()
            .any(|part| word.contains(part))
            || ["key", "keys"].iter().any(|end| word.ends_with(end))
            || ["pass", "pwd", "psk", "keyring"].contains(&word)
    })
}

pub fn is_secret(key: &[Segment]) -> bool {
    key.iter().any(|step| matches!(step, Segment::Name(name) | Segment::Named(name) if is_secret_name(name.as_str())))
}

/// Replaces each scalar that lies under a secret key, at `key` or below it, and returns them.
pub fn hide(key: &Key, value: &mut Value) -> Vec<String> {
    let mut hidden = Vec::new();
    visit(is_secret(key), value, &mut hidden);
    hidden
}

fn visit(secret: bool, value: &mut Value, hidden: &mut Vec<String>) {
    // `{name: DB_PASSWORD, value: …}` names its secret in a value.
    let named = value.name().is_some_and(|name| is_secret_name(name.as_str()));
    match value {
        Value::Scalar(scalar) if secret => {
            hidden.push(std::mem::replace(scalar, Scalar::Text(HIDDEN.into())).to_string())
        }
        Value::Scalar(_) => {}
        Value::List(items) => items.iter_mut().for_each(|item| visit(secret, item, hidden)),
        Value::Map(entries) => {
            for (key, value) in entries {
                visit(
                    secret || is_secret_name(key.as_str()) || (named && key.as_str() == "value"),
                    value,
                    hidden,
                );
            }
        }
    }
}

/// A value on one line: short, and never a secret.
pub fn spell(key: &Key, value: &Value) -> String {
    let mut value = value.clone();
    hide(key, &mut value);
    wording::brief(&emit::YAML.inline(&value))
}

/// A value for a message: spelt in backticks, or "nothing".
pub fn show(key: &Key, value: Option<&Value>) -> String {
    match value {
        Some(value) => format!("`{}`", spell(key, value)),
        None => "nothing".to_owned(),
    }
}
