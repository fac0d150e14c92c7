//! The templates that have been parsed. A model says `${_param:single_address}` hundreds of times,
//! and one copy of it stays in the processor's cache while the views are resolved.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::Template;

/// So that threads seldom meet at a lock.
const SHARDS: usize = 32;

/// The templates by a hash of their text.
type Shard = Mutex<HashMap<u64, Arc<Template>>>;

/// This is a cache, so it has no say in whether two syntaxes are equal. A clone is empty, since the
/// clone of a syntax may be given other marks.
#[derive(Debug, Default)]
pub struct KnownTemplates(OnceLock<Box<[Shard; SHARDS]>>);

impl KnownTemplates {
    pub(super) fn get_or_parse(&self, text: &str, parse: impl Fn() -> Template) -> Arc<Template> {
        let hash = FixedState::default().hash_one(text);
        let shard = &self.0.get_or_init(Box::default)[hash as usize % SHARDS];
        let mut templates = shard.lock().unwrap_or_else(PoisonError::into_inner);
        let known = templates.entry(hash).or_insert_with(|| Arc::new(parse()));
        // Two texts may have one hash.
        if known.text == text { known.clone() } else { Arc::new(parse()) }
    }
}

impl Clone for KnownTemplates {
    fn clone(&self) -> KnownTemplates {
        KnownTemplates::default()
    }
}

impl PartialEq for KnownTemplates {
    fn eq(&self, _: &KnownTemplates) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::syntax::reference::Syntax;

    #[test]
    fn a_template_is_shared_only_under_the_marks_that_it_was_parsed_with() {
        let usual = Syntax::default();
        let first = usual.shared_template("${a:b}");
        assert!(Arc::ptr_eq(&first, &usual.shared_template("${a:b}")));

        let dotted = Syntax { delimiter: ".".into(), ..usual.clone() };
        let levels = [first, dotted.shared_template("${a:b}")]
            .map(|template| template.pieces()[0].fixed_path().map(<[_]>::len));
        assert_eq!(levels, [Some(2), Some(1)]);
    }
}
