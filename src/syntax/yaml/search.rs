//! Finds what a key pattern matches in one file.

use foldhash::HashSet;

use super::{Entry, Node};
use crate::base::data::Value;
use crate::base::key::{Captures, Key, Level, Pattern, Segment};
use crate::base::span::Span;

pub struct Hit<'a> {
    pub key: Key,
    pub captures: Captures,
    /// `None` for a list item, and for the root.
    pub entry: Option<&'a Entry>,
    pub node: &'a Node,
    /// A key on the way holds a template tag, so it only might match.
    pub uncertain: bool,
}

impl Hit<'_> {
    pub fn span(&self, text: &str) -> Span {
        self.entry.map_or(self.node.span, |entry| entry.span(text))
    }
}

/// With `tags`, a key that holds a template tag counts as a possible match.
pub fn find<'a>(root: &'a Node, pattern: &Pattern, tags: bool) -> Vec<Hit<'a>> {
    let mut search =
        Search { key: Key::default(), captures: Vec::new(), tags, guesses: 0, hits: Vec::new() };
    search.visit(&pattern.levels, None, root);
    let mut hits = search.hits;
    if pattern.levels.contains(&Level::Deep) {
        let mut seen = HashSet::default();
        hits.retain(|hit| seen.insert(hit.key.clone()));
    }
    hits
}

pub fn has_tag(text: &str) -> bool {
    text.contains("{{") || text.contains("{%")
}

struct Search<'a> {
    key: Key,
    captures: Vec<Key>,
    tags: bool,
    guesses: usize,
    hits: Vec<Hit<'a>>,
}

impl<'a> Search<'a> {
    fn visit(&mut self, levels: &[Level], entry: Option<&'a Entry>, node: &'a Node) {
        match levels.split_first() {
            None => {
                let (key, captures) = (self.key.clone(), Captures(self.captures.clone()));
                self.hits.push(Hit { key, captures, entry, node, uncertain: self.guesses > 0 });
            }
            Some((Level::Deep, later)) => self.descend(self.key.len(), later, entry, node),
            Some((Level::Name(name), later)) if !self.tags && node.map().is_some() => {
                if let Some(entry) = node.map().and_then(|map| map.get(*name)) {
                    self.enter(Segment::Name(*name), None, later, Some(entry), &entry.value);
                }
            }
            Some((level, later)) => {
                for (segment, entry, child) in children(node) {
                    if let Some(captured) = level.capture(segment).filter(|_| selects(level, child))
                    {
                        self.enter(segment, captured, later, entry, child);
                    } else if self.tags
                        && segment.as_name().is_some_and(|name| could_be(name.as_str(), level))
                    {
                        self.guesses += 1;
                        self.enter(segment, Some(segment), later, entry, child);
                        self.guesses -= 1;
                    }
                }
            }
        }
    }

    fn enter(
        &mut self,
        segment: Segment,
        captured: Option<Segment>,
        later: &[Level],
        entry: Option<&'a Entry>,
        node: &'a Node,
    ) {
        let captures = self.captures.len();
        self.key.push(segment);
        self.captures.extend(captured.map(|segment| Key(vec![segment])));
        self.visit(later, entry, node);
        self.captures.truncate(captures);
        self.key.pop();
    }

    /// Lets `**` stand for everything from level `from` to here, and then for more.
    fn descend(&mut self, from: usize, later: &[Level], entry: Option<&'a Entry>, node: &'a Node) {
        self.captures.push(Key(self.key[from..].to_vec()));
        self.visit(later, entry, node);
        self.captures.pop();
        for (segment, entry, child) in children(node) {
            self.key.push(segment);
            self.descend(from, later, entry, child);
            self.key.pop();
        }
    }
}

fn children(node: &Node) -> impl Iterator<Item = (Segment, Option<&Entry>, &Node)> {
    let entries =
        node.entries().iter().map(|entry| (Segment::Name(entry.name), Some(entry), &entry.value));
    entries
        .chain(node.items().iter().enumerate().map(|(at, item)| (Segment::Index(at), None, item)))
}

fn selects(level: &Level, item: &Node) -> bool {
    let Level::Select(field, wanted) = level else { return true };
    let found = item
        .get(&[Segment::Name(*field)])
        .filter(|found| !found.is_collection())
        .map(Node::to_value);
    let typed = super::typing::plain(wanted).ok().flatten().map(Value::Scalar);
    found.is_some_and(|found| found.resembles(&Value::text(wanted)) || Some(found) == typed)
}

/// Whether a key with tags in it might be rendered as a name that the level asks for.
fn could_be(key: &str, level: &Level) -> bool {
    let start = key.split('{').next().unwrap_or("");
    let end = key.rsplit('}').next().unwrap_or("");
    let fits = |name: &crate::base::data::Name| {
        name.as_str().starts_with(start) && name.as_str().ends_with(end)
    };
    has_tag(key)
        && match level {
            Level::Name(name) => fits(name),
            Level::OneOf(names) => names.iter().any(fits),
            level => matches!(level, Level::Part(..)),
        }
}
