//! From text to trees that know their bytes, and from values back to text.

pub mod code;
pub mod document;
pub mod json;
mod reclass;
pub mod reference;
pub mod template;
pub mod yaml;
