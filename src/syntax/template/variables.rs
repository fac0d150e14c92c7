//! Which assignments each tag of a template sees. A tag that sees the same ones at another place
//! puts out the same text there.

use foldhash::HashMap;

use super::tags::{Tag, TagRole};
use super::words::WordKind;

const DOT: &str = ".";

#[derive(Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SeenAssignments {
    /// For each name that the tag reads, which of its assignments is in force. They count from 1,
    /// and 0 stands for a value from outside.
    pub by_name: Vec<usize>,
    /// How many tags before it may have changed what it reads, without naming that.
    pub indirect: usize,
}

/// One for each tag.
pub fn seen_assignments(text: &str, tags: &[Tag]) -> Vec<SeenAssignments> {
    let mut state = VariableState::default();
    let mut seen = Vec::with_capacity(tags.len());
    for tag in tags {
        if tag.role == TagRole::Verbatim {
            seen.push(SeenAssignments::default());
            continue;
        }
        if tag.role.ends_arm() {
            state.end_arm(tag);
        }
        seen.push(state.seen_by(text, tag));
        state.pass(text, tag);
    }
    seen
}

/// An assignment that a later one hides until the end of its scope.
struct HiddenAssignment<'a> {
    name: &'a str,
    number: usize,
}

#[derive(Default)]
struct VariableState<'a> {
    in_force: HashMap<&'a str, usize>,
    counts: HashMap<&'a str, usize>,
    hidden: Vec<HiddenAssignment<'a>>,
    /// For each open block that is a scope, the length of `hidden` at its start.
    blocks: Vec<Option<usize>>,
    /// Every assignment, and every end of one.
    changes: usize,
    mutations: usize,
}

impl<'a> VariableState<'a> {
    fn seen_by(&self, text: &str, tag: &Tag) -> SeenAssignments {
        let mut seen = SeenAssignments::default();
        let mut reads_all = tag.effects.reads_all;
        for word in tag.words.iter().filter(|word| word.kind.reads()) {
            let number = self.in_force.get(word.span.of(text)).copied().unwrap_or(0);
            // A macro reads the variables of its template as they are when it is called.
            reads_all |= word.kind == WordKind::Function && number > 0;
            seen.by_name.push(number);
        }
        if reads_all {
            seen.indirect = self.mutations + self.changes;
        } else if !seen.by_name.is_empty() {
            seen.indirect = self.mutations;
        }
        seen
    }

    fn pass(&mut self, text: &'a str, tag: &Tag) {
        self.mutations += usize::from(tag.effects.mutates);
        let is_inner = |kind| matches!(kind, WordKind::Local | WordKind::Parameter);
        let bound = || tag.words.iter().filter(|word| word.kind.binds());
        for word in bound().filter(|word| !is_inner(word.kind)) {
            let hidden = self.assign(word.span.of(text));
            if word.kind != WordKind::Assigned {
                self.hidden.push(hidden);
            }
        }

        if tag.role.opens() {
            self.blocks.push(tag.effects.opens_scope.then_some(self.hidden.len()));
        }
        let inner = bound().filter(|word| is_inner(word.kind)).map(|word| word.span.of(text));
        for name in inner.chain(tag.effects.sets_dot.then_some(DOT)) {
            let hidden = self.assign(name);
            self.hidden.push(hidden);
        }
    }

    fn assign(&mut self, name: &'a str) -> HiddenAssignment<'a> {
        let count = self.counts.entry(name).or_default();
        *count += 1;
        self.changes += 1;
        HiddenAssignment { name, number: self.in_force.insert(name, *count).unwrap_or(0) }
    }

    fn end_arm(&mut self, tag: &Tag) {
        if let Some(&Some(length)) = self.blocks.last() {
            for HiddenAssignment { name, number } in self.hidden.drain(length..).rev() {
                self.in_force.insert(name, number);
                self.changes += 1;
            }
        }
        if tag.role == TagRole::End {
            self.blocks.pop();
        }
    }
}
