//! The maps and lists that a template builds, and what can be done with any value: look into it, go
//! through it, or use it whole.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashSet;

use super::values::{Atom, Atoms, HOLE, ONLY_HOLE, may_come_to};
use super::{Evaluator, JinjaHost};
use crate::base::data::Name;
use crate::readers::tree::{ReadId, ReadLevel, ReadTree};

/// It only ever gains, so one object stands for all states that the real one has had.
#[derive(Default)]
pub struct Object {
    pub is_list: bool,
    pub named: BTreeMap<Rc<str>, Atoms>,
    /// The items of a list that is still as it was written.
    pub positions: Vec<Atoms>,
    /// The members whose name or position is not known.
    pub others: Atoms,
    /// What was merged into it. A read below the object is one below these too.
    pub merged: Atoms,
    pub is_used_whole: bool,
}

impl Object {
    pub fn list_of(members: Atoms) -> Object {
        Object { is_list: true, others: members, ..Object::default() }
    }

    pub fn tuple(positions: Vec<Atoms>) -> Object {
        Object { is_list: true, positions, ..Object::default() }
    }

    pub fn merge_of(merged: Atoms) -> Object {
        Object { merged, ..Object::default() }
    }

    /// A map of which only the model's data is known.
    pub fn open() -> Object {
        Object { others: Atoms::unknown(), ..Object::default() }
    }

    /// `name` may have holes.
    pub fn slot(&mut self, name: &str) -> &mut Atoms {
        if name.contains(HOLE) {
            &mut self.others
        } else {
            self.named.entry(name.into()).or_default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.members().all(Atoms::is_empty) && self.merged.is_empty()
    }

    pub fn has_macro(&self, name: &str) -> bool {
        let mut atoms = self.named.get(name).into_iter().flat_map(Atoms::iter);
        atoms.any(|atom| matches!(atom, Atom::Macro(_)))
    }

    /// `None` unless it is a list that nothing has changed.
    pub fn written_items(&self) -> Option<&[Atoms]> {
        let is_as_written = self.is_list && self.others.is_empty() && self.merged.is_empty();
        is_as_written.then_some(&self.positions)
    }

    fn members(&self) -> impl Iterator<Item = &Atoms> {
        self.named.values().chain(&self.positions).chain([&self.others])
    }

    fn members_called(&self, name: &str) -> Vec<&Atoms> {
        let mut found = vec![&self.others];
        if name.contains(HOLE) {
            let named = self.named.iter().filter(|(own, _)| may_come_to(name, own));
            found.extend(named.map(|(_, value)| value).chain(&self.positions));
            return found;
        }
        found.extend(self.named.get(name));
        match name.parse::<i64>().map(usize::try_from) {
            Ok(Ok(position)) => found.extend(self.positions.get(position)),
            Ok(Err(_)) => found.extend(&self.positions),
            Err(_) => {}
        }
        found
    }
}

impl Evaluator<'_> {
    pub(super) fn new_object(&mut self, object: Object) -> Atoms {
        self.objects.push(object);
        Atom::Object(self.objects.len() - 1).into()
    }

    /// A value with all that was merged into it.
    pub(super) fn layers(&mut self, value: &Atoms) -> Vec<Atom> {
        let mut layers = Vec::new();
        let mut seen = HashSet::default();
        let mut pending: Vec<&Atom> = value.iter().collect();
        while let Some(atom) = pending.pop() {
            if let Atom::Object(id) = atom {
                if !seen.insert(*id) {
                    continue;
                }
                pending.extend(self.objects[*id].merged.iter());
            }
            layers.push(atom.clone());
        }
        if self.spend(layers.len()) { layers } else { Vec::new() }
    }

    /// The strings that a value stands for as a key.
    pub(super) fn names_in(&mut self, key: &Atoms) -> Atoms {
        let mut names = Atoms::default();
        for atom in key.iter() {
            match atom {
                Atom::Text(_) => names.add(atom.clone()),
                Atom::Number(number) => names.add(Atom::text(&number.to_string())),
                Atom::Printout(id) => names.add_all(&self.text_of_printout(*id)),
                Atom::Constant => {}
                _ => names.add(Atom::text(ONLY_HOLE)),
            }
        }
        names
    }

    /// `value[key]`
    pub(super) fn member(&mut self, value: &Atoms, key: &Atoms) -> Atoms {
        let mut names = self.names_in(key);
        // A constant may be a Boolean, which is a key too.
        if names.is_empty() && !key.is_empty() {
            names = Atoms::text("True").or(&Atoms::text("False"));
        }
        let mut found = Atoms::default();
        for layer in self.layers(value) {
            for name in names.texts() {
                if self.spend(1 + found.len()) {
                    self.add_member(&layer, name, &mut found);
                }
            }
        }
        found
    }

    pub(super) fn field(&mut self, value: &Atoms, name: &str) -> Atoms {
        self.member(value, &Atoms::text(name))
    }

    fn add_member(&mut self, layer: &Atom, name: &str, found: &mut Atoms) {
        match layer {
            Atom::Key(parent) => {
                found.add(self.touch(*parent, ReadLevel::of_text(name)));
                // A formula that takes a top key by a name of unknown origin may mean its own.
                if *parent == ReadTree::ROOT
                    && name.contains(HOLE)
                    && let Some(formula) = self.formula
                    && may_come_to(name, formula.as_str())
                {
                    found.add(self.touch(*parent, ReadLevel::Name(formula)));
                }
            }
            Atom::Object(id) => {
                let members = self.objects[*id].members_called(name);
                self.steps += members.len() as u64;
                for member in members {
                    self.steps += (member.len() * found.len()) as u64;
                    if self.steps <= self.most_steps {
                        found.add_all(member);
                    }
                }
            }
            Atom::Salt(start) if start.is_empty() => found.add(Atom::Salt(name.into())),
            Atom::Salt(start) => found.add(Atom::Salt(format!("{start}.{name}").into())),
            Atom::Constant | Atom::Number(_) | Atom::Macro(_) => {}
            // An inventory goes by many names.
            Atom::Unknown if self.host == JinjaHost::Kapitan && name == "parameters" => {
                found.add(Atom::Key(ReadTree::ROOT));
            }
            Atom::Unknown | Atom::Text(_) | Atom::NameIn(_) | Atom::Printout(_) => {
                if self.host != JinjaHost::Salt && !name.contains(HOLE) {
                    self.found.mentions.push((Name::new(name), self.line()));
                }
                self.use_whole(&layer.clone().into());
                found.add(Atom::Unknown);
            }
        }
    }

    pub(super) fn touch(&mut self, parent: ReadId, level: ReadLevel) -> Atom {
        let line = self.line();
        Atom::Key(self.found.tree.touch(parent, level, line))
    }

    /// The values of a map, or the items of a list.
    pub(super) fn members(&mut self, value: &Atoms) -> Atoms {
        let mut found = Atoms::default();
        for layer in self.layers(value) {
            if let Atom::Key(id) = layer {
                self.found.tree.note_search(id);
                found.add(self.touch(id, ReadLevel::any()));
            } else if self.spend(1 + found.len()) {
                self.add_member(&layer, ONLY_HOLE, &mut found);
            }
        }
        found
    }

    /// The keys of a map.
    pub(super) fn names(&mut self, value: &Atoms) -> Atoms {
        let mut names = Atoms::default();
        for layer in self.layers(value) {
            let Atom::Object(id) = layer else {
                self.members(&layer.clone().into());
                match layer {
                    Atom::Key(id) => names.add(Atom::NameIn(id)),
                    _ => names.add(Atom::text(ONLY_HOLE)),
                }
                continue;
            };
            let object = &self.objects[id];
            self.steps += object.named.len() as u64;
            for name in object.named.keys() {
                names.add(Atom::Text(name.clone()));
            }
            if !object.others.is_empty() {
                names.add(Atom::text(ONLY_HOLE));
            }
        }
        names
    }

    /// What the variable of a loop gets. Of the model's value, it is not known if it is a list.
    pub(super) fn each(&mut self, value: &Atoms) -> Atoms {
        let mut found = Atoms::default();
        for layer in self.layers(value) {
            let own = match layer {
                Atom::Object(id) if !self.objects[id].is_list => self.names(&layer.into()),
                _ => self.members(&layer.into()),
            };
            found.add_all(&own);
        }
        found
    }

    /// `value.items()`
    pub(super) fn pairs(&mut self, value: &Atoms) -> Atoms {
        let pair = Object::tuple(vec![self.names(value), self.members(value)]);
        let pair = self.new_object(pair);
        self.new_object(Object::list_of(pair))
    }

    /// For a use that is not understood: all of the model's data in the value counts as read.
    pub(super) fn use_whole(&mut self, value: &Atoms) {
        let mut pending: Vec<Atom> = value.iter().cloned().collect();
        while let Some(atom) = pending.pop() {
            match atom {
                Atom::Key(id) => self.use_key_whole(id),
                Atom::Object(id) if !self.objects[id].is_used_whole => {
                    let object = &mut self.objects[id];
                    object.is_used_whole = true;
                    let held = object.members().chain([&object.merged]);
                    pending.extend(held.flat_map(Atoms::iter).cloned());
                }
                Atom::Printout(id) => pending.extend(self.printouts[id].take_unused()),
                _ => {}
            }
        }
    }

    fn use_key_whole(&mut self, id: ReadId) {
        if id == ReadTree::ROOT && self.host == JinjaHost::Salt {
            self.doubt("uses the whole pillar at once");
        }
        let line = self.line();
        self.found.tree.use_whole(id, line);
    }
}
