//! The keys that a step is confined to. Steps with footprints that lie apart can be made at once.

use std::mem::{Discriminant, discriminant};

use super::{Action, Step};
use crate::base::data::Value;
use crate::base::key::Key;

pub struct Footprint<'a> {
    pub kind: StepKind,
    /// All that the step matches lies at or below it.
    pub key: Key,
    /// The same for where it moves or copies keys to.
    pub destination: Option<Key>,
    /// The same for what `when` asks about.
    pub asked: Vec<Key>,
    /// What the step itself brings into a model.
    pub values: Vec<&'a Value>,
}

/// Steps of one kind promise the same of all that is outside their keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StepKind {
    verb: Discriminant<Action>,
    accepts_effects: bool,
    maps: bool,
    wraps: bool,
}

impl Footprint<'_> {
    pub fn written(&self) -> impl Iterator<Item = &Key> {
        std::iter::once(&self.key).chain(&self.destination)
    }
}

impl Step {
    /// `None` if it may reach any key, if it asks about what it changes, or if it promises a place
    /// among keys that other steps may add.
    pub fn footprint(&self) -> Option<Footprint<'_>> {
        let (verb, accepts_effects) = (discriminant(&self.action), self.accepts_effects);
        let mut kind = StepKind { verb, accepts_effects, maps: false, wraps: false };
        let mut destination = None;
        let values = match &self.action {
            Action::Move(step) | Action::Copy(step)
                if step.infer.is_none() && step.spread.is_none() =>
            {
                kind = StepKind { maps: !step.map.is_empty(), wraps: step.wrap, ..kind };
                destination = Some(step.to.fixed_start());
                step.map.iter().map(|mapped| &mapped.new.value).collect()
            }
            Action::Remove(_) | Action::RemoveItem(_) => Vec::new(),
            Action::Set(step) => vec![&step.value.written.value],
            Action::Add(step) if step.placement.position.is_none() => {
                vec![&step.value.written.value]
            }
            Action::Put(step) if step.placement.position.is_none() => {
                vec![&step.value.written.value]
            }
            Action::Append(step) => vec![&step.item.written.value],
            _ => return None,
        };
        let conditions = self.when.sets.iter().flatten().filter(|own| own.list.is_none());
        let asked: Vec<Key> = conditions.map(|own| own.key.fixed_start()).collect();
        let key = self.action.matched_key()?.fixed_start();
        let footprint = Footprint { kind, key, destination, asked, values };

        let is_asked = |key: &Key| footprint.asked.iter().any(|asked| asked.overlaps(key));
        let is_confined = footprint.written().all(|key| !key.is_empty() && !is_asked(key));
        is_confined.then_some(footprint)
    }
}
