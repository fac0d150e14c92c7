//! Regular expressions as Python's `re` reads them, which is what reclass hands them to.
//!
//! fancy-regex runs them. Its syntax is close to Python's, so `Translator` respells only what the
//! two read differently. What only fancy-regex knows, such as `\p{L}`, passes through.

use fancy_regex::{Captures, Regex, RegexBuilder};

use crate::base::limits;

/// Matching has passed `limits::BACKTRACKING`, so its result is not known.
#[derive(Debug)]
pub struct TooCostly {
    /// The expression, as the user wrote it.
    pub pattern: String,
}

/// The error says what is wrong, in one line.
pub fn compile_python(source: &str) -> Result<Regex, String> {
    translate_and_compile(source, "$")
}

/// The same for texts that may end in a line break, before which Python's `$` matches too.
pub fn compile_python_for_lines(source: &str) -> Result<Regex, String> {
    translate_and_compile(source, r"(?:$|(?=\n\z))")
}

fn translate_and_compile(source: &str, dollar: &str) -> Result<Regex, String> {
    let mut translator =
        Translator { rest: source, dollar, out: String::new(), names_a_letter: false };
    translator.translate();
    if translator.names_a_letter {
        return Err("reclint cannot read `\\N{…}`; write the character itself".to_owned());
    }
    compile(&translator.out)
}

/// For an expression in the syntax of fancy-regex itself.
pub fn compile(expression: &str) -> Result<Regex, String> {
    let built = RegexBuilder::new(expression).backtrack_limit(limits::BACKTRACKING).build();
    built.map_err(|error| plain_mistake(expression).unwrap_or_else(|| cause(&error)))
}

/// regex-syntax has the clearer words, but gives up at look-around and back-references.
fn plain_mistake(expression: &str) -> Option<String> {
    use regex_syntax::ast::ErrorKind::{
        FlagUnrecognized, UnsupportedBackreference, UnsupportedLookAround,
    };
    match regex_syntax::parse(expression) {
        Err(regex_syntax::Error::Parse(error)) => match error.kind() {
            UnsupportedBackreference | UnsupportedLookAround | FlagUnrecognized => None,
            kind => Some(kind.to_string()),
        },
        Err(regex_syntax::Error::Translate(error)) => Some(error.kind().to_string()),
        _ => None,
    }
}

/// Without the position, which is one in the translated text.
fn cause(error: &fancy_regex::Error) -> String {
    match error {
        fancy_regex::Error::ParseError(_, cause) => cause.to_string(),
        fancy_regex::Error::CompileError(cause) => cause.to_string(),
        other => other.to_string(),
    }
}

/// Fills `\1`, `\g<1>` and `\g<name>` as Python's `Match.expand` does. A group that the expression
/// lacks stays as it is written.
pub fn expand(template: &str, regex: &Regex, groups: &Captures<'_, str>) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('\\') {
        filled.push_str(before);
        let digits = after.bytes().take(2).take_while(u8::is_ascii_digit).count();
        let bracketed = after.strip_prefix("g<").and_then(|inside| inside.split_once('>'));
        let (group, beyond) = bracketed.unwrap_or(after.split_at(digits));

        let named = || regex.capture_names().position(|name| name == Some(group));
        match group.parse().ok().or_else(named).filter(|&number| number < groups.len()) {
            Some(number) => {
                filled.push_str(groups.get(number).map_or("", |found| found.as_str()));
                rest = beyond;
            }
            None => {
                filled.push('\\');
                rest = after.strip_prefix('\\').unwrap_or(after);
            }
        }
    }
    filled + rest
}

/// The replacement of `re.sub`, which also reads escapes such as `\n`. `None` where Python fails:
/// on an unknown letter after a backslash, and on a group that the expression lacks.
pub fn expand_strictly(
    template: &str,
    regex: &Regex,
    groups: &Captures<'_, str>,
) -> Option<String> {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('\\') {
        filled.push_str(before);
        let letter = after.chars().next()?;
        let octal = after.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        let mut length = letter.len_utf8();
        if let Some(position) = "abfnrtv\\".find(letter) {
            filled.push(char::from(b"\x07\x08\x0c\n\r\t\x0b\\"[position]));
        } else if letter == '0' || octal == 3 {
            length = octal;
            filled.push(char::from(u8::from_str_radix(&after[..octal], 8).ok()?));
        } else if letter.is_ascii_digit() || letter == 'g' {
            let digits = after.bytes().take(2).take_while(u8::is_ascii_digit).count();
            length = if letter == 'g' { after.find('>')? + 1 } else { digits };
            let written = format!("\\{}", &after[..length]);
            let group = expand(&written, regex, groups);
            if group == written {
                return None;
            }
            filled.push_str(&group);
        } else if letter.is_ascii_alphabetic() {
            return None;
        } else {
            filled.extend(['\\', letter]);
        }
        rest = &after[length..];
    }
    Some(filled + rest)
}

struct Translator<'a> {
    rest: &'a str,
    /// What `$` becomes.
    dollar: &'a str,
    out: String,
    /// It has met `\N`, which means another thing to fancy-regex.
    names_a_letter: bool,
}

/// Where an escape stands.
#[derive(Clone, Copy, PartialEq)]
enum EscapeSite {
    InSet,
    OutsideSets,
}

impl Translator<'_> {
    fn translate(&mut self) {
        while let Some(letter) = self.next() {
            match letter {
                '\\' => self.escape(EscapeSite::OutsideSets),
                '[' => self.set(),
                '{' => self.braces(),
                '(' => self.group_start(),
                '$' => self.out.push_str(self.dollar),
                _ => self.out.push(letter),
            }
        }
    }

    fn next(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn take(&mut self, start: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(start) else { return false };
        self.rest = rest;
        true
    }

    fn literal(&mut self, letter: char) {
        self.out.push_str(&format!("\\x{{{:x}}}", u32::from(letter)));
    }

    /// After the backslash.
    fn escape(&mut self, site: EscapeSite) {
        let digits =
            self.rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        let is_octal = digits == 3 || self.rest.starts_with('0') || site == EscapeSite::InSet;
        if is_octal && let Ok(code) = u8::from_str_radix(&self.rest[..digits], 8) {
            self.rest = &self.rest[digits..];
            return self.literal(char::from(code));
        }
        match self.next() {
            Some('N') => self.names_a_letter = true,
            Some('Z') => self.out.push_str("\\z"),
            Some('b') if site == EscapeSite::InSet => self.literal('\u{8}'),
            Some(letter) if letter.is_ascii_alphanumeric() => {
                self.out.extend(['\\', letter]);
                if self.rest.starts_with('{') && "pPx".contains(letter) {
                    self.copy_through('}');
                }
            }
            Some(letter) => self.literal(letter),
            None => self.out.push('\\'),
        }
    }

    fn copy_through(&mut self, last: char) {
        let end = self.rest.find(last).map_or(self.rest.len(), |at| at + last.len_utf8());
        self.out.push_str(&self.rest[..end]);
        self.rest = &self.rest[end..];
    }

    /// After `[`. Python has no sets within sets, and no operators between them.
    fn set(&mut self) {
        self.out.push('[');
        if self.take("^") {
            self.out.push('^');
        }
        let mut is_first = true;
        while is_first || !self.rest.starts_with(']') {
            if self.rest.is_empty() {
                return;
            }
            self.set_member();
            if !self.rest.starts_with("-]") && self.take("-") {
                self.out.push('-');
                self.set_member();
            }
            is_first = false;
        }
    }

    fn set_member(&mut self) {
        match self.next() {
            Some('\\') => self.escape(EscapeSite::InSet),
            Some(letter) if letter.is_alphanumeric() => self.out.push(letter),
            Some(letter) => self.literal(letter),
            None => {}
        }
    }

    /// After `{`, which is text unless a count follows. Either bound may be left out.
    fn braces(&mut self) {
        let inside = self.rest.split_once('}').map_or("", |(inside, _)| inside);
        let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
        let is_number = |bound: &str| bound.bytes().all(|byte| byte.is_ascii_digit());
        if inside.is_empty() || !is_number(least) || !is_number(most) {
            return self.literal('{');
        }
        self.out.push_str(if least.is_empty() { "{0" } else { "{" });
    }

    /// After `(`.
    fn group_start(&mut self) {
        if self.take("?#") {
            self.rest = self.rest.split_once(')').map_or("", |(_, after)| after);
            return;
        }
        self.out.push('(');
        if self.take("?(") {
            let is_number = self.rest.starts_with(|letter: char| letter.is_ascii_digit());
            let (group, after) = self.rest.split_once(')').unwrap_or((self.rest, ""));
            let test = if is_number { format!("?({group})") } else { format!("?(<{group}>)") };
            self.out.push_str(&test);
            self.rest = after;
            return;
        }
        self.flags();
    }

    /// `a` and `u` choose between ASCII and Unicode, which makes no odds for the names of hosts
    /// and classes. fancy-regex has no such switch.
    fn flags(&mut self) {
        let Some(after_mark) = self.rest.strip_prefix('?') else { return };
        let after = after_mark.trim_start_matches(['a', 'i', 'm', 's', 'u', 'x']);
        let flags = &after_mark[..after_mark.len() - after.len()];
        if !flags.contains(['a', 'u']) {
            return;
        }
        let kept = flags.replace(['a', 'u'], "");
        self.out.push('?');
        self.out.push_str(if kept.is_empty() && after.starts_with(')') { ":" } else { &kept });
        self.rest = after;
    }
}
