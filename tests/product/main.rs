//! The product as its users meet it: the binary and the public library.
//!
//! Run from the repository root. `ARBITRO_BIN` names another binary to test.

mod bad_input;
mod expectations;
mod facts;
mod fixtures;
mod properties;
mod replay;
mod samples;
mod seeds;
mod support;
