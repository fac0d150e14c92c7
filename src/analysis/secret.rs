//! Keeps values under keys that look secret out of reports.

use std::collections::BTreeSet;

use crate::base::data::{Name, Scalar, Value};
use crate::base::key::{Key, Segment};
use crate::base::wording;
use crate::syntax::yaml::emit;

pub const HIDDEN: &str = "<hidden>";

/// A word of a key is secret if it holds, ends in or is one of these.
const SECRET_PARTS: [&str; 5] = ["passw", "passphrase", "secret", "token", "credential"];
const SECRET_ENDINGS: [&str; 2] = ["key", "keys"];
const SECRET_WORDS: [&str; 4] = ["pass", "pwd", "psk", "keyring"];

/// A shorter secret would be found in other values by chance.
const SHORTEST_KNOWN_SECRET: usize = 6;
const MOST_KNOWN_SECRETS: usize = 1000;

pub fn is_secret(key: &[Segment]) -> bool {
    key.iter().any(|segment| match segment {
        Segment::Name(name) | Segment::Named(name) => is_secret_name(*name),
        Segment::Index(_) => false,
    })
}

/// By words, so that `api_key` and `sshKeys` count, and `keystone` does not.
fn is_secret_name(name: Name) -> bool {
    let mut spaced = String::new();
    for letter in name.as_str().chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(is_secret_word)
}

fn is_secret_word(word: &str) -> bool {
    SECRET_PARTS.iter().any(|part| word.contains(part))
        || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
        || SECRET_WORDS.contains(&word)
}

/// Replaces each scalar that lies under a secret key, at `key` or below it, and returns them.
pub fn hide(key: &Key, value: &mut Value) -> Vec<String> {
    let mut hidden = Vec::new();
    if is_secret(key) {
        hide_all(value, &mut hidden);
    } else {
        hide_under_secret_keys(value, &mut hidden);
    }
    hidden
}

fn hide_all(value: &mut Value, hidden: &mut Vec<String>) {
    value.each_scalar(&mut Key::default(), &mut |_, scalar| {
        hidden.push(scalar.to_string());
        *scalar = Scalar::Text(HIDDEN.into());
    });
}

fn hide_under_secret_keys(value: &mut Value, hidden: &mut Vec<String>) {
    // `{name: DB_PASSWORD, value: …}` names its secret in a value.
    let names_a_secret = value.name().is_some_and(is_secret_name);
    match value {
        Value::Scalar(_) => {}
        Value::List(items) => {
            for item in items {
                hide_under_secret_keys(item, hidden);
            }
        }
        Value::Map(entries) => {
            for (key, value) in entries {
                if is_secret_name(*key) || (names_a_secret && key.as_str() == "value") {
                    hide_all(value, hidden);
                } else {
                    hide_under_secret_keys(value, hidden);
                }
            }
        }
    }
}

/// Secrets that were hidden under their own keys, to be hidden wherever else they turn up.
pub struct KnownSecrets {
    /// In descending order, so that a secret comes before those that it starts with.
    texts: Vec<String>,
}

impl KnownSecrets {
    pub fn new(hidden: BTreeSet<String>) -> KnownSecrets {
        let long = hidden.into_iter().rev().filter(|text| text.len() >= SHORTEST_KNOWN_SECRET);
        KnownSecrets { texts: long.take(MOST_KNOWN_SECRETS).collect() }
    }

    pub fn hide_in(&self, value: &mut Value) {
        value.each_scalar(&mut Key::default(), &mut |_, scalar| {
            for secret in &self.texts {
                if let Some(text) = scalar.as_str()
                    && text.contains(secret)
                {
                    *scalar = Scalar::Text(text.replace(secret, HIDDEN).into());
                }
            }
        });
    }
}

/// A value on one line: short, and never a secret.
pub fn spell(key: &Key, value: &Value) -> String {
    let mut value = value.clone();
    hide(key, &mut value);
    wording::brief(&emit::YAML.inline(&value))
}
