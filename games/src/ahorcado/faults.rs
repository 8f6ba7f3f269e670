//! The named ways to get Ahorcado wrong.

use super::rules::{Board, Cost, Laws, PARTS, Part, Rules, is_vowel};
use super::{GALLOWS, LIMIT, MASK, NO_VOWELS, REPEATS, SECRECY, SOLVING, SYMBOLS};
use crate::FaultKind::{Any, Misordered, Plain};
use crate::hypothesis::faults;
use crate::prelude::*;
use crate::{Faults, Hypothesis};

faults! {
    REPEAT_IS_FREE "repeat-is-free", Plain, REPEATS, forms 3 common 2,
        Phrase("Repetir una letra no cuesta", "A repeated letter is free"),
        Phrase("Una letra ya utilizada no te cuenta como fallo.", "You do not count a letter already used as a miss."),
        Phrase(
            "Repetir una letra es siempre un fallo, esté o no en la palabra.",
            "Repeating a letter is always a miss, whether or not it is in the word.",
        );
    FIRST_OCCURRENCE_ONLY "first-occurrence-only", Plain, MASK, forms 1 common 1,
        Phrase("Solo destapa la primera aparición", "Reveals only the first occurrence"),
        Phrase(
            "Cuando una letra está varias veces en la palabra, solo destapas la primera.",
            "When a letter is in the word several times, you reveal only the first.",
        ),
        Phrase(
            "Con la palabra banana y la letra n, ¿cuántos asteriscos deben cambiar?",
            "With the word banana and the letter n, how many stars must change?",
        );
    VOWELS_ALLOWED "vowels-allowed", Plain, NO_VOWELS, forms 1 common 1,
        Phrase("Permite vocales", "Allows vowels"),
        Phrase("Tratas las vocales como cualquier letra, y las destapas.", "You treat vowels as any letter, and reveal them."),
        Phrase(
            "En este ahorcado no se juega con vocales: quedan ocultas hasta resolver.",
            "This hangman is played without vowels: they stay hidden until the word is solved.",
        );
    SYMBOL_IS_FREE "symbol-is-free", Plain, SYMBOLS, forms 3 common 1,
        Phrase("Cifras y signos no cuestan", "Digits and signs are free"),
        Phrase(
            "Una cifra o un signo de puntuación no te cuenta como fallo.",
            "You do not count a digit or a punctuation mark as a miss.",
        ),
        Phrase(
            "Todo carácter que no sea una letra ni el * de resolver es un fallo.",
            "Any character that is neither a letter nor the * for solving is a miss.",
        );
    WRONG_MISS_LIMIT "wrong-miss-limit", Plain, LIMIT, forms 9 common 2,
        Phrase("Límite de fallos equivocado", "Wrong miss limit"),
        Phrase("Tu partida no termina justo al llegar al límite de fallos.", "Your game does not end exactly at the limit of misses."),
        Phrase(
            "Se pierde con el fallo que dice el enunciado: ni antes ni después.",
            "The game is lost on the miss that the assignment gives: no sooner and no later.",
        );
    WINS_WITHOUT_SOLVING "wins-without-solving", Plain, SOLVING, forms 2 common 1,
        Phrase("Gana sin resolver", "Wins without solving"),
        Phrase(
            "Das la partida por ganada cuando ya no quedan letras por destapar, sin que se pida resolver.",
            "You give the game as won when no letters are left to reveal, without anyone asking to solve.",
        ),
        Phrase(
            "La única forma de ganar es escribir * y después la palabra.",
            "The only way to win is to type * and then the word.",
        );
    WRONG_SOLVE_LOSES "wrong-solve-loses", Plain, SOLVING, forms 1 common 1,
        Phrase("Resolver mal pierde la partida", "A wrong word loses the game"),
        Phrase("Terminas la partida en cuanto se resuelve mal.", "You end the game as soon as a wrong word is given."),
        Phrase(
            "La partida solo tiene dos finales: agotar los fallos, o la palabra correcta.",
            "The game has only two endings: running out of misses, or the right word.",
        );
    GALLOWS_ORDER "gallows-order", Misordered, GALLOWS, forms 5 common 5,
        Phrase("Dibujo en otro orden", "Gallows drawn out of order"),
        Phrase("Dibujas las partes del ahorcado en otro orden.", "You draw the parts of the hanged man in another order."),
        Phrase(
            "Cabeza, tronco, brazo izquierdo, brazo derecho, pierna izquierda y pierna derecha, según se ve en pantalla.",
            "Head, trunk, left arm, right arm, left leg and right leg, as seen on the screen.",
        );
    SECRET_SHOWN "secret-shown", Any("secrecy"), SECRECY, forms 1 common 1,
        Phrase("La palabra queda a la vista", "The word stays in sight"),
        Phrase(
            "La palabra secreta sigue en pantalla cuando el otro jugador empieza a adivinar.",
            "The secret word is still on the screen when the other player starts guessing.",
        ),
        Phrase(
            "Entre escribir la palabra y pedir la primera letra hay que limpiar la pantalla.",
            "Between typing the word and asking for the first letter, the screen must be cleared.",
        );
}

/// How far off the limit is in each form of `wrong-miss-limit`.
const LIMIT_SHIFTS: [i32; 9] = [-1, 1, -2, 2, -3, 3, 4, -4, -5];

/// The rules with some of the faults above.
pub(super) struct Faulty {
    /// The rules, with the faults that are only another value of an option.
    rules: Rules,
    faults: Faults,
}

impl Faulty {
    pub fn new(hypothesis: &Hypothesis) -> Faulty {
        let (mut rules, faults) = (Rules::new(&hypothesis.options), hypothesis.faults.clone());
        if faults.has(&VOWELS_ALLOWED) {
            rules.vowel = None;
        }
        if faults.has(&WRONG_SOLVE_LOSES) {
            rules.wrong_solve = Cost::Game;
        }
        Faulty { rules, faults }
    }
}

fn free_if(is_free: bool) -> Cost {
    if is_free { Cost::Free } else { Cost::Miss }
}

impl Laws for Faulty {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn repeat_cost(&self, is_in_word: bool) -> Cost {
        free_if(matches!(
            (self.faults.form(&REPEAT_IS_FREE), is_in_word),
            (Some(0), _) | (Some(1), true) | (Some(2), false)
        ))
    }

    fn symbol_cost(&self, symbol: Option<char>) -> Cost {
        let is_digit = symbol.is_some_and(|symbol| symbol.is_ascii_digit());
        free_if(matches!(
            (self.faults.form(&SYMBOL_IS_FREE), is_digit),
            (Some(0), _) | (Some(1), true) | (Some(2), false)
        ))
    }

    fn places_revealed(&self) -> usize {
        if self.faults.has(&FIRST_OCCURRENCE_ONLY) {
            1
        } else {
            usize::MAX
        }
    }

    fn miss_limit(&self) -> u32 {
        let shift = self
            .faults
            .form(&WRONG_MISS_LIMIT)
            .map_or(0, |form| LIMIT_SHIFTS[usize::from(form)]);
        self.rules.misses.saturating_add_signed(shift).max(1)
    }

    /// Either when every consonant shows, or only when every letter does.
    fn wins_unasked(&self, board: &Board) -> bool {
        let mut letters = board.secret.0.iter().zip(&board.revealed);
        self.faults.form(&WINS_WITHOUT_SOLVING).is_some_and(|form| {
            letters.all(|(letter, shown)| *shown || form == 0 && is_vowel(*letter))
        })
    }

    /// Each form swaps two neighbours. The judge takes any order for this fault.
    fn parts(&self) -> [Part; 6] {
        let mut parts = PARTS;
        if let Some(form) = self
            .faults
            .form(&GALLOWS_ORDER)
            .filter(|_| self.rules.misses == 6)
        {
            parts.swap(4 - usize::from(form), 5 - usize::from(form));
        }
        parts
    }
}
