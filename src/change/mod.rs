//! Changes a model in memory: plan, edit, parse again, prove.

pub mod edit;
pub mod plan;
pub mod prove;
pub mod run;
