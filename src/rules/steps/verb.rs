//! Tells a step by its verb, which is one key among the others of its map.

use crate::base::span::Problem;
use crate::base::wording;
use crate::config::Field;
use crate::syntax::yaml::Entry;

pub fn find<'a>(step: Field<'a>, verbs: &[&str]) -> Result<&'a str, Problem> {
    let entries = step.entries()?;
    let mut found = entries.iter().filter(|entry| verbs.contains(&entry.key.as_str()));
    let Some(first) = found.next() else { return Err(no_verb(step, entries, verbs)) };
    if let Some(second) = found.next() {
        let message = format!(
            "one step cannot both `{}` and `{}`; start a new step with `- `",
            first.key, second.key
        );
        return Err(Problem::new(second.key_span, message));
    }
    Ok(first.key.as_str())
}

/// Blames the key that looks like a verb, or else the first one.
fn no_verb(step: Field<'_>, entries: &[Entry], verbs: &[&str]) -> Problem {
    let is_close = |key: &str| wording::closest(key, verbs.iter().copied()).is_some();
    let close = entries.iter().find(|entry| is_close(entry.key.as_str()));
    let Some(entry) = close.or(entries.first()) else { return step.problem("a step is empty") };
    let name = entry.key.as_str();
    Problem::new(
        entry.key_span,
        format!("unknown step `{name}`; {}", wording::suggest(name, verbs)),
    )
}
