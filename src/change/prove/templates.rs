//! What must hold of an edited template, beside the data of its branches.

use std::collections::BTreeSet;

use super::contract::Contract;
use crate::base::span::FileId;
use crate::model::File;
use crate::syntax::document::{Tag, TagRole};

pub fn check(contract: &dyn Contract, id: FileId, old: &File, new: &File) -> Result<(), String> {
    if !keeps_tags(contract, id, old, new) {
        return Err("the template's tags would change".to_owned());
    }
    if passes_an_assignment(old, new) {
        return Err("a template tag would move past the `set` of a variable that it reads".into());
    }
    Ok(())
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
