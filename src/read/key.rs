//! Keys: short stand-ins for words, line shapes and places, the same on every machine.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

pub type Key = u64;
pub type KeyMap<T> = HashMap<Key, T, BuildHasherDefault<Unchanged>>;
pub type KeySet = HashSet<Key, BuildHasherDefault<Unchanged>>;

/// Keys are well spread already.
#[derive(Default)]
pub struct Unchanged(u64);

impl Hasher for Unchanged {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |key, byte| join(key, u64::from(*byte)));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

#[inline]
pub fn join(first: Key, second: u64) -> Key {
    let mixed = (first.rotate_left(23) ^ second)
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 29
}

pub fn key_of(text: &str) -> Key {
    text.chars().fold(0, |key, letter| join(key, letter.into()))
}
