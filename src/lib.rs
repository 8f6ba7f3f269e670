//! A batch judge and replay engine for console games.

mod class;
mod report;
mod results;
mod run;
mod store;
mod terminal_text;
