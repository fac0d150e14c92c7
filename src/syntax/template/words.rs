//! The names and literals inside a tag.

use crate::base::span::Span;

#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub span: Span,
    pub kind: WordKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// A keyword, a filter, a test, a method, or a field of the engine's own objects.
    Builtin,
    /// A name that is called.
    Function,
    /// The name of a keyword argument.
    Argument,
    /// A variable that the engine supplies, such as `grains`, `loop` or `.Values`.
    Global,
    /// A variable that is read.
    Variable,
    /// A name after a dot.
    Attribute,
    /// A variable that is set, until the end of the scope around the tag.
    Definition,
    /// A variable that is set for the block which the tag opens.
    Local,
    /// A variable of an outer scope that is set, as with Go's `=`.
    Assigned,
    /// The name of a macro, where it is defined.
    Macro,
    /// A parameter of a macro.
    Parameter,
    /// A name that is taken from another template.
    Imported,
    /// A string, with its quotes.
    Text,
    /// A string that names another template.
    TemplateName,
    Number,
    /// The content of a tag that the lexer refuses.
    Unknown,
}

impl WordKind {
    /// Whether the word gives a name its value.
    pub fn binds(self) -> bool {
        use WordKind::{Assigned, Definition, Imported, Local, Macro, Parameter};
        matches!(self, Definition | Local | Assigned | Macro | Parameter | Imported)
    }

    pub fn reads(self) -> bool {
        matches!(self, WordKind::Variable | WordKind::Global | WordKind::Function)
    }

    /// Whether it belongs to the language, or to the code that the template calls.
    pub fn is_code(self) -> bool {
        use WordKind::{Argument, Builtin, Function, Macro};
        matches!(self, Builtin | Function | Argument | Macro)
    }
}

pub(super) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
