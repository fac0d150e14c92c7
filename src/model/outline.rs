//! A glance at what a file includes, at a fraction of the cost of parsing it. It only ever rules
//! files out of a run, and stands in for a file that does not parse.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Model, absolute_name};
use crate::base::data::Name;
use crate::base::span::{BOM, DocId, FileId};

/// The names under `classes` with their offsets, and whether those are sure to be all.
pub fn includes(text: &str) -> (Vec<(usize, &str)>, bool) {
    let mut names = Vec::new();
    let complete = scan(text, &mut names).is_some();
    (names, complete)
}

/// Gives up at anything but a plain block list.
fn scan<'a>(text: &'a str, names: &mut Vec<(usize, &'a str)>) -> Option<()> {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let odd_break = body.matches('\r').count() != body.matches("\r\n").count()
        || (!body.is_ascii() && body.contains(['\u{85}', '\u{2028}', '\u{2029}']));
    if odd_break {
        return None;
    }
    let (mut inside, mut found) = (false, false);
    for line in body.lines() {
        if !inside && found && line.starts_with(' ') {
            continue;
        }
        let content = line.split(" #").next().unwrap_or(line).trim();
        if content.is_empty() || content.starts_with('#') || content == "---" {
            continue;
        } else if !line.starts_with([' ', '-']) {
            inside = content == "classes:";
            if (inside && found)
                || (!inside
                    && (line.contains("classes")
                        || !line.starts_with(|c: char| c.is_alphanumeric() || c == '_')))
            {
                return None;
            }
            found = true;
        } else if inside {
            let name = content.strip_prefix("- ")?.trim_start();
            if !name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) {
                return None;
            }
            names.push((name.as_ptr().addr() - text.as_ptr().addr(), name));
        } else if !found {
            return None;
        }
    }
    Some(())
}

/// The classes that a file may include: by name, or by a name that starts with some text.
fn targets(model: &Model, doc: DocId) -> Vec<DocId> {
    if let Some(file) = doc.file().map(|file| &model[file])
        && let (names, true) = includes(file.text())
    {
        return names
            .into_iter()
            .filter_map(|(_, name)| model.class(absolute_name(name, file.name)))
            .collect();
    }
    let syntax = &model.reclass().syntax;
    let reached = |name: Name| -> Vec<DocId> {
        let Some((start, rest)) = name.as_str().split_once(&syntax.open) else {
            return model.class(name).into_iter().collect();
        };
        let end = rest.rsplit(&syntax.close).next().unwrap_or("");
        model
            .ids(|class| {
                class.is_class()
                    && class.name.as_str().starts_with(start)
                    && class.name.as_str().ends_with(end)
            })
            .into_iter()
            .map(DocId::first)
            .collect()
    };
    model[doc].includes.iter().flat_map(|include| reached(include.name)).collect()
}

/// `files`, and every file that may include one of them and is writable, a node or included by such.
pub fn includers(model: &Model, files: &[FileId]) -> HashSet<DocId> {
    let mut included_by: HashMap<DocId, Vec<DocId>> = HashMap::default();
    let roots = model.ids(|file| file.is_node() || (file.is_class() && file.is_writable()));
    let mut level: Vec<DocId> =
        roots.into_iter().map(DocId::first).chain(model.derived_nodes()).collect();
    let mut seen: HashSet<DocId> = level.iter().copied().collect();
    while !level.is_empty() {
        let edges: Vec<(DocId, Vec<DocId>)> =
            level.par_drain(..).map(|id| (id, targets(model, id))).collect();
        for (from, to) in
            edges.iter().flat_map(|(from, all)| all.iter().map(move |to| (*from, *to)))
        {
            included_by.entry(to).or_default().push(from);
            level.extend(seen.insert(to).then_some(to));
        }
    }
    let mut unvisited: Vec<DocId> = files.iter().flat_map(|file| model.documents(*file)).collect();
    if !model.reclass().mappings.is_empty() {
        unvisited.extend(model.nodes());
    }
    let mut found: HashSet<DocId> = HashSet::default();
    while let Some(id) = unvisited.pop() {
        if found.insert(id) {
            unvisited.extend(included_by.get(&id).into_iter().flatten());
        }
    }
    found
}
