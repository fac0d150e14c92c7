//! Reads printed text as YAML, line by line and by its indentation alone, to tell under which keys
//! each value was printed. A value in any place that is not plain is used whole.

use std::rc::Rc;

use super::Evaluator;
use super::objects::Object;
use super::printout::{Chunk, PrintedValue};
use super::values::{Atom, Atoms, HOLE, ONLY_HOLE};
use crate::base::limits;

#[derive(Clone, PartialEq)]
pub enum OutlineLevel {
    /// It may have holes.
    Key(Rc<str>),
    Item,
}

impl OutlineLevel {
    pub fn key(&self) -> Option<&str> {
        match self {
            OutlineLevel::Key(name) => Some(name),
            OutlineLevel::Item => None,
        }
    }
}

/// One line that is no comment and is not blank.
pub struct OutlineRow {
    pub path: Vec<OutlineLevel>,
    /// It has a key in the first column.
    pub starts_block: bool,
    /// What follows its key or its dash, with a hole for each of `prints`.
    pub value: String,
    pub prints: Vec<PrintedValue>,
    /// Where it is written.
    pub template: usize,
    pub offset: u32,
}

impl OutlineRow {
    /// The value, if one print is all of it.
    pub fn only_print(&self) -> Option<&Atoms> {
        self.prints.first().filter(|_| self.value == ONLY_HOLE).map(|printed| &printed.value)
    }
}

#[derive(Default)]
struct PrintedLine {
    text: String,
    prints: Vec<PrintedValue>,
    template: usize,
    offset: u32,
}

fn lines_of(chunks: &[Chunk<'_>]) -> Vec<PrintedLine> {
    let mut lines = Vec::new();
    let mut line = PrintedLine::default();
    for chunk in chunks {
        match chunk {
            Chunk::Printed(printed) => {
                (line.template, line.offset) = (printed.template, printed.offset);
                line.text.push(HOLE);
                line.prints.push(printed.clone());
            }
            Chunk::Raw { text, template, offset } => {
                let mut offset = *offset;
                for (count, part) in text.split('\n').enumerate() {
                    if count > 0 {
                        lines.push(std::mem::take(&mut line));
                    }
                    if line.text.trim().is_empty() {
                        (line.template, line.offset) = (*template, offset);
                    }
                    line.text.extend(part.split(HOLE));
                    offset += part.len() as u32 + 1;
                }
            }
        }
    }
    lines.push(line);
    lines
}

/// The keys and items that a line lies in, each with its column.
#[derive(Default)]
struct OpenLevels(Vec<(usize, OutlineLevel)>);

impl OpenLevels {
    /// Takes the dashes and the key of a line, and gives the rest of it.
    fn enter<'t>(&mut self, line: &'t str) -> &'t str {
        let mut rest = line.trim();
        let column_of = |rest: &str| line.trim_end().len() - rest.len();
        while rest == "-" || rest.starts_with("- ") {
            // The items of a list may stand in the column of its key.
            let column = column_of(rest);
            self.0
                .retain(|(own, level)| *own < column || (*own == column && level.key().is_some()));
            self.push(column, OutlineLevel::Item);
            rest = rest[1..].trim_start();
        }
        let column = column_of(rest);
        self.0.retain(|(own, _)| *own < column);
        let entry = rest.split_once(": ").or(rest.strip_suffix(':').map(|key| (key, "")));
        match entry {
            Some((key, value)) if !rest.starts_with(['{', '[']) => {
                self.push(column, OutlineLevel::Key(key.trim().trim_matches(['\'', '"']).into()));
                value.trim_start()
            }
            _ => rest,
        }
    }

    fn push(&mut self, column: usize, level: OutlineLevel) {
        if self.0.len() < limits::NESTING {
            self.0.push((column, level));
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn outline(&mut self, chunks: &[Chunk<'a>]) -> Vec<OutlineRow> {
        let mut rows = Vec::new();
        let mut open = OpenLevels::default();
        for PrintedLine { text, mut prints, template, offset } in lines_of(chunks) {
            if !self.spend(1 + open.0.len() + text.len() / 16) {
                break;
            }
            let is_content = !text.trim().is_empty() && !text.trim_start().starts_with('#');
            let value = if is_content { open.enter(&text) } else { "" };
            let in_value = prints.split_off(prints.len() - value.matches(HOLE).count());
            for printed in &prints {
                self.use_printed_whole(printed);
            }
            if !is_content {
                continue;
            }
            let path: Vec<OutlineLevel> = open.0.iter().map(|(_, level)| level.clone()).collect();
            let starts_block = path.len() == 1 && !text.starts_with([' ', '-']);
            let value = value.to_owned();
            let row = OutlineRow { path, starts_block, value, prints: in_value, template, offset };
            self.read_pillar_argument(&row);
            rows.push(row);
        }
        rows
    }

    /// The strings that the value of a row may be, without quotes and a comment.
    pub(super) fn text_of_row(&mut self, row: &OutlineRow) -> Atoms {
        let written = row.value.split(" #").next().unwrap_or_default().trim();
        let mut parts = written.trim_matches(['\'', '"']).split(HOLE);
        let mut text = Atoms::text(parts.next().unwrap_or_default());
        for (part, printed) in parts.zip(&row.prints) {
            self.use_printed_whole(printed);
            text = text.followed_by(&self.as_text(&printed.value)).followed_by(&Atoms::text(part));
        }
        text
    }

    pub(super) fn use_row_whole(&mut self, row: &OutlineRow) {
        for printed in &row.prints {
            self.use_printed_whole(printed);
        }
    }

    pub(super) fn data_of_printout(&mut self, id: usize) -> Atoms {
        let chunks = self.printouts[id].chunks.clone();
        if let [Chunk::Printed(only)] = &chunks[..] {
            return only.value.clone();
        }
        self.spend(chunks.len());
        let rows = self.outline(&chunks);
        self.data_of_rows(&rows.iter().collect::<Vec<_>>(), 0)
    }

    /// The map or the list that some rows make, without the first `skipped` levels of each.
    pub(super) fn data_of_rows(&mut self, rows: &[&OutlineRow], skipped: usize) -> Atoms {
        let root = self.objects.len();
        let data = self.new_object(Object::open());
        // With an alias or an open bracket, a value is not only where its line says.
        let is_plain = |row: &&OutlineRow| {
            let is_open_flow = row.value.starts_with(['{', '[']) && !row.value.contains(['}', ']']);
            !row.value.starts_with('&') && !is_open_flow
        };
        let are_plain = rows.iter().all(is_plain);
        for row in rows {
            let value = match row.only_print() {
                Some(value) if are_plain => value.clone(),
                _ if row.value.is_empty() || row.value.contains(' ') => {
                    self.use_row_whole(row);
                    Atoms::default()
                }
                // A word may become a key.
                _ => self.text_of_row(row),
            };
            let path = row.path.iter().skip(skipped).filter(|level| level.key() != Some("<<"));
            self.put_at(root, &path.collect::<Vec<_>>(), &value);
        }
        data
    }

    fn put_at(&mut self, root: usize, path: &[&OutlineLevel], value: &Atoms) {
        let Some((last, parents)) = path.split_last() else {
            return self.objects[root].merged.add_all(value);
        };
        let parent = parents.iter().fold(root, |id, level| self.child_object(id, level));
        let own = self.child_object(parent, last);
        for atom in value.iter() {
            let place = match atom {
                Atom::Text(_) => self.objects[parent].slot(last.key().unwrap_or(ONLY_HOLE)),
                _ => &mut self.objects[own].merged,
            };
            place.add(atom.clone());
        }
    }

    fn child_object(&mut self, parent: usize, level: &OutlineLevel) -> usize {
        let new = self.objects.len();
        let object = &mut self.objects[parent];
        object.is_list |= *level == OutlineLevel::Item;
        let slot = object.slot(level.key().unwrap_or(ONLY_HOLE));
        for atom in slot.iter() {
            if let Atom::Object(id) = atom {
                return *id;
            }
        }
        slot.add(Atom::Object(new));
        self.new_object(Object::open());
        new
    }
}
