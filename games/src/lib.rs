//! The games that arbitro judges: their rules, wording, fact readers, faults and generators.
//!
//! Nothing here touches a file, a clock or ambient randomness. Each game implements [`Game`] in a
//! folder of its own and is listed in [`GAMES`].
//!
//! This crate is a part of `arbitro`, which depends on one exact version of it. Programs should
//! use `arbitro`'s interface, which is the stable one.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod codes;
mod dialogue;
mod game;
mod hypothesis;
mod inputs;
mod options;
mod player;
mod reading;
mod rng;
mod table;
mod text;
mod trial;

mod ahorcado;
mod dardos;
mod mastermind;
mod numbers;

#[doc(hidden)]
pub use alloc::format as __format;
pub use dialogue::{Cut, Dialogue, Ending, Line, Place, Turn, Typed};
pub use game::{Criterion, Game, Info, Suspicion, WORDING};
pub use hypothesis::{FaultKind, FaultSpec, Faults, Hypothesis};
pub use inputs::{Field, InputError, Inputs, Script, Setup, Shape};
pub use options::{OptionKind, OptionSpec, Options, Standing};
pub use player::{Plan, Player};
pub use reading::lines::last_worded;
pub use reading::questions::{Question, side_question};
pub use reading::vocabulary::{Labels, Vocabulary};
pub use rng::Rng;
pub use table::{Outcome, Output, Passage, Status, Table, normal_form};
pub use text::{Lang, Phrase, Text};
pub use trial::{Detail, Facts, Finding, Reconstruction, Trial};

/// Every game. Where a recording could be of two, the earlier one is tried first.
pub static GAMES: &[&dyn Game] =
    &[&dardos::Dardos, &ahorcado::Ahorcado, &numbers::Numbers, &mastermind::Mastermind];

/// The game with this id or alias, in any case.
pub fn find(name: &str) -> Option<&'static dyn Game> {
    GAMES.iter().copied().find(|game| game.info().names().any(|known| known.eq_ignore_ascii_case(name)))
}

/// What nearly every module needs from `alloc`.
mod prelude {
    pub(crate) use alloc::borrow::Cow;
    pub(crate) use alloc::boxed::Box;
    pub(crate) use alloc::string::{String, ToString};
    pub(crate) use alloc::vec::Vec;
    pub(crate) use alloc::{format, vec};

    pub(crate) use crate::{Phrase, Text, text};
}
