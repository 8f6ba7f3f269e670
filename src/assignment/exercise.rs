//! An assignment that is a teacher's own exercise, from its keys to what is learnt from its solution.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arbitro_base::{Text, WORDING, text};
use serde_json::json;

use super::{Assignment, Subject};
use crate::digest::{build_identity, digest};
use crate::exercise::{self, Brief, Exercise, Solution};
use crate::problem::{Problem, suggest};
use crate::run::{Fallback, Languages, Runner, today};
use crate::settings::is_key;
use crate::source::extension;

pub const MOST_EXAMPLES: usize = 50;
pub const MOST_LINES: usize = 200;
pub const LONGEST_LINE: usize = 1000;

#[derive(Clone)]
pub struct ExerciseTask {
    pub brief: Brief,
    /// Of the solution's files.
    pub digest: String,
    /// The weights that the file gives, each with its place there. The criteria come from the solution.
    pub(super) weights: Vec<(String, f64, Problem)>,
}

/// Why some lines cannot be typed to a program.
pub fn refusal(lines: &[String]) -> Option<Text> {
    if lines.len() > MOST_LINES || lines.iter().any(|line| line.len() > LONGEST_LINE) {
        return Some(text!(
            "pasa del límite de {MOST_LINES} líneas de {LONGEST_LINE} caracteres; acórtalo",
            "this is over the limit of {MOST_LINES} lines of {LONGEST_LINE} characters; shorten it"
        ));
    }
    lines.iter().any(|line| line.contains(|sign: char| sign.is_control() && sign != '\t')).then(|| {
        text!(
            "cada valor es una sola línea, sin saltos ni caracteres de control; escribe una lista: [3, 5, 0]",
            "each value is one line, without line breaks or control characters; write a list: [3, 5, 0]"
        )
    })
}

impl ExerciseTask {
    pub fn new(solution: PathBuf, examples: Vec<Vec<String>>) -> Result<ExerciseTask, Problem> {
        let files =
            exercise::files(&solution).map_err(|error| Problem::unreadable(&solution, &error))?;
        let brief = Brief {
            solution,
            examples,
            ..Brief::default()
        };
        Ok(ExerciseTask {
            brief,
            digest: exercise::digest_of(&files),
            weights: Vec::new(),
        })
    }

    /// Takes the solution out of a submission that holds the assignment's own folder, as VPL's does.
    pub fn withhold_solution(&self, submission: &Path) -> io::Result<()> {
        let entries = walkdir::WalkDir::new(submission)
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        let is_assignment =
            |entry: &&walkdir::DirEntry| matches!(&*extension(entry.path()), "yaml" | "yml");
        let copies = entries
            .iter()
            .filter(is_assignment)
            .filter_map(|file| Some(file.path().with_file_name(self.brief.solution.file_name()?)));
        for copy in copies.filter(|copy| {
            exercise::files(copy).is_ok_and(|files| exercise::digest_of(&files) == self.digest)
        }) {
            if copy.is_dir() {
                std::fs::remove_dir_all(copy)?
            } else {
                std::fs::remove_file(copy)?
            }
        }
        Ok(())
    }
}

impl Assignment {
    /// The solution, ready to run. It is the teacher's own, so it runs even where it cannot be isolated.
    pub fn solution(&self, task: &ExerciseTask) -> Result<Solution, Problem> {
        let runner = Runner::new(
            Languages::with_overrides(&self.languages)?,
            self.limits.clone(),
            Fallback::Unconfined,
        )?;
        Solution::open(&task.brief.solution, Arc::new(runner))
    }

    /// What the solution's answers depend on, besides its own code and toolchain.
    pub fn setting(&self) -> String {
        let examples = if let Subject::Exercise(task) = &self.subject {
            &task.brief.examples[..]
        } else {
            &[]
        };
        digest(&json!([
            self.limits,
            self.languages,
            examples,
            build_identity(),
            today()
        ]))
    }

    /// Learns every exercise. The result is in the order of [`Assignment::programs`], with none for a game.
    /// `memory` gives the earlier runs of a solution, by the id of its part.
    pub fn learn_all(
        &mut self,
        memory: &dyn Fn(Option<&str>) -> Vec<u8>,
    ) -> Result<Vec<Option<Exercise>>, Problem> {
        let learn =
            |assignment: &mut Assignment, part: Option<&str>| match assignment.subject.clone() {
                Subject::Exercise(task) => assignment.learn(&task, &memory(part)).map(Some),
                _ => Ok(None),
            };
        match &mut self.subject {
            Subject::Parts(parts) => parts
                .iter_mut()
                .map(|part| learn(&mut part.assignment, Some(&part.id)))
                .collect(),
            _ => Ok(vec![learn(self, None)?]),
        }
    }

    /// Runs the solution, or recalls its runs from `memory`, and takes its facts as the criteria.
    pub fn learn(&mut self, task: &ExerciseTask, memory: &[u8]) -> Result<Exercise, Problem> {
        let solution = self.solution(task)?;
        let is_recalled = solution.recall(memory, &self.setting());
        let exercise = Exercise::learn(
            solution,
            &task.brief,
            self.seed,
            self.generated as usize,
            is_recalled,
        )?;
        self.weights = exercise
            .key
            .criteria()
            .into_iter()
            .map(|criterion| (criterion, 1.0))
            .chain([(&WORDING, 0.0)])
            .collect();
        for (id, weight, place) in &task.weights {
            let ids: Vec<&str> = self
                .weights
                .iter()
                .map(|(criterion, _)| criterion.id)
                .collect();
            let unknown = text!(
                "la solución no da el criterio `{id}`;",
                "the solution gives no criterion `{id}`;"
            );
            let known = self
                .weights
                .iter_mut()
                .find(|(criterion, _)| is_key(id, criterion.id));
            known
                .ok_or_else(|| Problem {
                    message: unknown.then(&suggest(id, ids.into_iter())),
                    ..place.clone()
                })?
                .1 = *weight;
        }
        self.weights
            .retain(|(criterion, weight)| **criterion != WORDING || *weight > 0.0);
        match task
            .weights
            .first()
            .filter(|_| self.weights.iter().all(|(_, weight)| *weight == 0.0))
        {
            Some((.., place)) => Err(Problem {
                message: super::load::no_weight(),
                ..place.clone()
            }),
            None => Ok(exercise),
        }
    }
}
