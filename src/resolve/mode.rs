//! What a resolver is used for. That decides who answers its queries, and what becomes of a
//! reference with no target.

use super::inventory::Inventory;

#[derive(Clone, Copy)]
pub enum Mode<'m> {
    /// Reads single keys while the hierarchy is being built. There are no other nodes to ask yet,
    /// so a query stays open.
    Building,
    /// Resolves one export of a node for another node's query, as reclass does: a missing
    /// reference makes its key null, and a further query is a crash.
    Export,
    /// A missing reference is a fault, and stays open.
    Whole(&'m Inventory),
    /// The view is only a part of a node, so a missing reference just stays open.
    Partial(&'m Inventory),
    /// Goes the way that reclass goes, to find the error that it reports: a missing reference is a
    /// fault, and makes its key null.
    Verdict(&'m Inventory),
}

impl<'m> Mode<'m> {
    pub fn inventory(self) -> Option<&'m Inventory> {
        match self {
            Mode::Building | Mode::Export => None,
            Mode::Whole(inventory) | Mode::Partial(inventory) | Mode::Verdict(inventory) => {
                Some(inventory)
            }
        }
    }

    /// Whether it gives up on a key where reclass does, rather than going on with what is known.
    pub fn gives_up_as_reclass(self) -> bool {
        matches!(self, Mode::Export | Mode::Verdict(_))
    }

    pub fn reports_missing_references(self) -> bool {
        !matches!(self, Mode::Partial(_))
    }
}
