//! The report of `recover`, in each format. Only the patch shows any text of a file.

mod html;
mod human;
mod markdown;
mod recovered;

pub use html::html;
pub use human::human;
pub use markdown::markdown;
pub use recovered::Recovered;

pub use super::wire::recover::json;

/// The undo as a patch for `git apply`.
pub fn diff(models: &[Recovered]) -> String {
    models.iter().map(|model| model.patch.as_str()).collect()
}
