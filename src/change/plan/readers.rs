//! References follow a moved key. Where they cannot, a person decides.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::relocate::Route;
use super::{Origin, Planner};
use crate::analysis::index::sites;
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::base::span::{DocSpan, FileId, Span};
use crate::base::wording;
use crate::change::{Address, Operation, Rewrite};
use crate::model::File;
use crate::model::salt::storage;
use crate::resolve::ViewId;
use crate::syntax::reference::Syntax;

/// A string that reads an old key, or something below it.
struct Reader<'r> {
    doc: DocId,
    span: Span,
    /// From the root of the file.
    at: Key,
    route: &'r Route<'r>,
}

/// The views that have the old key: at all, from a file that loses it, and with a file that gains the new one.
struct Reach {
    set: HashSet<ViewId>,
    lost: HashSet<ViewId>,
    gained: HashSet<ViewId>,
}

impl<'m> Planner<'m> {
    pub(super) fn follow_references(&mut self, routes: &BTreeMap<Key, Route<'m>>) {
        let live = |route: &&Route<'m>| {
            !route.from.enters_list() && route.moved.len() + route.heirs.len() > 0
        };
        let routes: HashMap<&Key, &Route<'m>> =
            routes.values().filter(live).map(|route| (&route.from, route)).collect();
        let Some(converts) = routes.values().next().map(|route| route.step.converts()) else {
            return;
        };
        let names: BTreeSet<String> =
            routes.keys().filter_map(|key| key.last()).map(Segment::to_string).collect();
        // A read-only class that nothing includes yet would break later, so a rename looks at it too.
        let wanted = |id: FileId, file: &File| {
            (self.hierarchy.is_used(id) || (file.is_class() && !converts))
                && (names.len() > 20 || names.iter().any(|name| file.text().contains(name)))
        };
        let files: Vec<(FileId, &File)> = self.model.iter().collect();
        let readers: Vec<Reader<'_>> = files
            .par_iter()
            .filter(|(id, file)| wanted(*id, file))
            .flat_map_iter(|(id, file)| readers(*id, file, &routes))
            .collect();

        let mut reaches: HashMap<&Key, Reach> = HashMap::default();

        for reader in readers {
            let (route, place) = (reader.route, DocSpan { doc: reader.doc, span: reader.span });
            let views = |units: &mut dyn Iterator<Item = &DocId>| {
                units.flat_map(|doc| self.hierarchy.view_ids(*doc).iter().copied()).collect()
            };
            let reach = reaches.entry(&route.from).or_insert_with(|| Reach {
                set: views(&mut route.setters.iter()),
                lost: views(&mut route.moved.iter()),
                gained: views(&mut route.moved.iter().chain(&route.heirs)),
            });
            let meets = |views: &HashSet<ViewId>| {
                self.hierarchy.view_ids(reader.doc).iter().copied().any(|at| views.contains(&at))
            };
            // No node shows what it is combined with, so it may meet any definition.
            let adrift = !meets(&reach.set) && !self.hierarchy.is_covered(place.doc);
            let file = &self.model[place.doc];
            let obstacle = match file.owner {
                Some(owner) => Some(format!("this file is {}", owner.describe())),
                None if file.is_standalone() => {
                    Some("references in a document are not rewritten".to_owned())
                }
                None if converts => Some("its value changes on the way".to_owned()),
                None => {
                    (!self.may_edit(place.doc)).then(|| "the step leaves this file out".to_owned())
                }
            };
            match obstacle {
                None if meets(&reach.gained) || !meets(&reach.set) => {
                    let edit = Operation::RewriteString {
                        target: Address { document: 0, key: reader.at },
                        rewrite: redirect(self.model.syntax(), route),
                    };
                    let summary =
                        || format!("references to `{}` follow it to `{}`", route.from, route.to);
                    self.change(reader.doc, reader.span, &route.from, Origin::Rewritten, summary)
                        .operations
                        .push(edit);
                }
                Some(obstacle) if meets(&reach.lost) || (adrift && !route.moved.is_empty()) => {
                    let message = format!(
                        "this reference to `{}` cannot follow it to `{}`: {obstacle}",
                        route.from, route.to
                    );
                    self.hold(place, &route.from, true, message);
                }
                _ => continue,
            }
            if !meets(&reach.set) && !file.is_standalone() {
                self.plan.indivisible.insert(route.from.clone());
            }
        }

        self.check_storage(&routes);
    }

    /// A Salt master turns these entries into a node's `_param`, under the old name.
    fn check_storage(&mut self, routes: &HashMap<&Key, &Route<'m>>) {
        let (derived, mut places) = (self.model.derived_nodes().next().is_some(), Vec::new());
        if !routes.keys().any(|key| key.first() == Some(&Segment::name("_param"))) {
            return;
        }
        for site in storage::PARAMS.iter().flat_map(|pattern| sites(self.hierarchy, pattern)) {
            let key =
                Key(vec![Segment::name("_param")]).join(&site.hit.key[site.hit.key.len() - 1..]);
            if routes.contains_key(&key) && derived {
                let message = format!(
                    "the Salt master makes `{key}` for nodes from this entry; move `{}` in the same rule first, or by hand",
                    site.hit.key
                );
                self.hold(site.place, &key, true, message);
                self.plan.indivisible.insert(key);
            } else if routes.contains_key(&key) {
                places.push(self.model.locate_in(site.place));
            }
        }
        if !places.is_empty() {
            let message = format!(
                "nodes that the Salt master makes anew would still get the old name, from {}",
                wording::some_of(&places, 5)
            );
            self.plan.warnings.push(super::Warning { message, nodes: Vec::new() });
        }
    }
}

fn readers<'r>(id: FileId, file: &File, routes: &HashMap<&Key, &'r Route<'r>>) -> Vec<Reader<'r>> {
    let mut found = Vec::new();
    for (number, part) in
        file.documents().iter().enumerate().filter(|(_, part)| !part.base.is_empty())
    {
        for section in ["classes", "parameters", "exports"]
            .into_iter()
            .filter_map(|name| part.root.as_ref()?.field(name))
        {
            section.value.walk(&mut vec![Segment::Name(section.key)], &mut |key, node| {
                let Some(text) = node.as_str().filter(|text| text.contains(&file.syntax().open))
                else {
                    return;
                };
                let read = RefCell::new(BTreeMap::new());
                file.syntax().rewrite(text, |path| {
                    let route = (1..=path.len())
                        .find_map(|length| routes.get(&Key::of(&path[..length])))?;
                    read.borrow_mut().extend(
                        is_stale(&route.from, &route.to, path).then_some((&route.from, *route)),
                    );
                    None
                });
                let reader = |route| Reader {
                    doc: DocId::new(id, number),
                    span: node.span,
                    at: Key(key.to_vec()),
                    route,
                };
                found.extend(read.into_inner().into_values().map(reader));
            });
        }
    }
    found
}

fn is_stale(from: &Key, to: &Key, path: &[Name]) -> bool {
    let path = Key::of(path);
    path.starts_with(from) && !(to.starts_with(from) && path.starts_with(to))
}

fn redirect(syntax: &Syntax, route: &Route<'_>) -> Rewrite {
    let (syntax, from, to) = (syntax.clone(), route.from.clone(), route.to.clone());
    Arc::new(move |text| {
        syntax.rewrite(text, |path| {
            is_stale(&from, &to, path).then(|| (from.len(), syntax.join_path(to.iter())))
        })
    })
}
