//! No file name makes the parsers of Moodle's and Canvas's names panic.
#![no_main]

libfuzzer_sys::fuzz_target!(|name: &str| arbitro::fuzzing::lms_name(name));
