use super::{Check, Lint, Subject};
use crate::base::wording;
use crate::lint::diagnostic::{Diagnostic, Help, Severity};
use crate::model::SECTIONS;

pub const LINT: Lint = Lint {
    id: "unknown-section",
    severity: Severity::Error,
    summary: "A top-level key that reclass ignores",
    explanation: "reclass reads `classes`, `applications`, `parameters`, `exports` and `environment`, and passes over \
                  any other key in silence. Such a key is usually misspelt, or has lost its indentation. A section that \
                  holds anchors is fine.",
    bad: &[("classes/web.yml", "parameters:\n  ntp: {}\nnginx:\n  workers: 4\n")],
    good: &[("classes/web.yml", "parameters:\n  ntp: {}\n  nginx:\n    workers: 4\n")],
    check: Check::File(check),
};

fn check(subject: &mut Subject<'_>) {
    for entry in
        subject.root.entries().iter().filter(|entry| !SECTIONS.contains(&entry.key.as_str()))
    {
        let mut anchors = false;
        entry.value.each_written(&mut |node| {
            anchors |= node.span.of(subject.file.text()).starts_with('&')
        });
        let meant = wording::closest(&entry.key.as_str().to_lowercase(), SECTIONS).or(SECTIONS
            .into_iter()
            .find(|section| section.eq_ignore_ascii_case(entry.name.as_str())));
        if !anchors || meant.is_some() {
            let help = meant.map_or(
                Help::Advice("indent it under `parameters`, or remove it".to_owned()),
                |meant| Help::DidYouMean(meant.to_owned()),
            );
            subject.found.push(Diagnostic {
                help: Some(help),
                ..LINT.finding(
                    subject.at(entry.key_span),
                    format!("`{}` is not a section, so reclass ignores it", entry.key),
                )
            });
        }
    }
}
