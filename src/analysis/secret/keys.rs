//! Which keys hold secrets: by their names, by those above them, or because a secret key reads them.

use foldhash::HashMap;

use super::names::{self, Secrecy};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::Segment;
use crate::model::deckhand::DATA;

/// In `{name: DB_PASSWORD, value: …}`, the keys that say what the value is.
pub const LABEL_KEYS: [&str; 2] = ["name", "key"];
pub const LABELLED_KEY: &str = "value";

/// What is known at a key, from the way that leads to it.
#[derive(Clone, Copy, Default)]
pub struct KeyContext {
    pub secrecy: Secrecy,
    /// Of the nearest key. A list item has that of its list.
    pub name: Option<Name>,
    /// It holds a secret even if its name is descriptive.
    pub is_certain: bool,
    /// Only a map above it has a secret-looking name, and such a map may hold much else.
    pub is_inherited: bool,
    /// It is secret by a mark of `SecretKeys`, on itself or above it.
    pub is_marked: bool,
    /// It is in a Deckhand document that is a secret as a whole, whatever its values look like.
    pub is_declared: bool,
    /// Its place in `SecretKeys`, if a marked key is here or below.
    position: Option<usize>,
}

impl KeyContext {
    /// For a name that stands alone, such as that of a variable.
    pub fn of_name(name: &str) -> KeyContext {
        let secrecy = names::secrecy(name);
        KeyContext { secrecy, name: Some(Name::new(name)), ..KeyContext::default() }
    }

    pub fn of_secret_document() -> KeyContext {
        KeyContext { is_declared: true, ..KeyContext::of_name(DATA).certain() }
    }

    pub fn is_secret(self) -> bool {
        self.secrecy != Secrecy::None && !self.is_descriptive()
    }

    pub fn is_descriptive(self) -> bool {
        !self.is_certain && self.name.is_some_and(|name| names::is_descriptive(name.as_str()))
    }

    /// Whether it is the password itself, whatever its value looks like.
    pub fn is_password(self) -> bool {
        self.secrecy == Secrecy::Password && (self.is_certain || !self.is_inherited)
    }

    pub fn leads_to_mark(self) -> bool {
        self.position.is_some()
    }

    /// For the value that stands beside this label.
    pub fn labelled(self, label: &str) -> KeyContext {
        if !names::is_secret(label) {
            return self;
        }
        KeyContext { secrecy: self.secrecy.max(names::secrecy(label)), is_certain: true, ..self }
    }

    pub fn certain(self) -> KeyContext {
        KeyContext { secrecy: Secrecy::Password, is_certain: true, ..self }
    }
}

/// The keys that are marked as secret although their names are harmless, as a tree of their names.
/// A mark holds in every document, since the layers of a view share their keys.
pub struct SecretKeys {
    /// By position. The root is first.
    marks: Vec<Secrecy>,
    children: HashMap<(usize, Name), usize>,
}

impl Default for SecretKeys {
    fn default() -> SecretKeys {
        SecretKeys { marks: vec![Secrecy::None], children: HashMap::default() }
    }
}

impl SecretKeys {
    /// Says whether the key is more secret than it was. `Password` overrules a descriptive name.
    pub fn mark(&mut self, key: &[Segment], secrecy: Secrecy) -> bool {
        let known = self.context(key);
        if key.is_empty() || known.is_secret() {
            return false;
        }
        let mut position = 0;
        for segment in key {
            let next = self.marks.len();
            position = *self.children.entry((position, name_of(*segment))).or_insert(next);
            if position == next {
                self.marks.push(Secrecy::None);
            }
        }
        let is_new = self.marks[position] < secrecy;
        self.marks[position] = self.marks[position].max(secrecy);
        is_new
    }

    pub fn has_no_marks(&self) -> bool {
        self.children.is_empty()
    }

    /// Where keys start.
    pub fn root(&self) -> KeyContext {
        KeyContext { position: Some(0), ..KeyContext::default() }
    }

    pub fn context(&self, key: &[Segment]) -> KeyContext {
        let mut context = self.root();
        let mut label = None;
        for segment in key {
            context = self.enter(context, *segment);
            if let Some(label) = label.take()
                && *segment == Segment::name(LABELLED_KEY)
            {
                context = context.labelled(label);
            }
            if let Segment::Named(name) = segment {
                label = Some(name.as_str());
            }
        }
        context
    }

    pub fn enter(&self, parent: KeyContext, segment: Segment) -> KeyContext {
        let mut context = parent;
        // A key that has been through a message has its indexes as names.
        if let Segment::Name(name) = segment
            && !name.as_str().bytes().all(|byte| byte.is_ascii_digit())
        {
            context.name = Some(name.plain());
            let own = names::secrecy_of_key(name);
            context.secrecy = parent.secrecy.max(own);
            context.is_inherited = own == Secrecy::None;
            context.is_certain = parent.secrecy == Secrecy::Password
                && parent.name.is_some_and(|name| names::is_table_of_passwords(name.as_str()));
        }

        context.position = self.child(parent, segment);
        let mark = context.position.map_or(Secrecy::None, |position| self.marks[position]);
        context.secrecy = context.secrecy.max(mark);
        context.is_marked |= mark != Secrecy::None;
        context.is_certain |= mark == Secrecy::Password;
        context
    }

    /// Whether a member is marked, lies below a mark, or leads to one.
    pub fn concerns_mark(&self, parent: KeyContext, segment: Segment) -> bool {
        parent.is_marked || self.child(parent, segment).is_some()
    }

    fn child(&self, parent: KeyContext, segment: Segment) -> Option<usize> {
        self.children.get(&(parent.position?, name_of(segment))).copied()
    }

    /// Visits each scalar of a value that stands at `context`.
    pub fn each_scalar(
        &self,
        context: KeyContext,
        value: &mut Value,
        visit: &mut impl FnMut(KeyContext, &mut Scalar),
    ) {
        let labels = LABEL_KEYS.map(|key| value.field(key)?.as_str().map(str::to_owned));
        match value {
            Value::Scalar(scalar) => visit(context, scalar),
            Value::List(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.each_scalar(self.enter(context, Segment::Index(index)), item, visit);
                }
            }
            Value::Map(entries) => {
                for (name, member) in entries {
                    let mut inner = self.enter(context, Segment::Name(*name));
                    if name.as_str() == LABELLED_KEY {
                        for label in labels.iter().flatten() {
                            inner = inner.labelled(label);
                        }
                    }
                    self.each_scalar(inner, member, visit);
                }
            }
        }
    }
}

/// A reference names a list item by its number.
fn name_of(segment: Segment) -> Name {
    match segment {
        Segment::Name(name) | Segment::Named(name) => name.plain(),
        Segment::Index(index) => Name::new(&index.to_string()),
    }
}
