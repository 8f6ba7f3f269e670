//! What a correct program shows after each line of a game of Ahorcado.

use core::cmp::Ordering::{Equal, Greater, Less};

use arbitro_base::Stroke;

use super::rules::{Board, Cost, Laws, Listed, Move, Part, Word, is_vowel};
use super::{GALLOWS, LIMIT, LIST, MASK, MISSES, NO_VOWELS, REPEATS, SECRECY, SOLVING, SYMBOLS};
use crate::Start;
use crate::prelude::*;

static MASKED_WORD: FactSpec = FactSpec {
    labels: &["word"],
    is_core: true,
    ..FactSpec::new(
        "mask",
        Phrase("la palabra oculta", "the masked word"),
        &MASK,
    )
};
static MISS_COUNT: FactSpec = FactSpec {
    labels: &["misses", "lives"],
    carries_on: true,
    may_count_down: true,
    ..FactSpec::new(
        "misses",
        Phrase("el número de fallos", "the number of misses"),
        &MISSES,
    )
};
static USED: FactSpec = FactSpec {
    labels: &["used"],
    ..FactSpec::new(
        "used",
        Phrase("las letras utilizadas", "the used letters"),
        &LIST,
    )
};
static DRAWING: FactSpec = FactSpec::new("gallows", Phrase("la horca", "the gallows"), &GALLOWS);
static RESULT: FactSpec = FactSpec::new(
    "ending",
    Phrase("si se gana o se pierde", "whether the game is won or lost"),
    &SOLVING,
);
static CLEAR_SCREEN: FactSpec = FactSpec::new(
    "secrecy",
    Phrase("la pantalla limpia", "a clear screen"),
    &SECRECY,
);

/// Lines before the word were refused.
pub(super) fn start(typed: &[Option<&str>]) -> Option<Start> {
    if typed.is_empty() {
        return Some(Start::default());
    }
    let lead = || typed.iter().map_while(|line| *line);
    let (word, at) = lead()
        .take(5)
        .zip(0..)
        .find_map(|(line, at)| Some((Word::secret(line).ok()?, at)))?;
    Some(Start {
        lead: lead().take(at + 1).map(String::from).collect(),
        lead_lines: at + 1,
        terms: Terms {
            names: Vec::new(),
            word: Some(word.to_string()),
        },
        ..Start::default()
    })
}

fn stroke(part: Part) -> Stroke {
    let (side, tier) = match part {
        Part::Head => (Equal, 0),
        Part::Trunk => (Equal, 1),
        Part::LeftArm => (Less, 0),
        Part::RightArm => (Greater, 0),
        Part::LeftLeg => (Less, 1),
        Part::RightLeg => (Greater, 1),
    };
    Stroke { side, tier }
}

pub(super) fn truth(laws: &impl Laws, start: &Start, moves: &[&str], explains: bool) -> Vec<Truth> {
    let mut opening = Truth::new(Stake::risks(&MASK));
    let Some(word) = &start.terms.word else {
        return vec![opening];
    };
    let mut teller = Teller {
        laws,
        board: Board::new(Word::new(word)),
        typed: Vec::new(),
        explains,
    };
    opening.facts = teller.screen(
        Stake::risks(&MISSES),
        &why!(
            explains,
            "Todavía no hay fallos.",
            "There are no misses yet."
        ),
        [Due::Always, Due::Never, Due::Never],
    );
    let why = why!(
        explains,
        "La palabra secreta todavía se ve en pantalla al pedir la primera letra.",
        "The secret word can still be seen on the screen when the first letter is asked for."
    );
    opening.facts.push(Fact::new(
        &CLEAR_SCREEN,
        Value::OffScreen,
        Stake::tests(&SECRECY),
        why,
    ));
    let turns = moves
        .iter()
        .map_while(|line| (!teller.board.is_over()).then(|| teller.enter(line)));
    core::iter::once(opening).chain(turns).collect()
}

struct Teller<'a, L> {
    laws: &'a L,
    board: Board,
    /// Every character that has been typed as a guess.
    typed: Vec<char>,
    explains: bool,
}

impl<L: Laws> Teller<'_, L> {
    fn enter(&mut self, line: &str) -> Truth {
        let listed = self.board.listed.len();
        let (kind, cost) = self.board.enter(self.laws, line);
        let letter = Some(Word::new(line).0)
            .filter(|letters| letters.len() == 1)
            .map(|letters| letters[0]);
        self.typed.extend(letter);
        let criterion = match kind {
            Move::AskToSolve | Move::WrongWord | Move::RightWord => &SOLVING,
            Move::Repeat => &REPEATS,
            Move::Symbol => &SYMBOLS,
            _ if letter.is_some_and(is_vowel) => &NO_VOWELS,
            _ => &MISSES,
        };
        let stake = match kind {
            Move::Hit if criterion == &MISSES => Stake::risks(criterion),
            Move::WrongWord | Move::RightWord => Stake::risks(criterion),
            _ => Stake::tests(criterion),
        };
        let why = self.explain(line, kind, cost);
        // Only a lost game could end on a miss, and only a won one on a hit.
        let course = match kind {
            Move::Hit | Move::AskToSolve | Move::RightWord | Move::WrongWord => {
                Stake::risks(&SOLVING)
            }
            Move::Absent => Stake::risks(&LIMIT).resting_on(&MISSES),
            _ => Stake::risks(criterion).resting_on(&LIMIT),
        };
        let mut truth = Truth {
            outcome: self.board.outcome,
            why: why.clone(),
            ..Truth::new(course)
        };
        if kind == Move::AskToSolve {
            return truth;
        }
        let due = |has_changed: bool| match (self.board.is_over(), kind, cost) {
            (true, ..) => Due::Never,
            _ if has_changed => Due::Always,
            (_, Move::Hit, _) | (_, _, Cost::Miss) => Due::IfHabit,
            _ => Due::Never,
        };
        let dues = [
            due(kind == Move::Hit),
            due(cost == Cost::Miss),
            due(self.board.listed.len() > listed),
        ];
        truth.facts = self.screen(stake.resting_on(&MISSES), &why, dues);
        if criterion == &NO_VOWELS {
            // A program that refuses a vowel need not draw anything, but must then go on as before.
            truth.course = truth.course.proving(criterion);
        }
        if self.board.is_over() {
            self.ending(criterion, &mut truth);
        }
        truth
    }

    fn ending(&self, last_move: &'static Criterion, truth: &mut Truth) {
        let (label, ending) = match self.board.outcome {
            Outcome::Won => (
                "win",
                why!(
                    self.explains,
                    "La partida termina aquí, ganada.",
                    "The game ends here, won."
                ),
            ),
            _ => (
                "lose",
                why!(
                    self.explains,
                    "La partida termina aquí, perdida.",
                    "The game ends here, lost."
                ),
            ),
        };
        truth.why = truth.why.then(&ending);
        truth.course = match self.board.outcome {
            Outcome::Won => truth.course.proving(&SOLVING),
            _ if last_move == &SOLVING => truth.course.resting_on(&LIMIT),
            _ => truth.course.proving(&LIMIT).proving(last_move),
        };
        let stake = Stake::risks(if label == "win" { &SOLVING } else { &LIMIT });
        let stake = if label == "win" {
            stake
        } else {
            stake.resting_on(&SOLVING)
        };
        // The text prints no closing line, so none is required.
        let result = Fact::new(&RESULT, Value::Message(label), stake, truth.why.clone());
        truth.facts.push(Fact {
            due: Due::IfHabit,
            ..result
        });
    }

    fn explain(&self, line: &str, kind: Move, cost: Cost) -> Text {
        if !self.explains {
            return Text::default();
        }
        let what = match kind {
            Move::Hit => text!("«{line}» está en la palabra.", "\"{line}\" is in the word."),
            Move::Absent => text!(
                "«{line}» no está en la palabra.",
                "\"{line}\" is not in the word."
            ),
            Move::Repeat => text!(
                "«{line}» ya se había utilizado.",
                "\"{line}\" had already been used."
            ),
            Move::Vowel => text!("«{line}» es una vocal.", "\"{line}\" is a vowel."),
            Move::Symbol => text!("«{line}» no es una letra.", "\"{line}\" is not a letter."),
            Move::AskToSolve => return text!("Con * se pide resolver.", "A * asks to solve."),
            Move::WrongWord => text!("«{line}» no es la palabra.", "\"{line}\" is not the word."),
            Move::RightWord => return text!("«{line}» es la palabra.", "\"{line}\" is the word."),
        };
        let misses = self.board.misses;
        what.then(&match cost {
            Cost::Miss => text!(
                "Es el fallo número {misses}.",
                "It is miss number {misses}."
            ),
            _ => text!(
                "Los fallos siguen siendo {misses}.",
                "The misses are still {misses}."
            ),
        })
    }

    /// `dues` are those of the mask, the misses and the list.
    fn screen(&self, misses: Stake, why: &Text, dues: [Due; 3]) -> Vec<Fact> {
        let Teller {
            board,
            laws,
            explains,
            ..
        } = self;
        let mask_why = why!(
            *explains,
            "Debe verse {}.",
            "It must show {}.",
            board.masked()
        );
        let mask_stake = match misses.criterion {
            vowels if vowels == &NO_VOWELS => Stake::risks(vowels).resting_on(&MASK),
            _ if dues[0] == Due::Always && board.revealed.contains(&true) => Stake::tests(&MASK),
            _ => Stake::risks(&MASK),
        };
        let mask = Fact::new(
            &MASKED_WORD,
            Value::Mask(board.revealed.clone()),
            mask_stake,
            mask_why,
        );
        let count = Fact::new(
            &MISS_COUNT,
            Value::Number(board.misses.into()),
            misses,
            why.clone(),
        );

        let is_consonant = |letter: &char| letter.is_alphabetic() && !is_vowel(*letter);
        let is_open = |typed: &char| !laws.rules().is_list_pinned && !is_consonant(typed);
        let (mut allowed, required): (Vec<char>, Vec<char>) =
            board.listed.iter().copied().partition(is_open);
        allowed.extend(self.typed.iter().copied().filter(is_open));
        let list_stake = if required.is_empty() {
            Stake::risks(&LIST)
        } else {
            Stake::tests(&LIST)
        };
        let list_why = match laws.rules().listed {
            _ if !explains => Text::default(),
            Listed::Hits => {
                text!(
                    "Las letras acertadas son: {}.",
                    "The letters that hit are: {}.",
                    board.list()
                )
            }
            _ => text!(
                "Las letras utilizadas son: {}.",
                "The used letters are: {}.",
                board.list()
            ),
        };
        let list = Fact::new(
            &USED,
            Value::Letters { required, allowed },
            list_stake,
            list_why,
        );

        let level = board.misses;
        let strokes = if laws.rules().misses == 6 {
            laws.parts().map(stroke).into()
        } else {
            Vec::new()
        };
        let stake = if level > 0 {
            Stake::tests(&GALLOWS)
        } else {
            Stake::risks(&GALLOWS)
        };
        let drawing_why = why!(
            *explains,
            "Cada fallo añade una parte al dibujo, y los fallos son {level}.",
            "Each miss adds a part to the drawing, and the misses are {level}."
        );
        let drawing = Fact::new(
            &DRAWING,
            Value::Drawing { level, strokes },
            stake,
            drawing_why,
        );
        let facts = [
            (mask, dues[0]),
            (count, dues[1]),
            (list, dues[2]),
            (drawing, dues[1]),
        ];
        facts
            .into_iter()
            .map(|(fact, due)| Fact { due, ..fact })
            .collect()
    }
}
