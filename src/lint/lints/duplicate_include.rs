//! `duplicate-include`: a class that one file lists twice.

use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::change::{Address, Comments, Operation};
use crate::lint::prelude::*;
use crate::syntax::yaml::Node;

pub const LINT: Lint = Lint {
    id: "duplicate-include",
    severity: Severity::Warning,
    summary: "A class that one file lists twice",
    explanation: "A class is applied once, at its first mention; listing it again does not let \
                  it win. `--fix` keeps the first.",
    bad: &[
        example("classes/web.yml", "classes:\n- ntp\n- ntp\n"),
        example("classes/ntp.yml", "parameters: {}\n"),
    ],
    good: &[
        example("classes/web.yml", "classes:\n- ntp\n"),
        example("classes/ntp.yml", "parameters: {}\n"),
    ],
    check: Check::ClassOrNode(check),
};

fn check(linted: &LintedDocument<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for include in &linted.document.includes {
        let Some(first) = include.repeats else { continue };
        let message = format!("`{}` is included twice", include.name);
        let mut finding = LINT
            .finding(linted.place(include.span), message)
            .related(linted.place(first), "only this mention counts");
        if let Some(removal) = removal_of(linted.root, include.span, first) {
            finding = finding.fixed_by(removal);
        }
        found.push(finding);
    }
    found
}

/// Removes the item of `classes` that is written at `span`. Its comments go to the `first`.
fn removal_of(root: &Node, span: Span, first: Span) -> Option<Operation> {
    let items = root.field("classes")?.value.items();
    let key_of = |span: Span| {
        let index = items.binary_search_by_key(&span, |item| item.span).ok()?;
        Some(Key(vec![Segment::name("classes"), Segment::Index(index)]))
    };
    let target = Address { document: 0, key: key_of(span)? };
    Some(Operation::Remove { target, comments: Comments::GoTo(key_of(first)?) })
}
