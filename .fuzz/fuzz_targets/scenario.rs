//! Any bytes either replay or are refused with a message.
#![no_main]

use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match arbitro::replay(bytes) {
        Ok(games) => games
            .iter()
            .for_each(|game| drop(black_box(game.snapshot()))),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
