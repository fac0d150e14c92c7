//! Which layers set a key, for a proof that asks about many keys in a view of many layers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::analysis::index::SetterIndex;
use crate::base::key::Key;
use crate::resolve::provenance::{self, Definition};
use crate::resolve::{Hierarchy, View};

/// Only beyond both of these is an index worth its making and its lock.
const MOST_LAYERS_ASKED: usize = 1000;
const QUESTIONS_BEFORE_INDEX: usize = 50;

pub struct LiveSetters<'h> {
    hierarchy: &'h Hierarchy,
    questions: AtomicUsize,
    index: OnceLock<Mutex<SetterIndex<'h>>>,
}

impl<'h> LiveSetters<'h> {
    pub fn new(hierarchy: &'h Hierarchy) -> LiveSetters<'h> {
        LiveSetters { hierarchy, questions: AtomicUsize::new(0), index: OnceLock::new() }
    }

    /// Whether a view gets a part of a key's value by a reference, a substitution or a master.
    pub fn is_read_from_elsewhere(&self, view: &View, key: &Key) -> bool {
        if let Some(member) = &view.member {
            return member.is_substituted(view, key);
        }
        self.live(view, key).iter().any(|definition| {
            let mut has_reference = false;
            definition.entry.value.each_template(&mut |_, _| has_reference = true);
            has_reference || self.hierarchy.model[definition.doc].is_derived()
        })
    }

    fn live(&self, view: &View, key: &Key) -> Vec<Definition<'h>> {
        let hierarchy = self.hierarchy;
        if view.layers.len() > MOST_LAYERS_ASKED
            && self.questions.fetch_add(1, Ordering::Relaxed) >= QUESTIONS_BEFORE_INDEX
            && let Some(id) = hierarchy.own_view(view.root)
        {
            let index = self.index.get_or_init(|| Mutex::new(SetterIndex::new(hierarchy)));
            let mut found =
                index.lock().unwrap_or_else(PoisonError::into_inner).definitions(id, key);
            found.retain(|definition| definition.live);
            return found;
        }
        provenance::live(&hierarchy.model, view, key)
    }
}
