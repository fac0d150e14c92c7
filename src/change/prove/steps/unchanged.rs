//! A fix may rewrite any writable file, as long as no view gets anything different.

use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::{Failure, Fallback};

pub struct UnchangedContract;

impl Contract for UnchangedContract {
    fn check_view(&self, pair: ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        pair.require_same()?;
        Ok(Vec::new())
    }

    /// A fix promises nothing of the text. The document's own view has shown that its data holds.
    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        pair.expected = pair.actual.clone();
        Ok(())
    }

    /// A finding that stays unfixed is simply reported again.
    fn check_coverage(&self) -> Result<(), Failure> {
        Ok(())
    }
}
