use foldhash::HashMap;

use super::{Check, Lint, Subject};
use crate::base::data::Name;
use crate::base::span::Span;
use crate::change::Operation;
use crate::lint::diagnostic::Severity;
use crate::model::File;
use crate::syntax::yaml::{Entry, typing};

pub const LINT: Lint = Lint {
    id: "duplicate-key",
    severity: Severity::Error,
    summary: "A key that stands twice in one map",
    explanation: "The last copy wins whole and the earlier one is lost, without a word from reclass. If the copies \
                  are equal this is a warning, and `--fix` removes one. Merging copies that differ changes what nodes \
                  get, so that is left to you.",
    bad: &[(
        "classes/web.yml",
        "parameters:\n  nginx:\n    workers: 4\n  nginx:\n    debug: true\n",
    )],
    good: &[("classes/web.yml", "parameters:\n  nginx:\n    workers: 4\n    debug: true\n")],
    check: Check::AnyFile(check),
};

fn check(subject: &mut Subject<'_>) {
    let file = subject.file;
    subject.root.each_written(&mut |node| {
        let Some(map) = node.map().filter(|map| map.is_irregular()) else { return };
        // Copies in different branches of a template may never meet.
        let mut latest: HashMap<(Name, usize), &Entry> = HashMap::default();
        for entry in map.written().iter().filter(|entry| !entry.is_merge_key()) {
            let Some(dead) =
                latest.insert((typing::identity(entry.key), file.branch(entry.key_span)), entry)
            else {
                continue;
            };
            let equal = dead.value.to_value() == entry.value.to_value();
            let outcome =
                if equal { "with the same value" } else { "and its earlier value is lost" };
            let mut finding = LINT
                .finding(
                    subject.at(entry.key_span),
                    format!("`{}` is set twice, {outcome}", entry.key),
                )
                .related(subject.at(dead.key_span), "this copy has no effect");
            if equal {
                finding.severity = Severity::Warning;
                if let Some(key_span) = expendable(file, [entry, dead]) {
                    finding = finding.fixed_by(Operation::RemoveDuplicate { key_span });
                }
            } else {
                finding = finding
                    .help("merge the two, or delete the earlier copy to keep things as they are");
            }
            subject.found.push(finding);
        }
    });
}

/// The first copy that can go without taking along an anchor, or a comment that the other lacks.
fn expendable(file: &File, [later, earlier]: [&Entry; 2]) -> Option<Span> {
    let text = |entry: &Entry| {
        let line = file.lines().span(file.text(), file.lines().line(entry.value.span.end));
        Span { start: entry.key_span.start, end: line.end.min(entry.value.span.end + 500) }
            .of(file.text())
    };
    let is_plain = |entry: &Entry| !text(entry).contains(" #") && !text(entry).contains(" &");
    let spare =
        [later, earlier].into_iter().find(|entry| is_plain(entry) || text(later) == text(earlier));
    spare.filter(|_| !file.is_template()).map(|entry| entry.key_span)
}
