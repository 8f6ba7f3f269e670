//! The named ways to get darts wrong.

use super::rules::{AfterError, Laws, Rules, Throw, nickname};
use super::{BAD_THROWS, BOUNCE, ENDING, NICKNAMES, SCORING};
use crate::FaultKind::{Plain, Resized};
use crate::hypothesis::faults;
use crate::prelude::*;
use crate::{Faults, Hypothesis};

faults! {
    BOUNCE_PER_DART "bounce-per-dart", Plain, BOUNCE, forms 1 common 1,
        Phrase("Rebota tras cada dardo", "Bounces after each dart"),
        Phrase(
            "Haces rebotar el puntaje después de cada dardo, pero la regla rebota una sola vez, después de los tres.",
            "You bounce after each dart, but the rule bounces once, after all three.",
        ),
        Phrase(
            "Un turno vale la suma de sus tres dardos. Con 21 puntos y dardos de 60, 10 y 0, ¿cuánto se resta?",
            "A turn is worth the sum of its three darts. With 21 points and darts of 60, 10 and 0, how much comes off?",
        );
    NEGATIVE_KEPT "negative-kept", Plain, BOUNCE, forms 1 common 1,
        Phrase("Guarda el puntaje negativo", "Keeps the negative score"),
        Phrase(
            "Muestras el puntaje ya rebotado, pero sigues contando desde el negativo: se ve 39 y guardas -39.",
            "You show the bounced score but go on counting from the negative one: it shows 39 and holds -39.",
        ),
        Phrase(
            "El rebote cambia el puntaje del jugador, no solo lo que se ve. La ronda siguiente parte de ese valor.",
            "The bounce changes the player's score, not only what is shown. The next round starts from that value.",
        );
    NO_BOUNCE "no-bounce", Plain, BOUNCE, forms 3 common 2,
        Phrase("No rebota", "Does not bounce"),
        Phrase(
            "Cuando un jugador se pasa de 0, su puntaje queda negativo o se da por terminado.",
            "When a player goes past 0, their score stays negative or counts as finished.",
        ),
        Phrase(
            "Solo se gana con 0 exacto. Piensa qué debe pasar con los puntos que sobran.",
            "Only an exact 0 wins. Think about what must happen to the points left over.",
        );
    BUST_KEEPS_SCORE "bust-keeps-score", Plain, BOUNCE, forms 1 common 1,
        Phrase("Anula el turno al pasarse", "Cancels a turn that overshoots"),
        Phrase(
            "Cuando un jugador se pasa de 0 le dejas el puntaje que tenía, pero aquí el puntaje rebota.",
            "When a player goes past 0 you leave their score as it was, but here the score bounces.",
        ),
        Phrase(
            "El turno cuenta siempre: con 30 puntos y un turno de 45, quedan 15.",
            "The turn always counts: 30 points and a turn of 45 leave 15.",
        );
    WIN_MID_TURN "win-mid-turn", Plain, ENDING, forms 2 common 2,
        Phrase("Gana a mitad de turno", "Wins in mid-turn"),
        Phrase(
            "Das por ganador a quien pasa por 0 antes de lanzar su tercer dardo.",
            "You declare the winner when a player passes through 0 before their third dart.",
        ),
        Phrase(
            "Siempre se lanzan los tres dardos. Solo cuenta el puntaje que queda al terminar el turno.",
            "All three darts are always thrown. Only the score at the end of the turn counts.",
        );
    BULLS_SWAPPED "bulls-swapped", Plain, SCORING, forms 1 common 1,
        Phrase("Centros intercambiados", "Bulls swapped"),
        Phrase(
            "Cuentas SINGLE BULL como 50 y DOUBLE BULL como 25.",
            "You count SINGLE BULL as 50 and DOUBLE BULL as 25.",
        ),
        Phrase(
            "El centro más pequeño es el más difícil, y vale el doble.",
            "The smaller centre is the harder one, and is worth double.",
        );
    WRONG_START "wrong-start", Resized, SCORING, forms 1 common 1,
        Phrase("Otro puntaje inicial", "Wrong starting score"),
        Phrase("Tus jugadores no empiezan con los puntos que dice el enunciado.", "Your players do not start with the points that the assignment gives."),
        Phrase("Compara tu primer marcador con el del ejemplo.", "Compare your first scoreboard with the sample's.");
    CLASH_UNMARKED "clash-unmarked", Plain, NICKNAMES, forms 1 common 1,
        Phrase("Apodos iguales sin marcar", "Equal nicknames unmarked"),
        Phrase(
            "Cuando los dos apodos salen iguales, no añades el 2 al segundo.",
            "When both nicknames come out the same, you do not add the 2 to the second.",
        ),
        Phrase(
            "Con Marcela y Marta, el marcador tiene que distinguirlas.",
            "With Marcela and Marta, the scoreboard must tell them apart.",
        );
    CLASH_CASE_SENSITIVE "clash-case-sensitive", Plain, NICKNAMES, forms 1 common 1,
        Phrase("Compara antes de pasar a mayúsculas", "Compares before upper-casing"),
        Phrase(
            "Comparas las tres letras tal como se escribieron, así que marcela y Marta quedan las dos como MAR.",
            "You compare the three letters as they were typed, so marcela and Marta both end up as MAR.",
        ),
        Phrase(
            "Lo que no puede repetirse es el apodo que se ve en el marcador.",
            "What must not repeat is the nickname as the scoreboard shows it.",
        );
    NO_RANGE_CHECK "no-range-check", Plain, BAD_THROWS, forms 3 common 1,
        Phrase("No comprueba los rangos", "No range check"),
        Phrase(
            "Aceptas lanzamientos que no existen en el blanco, como 4 20 o 1 21.",
            "You accept throws that are not on the board, such as 4 20 or 1 21.",
        ),
        Phrase(
            "No basta con que sean dos números: ¿qué multiplicadores y qué sectores hay?",
            "Two numbers are not enough: which multipliers and which sectors are there?",
        );
    PLAYS_ON_AFTER_ERROR "plays-on-after-error", Plain, BAD_THROWS, forms 2 common 2,
        Phrase("Sigue tras un error", "Plays on after an error"),
        Phrase(
            "Después de un lanzamiento erróneo, tu programa sigue con la partida.",
            "After a bad throw, your program goes on with the game.",
        ),
        Phrase(
            "Un error de formato se indica, y ahí termina el programa.",
            "A format error is reported, and there the program ends.",
        );
}

// The forms of `no-bounce` other than playing on below 0.
const STOPS_AT_ZERO: u8 = 1;
const WINS_BELOW_ZERO: u8 = 2;
// The form of `win-mid-turn` that does not read the remaining darts.
const CUTS_TURN: u8 = 0;
// The forms of `no-range-check`.
const CHECKS_NEITHER: u8 = 0;
const CHECKS_MULTIPLIER: u8 = 1;
const CHECKS_SECTOR: u8 = 2;

/// The rules with some of the faults above.
pub(super) struct Faulty {
    right: Rules,
    faults: Faults,
}

impl Faulty {
    pub fn new(hypothesis: &Hypothesis) -> Faulty {
        let (mut right, faults) = (Rules::new(&hypothesis.options), hypothesis.faults.clone());
        right.start += i64::from(faults.has(&WRONG_START));
        Faulty { right, faults }
    }

    fn subtract(&self, score: i64, points: i64) -> i64 {
        let left = score - points;
        match self.faults.form(&NO_BOUNCE) {
            Some(STOPS_AT_ZERO) => left.max(0),
            Some(_) => left,
            None if self.faults.has(&NEGATIVE_KEPT) => left,
            None if left < 0 && self.faults.has(&BUST_KEEPS_SCORE) => score,
            None if left < 0 && self.faults.has(&BOUNCE_PER_DART) => -left,
            None => self.right.after_turn(score, &[points]),
        }
    }

    fn after_darts(&self, score: i64, darts: &[i64]) -> i64 {
        if self.faults.has(&BOUNCE_PER_DART) {
            darts
                .iter()
                .fold(score, |score, dart| self.subtract(score, *dart))
        } else {
            self.subtract(score, darts.iter().sum())
        }
    }

    /// Whether the game could be won after some dart.
    fn touches_zero(&self, score: i64, darts: &[i64]) -> bool {
        (1..=darts.len()).any(|thrown| self.has_finished(self.after_darts(score, &darts[..thrown])))
    }
}

impl Laws for Faulty {
    fn rules(&self) -> &Rules {
        &self.right
    }

    fn nicknames(&self, names: [&str; 2]) -> [String; 2] {
        let typed_alike = names[0].chars().take(3).eq(names[1].chars().take(3));
        if self.faults.has(&CLASH_UNMARKED)
            || self.faults.has(&CLASH_CASE_SENSITIVE) && !typed_alike
        {
            return names.map(nickname);
        }
        self.right.nicknames(names)
    }

    fn read_throw(&self, text: &str) -> Option<Throw> {
        self.right.read_throw(text).or_else(|| {
            match (
                self.faults.form(&NO_RANGE_CHECK)?,
                Throw::parse_unchecked(text)?,
            ) {
                (CHECKS_NEITHER, throw)
                | (
                    CHECKS_MULTIPLIER,
                    throw @ Throw::Sector {
                        multiplier: 1..=3, ..
                    },
                )
                | (CHECKS_SECTOR, throw @ Throw::Sector { sector: 1..=20, .. }) => Some(throw),
                _ => None,
            }
        })
    }

    fn after_error(&self) -> AfterError {
        match self.faults.form(&PLAYS_ON_AFTER_ERROR) {
            None => self.right.after_error(),
            Some(0) => AfterError::AskAgain,
            Some(_) => AfterError::CountAsNull,
        }
    }

    fn points(&self, throw: Throw) -> i64 {
        match throw {
            Throw::SingleBull if self.faults.has(&BULLS_SWAPPED) => Throw::DoubleBull.points(),
            Throw::DoubleBull if self.faults.has(&BULLS_SWAPPED) => Throw::SingleBull.points(),
            _ => throw.points(),
        }
    }

    fn turn_is_over(&self, score: i64, darts: &[i64]) -> bool {
        self.right.turn_is_over(score, darts)
            || self.faults.form(&WIN_MID_TURN) == Some(CUTS_TURN) && self.touches_zero(score, darts)
    }

    fn after_turn(&self, score: i64, darts: &[i64]) -> i64 {
        let after = self.after_darts(score, darts);
        if self.faults.has(&WIN_MID_TURN)
            && !self.has_finished(after)
            && self.touches_zero(score, darts)
        {
            0
        } else {
            after
        }
    }

    fn shown(&self, score: i64) -> i64 {
        if self.faults.has(&NEGATIVE_KEPT) {
            score.abs()
        } else {
            score
        }
    }

    fn has_finished(&self, score: i64) -> bool {
        score == 0 || score < 0 && self.faults.form(&NO_BOUNCE) == Some(WINS_BELOW_ZERO)
    }
}
