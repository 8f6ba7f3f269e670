//! `arbitro init`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use arbitro_base::text;

use super::account;
use super::console::{Console, Exit, Failure, Outcome, write_file};
use super::relay::{read_line, relay};
use super::rules::RuleOptions;
use super::schema::{Kind, schema};
use crate::assignment::{
    self, Assignment, ExerciseTask, FILE_NAME, GameTask, MOST_EXAMPLES, Subject, one_is_needed,
};
use crate::exercise::{self, End, Solution};
use crate::kit::HANDOUT;
use crate::problem::Problem;
use crate::{audit, kit, settings};

/// Each with its path in the folder.
type Files = Vec<(PathBuf, Vec<u8>)>;

const SLURM: &str = "slurm.sh";
/// After so many runs, a teacher is asked whether to go on.
const USUAL_EXAMPLES: usize = 3;

/// Start an assignment from your own solution, or from a game: a commented file, a handout in Spanish and a Slurm script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro init solucion.py tarea1/
  printf '3\\n5\\n0\\n8\\n0\\n' | arbitro init solucion.py tarea1/
  arbitro init GAME curso/ --rule start=301 --lang es")]
pub struct Init {
    /// A game, or the source file of a solution, which you then play. On a pipe, its runs take the lines in turn
    game: PathBuf,
    /// The folder to write to. Nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Init {
    pub fn run(&self, console: &Console) -> Outcome {
        let mut assignment = match settings::game(&self.game.to_string_lossy()) {
            Err(unknown) if self.game.extension().is_none() && !self.game.exists() => {
                return Err(unknown.into());
            }
            Err(_) => self.rules.applied(
                Assignment::of_exercise(ExerciseTask::new(self.game.clone(), Vec::new())?),
                console,
            )?,
            Ok(_) => self.rules.assignment(&self.game, console)?,
        };
        self.check_free([FILE_NAME, HANDOUT, SLURM, kit::SCHEMA].map(Path::new))?;
        let (mut files, account) = match assignment.subject.clone() {
            Subject::Parts(parts) => return Err(one_is_needed(&parts).into()),
            Subject::Game(task) => (game_files(&assignment, &task, console), String::new()),
            Subject::Exercise(task) => self.exercise_files(&mut assignment, task, console)?,
        };
        files.extend([
            (SLURM.into(), kit::SLURM_SCRIPT.into()),
            (kit::SCHEMA.into(), schema(Kind::Assignment).into()),
        ]);
        self.check_free(files.iter().map(|(name, _)| &**name))?;
        console.show(&account)?;
        for (name, contents) in &files {
            let path = self.folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(&self.folder))
                .map_err(|error| Problem::unwritable(&path, &error))?;
            write_file(&path, contents)?;
            console.write(format!("{}\n", path.display()))?;
        }
        console.say(&text!(
            "Para corregir: arbitro grade {} entregas.zip --out notas",
            "To grade: arbitro grade {} entregas.zip --out notas",
            self.folder.join(FILE_NAME).display()
        ));
        Ok(Exit::Done)
    }

    fn check_free<'a>(&self, names: impl IntoIterator<Item = &'a Path>) -> Result<(), Problem> {
        let taken = names
            .into_iter()
            .map(|name| self.folder.join(name))
            .find(|path| path.symlink_metadata().is_ok());
        let message = text!(
            "ya existe, y no se ha escrito nada; elige otra carpeta",
            "it already exists, and nothing has been written; choose another folder"
        );
        taken.map_or(Ok(()), |path| {
            Err(Problem::in_file(path.display().to_string(), message))
        })
    }

    /// The files, and the account of the exercise.
    fn exercise_files(
        &self,
        assignment: &mut Assignment,
        mut task: ExerciseTask,
        console: &Console,
    ) -> Result<(Files, String), Failure> {
        let name = PathBuf::from(
            self.game
                .canonicalize()
                .ok()
                .as_deref()
                .and_then(Path::file_name)
                .unwrap_or_default(),
        );
        let is_there = self
            .folder
            .join(&name)
            .canonicalize()
            .is_ok_and(|there| self.game.canonicalize().is_ok_and(|own| own == there));
        let within = if self.game.is_dir() {
            &name
        } else {
            Path::new("")
        };
        let copies =
            exercise::files(&self.game).map_err(|error| Problem::unreadable(&self.game, &error))?;
        let copies: Files = copies
            .into_iter()
            .filter(|_| !is_there)
            .map(|(path, bytes)| (within.join(path), bytes))
            .collect();
        self.check_free(copies.iter().map(|(name, _)| &**name))?;
        task.brief.examples = play_examples(&assignment.solution(&task)?, console)?;
        let learnt = assignment.learn(&task, &[])?;
        let account = account::text(&learnt.account()?, assignment, console.lang) + "\n";
        let file = kit::exercise_file(
            assignment,
            &name.to_string_lossy(),
            &task.brief.examples,
            console.lang,
        );
        let written = [
            (FILE_NAME.into(), file.into()),
            (
                HANDOUT.into(),
                kit::handout(assignment, &[Some(learnt)]).into(),
            ),
        ];
        Ok((written.into_iter().chain(copies).collect(), account))
    }
}

fn game_files(assignment: &Assignment, task: &GameTask, console: &Console) -> Files {
    let files = [
        (FILE_NAME, kit::game_file(assignment, task, console.lang)),
        (HANDOUT, kit::handout(assignment, &[None])),
        (
            "fixtures/ejemplo.yaml",
            kit::documents(kit::sample(task, assignment.seed).as_slice()),
        ),
        (
            "fixtures-ocultas/fallos.yaml",
            kit::documents(&audit::private_cover(task.game, &task.options)),
        ),
    ];
    files
        .into_iter()
        .map(|(name, text)| (name.into(), text.into()))
        .collect()
}

/// The lines of each run that the teacher plays. On a terminal, a run that goes wrong is only left out.
fn play_examples(solution: &Solution, console: &Console) -> Result<Vec<Vec<String>>, Failure> {
    let (is_person, mut examples): (_, Vec<Vec<String>>) =
        (std::io::stdin().is_terminal(), Vec::new());
    if is_person {
        console.say(&text!(
            "Usa tu programa {USUAL_EXAMPLES} veces, con valores distintos entre sí. Solo se probará entre el menor y el mayor que teclees. Ctrl-D termina antes.",
            "Use your program {USUAL_EXAMPLES} times, with values that are far apart. Only those from the least that you type to the greatest will be tried. Ctrl-D ends sooner."
        ));
    }
    while examples.len() < MOST_EXAMPLES {
        let number = examples.len() + 1;
        if is_person && number > USUAL_EXAMPLES {
            console.report(
                console
                    .lang
                    .pick("\n¿Otro ejemplo? [s/N] ", "\nAnother example? [y/N] "),
            );
            if !read_line()?
                .is_some_and(|answer| answer.trim().to_lowercase().starts_with(['s', 'y']))
            {
                break;
            }
        }
        if is_person {
            console.say(&text!("\n— Ejemplo {number} —", "\n— Example {number} —"));
        }
        // On a pipe, blank lines may part the runs.
        let mut skips_blanks = !is_person
            && examples
                .first()
                .and_then(|first| first.first())
                .is_some_and(|line| !line.is_empty());
        let run = relay(solution, console, is_person, || {
            loop {
                let line = read_line()?;
                if !(skips_blanks && line.as_ref().is_some_and(|line| line.trim().is_empty())) {
                    skips_blanks = false;
                    return Ok(line);
                }
            }
        })?;
        let is_cut_off = run.end == End::Waiting && (is_person || run.typed.is_empty());
        let fault = exercise::fault(&run, &run.typed).map(|fault| {
            text!(
                "con {}, la solución",
                "on {}, the solution",
                exercise::listed(&run.typed)
            )
            .then(&fault)
        });
        match fault.or_else(|| assignment::refusal(&run.typed)) {
            _ if is_cut_off => break,
            Some(fault) if is_person && !run.typed.is_empty() => {
                console.warn(solution.problem(fault))
            }
            Some(fault) => return Err(solution.problem(fault).into()),
            None if run.typed.is_empty() => return Ok(vec![Vec::new()]),
            None => examples.push(run.typed),
        }
    }
    let none = text!(
        "no hay ningún ejemplo. Ejecuta `init` en un terminal, o pásale por la entrada estándar las líneas de dos o tres ejecuciones.",
        "there is no example. Run `init` on a terminal, or give it the lines of two or three runs on standard input."
    );
    if examples.is_empty() {
        Err(none.into())
    } else {
        Ok(examples)
    }
}
