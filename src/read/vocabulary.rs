//! Every word that arbitro knows. They order the player's guesses and raise doubts, and never accuse.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A teacher's own words, by kind of label. Unlike the built-in ones, they can accuse.
pub type Labels = BTreeMap<String, Vec<String>>;

/// A word that ends in `*` stands for all that begin so. Accents and case are ignored.
const NUMBERS: [&str; 13] = [
    "cero ningun* zero",
    "un uno una one primer*",
    "dos two segundo segunda",
    "tres three tercer*",
    "cuatro four cuart*",
    "cinco quint*",
    "seis sext*",
    "siete septim*",
    "ocho octav*",
    "nueve noven*",
    "diez decimo decima",
    "once",
    "doce",
];

/// The first kinds are labels of facts, and the rest are the cues of extra questions.
const CUES: [(&str, &str); 18] = [
    (
        "exact",
        "acierto* bien correct* exact* fija* fama* muerto* toro* bull*",
    ),
    (
        "misplaced",
        "coincidencia* regular* pica* toque* herido* vaca* cow*",
    ),
    ("attempts", "intento*"),
    ("misses", "fallos errores"),
    ("win", "gan* felici* enhorabuena campeon* victoria win* won"),
    ("lose", "perd* pierd* derrota lose* lost"),
    ("pause", "enter intro tecla key"),
    ("name", "nombre* llam* name* alias apodo* nick*"),
    ("again", "otra nuevo nueva nuevamente revancha volver again"),
    ("repeat", "confirm* repit* verific*"),
    (
        "decline",
        "regla* instrucc* ayuda pista* rend* rind* vencid* abandon* salir exit quit repet* resolver",
    ),
    (
        "play",
        "jugar empez* comenz* inici* segu* sigu* continu* list* play start adivinar",
    ),
    ("wish", "quier* quer* dese* want ready"),
    (
        "choice",
        "opcion* elij* elig* eleg* eleccion seleccion* menu",
    ),
    (
        "amount",
        "nivel dificultad edad level largo longitud cuant*",
    ),
    ("yes", "s si y yes"),
    ("no", "n no"),
    ("not", "not ni nunca tampoco false falso"),
];

/// What a word is known as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Number(i64),
    Cue(&'static str),
}

fn entries() -> impl Iterator<Item = (&'static str, Sense)> {
    let numbers = NUMBERS.into_iter().zip((0..).map(Sense::Number));
    let cues = CUES
        .into_iter()
        .map(|(kind, words)| (words, Sense::Cue(kind)));
    numbers
        .chain(cues)
        .flat_map(|(words, sense)| words.split(' ').map(move |word| (word, sense)))
}

/// The sense of a word in lower case and without accents.
pub fn sense(word: &str) -> Option<Sense> {
    static BY_INITIAL: LazyLock<Vec<Vec<(&str, Sense)>>> = LazyLock::new(|| {
        (0..128)
            .map(|initial| {
                entries()
                    .filter(|(known, _)| known.as_bytes()[0] == initial)
                    .collect()
            })
            .collect()
    });
    let fits = |known: &str| {
        known
            .strip_suffix('*')
            .map_or(known == word, |start| word.starts_with(start))
    };
    BY_INITIAL
        .get(usize::from(*word.as_bytes().first()?))?
        .iter()
        .find(|(known, _)| fits(known))
        .map(|entry| entry.1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_vocabulary_stays_small() {
        assert!(super::entries().count() < 200);
    }
}
