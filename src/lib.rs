//! A batch judge and replay engine for console games.

mod results;
mod terminal_text;
