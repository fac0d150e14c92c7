//! Where an entry goes when its parameter moves, or why it cannot go along.

use crate::base::key::{Captures, Key};
use crate::model::salt::storage::{ParamEntry, ParamKind};
use crate::rules::Move;

pub struct EntryMove {
    /// The key of the step: the parameter, or the block of all parameters.
    pub from: Key,
    pub to: Key,
    pub captures: Captures,
    /// The new key of the entry, or the refusal.
    pub new_entry: Result<Key, String>,
}

impl EntryMove {
    /// `None` if the step does not move what the entry gives.
    pub fn of(step: &Move, entry: &ParamEntry) -> Option<EntryMove> {
        for from in entry.keys_given() {
            if let Some(captures) = step.from.captures(&from)
                && let Some(to) = step.to.fill(&captures, &from)
                && !to.is_empty()
            {
                let new_entry = new_entry(step, entry, &from, &to)
                    .map_err(|cause| format!("`{from}` cannot become `{to}`: {cause}"));
                return Some(EntryMove { from, to, captures, new_entry });
            }
        }
        None
    }
}

fn new_entry(step: &Move, entry: &ParamEntry, from: &Key, to: &Key) -> Result<Key, String> {
    let param = entry.param();
    let source = format!("the Salt master makes `{param}` for nodes from this entry");
    let by_hand = "set the value in the nodes' classes and remove the entry first";
    if step.spread.is_some() {
        return Err(format!("{source}, which cannot become flags; {by_hand}"));
    }
    let new_key = entry.key_for(to).filter(|_| *from == param);
    let Some(new_key) = new_key else {
        let parent = entry.outermost_new_parent();
        return Err(format!(
            "{source}, which can only get another name under `{parent}`; choose such a name, or \
             {by_hand}"
        ));
    };
    if step.converts() && entry.kind != ParamKind::Plain {
        return Err(format!(
            "{source}, and fills in its value only then, so that cannot be converted; {by_hand}"
        ));
    }
    if step.from.captures(to).is_some() {
        return Err(format!("that matches `{}` too, so every run would move it again", step.from));
    }
    if let Some(captures) = step.from.captures(&entry.key)
        && step.to.fill(&captures, &entry.key).as_ref() != Some(&new_key)
    {
        return Err(format!(
            "{source}, which the step would move to another place than `{new_key}`; let the \
             pattern match the parameter alone"
        ));
    }
    Ok(new_key)
}
