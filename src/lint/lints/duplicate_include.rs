use super::{Check, Lint, Subject};
use crate::base::key::{Key, Segment};
use crate::change::{Address, Comments, Operation};
use crate::lint::diagnostic::Severity;

pub const LINT: Lint = Lint {
    id: "duplicate-include",
    severity: Severity::Warning,
    summary: "A class that one file lists twice",
    explanation: "A class is applied once, at its first mention; listing it again does not let it win. `--fix` keeps the first.",
    bad: &[
        ("classes/web.yml", "classes:\n- ntp\n- ntp\n"),
        ("classes/ntp.yml", "parameters: {}\n"),
    ],
    good: &[("classes/web.yml", "classes:\n- ntp\n"), ("classes/ntp.yml", "parameters: {}\n")],
    check: Check::File(check),
};

fn check(subject: &mut Subject<'_>) {
    for include in &subject.document.includes {
        let Some(first) = include.repeats else { continue };
        let mut finding = LINT
            .finding(subject.at(include.span), format!("`{}` is included twice", include.name))
            .related(subject.at(first), "only this mention counts");
        let items = subject.root.field("classes").map_or(&[][..], |entry| entry.value.items());
        if let Ok(index) = items.binary_search_by_key(&include.span, |item| item.span) {
            let key = Key(vec![Segment::name("classes"), Segment::Index(index)]);
            let target = Address { document: 0, key };
            finding = finding.fixed_by(Operation::Remove { target, comments: Comments::Keep });
        }
        subject.found.push(finding);
    }
}
