//! The shortest input that shows a mistake, run on a fresh start, and written out for the student.

use std::borrow::Cow;

use arbitro_base::{Criterion, Item, Text, Value, text};

use super::{Paper, Take, of_the_judge};
use crate::bind::{Lapse, Slip};
use crate::exercise::{Edge, Origin, Trial};
use crate::grade::exhibit::joined;
use crate::judge::Charge;
use crate::recording::Exchange;
use crate::results::{Contrast, Mistake, Proof, Step};
use crate::run::NotRunnable;
use crate::scenario::Script;

/// How many times a program is run again to shorten one proof.
const RUNS: usize = 12;
/// How many of the inputs that showed a charge are typed again before giving it up.
const MOST_REPEATS: usize = 3;

impl Take<'_> {
    /// The lower, the better a proof it makes.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let printed: usize = self
            .trial
            .dialogue
            .steps
            .iter()
            .flat_map(|step| &step.lines)
            .map(|line| line.text.len())
            .sum();
        (self.trial.is_hidden(), self.trial.length(), printed)
    }

    /// The text at a lapse.
    pub(super) fn shown(&self, lapse: &Lapse) -> Option<&str> {
        let line = self.attempt.dialogue.steps[lapse.step]
            .lines
            .iter()
            .find(|line| line.index == lapse.spot.line)?;
        line.text
            .get(lapse.spot.start as usize..lapse.spot.end as usize)
    }
}

impl<'a> Paper<'a> {
    /// Runs a trial, and returns it if it goes wrong as the charge says.
    fn show(
        &self,
        charge: &Charge<&Criterion>,
        trial: Cow<'a, Trial>,
    ) -> Result<Option<(Take<'a>, Lapse)>, NotRunnable> {
        let take = self.take(&self.way, trial)?;
        let others = self
            .takes
            .iter()
            .filter(|other| other.trial.lines != take.trial.lines);
        let binding = self.bind([&take].into_iter().chain(others));
        let is_alike = |lapse: &Lapse| {
            lapse.game == 0
                && lapse.ground.is_some()
                && lapse.stake.criterion == *charge.claim()
                && charge.lapses().iter().any(|other| other.slip == lapse.slip)
        };
        Ok(binding
            .lapses
            .into_iter()
            .find(is_alike)
            .map(|lapse| (take, lapse)))
    }

    /// None if no input shows the charge a second time.
    pub(super) fn prove(
        &self,
        charge: &Charge<&Criterion>,
    ) -> Result<Option<(Take<'a>, Lapse)>, NotRunnable> {
        let mut ranked: Vec<&Take<'a>> = charge
            .lapses()
            .iter()
            .map(|lapse| &self.takes[lapse.game])
            .collect();
        ranked.sort_by_key(|take| take.rank());
        let shortest = ranked
            .first()
            .filter(|take| !take.is_slow() && !take.trial.is_hidden());
        let shortened = shortest
            .map(|take| self.shorten(charge, take.trial.clone()))
            .transpose()?;
        self.entrant.program.start_afresh_from_now();
        let repeats = if ranked.first().is_some_and(|take| take.is_slow()) {
            1
        } else {
            MOST_REPEATS
        };
        for trial in shortened
            .into_iter()
            .chain(ranked.iter().take(repeats).map(|take| take.trial.clone()))
        {
            if let Some(shown) = self.show(charge, trial)? {
                return Ok(Some(shown));
            }
        }
        Ok(None)
    }

    fn shorten(
        &self,
        charge: &Charge<&Criterion>,
        mut best: Cow<'a, Trial>,
    ) -> Result<Cow<'a, Trial>, NotRunnable> {
        let (exercise, limit) = (self.exercise(), self.runs.get() + RUNS as u32);
        let mut inputs = exercise.shortened(&best).into_iter();
        while let Some(input) = inputs.next().filter(|_| self.runs.get() < limit) {
            let Some(trial) = exercise
                .try_lines(&input, Origin::Drawn)
                .map_err(of_the_judge)?
            else {
                continue;
            };
            if !exercise.is_in_span(&trial)
                || exercise
                    .edges_of(&trial)
                    .map_err(of_the_judge)?
                    .iter()
                    .any(|edge| *edge != Edge::Shortest)
            {
                continue;
            }
            if let Some((take, _)) = self
                .show(charge, Cow::Owned(trial))?
                .filter(|(take, _)| !take.is_slow())
            {
                best = take.trial;
                inputs = exercise.shortened(&best).into_iter();
            }
        }
        Ok(best)
    }

    pub(super) fn mistake(&self, take: &Take<'_>, lapse: &Lapse) -> Mistake {
        let criterion = lapse.stake.criterion;
        let about = |what: Text| {
            Text::build(|lang| format!("{}: {}", criterion.title.get(lang), what.get(lang)))
        };
        let title = match lapse.slip {
            Slip::Unchanging => text!("No calcula la respuesta", "Works out no answer"),
            Slip::EndsEarly => text!("Termina antes de tiempo", "Stops too soon"),
            Slip::GoesOn => text!("Sigue preguntando", "Goes on asking"),
            Slip::Absent => about(text!("falta", "missing")),
            _ => about(text!("incorrecto", "wrong")),
        };
        let explanation = text!(
            "Con alguna entrada, tu programa no hace lo que pide el ejercicio.",
            "On some input, your program does not do what the exercise asks."
        );
        Mistake {
            proof: Some(self.proof(take, lapse)),
            ..Mistake::new(Some(criterion.id), title, explanation)
        }
    }

    /// A whole run, with nothing marked.
    pub(super) fn plain_proof(&self, take: &Take<'_>, finding: &Text) -> Proof {
        let steps = take
            .attempt
            .dialogue
            .steps
            .iter()
            .zip(0..)
            .map(|(step, position)| Step {
                typed: step.typed.clone(),
                expected: take
                    .trial
                    .dialogue
                    .steps
                    .get::<usize>(position)
                    .filter(|_| self.is_aligned())
                    .map(|due| joined(&due.lines, None).0),
                actual: joined(&step.lines, None).0,
                ..Step::default()
            });
        let typed = take
            .attempt
            .exchanges
            .iter()
            .filter(|exchange| !matches!(exchange, Exchange::Printed(_)));
        Proof {
            hidden: take.trial.is_hidden(),
            finding: finding.clone(),
            preparation: None,
            typed: typed.map(|exchange| exchange.text().into()).collect(),
            scenario: Some(
                Script {
                    solution: None,
                    name: "input".into(),
                    input: take.trial.run.typed.clone(),
                }
                .to_yaml(),
            ),
            steps: steps.collect(),
        }
    }

    pub(super) fn proof(&self, take: &Take<'_>, lapse: &Lapse) -> Proof {
        let (trial, mut proof) = (&take.trial, self.plain_proof(take, &finding(take, lapse)));
        proof.steps.truncate(lapse.step + 1);
        let due = trial
            .expected
            .spots
            .iter()
            .find(|(step, fact, _)| *step == lapse.due && Some(*fact) == lapse.fact);
        let (expected, expected_mark) = joined(
            &trial.dialogue.steps[lapse.due].lines,
            due.map(|(.., spot)| *spot),
        );
        let is_at_value = matches!(lapse.slip, Slip::Wrong | Slip::Crossed);
        let (actual, actual_mark) = joined(
            &take.attempt.dialogue.steps[lapse.step].lines,
            Some(lapse.spot).filter(|_| is_at_value),
        );
        let is_over = lapse.due == trial.lines.len();
        let happens = match lapse.slip {
            Slip::EndsEarly => Some(text!("Termina.", "It ends.")),
            Slip::GoesOn => Some(text!("Pide otro dato.", "It asks for more.")),
            Slip::Dies if take.is_slow() => Some(text!("Se queda colgado.", "It hangs.")),
            Slip::Dies => Some(text!(
                "Se interrumpe con un error.",
                "It stops with an error."
            )),
            _ => None,
        };
        let should = if is_over {
            text!("Termina.", "It ends.")
        } else {
            text!("Pide el dato siguiente.", "It asks for the next value.")
        };
        let in_words = happens.map(|actual| Contrast {
            expected: should,
            actual,
        });
        let typed = proof.steps[lapse.step].typed.take();
        proof.steps[lapse.step] = Step {
            typed,
            expected: Some(expected),
            actual,
            wrong: true,
            expected_mark,
            actual_mark,
            in_words,
            read: Vec::new(),
        };
        proof
    }
}

/// What the program does at a lapse, and what is right.
fn finding(take: &Take<'_>, lapse: &Lapse) -> Text {
    let facts = &take.trial.expected.truths[lapse.due].facts;
    let value = facts
        .iter()
        .find(|fact| Some(fact.spec) == lapse.fact)
        .map(|fact| &fact.value);
    let spot = take
        .trial
        .expected
        .spots
        .iter()
        .find(|(step, fact, _)| *step == lapse.due && Some(*fact) == lapse.fact)
        .map(|(.., spot)| spot);
    let right = spot.and_then(|spot| {
        let line = take.trial.dialogue.steps[lapse.due]
            .lines
            .iter()
            .find(|line| line.index == spot.line)?;
        line.text.get(spot.start as usize..spot.end as usize)
    });
    let shown = take.shown(lapse).unwrap_or_default();
    match (lapse.slip, value, right) {
        (Slip::Dies, ..) => text!("El programa se interrumpe.", "The program breaks off."),
        (Slip::EndsEarly, ..) => text!(
            "El programa termina cuando aún quedan datos por leer.",
            "The program ends while there is still input to read."
        ),
        (Slip::GoesOn, ..) => text!(
            "El programa sigue preguntando cuando ya debía haber terminado.",
            "The program goes on asking when it should have ended."
        ),
        (Slip::Unchanging, ..) => text!(
            "Se teclee lo que se teclee, el programa escribe lo mismo o repite lo tecleado.",
            "Whatever is typed, the program prints the same, or says it back."
        ),
        (Slip::Wrong, Some(Value::Figure(_)), _) => {
            text!(
                "La figura no tiene la forma pedida.",
                "The figure does not have the right shape."
            )
        }
        (Slip::Wrong, Some(Value::Series(series)), _)
            if !matches!(series.items[..], [Item::Word(_)]) =>
        {
            text!(
                "Lo que escribe el programa no es, uno por uno y en orden, lo esperado.",
                "What the program lists is not, item by item and in order, what is expected."
            )
        }
        (Slip::Wrong | Slip::Crossed, _, Some(right)) => text!(
            "El programa muestra «{shown}» donde corresponde «{right}».",
            "The program shows \"{shown}\" where \"{right}\" is due."
        ),
        (Slip::Wrong | Slip::Crossed, ..) => text!(
            "El programa muestra «{shown}», que aquí no corresponde.",
            "The program shows \"{shown}\", which is not due here."
        ),
        (.., Some(right)) => text!(
            "Aquí corresponde «{right}», y no se encuentra en lo que escribe el programa.",
            "\"{right}\" is due here, and cannot be found in what the program prints."
        ),
        _ => text!(
            "Lo esperado no se encuentra en lo que escribe el programa.",
            "What is expected cannot be found in what the program prints."
        ),
    }
}
