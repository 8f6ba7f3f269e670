//! Holding a dialogue against the rules, move by move, and judging how it ends.

use super::faults::{Faulty, SECRET_SHOWN};
use super::picture::Picture;
use super::read::{Reading, Screen, UNKNOWN};
use super::rules::{Board, Cost, MISS_LIMIT, Move, Rules};
use super::strands::Strand;
use super::{LIMIT, MASK, MISSES, NO_VOWELS, REPEATS, SECRECY, SOLVING, SYMBOLS, wording};
use crate::prelude::*;
use crate::{
    Criterion, Ending, Facts, Hypothesis, Inputs, Outcome, Place, Reconstruction, Setup, Trial, normal_form,
};

impl Facts for Reading<'_> {
    fn test(&self, hypothesis: &Hypothesis, trial: &mut Trial) {
        let dialogue = self.dialogue;
        let is_live = dialogue.ending != Ending::Unknown;
        if self.screens.is_empty() || self.lead_turns == 0 && is_live {
            let is_unread =
                dialogue.turns.len() > self.lead_turns || self.lead_turns == 0 && !self.screens.is_empty();
            if !is_unread || dialogue.ending == Ending::Died {
                return trial.must_go_on(&MASK, dialogue);
            }
            return trial.cannot_read(dialogue.start(), || match self.screens.is_empty() {
                true => text!(
                    "No se encuentra la palabra oculta en ninguna pantalla.",
                    "The masked word cannot be found on any screen."
                ),
                false => text!(
                    "El programa no pide la palabra secreta.",
                    "The program does not ask for the secret word."
                ),
            });
        }
        let laws = Faulty::new(hypothesis);
        if let Some(first_move) = dialogue.turns.get(self.lead_turns) {
            match first_move.typed.previous_on_screen {
                Some(true) if !laws.faults.has(&SECRET_SHOWN) => trial.breach(&SECRECY, first_move.typed.place, || {
                    text!("La palabra secreta todavía se ve en pantalla al pedir la primera letra.", "The secret word can still be seen on the screen when the first letter is asked for.")
                }),
                Some(_) => trial.reach(&SECRECY),
                None => {}
            }
        }
        Judge {
            reading: self,
            laws: &laws,
            board: Board::new(self.secret.clone()),
            broken: [false; 4],
            typed: Vec::new(),
            drawn: None,
        }
        .run(trial);
    }

    fn reconstruct(&self, hypothesis: &Hypothesis) -> Option<Reconstruction> {
        let rules = Rules::new(&hypothesis.options);
        let mut board = Board::new(Some(self.secret.clone()).filter(|secret| !secret.0.is_empty())?);
        let guesses = self.dialogue.moves_from(self.lead_turns).map(normal_form).take_while(|guess| {
            let was_over = board.is_over();
            if !was_over {
                board.enter(&rules, guess);
            }
            !was_over
        });
        let inputs = Inputs::default().with("secret", [&self.secret]).with("guesses", guesses);
        // A letter that nobody types, so that the screens come out as they would with the real word.
        let secret = self.secret.to_string().replace(UNKNOWN, "ʔ");
        let inputs = match self.secret.0.contains(&UNKNOWN) {
            true => Err(text!(
                "la grabación no muestra la palabra secreta; añádela a mano a un escenario",
                "the recording does not show the secret word; write the scenario by hand"
            )),
            false => Ok(inputs),
        };
        let (secrets, lead) =
            if self.lead_turns == 0 { (vec![secret], Vec::new()) } else { (Vec::new(), vec![secret]) };
        Some(Reconstruction {
            setup: Setup { secrets, ..Setup::default() },
            lead,
            lead_turns: self.lead_turns,
            inputs,
        })
    }

    fn words_as_well(&self, expected: &str, printed: &str) -> bool {
        // Which letters are listed, and in what order, is not wording; the label is.
        const LIST_LABEL: &str = "Letras utilizadas :";
        let is_spaced_list =
            |line: &str| line.strip_prefix(LIST_LABEL).is_some_and(|list| !list.contains([',', '[']));
        let has_all =
            || expected.split_whitespace().all(|item| printed.split_whitespace().any(|other| other == item));
        wording::is_same_art(expected, printed)
            || is_spaced_list(expected) && is_spaced_list(printed) && has_all()
    }
}

#[derive(Clone)]
pub(super) struct Judge<'a> {
    pub reading: &'a Reading<'a>,
    pub laws: &'a Faulty,
    pub board: Board,
    /// Which strands have been found wrong.
    pub broken: [bool; 4],
    /// Every single character typed so far.
    pub typed: Vec<char>,
    /// The last drawing seen, and the misses that it stood for.
    pub drawn: Option<(&'a Picture, u32)>,
}

/// One move and the screen that answers it.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub index: usize,
    pub screen: &'a Screen,
    pub typed: &'a str,
    pub place: Place,
    pub kind: Option<Move>,
    pub cost: Cost,
}

pub(super) fn criterion_of(kind: Option<Move>) -> &'static Criterion {
    match kind {
        None | Some(Move::Hit | Move::Absent) => &MISSES,
        Some(Move::Repeat) => &REPEATS,
        Some(Move::Vowel) => &NO_VOWELS,
        Some(Move::Symbol) => &SYMBOLS,
        Some(Move::AskToSolve | Move::WrongWord | Move::RightWord) => &SOLVING,
    }
}

impl<'a> Judge<'a> {
    fn run(mut self, trial: &mut Trial) {
        let Reading { dialogue, lead_turns, screens, .. } = self.reading;
        let place =
            lead_turns.checked_sub(1).map_or(dialogue.start(), |turn| dialogue.turns[turn].typed.place);
        let mut last =
            Scene { index: 0, screen: &screens[0], typed: "", place, kind: None, cost: Cost::Free };
        self.check(&last, trial);
        for ((index, screen), turn) in screens.iter().enumerate().skip(1).zip(&dialogue.turns[*lead_turns..])
        {
            last = self.play(
                Scene {
                    index,
                    screen,
                    typed: turn.typed.text.as_deref().unwrap_or_default(),
                    place: turn.typed.place,
                    ..last
                },
                trial,
            );
            if self.board.is_over() {
                return self.check_ending(&last, trial);
            }
        }
        self.check_going_on(&last, trial);
    }

    /// Plays a move and checks its screen. Where the text does not say what a move does, any sensible outcome is taken.
    fn play(&mut self, scene: Scene<'a>, trial: &mut Trial) -> Scene<'a> {
        let (typed, laws) = (normal_form(scene.typed), self.laws);
        let is_plain = |text: &str| text.is_ascii() && !text.contains(|c: char| c.is_ascii_uppercase());
        let is_open = !is_plain(scene.typed)
            || !self.board.is_solving && scene.typed.len() != 1
            || !self.board.secret.0.iter().all(char::is_ascii);
        self.typed.extend(
            super::rules::Word::new(&typed)
                .0
                .into_iter()
                .take(8)
                .filter(|c| !self.typed.contains(c))
                .collect::<Vec<_>>(),
        );
        let before = is_open.then(|| self.clone());
        let (kind, cost) = self.board.enter(laws, &typed);
        let played = Scene { kind: Some(kind), cost, ..scene };
        let mut as_ruled = trial.fork();
        self.check(&played, &mut as_ruled);
        let disagrees =
            !as_ruled.findings.is_empty() || self.board.is_over() && scene.screen.closing.asks_letter;
        for cost in [Cost::Free, Cost::Miss] {
            let Some(mut other) = before.clone().filter(|_| disagrees) else { break };
            other.board.is_solving = false;
            other.board.pay(laws, cost);
            let (otherwise, mut fork) = (Scene { cost, ..played }, trial.fork());
            other.check(&otherwise, &mut fork);
            if fork.findings.is_empty() {
                trial.note(scene.place, || {
                    text!(
                        "El enunciado no dice qué hacer con esta entrada.",
                        "The assignment does not say what to do with this line."
                    )
                });
                *self = other;
                return otherwise;
            }
        }
        trial.absorb(as_ruled);
        played
    }

    /// Judges the screen of a move that ends the game.
    fn check_ending(&self, scene: &Scene<'_>, trial: &mut Trial) {
        let (closing, outcome) = (&scene.screen.closing, self.board.outcome);
        let ending = self.reading.dialogue.ending_after(self.reading.lead_turns + scene.index - 1);
        let criterion = if outcome == Outcome::Lost && scene.cost != Cost::Game { &LIMIT } else { &SOLVING };
        let has_ended = match (closing.says, ending) {
            (Some(_), Ending::Waiting) => !closing.asks_letter,
            (Some(_), _) | (None, Ending::Exited) => true,
            (None, Ending::Died) => false,
            (None, _) => !closing.asks_letter && scene.screen.has_news,
        };
        trial.outcome = if has_ended { outcome } else { Outcome::Unfinished };
        let contradicts = closing.says.filter(|(said, _)| *said != outcome).map(|(_, place)| place);
        if self.is_broken(Strand::Misses)
            && ending != Ending::Died
            && (outcome == Outcome::Lost || !has_ended)
        {
            return;
        }
        if !has_ended || contradicts.is_some() {
            trial.breach(criterion, contradicts.unwrap_or(scene.place), || match outcome {
                Outcome::Won => text!(
                    "Esa es la palabra: la partida termina aquí, ganada.",
                    "That is the word: the game ends here, won."
                ),
                _ if scene.cost == Cost::Game => text!(
                    "Esa no es la palabra: la partida termina aquí, perdida.",
                    "That is not the word: the game ends here, lost."
                ),
                _ => text!(
                    "Es el fallo número {MISS_LIMIT}: la partida termina aquí, perdida.",
                    "This is miss number {MISS_LIMIT}: the game ends here, lost."
                ),
            });
            return trial.may_follow_from(criterion_of(scene.kind));
        }
        match &closing.reveals {
            Some((word, place))
                if *word != self.board.secret
                    && word.0.iter().chain(&self.board.secret.0).all(char::is_ascii_alphabetic) =>
            {
                trial.breach(criterion, *place, || {
                    text!("La palabra secreta es {}.", "The secret word is {}.", self.board.secret)
                });
            }
            _ => trial.reach(criterion),
        }
    }

    /// Judges the last screen of a dialogue whose game is not over.
    fn check_going_on(&self, scene: &Scene<'_>, trial: &mut Trial) {
        let (dialogue, closing) = (self.reading.dialogue, &scene.screen.closing);
        let declared = closing.says.filter(|_| !closing.asks_letter && scene.kind != Some(Move::AskToSolve));
        let criterion = match (scene.kind, declared) {
            (_, Some((Outcome::Won, _))) | (Some(Move::WrongWord), _) => &SOLVING,
            (Some(Move::Hit), None) if dialogue.ending == Ending::Exited => &SOLVING,
            _ if scene.cost == Cost::Miss && dialogue.ending != Ending::Died => &LIMIT,
            (kind, _) => criterion_of(kind),
        };
        if self.is_broken(Strand::Misses) && dialogue.ending != Ending::Died {
            return;
        }
        let Some((outcome, place)) = declared else { return trial.must_go_on(criterion, dialogue) };
        trial.outcome = outcome;
        trial.breach(criterion, place, || match outcome {
            Outcome::Won => text!(
                "Se da por ganada la partida, pero solo se gana con * y la palabra secreta.",
                "The game is given as won, but only * and the secret word win it."
            ),
            _ => text!(
                "Se da por perdida la partida, pero los fallos son {} y se pierde con {MISS_LIMIT}.",
                "The game is given as lost, but the misses are {} and it takes {MISS_LIMIT}.",
                self.board.misses
            ),
        });
        trial.may_follow_from(criterion_of(scene.kind));
    }
}
