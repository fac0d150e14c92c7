//! Questions about a resolved model. Nothing here changes it.

pub mod conditions;
pub mod diff;
pub mod effects;
pub mod explain;
pub mod index;
pub mod meant_key;
pub mod near_names;
pub mod open_references;
pub mod origin;
pub mod question;
pub mod quotation;
pub mod secret;
pub mod section;
pub mod similar_key;
pub mod template_mentions;
pub mod unread;
pub mod usage;
pub mod values;
