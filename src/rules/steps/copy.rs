//! The step `copy`. It is a `Move` whose old key stays.
//!
//! ```yaml
//! - copy: ntp:server
//!   to: ntp:servers
//!   wrap: list
//! # Before: ntp: {server: pool}
//! # After:  ntp: {server: pool, servers: [pool]}
//! ```

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::move_key::{Move, Wrapper, destination, mapped_values};
use super::value::WrittenValue;
use crate::base::span::Problem;
use crate::config::{Field, WrittenChoice, WrittenMap, WrittenText, present};

/// Gives another key the same value or block, merging into what is there.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenCopy {
    /// The old key, which stays.
    copy: WrittenText,
    /// The new key. `$1`, `$2`, … stand for what the wildcards of the old one matched.
    to: WrittenText,
    /// Old values, and what each becomes. A mapped value is not wrapped.
    #[serde(rename = "map", default)]
    _map: WrittenMap<WrittenValue>,
    /// Puts each value into a list.
    #[serde(default, deserialize_with = "present")]
    wrap: Option<WrittenChoice<Wrapper>>,
}

impl WrittenCopy {
    pub(super) fn check(self, step: Field<'_>) -> Result<Move, Problem> {
        let from = step.field("copy").blame(keys::edited(&self.copy))?;
        let to = step.field("to").blame(destination(&from, &self.to))?;
        Ok(Move {
            map: mapped_values(step.field("map"))?,
            wrap: self.wrap.is_some(),
            keeps_old: true,
            ..Move::plain(from, to)
        })
    }
}
