//! Examining programs on a game.

use std::io;

use arbitro_games::{Hypothesis, Plan};

use super::examiner::{Closeness, Dialogues, Entrant, Examiner, Sitting};
use super::verdict;
use crate::assignment::{Assignment, GameTask};
use crate::judge::Judge;
use crate::play::{Bout, Exam, Match, Opening, Syllabus};
use crate::recording::Saved;
use crate::replay::behaviour;
use crate::results::Submission;
use crate::run::{NotRunnable, Traits};

pub struct GameExaminer<'a> {
    assignment: &'a Assignment,
    judge: Judge,
    syllabus: Syllabus,
}

impl<'a> GameExaminer<'a> {
    pub fn new(assignment: &'a Assignment, task: &GameTask) -> GameExaminer<'a> {
        let fixtures = task.fixtures.iter().map(|fixture| Match {
            plan: Plan::new(&fixture.name, fixture.inputs.clone()),
            hidden: fixture.hidden,
        });
        let syllabus = Syllabus {
            fixtures: fixtures.collect(),
            generated: assignment.generated.into(),
            seed: assignment.seed,
        };
        GameExaminer {
            assignment,
            judge: Judge::new(task.game, task.options.clone(), task.labels.clone()),
            syllabus,
        }
    }
}

impl Examiner for GameExaminer<'_> {
    fn id(&self) -> &str {
        self.judge.game.info().id
    }

    fn hints(&self) -> Vec<&str> {
        self.judge.game.info().names().collect()
    }

    fn traits(&self) -> Traits {
        let Judge { game, options, .. } = &self.judge;
        let right = Hypothesis::right(options.clone());
        let screens = game
            .suite(options)
            .into_iter()
            .take(1)
            .filter_map(|plan| behaviour(*game, &plan.inputs, &right));
        let texts: Vec<String> = screens
            .map(|(screen, _)| screen)
            .chain(game.info().names().map(String::from))
            .collect();
        Traits {
            prose: texts.join(" "),
            ..Traits::default()
        }
    }

    fn draws_secret(&self) -> bool {
        self.judge.game.info().draws_secret()
    }

    fn begin(&self, entrant: Entrant) -> Result<Box<dyn Sitting + '_>, NotRunnable> {
        let mut exam = Exam::begin(
            &self.judge,
            &self.syllabus,
            entrant.program,
            &entrant.opening,
        )?;
        if entrant.is_glanced_at {
            exam.confirm_understanding()?;
        }
        Ok(Box::new(GameSitting {
            exam,
            assignment: self.assignment,
        }))
    }
}

struct GameSitting<'a> {
    exam: Exam<'a>,
    assignment: &'a Assignment,
}

impl Sitting for GameSitting<'_> {
    fn is_understood(&self) -> bool {
        self.exam.is_understood
    }

    fn closeness(&self) -> Closeness {
        let is_exact = self.exam.is_understood;
        Closeness {
            answers: u8::from(is_exact).into(),
            reading: 1.0,
            growth: 1.0,
            is_exact,
        }
    }

    fn way_through(&mut self) -> io::Result<Option<Opening>> {
        self.exam.way_through()
    }

    fn conclude(&mut self, blank: Submission) -> Result<Submission, NotRunnable> {
        self.exam.play_all()?;
        Ok(verdict::conclude(&mut self.exam, self.assignment, blank)?)
    }

    fn dialogues(&self) -> Dialogues {
        let recording = |(bout, number): (&Bout, usize)| {
            let name = &bout.game.plan.name;
            let saved = Saved::of_game(&self.exam.judge, bout.record.dialogue.ending);
            (
                format!("{number:02}-{name}.cast"),
                saved.write(name, &bout.exchanges),
            )
        };
        self.exam.bouts.iter().zip(1..).map(recording).collect()
    }
}
