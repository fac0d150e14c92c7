//! Finds the secrets that one file spells out, and the keys that they read.

use std::borrow::Cow;
use std::ops::Range;

use super::embedded;
use super::judgement::{Judgement, judge, text_of};
use super::keys::{KeyContext, LABEL_KEYS, LABELLED_KEY, SecretKeys};
use super::names::{self, Secrecy};
use super::unparsed::{self, Labelling};
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::model::File;
use crate::model::deckhand::DATA;
use crate::syntax::reference::{Piece, Syntax};
use crate::syntax::yaml::{Entry, Kind, Node, Style};

/// What one file or one value holds.
#[derive(Default)]
pub struct FoundSecrets {
    pub secrets: Vec<HeldSecret>,
    /// Where they are written.
    pub spans: Vec<Span>,
    /// What secret keys read.
    pub reads: Vec<SecretRead>,
    /// Only the resolver can tell what some secret key reads.
    pub needs_resolver: bool,
}

pub struct HeldSecret {
    pub key: Key,
    /// The name of the nearest key.
    pub holder: Option<Name>,
    pub text: String,
}

pub struct SecretRead {
    pub key: Key,
    pub secrecy: Secrecy,
}

/// Which keys a search looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchedKeys {
    All,
    /// The others are known from an earlier search.
    Marked,
}

/// Judges texts, and gathers what it finds.
pub struct SecretFinder<'a> {
    syntax: &'a Syntax,
    /// Of the text in hand.
    pub key: Key,
    pub found: FoundSecrets,
}

impl<'a> SecretFinder<'a> {
    pub fn new(syntax: &'a Syntax) -> SecretFinder<'a> {
        SecretFinder { syntax, key: Key::default(), found: FoundSecrets::default() }
    }

    /// Takes the secrets of a text, and returns the parts of it that they are.
    pub fn examine(&mut self, context: KeyContext, text: &str) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        if self.take(context, context.name, text) {
            parts.push(0..text.len());
        }
        for inner in embedded::secret_assignments(text) {
            if self.take(inner.context(), context.name, &text[inner.value.clone()]) {
                parts.push(inner.value);
            }
        }
        parts
    }

    /// Takes the secrets of a text that does not parse.
    pub fn examine_unparsed(&mut self, text: &str, keys: &SecretKeys, labelling: &Labelling) {
        for value in unparsed::values(text, keys, labelling) {
            let start = value.range.start;
            for part in self.examine(value.context, &text[value.range]) {
                self.found.spans.push(Span::new(start + part.start, start + part.end));
            }
        }
    }

    /// Says whether the text as a whole is a secret.
    fn take(&mut self, context: KeyContext, holder: Option<Name>, text: &str) -> bool {
        let judgement = judge(context, text, self.syntax);
        if judgement != Judgement::Harmless && self.syntax.is_template(text) {
            self.take_pieces(context, holder, text);
        }
        if judgement == Judgement::Secret {
            self.hold(holder, text);
        }
        judgement == Judgement::Secret
    }

    fn take_pieces(&mut self, context: KeyContext, holder: Option<Name>, text: &str) {
        let template = self.syntax.shared_template(text);
        // A name that is only a part of a secret, such as that of a host, stays a name.
        let is_password = template.pieces().len() == 1 && context.is_password();
        let secrecy = if is_password { Secrecy::Password } else { Secrecy::KeyLike };
        for piece in template.pieces() {
            match piece {
                // The rest of an address, such as `http://` or `.example.org`, is in many values.
                Piece::Text(own)
                    if own.starts_with(['.', '@', ':', '/']) || own.contains("://") => {}
                Piece::Text(own) => {
                    self.hold(holder, own.trim_matches([' ', '-', '_', '.', ':', '/']))
                }
                Piece::Reference(path) => {
                    self.found.reads.push(SecretRead { key: Key::of(path), secrecy });
                    // A password may look as if it had a reference in it.
                    if let [name] = path[..]
                        && template.pieces().len() > 1
                    {
                        self.hold(
                            holder,
                            &format!("{}{name}{}", self.syntax.open, self.syntax.close),
                        );
                    }
                }
                Piece::Defaulted(reference) => {
                    self.found.reads.push(SecretRead { key: Key::of(&reference.path), secrecy });
                    match &reference.default[..] {
                        [Piece::Text(default)] => self.hold(holder, default),
                        _ => self.found.needs_resolver = true,
                    }
                }
                Piece::Nested(_) | Piece::Query(_) => self.found.needs_resolver = true,
            }
        }
    }

    fn hold(&mut self, holder: Option<Name>, text: &str) {
        self.found.secrets.push(HeldSecret {
            key: self.key.clone(),
            holder,
            text: text.to_owned(),
        });
    }
}

pub fn find(file: &File, keys: &SecretKeys, searched: SearchedKeys) -> FoundSecrets {
    let finder = SecretFinder::new(file.syntax());
    let mut walk = SecretWalk { text: file.text(), keys, searched, finder, anchors: Vec::new() };
    if file.is_broken() {
        walk.finder.examine_unparsed(file.text(), keys, &unparsed::IN_MODEL);
        return walk.finder.found;
    }

    if searched == SearchedKeys::All && keys.has_no_marks() && !may_show_secret(file) {
        return walk.finder.found;
    }
    walk.visit_file(file);
    // An anchor may come before the secret key that has its alias.
    if !walk.anchors.is_empty() {
        walk.searched = SearchedKeys::All;
        walk.visit_file(file);
    }
    if searched == SearchedKeys::All {
        for tag in &file.parsed().tags {
            walk.visit_template_tag(tag.span);
        }
    }
    walk.finder.found
}

/// Without marked keys, a secret needs a telling name or the `@` of a URL. Either may be spelt with
/// an escape.
fn may_show_secret(file: &File) -> bool {
    let text = file.text();
    file.is_standalone()
        || memchr::memchr2(b'@', b'\\', text.as_bytes()).is_some()
        || names::has_stem(text)
}

/// Goes through all that a file has written, the dead copies of duplicate keys too.
struct SecretWalk<'a> {
    text: &'a str,
    keys: &'a SecretKeys,
    searched: SearchedKeys,
    finder: SecretFinder<'a>,
    /// Those of scalars that a secret key has, in order.
    anchors: Vec<&'a str>,
}

impl<'a> SecretWalk<'a> {
    fn visit_file(&mut self, file: &File) {
        for document in file.documents() {
            let Some(root) = &document.root else { continue };
            if document.deckhand.as_ref().is_some_and(|header| header.is_secret)
                && self.searched == SearchedKeys::All
            {
                let sections = document.data.iter().flat_map(Node::written);
                for entry in sections.filter(|entry| entry.name.as_str() == DATA) {
                    self.visit_misread(KeyContext::of_secret_document(), entry);
                    self.visit(KeyContext::of_secret_document(), &entry.value);
                }
            }
            if document.base.is_empty() || root.map().is_none() {
                self.visit(self.keys.root(), root);
                continue;
            }
            // A section that reclass does not know may be a misspelt `parameters`.
            for section in root.written() {
                if section.value.map().is_some() && !names::is_secret(section.name.as_str()) {
                    self.visit(self.keys.root(), &section.value);
                } else {
                    self.visit_member(
                        KeyContext::default(),
                        Segment::Name(section.name),
                        &section.value,
                    );
                }
            }
        }
    }

    fn visit(&mut self, context: KeyContext, node: &Node) {
        match &node.kind {
            Kind::Map(map) => {
                for entry in map.written() {
                    if entry.is_merge_key() {
                        for merged in
                            entry.value.list().unwrap_or(std::slice::from_ref(&entry.value))
                        {
                            self.visit(context, merged);
                        }
                    } else if entry.name.as_str() == LABELLED_KEY {
                        self.visit_member(
                            labelled(context, node),
                            Segment::Name(entry.name),
                            &entry.value,
                        );
                    } else {
                        self.visit_misread(context, entry);
                        self.visit_member(context, Segment::Name(entry.name), &entry.value);
                    }
                }
            }
            Kind::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.visit_member(context, Segment::Index(index), item);
                }
            }
            Kind::Scalar(_) | Kind::Template(_) => self.visit_scalar(context, node),
        }
    }

    fn visit_member(&mut self, parent: KeyContext, segment: Segment, node: &Node) {
        if self.searched == SearchedKeys::All || self.keys.concerns_mark(parent, segment) {
            self.finder.key.push(segment);
            self.visit(self.keys.enter(parent, segment), node);
            self.finder.key.pop();
        }
    }

    /// Without quotes, YAML reads the password `#x` as a comment.
    fn visit_misread(&mut self, parent: KeyContext, entry: &Entry) {
        if !entry.value.is_null() || !(parent.is_declared || names::is_secret(entry.name.as_str()))
        {
            return;
        }
        let after_key = &self.text[entry.key_span.range().end..];
        let rest = after_key.trim_start_matches([':', ' ', '\t']);
        let word = rest.split(char::is_whitespace).next().unwrap_or("");
        let context = self.keys.enter(parent, Segment::Name(entry.name));
        if word.starts_with('#')
            && word.len() > 2
            && self.finder.take(context, Some(entry.name), word)
        {
            self.finder.hold(Some(entry.name), &word[1..]);
            let start = self.text.len() - rest.len();
            self.finder.found.spans.push(Span::new(start, start + word.len()));
        }
    }

    fn visit_scalar(&mut self, mut context: KeyContext, node: &Node) {
        // The key that is read lies in what this reference brings.
        if context.leads_to_mark() && !context.is_marked && node.template().is_some() {
            self.finder.found.needs_resolver = true;
        }
        let source = node.span.of(self.text);
        if context.secrecy != Secrecy::None || !self.anchors.is_empty() {
            context = self.with_anchor(context, source);
        }

        if context.secrecy == Secrecy::None && node.as_str().is_none() {
            return;
        }
        let text = &scalar_text(node, source);
        if context.secrecy == Secrecy::None && !embedded::may_embed_secret(text) {
            return;
        }
        let parts = self.finder.examine(context, text);
        if parts.is_empty() || node.alias {
            return;
        }

        let is_whole = parts[0] == (0..text.len());
        if is_whole {
            self.finder.found.spans.push(node.span);
            self.hold_spelling(context, node, text);
        } else {
            self.examine_source(inside_quotes(node, self.text));
        }
    }

    /// An anchor and its aliases are one value, which is secret if any of them is.
    fn with_anchor(&mut self, context: KeyContext, source: &'a str) -> KeyContext {
        if !source.starts_with(['!', '&', '*']) {
            return context;
        }
        let mut words = source.split_whitespace().skip_while(|word| word.starts_with('!'));
        let anchor = words.next().and_then(|word| word.strip_prefix(['&', '*']));
        let Some(anchor) = anchor else { return context };
        match self.anchors.binary_search(&anchor) {
            Ok(_) => return context.certain(),
            Err(position) if context.is_secret() => self.anchors.insert(position, anchor),
            Err(_) => {}
        }
        context
    }

    /// Escapes, folded lines and a number such as `0123456` are written otherwise than they read.
    fn hold_spelling(&mut self, context: KeyContext, node: &Node, text: &str) {
        let written = inside_quotes(node, self.text).of(self.text);
        if written != text {
            self.finder.hold(context.name, written);
        }
    }

    /// Notes where the source of a string has secrets embedded.
    fn examine_source(&mut self, span: Span) {
        let start = span.range().start;
        for part in self.finder.examine(KeyContext::default(), span.of(self.text)) {
            self.finder.found.spans.push(Span::new(start + part.start, start + part.end));
        }
    }

    /// In `{% set password = … %}`, only a string is a secret. All else is code.
    fn visit_template_tag(&mut self, tag: Span) {
        let source = tag.of(self.text);
        for inner in embedded::secret_assignments(source) {
            let is_string = source[..inner.value.start].ends_with(['"', '\'']);
            if is_string && self.finder.take(inner.context(), None, &source[inner.value.clone()]) {
                let start = tag.range().start;
                let span = Span::new(start + inner.value.start, start + inner.value.end);
                self.finder.found.spans.push(span);
            }
        }
    }
}

/// Empty for a boolean or a null.
fn scalar_text<'n>(node: &'n Node, source: &'n str) -> Cow<'n, str> {
    let text = match (node.as_str(), &node.kind) {
        (Some(text), _) => Cow::Borrowed(text),
        (None, Kind::Scalar(scalar)) => Cow::Owned(text_of(scalar).unwrap_or_default()),
        (None, _) => Cow::default(),
    };
    // A password that starts with `&` or `!` is read as the anchor or the tag of nothing.
    if text.is_empty() && source.starts_with(['&', '!']) && !source.contains(' ') {
        return Cow::Borrowed(source);
    }
    text
}

/// The context of a map for its `value`, which a label beside it may make a secret.
fn labelled(mut context: KeyContext, map: &Node) -> KeyContext {
    for key in LABEL_KEYS {
        if let Some(label) = map.field(key).and_then(|entry| entry.value.as_str()) {
            context = context.labelled(label);
        }
    }
    context
}

/// The source of a scalar without its anchor, its tag and its quotes.
fn inside_quotes(node: &Node, text: &str) -> Span {
    let mut source = node.span.of(text);
    while source.starts_with(['&', '!'])
        && let Some((_, rest)) = source.split_once(char::is_whitespace)
    {
        source = rest.trim_start();
    }
    let end = node.span.range().end;
    let quote = usize::from(matches!(node.style, Style::Single | Style::Double));
    Span::new(end - source.len() + quote, end.saturating_sub(quote))
}
