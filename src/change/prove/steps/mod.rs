//! One contract for each step. What a step does to a key, a text or a class name is written here
//! a second time, so that a mistake in the planner is not repeated in its proof.

pub mod add;
mod add_include;
pub mod append;
pub mod application;
pub mod class_lists;
mod class_names;
pub mod hoist;
pub mod many_items;
pub mod move_class;
pub mod move_key;
mod old_key;
pub mod put;
pub mod remove;
mod remove_include;
pub mod remove_item;
pub mod replace;
mod replace_include;
pub mod second_names;
pub mod set;
pub mod unchanged;
