//! The sections of a class or a node, and the mistakes in them that stop reclass from loading it.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::{Document, Flaw, absolute_name, kapitan};
use crate::base::data::Name;
use crate::base::dialect::Dialect;
use crate::base::fault::{BadStructure, Cause, CrashReason, Limit};
use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::syntax::reference::{Malformed, Prefix, Syntax, Template};
use crate::syntax::yaml::{Entry, Kind, Node, emit};

pub const SECTIONS: [&str; 5] = ["classes", "applications", "parameters", "exports", "environment"];

#[derive(Clone, Debug)]
pub struct Include {
    /// Absolute, with any references unexpanded.
    pub name: Name,
    pub span: Span,
    pub computed: Option<Arc<Template>>,
    /// Where the file lists the same name earlier.
    pub repeats: Option<Span>,
}

impl Include {
    pub fn new(written: &str, within: Name, span: Span, syntax: &Syntax) -> Include {
        // Kapitan matches a wildcard as it is written.
        let name = if kapitan::is_wildcard(written, syntax) {
            Name::new(written)
        } else {
            absolute_name(written, within)
        };
        let computed =
            syntax.is_template(written).then(|| Arc::new(syntax.template(name.as_str())));
        Include { name, span, computed, repeats: None }
    }
}

/// A name in `classes` or `applications`.
struct WrittenName<'a> {
    text: Cow<'a, str>,
    span: Span,
}

/// Reads the sections of one document, and gathers their flaws.
struct SectionReader<'a> {
    root: &'a Node,
    dialect: &'a Dialect,
    flaws: Vec<Flaw>,
    /// Those in `parameters` and `exports`.
    templates: Vec<(Span, Arc<Template>)>,
}

/// Whether reclass looks for prefixes in the keys at some level, and so merges them.
#[derive(Clone, Copy, PartialEq)]
enum KeyHandling {
    Merged,
    Copied,
}

/// Fills an empty document with the sections of `root`.
pub fn read(empty: Document, root: Node, syntax: &Syntax) -> Document {
    let mut reader = SectionReader {
        root: &root,
        dialect: syntax.dialect,
        flaws: Vec::new(),
        templates: Vec::new(),
    };
    reader.check_root();
    let includes = reader.includes(empty.anchor, syntax);
    let applications = reader.names("applications");
    let applications = applications.iter().map(|name| Name::new(&name.text)).collect();
    let data = reader.map_section("parameters");
    let exports = if syntax.dialect.has_queries { reader.map_section("exports") } else { None };
    if !syntax.dialect.allows_duplicate_keys && !syntax.passes_through_pyyaml {
        reader.check_repeated_keys(data.as_ref());
    }
    let SectionReader { flaws, templates, .. } = reader;
    let base = Key(vec![Segment::name("parameters")]);
    let environment = root.field("environment").map(|entry| &entry.value);
    let holds_query =
        templates.iter().any(|(_, own)| own.is_query()) || environment.is_some_and(has_query);
    let root = Some(root);
    Document {
        root,
        base,
        data,
        exports,
        includes,
        applications,
        holds_query,
        templates,
        flaws,
        ..empty
    }
}

fn has_query(node: &Node) -> bool {
    let mut found = false;
    node.each_template(&mut |_, template| found |= template.is_query());
    found
}

impl<'a> SectionReader<'a> {
    fn flaw(&mut self, span: Span, cause: Cause) {
        self.flaws.push(Flaw { span, cause });
    }

    fn check_root(&mut self) {
        if self.root.map().is_none() && !self.is_left_out(self.root) {
            let start = Span { start: self.root.span.start, end: self.root.span.start };
            self.flaw(start, Cause::Structure(BadStructure::FileNotAMap));
        }
    }

    /// Whether a value stands for no section at all.
    fn is_left_out(&self, node: &Node) -> bool {
        node.is_null() && (self.dialect.has_loose_sections || node.span.range().is_empty())
    }

    /// Only the sections that the engine reads count.
    fn check_repeated_keys(&mut self, data: Option<&Node>) {
        let is_read = |entry: &&Entry| {
            ["classes", "applications", "parameters"].contains(&entry.key.as_str())
        };
        self.check_keys_differ(self.root.written().iter().filter(is_read));
        let Some(data) = data else { return };
        data.each_written(&mut |node| {
            if node.map().is_some_and(|map| map.is_irregular()) {
                self.check_keys_differ(node.written());
            }
            if node.map().is_some_and(|map| map.is_layered()) {
                self.check_constants_stay(node.entries());
            }
        });
    }

    /// `=key` and then `key` in one map are refused with the file, even if a later layer drops both.
    fn check_constants_stay(&mut self, entries: &[Entry]) {
        let mut constants = HashSet::default();
        for entry in entries {
            if constants.contains(&entry.name) {
                self.flaw(entry.key_span, Cause::DuplicateKey(entry.name));
            } else if entry.prefix == Prefix::Constant {
                constants.insert(entry.name);
            }
        }
    }

    fn check_keys_differ<'e>(&mut self, entries: impl IntoIterator<Item = &'e Entry>) {
        let mut seen = HashSet::default();
        for entry in entries {
            if !seen.insert(entry.key) {
                self.flaw(entry.key_span, Cause::DuplicateKey(entry.key));
            }
        }
    }

    /// `within` is the anchor of the document.
    fn includes(&mut self, within: Name, syntax: &Syntax) -> Vec<Include> {
        let names = self.names("classes");
        let mut includes = Vec::with_capacity(names.len());
        let mut first_spans: HashMap<Name, Span> = HashMap::with_capacity(names.len());
        for WrittenName { text, span } in names {
            let mut include = Include::new(&text, within, span, syntax);
            if let Some(cause) = check_include(&include, &text, self.dialect) {
                self.flaw(span, cause);
                continue;
            }
            include.repeats = first_spans.get(&include.name).copied();
            first_spans.entry(include.name).or_insert(span);
            includes.push(include);
        }
        includes
    }

    /// What iterating over a section gives in Python: a map's keys, and a string's letters.
    fn names(&mut self, section: &'static str) -> Vec<WrittenName<'a>> {
        let mut names = Vec::new();
        let Some(entry) = self.root.field(section) else { return names };
        let node = &entry.value;
        match (&node.kind, node.as_str()) {
            _ if self.is_left_out(node) => {}
            (Kind::Map(_), _) if self.dialect.has_loose_sections => {
                for entry in node.entries() {
                    names.push(WrittenName {
                        text: entry.key.as_str().into(),
                        span: entry.key_span,
                    });
                }
            }
            (Kind::List(items), _) => {
                names.reserve(items.len());
                for item in node.items() {
                    let Some(text) = self.name_of(item) else {
                        let mistake = BadStructure::ItemNotAName { section };
                        self.flaw(item.span, Cause::Structure(mistake));
                        continue;
                    };
                    names.push(WrittenName { text, span: item.span });
                }
            }
            (_, Some(text))
                if self.dialect.has_loose_sections
                    && (section == "applications" || text.len() <= 1) =>
            {
                for (start, letter) in text.char_indices() {
                    let text = text[start..start + letter.len_utf8()].into();
                    names.push(WrittenName { text, span: node.span });
                }
            }
            _ => {
                self.flaw(node.span, Cause::Structure(BadStructure::SectionNotAList(section)));
            }
        }
        names
    }

    fn name_of(&self, item: &'a Node) -> Option<Cow<'a, str>> {
        match item.as_str() {
            Some(text) => Some(text.into()),
            None if self.dialect.has_loose_sections || item.is_collection() => None,
            None => Some(emit::YAML.inline(&item.to_value()).into()),
        }
    }

    fn map_section(&mut self, section: &'static str) -> Option<Node> {
        let entry = self.root.field(section).filter(|entry| !self.is_left_out(&entry.value))?;
        if entry.value.map().is_none() {
            self.flaw(entry.key_span, Cause::Structure(BadStructure::SectionNotAMap(section)));
            return None;
        }
        self.check_values(&entry.value, KeyHandling::Merged);
        Some(entry.value.clone())
    }

    fn check_values(&mut self, node: &Node, keys: KeyHandling) {
        if node.inert {
            return;
        }
        if let Kind::Template(template) = &node.kind {
            self.templates.push((node.span, template.clone()));
            if let Err(malformed) = template.pieces {
                self.flaw(node.span, cause_of(malformed));
            }
        }
        for item in node.items() {
            self.check_values(item, KeyHandling::Copied);
        }
        for entry in node.entries() {
            if keys == KeyHandling::Merged
                && entry.name.as_str().is_empty()
                && self.dialect.crashes_on_empty_key
            {
                self.flaw(entry.key_span, Cause::Crash(CrashReason::EmptyKey));
            }
            let inner = if entry.prefix == Prefix::None { keys } else { KeyHandling::Copied };
            self.check_values(&entry.value, inner);
        }
    }
}

/// What is wrong with an include whose name is `written`.
fn check_include(include: &Include, written: &str, dialect: &Dialect) -> Option<Cause> {
    if let Some(template) = &include.computed
        && let Err(malformed) = template.pieces
    {
        return Some(cause_of(malformed));
    }
    if !dialect.checks_class_names {
        return None;
    }
    if written.is_empty() {
        return Some(Cause::Crash(CrashReason::EmptyClassName));
    }
    if memchr::memchr2(b' ', b'/', written.as_bytes()).is_some() {
        return Some(Cause::Structure(BadStructure::BadClassName(written.to_owned())));
    }
    None
}

pub fn cause_of(malformed: Malformed) -> Cause {
    match malformed {
        Malformed::Unclosed => Cause::Structure(BadStructure::UnclosedReference),
        Malformed::Empty => Cause::Structure(BadStructure::EmptyReference),
        Malformed::BadQuery => Cause::Structure(BadStructure::BadQuery),
        Malformed::QueryInText => Cause::Crash(CrashReason::QueryInText),
        Malformed::TooDeep => Cause::Limit(Limit::ReferenceNesting),
    }
}
