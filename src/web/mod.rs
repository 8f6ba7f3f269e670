//! The two servers: the teacher's desk and the students' practice page.

mod desk;
mod edits;
mod http;
mod player;
mod practice;
mod queue;
mod upload;

pub use desk::Desk;
pub use http::{random_code, serve};
pub use practice::Practice;
