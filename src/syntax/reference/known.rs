//! The templates that have been parsed. A model says `${_param:single_address}` hundreds of times,
//! and one copy of it stays in the processor's cache while the views are resolved.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::Template;

/// So that threads seldom meet at a lock.
const SHARDS: usize = 32;

/// By a hash of the text. It is no part of the syntax that holds it: all are equal, and a clone is
/// empty, since the clone of a syntax may be given other marks.
#[derive(Debug, Default)]
pub struct KnownTemplates([Mutex<HashMap<u64, Arc<Template>>>; SHARDS]);

impl KnownTemplates {
    pub(super) fn get_or_parse(&self, text: &str, parse: impl Fn() -> Template) -> Arc<Template> {
        let hash = FixedState::default().hash_one(text);
        let mut shard =
            self.0[hash as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        let known = shard.entry(hash).or_insert_with(|| Arc::new(parse()));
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
