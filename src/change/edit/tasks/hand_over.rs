//! Gives the comments of a key that has gone to the key where its value lives on.

use std::collections::BTreeMap;
use std::ops::Range;

use super::open_up::open_up;
use super::{Progress, TaskEdits};
use crate::change::Address;
use crate::change::edit::Refusal;
use crate::change::edit::text::comments::{self, CutComment};
use crate::change::edit::text::{SourceText, ValuePlace};

pub struct StrayComments {
    pub heir: Address,
    /// Those that belonged to a key.
    owned: Vec<CutComment>,
    /// Those that stood inside it, and belonged to none.
    ownerless: Vec<CutComment>,
}

impl StrayComments {
    /// `None` if there are no comments.
    pub fn new(
        text: &SourceText<'_>,
        heir: Address,
        owned: &[Range<usize>],
        ownerless: &[Range<usize>],
    ) -> Option<StrayComments> {
        if owned.is_empty() && ownerless.is_empty() {
            return None;
        }
        let ownerless = comments::cut_ownerless(text, ownerless);
        Some(StrayComments { heir, owned: comments::cut(text, owned), ownerless })
    }

    /// Joins those that go to one key, in the order of the file.
    pub fn by_heir(all: Vec<StrayComments>) -> Vec<StrayComments> {
        let mut joined: BTreeMap<_, StrayComments> = BTreeMap::new();
        for mut stray in all {
            let heir = (stray.heir.document, stray.heir.key.clone());
            if let Some(earlier) = joined.remove(&heir) {
                stray.owned.extend(earlier.owned);
                stray.ownerless.extend(earlier.ownerless);
            }
            joined.insert(heir, stray);
        }

        let mut joined: Vec<StrayComments> = joined.into_values().collect();
        for stray in &mut joined {
            for lines in [&mut stray.owned, &mut stray.ownerless] {
                lines.sort_by_key(CutComment::original);
                // An anchor and its alias give the same comments twice.
                lines.dedup_by(|a, b| a.original() == b.original() && a.as_str() == b.as_str());
            }
        }
        joined
    }

    /// If the heir is not there, its nearest parent stands in.
    pub fn hand_over(&self, text: &SourceText<'_>) -> Progress {
        let heir = self.heir.first_levels(text.existing_levels(&self.heir));
        let place = ValuePlace::find(text, &heir);
        let Some((place, member)) = place.and_then(|place| Some((place.clone(), place.holder()?)))
        else {
            return Err(Refusal::MissingKey(self.heir.key.clone()).into());
        };
        if member.is_in_flow() && !text.starts_line(member.start) {
            return Err(open_up(text, &place));
        }
        let lines = [self.ownerless.as_slice(), &self.owned].concat();
        Ok(comments::put_above(text, &member, &lines)
            .map_or_else(TaskEdits::default, TaskEdits::from))
    }
}
