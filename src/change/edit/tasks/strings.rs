//! Changes a part of a string. The rewrite is tried on the text as it is written, so that quotes,
//! escapes and line breaks stay. If that reads back as something else, the string is written anew.

use super::spelled_value::SpelledValue;
use super::values::{Kept, OldValue};
use super::{Progress, TaskEdits};
use crate::base::data::Value;
use crate::change::edit::TextEdit;
use crate::change::edit::text::{SourceText, WrittenMember, tokens};
use crate::change::{Address, Rewrite};
use crate::syntax::yaml::emit;
use crate::syntax::yaml::{self, Flavor, Style};

pub fn rewrite(text: &SourceText<'_>, target: &Address, rewrite: &Rewrite) -> Progress {
    let old = OldValue::find(text, target)?;
    let node = old.holder.value;
    // An alias is left alone, since the text is changed at its anchor.
    let Some(old_string) = node.as_str().filter(|_| !node.alias) else {
        return Ok(TaskEdits::default());
    };
    let wanted = rewrite(old_string);
    if wanted == old_string {
        return Ok(TaskEdits::default());
    }
    let content = tokens::content_start(text, node);
    let end = node.span.range().end;
    let start = if node.style == Style::Block { text.next_line(content).min(end) } else { content };
    let written = text.slice(start..end);
    let rewritten = rewrite(written);

    let becomes_typed = node.style == Style::Plain
        && emit::is_typed_elsewhere(&wanted)
        && !emit::is_typed_elsewhere(old_string);
    let new_text = format!("{}{rewritten}", text.slice(content..start));
    if !becomes_typed
        && unusual_letters(&rewritten) <= unusual_letters(written)
        && reads_as(text, &old.holder, &new_text, &wanted)
    {
        return Ok(TextEdit::replace(start..end, rewritten).through_scalar_end(text).into());
    }
    old.replace(SpelledValue { value: &Value::text(&wanted), spellings: &[] }, Kept::Tag)
}

/// Counts the line breaks, and the characters that readers of YAML disagree on.
fn unusual_letters(text: &str) -> usize {
    text.chars().filter(|&letter| emit::needs_escape(letter) && letter != '\t').count()
}

fn reads_as(
    text: &SourceText<'_>,
    holder: &WrittenMember<'_>,
    written: &str,
    wanted: &str,
) -> bool {
    if text.file().parsed().json {
        return serde_json::from_str::<String>(written).is_ok_and(|read| read == wanted);
    }
    let wanted = Value::text(wanted);
    let (sample, expected) = if holder.is_in_flow() {
        (format!("k: [{written}]"), Value::List(vec![wanted]))
    } else {
        // The indentation of a block scalar counts from its key or its dash.
        let margin = " ".repeat(text.column(holder.start));
        (format!("{margin}k: {written}{}", text.line_end()), wanted)
    };
    let Ok(root) = yaml::parse_one(&sample, Flavor::Plain) else { return false };
    root.to_value() == Value::map([("k", expected)])
}
