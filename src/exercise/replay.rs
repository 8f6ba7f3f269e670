//! The solutions that scenarios name, each built once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use arbitro_base::{Text, text};

use super::{End, Run, Solution, fault};
use crate::problem::Problem;
use crate::replay::View;
use crate::run::{Fallback, Languages, Limits, Runner};
use crate::scenario::{Document, Script, Step};

#[derive(Default)]
pub struct Solutions {
    runner: OnceLock<Result<Arc<Runner>, Text>>,
    opened: Mutex<BTreeMap<PathBuf, Arc<Solution>>>,
}

impl Solutions {
    fn open(&self, path: &Path) -> Result<Arc<Solution>, Problem> {
        let start = || {
            Runner::new(
                Languages::with_overrides(&BTreeMap::new())?,
                Limits::default(),
                Fallback::Refuse,
            )
            .map(Arc::new)
        };
        let runner = self.runner.get_or_init(start).clone().map_err(|_| {
            text!(
                "el escenario de un ejercicio ejecuta su solución, y esta máquina no puede aislarla; `arbitro doctor` dice por qué",
                "an exercise's scenario runs its solution, and this machine cannot isolate it; `arbitro doctor` says why"
            )
        })?;
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if !opened.contains_key(path) {
            opened.insert(path.into(), Arc::new(Solution::open(path, runner)?));
        }
        Ok(Arc::clone(&opened[path]))
    }

    /// What the solution does with a scenario's lines, which may stop before it does.
    pub fn replay(&self, document: &Document<'_>, script: &Script) -> Result<Run, Problem> {
        let run = self
            .open(&document.solution_of(script)?)?
            .run(&script.input)?;
        match fault(&run, &script.input).filter(|_| run.end != End::Waiting) {
            Some(fault) => Err(document.problem(
                &[Step::Key("input")],
                text!(
                    "con estas líneas, la solución",
                    "on these lines, the solution"
                )
                .then(&fault),
            )),
            None => Ok(run),
        }
    }
}

impl Run {
    pub fn view(&self, view: View) -> String {
        let typed = self.typed.iter().map(|line| format!("{line}\n"));
        match view {
            View::Stdout => self.replies().collect(),
            View::Stdin => typed.collect(),
            View::Screen => self
                .replies()
                .zip(typed.chain([String::new()]))
                .flat_map(<[String; 2]>::from)
                .collect(),
        }
    }

    /// Its name in the JSON of `replay`.
    pub fn outcome(&self) -> &'static str {
        if self.end == End::Exited {
            "finished"
        } else {
            "unfinished"
        }
    }
}
