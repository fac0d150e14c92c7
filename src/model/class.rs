//! The sections of a class or a node, and the mistakes in them that stop reclass from loading it.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Document, Flaw};
use crate::base::data::Name;
use crate::base::fault::Cause;
use crate::base::key::Key;
use crate::base::limits;
use crate::base::span::Span;
use crate::syntax::reference::{Malformed, Prefix, Syntax, Template};
use crate::syntax::yaml::{Kind, Node};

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
        let name = absolute_name(written, within);
        let computed =
            syntax.is_template(written).then(|| Arc::new(syntax.template(name.as_str())));
        Include { name, span, computed, repeats: None }
    }
}

/// Each leading dot drops one part from the name of the including file.
pub fn absolute_name(written: &str, within: Name) -> Name {
    let rest = written.trim_start_matches('.');
    match written.len() - rest.len() {
        0 => Name::new(written),
        dots => match within.as_str().rsplitn(dots + 1, '.').nth(dots) {
            Some(parent) if !parent.is_empty() => Name::new(&format!("{parent}.{rest}")),
            _ => Name::new(rest),
        },
    }
}

/// Whether the open parts of `name` can be filled so that it reads `class`, with or without dots.
pub fn may_be(name: &str, syntax: &Syntax, class: &str, dots: bool) -> bool {
    let holes = [(&*syntax.open, &*syntax.close), ("<<", ">>"), ("{{", "}}")];
    let first = holes.iter().filter_map(|(open, _)| name.find(open)).min();
    let last = holes.iter().filter_map(|(_, close)| Some(name.rfind(close)? + close.len())).max();
    let Some((first, last)) = first.zip(last).filter(|(first, last)| first < last) else {
        return name == class;
    };
    let middle =
        class.strip_prefix(&name[..first]).and_then(|rest| rest.strip_suffix(&name[last..]));
    middle.is_some_and(|middle| {
        dots || middle.matches('.').count() <= name[first..last].matches('.').count()
    })
}

/// Fills an empty document with the sections of `root`.
pub fn read(mut parsed: Document, root: Node, syntax: &Syntax) -> Document {
    let name = parsed.name;
    let flaws = &mut Vec::new();
    if root.map().is_none() && !root.is_null() {
        let start = Span { start: root.span.start, end: root.span.start };
        flaws.push((
            start,
            Cause::Structure(
                "the file must be a map with sections such as `classes` and `parameters`"
                    .to_owned(),
            ),
        ));
    }
    let mut first_spans: HashMap<Name, Span> = HashMap::default();
    for (written, span) in names(&root, "classes", flaws) {
        let mut include = Include::new(written, name, span, syntax);
        let malformed =
            include.computed.as_ref().and_then(|template| template.pieces.as_ref().err());
        if let Some(&malformed) = malformed {
            flaws.push((span, explain(malformed)));
        } else if written.is_empty() {
            flaws.push((span, Cause::Crash("a class name is empty".to_owned())));
        } else if written.contains([' ', '/']) {
            flaws.push((span, Cause::Structure(format!("the class name `{written}` has a space or a slash; separate its parts with dots"))));
        } else {
            include.repeats = first_spans.get(&include.name).copied();
            first_spans.entry(include.name).or_insert(span);
            parsed.includes.push(include);
        }
    }
    parsed.applications =
        names(&root, "applications", flaws).into_iter().map(|(name, _)| Name::new(name)).collect();
    let [data, exports] = ["parameters", "exports"].map(|section| {
        let entry = root.field(section).filter(|entry| !entry.value.is_null())?;
        if entry.value.map().is_none() {
            flaws.push((entry.key_span, Cause::Structure(format!("`{section}` must be a map"))));
            return None;
        }
        check_values(&entry.value, true, flaws);
        Some(entry.value.clone())
    });
    parsed.flaws = flaws.drain(..).map(|(span, cause)| Flaw { span, cause }).collect();
    Document { root: Some(root), base: Key::parse("parameters"), data, exports, ..parsed }
}

/// What iterating over a section gives in Python: a map's keys, and a string's letters.
fn names<'a>(
    root: &'a Node,
    section: &str,
    flaws: &mut Vec<(Span, Cause)>,
) -> Vec<(&'a str, Span)> {
    let Some(entry) = root.field(section).filter(|entry| !entry.value.is_null()) else {
        return Vec::new();
    };
    let node = &entry.value;
    let not_a_list =
        || Cause::Structure(format!("`{section}` must be a list: put `- ` before each name"));
    match (&node.kind, node.as_str()) {
        (Kind::Map(map), _) => {
            map.entries.iter().map(|entry| (entry.key.as_str(), entry.key_span)).collect()
        }
        (Kind::List(items), _) => {
            let named = |item: &'a Node| {
                if item.as_str().is_none() {
                    flaws.push((
                        item.span,
                        Cause::Structure(format!("an item of `{section}` must be a name")),
                    ));
                }
                Some((item.as_str()?, item.span))
            };
            items.iter().filter_map(named).collect()
        }
        (_, Some(text)) if section == "applications" || text.len() <= 1 => text
            .char_indices()
            .map(|(at, letter)| (&text[at..at + letter.len_utf8()], node.span))
            .collect(),
        _ => {
            flaws.push((node.span, not_a_list()));
            Vec::new()
        }
    }
}

/// `merged` says that reclass looks for prefixes in the keys at this level.
fn check_values(node: &Node, merged: bool, flaws: &mut Vec<(Span, Cause)>) {
    match &node.kind {
        _ if node.inert => {}
        Kind::Template(template) => flaws.extend(
            template.pieces.as_ref().err().map(|&malformed| (node.span, explain(malformed))),
        ),
        Kind::List(items) => items.iter().for_each(|item| check_values(item, false, flaws)),
        _ => {
            for entry in node.entries() {
                if merged && entry.name.as_str().is_empty() {
                    flaws.push((
                        entry.key_span,
                        Cause::Crash("reclass cannot merge a key that is empty".to_owned()),
                    ));
                }
                check_values(&entry.value, merged && entry.prefix == Prefix::None, flaws);
            }
        }
    }
}

fn explain(malformed: Malformed) -> Cause {
    match malformed {
        Malformed::Unclosed => Cause::Structure(
            "a reference is not closed; write `\\${` for a literal `${`".to_owned(),
        ),
        Malformed::Empty => Cause::Structure("a reference is empty".to_owned()),
        Malformed::BadQuery => Cause::Structure(
            "this is not an inventory query; write `\\$[` for a literal `$[`".to_owned(),
        ),
        Malformed::QueryInText => {
            Cause::Crash("an inventory query must be the whole value".to_owned())
        }
        Malformed::TooDeep => Cause::Limit(format!(
            "references are nested past the limit of {} levels",
            limits::NESTING
        )),
    }
}
