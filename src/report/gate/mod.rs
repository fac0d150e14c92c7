//! The one place where secrets are hidden, on the way from a result into a report.
//!
//! Only a `Gate` can make a `Cleared`, and the structs of the reports hold their messages, values
//! and source lines in that type. Text is hidden first, and only then shortened or escaped.

mod cleared;

use std::ops::Range;
use std::sync::OnceLock;

pub use cleared::Cleared;
use rayon::prelude::*;

use super::OutputOptions;
use crate::analysis::effects::Effect;
use crate::analysis::quotation;
use crate::analysis::secret::Secrets;
use crate::app::SecretSources;
use crate::base::data::{Name, Scalar, Value};
use crate::base::error::Error;
use crate::base::key::{Key, Segment};
use crate::base::span::Span;
use crate::base::wording;
use crate::change::Warning;
use crate::lint::diagnostic::Help;
use crate::syntax::yaml::emit::YAML;
use crate::syntax::yaml::{self, Flavor};

const HIDDEN: &str = "<hidden>";

pub struct Gate<'a> {
    /// `None` if the user wants to see secrets.
    sources: Option<SecretSources<'a>>,
    /// They are collected when the first text comes, so a report with nothing to say costs nothing.
    secrets: OnceLock<Secrets>,
}

/// Some of a source line, and the part of that which a report points at.
pub struct MarkedText {
    pub text: String,
    pub marked: Span,
}

impl Cleared<MarkedText> {
    pub fn into_text(self) -> Cleared<String> {
        Cleared::new(self.text.clone())
    }
}

impl<'a> Gate<'a> {
    pub fn new(sources: SecretSources<'a>, options: OutputOptions) -> Gate<'a> {
        Gate { sources: (!options.show_secrets).then_some(sources), secrets: OnceLock::new() }
    }

    /// An error comes with no model, but may have the text of a rule file.
    pub fn of_error(error: &'a Error, options: OutputOptions) -> Gate<'a> {
        let Error::Invalid { text, .. } = error else {
            return Gate { sources: None, secrets: OnceLock::new() };
        };
        Gate::new(SecretSources { mistaken_text: Some(text), ..SecretSources::default() }, options)
    }

    /// Maps the items on all threads, in their order. Use it for any parallel work that passes the gate.
    pub fn map_in_parallel<Item: Send, Mapped: Send>(
        &self,
        items: Vec<Item>,
        map: impl Fn(Item) -> Mapped + Send + Sync,
    ) -> Vec<Mapped> {
        // The secrets are collected first. Inside a task, the thread that collects them could take up
        // another task that waits for them, and never finish.
        if !items.is_empty() {
            self.secrets();
        }
        items.into_par_iter().map(map).collect()
    }

    fn secrets(&self) -> Option<&Secrets> {
        let sources = self.sources.as_ref()?;
        Some(self.secrets.get_or_init(|| sources.collect()))
    }

    /// For reclint's own words, with the values that they quote.
    pub fn message(&self, message: &str) -> Cleared<String> {
        Cleared::new(self.hide_in_message(message))
    }

    /// For texts that a user wrote, such as the notices of rules.
    pub fn prose(&self, texts: impl IntoIterator<Item = String>) -> Cleared<Vec<String>> {
        Cleared::new(texts.into_iter().map(|text| self.hide_in_prose(&text)).collect())
    }

    pub fn warnings(&self, warnings: Vec<Warning>) -> Cleared<Vec<Warning>> {
        let mut cleared = Vec::new();
        for Warning { message, nodes } in warnings {
            cleared.push(Warning { message: self.hide_in_message(&message), nodes });
        }
        Cleared::new(cleared)
    }

    pub fn help(&self, help: &Help) -> Cleared<Help> {
        Cleared::new(match help {
            Help::DidYouMean(meant) => Help::DidYouMean(self.hide_in_message(meant)),
            Help::Advice(advice) => Help::Advice(self.hide_in_message(advice)),
        })
    }

    pub fn value(&self, key: &Key, value: &Value) -> Cleared<Value> {
        Cleared::new(self.hide_in_value(key, value.clone()))
    }

    /// Effects that differ only in their secrets stay apart.
    pub fn effects(&self, effects: &[Effect]) -> Cleared<Vec<Effect>> {
        let mut cleared = Vec::new();
        for Effect { key, before, after, nodes, cause } in effects {
            cleared.push(Effect {
                key: self.hide_in_key(key),
                before: before.clone().map(|value| self.hide_in_value(key, value)),
                after: after.clone().map(|value| self.hide_in_value(key, value)),
                nodes: nodes.clone(),
                cause: cause.clone(),
            });
        }
        Cleared::new(cleared)
    }

    /// A line of `text`, which is that of a file itself and no copy. It is cut if it is longer than
    /// `most_bytes`. Inside a secret of several lines, the indentation stays.
    pub fn source_line(&self, text: &str, line: Span, most_bytes: usize) -> Cleared<String> {
        let shown = replaced(text, line.range(), &self.in_source(text, line, line));
        Cleared::new(if shown.len() > most_bytes { wording::brief(&shown) } else { shown })
    }

    /// The `shown` part of a line. A mark that touches a secret covers all that stands for it.
    pub fn excerpt(
        &self,
        text: &str,
        line: Span,
        shown: Span,
        marked: Span,
    ) -> Cleared<MarkedText> {
        let secrets = self.in_source(text, line, shown);
        let Range { mut start, mut end } = marked.range();
        for secret in &secrets {
            if secret.contains(&start) {
                start = secret.start;
                end = end.max(secret.end);
            }
            if secret.start < end && end < secret.end {
                end = secret.end;
            }
        }

        let before = replaced(text, shown.range().start..start, &secrets);
        let inside = replaced(text, start..end, &secrets);
        let after = replaced(text, end..shown.range().end, &secrets);
        let marked = Span::new(before.len(), before.len() + inside.len());
        Cleared::new(MarkedText { text: [before, inside, after].concat(), marked })
    }

    fn in_source(&self, text: &str, line: Span, shown: Span) -> Vec<Range<usize>> {
        self.secrets().map(|secrets| secrets.in_source(text, line, shown)).unwrap_or_default()
    }

    fn hide_in_message(&self, message: &str) -> String {
        let show = |key: &Key, quoted: &str| wording::brief(&self.hide_in_quotation(key, quoted));
        let message = quotation::expand(message, show);
        let Some(secrets) = self.secrets() else { return message };
        replaced(&message, 0..message.len(), &secrets.in_message(&message))
    }

    /// A quoted value is YAML on one line, or else bare text.
    fn hide_in_quotation(&self, key: &Key, quoted: &str) -> String {
        let is_yaml = quoted.starts_with(['[', '{', '"', '\''])
            || ["true", "false", "null"].contains(&quoted);
        if is_yaml && let Ok(node) = yaml::parse_one(quoted, Flavor::Plain) {
            let value = node.to_value();
            if YAML.inline(&value) == quoted {
                return YAML.inline(&self.hide_in_value(key, value));
            }
        }
        self.hide_in_value(key, Value::text(quoted)).python()
    }

    fn hide_in_prose(&self, text: &str) -> String {
        let Some(secrets) = self.secrets() else { return text.to_owned() };
        replaced(text, 0..text.len(), &secrets.in_prose(text))
    }

    fn hide_in_value(&self, key: &Key, mut value: Value) -> Value {
        if let Some(secrets) = self.secrets() {
            secrets.each_in_value(key, &mut value, |text, found| {
                Scalar::Text(replaced(text, 0..text.len(), found).into())
            });
        }
        value
    }

    /// What a key has for a list item is the value of that item's `name`.
    fn hide_in_key(&self, key: &Key) -> Key {
        let mut key = key.clone();
        for segment in key.iter_mut() {
            if let Segment::Named(name) = segment {
                *name = Name::new(&self.hide_in_message(name.as_str()));
            }
        }
        key
    }
}

/// A part of a text, with a placeholder for each of the ascending `secrets` that lie inside it.
fn replaced(text: &str, part: Range<usize>, secrets: &[Range<usize>]) -> String {
    let mut shown = String::new();
    let mut copied_to = part.start;
    for secret in secrets.iter().filter(|own| part.start <= own.start && own.end <= part.end) {
        shown += &text[copied_to..secret.start];
        shown += HIDDEN;
        copied_to = secret.end;
    }
    shown + &text[copied_to..part.end]
}
