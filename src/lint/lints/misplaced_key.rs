//! `misplaced-key`: a block at the wrong depth, where the rest of the model shows the right one.

use foldhash::{HashMap, HashSet};

use crate::analysis::index::{KeyId, KeyTree, RareKey};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::FileId;
use crate::lint::params::PARAM;
use crate::lint::prelude::*;
use crate::lint::rare_keys;
use crate::resolve::Hierarchy;
use crate::syntax::yaml::Entry;

pub const LINT: Lint = Lint {
    id: "misplaced-key",
    severity: Severity::Warning,
    summary: "A block at the wrong depth, where the rest of the model shows the right one",
    explanation: "Nothing reads such a block, and nothing fails. It is reported if hardly any \
                  other file has it at this place, and other files have a block like it one level \
                  higher or lower, or entries like it in a map nearby. Check its indentation. A \
                  block that some reference reads, alone or with its parent, is fine.",
    bad: &[
        example("classes/db.yml", "parameters:\n  linux:\n    network:\n      ntp: {server: a}\n"),
        example("classes/dns.yml", "parameters:\n  linux:\n    network:\n      ntp: {server: b}\n"),
        example("classes/web.yml", "parameters:\n  linux:\n    ntp: {server: c}\n"),
    ],
    good: &[
        example("classes/db.yml", "parameters:\n  linux:\n    network:\n      ntp: {server: a}\n"),
        example("classes/dns.yml", "parameters:\n  linux:\n    network:\n      ntp: {server: b}\n"),
        example("classes/web.yml", "parameters:\n  linux:\n    network:\n      ntp: {server: c}\n"),
    ],
    check: Check::Keys(check),
};

/// In how many files a misplaced block may be.
const MOST_COPIES: usize = KeyTree::MOST_FILES_OF_RARE_KEY;

/// So many entries of a map must be like a block, if it is a telling one and if it is not.
const FEW_ENTRIES: usize = 2;
const MANY_ENTRIES: usize = 10;

/// A field that more maps have in their entries tells nothing.
const MOST_MAPS_WITH_FIELD: usize = 8;

/// Where a block belongs.
struct Target {
    /// The right path.
    key: Key,
    /// The block should go, and leave its keys at that path.
    is_extra_level: bool,
    /// A key that is at the right place.
    example: KeyId,
}

struct Judge<'t> {
    tree: &'t KeyTree<'t>,
    /// For a key and a name, the maps in that key with several entries that have the name.
    maps_with_field: HashMap<(KeyId, Name), Vec<KeyId>>,
}

fn check(hierarchy: &Hierarchy, tree: &mut KeyTree<'_>) -> Vec<Diagnostic> {
    let mut blocks = rare_keys::find(hierarchy, tree);
    blocks.retain(|block| !block.children().is_empty());
    // With few views most blocks look rare, and a few more files clear most of them.
    tree.sample(&questions_for_paths(tree, &blocks), 2 * MOST_COPIES);
    blocks.retain(|block| tree[block.id].files <= MOST_COPIES);
    tree.complete(&questions_for_paths(tree, &blocks));
    // `misplaced-param` has its own advice.
    blocks.retain(|&block| {
        is_rare_in_usual_parent(tree, block) && block.entry.name.as_str() != PARAM
    });
    // These reach many files, so they are asked only for the blocks that have stayed rare.
    tree.complete_keys(&keys_one_level_higher(tree, &blocks));
    tree.complete(&questions_for_odd_entries(tree, &blocks));

    let judge = Judge::new(tree);
    let mut found = Vec::new();
    let mut misplaced = HashSet::default();
    let mut moves = HashSet::default();
    for block in blocks {
        let parent = tree[block.id].parent;
        // Only the topmost wrong key is reported. Parents come first.
        if is_below_any(tree, block, &misplaced) {
            continue;
        }
        let Some(target) = judge.target(block) else { continue };
        misplaced.insert((block.file, block.id));
        // One lost line misplaces all the entries after it.
        if target.is_extra_level || moves.insert((block.file, parent, target.key.parent())) {
            found.push(describe(tree, block, &target));
        }
    }
    rare_keys::without_those_read(&hierarchy.model, found, maps_around)
}

/// The values of a Helm chart, say, are handed on whole, and follow no habit of the model.
fn maps_around(key: &Key) -> Vec<Key> {
    (1..key.len()).map(|length| Key(key[..length].to_vec())).collect()
}

fn is_below_any(tree: &KeyTree<'_>, block: RareKey<'_>, keys: &HashSet<(FileId, KeyId)>) -> bool {
    let mut id = block.id;
    while id != KeyTree::ROOT {
        id = tree[id].parent;
        if keys.contains(&(block.file, id)) {
            return true;
        }
    }
    false
}

/// What is below a key that is itself rare follows no habit.
fn is_rare_in_usual_parent(tree: &KeyTree<'_>, block: RareKey<'_>) -> bool {
    let key = &tree[block.id];
    let parent = &tree[key.parent];
    let is_always_usual = key.parent == KeyTree::ROOT || parent.name.as_str() == PARAM;
    key.files <= MOST_COPIES && (is_always_usual || parent.files > key.files)
}

/// These settle how rare each block is, and find the keys of its name one level lower. A parent that
/// looks rare is a block too, so its own path is asked for.
fn questions_for_paths(tree: &KeyTree<'_>, blocks: &[RareKey<'_>]) -> HashSet<Vec<Name>> {
    blocks.iter().map(|block| tree.path(block.id)).collect()
}

/// Where each block would be one level higher, and where its keys would be without it.
fn keys_one_level_higher(tree: &KeyTree<'_>, blocks: &[RareKey<'_>]) -> Vec<(KeyId, Name)> {
    let mut keys = Vec::new();
    for &block in blocks {
        keys.push((tree.grandparent(block.id), block.entry.name));
        if may_be_extra_level(tree, block) {
            let parent = tree[block.id].parent;
            keys.extend(block.children().iter().map(|child| (parent, child.name)));
        }
    }
    keys
}

/// The entries like a block lie below its grandparent, and have the names of its keys.
fn questions_for_odd_entries(tree: &KeyTree<'_>, blocks: &[RareKey<'_>]) -> HashSet<Vec<Name>> {
    let mut questions = HashSet::default();
    for &block in blocks.iter().filter(|&&block| is_odd_entry(tree, block)) {
        for child in block.children() {
            questions.insert(tree.question(tree.grandparent(block.id), child.name));
        }
    }
    questions
}

/// Whether a block has several keys, and no other file has one of them in the blocks beside it.
fn is_odd_entry(tree: &KeyTree<'_>, block: RareKey<'_>) -> bool {
    let parent = tree[block.id].parent;
    let is_own =
        |child: &Entry| tree.field(parent, child.name).is_some_and(|own| own.only_file.is_some());
    parent != KeyTree::ROOT && block.children().len() >= 2 && block.children().iter().all(is_own)
}

/// Whether a block repeats the name of its parent, or holds nothing but blocks.
fn may_be_extra_level(tree: &KeyTree<'_>, block: RareKey<'_>) -> bool {
    repeats_parent(tree, block) || block.children().iter().all(|child| child.value.map().is_some())
}

fn repeats_parent(tree: &KeyTree<'_>, block: RareKey<'_>) -> bool {
    tree[tree[block.id].parent].name == block.entry.name
}

fn describe(tree: &KeyTree<'_>, block: RareKey<'_>, target: &Target) -> Diagnostic {
    let key = tree.key(block.id);
    let (message, help) = match (target.is_extra_level, target.key.is_empty()) {
        (true, true) => {
            (format!("`{key}` is a level too many"), "move its keys to `parameters`".to_owned())
        }
        (true, false) => {
            (format!("`{key}` is a level too many"), format!("move its keys to `{}`", target.key))
        }
        (false, _) => (
            format!("`{key}` is not where the model has such blocks"),
            format!("move it to `{}`", target.key),
        ),
    };
    let label = format!("`{}` is set here", tree.key(target.example));
    LINT.finding(block.place(), message)
        .about(key)
        .related(tree[target.example].place, label)
        .help(help)
}

impl<'t> Judge<'t> {
    fn new(tree: &'t KeyTree<'t>) -> Judge<'t> {
        let mut maps_with_field: HashMap<(KeyId, Name), Vec<KeyId>> = HashMap::default();
        for field in tree.fields() {
            let map = field.collection;
            if map != KeyTree::ROOT && field.keys.len() >= FEW_ENTRIES {
                maps_with_field.entry((tree[map].parent, field.name)).or_default().push(map);
            }
        }
        Judge { tree, maps_with_field }
    }

    fn target(&self, block: RareKey<'_>) -> Option<Target> {
        self.without_this_level(block)
            .or_else(|| self.one_level_lower(block))
            .or_else(|| self.one_level_higher(block))
            .or_else(|| self.among_like_entries(block))
    }

    /// `linux:linux:network` for `linux:network`.
    fn without_this_level(&self, block: RareKey<'_>) -> Option<Target> {
        let tree = self.tree;
        if !may_be_extra_level(tree, block) {
            return None;
        }
        let parent = tree[block.id].parent;
        let above = |child: &Entry| tree.child(parent, child.name).filter(|&id| id != block.id);
        let fits = |child: &Entry| above(child).is_some_and(|id| self.fits(block, child, id));
        if !repeats_parent(tree, block) && !block.children().iter().all(fits) {
            return None;
        }
        let example = block.children().iter().find_map(above)?;
        Some(Target { key: tree.key(parent), is_extra_level: true, example })
    }

    /// `linux:network:host` for a block at `linux:host`.
    fn one_level_lower(&self, block: RareKey<'_>) -> Option<Target> {
        let tree = self.tree;
        let lower = tree.field(tree[block.id].parent, block.entry.name)?;
        let fitting = lower.keys.iter().copied().filter(|&id| self.fits(block, block.entry, id));
        let example = fitting.max_by_key(|&id| (tree[id].files, tree.path(id)))?;
        Some(Target { key: tree.key(example), is_extra_level: false, example })
    }

    /// `linux:network` for a block at `linux:system:network`.
    fn one_level_higher(&self, block: RareKey<'_>) -> Option<Target> {
        let tree = self.tree;
        let parent = tree[block.id].parent;
        let example = tree.child(tree[parent].parent, block.entry.name)?;
        if example == block.id || example == parent || !self.fits(block, block.entry, example) {
            return None;
        }
        Some(Target { key: tree.key(example), is_extra_level: false, example })
    }

    /// `users:local:alice` for a block at `users:alice`, or at `users:groups:alice`, whose keys are
    /// those of the other entries of `users:local`.
    fn among_like_entries(&self, block: RareKey<'_>) -> Option<Target> {
        let tree = self.tree;
        if !is_odd_entry(tree, block) {
            return None;
        }
        let parent = tree[block.id].parent;
        // Two plain values, such as `host` and `port`, are in blocks of every kind.
        let children = block.children();
        let is_telling =
            children.len() >= 3 || children.iter().any(|child| child.value.is_collection());
        let fewest = if is_telling { FEW_ENTRIES } else { MANY_ENTRIES };
        let mut map = self.map_with_like_entries(block, parent, fewest);
        // Maps such as those of users and groups are alike by nature, so this takes more.
        if map.is_none() && children.len() >= 3 && tree[parent].files > MOST_COPIES {
            map = self.map_with_like_entries(block, tree[parent].parent, MANY_ENTRIES);
        }
        let map = map?;
        let example = tree[tree.field(map, children[0].name)?.first].parent;
        Some(Target { key: tree.key(map).child(block.entry.name), is_extra_level: false, example })
    }

    /// The only map in `above` in which each key of the block is a field of enough entries.
    fn map_with_like_entries(
        &self,
        block: RareKey<'_>,
        above: KeyId,
        fewest: usize,
    ) -> Option<KeyId> {
        let tree = self.tree;
        let maps = self.maps_with_field.get(&(above, block.children()[0].name))?;
        if maps.len() > MOST_MAPS_WITH_FIELD {
            return None;
        }
        let mut like = Vec::new();
        for &map in maps {
            let is_usual = |child: &Entry| {
                tree.field(map, child.name).is_some_and(|field| field.keys.len() >= fewest)
            };
            if map != block.id
                && map != tree[block.id].parent
                && block.children().iter().all(is_usual)
            {
                like.push(map);
            }
        }
        if like.len() == 1 { like.pop() } else { None }
    }

    /// Whether `place` is far more usual than the block, and has half of the keys in `entry`.
    fn fits(&self, block: RareKey<'_>, entry: &Entry, place: KeyId) -> bool {
        let copies = self.tree[block.id].files;
        let fewest_files = if copies == 1 { 2 } else { 3 * copies };
        if self.tree[place].files < fewest_files {
            return false;
        }
        let children = entry.value.entries();
        is_half(
            children.iter().filter(|child| self.is_known_in(place, child)).count(),
            children.len(),
        )
    }

    /// Whether a map has this entry, or others with the same fields.
    fn is_known_in(&self, map: KeyId, entry: &Entry) -> bool {
        if self.tree.child(map, entry.name).is_some() {
            return true;
        }
        let fields = entry.value.entries();
        let is_usual = |field: &Entry| {
            self.tree.field(map, field.name).is_some_and(|field| field.keys.len() >= FEW_ENTRIES)
        };
        !fields.is_empty() && fields.iter().all(is_usual)
    }
}

fn is_half(part: usize, whole: usize) -> bool {
    part > 0 && part * 2 >= whole
}
