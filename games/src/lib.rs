//! The games that arbitro judges.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod text;

#[doc(hidden)]
pub use alloc::format as __format;
pub use text::{Lang, Phrase, Text};
