//! The files that go with an assignment: its own, a handout, and those for other platforms.

mod gradescope;
mod handout;
mod template;
mod vpl;

pub use gradescope::autograder;
pub use handout::{handout, sample};
pub use template::{exercise_file, game_file};
pub use vpl::{exercise_cases, vpl_cases};

use crate::scenario::{Scenario, to_yaml};

pub const HANDOUT: &str = "enunciado.md";
pub const SCHEMA: &str = "tarea.schema.json";
pub const SLURM_SCRIPT: &str = include_str!("slurm.sh");

/// Scenarios as one YAML file.
pub fn documents(scenarios: &[Scenario<'_>]) -> String {
    scenarios
        .iter()
        .map(to_yaml)
        .collect::<Vec<_>>()
        .join("---\n")
}
