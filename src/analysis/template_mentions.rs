//! Searches the templates from which classes and nodes are generated. They are not parsed, so this
//! finds what a person should look at, and proves nothing.

use std::collections::BTreeSet;

use crate::base::data::Name;
use crate::base::key::Key;
use crate::files::SnapshotFile;
use crate::model::{Filling, Model, absolute_name, may_be};

/// `path:line` for each place where a template reads a key, or seems to set it.
pub fn of_key(model: &Model, key: &Key) -> Vec<String> {
    let syntax = model.syntax();
    let path = syntax.join_path(key.iter());
    let reads = |line: &str| {
        line.match_indices(&path).any(|(start, _)| {
            let rest = &line[start + path.len()..];
            (line[..start].ends_with(&syntax.open) || line[..start].ends_with("self:"))
                && !rest.starts_with(is_in_name)
        })
    };
    let levels: Vec<&str> =
        key.iter().filter_map(|level| Some(level.as_name()?.as_str())).collect();
    search(model, |template| {
        let text = &template.content.text;
        let mut lines = lines_where(text, reads);
        lines.extend(line_that_sets(text, &levels));
        lines
    })
}

/// The same where one includes a class, or may compute its name.
pub fn of_class(model: &Model, class: Name) -> Vec<String> {
    search(model, |template| {
        let within = model.class_name_at(&template.path).unwrap_or(Name::new(""));
        let names_it = |written: &str| {
            let name = absolute_name(written.trim_matches([' ', '\'', '"']), within);
            // An item that is all one tag could be anything.
            name.as_str().starts_with(is_in_name)
                && may_be(name.as_str(), model.syntax(), class.as_str(), Filling::OnePart)
        };
        lines_where(&template.content.text, |line| {
            let content = line.split(" #").next().unwrap_or(line).trim();
            match content.strip_prefix("- ") {
                Some(item) => names_it(item),
                None => content.contains("classes") && content.split(['[', ',', ']']).any(names_it),
            }
        })
    })
}

fn lines_where(text: &str, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<usize> {
    text.lines().enumerate().filter(|(_, line)| is_wanted(line)).map(|(at, _)| at).collect()
}

/// `lines_in` counts from 0. A template that is a document of the model is left out.
fn search(model: &Model, lines_in: impl Fn(&SnapshotFile) -> BTreeSet<usize>) -> Vec<String> {
    let snapshot = model.snapshot();
    let mut places = Vec::new();
    for template in snapshot.templates.iter() {
        if snapshot.selection.is_document(&template.path) {
            continue;
        }
        for line in lines_in(template) {
            places.push(format!("{}:{}", model.setup.show(&template.path), line + 1));
        }
    }
    places
}

/// The line of the last level, if each level is a key on that line or before it.
fn line_that_sets(text: &str, levels: &[&str]) -> Option<usize> {
    let mut missing = levels;
    for (number, line) in text.lines().enumerate() {
        while let Some((level, rest)) = missing.split_first()
            && has_key(line, level)
        {
            missing = rest;
        }
        if missing.is_empty() {
            return Some(number);
        }
    }
    None
}

fn has_key(line: &str, name: &str) -> bool {
    line.match_indices(name).any(|(start, _)| {
        let before = &line[..start];
        let after = line[start + name.len()..].trim_start_matches(['\'', '"']);
        let is_key = after.strip_prefix(':').is_some_and(|rest| !rest.starts_with(is_in_name));
        is_key && !before.ends_with(is_in_name) && !before.trim_start().starts_with('#')
    })
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '-'
}
