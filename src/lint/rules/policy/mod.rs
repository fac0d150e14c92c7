//! The steps that only report: `forbid`, `require` and `allow`.

use std::collections::BTreeMap;

use crate::analysis::index::Site;
use crate::analysis::index::sites;
use crate::analysis::secret;
use crate::base::data::{Scalar, Value};
use crate::base::key::{Captures, Key, Level};
use crate::base::span::{DocSpan, Place};
use crate::base::wording;
use crate::lint::diagnostic::{Diagnostic, Help, RelatedPlace, Severity};
use crate::resolve::{Hierarchy, View, provenance};
use crate::rules::{Demand, Policy, Rule, Step};
use crate::syntax::yaml::emit;
use crate::syntax::yaml::search::has_tag;

struct Checker<'a> {
    hierarchy: &'a Hierarchy,
    rule: &'a Rule,
    step: &'a Step,
    policy: &'a Policy,
    found: BTreeMap<(Place, String), Diagnostic>,
}

pub fn find(hierarchy: &Hierarchy, rule: &Rule, step: &Step, policy: &Policy) -> Vec<Diagnostic> {
    let mut checker = Checker { hierarchy, rule, step, policy, found: BTreeMap::new() };
    if policy.demand != Demand::Require || checker.limits_values() {
        sites(hierarchy, &policy.key)
            .iter()
            .filter(|site| !site.hit.uncertain)
            .for_each(|site| checker.check_definition(site));
    }
    if policy.demand == Demand::Require {
        checker.check_presence();
    }
    checker.found.into_values().collect()
}

impl Checker<'_> {
    fn limits_values(&self) -> bool {
        self.policy.values.is_some() || self.policy.pattern.is_some()
    }

    fn is_listed(&self, value: &Value) -> bool {
        self.policy.values.iter().flatten().any(|listed| listed.resembles(value))
            || self.policy.pattern.as_ref().is_some_and(|pattern| {
                value.scalar().is_some()
                    && pattern.regex.is_match(
                        &value.as_str().map_or_else(|| emit::YAML.inline(value), str::to_owned),
                    )
            })
    }

    /// What is wrong with a value. A list is judged by its items.
    fn objection(&self, key: &Key, value: &Value) -> Option<String> {
        let forbids = self.policy.demand == Demand::Forbid;
        if forbids && !self.limits_values() {
            return Some(format!("`{key}` is forbidden"));
        }
        let members = if matches!(value, Value::List(_)) && !self.is_listed(value) {
            value.items()
        } else {
            std::slice::from_ref(value)
        };
        let known = |member: &&Value| {
            !matches!(member, Value::Scalar(Scalar::Open(_)))
                && !member.as_str().is_some_and(has_tag)
        };
        let shown = secret::show(
            key,
            Some(members.iter().filter(known).find(|member| self.is_listed(member) == forbids)?),
        );
        let listed: Vec<String> = self
            .policy
            .values
            .iter()
            .flatten()
            .map(|value| secret::show(key, Some(value)))
            .collect();
        Some(match &self.policy.pattern {
            _ if forbids => format!("`{key}` must not be {shown}"),
            Some(pattern) => {
                format!("`{key}` is {shown}, which does not match `{}`", pattern.source)
            }
            None => {
                format!("`{key}` is {shown}, which is not one of {}", wording::some_of(&listed, 10))
            }
        })
    }

    /// A writable definition is judged where it stands, and a read-only one where it is inherited.
    fn check_definition(&mut self, site: &Site<'_>) {
        let (hierarchy, model, key) = (self.hierarchy, &self.hierarchy.model, &site.hit.key);
        let writable = model[site.doc].is_writable();
        let written = site.hit.node.inert.then(|| self.objection(key, &site.hit.node.to_value()));
        for view in hierarchy.containing(site.doc).filter(|_| written != Some(None)) {
            let in_force = || {
                key.enters_list()
                    || site.hit.node.is_collection()
                    || provenance::definitions(model, view, key)
                        .last()
                        .is_some_and(|last| last.live && last.doc == site.doc)
            };
            let place = if writable {
                Some(site.place)
            } else {
                view.writable_includer(model, site.doc)
                    .filter(|_| hierarchy.is_top(view) && in_force())
            };
            let Some(place) = place
                .filter(|place| self.step.covers(model[model.file_of(place.doc)].path().as_str()))
            else {
                continue;
            };
            let resolved = || {
                let value = if key.enters_list() || !in_force() {
                    None
                } else {
                    hierarchy.value(view, key)
                };
                self.objection(key, &value.unwrap_or(Value::Scalar(Scalar::Open("".into()))))
            };
            let objection = written
                .clone()
                .unwrap_or_else(resolved)
                .filter(|_| self.step.when.hold_in(hierarchy, view, &site.hit.captures));
            if let Some(objection) = objection {
                self.report(
                    view,
                    model.place(place),
                    objection,
                    (!writable).then(|| hierarchy.model.place(site.place)),
                );
            }
        }
    }

    /// Nodes must have the key. Where `paths` admits no node, the outermost files that it admits must.
    fn check_presence(&mut self) {
        let (hierarchy, model) = (self.hierarchy, &self.hierarchy.model);
        let (step, key) = (self.step, &self.policy.key);
        let covered = |view: &View| step.covers(model[model.file_of(view.root)].path().as_str());
        let any_node = model.nodes().any(|node| {
            step.covers(model[model.file_of(node)].path().as_str())
                && (step.paths.is_empty() || !model[node].is_derived())
        });
        let outermost = |view: &View| {
            !hierarchy
                .containing(view.root)
                .any(|other| other.root != view.root && !other.is_node() && covered(other))
        };
        let judged = |view: &&View| {
            covered(view)
                && if view.is_node() {
                    any_node
                } else {
                    model[view.root].is_standalone() || (!any_node && outermost(view))
                }
        };
        for view in hierarchy
            .views()
            .iter()
            .filter(judged)
            .filter(|view| !view.docs().any(|file| model[file].broken))
        {
            let lacking: Vec<(String, Captures)> = match key.levels.last() {
                // With wildcards, each parent that matches must have it.
                Some(Level::Name(name)) if key.wildcards() > 0 => {
                    let parents =
                        hierarchy.matches(view, &key.parent()).into_iter().filter(|(_, parent)| {
                            matches!(parent, Value::Map(_)) && parent.field(name.as_str()).is_none()
                        });
                    parents
                        .map(|(parent, _)| {
                            (
                                parent.child(*name).to_string(),
                                key.parent().captures(&parent).unwrap_or_default(),
                            )
                        })
                        .collect()
                }
                _ => hierarchy
                    .matches(view, key)
                    .is_empty()
                    .then(|| (key.to_string(), Captures::default()))
                    .into_iter()
                    .collect(),
            };
            for (key, _) in lacking
                .into_iter()
                .filter(|(_, captures)| step.when.hold_in(hierarchy, view, captures))
            {
                // A derived or generated node is fixed in its last writable class.
                let file =
                    view.docs().rfind(|file| model[*file].is_writable()).unwrap_or(view.root);
                self.report(
                    view,
                    hierarchy.model.place(DocSpan::start_of(file)),
                    format!("`{key}` is required"),
                    None,
                );
            }
        }
    }

    fn report(&mut self, view: &View, place: Place, objection: String, source: Option<Place>) {
        let mut message = self
            .policy
            .message
            .as_ref()
            .map_or(objection.clone(), |advice| format!("{objection}: {advice}"));
        message.extend(source.map(|source| {
            format!(" (inherited from {})", self.hierarchy.model.shown(source.file))
        }));
        let finding = self.found.entry((place, message.clone())).or_insert_with(|| {
            let own = Diagnostic::new(
                self.rule.id.as_str(),
                self.rule.severity.max(Severity::Warning),
                place,
                message,
            );
            let related = source
                .map(|source| RelatedPlace {
                    place: source,
                    label: "the value comes from here".to_owned(),
                })
                .into_iter()
                .collect();
            Diagnostic {
                related,
                help: Some(self.rule.summary.clone())
                    .filter(|summary| !summary.is_empty())
                    .map(Help::Advice),
                ..own
            }
        });
        finding.nodes.extend(view.is_node().then_some(view.name));
    }
}
