//! The output of `render`, which is one map that is printed an entry at a time.

use super::escape;
use super::wire::render::{Entry, ErrorKind};
use crate::app::RequestedView;
use crate::base::data::{Name, Value};
use crate::resolve::{Hierarchy, View};
use crate::syntax::yaml::emit::{JSON, ScalarContext, YAML};

#[derive(Clone, Copy)]
pub enum MapFormat {
    Yaml,
    Json,
}

/// One entry of the map, without the marks around and between entries.
pub struct ViewText {
    text: String,
    is_failure: bool,
}

pub fn view_text(
    hierarchy: &Hierarchy,
    requested: &RequestedView<'_>,
    format: MapFormat,
) -> ViewText {
    let entry = match &requested.view {
        Ok(view) => resolve(hierarchy, view),
        Err(error) => Entry::Failed { error: ErrorKind::NodeNotFound, message: error.to_string() },
    };
    let is_failure = matches!(entry, Entry::Failed { .. });
    ViewText { text: emit(requested.name, entry.into_value(), format), is_failure }
}

fn resolve(hierarchy: &Hierarchy, view: &View) -> Entry {
    let model = &hierarchy.model;
    let resolved = hierarchy.resolve(view);
    if let Some(fault) = hierarchy.failure(view, &resolved) {
        let message = format!("{}: {}", model.locate_in(fault.place), fault.message());
        return Entry::Failed { error: ErrorKind::Fault(fault.reclass_error()), message };
    }
    Entry::Resolved {
        classes: view.classes(model),
        applications: view.applications(model),
        environment: view.environment(model),
        parameters: resolved.parameters,
    }
}

fn emit(name: Name, value: Value, format: MapFormat) -> String {
    match format {
        MapFormat::Yaml => YAML.block(&Value::Map(vec![(name, value)]), 0),
        MapFormat::Json => {
            let key = JSON.key(name, ScalarContext::Flow);
            escape::json(&format!("  {key}: {}", JSON.spread(&value, "  ", "  ")))
        }
    }
}

/// Puts the marks around and between the entries.
pub struct RenderStream {
    format: MapFormat,
    is_empty: bool,
    has_failure: bool,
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
