//! The options of the commands that take a game or an assignment.

use std::path::Path;

use super::console::Console;
use super::key_value;
use crate::assignment::Assignment;
use crate::problem::Problem;

#[derive(clap::Args)]
pub struct RuleOptions {
    /// Pin a rule option, such as start=301
    #[arg(long = "rule", value_name = "KEY=VALUE", value_parser = key_value)]
    rules: Vec<(String, String)>,
    /// Take just this part of an assignment that has several
    #[arg(long, value_name = "ID")]
    part: Option<String>,
}

impl RuleOptions {
    /// The assignment of a game or a file, with the command line's rules and seed in place of its own.
    pub fn assignment(
        &self,
        game_or_file: &Path,
        console: &Console,
    ) -> Result<Assignment, Problem> {
        Ok(seeded(
            Assignment::open(game_or_file, self.part.as_deref(), &self.rules)?,
            console,
        ))
    }

    /// Likewise, for one that has no file yet.
    pub fn applied(
        &self,
        mut assignment: Assignment,
        console: &Console,
    ) -> Result<Assignment, Problem> {
        assignment.set_rules(&self.rules)?;
        Ok(seeded(assignment, console))
    }
}

fn seeded(mut assignment: Assignment, console: &Console) -> Assignment {
    assignment.set_seed(console.seed.unwrap_or(assignment.seed));
    assignment
}
