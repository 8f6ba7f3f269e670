//! A lapse in words: what was typed, what the program did, and what the rules give.

use arbitro_base::{Lang, Text, Value, text};

use super::{Fit, Judge, Record, Secret};
use crate::bind::{Lapse, Slip};

impl Judge {
    pub fn explain(&self, record: &Record, fit: &Fit, lapse: &Lapse) -> Text {
        if fit.secrets[lapse.game] == Secret::Impossible
            && lapse.is_miscount()
            && lapse.slip == Slip::Wrong
        {
            return text!(
                "Ningún secreto da a la vez esta respuesta y las anteriores.",
                "No secret gives both this answer and the earlier ones."
            );
        }
        let start = &fit.starts[lapse.game];
        let truths = self.truths(record, start, &fit.hypothesis, true);
        let truth = truths.get(lapse.due.saturating_sub(start.lead_lines));
        let fact = truth.and_then(|truth| {
            truth
                .facts
                .iter()
                .find(|fact| Some(fact.spec) == lapse.fact)
        });
        let mut why = fact
            .map(|fact| &fact.why)
            .or(truth.map(|truth| &truth.why))
            .cloned()
            .unwrap_or_default();
        // What follows a line that should have been refused is that same mistake.
        if let Some(refusal) = truths
            .iter()
            .filter(|truth| truth.is_bad_input && truth.is_unsure)
            .find_map(|truth| truth.facts.first())
        {
            why = refusal.why.clone();
        }
        if fact.is_some_and(|fact| fact.value == Value::OffScreen) {
            return why;
        }
        let lines = &record.dialogue.steps[lapse.step].lines;
        let line = lines.iter().find(|line| line.index == lapse.spot.line);
        let shown = line
            .and_then(|line| {
                line.text
                    .get(lapse.spot.start as usize..lapse.spot.end as usize)
            })
            .unwrap_or_default();
        let [es, en] =
            [Lang::Es, Lang::En].map(|lang| lapse.fact.map_or("", |fact| fact.title.get(lang)));
        let said = |es: String, en: String| Text { es, en };
        let what = match lapse.slip {
            Slip::Wrong => text!(
                "El programa muestra «{shown}».",
                "The program shows \"{shown}\"."
            ),
            Slip::Misordered => text!(
                "El dibujo añade una parte que no es la que toca.",
                "The drawing adds a part out of its order."
            ),
            Slip::Absent => said(
                format!("Aquí el programa no muestra {es}."),
                format!("Here the program does not show {en}."),
            ),
            Slip::Unbound => said(
                format!("No se encuentra dónde muestra el programa {es}."),
                format!("It cannot be found where the program shows {en}."),
            ),
            Slip::Crossed => text!(
                "Las palabras que acompañan a «{shown}» parecen decir otra cosa.",
                "The words around \"{shown}\" seem to say something else."
            ),
            Slip::EndsEarly => text!(
                "La partida termina antes de tiempo.",
                "The game ends too soon."
            ),
            Slip::GoesOn => text!(
                "La partida sigue cuando ya debía haber terminado.",
                "The game goes on when it should have ended."
            ),
            Slip::GivesAway => {
                return text!(
                    "El secreto se lee en «{shown}».",
                    "The secret can be read in \"{shown}\"."
                );
            }
            Slip::Unchanging => {
                text!(
                    "El programa responde siempre lo mismo.",
                    "The program always gives the same answer."
                )
            }
            Slip::Dies => text!("El programa se interrumpe.", "The program breaks off."),
            Slip::FallsSilent => text!(
                "El programa sigue leyendo y no responde.",
                "The program keeps reading and does not answer."
            ),
        };
        if why.en.is_empty() {
            what
        } else {
            what.then(&why)
        }
    }
}
