//! Where the anchors and the aliases of a file stand. An anchor must stay before all of its aliases.

use std::ops::Range;

use foldhash::HashMap;

use super::{SourceText, tokens};
use crate::base::data::Name;
use crate::syntax::yaml::Node;

/// An alias and its anchor. Each offset is the start of a value or a key.
#[derive(Clone, Copy)]
pub struct AliasLink {
    pub name: Name,
    pub anchor: usize,
    pub alias: usize,
}

#[derive(Default)]
pub struct Anchors {
    /// The offsets of the anchors of each name, ascending.
    by_name: HashMap<Name, Vec<usize>>,
    links_by_alias: Vec<AliasLink>,
    links_by_anchor: Vec<AliasLink>,
}

impl Anchors {
    pub fn of(text: &SourceText<'_>) -> Anchors {
        let mut anchors = Anchors::default();
        if !text.as_str().contains('&') {
            return anchors;
        }
        for root in text.file().roots() {
            anchors.add_document(text, root);
        }
        for offsets in anchors.by_name.values_mut() {
            offsets.sort_unstable();
        }
        anchors.links_by_alias.sort_by_key(|link| link.alias);
        anchors.links_by_anchor = anchors.links_by_alias.clone();
        anchors.links_by_anchor.sort_by_key(|link| link.anchor);
        anchors
    }

    fn add_document(&mut self, text: &SourceText<'_>, root: &Node) {
        let mut marks = Vec::new();
        collect_marks(text, root, &mut marks);
        let mut latest: HashMap<Name, usize> = HashMap::default();
        for mark in marks {
            let name = Name::new(&mark.word[1..]);
            if mark.word.starts_with('&') {
                latest.insert(name, mark.offset);
                self.by_name.entry(name).or_default().push(mark.offset);
            } else if let Some(&anchor) = latest.get(&name) {
                self.links_by_alias.push(AliasLink { name, anchor, alias: mark.offset });
            }
        }
    }

    pub fn has_aliases(&self) -> bool {
        !self.links_by_alias.is_empty()
    }

    /// The start of the value that an alias stands for.
    pub fn anchor_of(&self, alias: &Node) -> Option<usize> {
        self.aliases_in(alias.span.range()).first().map(|link| link.anchor)
    }

    /// The first anchor of a name in a document.
    pub fn named(&self, name: Name, root: &Node) -> Option<usize> {
        let offsets = self.by_name.get(&name)?;
        let span = root.span.range();
        let first = offsets.get(offsets.partition_point(|&offset| offset < span.start))?;
        span.contains(first).then_some(*first)
    }

    /// The names of the anchors outside a range that the aliases in it need.
    pub fn needed_by(&self, range: Range<usize>) -> Vec<Name> {
        let links = self.aliases_in(range.clone()).iter();
        links.filter(|link| !range.contains(&link.anchor)).map(|link| link.name).collect()
    }

    /// The first alias outside a range that needs an anchor in it.
    pub fn first_use_of(&self, range: Range<usize>) -> Option<AliasLink> {
        let links = within(&self.links_by_anchor, &range, |link| link.anchor).iter();
        links.filter(|link| !range.contains(&link.alias)).min_by_key(|link| link.alias).copied()
    }

    fn aliases_in(&self, range: Range<usize>) -> &[AliasLink] {
        within(&self.links_by_alias, &range, |link| link.alias)
    }
}

fn within<'a>(
    ascending: &'a [AliasLink],
    range: &Range<usize>,
    offset: fn(&AliasLink) -> usize,
) -> &'a [AliasLink] {
    let rest = &ascending[ascending.partition_point(|link| offset(link) < range.start)..];
    &rest[..rest.partition_point(|link| offset(link) < range.end)]
}

/// An anchor or an alias.
struct AnchorMark<'a> {
    offset: usize,
    /// With its `&` or `*`.
    word: &'a str,
}

/// In the order of the text.
fn collect_marks<'a>(text: &SourceText<'a>, node: &Node, marks: &mut Vec<AnchorMark<'a>>) {
    let offset = node.span.range().start;
    if node.alias {
        let word = text.of(node.span);
        if word.starts_with('*') {
            marks.push(AnchorMark { offset, word });
        }
        return;
    }
    if let Some(word) = tokens::anchor(text, node) {
        marks.push(AnchorMark { offset, word });
    }
    for entry in node.written() {
        let offset = tokens::key_start(entry);
        let key = text.of(entry.key_span);
        if key.starts_with('*') {
            marks.push(AnchorMark { offset, word: key });
        }
        for property in tokens::properties_in(text, entry.key_span.range()) {
            let word = text.slice(property);
            if word.starts_with('&') {
                marks.push(AnchorMark { offset, word });
            }
        }
        collect_marks(text, &entry.value, marks);
    }
    for item in node.items() {
        collect_marks(text, item, marks);
    }
}
