//! A batch judge and replay engine for console games.

mod results;
mod run;
mod terminal_text;
