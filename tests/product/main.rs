//! The product as its users meet it: the binary and the public library.
//!
//! Run from the repository root. `ARBITRO_BIN` names another binary to test.

mod audit;
mod bad_input;
#[cfg(target_os = "linux")]
mod exercises;
mod expectations;
mod facts;
mod fixtures;
#[cfg(target_os = "linux")]
mod grading;
mod guide;
mod layers;
mod properties;
#[cfg(target_os = "linux")]
mod readme;
mod recordings;
mod replay;
mod rewordings;
mod samples;
mod schemas;
mod seeds;
mod support;
#[cfg(target_os = "linux")]
mod web;
