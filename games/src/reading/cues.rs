//! The cues that any game's dialogue can hold, and their words in Spanish and English.

use super::vocabulary::{Cues, Lexicon};

/// An order to type something.
pub(crate) const ASK: Cues = 1;
pub(crate) const WIN: Cues = 1 << 1;
/// Praise that may be for the whole game or for one move.
pub(crate) const PRAISE: Cues = 1 << 2;
pub(crate) const LOSE: Cues = 1 << 3;
pub(crate) const ERROR: Cues = 1 << 4;
pub(crate) const NOT: Cues = 1 << 5;
pub(crate) const ATTEMPT: Cues = 1 << 6;
/// What remains, as in lives left.
pub(crate) const LEFT: Cues = 1 << 7;
pub(crate) const PLAYER: Cues = 1 << 8;
pub(crate) const TURN: Cues = 1 << 9;
pub(crate) const NAME: Cues = 1 << 10;
pub(crate) const SECRET: Cues = 1 << 11;
/// Giving the secret away.
pub(crate) const REVEAL: Cues = 1 << 12;
pub(crate) const GUESS: Cues = 1 << 13;
pub(crate) const KEY: Cues = 1 << 14;
pub(crate) const PRESS: Cues = 1 << 15;
pub(crate) const AGAIN: Cues = 1 << 16;
pub(crate) const PLAY: Cues = 1 << 17;
pub(crate) const EXIT: Cues = 1 << 18;
pub(crate) const HELP: Cues = 1 << 19;
pub(crate) const OPTION: Cues = 1 << 20;
pub(crate) const LEVEL: Cues = 1 << 21;
pub(crate) const HOW_MANY: Cues = 1 << 22;
pub(crate) const DIGIT: Cues = 1 << 23;
pub(crate) const NUMBER_WORD: Cues = 1 << 24;
pub(crate) const WELCOME: Cues = 1 << 25;
pub(crate) const START: Cues = 1 << 26;
pub(crate) const END: Cues = 1 << 27;
pub(crate) const CONTINUE: Cues = 1 << 28;
pub(crate) const ORDINAL: Cues = 1 << 29;
/// The thing that a game's move is: a letter, a throw, a code. Each game adds its words.
pub(crate) const MOVE: Cues = 1 << 30;
/// The `None` that Python prints for `input(print(...))`, which is neither a zero nor a name.
pub(crate) const STRAY_NONE: Cues = 1 << 31;

/// The cue numbered `index` among a game's own.
pub(crate) const fn own(index: u32) -> Cues {
    1 << (32 + index)
}

pub(crate) static COMMON: Lexicon = &[
    (
        ASK,
        "ingresa ingrese ingresar ingresen introduce introduzca introducir introduci introduzcan escribe escriba",
    ),
    (
        ASK,
        "escribi escribir teclea teclee digita digite dime dame di diga deci decime indica indique inserta inserte",
    ),
    (
        ASK,
        "propon propone propones proponga elige elija elegi escoge escoja piensa pon prueba proba type input choose",
    ),
    (ASK, "digitar teclear vuelva vuelve reingres* reintent*"),
    (
        WIN,
        "gana gano ganas ganaste ganado ganador* ganan ganaron felicit* felicidad* enhorabuena victoria campeon*",
    ),
    (
        WIN,
        "vence vencio vencedor* venciste triunf* adivinaste adivinado adivino descifraste descifrado descubriste",
    ),
    (WIN, "descifro descubrio logro consiguio cracked solved"),
    (
        WIN,
        "descubierto lograste logrado conseguiste conseguido salvaste salvado win wins winner won congrat* guessed",
    ),
    (
        PRAISE,
        "acertaste acertado acerto correcto correcta encontraste encontrado bravo excelente genial perfecto",
    ),
    (PRAISE, "bingo exacto resolviste resuelto correct"),
    (
        LOSE,
        "perdiste perdido perdio pierde pierdes perdedor* derrota* agot* acabaron moriste colgado lose loses lost",
    ),
    (
        ERROR,
        "error erroneo erronea invalid* valido valida validos validas debe* formato repet* repit* permit* must",
    ),
    (ERROR, "rechaz*"),
    (NOT, "no sin ni not nadie"),
    (
        ATTEMPT,
        "intento* int intent intents tentativa* jugada* oportunidad* vida vidas chance* tiradas tiros veces attempt* tries guesses lives",
    ),
    (LEFT, "queda* resta* sobra* disponible* faltan left remaining"),
    (PLAYER, "jugador* player* participante*"),
    (TURN, "turno* ronda* toca juega turn turns round rounds"),
    (
        NAME,
        "nombre* identif* llamas llama llaman llamo llamarte llamamos dicen apodo* alias nick* name names",
    ),
    (SECRET, "secret* ocult* clave"),
    (REVEAL, "era fue debug* depura* solucion trampa chuleta pensado pense generado cheat was"),
    (GUESS, "adivina adivine adivinar intenta intente propuesta apuesta suposicion conjetura arriesga guess"),
    (KEY, "enter intro tecla key return"),
    (PRESS, "puls* presion* aprieta apreta apriete oprim* dale press hit"),
    (AGAIN, "otra otro nuevo nueva nuevamente volver revancha reiniciar again another"),
    (PLAY, "jugar jugamos partida* juego revancha play game"),
    (EXIT, "salir terminar cerrar abandonar rendir* rindes rendis rinde finalizar quit exit"),
    (EXIT, "vencido vencida dejamos dejarlo abandonas retiras retirarte paramos"),
    // What is left of a menu's words in `(J)ugar` and `(S)alir`.
    (PLAY, "ugar"),
    (EXIT, "alir"),
    (HELP, "instruccion* regla* ayuda pista* recuerda recorda nota ejemplo ej tutorial help rules hint"),
    (OPTION, "opcion* eleccion seleccion* menu modo option choice select"),
    (LEVEL, "nivel* dificultad facil dificil normal medio intermedio level difficulty easy hard"),
    (HOW_MANY, "cuantos cuantas cantidad longitud many"),
    (DIGIT, "cifra* digito* numero* digit digits number numbers"),
    (
        NUMBER_WORD,
        "cero ningun ninguno ninguna nada un uno una dos tres cuatro cinco seis siete ocho nueve diez",
    ),
    (NUMBER_WORD, "zero none one two three four"),
    (WELCOME, "bienvenid* welcome"),
    (START, "empieza* empezar comienza* comenzar inicia* arranca start*"),
    (END, "fin final termin* finaliz* acab* over end"),
    (CONTINUE, "continu* seguir sigue sigues siguen seguimos siguiente listo listos lista preparad* ready"),
    (ORDINAL, "primer* segund* tercer* first second third"),
    (
        ORDINAL,
        "cuarto cuarta quinto quinta sexto sexta septimo septima octavo octava noveno novena decimo decima",
    ),
];

/// The value of a number written as a word, if it is a small one.
pub(crate) fn word_value(token: &super::tokens::Token) -> Option<u64> {
    const WORDS: [&[&str]; 11] = [
        &["cero", "ningun", "ninguno", "ninguna", "nada", "zero", "none"],
        &["un", "uno", "una", "one", "primer", "primero", "primera", "first"],
        &["dos", "two", "segundo", "segunda", "second"],
        &["tres", "three", "tercer", "tercero", "tercera", "third"],
        &["cuatro", "four", "cuarto", "cuarta"],
        &["cinco", "quinto", "quinta"],
        &["seis", "sexto", "sexta"],
        &["siete", "septimo", "septima"],
        &["ocho", "octavo", "octava"],
        &["nueve", "noveno", "novena"],
        &["diez", "decimo", "decima"],
    ];
    if !token.has(NUMBER_WORD | ORDINAL) {
        return None;
    }
    (0..).zip(WORDS).find(|(_, words)| token.is_any(words)).map(|(value, _)| value)
}
