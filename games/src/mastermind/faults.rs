//! The named ways to get Mastermind wrong.

use super::rules::{Laws, Rules};
use super::{ATTEMPTS, COUNTS, SECRET, WINNING};
use crate::FaultKind::{Drawn, Lookalike, Plain, Resized};
use crate::codes::{Code, Counts};
use crate::hypothesis::faults;
use crate::prelude::*;
use crate::{Faults, Hypothesis};

faults! {
    EXACT_COUNTED_TWICE "exact-counted-twice", Plain, COUNTS, forms 1 common 1,
        Phrase("Cuenta dos veces los aciertos", "Counts exact digits twice"),
        Phrase(
            "Una cifra que está en su lugar la cuentas como acierto y también como coincidencia.",
            "You count a digit in its place as an acierto and also as a coincidencia.",
        ),
        Phrase(
            "Cada cifra de la propuesta es una cosa o la otra, nunca las dos.",
            "Each digit of the guess is one or the other, never both.",
        );
    COUNTS_SWAPPED "counts-swapped", Lookalike, COUNTS, forms 1 common 1,
        Phrase("Cantidades intercambiadas", "Counts swapped"),
        Phrase(
            "Das los aciertos como coincidencias y las coincidencias como aciertos.",
            "You give the aciertos as coincidencias and the coincidencias as aciertos.",
        ),
        Phrase(
            "Un acierto está en su lugar; una coincidencia está en el código, pero en otro lugar.",
            "An acierto is in its place; a coincidencia is in the code, but in another place.",
        );
    COUNTS_NOT_RESET "counts-not-reset", Plain, COUNTS, forms 5 common 1,
        Phrase("No reinicia las cuentas", "Counts not reset"),
        Phrase(
            "Las cantidades de una propuesta se suman a las de las anteriores.",
            "The counts of one guess are added to those of the earlier ones.",
        ),
        Phrase(
            "Cada propuesta se puntúa desde cero, como si fuera la primera.",
            "Each guess is scored from nothing, as if it were the first.",
        );
    ATTEMPTS_OFF_BY_ONE "attempts-off-by-one", Lookalike, ATTEMPTS, forms 2 common 2,
        Phrase("Un intento de más o de menos", "Attempts off by one"),
        Phrase(
            "El número de intentos que anuncias al final se desvía en uno.",
            "The number of attempts that you announce at the end is off by one.",
        ),
        Phrase(
            "La propuesta ganadora también es un intento. Si se acierta a la primera, ¿qué número debe salir?",
            "The winning guess is an attempt too. If the first guess is right, what number must appear?",
        );
    WINS_EARLY "wins-early", Plain, WINNING, forms 6 common 2,
        Phrase("Gana antes de tiempo", "Wins early"),
        Phrase(
            "Das la partida por ganada con una propuesta parecida al código, pero distinta.",
            "You give the game as won on a guess that is like the code but is not the code.",
        ),
        Phrase(
            "Solo se gana cuando todas las cifras están, y cada una en su lugar.",
            "The game is won only when every digit is there, and each in its place.",
        );
    ATTEMPT_LIMIT "attempt-limit", Plain, WINNING, forms 9 common 2,
        Phrase("Límite de intentos equivocado", "Wrong limit on attempts"),
        Phrase("Tu programa no da los intentos que dice el enunciado.", "Your program does not allow the attempts that the assignment does."),
        Phrase(
            "Si el enunciado no pone un límite, se juega hasta acertar. Si lo pone, se pierde justo al agotarlo.",
            "If the assignment sets no limit, play goes on until the code is guessed. If it does, the game is lost on reaching it.",
        );
    WRONG_LENGTH "wrong-length", Resized, SECRET, forms 1 common 1,
        Phrase("Código de otra longitud", "Code of another length"),
        Phrase("Tu código no tiene las cifras que dice el enunciado.", "Your code does not have as many digits as the assignment says."),
        Phrase("Cuenta las cifras del código en la partida de ejemplo.", "Count the digits of the code in the sample game.");
    SECRET_REPEATS "secret-repeats", Drawn, SECRET, forms 1 common 1,
        Phrase("El código repite cifras", "The secret repeats digits"),
        Phrase(
            "A veces tu programa sortea un código con cifras repetidas.",
            "Sometimes your program draws a code with repeated digits.",
        ),
        Phrase(
            "Una cifra que ya salió no puede volver a salir en el mismo código.",
            "A digit that has been drawn cannot be drawn again for the same code.",
        );
    SECRET_FIXED "secret-fixed", Drawn, SECRET, forms 1 common 1,
        Phrase("Siempre el mismo código", "Always the same secret"),
        Phrase(
            "Tu programa usa el mismo código en todas las partidas.",
            "Your program uses the same code in every game.",
        ),
        Phrase(
            "El código se sortea en cada partida. Un generador que parte siempre de la misma semilla da siempre lo mismo.",
            "The code is drawn anew for each game. A generator that always starts from one seed always gives the same.",
        );
    DIGIT_NEVER_DRAWN "digit-never-drawn", Drawn, SECRET, forms 1 common 1,
        Phrase("Una cifra no sale nunca", "A digit is never drawn"),
        Phrase(
            "Hay alguna cifra que no aparece en ninguno de los códigos que sorteas.",
            "Some digit appears in none of the codes that you draw.",
        ),
        Phrase(
            "Mira los extremos del sorteo: ¿pueden salir la cifra más baja y la más alta?",
            "Look at the ends of the draw: can the lowest and the highest digit both come out?",
        );
}

// The forms of `counts-not-reset` other than keeping both counts. In the last two the win depends
// on the kept total as well.
const KEEPS_ONLY_MISPLACED: u8 = 1;
const KEEPS_ONLY_EXACT: u8 = 2;
const WINS_ON_REACHING_TOTAL: u8 = 3;
const WINS_ON_EXACT_TOTAL: u8 = 4;
/// The limit in each form of `attempt-limit`. The later forms miss a limit that the teacher has set.
const LOW_LIMITS: [u32; 6] = [5, 6, 4, 3, 2, 1];
const ONE_TOO_MANY: u8 = 6;
const ONE_TOO_FEW: u8 = 7;

/// The rules with some of the faults above.
pub(super) struct Faulty {
    right: Rules,
    faults: Faults,
}

impl Faulty {
    pub fn new(hypothesis: &Hypothesis) -> Faulty {
        let (mut right, faults) = (Rules::new(&hypothesis.options), hypothesis.faults.clone());
        if faults.has(&WRONG_LENGTH) {
            right.space.length = if right.space.length == 4 { 5 } else { 4 };
        }
        Faulty { right, faults }
    }

    /// Whether a winning guess must be the secret.
    pub fn wins_only_on_secret(&self) -> bool {
        !self.faults.has(&WINS_EARLY)
            && self
                .faults
                .form(&COUNTS_NOT_RESET)
                .is_none_or(|form| form < WINS_ON_REACHING_TOTAL)
    }

    fn wins_early(&self, secret: Code, guess: Code, counts: Counts) -> bool {
        let length = u32::from(secret.len());
        let has_all = |counts: Counts| counts.exact + counts.misplaced == length;
        let same_but = |skipped: usize| secret.with(skipped, 0) == guess.with(skipped, 0);
        match self.faults.form(&WINS_EARLY) {
            None => false,
            Some(0) => has_all(counts),
            Some(1) => counts.exact + 1 >= length,
            Some(2) => has_all(secret.score_classic(guess)),
            Some(3) => same_but(usize::from(secret.len()) - 1),
            Some(4) => same_but(0),
            Some(_) => counts.exact + 1 >= length || has_all(counts),
        }
    }
}

impl Laws for Faulty {
    fn rules(&self) -> &Rules {
        &self.right
    }

    #[inline]
    fn answer(&self, secret: Code, guess: Code, before: Counts) -> (Counts, bool) {
        if self.faults.is_empty() {
            return self.right.answer(secret, guess, before);
        }
        let mut counts = self.right.answer(secret, guess, before).0;
        let mut wins = guess == secret || self.wins_early(secret, guess, counts);
        if self.faults.has(&EXACT_COUNTED_TWICE) {
            counts = counts.counted_twice();
        }
        if self.faults.has(&COUNTS_SWAPPED) {
            counts = counts.swapped();
        }
        if let Some(form) = self.faults.form(&COUNTS_NOT_RESET) {
            counts.exact += if form == KEEPS_ONLY_MISPLACED {
                0
            } else {
                before.exact
            };
            counts.misplaced += if form == KEEPS_ONLY_EXACT {
                0
            } else {
                before.misplaced
            };
            wins = match form {
                WINS_ON_REACHING_TOTAL => counts.exact >= u32::from(secret.len()),
                WINS_ON_EXACT_TOTAL => counts.exact == u32::from(secret.len()),
                _ => wins,
            };
        }
        (counts, wins)
    }

    fn attempt_limit(&self) -> Option<u32> {
        let right = self.right.attempt_limit;
        match self.faults.form(&ATTEMPT_LIMIT) {
            None => right,
            Some(ONE_TOO_MANY) => right.map(|limit| limit + 1),
            Some(ONE_TOO_FEW) => right.map(|limit| limit.max(2) - 1),
            Some(form) => LOW_LIMITS.get(usize::from(form)).copied(),
        }
    }

    fn attempts_shown(&self, attempts: u32) -> u32 {
        match self.faults.form(&ATTEMPTS_OFF_BY_ONE) {
            None => attempts,
            Some(0) => attempts.saturating_sub(1),
            Some(_) => attempts.saturating_add(1),
        }
    }
}
