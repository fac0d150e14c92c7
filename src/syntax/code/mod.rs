//! The languages of the code that consumes a model. Nothing here runs any of it.

pub mod jinja;
pub mod script;
