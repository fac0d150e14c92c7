//! Finds the keys that Jsonnet and Python read: `inv.parameters.a['b']`, also through variables.
//!
//! This goes by tokens, and knows no scopes. A value that is used in any other way is used whole,
//! and the names that are looked up in other values are kept as mentions.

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
        loop {
            match self.words_before(end) {
                [_, Mark("("), Mark(")")] => end -= 2,
                [Mark("["), Text(_) | ScriptWord::Name(_), Mark("]")] => end -= 3,
                [_, Mark("."), ScriptWord::Name(_)] => end -= 2,
                _ => return end.saturating_sub(1),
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
        let parameters = ReadLevel::of_text("parameters");
        let mut chain_end = 0;
        for at in 0..script.len() {
            match (self.root, script.words_before(at), script.words(at)) {
                (ScriptRoot::Pillar, _, [ScriptWord::Name("__pillar__"), _]) => {
                    self.follow_chain(script, ReadTree::ROOT, at, at + 1);
                }
                (_, [before], [ScriptWord::Name(name), after]) if before != Mark(".") => {
                    // It is being set, or it names a field.
                    let is_field = after == Mark(":") && matches!(before, Mark("{" | ","));
                    if after != Mark("=") && !is_field {
                        for id in self.variables.get(name).cloned().unwrap_or_default() {
                            self.follow_chain(script, id, at, at + 1);
                        }
                    }
                }
                (ScriptRoot::Parameters, ..) if at >= chain_end => {
                    if let Some(lookup) = script.lookup(at).filter(|own| own.level == parameters) {
                        let start = script.start_of_chain(at);
                        chain_end = self.follow_chain(script, ReadTree::ROOT, start, lookup.end);
                    }
                }
                _ => {}
            }
        }
    }

    /// The tokens from `start` up to `end` stand for the key `id`. Gives the end of the chain.
    fn follow_chain(
        &mut self,
        script: &Script<'a>,
        mut id: ReadId,
        mut start: usize,
        mut end: usize,
    ) -> usize {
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
                    return end;
                }
                ([Text(name), ScriptWord::Name("in")], _) => {
                    tree.touch(id, ReadLevel::of_text(name), line);
                    return end;
                }
                _ => {
                    self.use_value(script, id, start, end);
                    return end;
                }
            }
        }
    }

    fn use_value(&mut self, script: &Script<'a>, id: ReadId, start: usize, end: usize) {
        let line = script.line(end - 1);
        let mut is_kept = false;
        if let [before, ScriptWord::Name(variable), Mark("=")] = script.words_before(start) {
            let keys = self.variables.entry(variable).or_default();
            if !keys.contains(&id) && keys.len() < MOST_KEYS_OF_VARIABLE {
                keys.push(id);
            }
            let is_all = match script.language {
                ScriptLanguage::Jsonnet => matches!(script.word(end), Mark(";" | ",")),
                ScriptLanguage::Python => script.line(end) != line || end == script.len(),
            };
            // The same words are also an argument by name, or a field of an object.
            let is_variable = match script.language {
                ScriptLanguage::Jsonnet => before == ScriptWord::Name("local"),
                ScriptLanguage::Python => !matches!(before, Mark("." | "(" | ",")),
            };
            is_kept = is_all && is_variable && keys.contains(&id);
        }
        if !is_kept {
            self.found.tree.use_whole(id, line);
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
