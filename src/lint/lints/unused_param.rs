use super::params;
use super::{Check, Lint};
use crate::base::span::DocSpan;
use crate::lint::diagnostic::{Diagnostic, Severity};
use crate::resolve::Hierarchy;

pub const LINT: Lint = Lint {
    id: "unused-param",
    severity: Severity::Off,
    summary: "A `_param` that no reference reads",
    explanation: "Computed names such as `${_param:${role}_address}` count as readers. A file whose views include an \
                  absent layer is not reported. Salt states can read `_param` without a reference, so check before you delete.",
    bad: &[("classes/web.yml", "parameters:\n  _param:\n    port: 80\n")],
    good: &[(
        "classes/web.yml",
        "parameters:\n  _param:\n    port: 80\n  listen: ${_param:port}\n",
    )],
    check: Check::Model(check),
};

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let reads = params::read_names(hierarchy);
    let unread = params::definitions(hierarchy).filter(|(file, entry)| {
        !reads.may_read(entry.name)
            && hierarchy.containing(*file).all(|view| view.absent.is_empty())
    });
    unread
        .map(|(file, entry)| {
            LINT.finding(
                hierarchy.model.place(DocSpan { doc: file, span: entry.key_span }),
                format!("nothing reads `_param:{}`", entry.name),
            )
        })
        .collect()
}
