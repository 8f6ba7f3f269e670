//! Checking the four things that a screen shows: the mask, the misses, the list and the gallows.
//!
//! They are followed apart, and each is reported only the first time that it is wrong, so that one
//! mistake is one finding.

use super::faults::GALLOWS_ORDER;
use super::judge::{Judge, Scene, criterion_of};
use super::read::Screen;
use super::rules::{Board, Cost, Laws, Listed, MISS_LIMIT, Move, PARTS, is_vowel};
use super::{GALLOWS, LIST, MASK, MISSES, NO_VOWELS};
use crate::prelude::*;
use crate::{Criterion, Ending, Place, Trial};

#[derive(Clone, Copy)]
pub(super) enum Strand {
    Mask,
    Misses,
    List,
    Gallows,
}

impl<'a> Judge<'a> {
    pub(super) fn is_broken(&self, strand: Strand) -> bool {
        self.broken[strand as usize]
    }

    /// Whether the mask is so long that a label seems to have run into it, for lack of a space.
    fn has_run_on_mask(&self, scene: &Scene<'_>) -> bool {
        scene.screen.mask.as_ref().is_some_and(|mask| mask.cells.len() > self.board.secret.0.len() + 1)
    }

    /// Reports a fact that is not found on a screen. Where the screen says something new, it may be in that.
    fn missing(
        &mut self,
        strand: Strand,
        criterion: &'static Criterion,
        scene: &Scene<'_>,
        trial: &mut Trial,
        message: impl FnOnce(&Board) -> Text,
    ) {
        let is_first = !self.is_broken(strand);
        self.breach(strand, criterion, scene.place, trial, message);
        if is_first {
            let touches_label = scene.screen.mask.as_ref().is_some_and(|mask| mask.touches_label);
            trial.may_be_misread(scene.screen.has_news || touches_label || self.has_run_on_mask(scene));
        }
    }

    fn breach(
        &mut self,
        strand: Strand,
        criterion: &'static Criterion,
        place: Place,
        trial: &mut Trial,
        message: impl FnOnce(&Board) -> Text,
    ) {
        if core::mem::replace(&mut self.broken[strand as usize], true) {
            trial.repeats += 1;
        } else {
            trial.breach(criterion, place, || message(&self.board));
            trial.may_follow_from(match strand {
                Strand::Mask => &MASK,
                Strand::Misses => &MISSES,
                Strand::List | Strand::Gallows => criterion,
            });
        }
    }

    /// Whether a screen that lacks something should have it: because it has `changed`, or because
    /// the screen is otherwise whole and others like it have it.
    fn lacks(&self, scene: &Scene<'_>, changed: bool, has: impl Fn(&Screen) -> bool) -> bool {
        let count = |screen: &Screen| {
            [screen.mask.is_some(), screen.misses.is_some(), screen.used.is_some(), screen.picture.is_some()]
                .iter()
                .filter(|has| **has)
                .count()
        };
        let others = self
            .reading
            .screens
            .iter()
            .take(64)
            .enumerate()
            .filter(|(index, other)| *index != scene.index && count(other) >= 3);
        let is_sole_gap = || {
            scene.index > 0
                && count(scene.screen) == 3
                && others.clone().count() >= 2
                && others.clone().all(|(_, other)| has(other))
        };
        !self.is_last(scene) && (changed || is_sole_gap())
    }

    /// Whether the game ends on this screen, rightly or not. An early end is a finding of its own.
    fn is_last(&self, scene: &Scene<'_>) -> bool {
        let has_left = self.reading.dialogue.ending == Ending::Exited;
        self.board.is_over() || has_left && scene.index + 1 == self.reading.screens.len()
    }

    pub(super) fn check(&mut self, scene: &Scene<'a>, trial: &mut Trial) {
        if scene.kind == Some(Move::AskToSolve) {
            return;
        }
        let before = trial.findings.len();
        if !self.is_broken(Strand::Mask) {
            self.check_mask(scene, trial);
        }
        // A program may show a game lost by a wrong word as fully hanged.
        if scene.cost != Cost::Game {
            self.check_misses(scene, trial);
            // A gallows that follows a wrong count is no mistake of its own.
            let was_broken = self.is_broken(Strand::Gallows);
            let only_follows = self.is_broken(Strand::Misses) && !self.is_misshapen(scene);
            self.broken[Strand::Gallows as usize] |= only_follows;
            self.check_gallows(scene, trial);
            self.broken[Strand::Gallows as usize] &= was_broken || !only_follows;
        }
        if trial.findings.len() > before && scene.kind == Some(Move::Vowel) {
            self.broken = [true; 4];
        }
        // What follows the ending without a mask is a summary, whose lists may be of anything.
        let is_summary = self.board.is_over() && scene.screen.mask.is_none();
        if !self.is_broken(Strand::List) && !is_summary {
            self.check_list(scene, trial);
        }
        if trial.findings.len() == before
            && !self.is_broken(Strand::Misses)
            && !matches!(scene.kind, None | Some(Move::Hit | Move::WrongWord | Move::RightWord))
        {
            trial.reach(criterion_of(scene.kind));
        }
    }

    fn check_mask(&mut self, scene: &Scene<'_>, trial: &mut Trial) {
        let written = |board: &Board| board.mask().map(|letter| letter.unwrap_or('*')).collect::<String>();
        let Some(mask) = &scene.screen.mask else {
            // With no letter left hidden, a mask cannot be told from any other word.
            let has_hidden = self.board.revealed.contains(&false);
            if has_hidden
                && self.lacks(scene, matches!(scene.kind, None | Some(Move::Hit)), |screen| {
                    screen.mask.is_some()
                })
            {
                self.missing(Strand::Mask, &MASK, scene, trial, |board| {
                    text!("Falta la palabra oculta: {}.", "The masked word is missing: {}.", written(board))
                });
            }
            return;
        };
        let is_whole = self.board.is_over()
            && mask.cells.iter().copied().eq(self.board.secret.0.iter().copied().map(Some));
        if is_whole || mask.cells.iter().copied().eq(self.board.mask()) {
            if scene.kind == Some(Move::Hit) {
                trial.reach(&MASK);
            }
            return;
        }
        let is_vowel = scene.kind == Some(Move::Vowel);
        self.breach(Strand::Mask, if is_vowel { &NO_VOWELS } else { &MASK }, mask.place, trial, |board| {
            let why = match is_vowel {
                true => text!("Las vocales nunca se destapan.", "Vowels are never revealed."),
                false => text!(
                    "Se ven las consonantes acertadas, en todos sus lugares, y nada más.",
                    "The consonants guessed show, in all their places, and nothing else does."
                ),
            };
            text!("La palabra debe verse como {}.", "The word must show as {}.", written(board)).then(&why)
        });
        trial.may_be_misread(self.has_run_on_mask(scene));
    }

    fn check_misses(&mut self, scene: &Scene<'_>, trial: &mut Trial) {
        let right = self.board.misses;
        let reading = self.reading;
        let agreeing =
            || reading.tallies().iter().filter(|tally| tally.on(scene.index) == Some(right.into()));
        // A figure that the first screen lacks may be no counter, only a number in a message.
        let is_cleared = || agreeing().any(|tally| tally.has_paused() || reading.screens[0].misses.is_none());
        match &scene.screen.misses {
            Some(shown) if !shown.values.contains(&right.into()) && !is_cleared() => {
                let value = shown.values.first().copied().unwrap_or_default();
                self.breach(Strand::Misses, criterion_of(scene.kind), shown.place, trial, |_| {
                    text!("Los fallos son {right}, no {value}.", "The misses are {right}, not {value}.")
                        .then(&reason(scene))
                });
            }
            None if self.reading.counts_misses
                && self.lacks(scene, scene.cost == Cost::Miss, |screen| screen.misses.is_some())
                && agreeing().next().is_none() =>
            {
                let has_counter = self.reading.screens.iter().any(|screen| screen.misses.is_some());
                self.missing(
                    Strand::Misses,
                    if has_counter { criterion_of(scene.kind) } else { &MISSES },
                    scene,
                    trial,
                    |_| {
                        text!(
                            "Falta el número de fallos, que es {right}.",
                            "The number of misses is missing: it is {right}."
                        )
                        .then(&reason(scene))
                    },
                );
            }
            _ => {}
        }
    }

    /// Whether the drawing is one that no number of misses gives.
    fn is_misshapen(&self, scene: &Scene<'_>) -> bool {
        let pictures = scene.screen.picture.as_ref().zip(self.reading.screens[0].picture.as_ref());
        let parts = pictures.and_then(|(picture, empty)| picture.parts(empty)).unwrap_or_default();
        !self.laws.faults.has(&GALLOWS_ORDER)
            && parts.iter().any(|(part, _)| !PARTS[..parts.len()].contains(part))
    }

    fn check_gallows(&mut self, scene: &Scene<'a>, trial: &mut Trial) {
        let misses = self.board.misses;
        // Without a counter, the drawing is the only count of misses.
        let criterion = if self.reading.counts_misses || scene.kind == Some(Move::Absent) {
            &GALLOWS
        } else {
            criterion_of(scene.kind)
        };
        if misses > MISS_LIMIT || self.board.is_over() && self.laws.miss_limit() != MISS_LIMIT {
            return;
        }
        let Some(picture) = &scene.screen.picture else {
            if scene.cost == Cost::Miss && !self.is_last(scene) {
                self.breach(Strand::Gallows, criterion, scene.place, trial, |_| {
                    text!(
                        "Falta la horca, con una parte más por este fallo.",
                        "The gallows is missing, with one more part for this miss."
                    )
                });
            }
            return;
        };
        let empty = self.reading.screens[0].picture.as_ref();
        let right = &PARTS[..misses as usize];
        let wrong = match empty.and_then(|empty| picture.parts(empty)) {
            Some(parts) if self.laws.faults.has(&GALLOWS_ORDER) => {
                (parts.len() != right.len()).then_some(picture.place)
            }
            Some(parts) => {
                let extra = parts.iter().find(|(part, _)| !right.contains(part)).map(|(_, place)| *place);
                extra.or(right
                    .iter()
                    .find(|part| parts.iter().all(|(drawn, _)| drawn != *part))
                    .map(|part| picture.row_of(*part)))
            }
            None => self
                .drawn
                .is_some_and(|(before, then)| then != misses && before.ink == picture.ink)
                .then_some(picture.place),
        };
        self.drawn = Some((picture, misses));
        match wrong {
            None if misses > 0 => trial.reach(&GALLOWS),
            None => {}
            Some(place) => self.breach(Strand::Gallows, criterion, place, trial, |_| {
                const NAMES: Phrase = Phrase(
                    "cabeza, tronco, brazo izquierdo, brazo derecho, pierna izquierda, pierna derecha",
                    "head, trunk, left arm, right arm, left leg, right leg",
                );
                let drawn = Text::build(|lang| {
                    NAMES.get(lang).split(", ").take(right.len()).collect::<Vec<_>>().join(", ")
                });
                match misses {
                    0 => text!("Sin fallos, la horca está vacía.", "With no misses, the gallows is empty."),
                    _ => Text {
                        es: format!("Fallos: {misses}. La horca debe mostrar: {}.", drawn.es),
                        en: format!("Misses: {misses}. The gallows must show: {}.", drawn.en),
                    },
                }
            }),
        }
    }

    fn check_list(&mut self, scene: &Scene<'_>, trial: &mut Trial) {
        let listed = self.laws.rules().listed;
        let mut needed: Vec<char> = self
            .board
            .listed
            .iter()
            .copied()
            .filter(|c| c.is_alphabetic() && (listed != Listed::Everything || !is_vowel(*c)))
            .collect();
        needed.sort_unstable();
        let written = |board: &Board| board.listed.iter().map(char::to_string).collect::<Vec<_>>().join(" ");
        let may_be_listed = |letter: &char| {
            needed.contains(letter) || listed == Listed::Everything && self.typed.contains(letter)
        };
        let is_right = |letters: &Vec<char>| {
            needed.iter().all(|letter| letters.contains(letter)) && letters.iter().all(may_be_listed)
        };
        let unlabelled = scene.screen.letter_stretches.iter().filter(|_| !needed.is_empty());
        if scene.screen.used.iter().map(|used| &used.letters).chain(unlabelled).any(is_right) {
            if !needed.is_empty() {
                trial.reach(&LIST);
            }
            return;
        }
        let Some(used) = &scene.screen.used else {
            let changed =
                scene.kind == Some(Move::Hit) || scene.kind == Some(Move::Absent) && listed != Listed::Hits;
            if self.lacks(scene, changed, |screen| screen.used.is_some()) {
                self.missing(Strand::List, &LIST, scene, trial, |board| {
                    text!(
                        "Falta la lista de letras utilizadas: {}.",
                        "The list of used letters is missing: {}.",
                        written(board)
                    )
                });
            }
            return;
        };
        self.breach(Strand::List, &LIST, used.place, trial, |board| match board.listed.is_empty() {
            true => text!("Todavía no hay letras utilizadas.", "No letters have been used yet."),
            false => text!("Las letras utilizadas son: {}.", "The used letters are: {}.", written(board)),
        });
    }
}

/// Why a move is or is not a miss.
fn reason(scene: &Scene<'_>) -> Text {
    let typed = scene.typed.trim();
    match (scene.kind, scene.cost) {
        (None, _) => text!("Todavía no se ha jugado.", "Nothing has been played yet."),
        (Some(Move::Hit), _) => text!("La {typed} está en la palabra.", "{typed} is in the word."),
        (Some(Move::Absent), _) => text!("La {typed} no está en la palabra.", "{typed} is not in the word."),
        (Some(Move::Repeat), _) => text!(
            "La {typed} ya se usó, y repetir es siempre un fallo.",
            "{typed} was already used, and a repeat is always a miss."
        ),
        (Some(Move::Symbol), _) => text!(
            "«{typed}» no es una letra, y eso es un fallo.",
            "\"{typed}\" is not a letter, and that is a miss."
        ),
        (Some(Move::Vowel), Cost::Free) => {
            text!("Una vocal se rechaza sin coste.", "A vowel is refused at no cost.")
        }
        (Some(Move::Vowel), _) => text!("Una vocal cuenta como fallo.", "A vowel counts as a miss."),
        (Some(Move::WrongWord), Cost::Miss) => {
            text!("Resolver mal cuenta como un fallo.", "A wrong word counts as one miss.")
        }
        (Some(_), _) => text!("Resolver no añade fallos.", "Solving adds no misses."),
    }
}
