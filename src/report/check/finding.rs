//! A diagnostic with its paths and lines worked out, so that it no longer needs the model.

use super::commands::FixCommands;
use crate::base::data::Name;
use crate::base::severity::Severity;
use crate::base::wording;
use crate::lint::diagnostic::{Diagnostic, Help, RelatedPlace};
use crate::model::Model;
use crate::report::location::Location;
use crate::report::nodes::{Noun, counted_names};
use crate::report::{Cleared, Gate};

const NODES_SHOWN: usize = 6;
const PLACES_SHOWN: usize = 3;

pub struct Finding {
    pub rule: Name,
    pub severity: Severity,
    pub location: Location,
    pub message: Cleared<String>,
    /// The key that it concerns.
    pub key: Option<Cleared<String>>,
    pub related: Vec<RelatedLocation>,
    /// Where the same cause shows too.
    pub other_locations: Vec<Location>,
    pub help: Option<Cleared<Help>>,
    /// The command that fixes it.
    pub command: Option<String>,
    pub nodes: Vec<Name>,
}

pub struct RelatedLocation {
    pub location: Location,
    pub label: Cleared<String>,
}

impl Finding {
    pub fn new(
        model: &Model,
        diagnostic: Diagnostic,
        commands: &FixCommands,
        gate: &Gate<'_>,
    ) -> Finding {
        let command = commands.that_fixes(&diagnostic);
        let key =
            diagnostic.key.or_else(|| model[diagnostic.place.file].key_at(diagnostic.place.span));
        let others = diagnostic.other_places.iter();
        let mut related = Vec::new();
        for RelatedPlace { place, label } in diagnostic.related {
            let location = Location::in_model(model, place, gate);
            related.push(RelatedLocation { location, label: gate.message(&label) });
        }
        Finding {
            rule: diagnostic.rule,
            severity: diagnostic.severity,
            location: Location::in_model(model, diagnostic.place, gate),
            message: gate.message(&diagnostic.message),
            key: key.map(|key| gate.message(&key.to_string())),
            related,
            other_locations: others.map(|place| Location::in_model(model, *place, gate)).collect(),
            help: diagnostic.help.map(|help| gate.help(&help)),
            command,
            nodes: diagnostic.nodes,
        }
    }

    /// "error[duplicate-key]"
    pub fn title(&self) -> String {
        format!("{}[{}]", self.severity.name(), self.rule)
    }

    /// The message with a suggestion, for formats that have one line for it.
    pub fn headline(&self) -> String {
        match self.help.as_deref() {
            Some(help @ Help::DidYouMean(_)) => format!("{}; {help}", self.message),
            Some(Help::Advice(_)) | None => self.message.to_string(),
        }
    }

    /// The message with any help, for formats that have no other place for that.
    pub fn message_with_help(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {help}", self.message),
            None => self.message.to_string(),
        }
    }

    /// The related places, and then the others with the same cause, each with its label.
    pub fn labelled_locations(&self) -> impl Iterator<Item = (&Location, &str)> {
        let related = self.related.iter().map(|own| (&own.location, own.label.as_str()));
        related.chain(self.other_locations.iter().map(|other| (other, "it shows here too")))
    }

    /// What follows the message: advice, the other places, the nodes and the command.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(help) = &self.help {
            notes.push(help.to_string());
        }
        if !self.other_locations.is_empty() {
            let place = |other: &Location| format!("{}:{}", other.path, other.line);
            let places: Vec<String> = self.other_locations.iter().map(place).collect();
            notes.push(format!("also at {}", wording::some_of(&places, PLACES_SHOWN)));
        }
        if !self.nodes.is_empty() {
            notes.push(counted_names(Noun::Node, &self.nodes, NODES_SHOWN));
        }
        if let Some(command) = &self.command {
            notes.push(format!("to fix it, run: {command}"));
        }
        notes
    }

    /// All but the place, as lines of plain text.
    pub fn details(&self) -> Vec<String> {
        let mut lines = vec![self.message.to_string()];
        for RelatedLocation { location, label } in &self.related {
            lines.push(format!("{}:{}: {label}", location.path, location.line));
        }
        lines.extend(self.notes());
        lines
    }
}
