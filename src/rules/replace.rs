//! What `replace` means for one string.

use crate::base::data::{Scalar, Value};
use crate::base::key::Pattern;
use crate::syntax::document;
use crate::syntax::yaml::typing;

#[derive(Clone)]
pub struct Replace {
    pub text: String,
    pub with: String,
    pub within: Option<Pattern>,
}

impl Replace {
    /// Inside a template's tags only whole names are replaced, so that renaming `site` spares `site_name`.
    pub fn apply(&self, text: &str, template: bool) -> String {
        let (mut out, mut done) = (String::new(), 0);
        for tag in if template { document::scan_tags(text) } else { Vec::new() } {
            out += &self.swap(&text[done..tag.span.start as usize], false);
            out += &self.swap(tag.span.of(text), true);
            done = tag.span.end as usize;
        }
        out + &self.swap(&text[done..], false)
    }

    /// A number is replaced only whole, so that `80` leaves `8080` alone.
    pub fn number(&self, old: &Scalar) -> Option<Value> {
        let is_it =
            matches!(old, Scalar::Int(_) | Scalar::Float(_)) && old.to_string() == self.text;
        let exact =
            || typing::plain(&self.with).ok().flatten().filter(|new| new.to_string() == self.with);
        is_it
            .then(|| exact().map_or_else(|| Value::text(&self.with), Value::Scalar))
            .filter(|_| self.text != self.with)
    }

    fn swap(&self, text: &str, whole_names: bool) -> String {
        let in_name = |c: char| c.is_alphanumeric() || c == '_';
        let (mut out, mut done) = (String::new(), 0);
        for (at, found) in text.match_indices(&self.text) {
            // With `a` going to `a.b`, a second run must leave `a.b` alone.
            let arrived = self.with.match_indices(&self.text).any(|(inner, _)| {
                at.checked_sub(inner)
                    .and_then(|start| text.get(start..))
                    .is_some_and(|rest| rest.starts_with(&self.with))
            });
            let joined = (found.starts_with(char::is_alphanumeric)
                && text[..at].ends_with(in_name))
                || (found.ends_with(char::is_alphanumeric)
                    && text[at + found.len()..].starts_with(in_name));
            if !(arrived || (whole_names && joined)) {
                out.extend([&text[done..at], &self.with]);
                done = at + found.len();
            }
        }
        out + &text[done..]
    }
}
