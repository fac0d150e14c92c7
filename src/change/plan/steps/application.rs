//! `append` and `remove` with `@applications`.
//!
//! An application is listed in a host; see `hosts`. One that goes is taken out of the files of the
//! step, and a view that still inherits it gets `~name` in a file that includes its source.

use foldhash::HashSet;

use crate::analysis::section::NameList;
use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::change::lookups::{ApplicationHosts, HostOfView};
use crate::change::plan::hosts::{self, HostSearch, Hosts};
use crate::change::plan::{Planner, section_item};
use crate::change::{Address, Comments, Operation};
use crate::model::Model;
use crate::resolve::{View, ViewId};
use crate::rules::{ApplicationEdit, End};
use crate::syntax::yaml::Node;

const SECTION: &str = "applications";

pub fn plan(planner: &mut Planner<'_>, step: ApplicationEdit) {
    let name = step.name();
    let mut editor = ApplicationEditor {
        name,
        negated: step.negated(),
        key: NameList::Applications.key(),
        served: HashSet::default(),
    };
    let (lookups, rule) = (planner.lookups(), planner.rule());
    let listers = step.plain_listers(lookups.application_listers(planner.hierarchy()));
    if let Some(listers) = listers
        && let Some(found) = lookups.application_hosts(rule, planner.step(), listers)
    {
        return editor.add_like(planner, &found);
    }

    let captures = Captures::default();
    let mut hosts = Hosts::new(planner, &hosts::editable(planner), &captures, |view| {
        !view.docs().all(|doc| planner.model()[doc].is_standalone())
    });
    if let ApplicationEdit::Remove(_) = step {
        return editor.remove(planner, &hosts);
    }
    let model = planner.model();
    hosts.leave_out_unused_classes(planner, |view| !view.has_application(model, name));
    let chosen = editor.add(planner, &hosts);
    let left_out = hosts.left_out(planner, &editor.key);
    hosts::warn_of_left_out(planner, &left_out, name.as_str());
    if let Some(listers) = listers {
        lookups.keep_application_hosts(
            listers,
            ApplicationHosts { rule, step: planner.step().clone(), hosts: chosen, left_out },
        );
    }
}

struct ApplicationEditor {
    name: Name,
    negated: Name,
    /// What the changes are about.
    key: Key,
    /// The views that need no further item.
    served: HashSet<ViewId>,
}

impl ApplicationEditor {
    fn add_like(&mut self, planner: &mut Planner<'_>, other: &ApplicationHosts) {
        let hierarchy = planner.hierarchy();
        for &HostOfView { view, host } in &other.hosts {
            self.write(planner, &hierarchy[view], host, self.name);
        }
        hosts::warn_of_left_out(planner, &other.left_out, self.name.as_str());
    }

    fn add(&mut self, planner: &mut Planner<'_>, hosts: &Hosts<'_>) -> Vec<HostOfView> {
        let (hierarchy, model) = (planner.hierarchy(), planner.model());
        let having = hierarchy.iter().filter(|(_, view)| view.has_application(model, self.name));
        self.served.extend(having.map(|(id, _)| id));
        let mut chosen = Vec::new();
        let mut negating = Vec::new();
        for &id in &hosts.recipients {
            let view = &hierarchy[id];
            if self.served.contains(&id) || is_ignored(planner, view) {
                continue;
            }
            if view.docs().any(|doc| model[doc].applications.contains(&self.negated)) {
                negating.push(view.root);
                continue;
            }
            // A second mention does no harm, but it may change the order of another view's list.
            let rank = |doc: DocId| {
                let repeats = hierarchy.view_ids(doc).iter().any(|id| self.served.contains(id));
                let lacks_section = section(model, doc).is_none();
                (repeats, lacks_section)
            };
            let host = hosts.choose(
                planner,
                &HostSearch { view, first_layer: 0, source: None },
                rank,
                |_| true,
            );
            self.write(planner, view, host, self.name);
            chosen.push(HostOfView { view: id, host });
        }
        if !negating.is_empty() {
            let message =
                format!("`{}` is not added where a layer has `{}`", self.name, self.negated);
            planner.warn(message, hierarchy.node_names(negating));
        }
        chosen
    }

    fn remove(&mut self, planner: &mut Planner<'_>, hosts: &Hosts<'_>) {
        let (hierarchy, model) = (planner.hierarchy(), planner.model());
        for (doc, document) in hierarchy.documents() {
            if !document.is_standalone() {
                self.remove_mentions(planner, doc);
            }
        }

        let mut out_of_reach = Vec::new();
        for &id in &hosts.recipients {
            let view = &hierarchy[id];
            let keeps_it = |doc: &DocId| {
                model[*doc].applications.contains(&self.name)
                    && !planner.has_change(*doc, &self.key)
            };
            let sources: Vec<DocId> = view.docs().filter(keeps_it).collect();
            let Some(&last) = sources.last() else { continue };
            if self.served.contains(&id)
                || !view.has_application(model, self.name)
                || is_ignored(planner, view)
            {
                continue;
            }
            // A `~` reaches only what its own file includes, unless that is the root.
            let includes_all = |doc: DocId| {
                doc == view.root
                    || sources.iter().all(|&source| view.chain(source).any(|own| own.doc == doc))
            };
            let is_exempt =
                sources.iter().any(|&doc| planner.may_edit(doc) || planner.is_excepted(doc));
            if is_exempt || !view.docs().any(|doc| planner.may_edit(doc) && includes_all(doc)) {
                out_of_reach.push(view.root);
                continue;
            }
            let search = HostSearch { view, first_layer: 0, source: Some(last) };
            let host = hosts.choose(planner, &search, |_| 0, includes_all);
            self.write(planner, view, host, self.negated);
        }
        if !out_of_reach.is_empty() {
            let message = format!(
                "the application `{}` stays where a file that the step leaves alone lists it",
                self.name
            );
            planner.warn(message, hierarchy.node_names(out_of_reach));
        }
    }

    fn remove_mentions(&self, planner: &mut Planner<'_>, doc: DocId) {
        let model = planner.model();
        let Some(section) = section(model, doc) else { return };
        for index in model.item_positions(section, &Value::text(self.name.as_str())) {
            let item = &section.items()[index];
            let place = DocSpan { doc, span: item.span };
            // The number 80 resembles the name `80`, but is none.
            if item.as_str().is_some() && planner.applies_at(place, &self.key, &Captures::default())
            {
                let operation =
                    Operation::Remove { target: item_address(index), comments: Comments::Remove };
                planner.rewrite(
                    place,
                    &self.key,
                    format!("the application `{}` is removed", self.name),
                    operation,
                );
            }
        }
    }

    fn write(&mut self, planner: &mut Planner<'_>, view: &View, host: Option<DocId>, item: Name) {
        let model = planner.model();
        let Some(host) = host else {
            let Some(layer) = hosts::last_own_layer(planner, view) else { return };
            let message = format!(
                "{} needs `{item}` among its applications, but each file that could take it would \
                 also change views that should stay as they are",
                view.describe(model)
            );
            return planner.skip(place_of(model, view.layers[layer].doc), &self.key, message);
        };

        let operation = section_item::insertion(model, host, SECTION, item, End::Last);
        self.served.extend(planner.hierarchy().view_ids(host));
        planner.add(
            place_of(model, host),
            &self.key,
            format!("`{item}` is added to the applications"),
            operation,
        );
    }
}

fn section(model: &Model, doc: DocId) -> Option<&Node> {
    model[doc].section(SECTION)
}

fn item_address(index: usize) -> Address {
    Address { document: 0, key: Key::parse(SECTION).join(&[Segment::Index(index)]) }
}

fn place_of(model: &Model, doc: DocId) -> DocSpan {
    match model[doc].root.as_ref().and_then(|root| root.field(SECTION)) {
        Some(entry) => DocSpan { doc, span: entry.key_span },
        None => DocSpan::start_of(doc),
    }
}

/// Whether the `applications` of one of its files has an inline ignore.
fn is_ignored(planner: &Planner<'_>, view: &View) -> bool {
    view.docs()
        .any(|doc| planner.may_edit(doc) && planner.is_ignored(place_of(planner.model(), doc)))
}
