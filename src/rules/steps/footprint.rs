//! The keys, the classes, the text or the item that a step is confined to. Steps with footprints that lie apart
//! can be made at once.

use std::mem::{Discriminant, discriminant};

use crate::base::data::{Name, Value};
use crate::base::key::{Key, Pattern};
use crate::rules::{
    Action, Add, ApplicationEdit, End, ItemPosition, KeyPlacement, Position, Put, Renaming, Step,
};

pub struct Footprint<'a> {
    pub kind: StepKind,
    /// All that the step matches lies at or below it.
    pub key: Key,
    /// The same for where it moves or copies keys to.
    pub destination: Option<Key>,
    /// The same for what `when` asks about, and for the neighbour of a new key.
    pub asked: Vec<Key>,
    /// What the step itself brings into a model.
    pub values: Vec<&'a Value>,
    /// That of its one key, if it promises one.
    pub position: Option<Position>,
}

/// Steps of one kind promise the same of all that is outside their keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StepKind {
    verb: Discriminant<Action>,
    accepts_effects: bool,
    /// The proof of a move asks less if it does.
    converts: bool,
    maps: bool,
    wraps: bool,
    /// The class that a `hoist` is to.
    pub class: Option<Name>,
}

pub struct ClassFootprint {
    pub kind: ClassStepKind,
    /// Those that come, go or move.
    pub changed: Vec<Name>,
    /// The include beside which a new one goes.
    pub anchor: Option<Name>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct ClassStepKind {
    verb: Discriminant<Action>,
    accepts_effects: bool,
    /// The side of the anchor.
    side: Option<End>,
}

pub struct ItemFootprint {
    pub kind: ItemStepKind,
    /// Items with one spelling count as the same.
    pub item: String,
}

#[derive(Clone, PartialEq)]
pub struct ItemStepKind {
    pub list: ItemList,
    /// Otherwise it removes its item.
    pub adds: bool,
    accepts_effects: bool,
}

#[derive(Clone, PartialEq)]
pub enum ItemList {
    Key(Key),
    Applications,
}

impl ClassFootprint {
    pub fn named(&self) -> impl Iterator<Item = Name> {
        self.changed.iter().copied().chain(self.anchor)
    }
}

impl Footprint<'_> {
    pub fn written(&self) -> impl Iterator<Item = &Key> {
        std::iter::once(&self.key).chain(&self.destination)
    }

    fn place(&mut self, placement: &KeyPlacement) {
        self.position = placement.position;
        // The neighbour may stand beside the key or beside a new parent.
        for start in self.key.prefixes() {
            let parent = Key(start.to_vec()).parent();
            self.asked.extend(placement.neighbour().map(|name| parent.child(name)));
        }
    }
}

impl Step {
    /// `None` if it may reach any key, or if it asks about what it changes.
    pub fn footprint(&self) -> Option<Footprint<'_>> {
        let (verb, accepts_effects) = (discriminant(&self.action), self.accepts_effects);
        let pattern = self.action.matched_key()?;
        let conditions = self.when.sets.iter().flatten().filter(|own| own.list.is_none());
        let mut footprint = Footprint {
            kind: StepKind {
                verb,
                accepts_effects,
                converts: false,
                maps: false,
                wraps: false,
                class: None,
            },
            key: pattern.fixed_start(),
            destination: None,
            asked: conditions.map(|own| own.key.fixed_start()).collect(),
            values: Vec::new(),
            position: None,
        };
        match &self.action {
            Action::Move(step) | Action::Copy(step)
                if step.infer.is_none() && step.spread.is_none() =>
            {
                footprint.kind.converts = step.converts();
                footprint.kind.maps = !step.map.is_empty();
                footprint.kind.wraps = step.wrap;
                footprint.destination = Some(step.to.fixed_start());
                footprint.values.extend(step.map.iter().map(|mapped| &mapped.new.value));
            }
            Action::Add(Add { value, placement, .. })
            | Action::Put(Put { value, placement, .. })
                if placement.position.is_none() || pattern.is_fixed() =>
            {
                footprint.values.push(&value.written.value);
                footprint.place(placement);
            }
            Action::Hoist(step) => {
                footprint.kind.class = Some(step.class);
                footprint.place(&step.placement);
            }
            Action::Set(step) => footprint.values.push(&step.value.written.value),
            Action::Append(step) => footprint.values.push(&step.item.written.value),
            Action::Replace(step) if !step.includes => {}
            Action::Remove(_) | Action::RemoveItem(_) => {}
            _ => return None,
        }

        let is_asked = |key: &Key| footprint.asked.iter().any(|asked| asked.overlaps(key));
        let is_confined = footprint.written().all(|key| !key.is_empty() && !is_asked(key));
        is_confined.then_some(footprint)
    }

    /// A text that is in each value which it changes, if it searches all values and has no `when`.
    pub fn text_footprint(&self) -> Option<&str> {
        let Action::Replace(step) = &self.action else { return None };
        let is_plain = step.within.is_none() && !step.includes && self.when.is_empty();
        step.required_text().filter(|_| is_plain)
    }

    /// For a `replace`, a text that all of its results hold.
    pub fn new_text(&self) -> Option<&str> {
        let Action::Replace(step) = &self.action else { return None };
        Some(step.fixed_result()).filter(|text| !text.is_empty())
    }

    /// `None` unless it removes a scalar from one list or adds one at its end, and has no `when`.
    pub fn item_footprint(&self) -> Option<ItemFootprint> {
        let list_at = |key: &Pattern| key.is_fixed().then(|| ItemList::Key(key.fixed_start()));
        let (list, item, adds) = match &self.action {
            Action::Append(step) if matches!(step.position, ItemPosition::End(End::Last)) => {
                (list_at(&step.key)?, step.item.written.value.scalar()?.to_string(), true)
            }
            Action::RemoveItem(step) => {
                (list_at(&step.key)?, step.item.scalar()?.to_string(), false)
            }
            Action::Application(step) => {
                let adds = matches!(step, ApplicationEdit::Add(_));
                (ItemList::Applications, step.name().to_string(), adds)
            }
            _ => return None,
        };
        let kind = ItemStepKind { list, adds, accepts_effects: self.accepts_effects };
        self.when.is_empty().then_some(ItemFootprint { kind, item })
    }

    /// `None` unless it is about single classes, and has no `when`.
    pub fn class_footprint(&self) -> Option<ClassFootprint> {
        let both = |names: &Renaming| Some(vec![names.from.fixed_name()?, names.to.fixed_name()?]);
        let (verb, accepts_effects) = (discriminant(&self.action), self.accepts_effects);
        let mut kind = ClassStepKind { verb, accepts_effects, side: None };
        let mut anchor = None;
        let changed = match &self.action {
            Action::ReplaceInclude(step) => both(&step.renaming)?,
            Action::RemoveInclude(step) => vec![step.class.fixed_name()?],
            Action::AddInclude(step) => {
                kind.side = Some(step.end);
                anchor = Some(step.anchor.as_ref()?.fixed_name()?);
                vec![step.class.fixed_name()?]
            }
            // A file that has moved may be under other `paths`.
            Action::MoveClass(step) if self.paths.is_empty() && self.except.is_empty() => {
                both(&step.renaming)?
            }
            _ => return None,
        };
        self.when.is_empty().then_some(ClassFootprint { kind, changed, anchor })
    }
}
