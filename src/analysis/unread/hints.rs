//! The key that an unread one was probably meant to be: one with a similar name, or one with the
//! same name at another depth.

use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::wording;
use crate::readers::CodeLine;
use crate::readers::tree::{ReadId, ReadTree};
use crate::syntax::yaml::Node;

/// How many levels further down or up the same name is looked for.
const MOST_LEVELS_AWAY: usize = 2;
const LETTERS_OF_LONG_WORD: usize = 7;

/// A key that a formula reads by its name.
#[derive(Clone)]
pub struct KeyHint {
    pub key: Key,
    pub line: CodeLine,
}

pub struct HintSearch<'a> {
    pub tree: &'a ReadTree,
    pub key: &'a Key,
    pub value: &'a Node,
    /// Rules candidates out.
    pub may_be_meant: &'a dyn Fn(&Key) -> bool,
}

impl HintSearch<'_> {
    pub fn best(&self) -> Option<KeyHint> {
        self.similar_name().or_else(|| self.other_depth())
    }

    fn name(&self) -> Option<Name> {
        self.key.last()?.as_name()
    }

    /// The keys right below `parent` that the code spells out, by name.
    pub fn named_children(&self, parent: &Key) -> Vec<Key> {
        let mut names = self.tree.names_below(parent);
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(|name| parent.child(name)).collect()
    }

    /// `None` if it is not read by name, or not as a value of this shape.
    pub fn candidate(&self, key: Key) -> Option<KeyHint> {
        let matches = self.tree.matches(&key);
        let own = self.tree.get(*matches.first()?);
        // The formula's own files come before those of another that looks at its keys.
        let top = format!("{}/", key.first()?);
        let line = own.touched.iter().find(|line| line.file.as_str().contains(&top));
        let line = *line.or(own.touched.first())?;
        let fits = own.name().is_some() && self.fits_shape(&matches) && (self.may_be_meant)(&key);
        fits.then_some(KeyHint { key, line })
    }

    fn fits_shape(&self, matches: &[ReadId]) -> bool {
        let mut keys = matches.iter().map(|&id| self.tree.get(id));
        if self.value.map().is_some_and(|map| map.entries.is_empty()) || self.value.is_null() {
            return true;
        }
        if self.value.entries().is_empty() {
            // `'a' in x` names a member too, and `x` may still be a list or a string.
            let is_leaf = |id: &ReadId| !self.tree.get(*id).has_children();
            return keys.all(|key| {
                key.named.is_empty() || (key.is_searched && key.named.iter().all(is_leaf))
            });
        }
        let is_read = |name: Name| !self.tree.step(matches, Segment::Name(name)).is_empty();
        self.tree.any_is_whole(matches)
            || self.value.entries().iter().any(|entry| is_read(entry.name))
    }

    pub fn similar_name(&self) -> Option<KeyHint> {
        let name = self.name()?.as_str();
        let siblings = self.named_children(&self.key.parent());
        let hints: Vec<KeyHint> =
            siblings.into_iter().filter_map(|key| self.candidate(key)).collect();
        let name_of = |hint: &KeyHint| {
            hint.key.last().and_then(|last| last.as_name()).map_or("", Name::as_str)
        };

        let same =
            hints.iter().find(|hint| words_of(name_of(hint)).concat() == words_of(name).concat());
        let closest =
            wording::closest(name, hints.iter().map(name_of)).filter(|other| is_slip(name, other));
        let slip = hints.iter().find(|hint| Some(name_of(hint)) == closest);
        let longer = hints.iter().filter(|hint| differ_by_one_word(name, name_of(hint)));
        same.or(slip)
            .cloned()
            .or_else(|| self.split_name())
            .or_else(|| only(longer.cloned().collect()))
    }

    /// `ssl:cert` for `ssl_cert`.
    fn split_name(&self) -> Option<KeyHint> {
        let name = self.name()?.as_str();
        name.match_indices('_').find_map(|(at, _)| {
            self.candidate(
                self.key.parent().child(Name::new(&name[..at])).child(Name::new(&name[at + 1..])),
            )
        })
    }

    pub fn other_depth(&self) -> Option<KeyHint> {
        let parent = self.key.parent();
        // `linux:linux:system`
        if parent.last() == self.key.last() {
            return self.candidate(parent);
        }
        let name = self.name()?;
        let mut above = parent.prefixes().rev().skip(1);
        let hint = self
            .same_name_below(&parent)
            .or_else(|| above.find_map(|start| self.candidate(Key(start.to_vec()).child(name))))?;

        // A name such as `port` is at many depths, and means something else at each.
        let is_fixed = |id: &ReadId| self.tree.get(*id).name().is_some();
        let distance = hint.key.len().abs_diff(self.key.len());
        let is_near = distance == 1
            && self.tree.matches(&parent).first().is_some_and(is_fixed)
            && name.as_str() != "enabled";
        (is_near || (distance <= MOST_LEVELS_AWAY && self.count_keys_called(name) == 1))
            .then_some(hint)
    }

    /// Below the top key.
    fn count_keys_called(&self, name: Name) -> usize {
        let mut count = 0;
        let mut pending = self.tree.matches(&self.key[..1]).to_vec();
        while let Some(key) = pending.pop().map(|id| self.tree.get(id)) {
            count += usize::from(key.name() == Some(name));
            pending.extend(key.named.iter().chain(&key.computed));
        }
        count
    }

    /// The only one on the nearest level that has any.
    pub fn same_name_below(&self, start: &Key) -> Option<KeyHint> {
        let name = self.name()?;
        let mut parents = vec![start.clone()];
        for _ in 0..MOST_LEVELS_AWAY {
            parents = parents.iter().flat_map(|parent| self.named_children(parent)).collect();
            // A key of all sites does not belong under the one site that the code knows by name.
            parents.retain(|parent| {
                self.tree.matches(parent).len() == 1 || self.tree.matches(start).len() > 1
            });
            let hints: Vec<KeyHint> =
                parents.iter().filter_map(|own| self.candidate(own.child(name))).collect();
            if !hints.is_empty() {
                return only(hints);
            }
        }
        None
    }
}

fn only(mut hints: Vec<KeyHint>) -> Option<KeyHint> {
    hints.pop().filter(|_| hints.is_empty())
}

fn words_of(name: &str) -> Vec<String> {
    name.split(['_', '-', '.']).map(str::to_lowercase).collect()
}

/// `gid` is no slip for `uid`, and `node1` none for `node2`.
fn is_slip(name: &str, other: &str) -> bool {
    let is_swap = strsim::osa_distance(name, other) < strsim::levenshtein(name, other);
    !wording::differ_only_in_digits(name, other)
        && (name.len().max(other.len()) > 4 || name.len() != other.len() || is_swap)
}

/// `cpu_allocation` and `cpu_allocation_ratio`. A short word alone says too little.
fn differ_by_one_word(name: &str, other: &str) -> bool {
    let mut both = [words_of(name), words_of(other)];
    both.sort_by_key(Vec::len);
    let [short, long] = both;
    (short.len() >= 2 || (short.concat().len() >= LETTERS_OF_LONG_WORD && long.starts_with(&short)))
        && long.len() == short.len() + 1
        && (long.starts_with(&short) || long.ends_with(&short))
}
