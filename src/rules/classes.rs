//! Class names in rules. A `*` inside a name stands for one part, and `.*` at the end for all below.

use std::fmt;

use regex::Regex;

use crate::base::data::Name;
use crate::base::wording;

#[derive(Clone, Debug)]
pub struct ClassPattern {
    /// As it is written, without the `.*` at the end.
    pub name: String,
    pub prefix: bool,
    /// What `name` is made of.
    pub pieces: Vec<NamePiece>,
    /// It has a group for each wildcard.
    regex: Regex,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NamePiece {
    Text(String),
    /// The position of a wildcard, from 0. In a new name, that of a wildcard of the old one.
    Wildcard(usize),
}

#[derive(Clone, Debug)]
pub struct Renaming {
    pub from: ClassPattern,
    pub to: ClassPattern,
}

impl ClassPattern {
    pub fn parse(text: &str) -> Result<ClassPattern, String> {
        let name = text.strip_suffix(".*").unwrap_or(text);
        let is_valid = name.split('.').all(|part| part == "*" || is_name_part(part));
        if !is_valid || name.split('.').all(|part| part == "*") {
            return Err(format!(
                "`{text}` is not a class name: write it whole, with dots, as `cluster.blue.infra`, \
                 `cluster.*.infra` or `cluster.blue.*`"
            ));
        }
        ClassPattern::new(name, text.ends_with(".*"), pieces_of(name, false), None)
    }

    /// `rest` is the position of the wildcard that may stand for several parts.
    fn new(
        name: &str,
        prefix: bool,
        pieces: Vec<NamePiece>,
        rest: Option<usize>,
    ) -> Result<ClassPattern, String> {
        let mut source = r"\A".to_owned();
        for piece in &pieces {
            match piece {
                NamePiece::Text(text) => source += &regex::escape(text),
                NamePiece::Wildcard(position) if Some(*position) == rest => source += "(.+)",
                NamePiece::Wildcard(_) => source += "([^.]+)",
            }
        }
        source += if prefix { r"(?:\.(.*))?\z" } else { r"\z" };
        let regex = Regex::new(&source)
            .map_err(|_| format!("`{}` is too long for a class name", wording::brief(name)))?;
        Ok(ClassPattern { name: name.to_owned(), prefix, pieces, regex })
    }

    /// Reads this as a new name, in which each `*` and `$n` stands for what `old` has matched.
    pub fn filled_from(self, old: &ClassPattern) -> Result<ClassPattern, String> {
        let stars = self.inner_wildcards();
        if self.prefix && !old.prefix {
            return Err(format!("`{self}` can end in `.*` only if `{old}` does"));
        }
        if stars > old.inner_wildcards() {
            return Err(format!("`{self}` has more `*` inside it than `{old}`"));
        }
        if old.wildcards() == 0 {
            return Ok(self);
        }

        let rest = old.prefix.then_some(old.inner_wildcards());
        let before_rest = rest.and_then(|rest| self.name.strip_suffix(&format!(".${}", rest + 1)));
        let (name, prefix) = match before_rest {
            Some(name) if !self.prefix => (name, true),
            _ => (self.name.as_str(), self.prefix),
        };
        let pieces = pieces_of(name, true);
        for piece in &pieces {
            if matches!(piece, NamePiece::Wildcard(position) if *position >= old.wildcards()) {
                let count = wording::count(old.wildcards(), "wildcard");
                return Err(format!("a `$` in `{self}` stands for nothing: `{old}` has {count}"));
            }
        }
        ClassPattern::new(name, prefix, pieces, rest)
    }

    /// The class that it names, if it has no wildcard.
    pub fn fixed_name(&self) -> Option<Name> {
        let is_fixed = !self.prefix && matches!(self.pieces[..], [NamePiece::Text(_)]);
        is_fixed.then(|| Name::new(&self.name))
    }

    /// Whether it has something that only another pattern could fill.
    pub fn needs_filling(&self) -> bool {
        let is_wildcard = |piece: &NamePiece| matches!(piece, NamePiece::Wildcard(_));
        self.prefix || pieces_of(&self.name, true).iter().any(is_wildcard)
    }

    fn inner_wildcards(&self) -> usize {
        self.name.matches('*').count()
    }

    fn wildcards(&self) -> usize {
        self.inner_wildcards() + usize::from(self.prefix)
    }

    /// A prefix does not match the class of its own name.
    pub fn matches(&self, class: &str) -> bool {
        if !self.prefix {
            return self.covers(class);
        }
        self.regex.captures(class).is_some_and(|groups| groups.get(groups.len() - 1).is_some())
    }

    /// A folder moves with its `init.yml`, which has the name of the folder itself.
    pub fn covers(&self, class: &str) -> bool {
        self.regex.is_match(class)
    }

    /// What each wildcard stands for in a class that this covers. For a folder's own name, the last
    /// is empty.
    pub fn captures<'c>(&self, class: &'c str) -> Option<Vec<&'c str>> {
        let groups = self.regex.captures(class)?;
        Some(groups.iter().skip(1).map(|group| group.map_or("", |text| text.as_str())).collect())
    }

    /// A pattern that is spelt almost the same, and that matches one of these classes.
    pub fn similar<'c>(&self, classes: impl IntoIterator<Item = &'c str>) -> Option<String> {
        let own_parts: Vec<&str> = self.name.split('.').collect();
        let mut candidates = Vec::new();
        for class in classes {
            let mut parts: Vec<&str> = class.split('.').collect();
            for (part, &own) in parts.iter_mut().zip(&own_parts) {
                if own == "*" {
                    *part = own;
                }
            }
            if self.prefix {
                candidates.extend((1..parts.len()).map(|length| parts[..length].join(".")));
            } else {
                candidates.push(parts.join("."));
            }
        }
        let closest = wording::closest(&self.name, candidates.iter().map(String::as_str))?;
        Some(format!("{closest}{}", if self.prefix { ".*" } else { "" }))
    }
}

impl fmt::Display for ClassPattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.name, if self.prefix { ".*" } else { "" })
    }
}

/// With `numbered`, a `$` and a digit are a wildcard too.
fn pieces_of(name: &str, numbered: bool) -> Vec<NamePiece> {
    let mut pieces = Vec::new();
    let mut stars = 0;
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        let digit = letters.peek().and_then(|next| next.to_digit(10));
        if letter == '*' {
            pieces.push(NamePiece::Wildcard(stars));
            stars += 1;
        } else if let Some(number) = digit.filter(|_| numbered && letter == '$') {
            letters.next();
            // No pattern has a wildcard for `$0`.
            pieces.push(NamePiece::Wildcard((number as usize).wrapping_sub(1)));
        } else if let Some(NamePiece::Text(text)) = pieces.last_mut() {
            text.push(letter);
        } else {
            pieces.push(NamePiece::Text(letter.to_string()));
        }
    }
    pieces
}

fn is_name_part(part: &str) -> bool {
    !part.is_empty() && !part.contains(|c: char| "/\\* ".contains(c) || c.is_control())
}

fn can_name_a_file(pattern: &ClassPattern) -> bool {
    let is_computed = |piece: &NamePiece| matches!(piece, NamePiece::Text(text) if text.contains(['$', '<', '{']));
    !pattern.pieces.iter().any(is_computed)
        && !pattern.name.ends_with(".init")
        && !pattern.name.split('.').any(|part| part == "CVS")
}

impl Renaming {
    /// A renaming in the lists of includes alone, where many classes may give way to one.
    pub fn of_includes(from: ClassPattern, to: ClassPattern) -> Result<Renaming, String> {
        let renaming = Renaming { to: to.filled_from(&from)?, from };
        if renaming.from.pieces == renaming.to.pieces && renaming.from.prefix == renaming.to.prefix
        {
            return Err("the old and the new class name are the same".to_owned());
        }
        Ok(renaming)
    }

    /// A renaming that moves the files of the classes too.
    pub fn of_files(from: ClassPattern, to: ClassPattern) -> Result<Renaming, String> {
        let differing_ends = || "either both class names end in `.*`, or neither does".to_owned();
        if to.prefix && !from.prefix {
            return Err(differing_ends());
        }
        let renaming = Renaming::of_includes(from, to)?;
        if renaming.has_rest_inside() {
            return Err(format!(
                "`${}` stands for all that is in the folder, so it can only be the last part",
                renaming.from.wildcards()
            ));
        }
        if renaming.from.prefix && !renaming.to.prefix {
            return Err(differing_ends());
        }
        if !can_name_a_file(&renaming.to) {
            return Err(format!("no file can have the class name `{}`", renaming.to.name));
        }
        Ok(renaming)
    }

    /// Whether what the old name's `.*` matches goes anywhere but to the end of the new one.
    fn has_rest_inside(&self) -> bool {
        let rest = NamePiece::Wildcard(self.from.inner_wildcards());
        self.from.prefix && self.to.pieces.contains(&rest)
    }

    /// Whether the new names are some of those that the old pattern covers, as with `a.*` going to
    /// `a.b.*`. A second run must then leave them alone.
    pub fn stays_inside(&self) -> bool {
        self.from.covers(&self.to.name) && !self.to.covers(&self.from.name)
    }
}
