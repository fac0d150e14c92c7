//! Interned keys and class names: equality and hashing cost one pointer.

use std::cell::Cell;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};

use compact_str::CompactString;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::base::letters::Letters;

#[derive(Clone, Copy)]
pub struct Name(&'static Interned);

struct Interned {
    /// Most names fit inside it, which spares a step through memory.
    text: CompactString,
    /// For a key that is no string in YAML, such as `80`: the string that reclass makes of it.
    plain: Option<Name>,
    letters: Letters,
}

/// The names whose hashes share some bits. Each has its hash beside it, so that the table can grow
/// without reading them.
type NameShard = Mutex<HashTable<(u64, Name)>>;

/// In shards, since a thread that meets a lock sleeps for far longer than the lock is held.
static SHARED: LazyLock<[NameShard; 32]> = LazyLock::new(|| {
    std::array::from_fn(|_| Mutex::new(HashTable::with_capacity(USUAL_NAMES_PER_SHARD)))
});
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

const USUAL_NAMES_PER_SHARD: usize = 400;
const RECENT_NAMES: usize = 4096;

thread_local! {
    /// Names that this thread finds again without a lock. A new one takes the slot of its hash.
    static RECENT: [Cell<Option<Name>>; RECENT_NAMES] = const { [const { Cell::new(None) }; _] };
}

impl Name {
    pub fn new(text: &str) -> Name {
        Name::intern(text, None)
    }

    /// A key that is not a string, in Python's spelling.
    pub fn typed(text: &str) -> Name {
        Name::intern(text, Some(Name::new(text)))
    }

    fn intern(text: &str, plain: Option<Name>) -> Name {
        let hash = HASHER.hash_one(text);
        RECENT.with(|recent| {
            let place = &recent[hash as usize % RECENT_NAMES];
            let name = match place.get() {
                Some(name) if name.is(text, plain) => name,
                _ => Name::intern_shared(text, plain, hash),
            };
            place.set(Some(name));
            name
        })
    }

    fn intern_shared(text: &str, plain: Option<Name>, hash: u64) -> Name {
        // The middle bits, since the table uses the lowest and the highest.
        let shard = &SHARED[(hash >> 32) as usize % SHARED.len()];
        let mut table = shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, name)) = table.find(hash, |(_, name)| name.is(text, plain)) {
            return name;
        }
        let interned = Interned { text: text.into(), plain, letters: Letters::of(text) };
        let name = Name(Box::leak(Box::new(interned)));
        table.insert_unique(hash, (hash, name), |(hash, _)| *hash);
        name
    }

    fn is(self, text: &str, plain: Option<Name>) -> bool {
        self.as_str() == text && self.0.plain == plain
    }

    pub fn as_str(self) -> &'static str {
        &self.0.text
    }

    /// They rule most names out of a search, which then need not read each copy.
    pub fn letters(self) -> Letters {
        self.0.letters
    }

    /// The key as YAML and JSON spell it: `true` for Python's `True`.
    pub fn portable_str(self) -> &'static str {
        match self.as_str() {
            "True" if self.is_typed() => "true",
            "False" if self.is_typed() => "false",
            "None" if self.is_typed() => "null",
            text => text,
        }
    }

    pub fn is_typed(self) -> bool {
        self.0.plain.is_some()
    }

    pub fn plain(self) -> Name {
        self.0.plain.unwrap_or(self)
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(std::ptr::from_ref(self.0).addr());
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> std::cmp::Ordering {
        (self.as_str(), self.is_typed()).cmp(&(other.as_str(), other.is_typed()))
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(out)
    }
}
