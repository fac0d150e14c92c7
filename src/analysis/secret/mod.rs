//! The secrets of a model, and where a text or a value shows one. `docs/secrets.md` states the
//! rules for users.
//!
//! - `names` and `keys` say which keys hold secrets, and `judgement` which of their values are none.
//! - `collector` gathers the secrets from `written` files, the `unparsed` ones too, with those that
//!   are `embedded` in longer text.
//! - `spellings` finds them again by value, and `carriers` knows where references put weak ones.
//!   `substituted` knows the same of Deckhand's substitutions.

mod carriers;
mod collector;
mod embedded;
mod judgement;
mod keys;
mod names;
mod search;
mod spellings;
mod substituted;
#[cfg(test)]
mod tests;
mod unparsed;
mod written;

pub use collector::SecretCollector;
pub use search::Secrets;
