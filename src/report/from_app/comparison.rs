//! The input of the reports of `diff`.

use super::OutputOptions;
use crate::app::{ComparedViews, RevisionDiff};
use crate::report::comparison::Compared;
use crate::report::notices;

pub fn compared(diff: RevisionDiff, options: OutputOptions) -> Compared {
    let noun = match diff.views {
        ComparedViews::Nodes => "node",
        ComparedViews::Classes => "class",
        ComparedViews::Documents => "document",
        ComparedViews::NodesAndDocuments => "view",
    };
    let caveats = diff.unread.iter().map(notices::unread_submodule).collect();
    Compared::new(diff.comparison, noun, caveats, options.show_secrets)
}
