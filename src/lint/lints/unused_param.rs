//! `unused-param`: a `_param` that no reference reads.

use crate::lint::params;
use crate::lint::prelude::*;
use crate::resolve::Hierarchy;

pub const LINT: Lint = Lint {
    id: "unused-param",
    severity: Severity::Off,
    summary: "A `_param` that no reference reads",
    explanation: "Computed names such as `${_param:${role}_address}` count as readers. A file \
                  whose views include an absent layer is not reported. Salt states can read \
                  `_param` without a reference, so check before you delete.",
    bad: &[example("classes/web.yml", "parameters:\n  _param:\n    port: 80\n")],
    good: &[example(
        "classes/web.yml",
        "parameters:\n  _param:\n    port: 80\n  listen: ${_param:port}\n",
    )],
    check: Check::WholeModel(check),
};

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let read = params::read_names(hierarchy);
    let mut found = Vec::new();
    for param in params::definitions(hierarchy) {
        if read.may_read(param.name) {
            continue;
        }
        if hierarchy.containing(param.doc).any(|view| !view.absent.is_empty()) {
            continue;
        }
        let key = params::key(param.name);
        found.push(LINT.finding(param.place, format!("nothing reads `{key}`")).about(key));
    }
    found
}
