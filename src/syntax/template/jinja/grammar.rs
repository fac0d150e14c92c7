//! Tells from the tokens of a Jinja tag what the tag does, and what each name in it is.
//!
//! This goes by the tokens beside a name and builds no tree, so it also serves for the statements
//! that Salt and other programs add to Jinja.

use crate::base::span::Span;
use crate::syntax::template::tags::{Delimiters, Tag, TagRole};
use crate::syntax::template::words::{Word, WordKind};

const KEYWORDS: [&str; 13] = [
    "and", "or", "not", "in", "is", "if", "else", "true", "false", "none", "True", "False", "None",
];

/// What Jinja, Salt and cookiecutter supply.
const GLOBALS: [&str; 16] = [
    "loop",
    "self",
    "varargs",
    "kwargs",
    "salt",
    "grains",
    "pillar",
    "opts",
    "saltenv",
    "sls",
    "slspath",
    "sls_path",
    "tpldir",
    "tplfile",
    "tpldot",
    "cookiecutter",
];
/// The globals whose attributes are not the user's either.
const CLOSED_GLOBALS: [&str; 2] = ["loop", "salt"];

const MUTATING_METHODS: [&str; 16] = [
    "append",
    "extend",
    "insert",
    "pop",
    "popitem",
    "remove",
    "clear",
    "update",
    "setdefault",
    "sort",
    "reverse",
    "add",
    "discard",
    "next",
    "reset",
    "__setitem__",
];

#[derive(Clone, Copy)]
pub struct JinjaToken {
    pub span: Span,
    pub kind: JinjaTokenKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JinjaTokenKind {
    Name,
    Text,
    Number,
    Operator,
}

/// Sets the words, the role and the effects of a tag.
pub fn describe(text: &str, tokens: &[JinjaToken], tag: &mut Tag) {
    let is_statement = tag.marks == Delimiters::Statement;
    let keyword = tokens.first().filter(|_| is_statement).map_or("", |first| first.span.of(text));
    let mut reader = JinjaReader {
        text,
        tokens,
        keyword,
        position: 0,
        depth: 0,
        in_head: true,
        has_assignment: false,
        in_closed_chain: false,
        mutates: false,
    };
    tag.words = reader.words();
    tag.effects.mutates = reader.mutates;
    if !is_statement {
        return;
    }

    tag.role = match keyword {
        "if" => TagRole::Open,
        "for" => TagRole::OpenLoop,
        "elif" => TagRole::ElseIf,
        "else" => TagRole::Else,
        "set" if reader.has_assignment => TagRole::Silent,
        "set" | "macro" | "load_yaml" | "load_json" | "load_text" => TagRole::OpenAside,
        "call" | "filter" => TagRole::OpenFiltered,
        "block" | "with" | "autoescape" | "profile" => TagRole::OpenPlain,
        "include" | "print" => TagRole::Emits,
        _ if keyword.starts_with("end") => TagRole::End,
        _ => TagRole::Silent,
    };
    tag.effects.opens_scope = tag.role.opens() && keyword != "if";
    tag.effects.reads_all = keyword == "include";
    // That leaves `do`, and the statements of extensions.
    let only_binds = keyword == "set" || is_import(keyword);
    tag.effects.mutates |= tag.role == TagRole::Silent && !only_binds;
}

fn is_import(keyword: &str) -> bool {
    matches!(keyword, "from" | "import" | "import_yaml" | "import_json" | "import_text")
}

struct JinjaReader<'a> {
    text: &'a str,
    tokens: &'a [JinjaToken],
    /// Empty in an expression.
    keyword: &'a str,
    position: usize,
    /// How many brackets are open.
    depth: usize,
    /// Before the `=` of a `set`, the `in` of a `for`, or the `import` of a `from`, or within the
    /// parameters of a `macro` or a `call`.
    in_head: bool,
    has_assignment: bool,
    /// The last name is a filter or one of `CLOSED_GLOBALS`, or an attribute of such a one.
    in_closed_chain: bool,
    mutates: bool,
}

impl<'a> JinjaReader<'a> {
    fn words(&mut self) -> Vec<Word> {
        let mut words = Vec::new();
        for (position, token) in self.tokens.iter().enumerate() {
            self.position = position;
            let kind = match token.kind {
                JinjaTokenKind::Name => Some(self.name()),
                JinjaTokenKind::Text => Some(self.string()),
                JinjaTokenKind::Number => Some(WordKind::Number),
                JinjaTokenKind::Operator => None,
            };
            words.extend(kind.map(|kind| Word { span: token.span, kind }));
            self.pass_token();
        }
        words
    }

    /// The text of the token at this distance from the current one.
    fn at(&self, distance: isize) -> &'a str {
        let token = self.position.checked_add_signed(distance).and_then(|at| self.tokens.get(at));
        token.map_or("", |token| token.span.of(self.text))
    }

    fn pass_token(&mut self) {
        let token = self.at(0);
        match token {
            "(" | "[" | "{" => self.depth += 1,
            ")" | "]" | "}" => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if self.depth > 0 {
            return;
        }
        self.has_assignment |= token == "=";
        let ends_head = match self.keyword {
            "set" => matches!(token, "=" | "|"),
            "for" => token == "in",
            "from" => token == "import",
            "macro" => token == ")",
            "call" => self.position > 0,
            _ => false,
        };
        self.in_head &= !ends_head;
    }

    fn name(&mut self) -> WordKind {
        let (before, name, after) = (self.at(-1), self.at(0), self.at(1));
        if before == "." {
            let is_assigned = self.keyword == "set" && self.in_head;
            self.mutates |= is_assigned || (after == "(" && MUTATING_METHODS.contains(&name));
            let is_attribute_of_name = self.at(-2).ends_with(char::is_alphanumeric);
            self.in_closed_chain &= is_attribute_of_name;
            let is_builtin = after == "(" || self.in_closed_chain;
            return if is_builtin { WordKind::Builtin } else { WordKind::Attribute };
        }

        let is_filter = before == "|" || (self.keyword == "filter" && self.position == 1);
        let is_test = before == "is" || (before == "not" && self.at(-2) == "is");
        self.in_closed_chain = is_filter || is_test || CLOSED_GLOBALS.contains(&name);
        if is_filter || is_test || KEYWORDS.contains(&name) || self.is_word_of_statement() {
            WordKind::Builtin
        } else if let Some(kind) = self.binding() {
            kind
        } else if after == "(" {
            WordKind::Function
        } else if after == "=" {
            WordKind::Argument
        } else if GLOBALS.contains(&name) {
            WordKind::Global
        } else {
            WordKind::Variable
        }
    }

    fn is_word_of_statement(&self) -> bool {
        let name = self.at(0);
        let is_context = matches!(name, "with" | "without") && self.at(1) == "context"
            || (name == "context" && matches!(self.at(-1), "with" | "without"));
        match self.keyword {
            "" => false,
            _ if self.position == 0 || name == "as" || is_context => true,
            "from" => name == "import",
            "include" => matches!(name, "ignore" | "missing") && self.position > 1,
            "for" => name == "recursive" && self.at(1).is_empty() && self.at(-1) != "in",
            "block" | "endblock" | "endmacro" => true,
            _ => false,
        }
    }

    /// `None` unless the statement gives this name a value.
    fn binding(&self) -> Option<WordKind> {
        let (before, after) = (self.at(-1), self.at(1));
        let starts_parameter = self.in_head && self.depth == 1 && matches!(before, "(" | ",");
        match self.keyword {
            "" => None,
            _ if before == "as" => Some(WordKind::Definition),
            "set" if self.in_head && after != "." => Some(WordKind::Definition),
            "for" if self.in_head => Some(WordKind::Local),
            "with" if self.depth == 0 && after == "=" => Some(WordKind::Local),
            "from" if !self.in_head => Some(WordKind::Imported),
            "macro" if self.position == 1 => Some(WordKind::Macro),
            "macro" | "call" if starts_parameter => Some(WordKind::Parameter),
            _ => None,
        }
    }

    /// A string may name a function of Salt, a filter, a test or another template.
    fn string(&self) -> WordKind {
        let is_salt_function = self.at(-1) == "[" && self.at(-2) == "salt";
        let is_first_argument_of = |filters: &[&str], distance: isize| {
            self.at(distance - 1) == "("
                && filters.contains(&self.at(distance - 2))
                && self.at(distance - 3) == "|"
        };
        let names_filter_or_test = is_first_argument_of(&["map", "select", "reject"], 0)
            || (self.at(-1) == "," && is_first_argument_of(&["selectattr", "rejectattr"], -2));
        if is_salt_function || names_filter_or_test {
            WordKind::Builtin
        } else if is_import(self.keyword) || matches!(self.keyword, "include" | "extends") {
            WordKind::TemplateName
        } else {
            WordKind::Text
        }
    }
}
