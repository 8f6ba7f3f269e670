//! The shortest game that shows a mistake, found by running the real program again.

use std::io;

use arbitro_games::{Criterion, Detail, Ending, Finding, Hypothesis, Inputs, Outcome, Plan};

use super::Match;
use super::bout::Bout;
use super::exam::{Exam, is_slow};
use crate::judge::{Expected, Judge};
use crate::recording::Exchange;
use crate::replay::{behaviour, within_game};
use crate::results::{Proof, Step};
use crate::scenario::{Scenario, to_yaml};
use crate::shrink::shrink;

/// How many times a program is run again to shorten one proof.
const RUNS: usize = 16;
/// How many shorter games are tried on the rules alone, which costs next to nothing.
const SIMULATIONS: usize = 400;
const LONGEST_STEP: usize = 60;

/// What a proof must show.
pub enum Claim<'a> {
    /// That the program follows the rules `with` a fault, and not those `without` it.
    Fault {
        with: &'a Hypothesis,
        without: &'a Hypothesis,
    },
    Breaks {
        hypothesis: &'a Hypothesis,
        criterion: &'static Criterion,
    },
    /// That it dies or hangs as it did in the bout at this position.
    Stops {
        hypothesis: &'a Hypothesis,
        bout: usize,
    },
}

impl Claim<'_> {
    fn rules(&self) -> &Hypothesis {
        let (Claim::Fault { without: hypothesis, .. }
        | Claim::Breaks { hypothesis, .. }
        | Claim::Stops { hypothesis, .. }) = self;
        hypothesis
    }

    /// The finding with which `bout` shows it.
    fn finding(&self, judge: &Judge, bout: &Bout) -> Option<Finding> {
        let facts = judge.game.read(&bout.dialogue, &judge.options);
        let trial = judge.trial(&*facts, self.rules(), Detail::Explained);
        let dies = bout.dialogue.ending == Ending::Died && trial.outcome == Outcome::Unfinished;
        let mut findings = trial.findings.into_iter();
        match self {
            Claim::Fault { with, .. } => {
                findings.next().filter(|_| judge.trial(&*facts, with, Detail::Bare).findings.is_empty())
            }
            Claim::Breaks { criterion, .. } => findings
                .find(|finding| {
                    finding.criterion == *criterion && !(dies && finding.place == bout.dialogue.end())
                })
                .filter(|_| {
                    bout.dialogue.ending != Ending::Waiting
                        || bout.dialogue.turns.iter().any(|turn| !turn.reply.is_empty())
                }),
            Claim::Stops { .. } if dies => findings.next_back(),
            Claim::Stops { .. } => findings.next().filter(|_| bout.dialogue.ending == Ending::Waiting),
        }
    }
}

pub fn prove(exam: &mut Exam<'_>, claim: &Claim<'_>) -> io::Result<Option<Proof>> {
    let judge = exam.judge();
    let length = |bout: &Bout, finding: &Finding| bout.dialogue.moves_before(finding.place);
    let showing = exam
        .bouts
        .iter()
        .enumerate()
        .filter(|(index, _)| !matches!(claim, Claim::Stops { bout, .. } if bout != index));
    let showing = showing.filter_map(|(index, bout)| Some((index, claim.finding(judge, bout)?)));
    // A game whose secret came out makes a plainer proof than one where no secret fits.
    let rank = |(index, finding): &(usize, Finding)| {
        (exam.bouts[*index].hidden, !finding.conflicts.is_empty(), length(&exam.bouts[*index], finding))
    };
    let Some((index, finding)) = showing.min_by_key(rank) else { return Ok(None) };
    let original = &exam.bouts[index];
    let (plan, hidden, entropy) = (original.plan.clone(), original.hidden, original.entropy);
    let proof = write(judge, claim, original, &finding);
    let moves = length(original, &finding);
    let Some(inputs) =
        inputs_up_to(judge, claim, original, moves).filter(|_| !is_slow(original) && moves > 1)
    else {
        return Ok(Some(proof));
    };

    let (mut best, mut error) = ((moves, proof), None);
    let mut shows_live = |inputs: &Inputs<'static>| {
        let game = Match { plan: Plan { inputs: inputs.clone(), ..plan.clone() }, hidden };
        let Ok(bout) = exam.run(game, entropy).map_err(|failure| error = Some(failure)) else { return false };
        let finding = claim.finding(judge, &bout).filter(|found| {
            length(&bout, found) <= best.0 && found.conflicts.len() <= finding.conflicts.len()
        });
        finding
            .map(|finding| best = (length(&bout, &finding), write(judge, claim, &bout, &finding)))
            .is_some()
    };
    let simulated = match claim {
        Claim::Fault { with, without } => {
            let differs = |inputs: &Inputs<'_>| {
                behaviour(judge.game, inputs, with) != behaviour(judge.game, inputs, without)
            };
            differs(&inputs)
                .then(|| shrink(judge.game.info(), &inputs, SIMULATIONS, |inputs| differs(inputs)))
        }
        _ => None,
    };
    if !simulated.is_some_and(|shortest| shortest == inputs || shows_live(&shortest)) {
        shrink(judge.game.info(), &inputs, RUNS, &mut shows_live);
    }
    error.map_or(Ok(Some(best.1)), Err)
}

/// The inputs of a bout, as far as its first `moves` typed lines.
fn inputs_up_to(judge: &Judge, claim: &Claim<'_>, bout: &Bout, moves: usize) -> Option<Inputs<'static>> {
    let facts = judge.game.read(&bout.dialogue, &judge.options);
    // The secret that the program had is the one that fits its own rules.
    let played =
        facts.reconstruct(if let Claim::Fault { with, .. } = claim { with } else { claim.rules() })?;
    let typed = bout.dialogue.moves_from(played.lead_turns).take(moves.saturating_sub(played.lead_turns));
    Some(played.inputs.ok()?.with(judge.game.info().moves, typed))
}

fn write(judge: &Judge, claim: &Claim<'_>, bout: &Bout, finding: &Finding) -> Proof {
    let dialogue = &bout.dialogue;
    let moves = dialogue.moves_before(finding.place);
    let right = Hypothesis::right(claim.rules().options.clone());
    let facts = judge.game.read(dialogue, &judge.options);
    let played = facts.reconstruct(claim.rules());
    let expected = played.and_then(|played| Expected::new(judge.game, dialogue, &played, &right));
    let steps = (0..=moves).map(|after| {
        let part = expected.as_ref().and_then(|expected| {
            Some((expected, expected.parts.iter().find(|part| part.after_moves.end == after + 1)?))
        });
        let printed: Vec<&str> =
            dialogue.printed_after(after).iter().take(LONGEST_STEP).map(|line| &*line.text).collect();
        let ends_line = dialogue.printed_after(after).last().is_some_and(|last| !last.is_prompt);
        Step {
            typed: after.checked_sub(1).and_then(|turn| dialogue.turns[turn].typed.text.clone()),
            expected: part.map(|(expected, part)| expected.text[part.range.clone()].into()),
            actual: printed.join("\n") + if ends_line { "\n" } else { "" },
            wrong: after == moves,
        }
    });
    let mut left = moves;
    let typed = bout.exchanges.iter().filter_map(|exchange| match exchange {
        Exchange::Move(line) if left > 0 => {
            left -= 1;
            Some(line.clone())
        }
        Exchange::Aside(line) if left > 0 => Some(line.clone()),
        _ => None,
    });
    let scenario = inputs_up_to(judge, claim, bout, moves)
        .and_then(|inputs| within_game(judge.game, &inputs, &Hypothesis::right(judge.options.clone())));
    let scenario = scenario.map(|(inputs, outcome)| {
        let mut scenario = Scenario::new(judge.game, None, judge.options.clone(), inputs);
        scenario.expect.outcome = (outcome == Outcome::Aborted).then_some(outcome);
        to_yaml(&scenario)
    });
    Proof {
        hidden: bout.hidden,
        finding: finding.message.clone(),
        typed: typed.collect(),
        scenario,
        steps: steps.collect(),
    }
}
