//! The games that one program is put through, and the further ones that settle a diagnosis.

use std::io;
use std::time::{Duration, SystemTime};

use arbitro_games::{Detail, Ending, Facts, FaultSpec, Hypothesis, Outcome, Plan, Suspicion, Text, Trial};

use super::bout::{self, Approach, Bout};
use super::{Dialogues, Grader, Match, generated};
use crate::audit::pool;
use crate::judge::Judge;
use crate::recording::Saved;
use crate::replay::behaviour;
use crate::run::{Entropy, Program, Stop};

/// Two scoring faults and two that show apart.
const MOST_FAULTS: usize = 4;
/// The games played to confirm a diagnosis before it is given.
const CONFIRMING_GAMES: u64 = 8;
/// The games added, at most, to see enough of a program's secrets.
const MORE_SECRETS: u64 = 30;
const REAL_CLOCK_GAMES: u64 = 3;

pub struct Exam<'a> {
    pub grader: &'a Grader<'a>,
    program: Program,
    approach: Approach,
    pub bouts: Vec<Bout>,
    /// How many times the program has been started.
    pub runs: u32,
    /// Whether some games were left out because the program used up a limit in too many.
    pub is_cut_short: bool,
    /// The number of the next generated game.
    next_generated: u64,
}

impl<'a> Exam<'a> {
    /// Plays the first game, trying other ways into the program if the usual one leads nowhere.
    pub fn begin(
        grader: &'a Grader<'a>,
        program: Program,
        opening: Option<&[String]>,
    ) -> io::Result<Exam<'a>> {
        let approach = Approach { opening: opening.unwrap_or_default().to_vec(), ..Approach::default() };
        let mut exam = Exam {
            grader,
            program,
            approach,
            bouts: Vec::new(),
            runs: 0,
            is_cut_short: false,
            next_generated: grader.assignment.generated.into(),
        };
        exam.play(grader.matches[0].clone())?;
        // A first move that goes wrong may have been taken as the answer to some question.
        let (is_understood, first) = (exam.is_understood(), &exam.bouts[0]);
        let starts_badly = lone_trial(exam.judge(), first)
            .findings
            .first()
            .is_some_and(|finding| first.dialogue.moves_before(finding.place) <= 1);
        if is_understood && !(starts_badly && exam.judge().game.info().draws_secret) || is_slow(first) {
            return Ok(exam);
        }
        let usual = exam.approach.clone();
        let manners =
            (1..exam.judge().game.info().manners).map(|manner| Approach { manner, ..usual.clone() });
        let answers = ["", "1", "Irene", "s", "Irene\nHugo"].into_iter().filter(|_| opening.is_none());
        let openings = answers.map(|answer| Approach {
            opening: answer.split('\n').map(String::from).collect(),
            ..Approach::default()
        });
        for approach in manners.chain([Approach { skips_questions: true, ..usual.clone() }]).chain(openings) {
            exam.approach = approach;
            let bout = exam.run(grader.matches[0].clone(), exam.bouts[0].entropy)?;
            if understands(exam.judge(), &bout)
                && (!is_understood || lone_trial(exam.judge(), &bout).findings.is_empty())
            {
                exam.bouts = vec![bout];
                return Ok(exam);
            }
            if is_slow(&bout) {
                break;
            }
        }
        Ok(Exam { approach: usual, ..exam })
    }

    pub fn judge(&self) -> &'a Judge {
        &self.grader.judge
    }

    /// Whether the program plays the game at all, rightly or not.
    pub fn is_understood(&self) -> bool {
        self.bouts.first().is_some_and(|bout| understands(self.judge(), bout))
    }

    /// Plays a game without keeping it.
    pub fn run(&mut self, game: Match, entropy: Entropy) -> io::Result<Bout> {
        self.runs += 1;
        bout::play(self.judge(), &self.program, &self.approach, game, entropy)
    }

    fn play(&mut self, game: Match) -> io::Result<()> {
        let entropy = Entropy::Seeded(game.plan.seed);
        let bout = self.run(game, entropy)?;
        self.bouts.push(bout);
        Ok(())
    }

    fn play_generated(&mut self) -> io::Result<()> {
        self.next_generated += 1;
        self.play(Match { plan: generated(self.grader.assignment, self.next_generated - 1), hidden: false })
    }

    /// Plays the remaining games, unless the program turns out to be hopeless.
    pub fn play_all(&mut self) -> io::Result<()> {
        for game in &self.grader.matches[1..] {
            if self.is_hopeless() {
                self.is_cut_short = true;
                break;
            }
            self.play(game.clone())?;
        }
        Ok(())
    }

    /// Each game that ends at a limit costs seconds, so only a few are allowed. Those that were over
    /// first do not count against the program, and end the exam only once every rule has been tested.
    fn is_hopeless(&self) -> bool {
        let judge = self.judge();
        let trial = |bout: &Bout| lone_trial(judge, bout);
        if self
            .bouts
            .iter()
            .any(|bout| matches!(bout.stop, Some(Stop::Lacks { .. } | Stop::CannotStart { .. })))
        {
            return true;
        }
        let slow: Vec<Trial> = self.bouts.iter().filter(|bout| is_slow(bout)).map(trial).collect();
        let stuck = slow.iter().filter(|trial| !trial.findings.is_empty()).count();
        let has_tested_all = || {
            let reached: Vec<_> = self.bouts.iter().flat_map(|bout| trial(bout).reached).collect();
            judge
                .game
                .info()
                .criteria
                .iter()
                .all(|criterion| **criterion == arbitro_games::WORDING || reached.contains(criterion))
        };
        stuck >= self.bouts.len().min(2) || slow.len() >= 4 && has_tested_all()
    }

    pub fn facts(&self) -> Vec<Box<dyn Facts + '_>> {
        self.bouts.iter().map(|bout| self.judge().game.read(&bout.dialogue, &self.judge().options)).collect()
    }

    fn explanations(&self) -> Vec<Hypothesis> {
        let facts = self.facts();
        self.judge().explanations(
            &facts.iter().map(|facts| &**facts).collect::<Vec<_>>(),
            MOST_FAULTS,
            |_| true,
        )
    }

    /// The rival explanations that are left after further games, aimed at telling them apart.
    pub fn diagnose(&mut self) -> io::Result<Vec<Hypothesis>> {
        let rivals = self.explanations();
        let Some(first) = rivals.first().filter(|first| !first.faults.is_empty() && !self.is_cut_short)
        else {
            return Ok(rivals);
        };
        let (game, assignment) = (self.judge().game, self.grader.assignment);
        for rival in rivals.iter().filter(|rival| !rival.faults.iter().eq(first.faults.iter())).take(6) {
            let mut telling = pool(game, &assignment.options, assignment.seed)
                .filter(|inputs| behaviour(game, inputs, first) != behaviour(game, inputs, rival));
            if let Some(inputs) =
                telling.find(|inputs| self.bouts.iter().all(|bout| bout.plan.inputs != *inputs))
            {
                self.play(Match {
                    plan: Plan { optional: true, ..Plan::new("tie-break", inputs) },
                    hidden: false,
                })?;
            }
        }
        for _ in 0..CONFIRMING_GAMES {
            self.play_generated()?;
        }
        Ok(self.explanations())
    }

    fn suspicion(&self, hypothesis: &Hypothesis) -> Suspicion {
        let secret = |facts: &dyn Facts| {
            Some(self.judge().trial(facts, hypothesis, Detail::Bare))
                .filter(|trial| trial.findings.is_empty())?
                .secret
        };
        let secrets: Vec<String> = self.facts().iter().filter_map(|facts| secret(&**facts)).collect();
        if secrets.is_empty() {
            Suspicion::Clear
        } else {
            self.judge().game.suspect_secrets(&secrets, &self.judge().options)
        }
    }

    /// Plays on until the secrets seen are enough to go by, if they ever are.
    fn gather_secrets(&mut self, hypothesis: &Hypothesis) -> io::Result<Suspicion> {
        for _ in 0..MORE_SECRETS {
            match self.suspicion(hypothesis) {
                Suspicion::NeedsMore => self.play_generated()?,
                settled => return Ok(settled),
            }
        }
        Ok(self.suspicion(hypothesis))
    }

    /// A fault in how the program draws its secrets. Seeded runs can make a fair draw look rigged,
    /// so it is confirmed by games that start in different seconds of the real clock.
    pub fn secret_fault(
        &mut self,
        hypothesis: &Hypothesis,
    ) -> io::Result<Option<(&'static FaultSpec, Text)>> {
        if !self.judge().game.info().draws_secret || self.is_cut_short {
            return Ok(None);
        }
        let mut suspicion = self.gather_secrets(hypothesis)?;
        // A program may draw its secrets from what forked games share, such as the order of a set.
        if matches!(suspicion, Suspicion::Fault(..)) && self.program.start_afresh_from_now() {
            for Bout { plan, hidden, .. } in std::mem::take(&mut self.bouts) {
                self.play(Match { plan, hidden })?;
            }
            suspicion = self.gather_secrets(hypothesis)?;
        }
        for number in 0..REAL_CLOCK_GAMES {
            if !matches!(suspicion, Suspicion::Fault(..)) {
                break;
            }
            if number > 0 {
                let into_second = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.subsec_millis());
                std::thread::sleep(Duration::from_millis((1020 - into_second).into()));
            }
            let plan = Plan { name: "real-clock".into(), ..generated(self.grader.assignment, number) };
            let bout = self.run(Match { plan, hidden: false }, Entropy::Real)?;
            self.bouts.push(bout);
            suspicion = self.suspicion(hypothesis);
        }
        Ok(match suspicion {
            Suspicion::Fault(fault, evidence) => Some((fault, evidence)),
            Suspicion::Clear | Suspicion::NeedsMore => None,
        })
    }

    pub fn recordings(&self) -> Dialogues {
        let recording = |(bout, number): (&Bout, usize)| {
            let name = format!("{number:02}-{}.cast", bout.plan.name);
            (name, Saved::write(self.judge(), &bout.plan.name, &bout.exchanges, bout.dialogue.ending))
        };
        self.bouts.iter().zip(1..).map(recording).collect()
    }
}

/// Whether a game ended at a limit that takes a while to reach.
pub fn is_slow(bout: &Bout) -> bool {
    matches!(
        bout.stop,
        Some(Stop::Looping | Stop::Sleeping | Stop::Memory | Stop::Processes | Stop::FileSize)
    )
}

fn lone_trial(judge: &Judge, bout: &Bout) -> Trial {
    judge.fairest_trial(&*judge.game.read(&bout.dialogue, &judge.options), Detail::Bare).1
}

/// Whether a dialogue is a game, with no sign that an unanswered question took its first move.
fn understands(judge: &Judge, bout: &Bout) -> bool {
    let dialogue = &bout.dialogue;
    let trial = lone_trial(judge, bout);
    let is_early = |place| dialogue.moves_before(place) <= 3;
    let is_gap = |place| {
        dialogue.turns.iter().any(|turn| turn.typed.place == place) && is_early(place)
            || dialogue.turns.len() <= 1
    };
    let stumbles = trial.unreadable.as_ref().is_some_and(|(place, _)| is_early(*place))
        || trial.findings.iter().any(|finding| is_gap(finding.place));
    let is_read = !trial.reached.is_empty()
        || trial
            .findings
            .iter()
            .any(|finding| dialogue.turns.iter().all(|turn| turn.typed.place != finding.place));
    let dies_at_once = dialogue.ending != Ending::Waiting
        && trial.outcome == Outcome::Unfinished
        && dialogue.turns.len() <= 1;
    is_read && !stumbles && !dies_at_once
}
