//! One run and one lapse in it, written out as a proof.

use arbitro_base::{Outcome, Text, Value, text};
use arbitro_games::Hypothesis;

use crate::bind::{Lapse, Slip};
use crate::dialogue::{Line, Spot};
use crate::judge::{Expected, Fit, Judge, Secret};
use crate::play::Bout;
use crate::replay::within_game;
use crate::results::{Contrast, Proof, Step};
use crate::scenario::{Scenario, to_yaml};

const LONGEST_STEP: usize = 60;

pub struct Exhibit<'a> {
    pub judge: &'a Judge,
    pub bout: &'a Bout,
    pub fit: &'a Fit,
    pub lapse: &'a Lapse,
}

/// Whether the program's other faults make no difference to a game as far as `lapse`.
pub fn is_by_the_right_rules(judge: &Judge, bout: &Bout, fit: &Fit, lapse: &Lapse) -> bool {
    let (start, right) = (
        &fit.starts[lapse.game],
        Hypothesis::right(fit.hypothesis.options.clone()),
    );
    let turns = judge
        .truths(&bout.record, start, &right, false)
        .into_iter()
        .zip(&fit.truths[lapse.game]);
    turns
        .take((lapse.step + 1).saturating_sub(start.lead_lines))
        .all(|(right, theirs)| right.shows_the_same_as(theirs))
}

/// Some lines as one text, and the bytes of `spot` in it.
pub fn joined(lines: &[Line], spot: Option<Spot>) -> (String, Option<[usize; 2]>) {
    let marked = spot
        .and_then(|spot| lines.iter().position(|line| line.index == spot.line))
        .unwrap_or(0);
    let (mut text, mut bytes) = (String::new(), None);
    for line in lines
        .iter()
        .skip((marked + 1).saturating_sub(LONGEST_STEP))
        .take(LONGEST_STEP)
    {
        bytes = bytes.or(spot
            .filter(|spot| spot.line == line.index && spot.end as usize <= line.text.len())
            .map(|spot| [spot.start, spot.end].map(|at| text.len() + at as usize)));
        text.extend([&*line.text, "\n"]);
    }
    text.truncate(text.len() - usize::from(lines.last().is_some_and(|last| last.is_prompt)));
    (text, bytes)
}

impl Exhibit<'_> {
    pub fn proof(&self) -> Proof {
        let Exhibit {
            judge,
            bout,
            fit,
            lapse,
        } = *self;
        let start = &fit.starts[lapse.game];
        let mut moves = bout.record.moves(start);
        moves.truncate(lapse.step.saturating_sub(start.lead_lines));
        let is_possible = fit.secrets[lapse.game] != Secret::Impossible;
        let expected =
            Expected::new(judge.game, start, &moves, &fit.hypothesis).filter(|_| is_possible);
        let steps =
            bout.record
                .dialogue
                .steps
                .iter()
                .zip(0..=lapse.step)
                .map(|(step, position)| {
                    let due = expected
                        .as_ref()
                        .and_then(|expected| expected.dialogue.steps.get(position));
                    let plain = Step {
                        typed: step.typed.clone(),
                        expected: due.map(|due| joined(&due.lines, None).0),
                        actual: joined(&step.lines, None).0,
                        ..Step::default()
                    };
                    if position == lapse.step {
                        self.marked(plain, expected.as_ref())
                    } else {
                        plain
                    }
                });
        let secret = start
            .setup
            .secrets
            .first()
            .filter(|_| is_possible && judge.game.info().draws_secret());
        let preparation = secret.map(|secret| {
            let drawn = match fit.secrets[lapse.game] {
                Secret::Known => text!(
                    "En esta partida tu programa sorteó {secret}.",
                    "In this game your program drew {secret}."
                ),
                _ => text!(
                    "La partida no dejó ver el secreto, pero {secret} da estas mismas respuestas.",
                    "The game did not give its secret away, but {secret} gives these same answers."
                ),
            };
            drawn.then(&text!(
                "Para repetirla, cambia antes en tu código el sorteo por ese valor fijo.",
                "To repeat the game, first replace the draw in your code with that fixed value."
            ))
        });
        Proof {
            hidden: bout.game.hidden,
            finding: judge.explain(&bout.record, fit, lapse),
            preparation,
            typed: bout.typed_until(lapse.step),
            scenario: self.scenario(&moves).filter(|_| is_possible),
            steps: steps.collect(),
        }
    }

    /// The step of the lapse, with the wrong value and the right one set apart.
    fn marked(&self, plain: Step, expected: Option<&Expected>) -> Step {
        let Exhibit {
            judge,
            bout,
            fit,
            lapse,
        } = *self;
        let Some(fact) = lapse.fact.filter(|_| expected.is_some()) else {
            let shows_value = matches!(lapse.slip, Slip::Wrong | Slip::GivesAway);
            let (actual, actual_mark) = joined(
                &bout.record.dialogue.steps[lapse.step].lines,
                Some(lapse.spot).filter(|_| shows_value),
            );
            return Step {
                wrong: true,
                actual,
                actual_mark,
                in_words: self.in_words(),
                ..plain
            };
        };
        // The assignment may print the fact a few lines later than this program does.
        let start = &fit.starts[lapse.game];
        let whole = Expected::new(
            judge.game,
            start,
            &bout.record.moves(start),
            &fit.hypothesis,
        );
        let right =
            whole.and_then(|whole| judge.locate(whole, start, &fit.hypothesis, fact, lapse.due));
        let (due, expected_mark) = match &right {
            Some((step, lines, spot)) if *step == lapse.step => joined(lines, Some(*spot)),
            Some((_, lines, spot)) => joined(
                &lines
                    .iter()
                    .filter(|line| line.index == spot.line)
                    .cloned()
                    .collect::<Vec<_>>(),
                Some(*spot),
            ),
            None => (plain.expected.unwrap_or_default(), None),
        };
        let shows_value = matches!(lapse.slip, Slip::Wrong | Slip::Crossed | Slip::Misordered);
        let (actual, actual_mark) = joined(
            &bout.record.dialogue.steps[lapse.step].lines,
            Some(lapse.spot).filter(|_| shows_value),
        );
        Step {
            typed: plain.typed,
            expected: Some(due),
            actual,
            wrong: true,
            expected_mark,
            actual_mark,
            in_words: self.in_words(),
            read: Vec::new(),
        }
    }

    /// What no printed line can show.
    fn in_words(&self) -> Option<Contrast> {
        let truth = self.fit.truth(self.lapse.game, self.lapse.due);
        let is_over = truth.is_some_and(|truth| truth.outcome != Outcome::Unfinished);
        let is_on_screen = truth.is_some_and(|truth| {
            truth
                .facts
                .iter()
                .any(|fact| Some(fact.spec) == self.lapse.fact && fact.value == Value::OffScreen)
        });
        let actual: Text = match self.lapse.slip {
            _ if is_on_screen => {
                let expected = text!(
                    "Lo tecleado ya no se ve.",
                    "What was typed is no longer on the screen."
                );
                return Some(Contrast {
                    expected,
                    actual: text!(
                        "Lo tecleado sigue en pantalla.",
                        "What was typed is still on the screen."
                    ),
                });
            }
            Slip::EndsEarly => text!("La partida termina.", "The game ends."),
            Slip::GoesOn => text!("Pide otra jugada.", "It asks for another move."),
            Slip::Dies if self.bout.is_slow() => text!("Se queda colgado.", "It hangs."),
            Slip::Dies => text!("Se interrumpe con un error.", "It stops with an error."),
            Slip::FallsSilent => text!(
                "Sigue leyendo sin responder.",
                "It keeps reading without answering."
            ),
            _ => return None,
        };
        let expected = if is_over {
            text!("La partida ha terminado.", "The game is over.")
        } else {
            text!("La partida sigue.", "The game goes on.")
        };
        Some(Contrast { expected, actual })
    }

    /// The game as a scenario, if replaying that types these very lines and prints what is expected here.
    fn scenario(&self, moves: &[&str]) -> Option<String> {
        let Exhibit {
            judge,
            bout,
            fit,
            lapse,
        } = *self;
        let (game, start, options) = (judge.game, &fit.starts[lapse.game], &fit.hypothesis.options);
        let inputs = game.scenario(start, moves, options);
        let lines =
            game.script(&inputs, options).ok()?.lead.len() + inputs.list(game.info().moves).len();
        let is_faithful = lines == start.lead.len() + moves.len()
            && is_by_the_right_rules(judge, bout, fit, lapse);
        let (inputs, outcome) = within_game(game, &inputs, &Hypothesis::right(options.clone()))
            .filter(|_| is_faithful)?;
        let mut scenario = Scenario::new(game, None, options.clone(), inputs);
        scenario.expect.outcome = (outcome == Outcome::Aborted).then_some(outcome);
        Some(to_yaml(&scenario))
    }
}
