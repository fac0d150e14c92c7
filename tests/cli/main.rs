//! Tests of the binary. Those that need `../shared`, Python or other programs are ignored by default.

mod cases;
mod generate;
mod lab;
mod oracle;
mod support;
