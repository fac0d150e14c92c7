//! Where a new key goes among those beside it, and the comment above it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use crate::base::data::Name;
use crate::base::key::{Captures, Level, Pattern};
use crate::base::span::Problem;
use crate::config::{Field, WrittenChoice, WrittenText, present};

/// The fields of `WrittenPlacement`, which the reader of an action lets pass.
pub const PLACEMENT_FIELDS: &[&str] = &["after", "before", "at", "comment"];

#[derive(Clone, Default)]
pub struct KeyPlacement {
    /// Without one, the editor chooses.
    pub position: Option<Position>,
    /// Whole lines, each from its `#` on.
    pub comment: Vec<String>,
}

/// Where the map lacks the key that is named here, the new one goes last.
#[derive(Clone, Copy)]
pub enum Position {
    First,
    Last,
    After(Name),
    Before(Name),
}

impl KeyPlacement {
    pub fn at(position: Position) -> KeyPlacement {
        KeyPlacement { position: Some(position), comment: Vec::new() }
    }

    /// The key beside which the new one is to stand.
    pub fn neighbour(&self) -> Option<Name> {
        match self.position? {
            Position::After(name) | Position::Before(name) => Some(name),
            Position::First | Position::Last => None,
        }
    }

    /// With the `$n` in the name of the neighbour filled in.
    pub fn for_match(&self, captures: &Captures) -> KeyPlacement {
        let fill = |name: Name| Name::new(&captures.expand(name.as_str()));
        let position = match self.position {
            Some(Position::After(name)) => Some(Position::After(fill(name))),
            Some(Position::Before(name)) => Some(Position::Before(fill(name))),
            other => other,
        };
        KeyPlacement { position, comment: self.comment.clone() }
    }

    pub(super) fn read(step: Field<'_>, key: &Pattern) -> Result<KeyPlacement, Problem> {
        let written: WrittenPlacement = step.read()?;
        let named = |field: &str, text: &str| step.field(field).blame(neighbour(text, key));
        let position = match (&written.after, &written.before, written.at.map(|at| at.0)) {
            (None, None, None) => None,
            (Some(text), None, None) => Some(Position::After(named("after", text)?)),
            (None, Some(text), None) => Some(Position::Before(named("before", text)?)),
            (None, None, Some(End::First)) => Some(Position::First),
            (None, None, Some(End::Last)) => Some(Position::Last),
            _ => return Err(step.problem("give only one of `after`, `before` and `at`")),
        };
        let comment = written.comment.as_deref().unwrap_or_default();
        Ok(KeyPlacement { position, comment: step.field("comment").blame(comment_lines(comment))? })
    }
}

/// Where a new key goes.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WrittenPlacement {
    /// The name of the key that a new one follows.
    #[serde(deserialize_with = "present")]
    after: Option<WrittenText>,
    /// The name of the key that a new one precedes.
    #[serde(deserialize_with = "present")]
    before: Option<WrittenText>,
    /// The end of its map at which a new key goes.
    #[serde(deserialize_with = "present")]
    at: Option<WrittenChoice<End>>,
    /// A comment to write above a new key.
    #[serde(deserialize_with = "present")]
    comment: Option<WrittenText>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum End {
    First,
    Last,
}

/// It is given by its name, or by its whole key.
fn neighbour(text: &str, key: &Pattern) -> Result<Name, String> {
    let other = keys::filled(text, key.wildcards())?;
    let parent = other.parent().widen(key).levels;
    let is_beside = parent.is_empty() || parent == key.parent().levels;
    match other.levels.last() {
        Some(Level::Name(name)) if is_beside => Ok(*name),
        Some(Level::Filled(name)) if is_beside => Ok(Name::new(name)),
        _ => Err(format!("`{text}` must name one key in the map that holds `{key}`")),
    }
}

fn comment_lines(text: &str) -> Result<Vec<String>, String> {
    let mut lines = Vec::new();
    for line in text.trim().lines().map(str::trim_end) {
        // YAML ends a line at some of these, and the rest would become data.
        let is_unprintable =
            |letter: char| letter.is_control() || "\u{2028}\u{2029}\u{feff}".contains(letter);
        if line.contains(is_unprintable) {
            return Err("a comment can hold only printable characters".to_owned());
        }
        if line.starts_with('#') {
            lines.push(line.to_owned());
        } else {
            lines.push(format!("# {line}").trim_end().to_owned());
        }
    }
    Ok(lines)
}
