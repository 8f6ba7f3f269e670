//! Which of a submission's files is the answer, and under which tools it is at its best.

use std::sync::Arc;

use arbitro_base::{Text, text};

use super::examiner::{Dialogues, Entrant};
use super::{Task, marks};
use crate::digest::short_digest;
use crate::play::{Escorted, Opening, Watch};
use crate::results::{Doubt, Mark, MarkStatus, Mistake, Shape, Submission, Verdict};
use crate::run::{Listing, NotRunnable, Program, Runner, Source};

/// How many files are tried besides the likeliest.
pub const MOST_ALTERNATIVES: usize = 4;
/// A file that earns less than this share of the mark is an experiment, and no version of the answer.
const WHOLE_ANSWER: f64 = 0.4;

/// A file that may be the answer, and the way to it.
#[derive(Clone)]
pub struct Contender {
    pub source: Source,
    /// Its program, if that has been built already.
    pub built: Option<Program>,
    pub opening: Opening,
    /// Whether the file also answers another part, whose program may follow.
    pub is_shared: bool,
}

/// What one file earns.
pub struct Version {
    pub submission: Submission,
    pub dialogues: Dialogues,
    pub is_understood: bool,
    is_spare: bool,
    /// Its share of the mark if every question went its way, in whole hundredths.
    pub merit: f64,
}

impl Version {
    fn caption(&self) -> String {
        let merit = if self.is_understood {
            format!("{:.0}%", self.merit * 100.0)
        } else {
            "?".into()
        };
        format!(
            "{}: {merit}",
            self.submission.entry.as_deref().unwrap_or_default()
        )
    }

    pub fn unplayed(submission: Submission) -> Version {
        Version {
            submission,
            dialogues: Vec::new(),
            is_understood: false,
            is_spare: false,
            merit: 0.0,
        }
    }
}

/// One student's answer to one task, being examined.
pub struct Hearing<'a> {
    pub task: &'a Task<'a>,
    pub runner: &'a Runner,
    pub watch: &'a Arc<Watch>,
    /// The result before anything is found.
    pub blank: Submission,
    pub keeps_dialogues: bool,
}

impl Hearing<'_> {
    /// Grades the likeliest file, and any of the `others` that does what is set. If their marks
    /// differ, the teacher is asked.
    pub fn examine(
        &self,
        likeliest: Contender,
        others: impl Iterator<Item = Contender>,
    ) -> Result<Version, NotRunnable> {
        let (mut texts, mut versions) = (
            vec![likeliest.source.text()],
            Vec::from_iter(self.at_its_best(&likeliest, true)?),
        );
        for other in others.take(MOST_ALTERNATIVES) {
            if !texts.contains(&other.source.text()) {
                texts.push(other.source.text());
                // A language that does not work here need not spoil the one that does.
                versions.extend(self.at_its_best(&other, false).ok().flatten());
            }
        }
        let rank = |version: &Version| {
            (
                version.is_understood,
                version.merit,
                version.submission.verdict != Verdict::Review,
            )
        };
        let best = (1..versions.len()).fold(0, |best, at| {
            if rank(&versions[at]) > rank(&versions[best]) {
                at
            } else {
                best
            }
        });
        let mut chosen = versions.remove(best);
        if best > 0 {
            let entry = chosen.submission.entry.as_deref().unwrap_or_default();
            chosen.submission.notes.push(text!(
                "Se corrigió `{entry}`, que es el archivo que mejor hace lo que pide la tarea.",
                "`{entry}` was graded, being the file that best does what the assignment asks."
            ));
        }
        let is_rival = |other: &Version| {
            let is_whole = other.is_understood && other.merit >= WHOLE_ANSWER;
            is_whole && other.merit < chosen.merit && (chosen.is_spare || !other.is_spare)
        };
        if let Some(worst) = versions
            .into_iter()
            .filter(is_rival)
            .min_by(|a, b| a.merit.total_cmp(&b.merit))
        {
            chosen.submission = self.ask_which(&chosen, worst);
        }
        Ok(chosen)
    }

    /// Grades the likeliest file of a sheet. One of the `neighbours` that does better may be the answer, or
    /// may be another exercise that does the same, so the teacher is asked.
    pub fn examine_beside(
        &self,
        likeliest: Contender,
        neighbours: Vec<Contender>,
    ) -> Result<Version, NotRunnable> {
        let mut own = self.examine(likeliest, std::iter::empty())?;
        let is_flawed =
            own.submission.verdict != Verdict::Pass && (own.merit < 1.0 || !own.is_understood);
        let mut others = neighbours
            .iter()
            .filter(|_| is_flawed)
            .filter_map(|other| self.at_its_best(other, false).ok()?);
        let is_better = |other: &Version| {
            other.submission.verdict == Verdict::Pass
                || !own.is_understood && other.merit > own.merit
        };
        if let Some(better) = others.find(is_better) {
            let choice = Choice {
                kind: "neighbour",
                subject: text!("Otro archivo lo hace mejor", "Another file does it better"),
                question: text!(
                    "El archivo que parece ser el de esta parte falla, pero otro, que puede ser de otro ejercicio, la hace mejor. ¿Cuenta ese otro?",
                    "The file that seems to be this part's goes wrong, but another, which may be for another exercise, does it better. Does that one count?"
                ),
                detail: format!("{} · {}", own.caption(), better.caption()),
            };
            let Submission {
                entry,
                shape,
                played,
                ..
            } = own.submission.clone();
            own.submission = Submission {
                entry,
                shape,
                played,
                ..self.ask(choice, [better.submission, own.submission])
            };
        }
        Ok(own)
    }

    /// Where a program may have been written for other tools than the usual ones, it is tried with those too.
    fn at_its_best(
        &self,
        contender: &Contender,
        is_wanted: bool,
    ) -> Result<Option<Version>, NotRunnable> {
        let usual = self.version(contender, is_wanted)?;
        let other = match usual.as_ref().map(|usual| &usual.submission) {
            Some(result) if result.criteria.is_empty() => {
                self.runner.with_newer_tools(&contender.source)
            }
            Some(result) if result.verdict != Verdict::Pass => {
                contender.source.with_other_keyboard()
            }
            _ => None,
        };
        let other = other.map(|source| Contender {
            source,
            built: None,
            ..contender.clone()
        });
        let other = other.and_then(|other| self.version(&other, false).ok().flatten());
        let is_better = |other: &Version| {
            usual
                .as_ref()
                .is_none_or(|usual| !usual.is_understood || other.merit > usual.merit)
        };
        Ok(other.filter(is_better).or(usual))
    }

    pub fn entrant(&self, source: &Source, program: Program, opening: &Opening) -> Entrant {
        Entrant {
            program: Box::new(Escorted {
                program,
                watch: Arc::clone(self.watch),
                entropy: opening.entropy,
            }),
            code: source.text(),
            opening: opening.lines.clone(),
            may_be_followed: false,
            is_glanced_at: false,
        }
    }

    /// None if the program does not do what is set, unless its result `is_wanted` whatever it is.
    fn version(
        &self,
        Contender {
            source,
            built,
            opening,
            is_shared,
        }: &Contender,
        is_wanted: bool,
    ) -> Result<Option<Version>, NotRunnable> {
        self.watch.check()?;
        let blank = Submission {
            language: Some(source.language.clone()),
            entry: Some(source.entry()),
            shape: shape(&source.listings()),
            ..self.blank.clone()
        };
        let (submission, dialogues, is_understood) = match built
            .clone()
            .map_or_else(|| self.runner.build(source.clone()), Ok)
        {
            Err(error @ NotRunnable::Error(_)) => return Err(error),
            Err(cause) => (self.not_run(blank, cause), Vec::new(), false),
            Ok(program) => {
                let mut sitting = self.task.examiner.begin(Entrant {
                    may_be_followed: *is_shared,
                    ..self.entrant(source, program, opening)
                })?;
                if !is_wanted && !sitting.is_understood() {
                    return Ok(None);
                }
                let submission = sitting.conclude(blank)?;
                let is_understood = sitting.is_understood() && !submission.criteria.is_empty();
                (
                    submission,
                    if self.keeps_dialogues {
                        sitting.dialogues()
                    } else {
                        Vec::new()
                    },
                    is_understood,
                )
            }
        };
        let (merit, is_spare) = (self.merit(&submission), source.is_spare());
        Ok((is_wanted || is_understood).then_some(Version {
            submission,
            dialogues,
            is_understood,
            is_spare,
            merit,
        }))
    }

    fn merit(&self, submission: &Submission) -> f64 {
        let weights = &self.task.assignment.weights;
        let earned = weights.iter().filter_map(|(criterion, weight)| {
            let mark = submission
                .criteria
                .iter()
                .find(|mark| mark.id == criterion.id)?;
            Some(
                weight
                    * if mark.status == MarkStatus::Open {
                        1.0
                    } else {
                        mark.share?
                    },
            )
        });
        crate::results::rounded(
            earned.sum::<f64>() / weights.iter().map(|(_, weight)| weight).sum::<f64>(),
        )
    }

    pub fn not_run(&self, blank: Submission, cause: NotRunnable) -> Submission {
        match cause {
            NotRunnable::Build { reason, log } => marks::nothing_earned(
                self.task.assignment,
                Submission {
                    verdict: Verdict::Build,
                    summary: reason,
                    log: Some(log),
                    ..blank
                },
            ),
            NotRunnable::Review { reason, log } => Submission {
                summary: reason,
                log,
                ..blank
            },
            NotRunnable::Error(reason) => Submission {
                verdict: Verdict::Error,
                summary: reason,
                ..blank
            },
        }
    }

    fn ask_which(&self, best: &Version, worst: Version) -> Submission {
        let choice = Choice {
            kind: "versions",
            subject: text!(
                "Hay varias versiones del programa",
                "There are several versions of the program"
            ),
            question: text!(
                "La entrega tiene más de un archivo que resuelve la tarea, con notas distintas. ¿Cuenta el mejor? Con `reject` cuenta el peor, y con `entry`, en `students`, el que tú digas.",
                "The submission has more than one file that answers the assignment, and their marks differ. Does the best one count? With `reject` the worst does, and with `entry`, under `students`, the one that you name."
            ),
            detail: format!("{} · {}", best.caption(), worst.caption()),
        };
        self.ask(choice, [best.submission.clone(), worst.submission])
    }

    /// A result that waits for the teacher to accept the first of `outcomes`, or to reject it for the second.
    pub fn ask(
        &self,
        Choice {
            kind,
            subject,
            question,
            detail,
        }: Choice,
        outcomes: [Submission; 2],
    ) -> Submission {
        let open = self
            .task
            .assignment
            .weights
            .iter()
            .map(|(criterion, _)| Mark::new(criterion.id, MarkStatus::Open, 0.0));
        let (criteria, accepted): (Vec<Mark>, _) = (open.collect(), &outcomes[0]);
        let doubt = Doubt {
            id: short_digest(&kind.into()),
            criterion: criteria
                .first()
                .map(|mark| mark.id.clone())
                .unwrap_or_default(),
            mistake: Mistake::new(None, subject.clone(), Text::default()),
            subject: subject.clone(),
            question,
            detail: Some(detail.clone()),
            cost: None,
            answer: None,
        };
        Submission {
            summary: Text::build(|lang| format!("{} ({detail}).", subject.get(lang))),
            language: accepted.language.clone(),
            entry: accepted.entry.clone(),
            shape: accepted.shape.clone(),
            played: accepted.played.clone(),
            games: outcomes.iter().map(|outcome| outcome.games).sum(),
            criteria,
            doubts: vec![doubt],
            versions: outcomes.into(),
            ..self.blank.clone()
        }
    }
}

/// A question about which file counts.
pub struct Choice {
    /// What the question's id is made from.
    pub kind: &'static str,
    pub subject: Text,
    pub question: Text,
    /// The files that it is about.
    pub detail: String,
}

fn shape(listings: &[Listing]) -> Option<Shape> {
    let tokens: Vec<&str> = listings
        .iter()
        .flat_map(Listing::skeleton)
        .map(|(token, _)| token)
        .collect();
    Shape::new(
        listings
            .iter()
            .map(|listing| listing.path.clone())
            .collect(),
        &tokens,
    )
}
