#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| reclint::fuzz::simple(text));
