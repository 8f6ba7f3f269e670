//! A batch judge and replay engine for console games that are set as first programming assignments.
//!
//! The `arbitro` command is the whole product. This library gives a course's own tests its two
//! pure parts: [`replay`] turns scenarios into what a correct program prints, and [`check`] holds
//! a recorded game against the rules.
//!
//! ```
//! let games = arbitro::replay("{game: mastermind, secret: 6940, guesses: [0963, 6940]}")?;
//! assert!(games[0].text(arbitro::View::Screen).contains("( 0963 ) tiene 1 aciertos y  2 coincidencias"));
//! assert_eq!(games[0].outcome(), "won");
//! # Ok::<(), arbitro::Error>(())
//! ```
//!
//! In a snapshot test, use [`Replay::snapshot`], which keeps trailing spaces from being ignored:
//! `insta::assert_snapshot!(games[0].snapshot())`.

mod api;
mod assignment;
mod audit;
mod batches;
mod bind;
mod check;
mod class;
mod cli;
mod dialogue;
mod digest;
mod encoding;
mod exercise;
mod file_name;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod grade;
mod judge;
mod kit;
mod parallel;
mod play;
mod problem;
mod read;
mod recording;
mod replay;
mod report;
mod results;
mod run;
mod scenario;
mod settings;
mod shrink;
mod source;
mod store;
mod terminal_text;
mod web;
mod yaml;

pub use api::{Error, Finding, Judgement, Replay, check, replay, replay_file};
pub use check::Verdict;
pub use cli::run_command_line;
pub use replay::View;
