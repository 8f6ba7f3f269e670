//! What a dialogue of Ahorcado claims: on each screen a mask, the misses, the used letters and a gallows.

use core::cell::OnceCell;

use super::closing::{self, Closing};
use super::counter::{self, Misses};
use super::mask::{Mask, Style};
use super::picture::{Banners, Picture};
use super::rules::{Word, is_vowel, lower};
use super::run_on;
use super::tallies::{self, Tally};
use super::used::{self, Used};
use crate::prelude::*;
use crate::reading::cues::{LEFT, LOSE, MOVE, WIN, own};
use crate::reading::lines::{Shape, last_worded};
use crate::reading::vocabulary::{Cues, Lexicon};
use crate::{Dialogue, Ending, Line, Outcome};

pub(super) const WORD: Cues = own(0);
pub(super) const LETTER: Cues = own(1);
pub(super) const LETTERS: Cues = own(2);
pub(super) const USED: Cues = own(3);
pub(super) const MISS: Cues = own(4);
pub(super) const LIFE: Cues = own(5);
pub(super) const HANGED: Cues = own(6);
pub(super) const SOLVE: Cues = own(7);

pub(super) static LEXICON: Lexicon = &[
    (WORD | MOVE, "palabra word"),
    (LETTER | MOVE, "letra consonante caracter letter"),
    (LETTERS, "letras consonantes caracteres letters"),
    (
        USED,
        "utilizadas utilizados usadas usados probadas probados dichas intentadas ingresadas introducidas jugadas",
    ),
    (
        USED,
        "elegidas falladas acertadas incorrectas correctas erroneas erradas descartadas gastadas empleadas",
    ),
    (USED, "usaste probaste dijiste intentaste historial used tried guessed"),
    (USED, "tecleadas escritas puestas pedidas propuestas"),
    (
        MISS,
        "fallo fallos fallas fallado fallaste fallidos errores error equivocaciones faltas misses mistakes errors",
    ),
    (LIFE, "vida vidas oportunidad* lives"),
    (HANGED, "ahorcado ahorcaron ahorcaste muerto"),
    (SOLVE, "resolver resuelve solucion respuesta solve"),
];

pub(super) static LABELS: &[(&str, Cues)] =
    &[("word", WORD), ("misses", MISS), ("lives", LIFE | LEFT), ("used", USED), ("win", WIN), ("lose", LOSE)];

/// Stands for a letter of a word that the dialogue never reveals.
pub(super) const UNKNOWN: char = '?';

pub(super) struct Screen {
    pub mask: Option<Mask>,
    pub misses: Option<Misses>,
    pub used: Option<Used>,
    /// Where a list may be all the same, if `used` is not it.
    pub letter_stretches: Vec<Vec<char>>,
    pub picture: Option<Picture>,
    pub closing: Closing,
    /// Whether it has a worded line that the first screen lacks.
    pub has_news: bool,
}

pub(super) struct Reading<'a> {
    pub dialogue: &'a Dialogue,
    /// How many turns went into choosing the word.
    pub lead_turns: usize,
    /// The word, with [`UNKNOWN`] for letters that never show. Empty if there is no mask anywhere.
    pub secret: Word,
    /// The first screen, and the one after each move.
    pub screens: Vec<Screen>,
    pub counts_misses: bool,
    tallies: OnceCell<Vec<Tally>>,
}

/// Whether a program's first words are already a screen, which asks for a letter.
pub(super) fn opens_with_screen(opening: &[Line]) -> bool {
    opening.iter().any(super::mask::is_plain_mask)
        && last_worded(opening).is_some_and(|prompt| prompt.has(LETTER))
}

impl<'a> Reading<'a> {
    pub fn new(dialogue: &'a Dialogue) -> Reading<'a> {
        let lead_turns = lead_turns(dialogue);
        let typed = lead_turns.checked_sub(1).and_then(|turn| dialogue.turns[turn].typed.text.as_deref());
        let typed = typed.and_then(|text| Word::secret(&crate::normal_form(text)).ok());
        let printed: Vec<&[Line]> =
            (lead_turns..=dialogue.turns.len()).map(|moves| dialogue.printed_after(moves)).collect();
        let Some((masks, length)) = read_masks(&printed, typed.as_ref()) else {
            return Reading {
                dialogue,
                lead_turns,
                secret: Word::default(),
                screens: Vec::new(),
                counts_misses: false,
                tallies: OnceCell::new(),
            };
        };
        let mut furniture: Vec<Shape> = dialogue.opening.iter().chain(printed[0]).map(Line::shape).collect();
        furniture.sort_unstable();
        let prompt =
            last_worded(printed[0]).filter(|last| last.is_prompt || last.has(LETTER)).map(Line::shape);
        let banners = Banners::of(&printed);
        let counters = counter::read(&printed);
        let counts_misses = counters.is_some();
        let mut counters = counters.unwrap_or_default().into_iter();
        let mut letters: Vec<char> = Vec::new();
        let moves = core::iter::once("").chain(dialogue.moves_from(lead_turns));
        let screens = printed.iter().zip(moves).zip(masks).map(|((lines, guess), mask)| {
            letters.extend(single_letter(guess).filter(|letter| !letters.contains(letter)));
            let mask_place = mask.as_ref().map(|mask| mask.place);
            let used = used::read(lines, mask_place, &letters).or_else(|| run_on::list(lines, printed[0]));
            let is_whole = used.as_ref().is_some_and(|used| {
                letters.iter().all(|letter| is_vowel(*letter) || used.letters.contains(letter))
                    && used.letters.iter().all(|letter| letters.contains(letter) && *letter != 'y')
            });
            Screen {
                letter_stretches: if is_whole {
                    Vec::new()
                } else {
                    used::stretches(lines, printed[0], mask_place, &letters)
                },
                misses: counters.next().flatten(),
                used,
                picture: Picture::read(lines, mask_place.map(|place| place.line), &banners),
                closing: closing::read(lines, &furniture, prompt),
                has_news: lines.iter().any(|line| {
                    let is_fact = mask_place.is_some_and(|mask| mask.line == line.index)
                        || line.has(USED)
                        || line.words().all(|word| word.len() == 1);
                    !is_fact && furniture.binary_search(&line.shape()).is_err()
                }),
                mask,
            }
        });
        let mut reading = Reading {
            dialogue,
            lead_turns,
            secret: Word::default(),
            screens: screens.collect(),
            counts_misses,
            tallies: OnceCell::new(),
        };
        reading.secret = typed.unwrap_or_else(|| reading.deduce_word(length));
        reading
    }

    /// Whatever moves like a count of misses. It is searched for only when the labelled count fails.
    pub fn tallies(&self) -> &[Tally] {
        let printed = (self.lead_turns..).map(|moves| self.dialogue.printed_after(moves));
        self.tallies.get_or_init(|| tallies::find(printed.take(self.screens.len()), &self.screens))
    }

    /// The word that won, else the one that the program gives away, else each letter as its own
    /// guess revealed it. Any later screen that disagrees is then the first that no word explains.
    fn deduce_word(&self, length: usize) -> Word {
        let moves: Vec<_> = self.dialogue.moves_from(self.lead_turns).map(crate::normal_form).collect();
        let solved = moves.windows(2).zip(self.screens.iter().skip(2)).find(|(pair, screen)| {
            let is_silent_end = screen.closing.says.is_none()
                && !screen.closing.asks_letter
                && self.dialogue.ending != Ending::Waiting;
            pair[0] == "*"
                && !screen.closing.asks_letter
                && (is_silent_end || matches!(screen.closing.says, Some((Outcome::Won, _))))
        });
        let revealed = self.screens.iter().rev().find_map(|screen| Some(screen.closing.reveals.clone()?.0));
        let solved = solved
            .filter(|(_, screen)| screen.closing.says.is_some() || revealed.is_none())
            .map(|(pair, _)| Word::new(&pair[1]));
        if let Some(word) = solved.into_iter().chain(revealed).find(|word| word.0.len() == length) {
            return word;
        }
        let (mut word, mut tried) = (vec![UNKNOWN; length], Vec::new());
        for (typed, screen) in moves.iter().zip(self.screens.iter().skip(1)) {
            let Some((letter, mask)) =
                single_letter(typed).filter(|letter| !tried.contains(letter)).zip(screen.mask.as_ref())
            else {
                continue;
            };
            tried.push(letter);
            let places = word
                .iter_mut()
                .zip(&mask.cells)
                .filter(|(held, shown)| **held == UNKNOWN && **shown == Some(letter));
            places.for_each(|(held, _)| *held = letter);
        }
        Word(word)
    }
}

/// The mask of each screen and the length of the word, unless no screen has one.
fn read_masks(screens: &[&[Line]], word: Option<&Word>) -> Option<(Vec<Option<Mask>>, usize)> {
    let apart = Style::learn(screens.iter().copied(), word)
        .map(|style| (Vec::from_iter(screens.iter().map(|lines| style.read(lines, word))), style.length));
    let Some(word) = word else { return apart };
    let length = word.0.len();
    let has_fit = apart.as_ref().is_some_and(|(masks, _)| masks.iter().flatten().any(|mask| mask.fits(word)));
    run_on::masks(screens, length, has_fit).map(|masks| (masks, length)).or(apart)
}

fn single_letter(typed: &str) -> Option<char> {
    let mut characters = typed.trim().chars();
    characters.next().filter(|letter| letter.is_alphabetic() && characters.next().is_none()).map(lower)
}

/// The word is the first thing typed, unless the program turned it down and asked again.
fn lead_turns(dialogue: &Dialogue) -> usize {
    if opens_with_screen(&dialogue.opening) {
        return 0;
    }
    let asks_again = |turn: &&crate::Turn| {
        !turn.reply.iter().any(super::mask::is_plain_mask)
            && last_worded(&turn.reply).is_some_and(|prompt| prompt.has(WORD) && !prompt.has(LETTER | SOLVE))
    };
    (dialogue.turns.iter().take_while(asks_again).count() + 1).min(dialogue.turns.len())
}
