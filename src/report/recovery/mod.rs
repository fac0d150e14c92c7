//! The report of `recover`, in each format. Only the patch shows any text of a file.

mod html;
mod human;
mod markdown;
mod patch;
mod recovered;

pub use html::html;
pub use human::human;
pub use markdown::markdown;
pub use patch::diff;
pub use recovered::Recovered;

pub use super::wire::recover::json;
