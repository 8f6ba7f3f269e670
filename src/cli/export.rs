//! `arbitro export`.

use std::path::PathBuf;

use arbitro_base::text;

use super::console::{Console, Exit, Failure, Outcome, is_same_file, write_file};
use super::rules::RuleOptions;
use crate::assignment::{Subject, load_scenarios, one_is_needed};
use crate::problem::Problem;
use crate::{audit, kit};

/// Write an assignment for another platform: VPL's cases, a Gradescope autograder, or the handout
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro export GAME --format vpl > vpl_evaluate.cases
  arbitro export tarea.yaml --format gradescope --out autograder.zip
  arbitro export tarea.yaml --format handout > enunciado.md")]
pub struct Export {
    /// A game, or an assignment file
    game: PathBuf,
    /// Scenarios: for vpl, in place of the built-in suite and the assignment's; for gradescope, besides them
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What to write
    #[arg(long)]
    format: Format,
    /// The file to write [default: standard output, or autograder.zip for gradescope]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Vpl,
    Gradescope,
    Handout,
}

impl Export {
    pub fn run(&self, console: &Console) -> Outcome {
        let mut assignment = self.rules.assignment(&self.game, console)?;
        if self.format == Format::Gradescope || matches!(assignment.subject, Subject::Exercise(_)) {
            assignment.add_fixtures(&self.paths, false)?;
        }
        let out = self
            .out
            .clone()
            .or((self.format == Format::Gradescope).then(|| "autograder.zip".into()));
        if let Some(out) = &out {
            let inputs = assignment
                .path
                .iter()
                .chain(&assignment.sources)
                .chain(&self.paths);
            let mut files = inputs.flat_map(walkdir::WalkDir::new).flatten();
            if files.any(|file| is_same_file(file.path(), out)) {
                let message = text!(
                    "es uno de los archivos que se leen, así que no se toca; indica otro en --out",
                    "this is one of the files that are read, so it is left alone; give --out another"
                );
                return Err(Problem::in_file(out.display().to_string(), message).into());
            }
        }
        let bytes = match (self.format, assignment.subject.clone()) {
            (Format::Handout, _) => {
                let exercises = assignment.learn_all(&|_| Vec::new())?;
                kit::handout(&assignment, &exercises).into_bytes()
            }
            (Format::Vpl, Subject::Parts(parts)) => return Err(one_is_needed(&parts).into()),
            (Format::Vpl, Subject::Game(task)) => {
                let mut scenarios: Vec<_> = match self.paths.is_empty() {
                    true => audit::built_in(task.game, &task.options)
                        .into_iter()
                        .chain(task.scenarios(false))
                        .collect(),
                    false => load_scenarios(&self.paths, task.game, &task.options)?,
                };
                // VPL shows a student the cases that fail.
                let hidden = task
                    .scenarios(true)
                    .map(|scenario| scenario.inputs)
                    .collect::<Vec<_>>();
                scenarios.retain(|scenario| !hidden.contains(&scenario.inputs));
                kit::vpl_cases(task.game, &scenarios)?.into_bytes()
            }
            (Format::Vpl, Subject::Exercise(task)) => {
                kit::exercise_cases(&assignment.learn(&task, &[])?)?.into_bytes()
            }
            (Format::Gradescope, _) => {
                assignment.learn_all(&|_| Vec::new())?;
                assignment.drop_hand_criteria();
                let failed = |error| {
                    Failure::of_the_judge(text!(
                        "no se puede empaquetar arbitro: {error}",
                        "arbitro cannot be packed: {error}"
                    ))
                };
                kit::autograder(&assignment, console.lang).map_err(failed)?
            }
        };
        match out {
            Some(path) => {
                write_file(&path, &bytes)?;
                console.say(&text!("Escrito: {}", "Written: {}", path.display()));
            }
            None => console.write(bytes)?,
        }
        Ok(Exit::Done)
    }
}
