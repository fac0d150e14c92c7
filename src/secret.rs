//! Keeps values under keys that look secret out of reports.

use crate::data::{Scalar, Value};
use crate::key::{Key, Step};
use crate::words;
use crate::yaml::emit;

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

pub fn is_secret(key: &[Step]) -> bool {
    key.iter().any(|step| matches!(step, Step::Name(name) | Step::Named(name) if is_secret_name(name.as_str())))
}

/// Replaces each scalar that lies under a secret key, at `key` or below it.
pub fn hide(key: &Key, value: &mut Value) {
    value.each_scalar(&mut key.clone(), &mut |key, scalar| {
        if is_secret(key) {
            *scalar = Scalar::Text(HIDDEN.into());
        }
    });
}

/// A value for a message: short, and never a secret.
pub fn show(key: &Key, value: Option<&Value>) -> String {
    let Some(mut value) = value.cloned() else { return "nothing".to_owned() };
    hide(key, &mut value);
    format!("`{}`", words::brief(&emit::YAML.inline(&value)))
}
