//! Reading what programs print, whatever their wording.
//!
//! A line becomes tokens, and each word carries cues: the ideas that it can stand for. Readers
//! work from cues, from numbers and from a line's position in the dialogue, never from sentences.

pub(crate) mod cues;
pub(crate) mod lines;
mod menus;
pub(crate) mod questions;
pub(crate) mod tokens;
mod tuples;
pub(crate) mod vocabulary;
mod yes_or_no;
