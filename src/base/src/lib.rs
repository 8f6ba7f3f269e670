//! What arbitro and its games share. Nothing here knows any game.
//!
//! This crate is a part of `arbitro`, which depends on one exact version of it. Programs should
//! use `arbitro`'s interface, which is the stable one.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod amount;
mod rng;
mod text;
mod truth;
mod typed;

#[doc(hidden)]
pub use alloc::format as __format;
pub use amount::Amount;
pub use rng::Rng;
pub use text::{Lang, Phrase, Text};
pub use truth::{
    Criterion, Due, Fact, FactSpec, Item, Outcome, Series, Stake, Stroke, Terms, Truth, Value,
    WORDING,
};
pub use typed::{fold_letter, normal_form};
