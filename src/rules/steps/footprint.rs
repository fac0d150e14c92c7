//! The keys, the classes, the text or the item that a step is confined to. Steps with footprints that lie apart
//! can be made at once.

use std::mem::{Discriminant, discriminant};

use crate::analysis::section::NameList;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Pattern};
use crate::rules::{
    Action, Add, ApplicationEdit, ItemPosition, KeyPlacement, Position, Put, Renaming, Step,
};
use crate::syntax::reference::Syntax;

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
    /// The include beside which a new one goes. Other steps may have it as their anchor too.
    pub anchor: Option<Name>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct ClassStepKind {
    /// Otherwise it adds, replaces or removes an include.
    moves_class: bool,
    accepts_effects: bool,
}

pub struct ItemFootprint {
    pub list: ItemList,
    pub item: Value,
    /// Otherwise it removes its item.
    pub adds: bool,
    /// The item beside which a new one goes.
    pub neighbour: Option<Value>,
}

pub enum ItemList {
    Key(Key),
    Applications,
}

impl ItemFootprint {
    /// Whether its item is a scalar that every view has just as it is written.
    pub fn has_literal_scalar(&self, syntax: &Syntax) -> bool {
        self.item.scalar().is_some()
            && !self.item.as_str().is_some_and(|own| syntax.is_template(own))
    }
}

impl ItemList {
    /// What a change to it is about.
    pub fn key(&self) -> Key {
        match self {
            ItemList::Key(key) => key.clone(),
            ItemList::Applications => NameList::Applications.key(),
        }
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
            asked: self.when.asked_keys(),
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

    /// A text that is in each value which it changes, if it searches all values.
    pub fn text_footprint(&self) -> Option<&str> {
        let Action::Replace(step) = &self.action else { return None };
        step.required_text().filter(|_| step.within.is_none() && !step.includes)
    }

    /// `None` unless it adds an item to one list or removes one. It is also `None` for a new item
    /// that is itself a list, since the other items decide whether that is allowed.
    pub fn item_footprint(&self) -> Option<ItemFootprint> {
        let list_at = |key: &Pattern| key.is_fixed().then(|| ItemList::Key(key.fixed_start()));
        let mut neighbour = None;
        let (list, item, adds) = match &self.action {
            Action::Append(step) if !matches!(step.item.written.value, Value::List(_)) => {
                if let ItemPosition::After(other) | ItemPosition::Before(other) = &step.position {
                    neighbour = Some(other.clone());
                }
                (list_at(&step.key)?, step.item.written.value.clone(), true)
            }
            Action::RemoveItem(step) => (list_at(&step.key)?, step.item.clone(), false),
            Action::Application(step) => {
                let adds = matches!(step, ApplicationEdit::Add(_));
                (ItemList::Applications, Value::text(step.name().as_str()), adds)
            }
            _ => return None,
        };
        Some(ItemFootprint { list, item, adds, neighbour })
    }

    /// `None` unless it is about single classes.
    pub fn class_footprint(&self) -> Option<ClassFootprint> {
        let both = |names: &Renaming| Some(vec![names.from.fixed_name()?, names.to.fixed_name()?]);
        let moves_class = matches!(self.action, Action::MoveClass(_));
        let kind = ClassStepKind { moves_class, accepts_effects: self.accepts_effects };
        let mut anchor = None;
        let changed = match &self.action {
            Action::ReplaceInclude(step) => both(&step.renaming)?,
            Action::RemoveInclude(step) => vec![step.class.fixed_name()?],
            Action::AddInclude(step) => {
                if let Some(pattern) = &step.anchor {
                    anchor = Some(pattern.fixed_name()?);
                }
                vec![step.class.fixed_name()?]
            }
            // A file that has moved may be under other `paths`.
            Action::MoveClass(step)
                if self.paths.is_empty() && self.except.is_empty() && self.when.is_empty() =>
            {
                both(&step.renaming)?
            }
            _ => return None,
        };
        Some(ClassFootprint { kind, changed, anchor })
    }
}
