//! Finds the keys that Jsonnet and Python read: `inv.parameters.a['b']`, also through variables.
//!
//! This goes by tokens, and knows no scopes. A value that is used in any other way is used whole,
//! and the names that are looked up in other values are kept as mentions.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::found::FoundReads;
use super::tree::{CodeLine, ReadId, ReadLevel, ReadTree};
use crate::base::data::Name;
use crate::base::span::Lines;
use crate::syntax::code::script::ScriptWord::{self, Mark, Text};
use crate::syntax::code::script::{ScriptLanguage, ScriptToken, tokens};

/// Functions that take a map and a name, and give the member.
const GETTERS: [&str; 3] = ["get", "getValueOrDefault", "getattr"];
/// Those that only ask whether it is there.
const TESTS: [&str; 3] = ["objectHas", "objectHasAll", "hasattr"];
/// A variable may be used above the line that sets it, and be set from another one.
const PASSES: usize = 3;
/// So many keys are kept for one variable. Further ones are used whole.
const MOST_KEYS_OF_VARIABLE: usize = 16;
/// Links that are looked at, back from `.parameters`.
const LONGEST_CHAIN: usize = 20;

pub struct Script<'a> {
    file: Name,
    tokens: Vec<ScriptToken<'a>>,
    lines: Lines,
    language: ScriptLanguage,
    /// For each opening bracket, the position of the closing one.
    closers: HashMap<usize, usize>,
}

impl<'a> Script<'a> {
    pub fn new(file: Name, text: &'a str, language: ScriptLanguage) -> Script<'a> {
        let tokens = tokens(text, language);
        let mut closers = HashMap::default();
        let mut open = Vec::new();
        for (position, token) in tokens.iter().enumerate() {
            match token.word {
                Mark("(" | "[" | "{") => open.push(position),
                Mark(")" | "]" | "}") => closers.extend(open.pop().map(|start| (start, position))),
                _ => {}
            }
        }
        Script { file, tokens, lines: Lines::new(text), language, closers }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Past the end, it is an empty mark.
    pub fn word(&self, position: usize) -> ScriptWord<'a> {
        self.tokens.get(position).map_or(Mark(""), |token| token.word)
    }

    pub fn words<const N: usize>(&self, start: usize) -> [ScriptWord<'a>; N] {
        std::array::from_fn(|distance| self.word(start + distance))
    }

    /// The `N` words that end just before a position.
    fn words_before<const N: usize>(&self, end: usize) -> [ScriptWord<'a>; N] {
        std::array::from_fn(|at| (end + at).checked_sub(N).map_or(Mark(""), |at| self.word(at)))
    }

    pub fn line(&self, position: usize) -> CodeLine {
        let offset = self.tokens.get(position).map_or(u32::MAX, |token| token.offset as u32);
        CodeLine { file: self.file, line: self.lines.line(offset) }
    }

    fn after_bracket(&self, opener: usize) -> usize {
        self.closers.get(&opener).map_or(self.len(), |closer| closer + 1)
    }

    /// The lookup that starts here: `.a`, `['a']`, `[x]`, or Python's `.get('a')`.
    fn lookup(&self, at: usize) -> Option<Lookup> {
        let named = |name: &str, end| Some(Lookup { level: ReadLevel::of_text(name), end });
        let is_python = self.language == ScriptLanguage::Python;
        match self.words::<5>(at) {
            [Mark("."), ScriptWord::Name("get"), Mark("("), Text(name), Mark("," | ")")] => {
                named(name, self.after_bracket(at + 2))
            }
            [Mark("."), ScriptWord::Name("get"), Mark("("), ..] if is_python => {
                Some(Lookup { level: ReadLevel::any(), end: self.after_bracket(at + 2) })
            }
            [Mark("."), ScriptWord::Name(_), Mark("("), ..] => None,
            [Mark("."), ScriptWord::Name(name), ..] => named(name, at + 2),
            [Mark("["), Text(name), Mark("]"), ..] => named(name, at + 3),
            [Mark("["), ..] => {
                Some(Lookup { level: ReadLevel::any(), end: self.after_bracket(at) })
            }
            _ => None,
        }
    }

    /// Where the chain such as `kap.inventory()` starts that ends just before a position.
    fn start_of_chain(&self, mut end: usize) -> usize {
        for _ in 0..LONGEST_CHAIN {
            match self.words_before(end) {
                [_, Mark("("), Mark(")")] | [_, Mark("."), ScriptWord::Name(_)] => end -= 2,
                [Mark("["), Text(_) | ScriptWord::Name(_), Mark("]")] => end -= 3,
                _ => break,
            }
        }
        end.saturating_sub(1)
    }

    fn starts_line(&self, position: usize) -> bool {
        position == 0 || self.line(position - 1) != self.line(position)
    }

    /// The variable that is given what starts at a position. An argument by name is none.
    fn assigned_variable(&self, start: usize) -> Option<&'a str> {
        use ScriptWord::Name as Word;
        match (self.language, self.words_before(start)) {
            (ScriptLanguage::Jsonnet, [_, Word("local") | Mark(","), Word(name), Mark("=")]) => {
                Some(name)
            }
            (ScriptLanguage::Python, [Word(name), Mark(":"), Word(_), Mark("=")])
                if self.starts_line(start - 4) =>
            {
                Some(name)
            }
            (ScriptLanguage::Python, [_, _, Word(name), Mark("=")]) => Some(name),
            _ => None,
        }
    }

    /// Whether the tokens from `start` up to `end` are all that a plain variable is set to.
    fn is_whole_assignment(&self, start: usize, end: usize) -> bool {
        match (self.language, self.words_before(start)) {
            (ScriptLanguage::Jsonnet, [before, _, _]) => {
                before == ScriptWord::Name("local") && matches!(self.word(end), Mark(";" | ","))
            }
            (ScriptLanguage::Python, [before, _, _]) => {
                let is_statement =
                    self.starts_line(start - 2) && !matches!(before, Mark("(" | ","));
                is_statement && (end == self.len() || self.starts_line(end))
            }
        }
    }
}

struct Lookup {
    level: ReadLevel,
    end: usize,
}

/// What stands for all of a model's keys.
#[derive(Clone, Copy)]
pub enum ScriptRoot {
    /// `parameters` of anything, since an inventory goes by many names.
    Parameters,
    /// Salt's `__pillar__`.
    Pillar,
}

/// Follows scripts that share their variables, as the modules of a Python package may.
pub fn follow(scripts: &[Script<'_>], root: ScriptRoot, found: &mut FoundReads) {
    let (variables, followed) = Default::default();
    let mut follower = ScriptFollower { root, found, variables, followed };
    for _ in 0..PASSES {
        for script in scripts {
            follower.follow(script);
        }
    }
    let followed = follower.followed;
    if matches!(root, ScriptRoot::Parameters) {
        for script in scripts {
            add_mentions(script, &followed, found);
        }
    }
}

/// The positions of the lookups whose key is known, with their file.
type FollowedLookups = HashSet<(Name, usize)>;

struct ScriptFollower<'a, 'f> {
    root: ScriptRoot,
    found: &'f mut FoundReads,
    variables: HashMap<&'a str, Vec<ReadId>>,
    followed: FollowedLookups,
}

impl<'a> ScriptFollower<'a, '_> {
    fn follow(&mut self, script: &Script<'a>) {
        for at in 0..script.len() {
            match (script.words_before(at), script.words(at)) {
                ([Mark(".")], [ScriptWord::Name(_), _]) => {}
                // It names a field, or it is being set.
                ([Mark("{" | ",")], [ScriptWord::Name(_), Mark(":")]) | (_, [_, Mark("=")]) => {}
                (_, [ScriptWord::Name(name), _]) => {
                    for id in self.variables.get(name).cloned().unwrap_or_default() {
                        self.follow_chain(script, id, at, at + 1);
                    }
                }
                _ => {}
            }
            if let Some(root) = self.root_at(script, at) {
                self.follow_chain(script, ReadTree::ROOT, root.start, root.end);
            }
        }
    }

    /// The tokens that stand for all keys, if the one at this position shows that.
    fn root_at(&self, script: &Script<'a>, at: usize) -> Option<Range<usize>> {
        let is_lookup_of = |name: &str, at: usize| {
            script.lookup(at).filter(|lookup| lookup.level == ReadLevel::of_text(name))
        };
        match (self.root, script.words(at)) {
            (ScriptRoot::Pillar, [ScriptWord::Name("__pillar__"), _]) => Some(at..at + 1),
            (ScriptRoot::Pillar, [ScriptWord::Name("__opts__"), _]) => {
                Some(at..is_lookup_of("pillar", at + 1)?.end)
            }
            (ScriptRoot::Pillar, _) => None,
            // `std.get(inv, 'parameters')`
            (ScriptRoot::Parameters, [Mark(","), Text("parameters")]) => {
                let inventory = script.start_of_chain(at);
                let [ScriptWord::Name(function), Mark("(")] = script.words_before(inventory) else {
                    return None;
                };
                let call =
                    script.start_of_chain(inventory - 1)..script.after_bracket(inventory - 1);
                GETTERS.contains(&function).then_some(call)
            }
            (ScriptRoot::Parameters, _) if self.followed.contains(&(script.file, at)) => None,
            (ScriptRoot::Parameters, _) => {
                let end = is_lookup_of("parameters", at)?.end;
                Some(script.start_of_chain(at)..end)
            }
        }
    }

    /// The tokens from `start` up to `end` stand for the key `id`.
    fn follow_chain(
        &mut self,
        script: &Script<'a>,
        mut id: ReadId,
        mut start: usize,
        mut end: usize,
    ) {
        let tree = &mut self.found.tree;
        loop {
            if let Some(lookup) = script.lookup(end) {
                id = tree.touch(id, lookup.level, script.line(end));
                self.followed.insert((script.file, end));
                end = lookup.end;
                continue;
            }
            let line = script.line(end - 1);
            let level = match script.words(end) {
                [Mark(","), Text(name), Mark("," | ")")] => ReadLevel::of_text(name),
                _ => ReadLevel::any(),
            };
            match (script.words_before(start), script.word(end)) {
                ([ScriptWord::Name(function), Mark("(")], Mark(","))
                    if GETTERS.contains(&function) =>
                {
                    id = tree.touch(id, level, line);
                    end = script.after_bracket(start - 1).max(end + 1);
                    start = script.start_of_chain(start - 1);
                }
                ([ScriptWord::Name(function), Mark("(")], Mark(","))
                    if TESTS.contains(&function) =>
                {
                    tree.touch(id, level, line);
                    return;
                }
                ([Text(name), ScriptWord::Name("in")], _) => {
                    tree.touch(id, ReadLevel::of_text(name), line);
                    return;
                }
                _ => {
                    self.use_value(script, id, start, end);
                    return;
                }
            }
        }
    }

    fn use_value(&mut self, script: &Script<'a>, id: ReadId, start: usize, end: usize) {
        let mut is_kept = false;
        if let Some(variable) = script.assigned_variable(start) {
            let keys = self.variables.entry(variable).or_default();
            if !keys.contains(&id) && keys.len() < MOST_KEYS_OF_VARIABLE {
                keys.push(id);
            }
            is_kept = keys.contains(&id) && script.is_whole_assignment(start, end);
        }
        if !is_kept {
            self.found.tree.use_whole(id, script.line(end - 1));
        } else if script.language == ScriptLanguage::Python {
            self.found.tree.note_export(id);
        }
    }
}

/// Each name that is looked up in a value of unknown origin, and each field of a format.
fn add_mentions(script: &Script<'_>, followed: &FollowedLookups, found: &mut FoundReads) {
    for at in 0..script.len() {
        if let Some(Lookup { level: ReadLevel::Name(name), .. }) = script.lookup(at)
            && !followed.contains(&(script.file, at))
        {
            found.mentions.push((name, script.line(at)));
        }
        match script.words::<5>(at) {
            [Text(text), ..] => {
                for (name, _) in text.split("%(").skip(1).filter_map(|rest| rest.split_once(')')) {
                    found.mentions.push((Name::new(name), script.line(at)));
                }
            }
            [ScriptWord::Name(function), Mark("("), ScriptWord::Name(_), Mark(","), Text(name)]
                if GETTERS.contains(&function) || TESTS.contains(&function) =>
            {
                found.mentions.push((Name::new(name), script.line(at)));
            }
            _ => {}
        }
    }
}
