//! Any assignment file is read, or refused.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| arbitro::fuzzing::assignment(bytes));
