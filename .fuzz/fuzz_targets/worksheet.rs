//! Any sheet is filled in, or refused.
#![no_main]

const RESULTS: &str = include_str!("../../tests/data/format-1/course/notas/results.json");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| arbitro::fuzzing::worksheet(bytes, RESULTS));
