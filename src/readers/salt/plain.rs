//! The keys that a formula reads outside Jinja: in Python, and by a path in plain text.

use std::sync::LazyLock;

use regex::Regex;

use super::FormulaFiles;
use crate::base::span::Lines;
use crate::readers::found::FoundReads;
use crate::readers::script::{self, Script, ScriptRoot};
use crate::readers::tree::{CodeLine, ReadTree};
use crate::syntax::code::script::ScriptLanguage;
use crate::syntax::code::script::ScriptWord::{Mark, Name, Text};
use crate::syntax::template::regex;

const GETTERS: [&str; 5] =
    ["pillar.get", "pillar.fetch", "pillar.item", "config.get", "config.option"];
/// The renderers of a state that leave it to Jinja to read the pillar.
const KNOWN_RENDERERS: [&str; 6] = ["jinja", "yaml", "json", "yamlex", "gpg", "nacl"];

/// A call on a command line, as in `salt-call pillar.get a:b`.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?-u)(?:pillar|config)\.(?:get|items?|data|fetch) +['"]?(?<path>[\w.-]+(?::[\w.-]+)*)"#,
    )
});
/// A target such as `I@a:b`.
static TARGET: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u)I@(?<path>[\w.-]+(?::[\w.-]+)*)"));
/// What may be a path for a script, or a target.
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?-u)['"](?<path>[a-z_]\w*(?::[\w.-]+)+)['"]"#));

pub(super) fn add_reads(formula: &FormulaFiles, found: &mut FoundReads) {
    for file in &formula.files {
        let start = formula.start_of(file);
        let mut doubt = None;
        match &file.text {
            Ok(text) if file.path.starts_with('_') => doubt = follow_python(text, start, found),
            Ok(text) => {
                add_paths(text, start, &mut found.tree);
                if let Some(renderer) = other_renderer(text).filter(|_| file.path.ends_with(".sls"))
                {
                    doubt = Some((start, format!("is written for the renderer `{renderer}`")));
                }
            }
            Err(reason) => doubt = Some((start, format!("cannot be read ({reason})"))),
        }
        if let Some((line, reason)) = doubt {
            for owner in &formula.owners {
                found.doubt(*owner, line, reason.as_str());
            }
        }
    }
}

/// From a first line such as `#!py`.
fn other_renderer(text: &str) -> Option<&str> {
    let pipe = text.lines().next()?.strip_prefix("#!").filter(|pipe| !pipe.starts_with('/'))?;
    let mut names = pipe.split('|').filter_map(|stage| stage.split_whitespace().next());
    names.find(|name| !KNOWN_RENDERERS.contains(name))
}

fn add_paths(text: &str, start: CodeLine, tree: &mut ReadTree) {
    let lines = std::cell::LazyCell::new(|| Lines::new(text));
    for (pattern, is_whole) in [(&COMMAND, true), (&TARGET, false), (&QUOTED, true)] {
        for path in pattern.captures_iter(text).filter_map(|found| found.name("path")) {
            if is_inside_tag(&text[..path.start()]) && is_whole {
                continue;
            }
            let line = CodeLine { line: lines.line(path.start() as u32), ..start };
            let id = tree.touch_path(path.as_str(), line);
            // With two levels, a quoted one is nearly always the target of a role.
            let is_role = std::ptr::eq(pattern, &QUOTED) && path.as_str().matches(':').count() == 1;
            if is_whole && !is_role {
                tree.use_whole(id, line);
            }
        }
    }
}

/// Whether the text that comes after `before` is an argument of a function of Salt, which Jinja's
/// evaluator follows.
fn is_inside_tag(before: &str) -> bool {
    let call = before.trim_end_matches(['\'', '"']).trim_end();
    call.ends_with(['(', '=', '+', '~', '[', ',']) && {
        let start = (before.len().saturating_sub(400)..before.len())
            .find(|&at| before.is_char_boundary(at));
        let near = &before[start.unwrap_or(0)..];
        near.rfind("{{").max(near.rfind("{%")) > near.rfind("}}").max(near.rfind("%}"))
            || call.ends_with("](")
    }
}

/// Gives the line and the reason of a doubt.
fn follow_python(
    text: &str,
    start: CodeLine,
    found: &mut FoundReads,
) -> Option<(CodeLine, String)> {
    if !text.contains("pillar") && !text.contains("config.") {
        return None;
    }
    let scripts = [Script::new(start.file, text, ScriptLanguage::Python)];
    script::follow(&scripts, ScriptRoot::Pillar, found);

    let [script] = &scripts;
    let mut doubt = None;
    for at in 0..script.len() {
        let [Text(function), Mark("]"), Mark("("), key, after] = script.words(at) else { continue };
        let line = script.line(at);
        let path = match (key, after) {
            _ if !GETTERS.contains(&function) => continue,
            (Text(path), Mark("," | ")")) if !path.contains('{') => path,
            // Of a path that is put together, the levels before the first field are known.
            (Text(path), _) => {
                let known = path.split(['{', '%']).next().unwrap_or_default();
                known.rsplit_once(':').map_or("", |(levels, _)| levels)
            }
            (Name(_) | Mark(_), _) => "",
        };
        if !path.is_empty() {
            let id = found.tree.touch_path(path, line);
            found.tree.use_whole(id, line);
        } else if function.starts_with("pillar.") {
            doubt.get_or_insert((line, format!("calls `{function}` with a key that is not known")));
        }
    }
    doubt
}
