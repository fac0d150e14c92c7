use super::{Check, Lint, Subject};
use crate::base::data::Scalar;
use crate::lint::diagnostic::Severity;
use crate::syntax::yaml::Kind;

pub const LINT: Lint = Lint {
    id: "yaml-typing",
    severity: Severity::Warning,
    summary: "A value that YAML 1.1 reads as another number",
    explanation: "`0644` is read as 420, `1.10` as 1.1 and `22:22` as 1342. Booleans such as `on` and `yes` are not \
                  reported, since they are nearly always meant.",
    bad: &[("classes/web.yml", "parameters:\n  version: 1.10\n")],
    good: &[("classes/web.yml", "parameters:\n  version: '1.10'\n")],
    check: Check::File(check),
};

fn check(subject: &mut Subject<'_>) {
    let text = subject.file.text();
    for section in subject.sections() {
        section.each_written(&mut |node| {
            let Kind::Scalar(number @ (Scalar::Int(_) | Scalar::Big(_) | Scalar::Float(_))) =
                &node.kind
            else {
                return;
            };
            let written = node.span.of(text);
            let raw = written.rsplit(' ').next().unwrap_or(written);
            let surprising = match raw.split_once('.') {
                _ if written.contains('!') => false,
                _ if raw.contains(':') => true,
                // `0.50` and `2.00` are amounts, not versions.
                Some((whole, fraction)) => {
                    fraction.ends_with('0')
                        && !fraction.trim_matches('0').is_empty()
                        && !["", "0"].contains(&whole)
                        && !fraction.contains(['e', 'E'])
                }
                None => raw.starts_with('0') && raw[1..].starts_with(|c: char| c.is_ascii_digit()),
            };
            if surprising {
                let finding = LINT.finding(
                    subject.at(node.span),
                    format!("`{raw}` is read as the number {number}"),
                );
                subject
                    .found
                    .push(finding.help(format!("write `'{raw}'` to keep it as it stands")));
            }
        });
    }
}
