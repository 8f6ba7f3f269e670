//! Any archive is listed and unpacked, or refused.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| arbitro::fuzzing::archive(bytes));
