//! A tag in a key or a value must mean at its new place what it meant at the old one.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::PlacedTag;
use crate::model::File;
use crate::syntax::template::variables::{self, SeenAssignments};
use crate::syntax::template::{TagRole, WordKind};
use crate::syntax::yaml::Style;

/// All that decides what a tag puts out, and how YAML reads that.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct TagReading {
    assignments: SeenAssignments,
    is_verbatim: bool,
    quoting: TagQuoting,
    /// The margin of its line, if its output is indented by a fixed amount.
    margin: Option<usize>,
    /// It reads a variable where that is not set, although the template sets it elsewhere.
    is_out_of_scope: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum TagQuoting {
    None,
    Single,
    Double,
    Block,
}

#[derive(Default)]
pub struct TagReadings<'a> {
    /// For each text of a tag, how often it has each reading.
    counts: BTreeMap<&'a str, BTreeMap<TagReading, usize>>,
    /// What the step makes of the tags that it changes. Their readings may change with them.
    rewritten: HashSet<&'a str>,
}

pub fn of<'a>(file: &File, placed: &'a [PlacedTag<'_>]) -> TagReadings<'a> {
    let (text, tags) = (file.text(), &file.parsed().tags);
    let words = tags.iter().filter(|tag| tag.role != TagRole::Verbatim).flat_map(|tag| &tag.words);
    let defined = words.filter(|word| word.kind == WordKind::Definition);
    let defined: HashSet<&str> = defined.map(|word| word.span.of(text)).collect();

    let mut readings = TagReadings::default();
    for (one, assignments) in placed.iter().zip(variables::seen_assignments(text, tags)) {
        if let Some(new_text) = &one.new_text {
            readings.rewritten.insert(new_text);
            continue;
        }
        let read = one.tag.words.iter().filter(|word| word.kind.reads());
        let is_out_of_scope = read
            .zip(&assignments.by_name)
            .any(|(word, &number)| number == 0 && defined.contains(word.span.of(text)));
        let line = file.line_at(one.tag.span.range().start).of(text);
        let margin = || line.len() - line.trim_start_matches([' ', '-']).len();
        let reading = TagReading {
            assignments,
            is_verbatim: one.tag.role == TagRole::Verbatim,
            quoting: match one.style {
                Some(Style::Single) => TagQuoting::Single,
                Some(Style::Double) => TagQuoting::Double,
                Some(Style::Block) => TagQuoting::Block,
                Some(Style::Plain | Style::Flow) | None => TagQuoting::None,
            },
            margin: one.tag.has_fixed_indent(text).then(margin),
            is_out_of_scope,
        };
        *readings.counts.entry(one.text).or_default().entry(reading).or_default() += 1;
    }
    readings
}

/// A step may remove a tag, and its value may bring one. It may not exchange one reading for another.
pub fn check(old: &TagReadings<'_>, new: &TagReadings<'_>) -> Result<(), String> {
    let none = BTreeMap::new();
    for (text, after) in &new.counts {
        let before = old.counts.get(text).unwrap_or(&none);
        let Some(gained) = first_surplus(after, before) else { continue };
        if let Some(lost) = first_surplus(before, after) {
            return Err(difference(lost, gained).to_owned());
        }
        if gained.is_out_of_scope && !old.rewritten.contains(text) {
            return Err("a new template tag would read a variable where that is not set".to_owned());
        }
    }
    Ok(())
}

fn first_surplus<'r>(
    these: &'r BTreeMap<TagReading, usize>,
    others: &BTreeMap<TagReading, usize>,
) -> Option<&'r TagReading> {
    let surplus = these.iter().find(|(reading, count)| others.get(reading) < Some(count));
    surplus.map(|(reading, _)| reading)
}

fn difference(old: &TagReading, new: &TagReading) -> &'static str {
    if old.is_verbatim != new.is_verbatim {
        "a template tag would move into a `raw` block or out of one"
    } else if old.assignments.by_name != new.assignments.by_name {
        "a template tag would move past the `set` of a variable that it reads, or past another \
         tag that gives it a value"
    } else if old.assignments != new.assignments {
        "a template tag would move past another one that may change what it reads"
    } else if old.margin != new.margin {
        "a template tag that indents by a fixed amount would get another depth"
    } else {
        "a template tag would get other quotes, which may change the type of its value"
    }
}
