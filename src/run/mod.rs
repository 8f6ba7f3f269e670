//! Running students' programs: recognising and building them, and talking to them on a terminal
//! inside a sandbox. Nothing here knows what a game is.
//!
//! ```text
//! files ──identify──▶ Source ──build──▶ Program ──start──▶ Session
//! ```

// Where nothing can be run, what only the sandbox reads is unused.
#![cfg_attr(not(can_grade), allow(dead_code))]

mod adapt;
mod blame;
mod build;
mod builtin;
mod code;
mod companions;
mod doctor;
mod ending;
mod folder;
mod heap;
mod java;
mod languages;
mod launch;
mod lexer;
mod limits;
#[cfg(can_grade)]
mod linux;
mod listing;
mod prepared;
mod program;
mod root;
mod runner;
mod source;
mod stop;
#[cfg(all(test, can_grade))]
mod tests;
mod toolchain;
mod trial;
#[cfg(not(can_grade))]
mod unsupported;
mod warm_start;

#[cfg(can_grade)]
use linux as platform;
#[cfg(not(can_grade))]
use unsupported as platform;

pub use doctor::{Doctor, Waiting, doctor};
pub use ending::shows_traceback;
pub use folder::{Scratch, copy_contents};
pub use heap::release_freed_memory;
pub use languages::{LanguageSpec, Languages};
pub use launch::{Entropy, today};
pub use limits::Limits;
pub use listing::{Lexeme, Listing, Traits};
pub use platform::{Cores, clear_up_on_signals};
pub use program::{Program, Session};
pub use runner::{Fallback, Runner};
pub use source::{Inventory, Source, path_words};
pub use stop::{NotRunnable, Pause, Stop};
