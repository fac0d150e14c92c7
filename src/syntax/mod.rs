//! From text to trees that know their bytes, and from values back to text.

pub mod code;
pub mod document;
pub mod json;
pub mod json_path;
mod reclass;
pub mod reference;
pub mod template;
pub mod yaml;
