//! Names, keys, values and places in text, which every other folder uses.

pub mod data;
pub mod error;
pub mod fault;
pub mod key;
pub mod limits;
pub mod span;
pub mod wording;
