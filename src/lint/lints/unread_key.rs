//! `unread-key`: a key that no Salt formula reads.

use crate::analysis::unread::hints::HintSearch;
use crate::analysis::unread::{self, UnreadKey};
use crate::base::key::{Key, Pattern};
use crate::lint::diagnostic::Remedy;
use crate::lint::prelude::*;
use crate::readers::CodeReaders;

const SETTINGS: &str = "formulas: [formulas]\n";
const STATE: &str = "{% set server = pillar.ntp.server %}
/etc/ntp.conf:
  file.managed:
  - contents: pool {{ server.pool }}
";

pub const LINT: Lint = Lint {
    id: "unread-key",
    severity: Severity::Off,
    summary: "A key that no Salt formula reads: deprecated, misspelt or misplaced",
    explanation: "It needs --formulas, and judges only the keys below the name of a formula that \
                  it has fully understood. A key counts as read if any branch of any template, or a \
                  reference of the model, may read it. Findings that name the key that was \
                  probably meant come first.",
    bad: &[
        example("classes/time.yml", "parameters:\n  ntp:\n    server:\n      pools: europe\n"),
        example("formulas/ntp/init.sls", STATE),
        example("reclint.yml", SETTINGS),
    ],
    good: &[
        example("classes/time.yml", "parameters:\n  ntp:\n    server:\n      pool: europe\n"),
        example("formulas/ntp/init.sls", STATE),
        example("reclint.yml", SETTINGS),
    ],
    check: Check::Code(check),
};

/// Most such keys are harmless decoration, so those with no hint come after all other findings.
pub fn is_without_hint(diagnostic: &Diagnostic) -> bool {
    LINT.has_found(diagnostic) && diagnostic.help.is_none()
}

fn check(readers: &CodeReaders<'_>) -> Vec<Diagnostic> {
    unread::find(readers).into_iter().map(|unread| finding(readers, unread)).collect()
}

fn finding(readers: &CodeReaders<'_>, unread: UnreadKey<'_>) -> Diagnostic {
    let hierarchy = readers.hierarchy;
    let UnreadKey { key, place, value } = unread;
    let document = &hierarchy.model[place.doc];
    // A file that also sets the other key is no slip for it, unless two maps could be merged.
    let may_be_meant = |other: &Key| value.map().is_some() || document.written(other).is_none();
    let hint =
        HintSearch { tree: &readers.formulas.tree, key: &key, value, may_be_meant: &may_be_meant }
            .best();

    let mut finding =
        LINT.finding(hierarchy.model.place(place), format!("no formula reads `{key}`"));
    finding.nodes = hierarchy.node_names([place.doc]);
    if let Some(hint) = hint {
        finding.message += &format!(", but {} reads `{}`", hint.line, hint.key);
        finding = finding.did_you_mean(&hint.key);
        finding.meant_key = Some(hint.key.clone());
        if can_be_named(&key) && can_be_named(&hint.key) {
            finding.remedy = Remedy::Move(hint.key);
        }
    }
    finding.about(key)
}

/// Whether `mv` takes the text of a key for that key. Its items are not the same in every file.
fn can_be_named(key: &Key) -> bool {
    Pattern::parse(&key.to_string()).is_ok_and(|pattern| pattern.fixed_start() == *key)
        && !key.enters_list()
}
