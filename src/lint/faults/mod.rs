//! Resolves every view, and reports each fault once, where it can be fixed, with the nodes it breaks.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::base::data::Name;
use crate::base::fault::{Cause, Fault, Limit, ValueType};
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::base::wording;
use crate::change::PathFilter;
use crate::lint::diagnostic::{Diagnostic, Help, RelatedPlace, Severity};
use crate::model::DocKind;
use crate::model::may_be;
use crate::model::salt::storage::class_lists;
use crate::resolve::{Hierarchy, View, provenance};

/// Looking for a close name costs a pass over all names, so only so many findings get one.
const MOST_SUGGESTIONS: usize = 200;

struct Report<'a> {
    view: Option<&'a View>,
    place: DocSpan,
    faults: Vec<Fault>,
    nodes: Vec<Name>,
    wanted: bool,
}

/// The faults to report, and those of read-only classes that break no node.
pub fn find(hierarchy: &Hierarchy, paths: PathFilter<'_>) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
    let model = &hierarchy.model;
    let includes_paths =
        |view: &View| view.docs().any(|file| paths.admits(&model[model.file_of(file)]));
    let views: Vec<&View> = hierarchy.views().iter().filter(|view| includes_paths(view)).collect();
    // Values are resolved only in views that no larger view stands for.
    let (mut views, parts): (Vec<&View>, Vec<&View>) = views
        .into_iter()
        .partition(|view| !model[view.root].is_standalone() && hierarchy.is_top(view));
    let mut faults = hierarchy.certain_faults(&views);
    faults.extend(parts.iter().map(|view| {
        view.faults.iter().filter(|fault| hierarchy.is_certain(view, fault)).cloned().collect()
    }));
    views.extend(parts);
    faults.iter_mut().for_each(|faults| drop_explained(hierarchy, faults));
    let of_views = views
        .iter()
        .zip(faults)
        .flat_map(|(view, faults)| faults.into_iter().map(move |fault| (Some(*view), fault)));

    let (mut reports, mut positions): (Vec<Report<'_>>, HashMap<_, usize>) = Default::default();
    let mut reported: BTreeSet<DocSpan> = BTreeSet::new();
    for (view, fault) in of_views.chain(model.faults().iter().map(|fault| (None, fault.clone()))) {
        let node = view.filter(|view| view.is_node());
        let place = node.map_or_else(
            || writable_side(hierarchy, &fault),
            |node| blame(hierarchy, node, listed_at(hierarchy, &fault)),
        );
        let wanted = node.is_some() || view.is_none() || model[place.doc].is_writable();
        // Nodes come first. What they report at an include is not counted again for the class.
        if !wanted && reported.contains(&fault.place) {
            continue;
        }
        reported.extend(wanted.then_some(fault.place));
        let identity = match &fault.cause {
            // Each view meets a cycle at a different include.
            Cause::ClassCycle(names) => {
                (None, format!("{:?}", names.iter().collect::<BTreeSet<_>>()))
            }
            // A chain that is too long is too long from each class in it.
            Cause::Limit(Limit::IncludeDepth) => (None, fault.message()),
            // All that one include fails to get is one thing to fix.
            Cause::Unresolved { .. } if place != fault.place => (Some(place), String::new()),
            _ => (Some(place), fault.message()),
        };
        let at = *positions.entry(identity).or_insert(reports.len());
        if at == reports.len() {
            reports.push(Report { view, place, faults: Vec::new(), nodes: Vec::new(), wanted });
        }
        let report = &mut reports[at];
        report
            .nodes
            .extend(node.map(|node| node.name).filter(|name| report.nodes.last() != Some(name)));
        report.faults.push(fault);
    }
    let diagnostics: Vec<_> = reports
        .into_par_iter()
        .enumerate()
        .map(|(at, report)| (report.wanted, describe(hierarchy, report, at < MOST_SUGGESTIONS)))
        .collect();
    let (wanted, counted): (Vec<_>, Vec<_>) =
        diagnostics.into_iter().partition(|(wanted, _)| *wanted);
    let strip = |pairs: Vec<(bool, Diagnostic)>| {
        pairs.into_iter().map(|(_, diagnostic)| diagnostic).collect()
    };
    (strip(wanted), strip(counted))
}

/// Leaves out missing keys that follow from another fault.
fn drop_explained(hierarchy: &Hierarchy, faults: &mut Vec<Fault>) {
    let missing = |fault: &Fault| {
        if let Cause::Unresolved { path, .. } = &fault.cause { Some(path.clone()) } else { None }
    };
    let paths: BTreeSet<Key> = faults.iter().filter_map(missing).collect();
    let explained: BTreeSet<&Key> = paths
        .iter()
        .filter(|path| {
            faults
                .iter()
                .filter(|fault| fault.key.is_empty())
                .any(|fault| explains(hierarchy, fault, path, paths.len()))
        })
        .collect();
    faults.retain(|fault| {
        fault.key.is_empty() || missing(fault).is_none_or(|path| !explained.contains(&path))
    });
}

/// Whether a file or a class that the view lacks is the likely reason for a missing key.
fn explains(hierarchy: &Hierarchy, fault: &Fault, path: &Key, missing: usize) -> bool {
    let model = &hierarchy.model;
    let file = &model[model.file_of(fault.place.doc)];
    match &fault.cause {
        _ if file.is_broken() => {
            file.content().failure.is_some()
                || path.last().is_some_and(|name| file.text().contains(&format!("{name}:")))
        }
        // A class that is lost takes many keys with it; a slip of the pen takes one.
        _ if missing > 3 => true,
        Cause::ClassNotFound(name) => {
            let meant = wording::closest(name.as_str(), model.class_names())
                .and_then(|name| model.class(Name::new(name)));
            meant.is_some_and(|class| {
                !provenance::definitions(model, &View::new(model, class), path).is_empty()
            })
        }
        _ => false,
    }
}

fn writable_side(hierarchy: &Hierarchy, fault: &Fault) -> DocSpan {
    match fault.cause {
        Cause::Conflict { beneath: other, .. } | Cause::Constant { sealed: other }
            if !hierarchy.model[fault.place.doc].is_writable()
                && hierarchy.model[other.doc].is_writable() =>
        {
            other
        }
        _ => fault.place,
    }
}

/// For a class that a derived node lacks, the item under `reclass:storage` that names it.
fn listed_at(hierarchy: &Hierarchy, fault: &Fault) -> DocSpan {
    let (origin, Cause::ClassNotFound(class)) = (written_at(hierarchy, fault.place), &fault.cause)
    else {
        return fault.place;
    };
    let file = &hierarchy.model[origin.doc];
    let mut items = class_lists(file)
        .into_iter()
        .flat_map(|list| list.items)
        .filter(|item| item.span.start >= origin.span.start);
    let item = items.find(|item| {
        item.as_str()
            .is_some_and(|name| may_be(name, hierarchy.model.syntax(), class.as_str(), true))
    });
    item.filter(|_| origin != fault.place && file.is_writable())
        .map_or(fault.place, |item| DocSpan { span: item.span, ..origin })
}

/// For a derived node, the entry that describes it.
fn written_at(hierarchy: &Hierarchy, at: DocSpan) -> DocSpan {
    match hierarchy.model.derived_node(at.doc) {
        Some(node) => DocSpan { doc: DocId::first(node.origin.file), span: node.origin.span },
        None => at,
    }
}

/// The place itself if it is writable, or else the writable include that brings it into the node.
fn blame(hierarchy: &Hierarchy, node: &View, place: DocSpan) -> DocSpan {
    let model = &hierarchy.model;
    let nearest = |view: &View, place: DocSpan| match model[place.doc].is_writable() {
        true => Some(place),
        false => view.position(place.doc).and_then(|_| view.writable_includer(model, place.doc)),
    };
    // A derived node is written nowhere but in its master's classes.
    let in_master = || {
        let origin = written_at(hierarchy, DocSpan::start_of(node.root));
        let domain = |view: &View| view.name.as_str().split_once('.').map(|(_, domain)| domain);
        let master = hierarchy
            .containing(origin.doc)
            .find(|view| view.kind == DocKind::Derived && domain(view) == domain(node));
        master.filter(|_| node.kind == DocKind::Derived).and_then(|master| nearest(master, origin))
    };
    nearest(node, place).or_else(in_master).unwrap_or(written_at(hierarchy, place))
}

fn describe(hierarchy: &Hierarchy, report: Report<'_>, suggest: bool) -> Diagnostic {
    let (model, fault) = (&hierarchy.model, &report.faults[0]);
    let mut diagnostic =
        Diagnostic::new(fault.lint(), Severity::Error, model.place(report.place), fault.message());
    diagnostic.nodes = report.nodes;
    let mut missing: Vec<(&Key, DocSpan)> = Vec::new();
    let mut seen = BTreeSet::new();
    for fault in &report.faults {
        match &fault.cause {
            Cause::Unresolved { path, .. } if seen.insert(path) => {
                missing.push((path, fault.place))
            }
            _ => {}
        }
    }
    let other = match fault.cause {
        Cause::Conflict { beneath, old, .. } => Some((beneath, format!("it is {old} here"))),
        Cause::Constant { sealed } => Some((sealed, "it is sealed here".to_owned())),
        _ => None,
    };
    if report.place != fault.place && !model[fault.place.doc].is_derived() {
        let source = model.shown(model.file_of(fault.place.doc));
        let references: Vec<String> =
            missing.iter().map(|(path, _)| format!("`${{{path}}}`")).collect();
        diagnostic.message = match &references[..] {
            [] => format!("{} (in {source})", fault.message_elsewhere()),
            [one] => format!("{one} is not defined, and {source} reads it"),
            all => format!(
                "{} are not defined, and read-only classes read them",
                wording::some_of(all, 12)
            ),
        };
        diagnostic.subject = diagnostic.message.clone();
        let places = missing.iter().map(|(_, place)| (*place, "it is read here")).take(3);
        diagnostic.related = places
            .chain(missing.is_empty().then_some((fault.place, "the fault is here")))
            .map(|(place, label)| RelatedPlace {
                place: model.place(place),
                label: label.to_owned(),
            })
            .collect();
    } else if let [(path, _)] = missing[..] {
        diagnostic.subject = path.to_string();
    }
    diagnostic.related.extend(
        other
            .map(|(place, label)| RelatedPlace { place: model.place(place), label })
            .filter(|related| related.place != model.place(report.place)),
    );
    diagnostic.help = advice(hierarchy, report.view.filter(|_| suggest), fault, missing.len());
    diagnostic
}

fn advice(
    hierarchy: &Hierarchy,
    view: Option<&View>,
    fault: &Fault,
    missing: usize,
) -> Option<Help> {
    let model = &hierarchy.model;
    let name = fault.key.last().map(ToString::to_string).unwrap_or_default();
    Some(Help::Advice(match &fault.cause {
        Cause::ClassNotFound(class) if class.as_str().contains(&model.reclass().syntax.open) => {
            "a class name can use only a parameter that is a plain scalar, with no reference in it"
                .to_owned()
        }
        Cause::ClassNotFound(class) => {
            let shorter = [".init", ".yml", ".yaml"]
                .iter()
                .find_map(|ending| class.as_str().strip_suffix(ending))
                .filter(|name| model.class(Name::new(name)).is_some());
            let meant = shorter.or_else(|| {
                view.and_then(|_| wording::closest(class.as_str(), model.class_names()))
            })?;
            return Some(Help::DidYouMean(meant.to_owned()));
        }
        Cause::Unresolved { .. } if fault.key.is_empty() => {
            "a class name sees only the classes before it, not the parameters of its own file"
                .to_owned()
        }
        Cause::Unresolved { path, .. } => {
            match view.filter(|_| missing == 1).and_then(|view| close_key(hierarchy, view, path)) {
                Some(meant) => return Some(Help::DidYouMean(format!("${{{meant}}}"))),
                None if path
                    .first()
                    .is_some_and(|first| first.to_string().starts_with(char::is_uppercase)) =>
                {
                    "write `\\${` to keep a shell variable as text".to_owned()
                }
                None => format!(
                    "define {} in a class of these nodes",
                    if missing == 1 { "it" } else { "them" }
                ),
            }
        }
        Cause::Accident(_) => {
            "refer to the key where the value is written, or put that key earlier".to_owned()
        }
        Cause::Conflict { new: ValueType::Null, .. } => {
            format!("remove the empty key, or write `~{name}` to clear the earlier value")
        }
        Cause::Conflict { .. } => format!(
            "give both the same type, or write `~{name}` in the later one to replace the earlier"
        ),
        _ => return None,
    }))
}

/// The path with its first unknown level replaced by a close name that the view has.
fn close_key(hierarchy: &Hierarchy, view: &View, path: &Key) -> Option<Key> {
    let model = &hierarchy.model;
    let known = (0..path.len())
        .find(|&length| provenance::definitions(model, view, &path[..=length]).is_empty())?;
    let parents = view.docs().filter_map(|file| model[file].data.as_ref()?.get(&path[..known]));
    let names = parents.flat_map(|parent| parent.entries()).map(|entry| entry.name.as_str());
    let wrong = path[known].to_string();
    // `node04` is another node, not a slip for `node03`.
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let meant =
        wording::closest(&wrong, names).filter(|meant| letters(meant) != letters(&wrong))?;
    Some(Key(path[..known].to_vec()).child(Name::new(meant)).join(&path[known + 1..]))
}
