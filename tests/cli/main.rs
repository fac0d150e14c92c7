//! Tests of the binary. Those that need `../shared`, Python or other programs are ignored by default.

mod airship;
mod architecture;
mod check;
mod clusters;
mod documents;
mod ecosystems;
mod explain;
mod formulas;
mod generate;
mod input;
mod judged;
mod lab;
mod manual;
mod many_steps;
mod oracle;
mod properties;
mod recovery;
mod reports;
mod secrets;
mod snapshots;
mod support;
mod writing;
