//! The output of `render`, which is one map that is printed an entry at a time.

use crate::app::RequestedView;
use crate::report::render;
use crate::resolve::Hierarchy;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MapFormat {
    Yaml,
    Json,
}

pub struct ViewText {
    text: String,
    is_failure: bool,
}

/// Puts the marks around and between the entries.
pub struct RenderStream {
    format: MapFormat,
    is_empty: bool,
    has_failure: bool,
}

pub fn view_text(
    hierarchy: &Hierarchy,
    requested: &RequestedView<'_>,
    format: MapFormat,
) -> ViewText {
    let value = match &requested.view {
        Ok(view) => render::view(hierarchy, view),
        Err(error) => render::failure("node-not-found", &error.to_string()),
    };
    let is_failure = value.field("error").is_some();
    ViewText { text: render::entry(requested.name, value, format == MapFormat::Json), is_failure }
}

impl RenderStream {
    pub fn new(format: MapFormat) -> RenderStream {
        RenderStream { format, is_empty: true, has_failure: false }
    }

    /// Returns what to print for the next entry.
    pub fn add(&mut self, entry: &ViewText) -> String {
        let separator = match self.format {
            MapFormat::Yaml if self.is_empty => "",
            MapFormat::Yaml => "\n",
            MapFormat::Json if self.is_empty => "{\n",
            MapFormat::Json => ",\n",
        };
        self.is_empty = false;
        self.has_failure |= entry.is_failure;
        [separator, &entry.text].concat()
    }

    /// What to print after the last entry.
    pub fn ending(&self) -> &'static str {
        if self.is_empty {
            return "{}\n";
        }
        match self.format {
            MapFormat::Yaml => "\n",
            MapFormat::Json => "\n}\n",
        }
    }

    /// Whether some entry holds an error in place of data.
    pub fn has_failure(&self) -> bool {
        self.has_failure
    }
}
