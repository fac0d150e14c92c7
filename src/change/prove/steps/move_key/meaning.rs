//! What a `move` does to one key and to one value.

use foldhash::HashMap;

use crate::base::data::Value;
use crate::base::key::{Captures, Key, Level, Segment};
use crate::change::prove::views::KeyMove;
use crate::model::Document;
use crate::model::salt::storage::{ParamEntry, ParamKind};
use crate::rules::{ImpliedValue, Move};
use crate::syntax::reference::{PathReplacement, Syntax};
use crate::syntax::yaml::Node;

/// Where an old key goes. `None` if the step does not move it.
pub fn route(step: &Move, from: &Key) -> Option<KeyMove> {
    matched_route(step, from).or_else(|| entry_route(step, from))
}

/// Where an entry must go, for a Salt master to make the new key from it in place of the old one.
pub fn entry_route(step: &Move, from: &Key) -> Option<KeyMove> {
    let entry = ParamEntry::at(from)?;
    let param = matched_route(step, &entry.param())?;
    // The other kinds do not hold the value that a node gets.
    if step.spread.is_some() || (step.converts() && entry.kind != ParamKind::Plain) {
        return None;
    }
    Some(KeyMove { from: from.clone(), to: entry.key_for(&param.to)? })
}

/// Where a key goes that the pattern matches.
pub fn matched_route(step: &Move, from: &Key) -> Option<KeyMove> {
    let captures = step.from.captures(from)?;
    let mut to = Key::default();
    for level in &step.to.levels {
        // Up to where the keys part, a number or a selector names the old key's list item.
        let shared = from.strip_prefix(&to[..]).and_then(|rest| rest.first()).copied();
        match (level, shared) {
            (Level::Name(name), Some(Segment::Index(index)))
                if name.as_str().parse() == Ok(index) =>
            {
                to.push(Segment::Index(index));
            }
            (Level::Name(name), _) => to.push(Segment::Name(*name)),
            (Level::Select(..), Some(item @ Segment::Index(_))) => to.push(item),
            (Level::Filled(text), _) => to.extend(fill(text, &captures)),
            _ => return None,
        }
    }
    if to.is_empty() {
        return None;
    }
    Some(KeyMove { from: from.clone(), to })
}

/// `$1` alone stands for whole levels, and inside a name for their text.
fn fill(text: &str, captures: &Captures) -> Vec<Segment> {
    let mut name = String::new();
    let mut rest = text;
    'scan: while let Some(letter) = rest.chars().next() {
        for (number, captured) in (1..=9).zip(&captures.0) {
            if let Some(after) = rest.strip_prefix(&format!("${number}")) {
                if rest == text && after.is_empty() {
                    return captured.to_vec();
                }
                name += &captured.to_string();
                rest = after;
                continue 'scan;
            }
        }
        name.push(letter);
        rest = &rest[letter.len_utf8()..];
    }
    vec![Segment::name(&name)]
}

/// Whether one key lies inside the other, so that their layers cannot be told apart.
pub fn is_nested(route: &KeyMove) -> bool {
    route.from.overlaps(&route.to)
}

/// Where keys move into a child, the result of an earlier run matches the pattern again.
pub fn has_arrived(step: &Move, route: &KeyMove, value: &Node) -> bool {
    let Some(below) = route.to.strip_prefix(&route.from[..]) else { return false };
    if step.spread.is_some() || step.keeps_old {
        return false;
    }
    // `a:*` going to `a:all:$1` matches `a:all` too.
    let depth = route.from.len().saturating_sub(1);
    let is_the_container = matches!(step.to.levels.get(depth), Some(Level::Name(_)))
        && !matches!(step.from.levels.last(), Some(Level::Name(_)));
    let has_one_way_down = (0..below.len())
        .all(|length| value.get(&below[..length]).is_some_and(|map| map.entries().len() == 1));
    is_the_container || (has_one_way_down && value.get(below).is_some())
}

/// Whether a `copy` has nothing left to do in a document.
pub fn is_copied(step: &Move, route: &KeyMove, document: &Document) -> bool {
    let written = |key: &Key| Some(document.written(key)?.to_value());
    match (written(&route.from), written(&route.to)) {
        (Some(old), Some(new)) if step.keeps_old => holds(step, &new, &converted(step, old)),
        _ => false,
    }
}

fn holds(step: &Move, there: &Value, copied: &Value) -> bool {
    let (Value::Map(entries), Value::Map(_)) = (copied, there) else {
        return agrees(step, copied, there);
    };
    entries.iter().all(|(name, member)| {
        there.field(name.as_str()).is_some_and(|own| holds(step, own, member))
    })
}

/// A string whose references and queries read the new keys in place of the old ones.
pub fn followed(syntax: &Syntax, text: &str, moves: &MovesByOldKey<'_>) -> String {
    syntax.rewrite_paths(text, |path| {
        let path = Key::of(path);
        let KeyMove { from, to } =
            (1..=path.len()).find_map(|length| moves.get(&path[..length]))?;
        if to.starts_with(from) && path.starts_with(to) {
            return None;
        }
        Some(PathReplacement { names: from.len(), text: syntax.join_path(to.iter()) })
    })
}

pub type MovesByOldKey<'a> = HashMap<&'a [Segment], &'a KeyMove>;

pub fn by_old_key(moves: &[KeyMove]) -> MovesByOldKey<'_> {
    moves.iter().map(|route| (route.from.as_slice(), route)).collect()
}

/// What a value becomes, by `map` or else by `wrap`.
pub fn converted(step: &Move, old: Value) -> Value {
    let Value::Scalar(scalar) = &old else { return old };
    let spelled = scalar.to_string();
    for mapped in &step.map {
        if mapped.old.as_str() == spelled {
            return mapped.new.value.clone();
        }
    }
    if step.wrap { Value::List(vec![old]) } else { old }
}

/// The new value that `infer` takes from the blocks beside the old key, if they all point to one.
pub fn inferred(step: &Move, parent: &Value) -> Option<Value> {
    let infer = step.infer.as_ref()?;
    let mut implied: Option<&Value> = None;
    for ImpliedValue { child, value } in &infer.from_child {
        let Some(block @ Value::Map(_)) = parent.field(child.as_str()) else { continue };
        let is_later_schema = infer.unless.is_some_and(|key| block.field(key.as_str()).is_some());
        if is_later_schema || implied.is_some_and(|earlier| earlier != value) {
            return None;
        }
        implied = Some(value);
    }
    Some(converted(step, implied?.clone()))
}

/// Whether a file that has both keys says the same with them.
pub fn agrees(step: &Move, moved: &Value, there: &Value) -> bool {
    let is_listed = |item: &Value| there.items().contains(item);
    // A copy of a list has the inherited items in front.
    let is_extended =
        step.keeps_old && !moved.items().is_empty() && there.items().ends_with(moved.items());
    moved == there || is_extended || (step.wrap && moved.items().iter().all(is_listed))
}

pub fn disagreement(route: &KeyMove) -> String {
    format!("`{}` and `{}` disagree", route.from, route.to)
}
