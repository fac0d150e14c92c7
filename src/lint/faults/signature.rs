//! What makes two faults one thing to fix.

use std::collections::BTreeSet;

use crate::base::data::Name;
use crate::base::fault::{BadStructure, Cause, CrashReason, Fault, Limit, SiteMistake, ValueType};
use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::base::wording;

#[derive(PartialEq, Eq, Hash)]
pub enum FaultSignature {
    /// Each view meets a cycle at a different include.
    ClassCycle(BTreeSet<Name>),
    /// A chain that is too long is too long from each class in it.
    IncludeDepth,
    At {
        place: DocSpan,
        cause: CauseSignature,
    },
}

/// As much of a cause as a finding shows. The rest, such as the earlier layer of a conflict,
/// differs from view to view.
#[derive(PartialEq, Eq, Hash)]
pub enum CauseSignature {
    /// The parser's own words are all that it gives.
    Syntax(String),
    Structure(BadStructure),
    Crash(CrashReason),
    Site(SiteMistake),
    Limit(Limit),
    ClassNotFound(Name),
    /// The path, cut short if it is very long.
    Unresolved(String),
    ReadTooEarly {
        key: Key,
        target: Key,
    },
    ReferenceCycle {
        key: Key,
        target: Key,
    },
    DuplicateKey(Name),
    ContainsItself(Key),
    Conflict {
        key: Key,
        old: ValueType,
        new: ValueType,
    },
    Constant(Key),
    Query {
        key: Key,
        node: Name,
    },
}

impl FaultSignature {
    /// `place` is where the fault is reported.
    pub fn of(fault: &Fault, place: DocSpan) -> FaultSignature {
        let key = || fault.key.clone();
        let cause = match &fault.cause {
            Cause::ClassCycle(names) => {
                return FaultSignature::ClassCycle(names.iter().copied().collect());
            }
            Cause::Limit(Limit::IncludeDepth) => return FaultSignature::IncludeDepth,

            Cause::Syntax(text) => CauseSignature::Syntax(text.clone()),
            Cause::Structure(mistake) => CauseSignature::Structure(mistake.clone()),
            Cause::DuplicateKey(name) => CauseSignature::DuplicateKey(*name),
            Cause::Crash(reason) => CauseSignature::Crash(reason.clone()),
            Cause::Site(mistake) => CauseSignature::Site(mistake.clone()),
            Cause::Limit(limit) => CauseSignature::Limit(*limit),
            Cause::ClassNotFound(class) => CauseSignature::ClassNotFound(*class),
            Cause::Unresolved { path, .. } => {
                CauseSignature::Unresolved(wording::brief(&path.to_string()))
            }
            Cause::ReadTooEarly(target) => {
                CauseSignature::ReadTooEarly { key: key(), target: target.clone() }
            }
            Cause::ReferenceCycle(target) => {
                CauseSignature::ReferenceCycle { key: key(), target: target.clone() }
            }
            Cause::ContainsItself => CauseSignature::ContainsItself(key()),
            Cause::Conflict { old, new, .. } => {
                CauseSignature::Conflict { key: key(), old: *old, new: *new }
            }
            Cause::Constant { .. } => CauseSignature::Constant(key()),
            Cause::Query { node, .. } => CauseSignature::Query { key: key(), node: *node },
        };
        FaultSignature::At { place, cause }
    }
}
