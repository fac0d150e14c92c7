//! `malformed-reference`: text that was meant to be a reference.

use crate::base::data::Name;
use crate::base::key::Key;
use crate::lint::params::PARAM;
use crate::lint::prelude::*;
use crate::resolve::provenance;
use crate::syntax::yaml::{Node, Style};

pub const LINT: Lint = Lint {
    id: "malformed-reference",
    severity: Severity::Error,
    summary: "Text that was meant to be a reference",
    explanation: "`$_param:x}` and `{_param:x}` are plain text or a map to reclass, so the node \
                  gets them as they stand. `${_param.x}`, `${param:x}`, `${_param:x }` and \
                  `${a:b:}` are references, but to keys that do not exist.",
    bad: &[example("classes/web.yml", "parameters:\n  bind: $_param:address}\n")],
    good: &[example("classes/web.yml", "parameters:\n  bind: ${_param:address}\n")],
    check: Check::ClassOrNode(check),
};

/// What people write at the start of a path where they mean `_param`.
const PARAM_SPELLINGS: [&str; 4] = [PARAM, "param", "_params", "__param"];

/// A path that lacks one of the marks around it.
#[derive(Debug, PartialEq)]
struct HalfMarkedPath<'t> {
    /// With the marks that it has.
    written: &'t str,
    path: &'t str,
}

fn check(linted: &LintedDocument<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    // The slips below are slips for the usual marks only.
    if !linted.file.syntax().has_usual_marks() {
        return found;
    }

    // One search of the file is quicker than one for each string. An escape may spell a mark.
    let text = linted.file.text();
    let may_lack_mark = text.contains('\\') || !half_marked_paths(text).is_empty();
    for node in linted.resolved_nodes() {
        // That search misses `{ _param:a }`, which YAML reads as a map.
        if may_lack_mark || node.style == Style::Flow {
            check_marks(linted, node, &mut found);
        }
        check_paths(linted, node, &mut found);
    }
    found
}

/// Finds what is no reference to reclass, since a mark is missing.
fn check_marks(linted: &LintedDocument<'_>, node: &Node, found: &mut Vec<Diagnostic>) {
    if let Some(path) = only_key_of_flow_map(node)
        && is_likely_path(linted, path)
    {
        found.push(describe(linted, node, &format!("{{{path}}}"), path).about(Key::parse(path)));
    }

    let Some(text) = node.as_str() else { return };
    for HalfMarkedPath { written, path } in half_marked_paths(text) {
        if is_likely_path(linted, path) {
            found.push(describe(linted, node, written, path).about(Key::parse(path)));
        }
    }
}

/// Finds references with a colon too many, or with a slip in or around `_param`.
fn check_paths(linted: &LintedDocument<'_>, node: &Node, found: &mut Vec<Diagnostic>) {
    let Some(template) = node.template() else { return };
    template.each_path(&mut |path| {
        let Some(meant) = corrected(path).or_else(|| without_empty_names(linted, path)) else {
            return;
        };
        let key = Key::of(path);
        if !is_defined(linted, &key) {
            found.push(describe(linted, node, &format!("${{{key}}}"), &meant).about(key));
        }
    });
}

fn describe(linted: &LintedDocument<'_>, node: &Node, written: &str, meant: &str) -> Diagnostic {
    let message = format!("`{written}` is a malformed reference");
    let finding = LINT.finding(linted.place(node.span), message);
    if is_missing_in_nodes(linted, &Key::parse(meant)) {
        return finding.help(format!("write `${{{meant}}}`, and define that key"));
    }
    finding.did_you_mean(format!("${{{meant}}}"))
}

/// A class that no node has, or only beside an absent layer, may get the key from elsewhere.
fn is_missing_in_nodes(linted: &LintedDocument<'_>, key: &Key) -> bool {
    let mut views = linted.hierarchy.containing(linted.doc);
    views.any(|view| view.is_whole()) && !is_defined(linted, key)
}

/// Without its `$`, an unquoted reference is a map with one key and no value.
fn only_key_of_flow_map(node: &Node) -> Option<&str> {
    let [only] = node.entries() else { return None };
    if node.style != Style::Flow || !only.value.is_null() {
        return None;
    }
    Some(only.key.as_str().trim_start_matches('$'))
}

/// Finds `{a:b}`, `$a:b}`, `$(a:b)`, `$(a:b}`, `$_param:a` and `{_param:a`.
fn half_marked_paths(text: &str) -> Vec<HalfMarkedPath<'_>> {
    let bytes = text.as_bytes();
    let is_in_path =
        |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b':');
    let mut found = Vec::new();
    for position in memchr::memchr3_iter(b'$', b'{', b'(', bytes) {
        // That is how every reference starts.
        if bytes[position..].starts_with(b"${") || bytes[..=position].ends_with(b"${") {
            continue;
        }
        let path_start = position + 1;
        let path_end = path_start + bytes[path_start..].iter().take_while(is_in_path).count();
        let path = &text[path_start..path_end];
        let follows_dollar = bytes[..position].ends_with(b"$");
        let ends_in_brace = bytes.get(path_end) == Some(&b'}');
        let is_closed = ends_in_brace || bytes.get(path_end) == Some(&b')');

        let is_malformed = match bytes[position] {
            b'(' => follows_dollar && is_closed,
            _ => ends_in_brace || starts_with_param(path),
        };
        if is_malformed {
            let start = position - usize::from(follows_dollar);
            let end = path_end + usize::from(is_closed);
            found.push(HalfMarkedPath { written: &text[start..end], path });
        }
    }
    found
}

fn starts_with_param(path: &str) -> bool {
    path.split_once(':').is_some_and(|(first, _)| first == PARAM)
}

fn is_likely_path(linted: &LintedDocument<'_>, text: &str) -> bool {
    if !text.contains(':') || text.split(':').any(str::is_empty) {
        return false;
    }
    starts_with_param(text) || is_defined(linted, &Key::parse(text))
}

/// Whether some view that has the document defines the key.
fn is_defined(linted: &LintedDocument<'_>, key: &Key) -> bool {
    let mut views = linted.hierarchy.containing(linted.doc);
    views.any(|view| !provenance::definitions(linted.model(), view, key).is_empty())
}

/// The `_param` that a path with a common slip stands for.
fn corrected(path: &[Name]) -> Option<String> {
    let (first, rest) = path.split_first()?;
    if first.as_str() == PARAM && rest.iter().all(|name| is_sound(name.as_str())) {
        return None;
    }
    // This spares nearly all other paths the work below.
    if !first.as_str().contains("param") {
        return None;
    }

    let text = Key::of(path).to_string();
    let (head, tail) = text.split_once([':', '.', ';'])?;
    let names: Vec<&str> = tail.split(':').map(str::trim).filter(|name| is_sound(name)).collect();
    if !PARAM_SPELLINGS.contains(&head.trim()) || names.is_empty() {
        return None;
    }
    Some(format!("{PARAM}:{}", names.join(":")))
}

/// The path that `${a:b:}` or `${a::b}` stands for. The shell has such forms too, so some view must
/// define it.
fn without_empty_names(linted: &LintedDocument<'_>, path: &[Name]) -> Option<String> {
    if path.iter().all(|name| !name.as_str().is_empty()) {
        return None;
    }
    let names: Vec<Name> = path.iter().copied().filter(|name| !name.as_str().is_empty()).collect();
    let key = Key::of(&names);
    (!key.is_empty() && is_defined(linted, &key)).then(|| key.to_string())
}

/// Whether a name below `_param` shows no slip.
fn is_sound(name: &str) -> bool {
    !name.is_empty() && name != PARAM && name.trim() == name
}

#[cfg(test)]
mod tests {
    use super::half_marked_paths;

    #[test]
    fn a_path_is_found_with_the_marks_that_it_has() {
        let text = "é{a:b} ${c:d} $e:f} $(g:h) (i:j) $_param:k $l:m {n:o";
        let written: Vec<&str> = half_marked_paths(text).iter().map(|path| path.written).collect();
        assert_eq!(written, ["{a:b}", "$e:f}", "$(g:h)", "$_param:k"]);
    }
}
