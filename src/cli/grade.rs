//! `arbitro grade`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use arbitro_base::text;

use super::console::{Console, Exit, Failure, Outcome, stop_on};
use super::reports::ReportOptions;
use super::rules::RuleOptions;
use crate::assignment::{self, Subject};
use crate::class::{self, Class, Student};
use crate::grade::{Examiner, ExerciseExaminer, GameExaminer, Grader};
use crate::parallel;
use crate::results::{Entry, Shard, Submissions, Verdict};
use crate::run::{Cores, Languages};
use crate::store::Store;

/// Build students' programs, play against them in a sandbox, and mark them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro grade GAME entregas/
  arbitro grade GAME programa.py
  arbitro grade tarea.yaml entregas.zip --out notas/ --worksheet hoja.csv
  arbitro grade tarea.yaml entregas.zip --out partes/2 --shard 2/8")]
pub struct Grade {
    /// A game, or an assignment file
    game: PathBuf,
    /// A source file is one submission. A folder or an archive is a class, with an entry for each student
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take each folder or archive as one submission
    #[arg(long)]
    single: bool,
    /// Keep results, pages and dialogues here. Run again, it grades only what has changed
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play these scenarios too
    #[arg(long, value_name = "PATH")]
    fixtures: Vec<PathBuf>,
    #[command(flatten)]
    rules: RuleOptions,
    /// Grade only part I of N of the class, from 1, for `merge` to join
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Exit with 1 if any mark is below this, or needs review
    #[arg(long, value_name = "SCORE", value_parser = score)]
    fail_under: Option<f64>,
    /// Run programs even where this machine cannot isolate them
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten)]
    reports: ReportOptions,
}

fn shard(argument: &str) -> Result<(usize, usize), &'static str> {
    let parsed =
        argument.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    parsed
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("write it as I/N with I from 1 to N, such as 2/8")
}

fn score(argument: &str) -> Result<f64, &'static str> {
    argument
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|score: &f64| score.is_finite())
        .ok_or("write a mark such as 5 or 7.5")
}

impl Grade {
    pub fn run(&self, console: &Console) -> Outcome {
        let mut assignment = self.rules.assignment(&self.game, console)?;
        assignment.add_fixtures(&self.fixtures, false)?;
        assignment.warnings.drain(..).for_each(|warning| console.warn(warning));
        let worksheet = self.reports.worksheet(self.out.is_some())?;
        let languages = Languages::with_overrides(&assignment.languages)?;
        let open_class = || class::open(&self.paths, self.single, &|path: &Path| languages.is_source(path));
        // An empty output folder among the submissions would be a student until it is claimed.
        let listed = self.out.as_deref().is_none_or(|out| !out.exists()).then(open_class).transpose()?;
        let store = self.out.as_deref().map(Store::open).transpose()?;
        let class = listed.map_or_else(open_class, Ok)?;
        let ids: Vec<&str> = class.students.iter().map(|student| &*student.id).collect();
        class
            .skipped
            .iter()
            .chain(&class.notes)
            .cloned()
            .chain(assignment.strangers(&ids))
            .for_each(|message| console.warn(message));
        self.reports.check_size(class.students.len())?;

        let mut learnt = None;
        let examiner: Box<dyn Examiner> = match assignment.subject.clone() {
            Subject::Game(task) => Box::new(GameExaminer::new(&assignment, &task)),
            Subject::Exercise(task) => {
                let memory = store.as_ref().map(Store::solution_runs).unwrap_or_default();
                let exercise = learnt.insert(assignment.learn(&task, &memory)?);
                Box::new(ExerciseExaminer::new(&assignment, exercise))
            }
        };
        let grader = Grader::new(&assignment, examiner, self.no_sandbox, store.as_ref())?;
        let (index, count) = self.shard.unwrap_or((1, 1));
        let students: Vec<&Student> = class.students.iter().skip(index - 1).step_by(count).collect();
        let submissions = grade_all(&grader, &class, &students, console)?;
        let shard =
            self.shard.map(|(index, count)| Shard { index, count, class: assignment::digest(&ids.into()) });
        // The reports reuse the memory of its listing.
        drop(class);
        let results = grader.results(submissions, shard);
        drop(grader);
        if let (Some(store), Some(exercise)) = (&store, learnt) {
            store
                .save_solution_runs(&exercise.solution.memory(&assignment.setting()))
                .map_err(Failure::of_the_judge)?;
        }
        self.reports.publish(
            &results,
            store.as_ref().zip(self.out.as_deref()),
            worksheet.as_ref(),
            console,
        )?;

        let falls_short = |submission: &Entry| {
            self.fail_under.is_some_and(|least| submission.score.is_none_or(|score| score < least))
        };
        Ok(if results.submissions.entries().iter().any(|submission| submission.verdict == Verdict::Error) {
            Exit::JudgeFailed
        } else if results.submissions.entries().iter().any(falls_short) {
            Exit::Found
        } else {
            Exit::Done
        })
    }
}

fn grade_all(
    grader: &Grader<'_>,
    class: &Class,
    students: &[&Student],
    console: &Console,
) -> Result<Submissions, Failure> {
    let progress = console.progress(|| students.len());
    let (submissions, mut reused, mut failure) = (Mutex::new(Submissions::default()), 0, None);
    let jobs = console.jobs.min(students.len());
    let cores = Cores::shared_by(jobs);
    // Each is put away at once, or all those after a slow student would wait in memory.
    let work = |student: &&Student| {
        let (submission, was_saved) =
            cores.on_one(|| grader.grade(class, student)).map_err(Failure::of_the_judge)?;
        submissions.lock().unwrap_or_else(PoisonError::into_inner).push(submission);
        progress.inc(1);
        Ok(was_saved)
    };
    parallel::in_order(students.iter(), jobs, usize::MAX, work, |graded| {
        stop_on(graded.map(|was_saved| reused += usize::from(was_saved)), &mut failure)
    });
    progress.finish_and_clear();
    if reused > 0 {
        let total = students.len();
        console.say(&text!(
            "Sin cambios desde la última corrección: {reused} de {total}.",
            "Unchanged since the last run: {reused} of {total}."
        ));
    }
    let mut submissions = submissions.into_inner().unwrap_or_else(PoisonError::into_inner);
    submissions.sort_by_id();
    failure.map_or(Ok(submissions), Err)
}
