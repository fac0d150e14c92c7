//! How reclass reads the YAML of a class or a node: strings hold references, keys have prefixes,
//! and only the standard tags are known.

use super::reference::{KeyParts, Syntax, Template};
use super::yaml::Markup;
use crate::base::data::Name;

impl Markup for Syntax {
    fn read_string(&self, text: &str) -> Option<Template> {
        self.is_template(text).then(|| self.template(text))
    }

    fn read_key(&self, key: Name) -> KeyParts {
        self.key_parts(key)
    }

    fn check_unknown_tag(&self, tag: &str) -> Result<(), String> {
        Err(format!("reclass does not know the tag `{tag}` here"))
    }
}
