//! The references and queries that read a key: by its name, with a parent, or by a computed path.

use std::collections::{BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};

use super::{Usage, UsageKind, UsageManner, all_documents};
use crate::base::data::Name;
use crate::base::key::{Key, Level, Pattern, Segment};
use crate::base::span::{DocId, DocSpan, Span};
use crate::readers::references::with_holes;
use crate::readers::tree::HOLE;
use crate::resolve::Hierarchy;
use crate::syntax::reference::{Piece, ReadPath, Template};

struct ReferenceSearch<'a> {
    hierarchy: &'a Hierarchy,
    pattern: &'a Pattern,
    /// As a reference names them: the number of an item is a name.
    keys: HashSet<Key>,
    parents: HashSet<Key>,
    /// Whether a computed path may name one of the keys. Many files have the same one.
    computed: HashMap<String, bool>,
}

/// A reference that may read one of the keys.
struct FoundReference {
    /// The fixed names that its path starts with.
    start: Key,
    subject: String,
    manner: UsageManner,
}

/// `keys` are those that the pattern is known to stand for.
pub(super) fn find(hierarchy: &Hierarchy, pattern: &Pattern, keys: &BTreeSet<Key>) -> Vec<Usage> {
    let as_name = |segment: &Segment| Segment::name(&segment.to_string());
    let keys: HashSet<Key> =
        keys.iter().map(|key| Key(key.iter().map(as_name).collect())).collect();
    let mut parents = HashSet::default();
    for key in &keys {
        parents.extend(key.parent().prefixes().map(|parent| Key(parent.to_vec())));
    }
    let mut search =
        ReferenceSearch { hierarchy, pattern, keys, parents, computed: HashMap::default() };

    let mut usages = Vec::new();
    for doc in all_documents(&hierarchy.model) {
        let document = &hierarchy.model[doc];
        // Only a class, a node or a document of their shape has references.
        if document.base.is_empty() {
            continue;
        }
        document.each_template(&mut |span, template| {
            usages.extend(search.in_string(DocSpan { doc, span }, template));
        });
    }
    usages
}

impl ReferenceSearch<'_> {
    fn in_string(&mut self, string: DocSpan, template: &Template) -> Vec<Usage> {
        let mut found = Vec::new();
        template.each_read(&mut |read| match read {
            ReadPath::Fixed(path) => found.extend(self.of_fixed_path(path)),
            ReadPath::Computed(pieces) => found.extend(self.of_computed_path(pieces)),
        });
        let mut usages = Vec::new();
        if found.is_empty() {
            return usages;
        }

        let mut spans = self.written_spans(string.doc, string.span);
        for FoundReference { start, subject, manner } in found {
            // With an alias or an escape, the text does not show the reference.
            let span = spans.get_mut(&start).and_then(VecDeque::pop_front).unwrap_or(string.span);
            let text = DocSpan { span, ..string };
            let usage = Usage::new(self.hierarchy, UsageKind::Reads, text, subject);
            usages.push(Usage { manner, ..usage });
        }
        usages
    }

    /// Where each reference is in a string, which may have many lines.
    fn written_spans(&self, doc: DocId, string: Span) -> HashMap<Key, VecDeque<Span>> {
        let model = &self.hierarchy.model;
        let mut spans: HashMap<Key, VecDeque<Span>> = HashMap::default();
        for reference in model.syntax().references(string.of(model.text(doc))) {
            let Span { start, end } = reference.span;
            let span = Span { start: string.start + start, end: string.start + end };
            spans.entry(Key::of(&reference.path())).or_default().push_back(span);
        }
        spans
    }

    fn of_fixed_path(&self, path: &[Name]) -> Option<FoundReference> {
        let start = Key::of(path);
        let is_asked =
            |key: &[Segment]| self.keys.contains(key) || self.pattern.captures(key).is_some();
        let manner = if start.prefixes().any(is_asked) {
            UsageManner::Direct
        } else if self.parents.contains(&start) {
            UsageManner::Parent
        } else {
            return None;
        };
        Some(FoundReference { subject: start.as_pattern_text(), start, manner })
    }

    fn of_computed_path(&mut self, pieces: &[Piece]) -> Option<FoundReference> {
        let text = with_holes(pieces);
        let syntax = self.hierarchy.model.syntax();
        let path = syntax.split_default(&text).map_or(text.as_str(), |(path, _)| path);
        let names = syntax.split_path(path);
        let fixed = names.iter().take_while(|name| !name.as_str().contains(HOLE)).count();
        let start = Key::of(&names[..fixed]);
        let subject = Key::of(&names).to_string().replace(HOLE, "*");
        if let Some(found) = self.of_fixed_path(&names[..fixed])
            && found.manner == UsageManner::Direct
        {
            return Some(FoundReference { subject, ..found });
        }

        let levels: Vec<Level> = names.iter().map(|name| level_of(*name)).collect();
        let fits =
            |key: &Key| levels.iter().zip(key.iter()).all(|(level, own)| level.matches(*own));
        let may_read = *self.computed.entry(text).or_insert_with(|| self.keys.iter().any(fits));
        may_read.then_some(FoundReference { start, subject, manner: UsageManner::Computed })
    }
}

/// The level that matches all that a name with holes may become.
fn level_of(name: Name) -> Level {
    let Some((start, rest)) = name.as_str().split_once(HOLE) else { return Level::Name(name) };
    let end = rest.rsplit(HOLE).next().unwrap_or(rest);
    Level::Part { start: start.to_owned(), choices: None, end: end.to_owned() }
}
