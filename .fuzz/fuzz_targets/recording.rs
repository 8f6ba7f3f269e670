//! Any bytes get a judgement, through the readers of transcripts, typescripts and asciicasts.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(!arbitro::check(bytes).is_empty());
});
