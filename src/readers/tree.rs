//! The keys that some code reads, as a tree with the lines that read each.

use std::fmt;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::KeyReads;
use crate::base::data::Name;
use crate::base::key::Segment;

/// Stands in a string for a part that is not known.
pub const HOLE: char = '\0';
/// From here on a number is a key, such as a port.
const FIRST_NUMBER_AS_NAME: i64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CodeLine {
    /// From the working folder.
    pub file: Name,
    pub line: usize,
}

impl fmt::Display for CodeLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ReadId(usize);

/// One level of a key, as the code has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReadLevel {
    Name(Name),
    /// A name that the code puts together, or takes from a loop.
    Computed {
        start: Name,
        end: Name,
    },
}

impl ReadLevel {
    /// Any name, and any item of a list.
    pub fn any() -> ReadLevel {
        ReadLevel::Computed { start: Name::new(""), end: Name::new("") }
    }

    /// The text may have holes. A small number may be any item of a list, since layers append.
    pub fn of_text(text: &str) -> ReadLevel {
        if let (Some((start, _)), Some((_, end))) = (text.split_once(HOLE), text.rsplit_once(HOLE))
        {
            return ReadLevel::Computed { start: Name::new(start), end: Name::new(end) };
        }
        if text.parse::<i64>().is_ok_and(|number| number < FIRST_NUMBER_AS_NAME) {
            ReadLevel::any()
        } else {
            ReadLevel::Name(Name::new(text))
        }
    }

    fn matches(self, segment: Segment) -> bool {
        match (self, segment) {
            (ReadLevel::Name(own), Segment::Name(name)) => own == name.plain(),
            (ReadLevel::Name(_), _) => false,
            (ReadLevel::Computed { start, end }, Segment::Name(name)) => {
                name.as_str().starts_with(start.as_str()) && name.as_str().ends_with(end.as_str())
            }
            (ReadLevel::Computed { start, end }, _) => {
                start.as_str().is_empty() && end.as_str().is_empty()
            }
        }
    }
}

pub struct ReadKey {
    pub parent: ReadId,
    pub level: ReadLevel,
    /// The children, by the kind of their level.
    pub named: Vec<ReadId>,
    pub computed: Vec<ReadId>,
    /// The lines that name it.
    pub touched: Vec<CodeLine>,
    /// The lines that use its value whole, and so read all below it.
    pub whole: Vec<CodeLine>,
    /// A loop goes over it, or `in` looks into it.
    pub is_searched: bool,
    /// A variable holds it that other modules can reach.
    is_exported: bool,
    /// A line that takes its length.
    counted: Option<CodeLine>,
}

pub struct ReadTree {
    /// A parent comes before its children.
    keys: Vec<ReadKey>,
    children: HashMap<(ReadId, ReadLevel), ReadId>,
}

/// All that matches one key of a model. A name can match its own entry and computed ones.
pub type ReadMatches = SmallVec<[ReadId; 4]>;

impl Default for ReadTree {
    fn default() -> ReadTree {
        let root = ReadKey::new(ReadTree::ROOT, ReadLevel::any());
        ReadTree { keys: vec![root], children: HashMap::default() }
    }
}

impl ReadKey {
    fn new(parent: ReadId, level: ReadLevel) -> ReadKey {
        let (named, computed, touched, whole) = Default::default();
        ReadKey {
            parent,
            level,
            named,
            computed,
            touched,
            whole,
            is_searched: false,
            is_exported: false,
            counted: None,
        }
    }

    pub fn name(&self) -> Option<Name> {
        match self.level {
            ReadLevel::Name(name) => Some(name),
            ReadLevel::Computed { .. } => None,
        }
    }

    pub fn has_children(&self) -> bool {
        !self.named.is_empty() || !self.computed.is_empty()
    }
}

impl ReadTree {
    pub const ROOT: ReadId = ReadId(0);

    pub fn get(&self, id: ReadId) -> &ReadKey {
        &self.keys[id.0]
    }

    pub fn touch(&mut self, parent: ReadId, level: ReadLevel, line: CodeLine) -> ReadId {
        let id = self.child_or_new(parent, level);
        push_line(&mut self.keys[id.0].touched, line);
        id
    }

    pub fn use_whole(&mut self, id: ReadId, line: CodeLine) {
        push_line(&mut self.keys[id.0].whole, line);
    }

    pub fn note_search(&mut self, id: ReadId) {
        self.keys[id.0].is_searched = true;
    }

    pub fn note_export(&mut self, id: ReadId) {
        self.keys[id.0].is_exported = true;
    }

    pub fn note_count(&mut self, id: ReadId, line: CodeLine) {
        self.keys[id.0].counted.get_or_insert(line);
    }

    /// Where nothing else looks into a map whose length is taken, its entries are there to be counted.
    pub fn read_counted_entries(&mut self) {
        for id in (0..self.keys.len()).map(ReadId) {
            if let Some(line) = self.get(id).counted.filter(|_| !self.get(id).has_children()) {
                self.touch(id, ReadLevel::any(), line);
            }
        }
    }

    pub fn has_exported_parent(&self, key: &[Segment]) -> bool {
        (0..key.len())
            .any(|length| self.matches(&key[..length]).iter().any(|&id| self.get(id).is_exported))
    }

    /// Touches each level of `a:b:c`, and gives the last.
    pub fn touch_path(&mut self, path: &str, line: CodeLine) -> ReadId {
        let mut id = ReadTree::ROOT;
        for name in path.split(':') {
            id = self.touch(id, ReadLevel::of_text(name), line);
        }
        id
    }

    pub fn use_path_whole(&mut self, path: &str, line: CodeLine) {
        let id = self.touch_path(path, line);
        self.use_whole(id, line);
    }

    fn child_or_new(&mut self, parent: ReadId, level: ReadLevel) -> ReadId {
        if let Some(id) = self.child(parent, level) {
            return id;
        }
        let id = ReadId(self.keys.len());
        self.keys.push(ReadKey::new(parent, level));
        self.children.insert((parent, level), id);
        match level {
            ReadLevel::Name(_) => self.keys[parent.0].named.push(id),
            ReadLevel::Computed { .. } => self.keys[parent.0].computed.push(id),
        }
        id
    }

    pub fn child(&self, parent: ReadId, level: ReadLevel) -> Option<ReadId> {
        self.children.get(&(parent, level)).copied()
    }

    /// Adds what another tree has, and sorts the lines.
    pub fn absorb(&mut self, other: ReadTree) {
        let mut new_ids: Vec<ReadId> = Vec::with_capacity(other.keys.len());
        for key in other.keys {
            let id = match new_ids.get(key.parent.0) {
                Some(&parent) => self.child_or_new(parent, key.level),
                None => ReadTree::ROOT,
            };
            new_ids.push(id);
            let own = &mut self.keys[id.0];
            own.is_searched |= key.is_searched;
            own.is_exported |= key.is_exported;
            own.counted = own.counted.or(key.counted);
            for (lines, further) in [(&mut own.touched, key.touched), (&mut own.whole, key.whole)] {
                lines.extend(further);
                lines.sort_unstable();
                lines.dedup();
            }
        }
    }

    /// Forgets what would count as a read of every key: the use of all data at once, and `*:*`.
    /// Code that goes through all top keys is after the names that it spells out below them.
    /// Gives the lines that use all data, or any top key, whole.
    pub fn forget_reads_of_everything(&mut self) -> Vec<CodeLine> {
        let mut lines = std::mem::take(&mut self.keys[ReadTree::ROOT.0].whole);
        if let Some(any) = self.child(ReadTree::ROOT, ReadLevel::any()) {
            let key = &mut self.keys[any.0];
            key.touched.clear();
            key.computed.clear();
            lines.append(&mut key.whole);
        }
        lines
    }

    pub fn start() -> ReadMatches {
        smallvec![ReadTree::ROOT]
    }

    /// From the matches of a key to those of its child. The ones with its name come first.
    pub fn step(&self, parents: &[ReadId], segment: Segment) -> ReadMatches {
        let mut matches = ReadMatches::new();
        if let Segment::Name(name) = segment {
            let level = ReadLevel::Name(name.plain());
            matches.extend(parents.iter().filter_map(|&parent| self.child(parent, level)));
        }
        for &parent in parents {
            let computed = self.get(parent).computed.iter();
            matches.extend(computed.filter(|&&id| self.get(id).level.matches(segment)).copied());
        }
        matches
    }

    pub fn matches(&self, key: &[Segment]) -> ReadMatches {
        let mut matches = ReadTree::start();
        for &segment in key {
            matches = self.step(&matches, segment);
        }
        matches
    }

    /// The names that code spells out right below a key. One may come twice.
    pub fn names_below(&self, key: &[Segment]) -> Vec<Name> {
        let mut names = Vec::new();
        for id in self.matches(key) {
            names.extend(self.get(id).named.iter().filter_map(|&child| self.get(child).name()));
        }
        names
    }

    pub fn any_is_whole(&self, matches: &[ReadId]) -> bool {
        matches.iter().any(|&id| !self.get(id).whole.is_empty())
    }

    pub fn reads_of(&self, key: &[Segment]) -> KeyReads {
        let mut reads = KeyReads::default();
        let mut matches = ReadTree::start();
        for &segment in key {
            for &id in &matches {
                reads.whole.extend(&self.get(id).whole);
            }
            matches = self.step(&matches, segment);
        }
        for key in matches.iter().map(|&id| self.get(id)) {
            match key.level {
                ReadLevel::Name(_) => reads.named.extend(&key.touched),
                ReadLevel::Computed { .. } => reads.computed.extend(&key.touched),
            }
        }
        reads.tidy()
    }
}

fn push_line(lines: &mut Vec<CodeLine>, line: CodeLine) {
    if lines.last() != Some(&line) {
        lines.push(line);
    }
}
