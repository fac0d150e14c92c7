//! `literal-prefix`: `~key` or `=key` where reclass keeps the prefix.

use crate::base::key::{Key, Segment};
use crate::lint::prelude::*;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::{Entry, Node};

pub const LINT: Lint = Lint {
    id: "literal-prefix",
    severity: Severity::Warning,
    summary: "`~key` or `=key` where reclass keeps the prefix",
    explanation: "Inside a list, and inside the value of a key that has a prefix itself, reclass \
                  does not look for prefixes. The node gets a key whose name starts with `~`, so \
                  remove the inner prefix. reclass-rs removes every prefix, so there the lint has \
                  nothing to find.",
    bad: &[example("classes/web.yml", "parameters:\n  ~nginx:\n    ~ports:\n    - 80\n")],
    good: &[example("classes/web.yml", "parameters:\n  ~nginx:\n    ports:\n    - 80\n")],
    check: Check::ClassOrNode(check),
};

/// What reclass does with the prefixes of the keys in a map.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PrefixHandling {
    Obeyed,
    Kept,
}

fn check(linted: &LintedDocument<'_>) -> Vec<Diagnostic> {
    let mut search = PrefixSearch { linted, key: Key::default(), found: Vec::new() };
    if let Some(data) = &linted.document.data
        && linted.model().dialect().keeps_prefixes_in_unmerged_maps
    {
        search.visit(data, PrefixHandling::Obeyed);
    }
    search.found
}

struct PrefixSearch<'a> {
    linted: &'a LintedDocument<'a>,
    /// The key that a node gets for the collection in hand.
    key: Key,
    found: Vec<Diagnostic>,
}

impl PrefixSearch<'_> {
    fn visit(&mut self, node: &Node, handling: PrefixHandling) {
        for (index, item) in node.items().iter().enumerate() {
            self.enter(Segment::Index(index), item, PrefixHandling::Kept);
        }
        for entry in node.entries() {
            if handling == PrefixHandling::Kept {
                self.check_entry(entry);
                self.enter(Segment::Name(entry.key), &entry.value, PrefixHandling::Kept);
            } else if entry.prefix == Prefix::None {
                self.enter(Segment::Name(entry.name), &entry.value, PrefixHandling::Obeyed);
            } else {
                self.enter(Segment::Name(entry.name), &entry.value, PrefixHandling::Kept);
            }
        }
    }

    fn enter(&mut self, segment: Segment, child: &Node, handling: PrefixHandling) {
        if child.is_collection() && !child.inert {
            self.key.push(segment);
            self.visit(child, handling);
            self.key.pop();
        }
    }

    fn check_entry(&mut self, entry: &Entry) {
        if entry.prefix == Prefix::None || !starts_like_a_word(entry.name.as_str()) {
            return;
        }
        if !self.key.enters_list() && !self.stays_in_some_view(entry) {
            return;
        }
        let message = format!("`{}` keeps its prefix here, and overrides nothing", entry.key);
        let finding = LINT.finding(self.linted.place(entry.key_span), message);
        self.found.push(finding.help(format!("write `{}`", entry.name)));
    }

    /// A map that a later layer merges onto loses its prefixes after all.
    fn stays_in_some_view(&self, entry: &Entry) -> bool {
        let hierarchy = self.linted.hierarchy;
        let key = self.key.child(entry.key);
        let mut views = hierarchy.containing(self.linted.doc);
        views.any(|view| hierarchy.is_top(view) && hierarchy.value(view, &key).is_some())
    }
}

/// `~/bin` and `~*\.png` are meant as they stand.
fn starts_like_a_word(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_')
}
