use super::{Check, Lint, Subject};
use crate::base::key::{Key, Segment};
use crate::lint::diagnostic::{Diagnostic, Help, Severity};

pub const LINT: Lint = Lint {
    id: "misplaced-param",
    severity: Severity::Warning,
    summary: "`_params`, or `_param` at the wrong depth",
    explanation: "`${_param:x}` reads only the `_param` that is directly under `parameters`. Values anywhere else are \
                  not found, and readers get a default or fail. A block that some reference does read is fine.",
    bad: &[("classes/web.yml", "parameters:\n  nginx:\n    _param:\n      port: 80\n")],
    good: &[("classes/web.yml", "parameters:\n  _param:\n    port: 80\n")],
    check: Check::File(check),
};

fn check(subject: &mut Subject<'_>) {
    let (Some(data), model) = (&subject.document.data, &subject.hierarchy.model) else { return };
    let [right, plural] = ["_param", "_params"].map(Segment::name);
    let slips = ["__param", "_parm", "_parms", "_Param"].map(Segment::name);
    data.walk(&mut Vec::new(), &mut |key, node| {
        let help = match key {
            [only] if *only == plural || slips.contains(only) => {
                Help::DidYouMean("_param".to_owned())
            }
            [_, .., last] if [right, plural].contains(last) => {
                Help::Advice("move its keys to the `_param` directly under `parameters`".to_owned())
            }
            _ => return,
        };
        let (key, syntax) = (Key(key.to_vec()), subject.file.syntax());
        let reference = format!("{}{}", syntax.open, syntax.join_path(key.iter()));
        let is_read = || {
            subject
                .hierarchy
                .containing(subject.id)
                .flat_map(|view| view.docs())
                .any(|file| model.text(file).contains(&reference))
        };
        if let Some(entry) = data.entry(&key).filter(|_| node.map().is_some() && !is_read()) {
            subject.found.push(Diagnostic {
                help: Some(help),
                ..LINT.finding(
                    subject.at(entry.key_span),
                    format!("`{key}` is not where `${{_param:…}}` looks"),
                )
            });
        }
    });
}
