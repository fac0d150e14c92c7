//! What must hold of every edited file, whatever the step.

use std::collections::BTreeSet;

use super::Failure;
use super::attempt::Attempt;
use super::contract::Contract;
use crate::base::data::Name;
use crate::base::span::FileId;
use crate::model::{File, SECTIONS};
use crate::syntax::document::{Tag, TagRole};

pub fn check(attempt: &Attempt<'_>, contract: &dyn Contract, id: FileId) -> Result<(), Failure> {
    let old = &attempt.before.model[id];
    let new = &attempt.after.model[id];
    let reason = if new.is_broken() || old.documents().len() != new.documents().len() {
        "the edited text would not parse as before"
    } else if !old.is_writable() || !new.is_writable() {
        "a read-only file would be written"
    } else if old.path() != new.path() && !contract.moves_files() {
        "the file would move"
    } else if !keeps_tags(contract, id, old, new) {
        "the template's tags would change"
    } else if passes_an_assignment(old, new) {
        "a template tag would move past the `set` of a variable that it reads"
    } else if irregular_maps(new) > irregular_maps(old) {
        "a key would be written twice"
    } else if unread_sections(old) != unread_sections(new) {
        "a section that reclass does not read would come or go"
    } else {
        return Ok(());
    };
    Err(attempt.failure_in(id, reason))
}

/// The tags that shape a template. The others are part of a key or a value, and so of its data.
fn structural_tags(file: &File) -> impl Iterator<Item = &Tag> {
    let tags = file.parsed().tags.iter();
    tags.filter(|tag| tag.alone || !matches!(tag.role, TagRole::Emits | TagRole::Silent))
}

fn keeps_tags(contract: &dyn Contract, id: FileId, old: &File, new: &File) -> bool {
    let mut expected = Vec::new();
    for tag in structural_tags(old) {
        let unchanged = || tag.span.of(old.text()).to_owned();
        expected.push(contract.new_tag(id, tag.span).unwrap_or_else(unchanged));
    }
    structural_tags(new).map(|tag| tag.span.of(new.text())).eq(&expected)
}

/// A tag, and how many assignments to its variables come before it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TagReading<'a> {
    text: &'a str,
    assignments: usize,
}

/// Whether a tag of the old text would read its variables at another point of the template.
fn passes_an_assignment(old: &File, new: &File) -> bool {
    let before = tag_readings(old);
    let texts: BTreeSet<&str> = before.iter().map(|reading| reading.text).collect();
    tag_readings(new).difference(&before).any(|reading| texts.contains(reading.text))
}

fn tag_readings(file: &File) -> BTreeSet<TagReading<'_>> {
    let mut readings = BTreeSet::new();
    let mut assigned: foldhash::HashMap<&str, usize> = Default::default();
    for tag in &file.parsed().tags {
        let text = tag.inner(file.text());
        let words = || text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let assignments = words().filter_map(|word| assigned.get(word)).sum();
        readings.insert(TagReading { text, assignments });
        if let Some(rest) = text.strip_prefix("set ") {
            let variables = rest.split('=').next().unwrap_or(rest);
            for variable in variables.split(',') {
                *assigned.entry(variable.trim()).or_default() += 1;
            }
        }
    }
    readings
}

/// How many maps have a duplicate key or a merge key.
fn irregular_maps(file: &File) -> usize {
    let mut count = 0;
    for root in file.roots() {
        root.each_written(&mut |node| {
            if node.map().is_some_and(|map| map.is_irregular()) {
                count += 1;
            }
        });
    }
    count
}

/// Only their names are compared, since an edit may change an anchor that lies in one.
fn unread_sections(file: &File) -> Vec<Name> {
    if file.is_standalone() {
        return Vec::new();
    }
    let names = file.roots().flat_map(|root| root.entries()).map(|entry| entry.key);
    names.filter(|name| !SECTIONS.contains(&name.as_str())).collect()
}
