//! The keys of the pillar that a module of Salt reads.

use crate::base::data::Name;
use crate::readers::found::{CodeDoubt, FoundReads};
use crate::readers::script::{self, Script, ScriptRoot};
use crate::syntax::code::script::ScriptLanguage;
use crate::syntax::code::script::ScriptWord::{self, Mark, Text};

/// Modules take the names of their own settings from these too, so an unknown key is no doubt.
const CONFIG_GETTERS: [&str; 2] = ["config.get", "config.option"];

/// Gives the first reason why it may read more.
pub(super) fn follow(text: &str, file: Name, all: &mut FoundReads) -> Option<CodeDoubt> {
    if !text.contains("pillar") && !text.contains("config.") {
        return None;
    }
    let mut found = FoundReads::default();
    let script = Script::new(file, text, ScriptLanguage::Python);
    script::follow(std::slice::from_ref(&script), ScriptRoot::Pillar, &mut found);
    let whole = found.tree.forget_reads_of_everything();
    let mut doubt = whole
        .first()
        .map(|&line| CodeDoubt { line, reason: "uses the whole pillar at once".to_owned() });

    for at in 0..script.len() {
        let [Mark("["), Text(function), Mark("]"), open, key, after] = script.words(at) else {
            continue;
        };
        let is_pillar = function.starts_with("pillar.");
        if !is_pillar && !CONFIG_GETTERS.contains(&function) {
            continue;
        }
        let line = script.line(at);
        if let Some(path) = known_levels(key, after).filter(|_| open == Mark("(")) {
            found.tree.use_path_whole(path, line);
        } else if is_pillar {
            let reason = format!("calls `{function}` with a key that is not known");
            doubt.get_or_insert(CodeDoubt { line, reason });
        }
    }
    all.absorb(found);
    doubt
}

/// Of the argument that starts with these two words.
fn known_levels<'a>(key: ScriptWord<'a>, after: ScriptWord<'_>) -> Option<&'a str> {
    let Text(path) = key else { return None };
    if matches!(after, Mark("," | ")")) && !path.contains('{') {
        return Some(path);
    }
    // It is being put together.
    let (levels, _) = path.split(['{', '%']).next()?.rsplit_once(':')?;
    Some(levels)
}
