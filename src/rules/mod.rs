//! Migrations and policies, as data.

mod catalogue;
mod classes;
mod commodore;
mod fitting;
mod rule;
mod rule_test;
mod steps;
mod test_model;
#[cfg(test)]
mod tests;

pub use catalogue::{BuiltIns, Catalogue, RuleText};
pub use classes::{ClassPattern, NamePiece, Renaming};
pub use fitting::fit_to;
pub use rule::{FileReader, Rule, RuleOrigin, RuleSource, parse_id};
pub use rule_test::{ExpectedFile, RuleTest, SECRET_MARK, TestFile};
pub use steps::add::Add;
pub use steps::add_include::AddInclude;
pub use steps::append::{Append, ItemPosition};
pub use steps::application::ApplicationEdit;
pub use steps::each::Each;
pub use steps::footprint::{ClassStepKind, Footprint, ItemFootprint, ItemList, StepKind};
pub use steps::hoist::Hoist;
pub use steps::move_class::MoveClass;
pub use steps::move_key::{ImpliedValue, Infer, Move, destination};
pub use steps::placement::{End, KeyPlacement, Position};
pub use steps::policy::{Demand, Policy};
pub use steps::put::Put;
pub use steps::remove::{Remove, RemoveItem};
pub use steps::remove_include::RemoveInclude;
pub use steps::replace::{RegexReplacement, Replace, WithPiece};
pub use steps::replace_include::ReplaceInclude;
pub use steps::schema::ValueSchema;
pub use steps::set::Set;
pub use steps::{Action, Step, command_line};
pub use test_model::{test_model, test_texts};
