//! The words with which programs label the two counts.

use crate::reading::cues::{MOVE, WIN, own};
use crate::reading::vocabulary::{Cues, Lexicon};

/// A name for the digits in their place.
pub(crate) const EXACT: Cues = own(0);
/// A name for the digits in another place.
pub(crate) const MISPLACED: Cues = own(1);
/// Makes any name mean the digits in their place: `coincidencias exactas`.
pub(crate) const EXACTLY: Cues = own(2);
/// Makes any name mean the digits in another place: `aciertos parciales`.
pub(crate) const MOVED: Cues = own(3);
pub(crate) const POSITION: Cues = own(4);
/// Said of a position, another than the right one.
pub(crate) const OTHER: Cues = own(5);
pub(crate) const RIGHT: Cues = own(6);
pub(crate) const PRESENT: Cues = own(7);
pub(crate) const ABSENT: Cues = own(8);

/// Any cue that can label a count.
pub(crate) const LABEL: Cues = EXACT | MISPLACED | EXACTLY | MOVED | POSITION | RIGHT | PRESENT | ABSENT;

pub(crate) static LEXICON: Lexicon = &[
    (
        EXACT,
        "aciert* asiert* encert* acertos bien buenos buenas fija fijas fijo fijos fama famas muerto* muerta* toro toros bull bulls good",
    ),
    (
        MISPLACED,
        "coincid* coinsid* concid* coicid* coinced* regular* pica picas toque toques herid* vaca vacas cow cows",
    ),
    (EXACT, "ac aci acie"),
    (MISPLACED, "coin coinc"),
    (EXACTLY, "exact* pleno plenos"),
    (MOVED, "parcial* descoloc* desorden* desubic* desplaz* semi* misplaced partial*"),
    (POSITION, "posicion* lugar* sitio* coloca* ubica* situad* orden puesto* position* place* spot*"),
    (
        OTHER,
        "otra otro otras otros distint* diferente* incorrect* equivocad* mal mala malo fuera errone* errad*",
    ),
    (OTHER, "cambiad* fora pero wrong other different but"),
    (RIGHT, "correct* acertad* acertaste acerto adivinaste adivinado* right hits"),
    (PRESENT, "presente* aparece* existe* contenid* present"),
    (ABSENT, "incorrect* mal malos malas fallo* fallid* errores errad* ausente* wrong miss*"),
    (MOVE, "codigo* numero cifras digitos combinacion propuesta intento jugada code number guess"),
];

pub(crate) static LABELS: &[(&str, Cues)] =
    &[("exact", EXACT | EXACTLY), ("misplaced", MISPLACED | MOVED), ("win", WIN)];
