//! How reclass reads the YAML of a class or a node: strings hold references, keys have prefixes,
//! and only the standard tags are known.

use std::sync::Arc;

use super::reference::{KeyParts, Prefix, Syntax, Template};
use super::yaml::Markup;
use super::yaml::typing::Typing;
use crate::base::data::Name;

impl Markup for Syntax {
    fn typing(&self) -> Typing {
        if self.passes_through_pyyaml {
            return Typing { equals_sign_is_text: self.equals_sign_is_text, ..Typing::PYYAML };
        }
        Typing {
            version: self.dialect.yaml,
            equals_sign_is_text: self.equals_sign_is_text,
            refuses_reused_anchors: self.dialect.refuses_reused_anchors,
            quotes_disarm_merge_key: self.dialect.quotes_disarm_merge_key,
        }
    }

    fn read_string(&self, text: &str) -> Option<Arc<Template>> {
        self.is_template(text).then(|| self.shared_template(text))
    }

    fn read_key(&self, key: Name) -> KeyParts {
        self.key_parts(key)
    }

    fn replaces_in_map(&self, prefix: Prefix) -> bool {
        prefix == Prefix::Override && !self.dialect.override_reaches_past_own_map
    }

    fn check_unknown_tag(&self, tag: &str) -> Result<(), String> {
        Err(format!("reclass does not know the tag `{tag}` here"))
    }
}
