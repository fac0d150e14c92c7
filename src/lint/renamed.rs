//! Missing classes whose new name is known.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::Findings;
use super::diagnostic::{Diagnostic, Help, SharedCause};
use crate::base::data::Name;
use crate::model::Model;
use crate::resolve::{View, provenance};

/// A class under its new name, and the nodes that still ask for the old one.
struct LostClass {
    view: View,
    nodes: HashSet<Name>,
}

pub fn missing_classes(findings: &Findings) -> impl Iterator<Item = Name> {
    findings.diagnostics.iter().filter_map(missing_class)
}

/// Suggests each new name, and drops the missing keys that its class would bring.
pub fn suggest_renamed(model: &Model, findings: &mut Findings, new_names: &BTreeMap<Name, Name>) {
    let mut lost = Vec::new();
    for diagnostic in &mut findings.diagnostics {
        if let Some(new) = missing_class(diagnostic).and_then(|old| new_names.get(&old))
            && let Some(class) = model.class(*new)
        {
            diagnostic.help = Some(Help::DidYouMean(new.to_string()));
            let nodes = diagnostic.nodes.iter().copied().collect();
            lost.push(LostClass { view: View::new(model, class), nodes });
        }
    }
    findings.diagnostics.retain(|own| !lost.iter().any(|class| class.explains(model, own)));
}

impl LostClass {
    fn explains(&self, model: &Model, diagnostic: &Diagnostic) -> bool {
        let (Some(SharedCause::Key { .. }), Some(key)) = (diagnostic.cause, &diagnostic.key) else {
            return false;
        };
        diagnostic.nodes.iter().all(|node| self.nodes.contains(node))
            && !provenance::definitions(model, &self.view, key).is_empty()
    }
}

fn missing_class(diagnostic: &Diagnostic) -> Option<Name> {
    match diagnostic.cause {
        Some(SharedCause::Class(name)) => Some(name),
        _ => None,
    }
}
