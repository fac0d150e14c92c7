//! A fix may rewrite any writable file, as long as no node gets anything different. The one
//! exception is a `_param` that a fix claims to be unread: it may go, if nothing else changes with it.

use crate::change::prove::Failure;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::{Needless, RemovalClaim};
use crate::model::is_param;

pub struct UnchangedContract;

impl Contract for UnchangedContract {
    fn check_view(&self, mut pair: ViewPair<'_>) -> Result<(), Mismatch> {
        let mut has_lost_key = false;
        for key in pair.keys.clone() {
            let Some(RemovalClaim { why, key }) = RemovalClaim::from_key(key) else { continue };
            if why == Needless::Unread && is_param(&key) {
                pair.disregard(&key);
            } else if why == Needless::Redundant && pair.is_part_of_nodes() && !key.enters_list() {
                // Such a class may leave a value to one that its nodes include before it.
                pair.admit(&key);
                has_lost_key = true;
            }
        }
        if has_lost_key {
            pair.require_no_new_fault()?;
            pair.require_only_readers_differ()?;
        } else {
            pair.require_same()?;
        }
        Ok(())
    }

    /// A fix promises nothing of the text. The views have shown that its data holds.
    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        pair.admit_all();
        Ok(())
    }

    /// A finding that stays unfixed is simply reported again.
    fn check_coverage(&self) -> Result<(), Failure> {
        Ok(())
    }
}
