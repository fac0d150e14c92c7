//! A glance at what a file includes and sets, at a fraction of the cost of parsing it. It only ever
//! rules files out of a run, and stands in for a file that does not parse.

use super::{Model, absolute_name};
use crate::base::data::Name;
use crate::base::span::{BOM, DocId};

pub struct Outline<'a> {
    /// The names under `classes`.
    pub includes: Vec<OutlinedInclude<'a>>,
    /// Whether those are sure to be all. The scan gives up at anything but a plain block list.
    pub is_complete: bool,
}

pub struct OutlinedInclude<'a> {
    pub offset: usize,
    pub name: &'a str,
}

/// The top-level section that a line is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ScannedSection {
    NoneYet,
    Classes,
    Other,
}

pub fn scan(text: &str) -> Outline<'_> {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let mut outline = Outline { includes: Vec::new(), is_complete: false };
    if has_unusual_line_break(body) {
        return outline;
    }

    let mut section = ScannedSection::NoneYet;
    for line in body.lines() {
        if section == ScannedSection::Other && line.starts_with(' ') {
            continue;
        }
        let content = line.split(" #").next().unwrap_or(line).trim();
        if content.is_empty() || content.starts_with('#') || content == "---" {
            continue;
        }
        if !line.starts_with([' ', '-']) {
            section = if content == "classes:" && section == ScannedSection::NoneYet {
                ScannedSection::Classes
            } else if starts_another_section(line) {
                ScannedSection::Other
            } else {
                return outline;
            };
        } else if section == ScannedSection::Classes {
            let Some(name) = plain_item(content) else { return outline };
            let offset = name.as_ptr().addr() - text.as_ptr().addr();
            outline.includes.push(OutlinedInclude { offset, name });
        } else if section == ScannedSection::NoneYet {
            return outline;
        }
    }
    outline.is_complete = true;
    outline
}

/// The lines that may have a key directly under `parameters`. `None` unless that is a plain block map.
pub fn top_level_lines(text: &str) -> Option<Vec<&str>> {
    let start = text.find("parameters")?;
    let below = text[start..].strip_prefix("parameters:\n")?;
    // A merge key brings in keys from any depth, and a later section may take the place of this one.
    if below.contains("<<") || below.contains("parameters") || has_unusual_line_break(below) {
        return None;
    }
    let has_content = |line: &&str| !matches!(line.trim_ascii().bytes().next(), None | Some(b'#'));
    let first = below.lines().find(has_content)?;
    let first_key = first.trim_start_matches(' ');
    if !first_key.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
        return None;
    }
    let indentation = &first[..first.len() - first_key.len()];
    let unindented = below.lines().filter_map(|line| line.strip_prefix(indentation));
    let lines: Vec<&str> = unindented.filter(|line| !line.starts_with(' ')).collect();
    // After an alias, a tag or a `?`, the name of the key may be on another line.
    let hides_name = |line: &&str| line.starts_with(['*', '&', '!', '?']);
    if lines.iter().any(hides_name) { None } else { Some(lines) }
}

/// Whether a key may be an alias, follow a `?` or have an escape, so that no search finds its name.
pub fn may_hide_key(text: &str) -> bool {
    let bytes = text.as_bytes();
    for at in memchr::memchr2_iter(b'*', b'?', bytes) {
        let follows_gap =
            text[..at].ends_with(|c: char| c.is_whitespace() || matches!(c, '{' | '[' | ','));
        let has_name =
            text[at + 1..].starts_with(|c: char| c.is_alphanumeric() || "_-".contains(c));
        if follows_gap && (bytes[at] == b'?' || has_name) {
            return true;
        }
    }
    let has_escape_in_key =
        |line: &str| line.split_once('\\').is_some_and(|(_, rest)| rest.contains(':'));
    text.contains('\\') && text.lines().any(has_escape_in_key)
}

/// YAML knows more line breaks than `str::lines` does.
fn has_unusual_line_break(text: &str) -> bool {
    text.match_indices('\r').any(|(at, _)| !text[at..].starts_with("\r\n"))
        || (!text.is_ascii() && text.contains(['\u{85}', '\u{2028}', '\u{2029}']))
}

/// A quoted key or a merge key may still stand for `classes`.
fn starts_another_section(line: &str) -> bool {
    !line.contains("classes") && line.starts_with(|c: char| c.is_alphanumeric() || c == '_')
}

fn plain_item(content: &str) -> Option<&str> {
    let name = content.strip_prefix("- ")?.trim_start();
    name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)).then_some(name)
}

/// The absolute names under `classes` in a class or a node, with any references unexpanded.
pub fn included_names(model: &Model, doc: DocId) -> Vec<Name> {
    if let Some(file) = doc.file().map(|file| &model[file])
        && !file.is_parsed()
        && let Outline { includes, is_complete: true } = scan(file.text())
    {
        return includes.iter().map(|include| absolute_name(include.name, file.anchor)).collect();
    }
    model[doc].includes.iter().map(|include| include.name).collect()
}

/// The classes that a document may include.
pub fn possible_includes(model: &Model, doc: DocId) -> Vec<DocId> {
    let mut classes = Vec::new();
    for name in included_names(model, doc) {
        match model.class(name) {
            Some(class) if !model.syntax().is_template(name.as_str()) => classes.push(class),
            _ => classes.extend(possible_classes(model, name)),
        }
    }
    classes
}

/// A name with references may be any class that starts and ends as it does.
pub(super) fn possible_classes(model: &Model, name: Name) -> Vec<DocId> {
    let syntax = model.syntax();
    if let Some(matched) = model.wildcard_matches(name) {
        return matched.iter().filter_map(|class| model.class(*class)).collect();
    }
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
