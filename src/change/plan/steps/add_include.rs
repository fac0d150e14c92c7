//! `add-include`: puts a class into each list that lacks it, beside an anchor or at one end.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::class_lists::{self, IncludeEdit};
use super::renaming;
use crate::analysis::index::{ClassMentions, ClassReferences};
use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan};
use crate::base::wording;
use crate::change::plan::{MOST_NAMED, Planner, read_only, section_item};
use crate::change::{Operation, class_matches};
use crate::model::Model;
use crate::resolve::View;
use crate::rules::{AddInclude, ClassPattern, End};

pub fn plan(planner: &mut Planner<'_>, step: &AddInclude) {
    let mut cycles = CycleGuard::default();
    if let Some(anchor) = &step.anchor {
        let anchors = class_matches::for_includes(planner.hierarchy(), planner.lookups(), anchor);
        let added = anchors.iter().filter_map(|&class| asked_for_by(class, step, anchor));
        let wanted: Vec<Name> = anchors.iter().copied().chain(added).collect();
        class_lists::edit_each(planner, &wanted, |planner, mentions| {
            let classes = &mentions.classes;
            let mut additions = beside_anchors(step, anchor, mentions);
            additions.retain(|addition| {
                let place = class_lists::item_place(classes, addition.neighbour);
                classes.list.stored || cycles.allows(planner.model(), place, addition.class)
            });
            additions.iter().map(|addition| addition.edit(step, classes)).collect()
        });
    } else {
        add_to_each_file(planner, step, &mut cycles);
    }
    cycles.warn(planner);
}

struct AddedInclude {
    class: Name,
    /// The index of the item that it goes beside.
    neighbour: usize,
}

impl AddedInclude {
    fn edit(&self, step: &AddInclude, classes: &ClassReferences<'_>) -> IncludeEdit {
        let (new_index, side) = if step.end == End::Last {
            (self.neighbour + 1, "after")
        } else {
            (self.neighbour, "before")
        };
        let neighbour = classes.names[self.neighbour];
        IncludeEdit {
            index: self.neighbour,
            summary: format!("`{}` is included {side} `{neighbour}`", self.class),
            operation: Operation::InsertItems {
                before: class_lists::item_address(classes, new_index),
                items: Value::names(&[self.class]).into(),
            },
        }
    }
}

/// `None` if the class is no anchor.
fn asked_for_by(class: Name, step: &AddInclude, anchor: &ClassPattern) -> Option<Name> {
    if !anchor.matches(class.as_str()) {
        return None;
    }
    Some(renaming::fill(&step.class, &anchor.captures(class.as_str())?))
}

/// Each class goes before the first or after the last of the anchors that ask for it.
fn beside_anchors(
    step: &AddInclude,
    anchor: &ClassPattern,
    mentions: &ClassMentions<'_>,
) -> Vec<AddedInclude> {
    let mut asked = Vec::new();
    for (neighbour, name) in mentions.iter() {
        if let Some(class) = asked_for_by(name, step, anchor) {
            asked.push(AddedInclude { class, neighbour });
        }
    }
    // What an earlier run has added is no anchor, or each run would add one more.
    let results: HashSet<Name> = asked.iter().map(|addition| addition.class).collect();
    asked.retain(|addition| !results.contains(&mentions.classes.names[addition.neighbour]));

    if step.end == End::Last {
        asked.reverse();
    }
    let mut listed: HashSet<Name> = mentions.iter().map(|(_, name)| name).collect();
    asked.retain(|addition| listed.insert(addition.class));
    asked.sort_by_key(|addition| addition.neighbour);
    asked
}

fn add_to_each_file(planner: &mut Planner<'_>, step: &AddInclude, cycles: &mut CycleGuard) {
    let model = planner.model();
    let class = Name::new(&step.class.name);
    let key = Key::parse("classes");
    let mut read_only_places = Vec::new();
    let mentions = planner.lookups().includes(planner.hierarchy()).mentions_of(&[class]);
    let own_lists = mentions.iter().map(|own| &own.classes).filter(|own| !own.list.stored);
    let listing: HashSet<DocId> = own_lists.map(|own| own.doc).collect();
    for &id in planner.lookups().files_for_include(model, planner.step(), step).iter() {
        let doc = DocId::first(id);
        if !planner.hierarchy().is_used(id) || listing.contains(&doc) {
            continue;
        }
        let place = match step.end_of(&model[doc]) {
            Some(item) => DocSpan { doc, span: item.span },
            None => DocSpan::start_of(doc),
        };
        if !cycles.allows(model, place, class) {
            continue;
        }
        if !model[doc].is_writable() {
            read_only_places.push(place);
        } else if planner.applies_at(place, &key, &Captures::default()) {
            let end = if step.end == End::Last { "last" } else { "first" };
            let operation = section_item::insertion(model, doc, "classes", class, step.end);
            planner.add(place, &key, format!("`{class}` is included {end}"), operation);
        }
    }
    let what = format!("`{class}` is not added");
    read_only::warn_in_scope(planner, &read_only_places, &Captures::default(), &what);
}

/// Keeps a class out of its own file, and out of those that it includes.
#[derive(Default)]
struct CycleGuard {
    layers: HashMap<Name, HashSet<DocId>>,
    left_out: BTreeMap<Name, Vec<DocSpan>>,
}

impl CycleGuard {
    fn allows(&mut self, model: &Model, place: DocSpan, class: Name) -> bool {
        let layers = self.layers.entry(class).or_insert_with(|| match model.class(class) {
            Some(doc) => View::new(model, doc).docs().collect(),
            None => HashSet::default(),
        });
        if layers.contains(&place.doc) {
            self.left_out.entry(class).or_default().push(place);
            return false;
        }
        true
    }

    fn warn(self, planner: &mut Planner<'_>) {
        let model = planner.model();
        for (class, places) in self.left_out {
            let mut paths = Vec::new();
            for place in places {
                if planner.may_edit(place.doc) && planner.is_in_scope(place, &Captures::default()) {
                    paths.push(model.shown_doc(place.doc));
                }
            }
            if !paths.is_empty() {
                let paths = wording::some_of(&paths, MOST_NAMED);
                let message =
                    format!("`{class}` is not added where it would include itself: {paths}");
                planner.warn(message, Vec::new());
            }
        }
    }
}
