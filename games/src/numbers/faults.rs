//! The named ways to get Numbers wrong.

use super::rules::{Laws, Rules};
use super::{COUNTS, SECRETS, TURNS};
use crate::FaultKind::{Live, Lookalike, Plain};
use crate::codes::{Code, Counts, Space};
use crate::hypothesis::faults;
use crate::prelude::*;
use crate::{Faults, Hypothesis};

faults! {
    OWN_SECRET "own-secret", Lookalike, TURNS, forms 1 common 1,
        Phrase("Compara con el número propio", "Scores against the guesser's own number"),
        Phrase(
            "Comparas cada intento con el número de quien lo dice, no con el de su rival.",
            "You score each guess against the guesser's own number, not against their rival's.",
        ),
        Phrase(
            "Cada jugador ya conoce su número: lo que intenta adivinar es el del otro.",
            "Each player already knows their own number: what they try to guess is the other's.",
        );
    EXACT_COUNTED_TWICE "exact-counted-twice", Plain, COUNTS, forms 1 common 1,
        Phrase("Cuenta dos veces las BIEN", "Counts exact digits twice"),
        Phrase(
            "Una cifra que está en su lugar la cuentas como BIEN y también como REGULAR.",
            "You count a digit in its place as BIEN and also as REGULAR.",
        ),
        Phrase(
            "Una cifra es REGULAR solo si está en el número y además no está en su lugar.",
            "A digit is REGULAR only if it is in the number and is not in its place.",
        );
    COUNTS_SWAPPED "counts-swapped", Lookalike, COUNTS, forms 1 common 1,
        Phrase("BIEN y REGULAR intercambiadas", "Counts swapped"),
        Phrase(
            "Das las cifras BIEN como REGULAR y las REGULAR como BIEN.",
            "You give the BIEN digits as REGULAR and the REGULAR ones as BIEN.",
        ),
        Phrase(
            "BIEN es una cifra en su lugar; REGULAR, una que está en otro lugar.",
            "BIEN is a digit in its place; REGULAR is one that is in another place.",
        );
    ZERO_ALLOWED "zero-allowed", Live, SECRETS, forms 1 common 1,
        Phrase("Acepta el 0", "Allows 0"),
        Phrase("Aceptas un número secreto que contiene un 0.", "You accept a secret number that holds a 0."),
        Phrase(
            "No todas las cifras valen: revisa entre qué valores tiene que estar cada una.",
            "Not every digit is allowed: check between which values each must be.",
        );
    REPEATS_ALLOWED "repeats-allowed", Live, SECRETS, forms 1 common 1,
        Phrase("Acepta cifras repetidas", "Allows repeated digits"),
        Phrase("Aceptas un número secreto que repite una cifra.", "You accept a secret number that repeats a digit."),
        Phrase(
            "Todas las cifras del secreto son distintas, estén juntas o separadas.",
            "All the digits of a secret differ, whether side by side or apart.",
        );
    TURN_NOT_PASSED "turn-not-passed", Plain, TURNS, forms 1 common 1,
        Phrase("No pasa el turno", "Does not pass the turn"),
        Phrase(
            "Después de un intento fallido sigue jugando el mismo jugador.",
            "After a wrong guess, the same player goes on playing.",
        ),
        Phrase(
            "Cada turno es un solo intento. Si no acierta, le toca al siguiente.",
            "A turn is one guess. If it is wrong, the next player is up.",
        );
}

/// The rules with some of the faults above.
pub(super) struct Faulty {
    right: Rules,
    faults: Faults,
}

impl Faulty {
    pub fn new(hypothesis: &Hypothesis) -> Faulty {
        Faulty {
            right: Rules::new(&hypothesis.options),
            faults: hypothesis.faults.clone(),
        }
    }
}

impl Laws for Faulty {
    fn rules(&self) -> &Rules {
        &self.right
    }

    fn secret(&self, line: &str) -> Option<Code> {
        let digits = self.right.space.digits | u16::from(self.faults.has(&ZERO_ALLOWED));
        Space {
            digits,
            repeats: self.faults.has(&REPEATS_ALLOWED),
            ..self.right.space
        }
        .parse(line)
    }

    fn scored_against(&self, guesser: usize, players: usize) -> usize {
        if self.faults.has(&OWN_SECRET) {
            guesser
        } else {
            self.right.scored_against(guesser, players)
        }
    }

    fn score(&self, secret: Code, guess: Code) -> Counts {
        let counts = self.right.score(secret, guess);
        let counts = if self.faults.has(&EXACT_COUNTED_TWICE) {
            counts.counted_twice()
        } else {
            counts
        };
        if self.faults.has(&COUNTS_SWAPPED) {
            counts.swapped()
        } else {
            counts
        }
    }

    fn next_guesser(&self, guesser: usize, players: usize) -> usize {
        if self.faults.has(&TURN_NOT_PASSED) {
            guesser
        } else {
            self.right.next_guesser(guesser, players)
        }
    }
}
