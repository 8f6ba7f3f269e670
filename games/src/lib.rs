//! The games that arbitro judges: their rules, wording, truth, faults and generators.
//!
//! Nothing here touches a file, a clock or ambient randomness, or reads a program's output. Each
//! game implements [`Game`] in a folder of its own and is listed in [`GAMES`].
//!
//! This crate is a part of `arbitro`, which depends on one exact version of it. Programs should
//! use `arbitro`'s interface, which is the stable one.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod codebook;
mod codes;
mod game;
mod hypothesis;
mod inputs;
mod options;
mod table;

mod ahorcado;
mod dardos;
mod mastermind;
mod numbers;

pub use codebook::Codebook;
pub use codes::{Code, Counts, Space};
pub use game::{Draws, Game, Hidden, Info, Plan, Start, Variant};
pub use hypothesis::{FaultKind, FaultSpec, Faults, Hypothesis};
pub use inputs::{Field, InputError, Inputs, Script, Setup, Shape};
pub use options::{OptionKind, OptionSpec, Options, Standing};
pub use table::{Output, Passage, Status, Table};

/// Every game. Where a recording could be of two, the earlier one is tried first.
pub static GAMES: &[&dyn Game] = &[
    &dardos::Dardos,
    &ahorcado::Ahorcado,
    &numbers::Numbers,
    &mastermind::Mastermind,
];

/// The game with this id or alias, in any case.
pub fn find(name: &str) -> Option<&'static dyn Game> {
    GAMES.iter().copied().find(|game| {
        game.info()
            .names()
            .any(|known| known.eq_ignore_ascii_case(name))
    })
}

/// What nearly every module needs.
mod prelude {
    pub(crate) use alloc::borrow::Cow;
    pub(crate) use alloc::boxed::Box;
    pub(crate) use alloc::string::{String, ToString};
    pub(crate) use alloc::vec::Vec;
    pub(crate) use alloc::{format, vec};

    pub(crate) use arbitro_base::{
        Criterion, Due, Fact, FactSpec, Outcome, Phrase, Rng, Stake, Terms, Text, Truth, Value,
        WORDING, normal_form, text,
    };

    /// A [`text!`] that is written only if its first argument holds, since most truths are never shown.
    macro_rules! why {
        ($explains:expr, $($text:tt)*) => {
            if $explains { text!($($text)*) } else { Text::default() }
        };
    }
    pub(crate) use why;
}
