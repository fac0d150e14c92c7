use super::{Check, Lint, Subject};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::lint::diagnostic::Severity;
use crate::resolve::{Hierarchy, provenance};
use crate::syntax::yaml::{Node, Style};

pub const LINT: Lint = Lint {
    id: "malformed-reference",
    severity: Severity::Error,
    summary: "Text that was meant to be a reference",
    explanation: "`$_param:x}` and `{_param:x}` are plain text or a map to reclass, so the node gets them as they \
                  stand. `${_param.x}`, `${param:x}` and `${_param:x }` are references, but to keys that do not exist.",
    bad: &[("classes/web.yml", "parameters:\n  bind: $_param:address}\n")],
    good: &[("classes/web.yml", "parameters:\n  bind: ${_param:address}\n")],
    check: Check::File(check),
};

fn check(subject: &mut Subject<'_>) {
    if subject.file.syntax().open != "${" || subject.file.syntax().delimiter != ":" {
        return;
    }
    let (hierarchy, id) = (subject.hierarchy, subject.id);
    for section in subject.sections() {
        section.each_written(&mut |node| {
            let mut report = |written: String, about: String, meant: &str| {
                let finding = LINT.finding(
                    subject.at(node.span),
                    format!("`{written}` is a malformed reference"),
                );
                subject.found.push(finding.about(about).did_you_mean(format!("${{{meant}}}")));
            };
            if let Some(path) = as_map(node).filter(|path| is_path(hierarchy, id, path)) {
                report(format!("{{{path}}}"), path.to_owned(), path);
            }
            for (written, path) in node
                .as_str()
                .into_iter()
                .flat_map(in_text)
                .filter(|(_, path)| is_path(hierarchy, id, path))
            {
                report(written.to_owned(), path.to_owned(), path);
            }
            node.template().into_iter().for_each(|template| {
                template.each_path(&mut |path| {
                    if let Some(meant) =
                        corrected(path).filter(|_| !exists(hierarchy, id, &Key::of(path)))
                    {
                        report(
                            format!("${{{}}}", Key::of(path)),
                            Key::of(path).to_string(),
                            &meant,
                        );
                    }
                })
            });
        });
    }
}

/// Without its `$`, an unquoted reference is a map with one key and no value.
fn as_map(node: &Node) -> Option<&str> {
    match node.entries() {
        [only] if node.style == Style::Flow && only.value.is_null() => {
            Some(only.key.as_str().trim_start_matches('$'))
        }
        _ => None,
    }
}

/// Each `a:b` that lacks one of the marks around it, with those it has.
fn in_text(text: &str) -> Vec<(&str, &str)> {
    let in_path = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-:".contains(byte);
    let (bytes, mut found, mut end) = (text.as_bytes(), Vec::new(), 0);
    while let Some(mark) =
        bytes[end..].iter().position(|byte| matches!(byte, b'$' | b'{' | b'(')).map(|at| end + at)
    {
        end = mark + 1 + bytes[mark + 1..].iter().take_while(|byte| in_path(byte)).count();
        let after_dollar = bytes[..mark].ends_with(b"$");
        let malformed = match (bytes[mark], bytes.get(end)) {
            (b'{', next) => !after_dollar && next == Some(&b'}'),
            (b'(', next) => after_dollar && matches!(next, Some(b')' | b'}')),
            (_, next) => next == Some(&b'}') || text[mark..].starts_with("$_param:"),
        };
        if malformed {
            let close = usize::from(matches!(bytes.get(end), Some(b'}' | b')')));
            found
                .push((&text[mark - usize::from(after_dollar)..end + close], &text[mark + 1..end]));
        }
    }
    found
}

fn is_path(hierarchy: &Hierarchy, file: DocId, text: &str) -> bool {
    let whole = text.contains(':') && !text.split(':').any(str::is_empty);
    whole && (text.starts_with("_param:") || exists(hierarchy, file, &Key::parse(text)))
}

fn exists(hierarchy: &Hierarchy, file: DocId, key: &Key) -> bool {
    hierarchy
        .containing(file)
        .any(|view| !provenance::definitions(&hierarchy.model, view, key).is_empty())
}

/// The `_param` that a path with a common slip stands for.
fn corrected(path: &[Name]) -> Option<String> {
    let first = path.first()?.as_str();
    let sound = |name: &Name| {
        !name.as_str().is_empty()
            && name.as_str() != "_param"
            && name.as_str().trim() == name.as_str()
    };
    if (first == "_param" && path[1..].iter().all(sound)) || !first.contains("param") {
        return None;
    }
    let text = Key::of(path).to_string();
    let (head, rest) = text.split_once([':', '.', ';'])?;
    let names: Vec<&str> =
        rest.split(':').map(str::trim).filter(|name| !["", "_param"].contains(name)).collect();
    (["_param", "param", "_params", "__param"].contains(&head.trim()) && !names.is_empty())
        .then(|| format!("_param:{}", names.join(":")))
}
