//! Changes a part of a string. The rewrite is tried on the text as it is written, so that quotes,
//! escapes and line breaks stay. If that reads back as another string, the string is written anew.

use super::values::OldValue;
use crate::base::data::Value;
use crate::change::edit::text::{SourceText, tokens};
use crate::change::edit::{Refusal, TextEdit};
use crate::change::{Address, Rewrite};
use crate::syntax::yaml::emit::ScalarContext;
use crate::syntax::yaml::{self, Flavor, Style};

pub fn rewrite(
    text: &SourceText<'_>,
    target: &Address,
    rewrite: &Rewrite,
) -> Result<Vec<TextEdit>, Refusal> {
    let old = OldValue::find(text, target)?;
    // An alias is left alone, since the text is changed at its anchor.
    let Some(old_string) = old.node.as_str().filter(|_| !old.node.alias) else {
        return Ok(Vec::new());
    };
    let start = tokens::content_start(text, old.node);
    let end = old.node.span.range().end;

    if old.node.style == Style::Block {
        let below_header = text.next_line(start).min(end)..end;
        let rewritten = rewrite(text.slice(below_header.clone()));
        return Ok(vec![TextEdit::replace(below_header, rewritten)]);
    }

    let wanted = Value::text(&rewrite(old_string));
    let mut rewritten = rewrite(text.slice(start..end));
    if !reads_as(&rewritten, &wanted, old.context) {
        rewritten = old.spell(&wanted.into());
    }
    Ok(vec![TextEdit::replace(start..end, rewritten)])
}

fn reads_as(written: &str, wanted: &Value, context: ScalarContext) -> bool {
    let (sample, expected) = match context {
        ScalarContext::Block => (format!("k: {written}"), wanted.clone()),
        ScalarContext::Flow => (format!("k: [{written}]"), Value::List(vec![wanted.clone()])),
    };
    let Ok(root) = yaml::parse_one(&sample, Flavor::Plain) else { return false };
    root.to_value() == Value::map([("k", expected)])
}
