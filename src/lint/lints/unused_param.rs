//! `unused-param`: a `_param` that no reference and no known code reads.

use crate::change::{Needless, RemovalClaim};
use crate::lint::params;
use crate::lint::prelude::*;
use crate::lint::removal;
use crate::readers::CodeReaders;

pub const LINT: Lint = Lint {
    id: "unused-param",
    severity: Severity::Off,
    summary: "A `_param` that no reference and no known code reads",
    explanation: "Computed names such as `${_param:${role}_address}` count as readers. A \
                  read-only class counts only if a node or a writable class includes it. A file \
                  whose views include an absent layer is not reported. Nor is a parameter that \
                  the formulas of --formulas, the inputs of Kapitan or Commodore, or Ansible \
                  read. `check --fix --select unused-param` removes these, unless a comment \
                  stands beside one.",
    bad: &[example("classes/web.yml", "parameters:\n  _param:\n    port: 80\n")],
    good: &[example(
        "classes/web.yml",
        "parameters:\n  _param:\n    port: 80\n  listen: ${_param:port}\n",
    )],
    check: Check::Code(check),
};

fn check(readers: &CodeReaders<'_>) -> Vec<Diagnostic> {
    let hierarchy = readers.hierarchy;
    let read = params::read_names(hierarchy);
    let has_absent_layer = !hierarchy.absent().is_empty();
    let mut found = Vec::new();
    for param in params::definitions(hierarchy) {
        let key = params::key(param.name);
        if read.may_read(param.name) || !readers.reads_of(&key).is_empty() {
            continue;
        }
        if hierarchy.containing(param.doc).any(|view| !view.absent.is_empty()) {
            continue;
        }
        let finding =
            LINT.finding(param.place, format!("nothing reads `{key}`")).about(key.clone());
        if has_absent_layer && !hierarchy.is_covered(param.doc) {
            let help =
                "an absent layer may read it once a node includes this class, so --fix leaves it";
            found.push(finding.help(help));
            continue;
        }
        found.push(removal::offer(
            finding,
            &hierarchy.model,
            param.doc,
            RemovalClaim { why: Needless::Unread, key },
        ));
    }
    found
}
