//! Whether the text of a value is a secret. Even under a secret key, a path or a reference is none.

use std::net::Ipv4Addr;

use super::keys::KeyContext;
use super::names::Secrecy;
use crate::base::data::Scalar;
use crate::syntax::reference::{Piece, Syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    Harmless,
    /// It gives nothing away itself, but what it reads is secret.
    ReadsSecret,
    Secret,
}

const PRIVATE_KEY_MARK: &str = "PRIVATE KEY-----";
const PATH_STARTS: [&str; 6] = ["/", "./", "../", "~/", "salt://", "file:///"];
const FILE_ENDINGS: [&str; 11] = [
    ".key", ".pem", ".crt", ".pub", ".gpg", ".asc", ".keyring", ".keytab", ".json", ".yml", ".yaml",
];
const SHORTEST_TOKEN: usize = 8;
/// What stands for a reference while the text around it is judged.
const ANY_NAME: &str = "name";

/// The text of a scalar. Booleans and nulls have none that could be secret.
pub fn text_of(scalar: &Scalar) -> Option<String> {
    match scalar {
        Scalar::Null | Scalar::Bool(_) => None,
        _ => Some(scalar.to_string()),
    }
}

pub fn judge(context: KeyContext, text: &str, syntax: &Syntax) -> Judgement {
    let text = text.trim();
    if context.is_declared && !text.is_empty() {
        return Judgement::Secret;
    }
    // What is secret here must pass `embedded::may_embed_secret`, or the search of a file skips it.
    if context.secrecy == Secrecy::None {
        let has_lines = memchr::memchr(b'\n', text.as_bytes()).is_some();
        let is_private_key = has_lines && text.contains(PRIVATE_KEY_MARK);
        return if is_private_key { Judgement::Secret } else { Judgement::Harmless };
    }
    // No name and no path has several lines.
    let is_description = context.is_descriptive() && !text.contains('\n');
    if text.is_empty() || is_description {
        return Judgement::Harmless;
    }
    if !syntax.is_template(text) {
        return judge_literal(context, text);
    }

    let template = syntax.shared_template(text);
    if let Some(literal) = template.literal() {
        return judge_literal(context, literal);
    }
    let mut outline = String::new();
    let mut has_own_text = false;
    for piece in template.pieces() {
        // The default of a reference may be the secret itself.
        let parts = match piece {
            Piece::Defaulted(reference) => &reference.default,
            other => std::slice::from_ref(other),
        };
        for part in parts {
            if let Piece::Text(own) = part {
                outline += own;
                has_own_text |= own.contains(char::is_alphanumeric);
            } else {
                outline += ANY_NAME;
            }
        }
    }
    if has_own_text { judge_literal(context, &outline) } else { Judgement::ReadsSecret }
}

fn judge_literal(context: KeyContext, text: &str) -> Judgement {
    let is_address = !context.is_password() && (is_host(text) || is_plain_url(text));
    if is_address || is_path(text) || is_placeholder(text) {
        Judgement::Harmless
    } else {
        Judgement::Secret
    }
}

/// Base64 may start with a slash too, but hardly with a folder in small letters.
fn is_path(text: &str) -> bool {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "/._-@*".contains(letter);
    let Some(rest) = PATH_STARTS.iter().find_map(|start| text.strip_prefix(start)) else {
        return text.chars().all(is_in_path) && has_file_ending(text);
    };
    let starts_with_folder = rest.split_once('/').is_some_and(|(folder, _)| {
        let is_in_folder = |letter: char| letter.is_lowercase() || "._-".contains(letter);
        folder.len() > 2 && folder.chars().all(is_in_folder)
    });
    rest.chars().all(is_in_path) && (starts_with_folder || has_file_ending(rest))
}

fn has_file_ending(text: &str) -> bool {
    FILE_ENDINGS.iter().any(|ending| text.ends_with(ending))
}

/// `10.0.0.1` or `db.example.org`, perhaps with a port or a path.
fn is_host(text: &str) -> bool {
    let (host, rest) = text.split_at(text.find([':', '/']).unwrap_or(text.len()));
    let is_in_host = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '.' | '-');
    let is_domain = host.matches('.').count() >= 2
        && host.chars().all(is_in_host)
        && host.ends_with(char::is_alphabetic);
    (is_domain || host.parse::<Ipv4Addr>().is_ok()) && !may_have_token(rest)
}

fn is_plain_url(text: &str) -> bool {
    let Some((scheme, address)) = text.split_once("://") else { return false };
    let path = address.split_once('/').map_or("", |(_host, path)| path);
    scheme.chars().all(char::is_alphabetic) && !address.contains('@') && !may_have_token(path)
}

/// The address of a web hook is a secret, by a long name with digits in its path.
fn may_have_token(path: &str) -> bool {
    let is_token = |name: &str| {
        name.len() >= SHORTEST_TOKEN
            && name.contains(|letter: char| letter.is_ascii_digit())
            && !name.contains('.')
    };
    path.contains(['@', '?', ' ', '\n']) || path.split(['/', ':']).any(is_token)
}

/// What stands for a secret that is kept elsewhere.
fn is_placeholder(text: &str) -> bool {
    let is_enclosed = |open: &str, close: &str| {
        let inner = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        inner.is_some_and(|inner| !inner.contains(close))
    };
    // A string in a tag may be the default of the secret.
    let is_template_tag = is_enclosed("{{", "}}") && !text.contains(['\'', '"']);
    let is_kapitan_ref = is_enclosed("?{", "}")
        && text.contains(':')
        && !text.contains(char::is_whitespace)
        && !text.ends_with(":embedded}");
    // `check` must be able to show a reference that lacks one of its marks.
    let is_mistyped_reference = text.trim_start_matches(['$', '{', '(']).starts_with("_param:");
    is_template_tag || is_kapitan_ref || is_mistyped_reference
}
