//! Gathers the secrets of one or more states of a model, and of what is done to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::judgement::{Judgement, judge, text_of};
use super::keys::{LABELLED_KEY, SecretKeys};
use super::names::Secrecy;
use super::search::{Secrets, TextId};
use super::spellings::{Reach, SpellingList};
use super::written::{self, FoundSecrets, HeldSecret, SearchedKeys, SecretFinder};
use super::{substituted, unparsed};
use crate::analysis::effects::{self, Effect};
use crate::base::data::{Name, Value};
use crate::base::fault::Cause;
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::base::span::Span;
use crate::model::File;
use crate::resolve::{Hierarchy, View};
use crate::syntax::reference::Syntax;

/// A parser's message that has so many characters of a secret quotes that secret.
const SHORTEST_QUOTED_PIECE: usize = 3;

#[derive(Default)]
pub struct SecretCollector {
    pub(super) syntax: Syntax,
    pub(super) files: Vec<Arc<File>>,
    pub(super) keys: SecretKeys,
    pub(super) spellings: SpellingList,
    pub(super) spans: HashMap<TextId, Vec<Span>>,
    /// The names of the keys that spell secrets out.
    pub(super) holders: HashSet<Name>,
    held: Vec<HeldSecret>,
    /// The files with a secret key that only the resolver can follow.
    unfollowed: HashSet<TextId>,
    /// Keys have been marked since the files were last searched.
    has_new_marks: bool,
}

impl SecretCollector {
    /// Searches the files. One that is given twice counts once.
    pub fn of_files(mut files: Vec<Arc<File>>) -> SecretCollector {
        let mut seen = HashSet::default();
        files.retain(|file| seen.insert(Arc::as_ptr(file)));
        let syntax = files.first().map(|file| file.syntax().clone()).unwrap_or_default();
        let mut collector = SecretCollector { syntax, files, ..SecretCollector::default() };
        collector.search(SearchedKeys::All);
        collector.follow_marks();
        collector
    }

    /// For a rule file or settings with a mistake in them.
    pub fn of_rule_text(text: &str) -> SecretCollector {
        let mut collector = SecretCollector::default();
        let mut finder = SecretFinder::new(&collector.syntax);
        finder.examine_unparsed(text, &collector.keys, &unparsed::IN_RULE);
        let found = finder.found;
        collector.record(Some(TextId::of(text)), found);
        collector
    }

    /// The secrets that have been found so far, with their keys.
    pub fn held(&self) -> impl Iterator<Item = (&Key, &str)> {
        self.held.iter().map(|secret| (&secret.key, secret.text.as_str()))
    }

    /// Whether a key is the `value` of an item whose name makes it a secret.
    pub fn is_labelled(&self, key: &Key) -> bool {
        key.last() == Some(&Segment::name(LABELLED_KEY))
            && self.held.iter().any(|secret| secret.key == *key)
    }

    /// A value that moves is as secret under one of its keys as under the other.
    pub fn add_move(&mut self, from: &Key, to: &Key) {
        for (one, other) in [(from, to), (to, from)] {
            let context = self.keys.context(one);
            if context.is_secret() {
                self.has_new_marks |= self.keys.mark(other, context.secrecy);
            }
        }
    }

    /// Whether `follow_marks` has anything to do.
    pub fn has_new_marks(&self) -> bool {
        self.has_new_marks
    }

    /// Finds the values of the keys that references and moves have made secret.
    pub fn follow_marks(&mut self) {
        for _ in 0..limits::REFERENCE_DEPTH {
            if !std::mem::take(&mut self.has_new_marks) {
                break;
            }
            self.search(SearchedKeys::Marked);
        }
    }

    /// Takes what is secret in a value of this key.
    pub fn add_value(&mut self, key: &Key, value: &Value) {
        let mut finder = SecretFinder::new(&self.syntax);
        self.keys.each_scalar(
            self.keys.context(key),
            &mut value.clone(),
            &mut |context, scalar| {
                if let Some(text) = text_of(scalar) {
                    finder.examine(context, &text);
                }
            },
        );
        let found = finder.found;
        self.record(None, found);
    }

    /// Takes a text that is secret whatever its key.
    pub fn add_secret(&mut self, text: &str) {
        self.spellings.add_secret(text);
    }

    /// Takes a small part of a secret, which elsewhere may well be an ordinary text.
    pub fn add_fragment(&mut self, text: &str) {
        self.spellings.add(text, Reach::Held);
    }

    /// Marks the keys that substitutions give a secret. What is written there is only a placeholder,
    /// so the files are not searched again.
    pub fn add_substituted(&mut self, hierarchy: &Hierarchy) {
        let found = substituted::find(hierarchy);
        for key in &found.keys {
            self.keys.mark(key, Secrecy::Password);
        }
        for text in &found.texts {
            self.spellings.add_secret(text);
        }
        self.spellings.placeholders.extend(found.placeholders);
    }

    /// Resolves the views in which a secret key reads through a query or a computed path.
    pub fn add_resolved(&mut self, hierarchy: &Hierarchy) {
        if self.unfollowed.is_empty() {
            return;
        }
        let model = &hierarchy.model;
        let files = model.ids(|file| self.unfollowed.contains(&TextId::of(file.text())));
        let ids = hierarchy.touched_by(files.into_iter().flat_map(|file| model.documents(file)));
        let mut views: Vec<&View> = ids.into_iter().map(|id| &hierarchy[id]).collect();
        views.retain(|view| effects::is_consumer(hierarchy, view) || hierarchy.is_top(view));

        let secrets_of = |view: &&View| self.secret_texts(hierarchy.resolve(view).parameters);
        let secrets: BTreeSet<String> = views.par_iter().flat_map_iter(secrets_of).collect();
        for secret in secrets {
            self.add_secret(&secret);
        }
    }

    fn secret_texts(&self, mut parameters: Value) -> Vec<String> {
        let mut texts = Vec::new();
        self.keys.each_scalar(self.keys.root(), &mut parameters, &mut |context, scalar| {
            if context.is_secret()
                && let Some(text) = text_of(scalar)
                && judge(context, &text, &self.syntax) == Judgement::Secret
            {
                texts.push(text);
            }
        });
        texts
    }

    /// Takes the secrets that views get differently. A value that goes from one key and comes to
    /// another may be a secret that has been given a harmless name.
    pub fn add_effects(&mut self, effects: &[Effect]) {
        let mut gone = HashSet::default();
        let mut come = HashSet::default();
        for Effect { key, before, after, .. } in effects {
            for value in before.iter().chain(after) {
                self.add_value(key, value);
            }
            match (before, after) {
                (Some(value), None) => gone.extend(self.named_scalars(key, value)),
                (None, Some(value)) => come.extend(self.named_scalars(key, value)),
                _ => {}
            }
        }

        for (one, other) in [(&gone, &come), (&come, &gone)] {
            let secrets = one.difference(other).filter(|scalar| scalar.is_secret);
            let secrets: HashSet<&String> = secrets.map(|scalar| &scalar.text).collect();
            let renamed = other.difference(one).filter(|scalar| secrets.contains(&scalar.text));
            self.holders.extend(renamed.map(|scalar| scalar.name));
        }
    }

    /// Without those under descriptive names.
    fn named_scalars(&self, key: &Key, value: &Value) -> Vec<NamedScalar> {
        let mut scalars = Vec::new();
        self.keys.each_scalar(
            self.keys.context(key),
            &mut value.clone(),
            &mut |context, scalar| {
                if let Some(name) = context.name
                    && let Some(text) = text_of(scalar)
                    && !context.is_descriptive()
                {
                    scalars.push(NamedScalar { name, text, is_secret: context.is_secret() });
                }
            },
        );
        scalars
    }

    pub fn finish(self) -> Secrets {
        Secrets::new(self)
    }

    fn search(&mut self, searched: SearchedKeys) {
        let find = |file: &Arc<File>| written::find(file, &self.keys, searched);
        let all: Vec<FoundSecrets> = self.files.par_iter().with_min_len(16).map(find).collect();
        for (position, found) in all.into_iter().enumerate() {
            let file = &self.files[position];
            for quoted in quoted_by_parser(file, &found.spans) {
                self.spellings.add(quoted, Reach::Quoted);
            }
            self.record(Some(TextId::of(file.text())), found);
        }
    }

    fn record(&mut self, text: Option<TextId>, found: FoundSecrets) {
        let FoundSecrets { secrets, spans, reads, needs_resolver } = found;
        for secret in secrets {
            self.spellings.add_secret(&secret.text);
            self.holders.extend(secret.holder);
            self.held.push(secret);
        }
        for read in reads {
            self.has_new_marks |= self.keys.mark(&read.key, read.secrecy);
        }

        let Some(text) = text else { return };
        if !spans.is_empty() {
            self.spans.entry(text).or_default().extend(spans);
        }
        if needs_resolver {
            self.unfollowed.insert(text);
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct NamedScalar {
    name: Name,
    text: String,
    is_secret: bool,
}

/// What the parser's message has in backticks of a secret at which it stopped. That may be just a
/// part, or be spelt in another way, as a tag is.
fn quoted_by_parser<'f>(file: &'f File, secrets: &[Span]) -> Vec<&'f str> {
    let Some(flaw) = file.parse_error() else { return Vec::new() };
    let Cause::Syntax(message) = &flaw.cause else { return Vec::new() };
    let line = file.line_at(flaw.span.range().start);
    let end = line.end.max(flaw.span.end);
    let near = secrets.iter().filter(|secret| secret.start < end && line.start < secret.end);
    let secret: String = near.map(|secret| secret.of(file.text())).collect();

    let mut quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    quoted.retain(|part| {
        let letters: Vec<char> = part.chars().collect();
        let mut pieces = letters.windows(SHORTEST_QUOTED_PIECE.min(letters.len()).max(1));
        part.contains(char::is_alphanumeric)
            && pieces.any(|piece| secret.contains(&String::from_iter(piece)))
    });
    quoted
}
