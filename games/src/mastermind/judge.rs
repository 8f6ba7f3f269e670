//! Holding a dialogue of Mastermind against the rules, with or without its secret.

use alloc::collections::BTreeMap;
use core::cell::RefCell;

use super::faults::Faulty;
use super::rules::{Laws, Repeats, Rules};
use super::{ATTEMPTS, COUNTS, SECRET, WINNING, wording};
use crate::codes::answer::{Answer, AnswerReader};
use crate::codes::code::{Code, Counts};
use crate::codes::deduce::{Case, Clue, MISPLACED_FIRST, Survey, Terms, unanswered};
use crate::prelude::*;
use crate::{
    Detail, Dialogue, Ending, Facts, Hypothesis, Inputs, Outcome, Place, Reconstruction, Setup, Trial,
};

static TERMS: Terms = Terms { say: wording::say_counts, counts: &COUNTS, win: &WINNING };

/// The text sets no limit on attempts, and its sample takes this many, so a lower one contradicts it.
const SAMPLE_ATTEMPTS: usize = 7;

pub(super) struct Reading<'a> {
    dialogue: &'a Dialogue,
    /// Each turn's guess, if it is well formed, and its answer. Ends with the game.
    pub turns: Vec<(Option<Code>, Answer)>,
    /// By how many clues they cover. A diagnosis tries thousands of hypotheses, and most score alike.
    surveys: RefCell<BTreeMap<(usize, Scoring), Survey>>,
}

/// All that matters of a hypothesis to which secrets fit one dialogue.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scoring {
    fault_forms: Vec<Option<u8>>,
    repeats: Option<Repeats>,
    misplaced_first: bool,
}

impl<'a> Reading<'a> {
    pub fn new(dialogue: &'a Dialogue, rules: &Rules) -> Reading<'a> {
        let mut reader = AnswerReader::new(&dialogue.opening);
        let mut turns = Vec::with_capacity(dialogue.turns.len());
        for (index, turn) in dialogue.turns.iter().enumerate() {
            let guess = rules.well_formed(&turn.typed.normal());
            let answer = guess.map(|guess| reader.turn(dialogue, index, guess)).unwrap_or_default();
            turns.push((guess, answer));
            if answer.won.or(answer.lost).is_some() {
                break;
            }
        }
        Reading { dialogue, turns, surveys: RefCell::default() }
    }

    pub fn is_over(&self) -> bool {
        self.turns.last().is_some_and(|(_, answer)| answer.won.or(answer.lost).is_some())
    }

    /// The answers that say something about the secret.
    pub fn clues(&self, hypothesis: &Hypothesis) -> Vec<Clue> {
        let misplaced_first = hypothesis.options.get(&MISPLACED_FIRST) == 1;
        let rules = Rules::new(&hypothesis.options);
        let guesses = self.turns.iter().filter_map(|(guess, answer)| Some(((*guess)?, answer)));
        let answered = guesses
            .filter(|(guess, answer)| answer.scores() || answer.may_mean_nothing && !rules.refuses(*guess));
        answered.map(|(guess, answer)| Clue::new(guess, answer, misplaced_first)).collect()
    }

    pub fn scoring(&self, hypothesis: &Hypothesis) -> Scoring {
        let scoring_faults = super::faults::ALL.iter().filter(|fault| fault.criterion != &ATTEMPTS);
        let has_repeats = self.turns.iter().any(|(guess, _)| guess.is_some_and(Code::has_repeats));
        let lacks_labels =
            self.turns.iter().any(|(_, answer)| answer.claim.is_some_and(|claim| !claim.labelled));
        Scoring {
            fault_forms: scoring_faults.map(|fault| hypothesis.faults.form(fault)).collect(),
            repeats: has_repeats.then(|| Rules::new(&hypothesis.options).repeats),
            misplaced_first: lacks_labels && hypothesis.options.get(&MISPLACED_FIRST) == 1,
        }
    }

    /// Searches every secret against `clues`, which are the first of this dialogue's under `hypothesis`.
    fn survey(&self, hypothesis: &Hypothesis, clues: &[Clue]) -> Survey {
        let mut surveys = self.surveys.borrow_mut();
        let known = surveys.entry((clues.len(), self.scoring(hypothesis)));
        known.or_insert_with(|| case(&Faulty::new(hypothesis), clues).survey()).clone()
    }

    /// The one secret that fits every answer before the win, if the winning guess only comes close to it
    /// and would make several of those answers wrong. Then the win is the wrong line.
    fn nearly_guessed(&self, hypothesis: &Hypothesis, clues: &[Clue], guess: Code) -> Option<Code> {
        let is_at_odds = || case(&Faulty::new(hypothesis), clues).misfits(guess) > 1;
        let (_, before) = clues.split_last().filter(|(last, _)| last.won.is_some() && is_at_odds())?;
        let survey = self.survey(hypothesis, before);
        let (counts, length) = (survey.best.score(guess), u32::from(guess.len()));
        let is_close = counts.exact + 1 == length || counts.exact + counts.misplaced == length;
        (survey.explained == before.len() && survey.left.last() == Some(&1) && is_close)
            .then_some(survey.best)
    }

    /// Checks that each guess is scored or refused as it should be. Returns how many did not count.
    fn check_each_guess(&self, rules: &Rules, trial: &mut Trial) -> u32 {
        let mut uncounted = 0;
        for (index, (guess, answer)) in self.turns.iter().enumerate() {
            let (place, ending) = (self.dialogue.turns[index].typed.place, self.dialogue.ending_after(index));
            let is_turned_down = ending == Ending::Waiting
                || ending != Ending::Died && answer.refused.or(answer.unclear).is_some();
            match *guess {
                Some(guess) if rules.refuses(guess) && answer.scores() => {
                    trial.breach(&COUNTS, place, || {
                        text!(
                            "{guess} repite cifras, así que hay que rechazarla.",
                            "{guess} repeats a digit, so it must be refused."
                        )
                    })
                }
                Some(_) if answer.scores() || answer.lost.is_some() => {}
                Some(guess) if answer.may_mean_nothing && !rules.refuses(guess) => {}
                Some(_) if ending == Ending::Died => trial.must_go_on(&COUNTS, self.dialogue),
                Some(guess) if !rules.refuses(guess) || !is_turned_down => {
                    unanswered(guess, place, answer, &TERMS, trial)
                }
                _ => {
                    uncounted += 1;
                    if matches!(ending, Ending::Exited | Ending::Died) {
                        trial.outcome = Outcome::Aborted;
                    }
                }
            }
        }
        uncounted
    }

    /// The secret that the end of the game gives away.
    fn revealed(&self, laws: &Faulty) -> Option<Code> {
        let (guess, answer) = self.turns.last()?;
        let length = usize::from(laws.space().length);
        let told =
            answer.revealed.and_then(|(value, _)| laws.rules().well_formed(&format!("{value:0length$}")));
        told.or(guess.filter(|_| answer.won.is_some() && laws.wins_only_on_secret()))
    }

    fn check_answers(&self, hypothesis: &Hypothesis, laws: &Faulty, trial: &mut Trial) {
        let clues = self.clues(hypothesis);
        let case = case(laws, &clues);
        let Some(secret) = self.revealed(laws) else {
            let survey = case.check_unknown(self.survey(hypothesis, &clues), &TERMS, trial);
            trial.secret = (survey.explained == clues.len() && survey.left.last() == Some(&1))
                .then(|| survey.best.to_string());
            trial.candidates = survey.left;
            return;
        };
        if trial.detail == Detail::Counted {
            trial.candidates = self.survey(hypothesis, &clues).left;
            // The winning guess only confirms what is left.
            trial.candidates.truncate(clues.iter().filter(|clue| clue.won.is_none()).count() + 1);
        }
        let secret = self.nearly_guessed(hypothesis, &clues, secret).unwrap_or(secret);
        case.check(secret, &TERMS, trial);
        if laws.space().holds(secret) {
            trial.secret = Some(secret.to_string());
        } else {
            let place = self.dialogue.turns[self.turns.len() - 1].typed.place;
            trial.breach(&SECRET, place, || {
                text!(
                    "El código secreto es {secret}, pero sus cifras deben ser distintas.",
                    "The secret code is {secret}, but its digits must be distinct."
                )
            });
        }
    }

    fn check_attempts(&self, won: Place, answer: &Answer, uncounted: u32, laws: &Faulty, trial: &mut Trial) {
        let right = laws.attempts_shown(self.turns.len() as u32 - uncounted);
        match answer.attempts {
            // Whether a refused guess is an attempt is left open.
            Some((shown, _)) if (i64::from(right)..=i64::from(right + uncounted)).contains(&shown) => trial.reach(&ATTEMPTS),
            _ if answer.may_count(right) => trial.reach(&ATTEMPTS),
            Some((shown, place)) => trial.breach(&ATTEMPTS, place, || {
                text!("Los intentos son {right}, no {shown}: cuentan todas las propuestas, también la ganadora.", "The attempts are {right}, not {shown}: every guess counts, the winning one too.")
            }),
            None => trial.breach(&ATTEMPTS, won, || text!("Falta el número de intentos, que es {right}.", "The number of attempts is missing: it is {right}.")),
        }
    }

    /// Judges a game that the program ends without a win.
    fn check_giving_up(&self, answer: &Answer, trial: &mut Trial) {
        let place = answer.lost.unwrap_or(self.dialogue.end());
        if self.turns.len() < SAMPLE_ATTEMPTS {
            return trial.breach(&WINNING, place, || {
                text!(
                    "La partida termina aquí, pero nadie ha adivinado el código.",
                    "The game ends here, but the code has not been guessed."
                )
            });
        }
        trial.outcome = Outcome::Lost;
        trial.note(place, || {
            text!(
                "El programa limita los intentos, cosa que el enunciado no pide.",
                "The program limits the attempts, which the assignment does not ask for."
            )
        });
    }
}

pub(super) fn case<'a>(
    laws: &'a Faulty,
    clues: &'a [Clue],
) -> Case<'a, impl Fn(Code, Code, Counts) -> (Counts, bool)> {
    Case { space: laws.space(), clues, answer: |secret, guess, before| laws.answer(secret, guess, before) }
}

impl Facts for Reading<'_> {
    fn test(&self, hypothesis: &Hypothesis, trial: &mut Trial) {
        let laws = Faulty::new(hypothesis);
        let Some((_, answer)) = self.turns.last() else { return trial.must_go_on(&COUNTS, self.dialogue) };
        let uncounted = self.check_each_guess(laws.rules(), trial);
        self.check_answers(hypothesis, &laws, trial);
        if trial.secret.is_some() {
            trial.reach(&SECRET);
        }
        if let Some(won) = answer.won {
            trial.outcome = Outcome::Won;
            self.check_attempts(won, answer, uncounted, &laws, trial);
        } else if answer.lost.is_some() || answer.scores() && self.dialogue.ending == Ending::Exited {
            self.check_giving_up(answer, trial);
        } else if answer.scores() {
            trial.must_go_on(&COUNTS, self.dialogue);
        }
    }

    fn reconstruct(&self, hypothesis: &Hypothesis) -> Option<Reconstruction> {
        let (laws, clues) = (Faulty::new(hypothesis), self.clues(hypothesis));
        let secret = match self.revealed(&laws).filter(|secret| laws.space().holds(*secret)) {
            Some(secret) => self.nearly_guessed(hypothesis, &clues, secret).unwrap_or(secret),
            None => self.survey(hypothesis, &clues).best,
        };
        let mut is_won = false;
        let guesses = self.dialogue.moves_from(0).take(self.turns.len()).map(crate::normal_form);
        let guesses = guesses.take_while(|guess| {
            !core::mem::replace(&mut is_won, laws.rules().well_formed(guess) == Some(secret))
        });
        let inputs = Inputs::default().with("secret", [secret]).with("guesses", guesses);
        let secret = secret.to_string();
        Some(Reconstruction {
            inputs: laws.rules().space.secret(&secret).map(|_| inputs),
            setup: Setup { secrets: vec![secret], ..Setup::default() },
            lead: Vec::new(),
            lead_turns: 0,
        })
    }
}
