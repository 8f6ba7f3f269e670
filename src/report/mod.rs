//! Views of the results, a file for each format. None recomputes a verdict or a mark.
//!
//! The views of a whole class go to a writer, and hold one submission at a time.

mod class_page;
mod code;
mod comparison;
mod copies_page;
pub mod desk;
mod disclosure;
mod feedback;
mod grades_csv;
mod gradescope;
mod html;
mod json;
mod junit;
mod lms_feedback;
pub mod practice;
#[cfg(test)]
pub mod sample;
mod student_page;
mod tally;
mod terminal;
#[cfg(test)]
mod tests;
mod turns;
mod vpl;
mod words;
mod worksheet;

pub use class_page::class_page;
pub use copies_page::{COPIES_PAGE, copies_page};
pub use grades_csv::{grades_csv, text_cell};
pub use gradescope::gradescope;
pub use json::{Document, json};
pub use junit::{Case, Problem, junit, junit_cases};
pub use lms_feedback::feedback_zip;
pub use student_page::student_page;
pub use terminal::terminal;
pub use vpl::vpl;
pub use worksheet::{Filled, History, Worksheet};
