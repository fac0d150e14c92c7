use super::{Check, Lint, Subject};
use crate::lint::diagnostic::Severity;
use crate::syntax::reference::Piece;

pub const LINT: Lint = Lint {
    id: "reference-in-key",
    severity: Severity::Error,
    summary: "A `${…}` in a key",
    explanation: "reclass expands references in values only, so the node gets the key as it stands.",
    bad: &[(
        "classes/web.yml",
        "parameters:\n  hosts:\n    ${_param:db_host}:\n      port: 3306\n",
    )],
    good: &[(
        "classes/web.yml",
        "parameters:\n  hosts:\n    db:\n      name: ${_param:db_host}\n      port: 3306\n",
    )],
    check: Check::File(check),
};

fn check(subject: &mut Subject<'_>) {
    let syntax = subject.file.syntax();
    for section in subject.sections() {
        section.each_written(&mut |node| {
            for entry in
                node.entries().iter().filter(|entry| syntax.is_template(entry.key.as_str()))
            {
                if syntax
                    .template(entry.key.as_str())
                    .pieces()
                    .iter()
                    .any(|piece| matches!(piece, Piece::Reference(_) | Piece::Nested(_)))
                {
                    let finding = LINT.finding(
                        subject.at(entry.key_span),
                        format!(
                            "the key `{}` holds a reference, which is never expanded",
                            entry.key
                        ),
                    );
                    subject.found.push(
                        finding.help("give the key a fixed name, and put the reference in a value"),
                    );
                }
            }
        });
    }
}
