//! Jinja and Go templates, which are read for their structure and never rendered.

pub mod branches;
pub mod tags;
