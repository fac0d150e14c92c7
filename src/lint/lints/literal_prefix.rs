use super::{Check, Lint, Subject};
use crate::base::key::{Key, Segment};
use crate::lint::diagnostic::Severity;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;

pub const LINT: Lint = Lint {
    id: "literal-prefix",
    severity: Severity::Warning,
    summary: "`~key` or `=key` where reclass keeps the prefix",
    explanation: "Inside a list, and inside the value of a key that has a prefix itself, reclass does not look for \
                  prefixes. The node gets a key whose name starts with `~`.",
    bad: &[("classes/web.yml", "parameters:\n  ~nginx:\n    ~ports:\n    - 80\n")],
    good: &[("classes/web.yml", "parameters:\n  ~nginx:\n    ports:\n    - 80\n")],
    check: Check::File(check),
};

fn check(subject: &mut Subject<'_>) {
    if let Some(data) = &subject.document.data {
        visit(subject, data, &mut Key::default(), false);
    }
}

fn visit(subject: &mut Subject<'_>, node: &Node, key: &mut Key, verbatim: bool) {
    for (at, item) in
        node.items().iter().enumerate().filter(|(_, item)| item.is_collection() && !item.inert)
    {
        key.push(Segment::Index(at));
        visit(subject, item, key, true);
        key.pop();
    }
    for entry in node.entries() {
        // `~/bin` and `~*\.png` are meant as they stand.
        if verbatim
            && entry.prefix != Prefix::None
            && entry.name.as_str().starts_with(|c: char| c.is_alphanumeric() || c == '_')
        {
            // A map that a later layer merges onto loses its prefixes after all.
            let hierarchy = subject.hierarchy;
            let kept = || {
                hierarchy.containing(subject.id).any(|view| {
                    hierarchy.is_top(view) && hierarchy.value(view, &key.child(entry.key)).is_some()
                })
            };
            if key.enters_list() || kept() {
                let finding = LINT.finding(
                    subject.at(entry.key_span),
                    format!("`{}` keeps its prefix here, and overrides nothing", entry.key),
                );
                subject.found.push(finding.help(format!("write `{}`", entry.name)));
            }
        }
        if entry.value.is_collection() && !entry.value.inert {
            key.push(Segment::Name(if verbatim { entry.key } else { entry.name }));
            visit(subject, &entry.value, key, verbatim || entry.prefix != Prefix::None);
            key.pop();
        }
    }
}
