//! What the games of guessing a code share: the code, its score, and reading and judging answers.

pub(crate) mod answer;
mod claim;
pub(crate) mod code;
pub(crate) mod counts;
pub(crate) mod deduce;
pub(crate) mod figures;
mod labels;
pub(crate) mod lexicon;
pub(crate) mod transcript;
