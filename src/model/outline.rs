//! A glance at what a file includes, at a fraction of the cost of parsing it. It only ever rules
//! files out of a run, and stands in for a file that does not parse.

use super::{Model, absolute_name};
use crate::base::data::Name;
use crate::base::span::{BOM, DocId};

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

/// The classes that a document may include.
pub fn possible_includes(model: &Model, doc: DocId) -> Vec<DocId> {
    let mut classes = Vec::new();
    if let Some(file) = doc.file()
        && let (names, true) = includes(model[file].text())
    {
        let within = model[file].name;
        let found = names.iter().filter_map(|(_, name)| model.class(absolute_name(name, within)));
        return found.collect();
    }
    for include in &model[doc].includes {
        classes.extend(possible_classes(model, include.name));
    }
    classes
}

/// A name with references may be any class that starts and ends as it does.
fn possible_classes(model: &Model, name: Name) -> Vec<DocId> {
    let syntax = model.syntax();
    let Some((start, rest)) = name.as_str().split_once(&syntax.open) else {
        return model.class(name).into_iter().collect();
    };
    let end = rest.rsplit(&syntax.close).next().unwrap_or("");
    let files = model.ids(|file| {
        let name = file.name.as_str();
        file.is_class() && name.starts_with(start) && name.ends_with(end)
    });
    files.into_iter().map(DocId::first).collect()
}

/// False if the parser cannot find an inventory query in a document. The opening mark may be spelt
/// with escapes, and YAML respells white space and single quotes in it.
pub fn may_hold_query(model: &Model, doc: DocId) -> bool {
    let Some(file) = doc.file() else { return true };
    let text = model[file].text();
    let mark = &model.syntax().query_open;
    text.contains(mark) || text.contains('\\') || mark.contains([' ', '\n', '\''])
}
