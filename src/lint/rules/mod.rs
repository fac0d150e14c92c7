//! What rules find: all that `migrate` would change or skip, and lists that append after a migration.

use std::collections::BTreeMap;

use super::policies;
use crate::analysis::index::sites;
use crate::base::span::Place;
use crate::change::run::{self, AppliedChange, Options, ReportedSkip};
use crate::change::{Certainty, Origin};
use crate::lint::diagnostic::{Diagnostic, Help, Remedy, Severity};
use crate::resolve::{Hierarchy, provenance};
use crate::rules::{Action, Move, Rule};
use crate::syntax::reference::Prefix;

pub fn find(hierarchy: &Hierarchy, rules: &[&Rule]) -> Vec<Diagnostic> {
    let outcome = run::run(hierarchy, rules, Options::default());
    let rule = |id| rules.iter().find(|rule| rule.id == id);
    let finding = |id, place, message| {
        let severity =
            rule(id).map_or(Severity::Error, |rule| rule.severity.max(Severity::Warning));
        Diagnostic::new(id.as_str(), severity, place, message)
    };
    let mut found = Vec::new();
    for AppliedChange { rule: id, change: edit, nodes } in outcome.applied {
        let mut own = finding(id, hierarchy.model.place(edit.place), edit.summary).about(&edit.key);
        if let Origin::Inherited { from, .. } = edit.origin {
            let from = hierarchy.model.place(from);
            own.message = format!(
                "{}; it is inherited from {}",
                own.message,
                hierarchy.model.shown(from.file)
            );
            own = own.related(from, "the value comes from here");
        }
        own.help = rule(id)
            .map(|rule| rule.summary.clone())
            .filter(|summary| !summary.is_empty())
            .map(Help::Advice);
        found.push(Diagnostic { remedy: Remedy::Migrate, nodes, ..own });
    }
    for ReportedSkip { rule: id, skip, nodes } in outcome.skipped {
        let place = hierarchy.model.place(skip.place);
        let certain = skip.certainty == Certainty::Certain;
        if !certain && !hierarchy.model[place.file].is_template() {
            continue;
        }
        let own = finding(id, place, skip.message)
            .about(&skip.key)
            .help("`reclint migrate` leaves this to a person");
        found.push(Diagnostic {
            nodes,
            severity: if certain { own.severity } else { Severity::Warning },
            ..own
        });
    }
    for (rule, step) in
        rules.iter().flat_map(|rule| rule.steps.iter().map(move |step| (rule, step)))
    {
        match &step.action {
            Action::Move(step) if step.wrap => found.extend(appended(hierarchy, rule, step)),
            Action::Policy(policy) => found.extend(policies::find(hierarchy, rule, step, policy)),
            _ => {}
        }
    }
    found
}

/// Scalars used to replace each other. As lists they append, if each layer was migrated on its own.
fn appended(hierarchy: &Hierarchy, rule: &Rule, step: &Move) -> Vec<Diagnostic> {
    let model = &hierarchy.model;
    let mut found: BTreeMap<Place, Diagnostic> = BTreeMap::new();
    let mut setters: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for site in sites(hierarchy, &step.to.widen(&step.from))
        .into_iter()
        .filter(|site| !model[site.doc].is_standalone())
    {
        setters.entry(site.hit.key).or_default().push(site.doc);
    }
    for (key, files) in setters.into_iter().filter(|(_, files)| files.len() > 1) {
        for view in hierarchy.touched_by(files).into_iter().map(|at| &hierarchy[at]) {
            let layers = provenance::direct(model, view, &key);
            let in_force = &layers[layers
                .iter()
                .rposition(|layer| layer.entry.prefix == Prefix::Override)
                .unwrap_or(0)..];
            let lists: Vec<_> = in_force
                .iter()
                .filter(|layer| layer.entry.value.list().is_some())
                .skip_while(|layer| layer.entry.value.items().is_empty())
                .collect();
            for pair in lists.windows(2) {
                let [earlier, later] =
                    [pair[0], pair[1]].map(|layer| model.place(layer.place(model)));
                let (place, other, label) = if model[later.file].is_writable() {
                    (later, earlier, "the earlier list")
                } else {
                    (earlier, later, "the later list")
                };
                let message = format!(
                    "two layers of `{key}` append to each other: this one and that in {}",
                    model.shown(other.file)
                );
                let help = format!(
                    "write `~{}` in the later one, if it is meant to replace the earlier",
                    pair[1].entry.name
                );
                let own = found.entry(place).or_insert(
                    Diagnostic::new(rule.id.as_str(), Severity::Warning, place, message)
                        .related(other, label)
                        .help(help),
                );
                own.nodes.extend(view.is_node().then_some(view.name));
                own.nodes.dedup();
            }
        }
    }
    found.into_values().collect()
}
