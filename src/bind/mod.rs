//! The binder: given the truth of every turn of a program's games, it finds the places in its output
//! that follow each fact, and where they stop following it. It knows no game and no wording.

mod amounts;
mod answers;
mod candidates;
mod course;
mod drawing;
mod figures;
mod flow;
mod glimpses;
mod letters;
mod messages;
mod names;
mod places;
mod sense;
mod series;
mod verdicts;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use arbitro_base::{Criterion, Due, Fact, FactSpec, Outcome, Stake, Truth, Value};

pub use drawing::figure;
pub use figures::is_drawn;
pub use sense::Saying;

use crate::dialogue::{Dialogue, Ending, Line, Spot};
use crate::read::words::Words;
use crate::read::{Key, KeyMap, KeySet, Reply, Row};

/// One game: what was printed, and what should have been.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub dialogue: &'a Dialogue,
    pub replies: &'a [Reply],
    pub truths: &'a [Truth],
    /// The step of the first truth.
    pub lead: usize,
}

impl<'a> Case<'a> {
    /// The lines printed in some steps, each with its step.
    fn rows(
        &self,
        steps: RangeInclusive<usize>,
    ) -> impl Iterator<Item = (usize, &'a Row, &'a Line)> + use<'a> {
        let (replies, dialogue) = (self.replies, self.dialogue);
        steps
            .filter(|step| *step <= dialogue.moves())
            .flat_map(move |step| {
                replies[step]
                    .rows
                    .iter()
                    .zip(&dialogue.steps[step].lines)
                    .map(move |(row, line)| (step, row, line))
            })
    }

    /// The step of the last truth.
    fn end(&self) -> usize {
        self.lead + self.truths.len() - 1
    }

    fn truth(&self, step: usize) -> Option<&Truth> {
        self.truths.get(step.checked_sub(self.lead)?)
    }

    fn last_truth(&self) -> &Truth {
        &self.truths[self.truths.len() - 1]
    }

    /// Whether the output stops at this step for some other reason than the end of the game.
    fn breaks_off_at(&self, step: usize) -> bool {
        let is_over = self.last_truth().outcome != Outcome::Unfinished;
        step == self.dialogue.moves()
            && match self.dialogue.ending {
                Ending::Waiting => false,
                Ending::Exited | Ending::Died => !is_over,
                Ending::Unknown => {
                    self.replies[step].prompt == 0 && !is_over
                        || self.dialogue.steps[step].is_blank()
                }
            }
    }
}

/// The assignment's own lines, learnt by binding what the rules themselves print.
#[derive(Debug, Default)]
pub struct House {
    /// For each fact, the places that carry it.
    pub places: BTreeMap<&'static str, KeySet>,
    /// The label of each line that tells an ending.
    pub endings: KeyMap<&'static str>,
    /// The drawing at each level.
    pub figures: BTreeMap<u32, Vec<String>>,
    pub prompts: KeySet,
    /// The prompts with which a game begins.
    pub openers: KeySet,
    /// The prompts at which a move with an answer is typed.
    pub for_moves: KeySet,
    /// The lines that answer such a move.
    pub answers: KeySet,
    /// How the truth comes, if it is a solution's.
    pub exercise: Option<Manner>,
}

/// What a solution shows beyond the truth of its turns.
#[derive(Debug)]
pub struct Manner {
    /// Whether the input decides how many lines are read. If not, a fact may be shown at any point.
    pub has_flow: bool,
    /// For each fact, the shapes and the wordings of the lines that carry it.
    pub lines: BTreeMap<&'static str, KeySet>,
    /// For each verdict, its messages.
    pub sayings: BTreeMap<&'static str, Vec<Saying>>,
}

/// How a program departs from the truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    Wrong,
    Misordered,
    Absent,
    /// The fact was found nowhere.
    Unbound,
    /// The data is right, but the words beside it say otherwise.
    Crossed,
    EndsEarly,
    GoesOn,
    Dies,
    /// It keeps reading, and prints nothing.
    FallsSilent,
    /// It prints the secret before it is guessed.
    GivesAway,
    /// It prints the same whatever is typed.
    Unchanging,
}

/// Why a lapse is the program's, and not a misreading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    /// The line is the assignment's own, or has a teacher's label.
    OwnLine,
    /// It is in what the program does, whatever it says.
    Behaviour,
    /// The place is right on many varied values, and the true one is nowhere else.
    Place,
    /// It works out an answer, and nothing that it shows is any fact of the exercise.
    OnlyAnswer,
}

/// The first point at which one fact, or the course of the game, goes wrong in one game.
#[derive(Clone, Copy, Debug)]
pub struct Lapse {
    pub game: usize,
    /// The step whose truth is not met.
    pub due: usize,
    /// The step that shows it.
    pub step: usize,
    /// None for the course of the game.
    pub fact: Option<&'static FactSpec>,
    pub slip: Slip,
    pub stake: Stake,
    pub spot: Spot,
    pub ground: Option<Ground>,
    /// Whether the program had been asking for what was typed.
    pub is_in_step: bool,
    /// Whether the program may fairly have gone its own way by then.
    pub is_excused: bool,
}

impl Lapse {
    /// Whether a core fact is wrong, missing or found nowhere, as against oddly worded.
    pub fn is_miscount(&self) -> bool {
        self.fact.is_some_and(|fact| fact.is_core) && self.slip != Slip::Crossed
    }
}

/// A fact that was seen to be right.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub game: usize,
    pub due: usize,
    pub step: usize,
    pub fact: &'static FactSpec,
    pub spot: Spot,
    pub stake: Stake,
    /// Whether the value is one that saying nothing would not have told as well.
    pub is_telling: bool,
}

/// How a program's games bear out one set of truths.
#[derive(Clone, Debug, Default)]
pub struct Binding {
    pub hits: Vec<Hit>,
    pub lapses: Vec<Lapse>,
    /// For each game, the first step after a mistake that spoils the rest of it.
    pub horizons: Vec<usize>,
    /// For each fact that was found, the places that carry it, the best first.
    pub places: BTreeMap<&'static str, Vec<Key>>,
    /// The criteria that some game put to the test and passed.
    pub proven: Vec<&'static Criterion>,
    /// Whether the program is seen to be playing this game.
    pub is_understood: bool,
    /// On how many occasions the true value was anywhere to be seen.
    pub traces: usize,
}

/// One fact in one turn of one game.
#[derive(Clone, Copy)]
struct Occasion<'a> {
    game: usize,
    step: usize,
    fact: &'a Fact,
    is_unsure: bool,
}

impl Occasion<'_> {
    /// Whether the value is other than nothing, which a program may show by silence.
    fn is_telling(&self) -> bool {
        match &self.fact.value {
            Value::Number(number) => *number != 0,
            Value::Amount { amount, .. } => amount.value != 0.0,
            Value::Series(series) => !series.items.is_empty(),
            Value::Figure(rows) => !rows.is_empty(),
            Value::Mask(shown) => shown.contains(&true),
            Value::Letters { required, .. } => !required.is_empty(),
            Value::Drawing { level, .. } => *level > 0,
            _ => true,
        }
    }

    fn is_due(&self) -> bool {
        self.fact.due == Due::Always
    }
}

struct Binder<'a> {
    cases: &'a [Case<'a>],
    house: &'a House,
    /// The shapes of the lines printed while a game goes on as usual.
    ordinary: KeySet,
    /// In an exercise, the words that the program prints whatever it is given.
    own_words: Words,
    binding: Binding,
}

pub fn bind(cases: &[Case<'_>], house: &House) -> Binding {
    let horizons = vec![usize::MAX; cases.len()];
    let mut binder = Binder {
        cases,
        house,
        ordinary: KeySet::default(),
        own_words: Words::new(),
        binding: Binding {
            horizons,
            ..Binding::default()
        },
    };
    let mut facts: Vec<Vec<Occasion<'_>>> = Vec::new();
    for (game, case) in cases.iter().enumerate() {
        for (truth, step) in case.truths.iter().zip(case.lead..) {
            for fact in &truth.facts {
                let occasion = Occasion {
                    game,
                    step,
                    fact,
                    is_unsure: truth.is_unsure,
                };
                match facts
                    .iter_mut()
                    .find(|known| std::ptr::eq(known[0].fact.spec, fact.spec))
                {
                    Some(known) => known.push(occasion),
                    None => facts.push(vec![occasion]),
                }
            }
        }
    }
    if let Some(manner) = &house.exercise {
        binder.follow_exercise(manner, facts);
        return binder.binding;
    }
    // A game is judged only as far as the state that it carries is right, so that goes first.
    let (carried, mut others): (Vec<_>, Vec<_>) = facts.into_iter().partition(|occasions| {
        occasions[0].fact.spec.carries_on && matches!(occasions[0].fact.value, Value::Number(_))
    });
    others.sort_by_key(|occasions| !occasions[0].fact.spec.is_core);
    binder.note_ordinary_lines();
    carried
        .iter()
        .for_each(|occasions| binder.follow(occasions));
    for lapse in binder
        .binding
        .lapses
        .iter()
        .filter(|lapse| lapse.slip == Slip::Wrong)
    {
        binder.binding.horizons[lapse.game] = binder.binding.horizons[lapse.game].min(lapse.step);
    }
    let Binding {
        lapses,
        hits,
        horizons,
        ..
    } = &mut binder.binding;
    lapses.retain(|lapse| lapse.step <= horizons[lapse.game]);
    hits.retain(|hit| hit.step <= horizons[hit.game]);
    binder.note_ordinary_lines();
    for mut occasions in others {
        occasions.retain(|occasion| occasion.step < binder.binding.horizons[occasion.game]);
        if !occasions.is_empty() {
            binder.follow(&occasions);
        }
    }
    binder.follow_courses();
    binder.binding
}

impl Binder<'_> {
    /// With one game to go by, a chance match is likely, and so words are heeded more.
    fn is_thin(&self) -> bool {
        self.cases.len() == 1
    }

    fn note_ordinary_lines(&mut self) {
        self.ordinary.clone_from(&self.house.answers);
        for (case, horizon) in self.cases.iter().zip(&self.binding.horizons) {
            let is_usual = |truth: &Truth| {
                let is_told = truth
                    .facts
                    .iter()
                    .any(|fact| matches!(fact.value, Value::Message(_)));
                truth.outcome == Outcome::Unfinished
                    && !truth.is_bad_input
                    && !truth.is_unsure
                    && !is_told
            };
            let has_stopped = |step| {
                step == case.dialogue.moves()
                    && matches!(case.dialogue.ending, Ending::Exited | Ending::Died)
            };
            let steps = (0..=case.end()).filter(|step| {
                step < horizon && case.truth(*step).is_none_or(is_usual) && !has_stopped(*step)
            });
            self.ordinary.extend(
                steps
                    .flat_map(|step| &case.replies[step].rows)
                    .map(|row| row.shape),
            );
        }
    }

    fn follow(&mut self, occasions: &[Occasion<'_>]) {
        match occasions[0].fact.value {
            Value::Number(_) | Value::Player(_) | Value::Mask(_) | Value::Letters { .. } => {
                self.follow_places(occasions)
            }
            Value::Amount { .. } => self.follow_amounts(occasions),
            Value::Series(_) => self.follow_series(occasions),
            Value::Verdict(_) => self.follow_verdict(occasions),
            Value::Figure(_) => self.follow_figure(occasions),
            Value::Name(_) => self.follow_name(occasions),
            Value::Drawing { .. } => self.follow_drawing(occasions),
            Value::Message(_) => self.follow_messages(occasions),
            Value::OffScreen => self.follow_screen(occasions),
        }
    }

    fn follow_screen(&mut self, occasions: &[Occasion<'_>]) {
        for occasion in occasions {
            let steps = &self.cases[occasion.game].dialogue.steps;
            let spot = steps[occasion.step].spot;
            match steps
                .get(occasion.step + 1)
                .and_then(|next| next.previous_on_screen)
            {
                Some(true) => self.lapse(
                    occasion,
                    occasion.step,
                    Slip::Wrong,
                    spot,
                    Some(Ground::Behaviour),
                ),
                Some(false) => self.hit(occasion, occasion.step, spot),
                None => {}
            }
        }
    }

    fn hit(&mut self, occasion: &Occasion<'_>, step: usize, spot: Spot) {
        let Fact {
            spec: fact, stake, ..
        } = *occasion.fact;
        self.binding.hits.push(Hit {
            game: occasion.game,
            due: occasion.step,
            step,
            fact,
            spot,
            stake,
            is_telling: occasion.is_telling(),
        });
    }

    /// Records the first lapse of a fact in a game, or a later one if only that has a ground.
    fn lapse(
        &mut self,
        occasion: &Occasion<'_>,
        step: usize,
        slip: Slip,
        spot: Spot,
        ground: Option<Ground>,
    ) {
        let (game, Fact { spec, stake, .. }) = (occasion.game, occasion.fact);
        let lapse = Lapse {
            game,
            due: occasion.step,
            step,
            fact: Some(spec),
            slip,
            stake: *stake,
            spot,
            ground,
            is_in_step: true,
            is_excused: false,
        };
        match self
            .binding
            .lapses
            .last_mut()
            .filter(|last| last.game == game && last.fact == lapse.fact)
        {
            Some(last)
                if last.ground.is_none()
                    && ground.is_some()
                    && (!spec.carries_on || last.slip == Slip::Absent) =>
            {
                *last = lapse
            }
            Some(_) => {}
            None => self.binding.lapses.push(lapse),
        }
    }

    /// The steps in which an occasion's fact may be shown. None if the dialogue stops before the last.
    fn window(&self, occasion: &Occasion<'_>, delay: usize) -> Option<usize> {
        let case = &self.cases[occasion.game];
        let step = occasion.step + delay.min(occasion.fact.within);
        match case.last_truth().outcome {
            Outcome::Unfinished => Some(step).filter(|step| *step <= case.end()),
            Outcome::Aborted => Some(step).filter(|step| *step < case.end()),
            _ => Some(step.min(case.end())),
        }
    }
}
