//! The lints for what makes reclass fail. `faults` finds them all in one pass.

use super::{Check, Example, Lint};
use crate::lint::diagnostic::Severity;

const fn fault(
    id: &'static str,
    summary: &'static str,
    explanation: &'static str,
    bad: Example,
    good: Example,
) -> Lint {
    Lint { id, severity: Severity::Error, summary, explanation, bad, good, check: Check::Fault }
}

const WEB: (&str, &str) = ("nodes/web01.yml", "classes:\n- web\n");

pub const YAML_SYNTAX: Lint = fault(
    "yaml-syntax",
    "A file that reclass cannot parse",
    "reclint uses the parser that reclass uses, so it refuses the same files: those with tabs for indentation, \
     open quotes, conflict markers, a second document, an unknown tag or alias, or text that is not UTF-8.",
    &[("classes/web.yml", "parameters:\n  ports: [${_param:port}]\n")],
    &[("classes/web.yml", "parameters:\n  ports: ['${_param:port}']\n")],
);

pub const BAD_STRUCTURE: Lint = fault(
    "bad-structure",
    "Valid YAML that is not a valid class or node",
    "A section has the wrong type, a class name has a space or a slash, a reference is not closed, or two files \
     have one name. Input on which reclass crashes, or which is past one of reclint's limits, is reported here too.",
    &[("classes/web.yml", "classes: base\n"), ("classes/base.yml", "parameters: {}\n")],
    &[("classes/web.yml", "classes:\n- base\n"), ("classes/base.yml", "parameters: {}\n")],
);

pub const CLASS_NOT_FOUND: Lint = fault(
    "class-not-found",
    "An include of a class that does not exist",
    "Classes in an absent layer, and those that `--ignore-missing` or `ignore_class_notfound` covers, are not reported.",
    &[
        ("classes/web.yml", "classes:\n- ntp.clinet\n"),
        ("classes/ntp/client.yml", "applications:\n- ntp\n"),
    ],
    &[
        ("classes/web.yml", "classes:\n- ntp.client\n"),
        ("classes/ntp/client.yml", "applications:\n- ntp\n"),
    ],
);

pub const CLASS_CYCLE: Lint = fault(
    "class-cycle",
    "A class that includes itself, directly or not",
    "reclass recurses until Python stops it. Move what both classes need into a third one.",
    &[("classes/web.yml", "classes:\n- base\n"), ("classes/base.yml", "classes:\n- web\n")],
    &[("classes/web.yml", "classes:\n- base\n"), ("classes/base.yml", "parameters: {}\n")],
);

pub const UNRESOLVED_REFERENCE: Lint = fault(
    "unresolved-reference",
    "A reference to a key that a node does not have",
    "Only nodes are checked, since a class may expect others to define its parameters. A node that includes an \
     absent layer is not, since that layer may define anything. This lint also finds a reference that reads through \
     another one before reclass has resolved it, which depends on the order of the keys.",
    &[
        (
            "classes/web.yml",
            "parameters:\n  _param:\n    address: 10.0.0.1\n  bind: ${_param:adress}\n",
        ),
        WEB,
    ],
    &[
        (
            "classes/web.yml",
            "parameters:\n  _param:\n    address: 10.0.0.1\n  bind: ${_param:address}\n",
        ),
        WEB,
    ],
);

pub const REFERENCE_CYCLE: Lint = fault(
    "reference-cycle",
    "A reference that leads back to itself",
    "A reference reads the final value of its target, so a key cannot build on its own earlier value.",
    &[("classes/web.yml", "parameters:\n  domain: www.${domain}\n"), WEB],
    &[("classes/web.yml", "parameters:\n  zone: example.org\n  domain: www.${zone}\n"), WEB],
);

pub const MERGE_CONFLICT: Lint = fault(
    "merge-conflict",
    "Two layers of one key with types that do not merge",
    "Maps merge, lists append and scalars replace, but one kind cannot go on top of another. A key whose children \
     are all commented out is null, and conflicts too. Write `~key` to replace a value of any type.",
    &[
        ("classes/base.yml", "parameters:\n  dns:\n  - 10.0.0.2\n"),
        ("classes/web.yml", "classes:\n- base\nparameters:\n  dns: 10.0.0.3\n"),
    ],
    &[
        ("classes/base.yml", "parameters:\n  dns:\n  - 10.0.0.2\n"),
        ("classes/web.yml", "classes:\n- base\nparameters:\n  ~dns: 10.0.0.3\n"),
    ],
);

pub const CONSTANT_CHANGED: Lint = fault(
    "constant-changed",
    "A later layer of a key that `=key` has sealed",
    "Any later layer counts, even one with the same value.",
    &[
        ("classes/base.yml", "parameters:\n  =region: north\n"),
        ("classes/web.yml", "classes:\n- base\nparameters:\n  region: south\n"),
    ],
    &[
        ("classes/base.yml", "parameters:\n  region: north\n"),
        ("classes/web.yml", "classes:\n- base\nparameters:\n  region: south\n"),
    ],
);
