//! `nameless-node`: an entry under `reclass:storage` from which the Salt master makes no node.

use crate::lint::prelude::*;
use crate::resolve::Hierarchy;

pub const LINT: Lint = Lint {
    id: "nameless-node",
    severity: Severity::Warning,
    summary: "An entry under `reclass:storage:node` to which no class gives a `name`",
    explanation: "The master makes no node of it, so its classes and parameters have no effect. \
                  Usually it is meant to add to the entry of another class, and its key is \
                  misspelt, or that class is not included.",
    bad: &[example(
        "classes/cluster/blue/infra/config.yml",
        "parameters:
  reclass:
    storage:
      node:
        web01:
          params:
            address: 10.0.0.1
",
    )],
    good: &[example(
        "classes/cluster/blue/infra/config.yml",
        "parameters:
  reclass:
    storage:
      node:
        web01:
          name: web01
          params:
            address: 10.0.0.1
",
    )],
    check: Check::Views(check),
};

fn check(hierarchy: &Hierarchy) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for entry in &hierarchy.model.derivation().nameless {
        let message = format!("`{}` has no `name`, so the master makes no node of it", entry.key);
        let help = match entry.similar {
            Some(similar) => format!("{ADVICE}, or add to `{similar}` if that is meant"),
            None => ADVICE.to_owned(),
        };
        found.push(LINT.finding(entry.origin, message).about(entry.key.clone()).help(help));
    }
    found
}

const ADVICE: &str = "give it a `name`, or include the class that does";
