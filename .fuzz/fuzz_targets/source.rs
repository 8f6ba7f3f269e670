//! Any source file or notebook is split into its words.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| arbitro::fuzzing::source(bytes));
