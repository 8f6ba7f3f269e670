//! The doubts about a program on an exercise, as questions that a class can share.

use arbitro_base::{Criterion, Text, text};
use serde_json::json;

use super::Paper;
use super::marks::Share;
use crate::bind::Lapse;
use crate::digest::short_digest;
use crate::exercise::Edge;
use crate::judge::Reason;
use crate::results::{self, Doubt, Mistake};

/// Why a person has to decide.
pub enum Open {
    Edge(Edge),
    /// Nothing of the exercise was found in the program.
    Unread,
    Order,
    ExtraQuestion,
    /// It takes other words than the solution for a choice.
    Codes,
    /// Likewise, and it is right once it is given them.
    Synonyms,
    Other(Reason),
}

impl Paper<'_> {
    /// The question that a doubt raises. Its id and text depend on nothing but the kind of doubt.
    pub(super) fn ask(
        &self,
        criterion: &Criterion,
        why: &Open,
        lapses: &[Lapse],
        share: Option<&Share>,
    ) -> Doubt {
        let fact = Text::from(criterion.title);
        let (es, en) = (&fact.es, &fact.en);
        let say = |es: String, en: String| Text { es, en };
        let (kind, subject, account) = match why {
            Open::Edge(edge) => {
                let place = self.exercise().describe(edge);
                let subject = text!("Difiere", "Differs").then(&place);
                let account = say(
                    format!(
                        "El programa solo difiere de la solución {}, y puede que el enunciado no lo fije.",
                        place.es
                    ),
                    format!(
                        "The program differs from the solution only {}, which the statement may leave open.",
                        place.en
                    ),
                );
                (json!(place.en), subject, account)
            }
            Open::Unread => (
                json!("unread"),
                text!("No se encuentra su respuesta", "Its answer cannot be found"),
                text!(
                    "En lo que escribe el programa no se encuentra ningún resultado de la solución, o pide otros datos.",
                    "None of the solution's results can be found in what the program prints, or it asks for other input."
                ),
            ),
            Open::Order => (
                json!("order"),
                text!(
                    "Toma los datos en otro orden",
                    "Takes its input in another order"
                ),
                text!(
                    "El programa acierta solo si los datos se teclean en otro orden, y sus preguntas no dejan ver si es a propósito.",
                    "The program is right only if the input is typed in another order, and its prompts do not show whether that is meant."
                ),
            ),
            Open::Codes => (
                json!("codes"),
                text!(
                    "No reconoce lo que se teclea",
                    "Does not know the words that are typed"
                ),
                text!(
                    "El programa no acierta, y en su código no aparecen las palabras que la solución espera que se tecleen: puede que use otras.",
                    "The program is not right, and its code lacks the words that the solution expects to be typed: it may use others."
                ),
            ),
            Open::Synonyms => (
                json!("synonyms"),
                text!(
                    "Espera que se tecleen otras palabras",
                    "Expects other words to be typed"
                ),
                text!(
                    "El programa acierta si se teclean sus propias palabras en lugar de las que espera la solución.",
                    "The program is right if its own words are typed in place of those that the solution expects."
                ),
            ),
            Open::ExtraQuestion => (
                json!("extra"),
                text!("Pide un dato de más", "Asks for one value too many"),
                text!(
                    "El programa acierta solo si se le responde cualquier cosa a una pregunta que parece del ejercicio.",
                    "The program is right only if a prompt that looks like one of the exercise's is given any old answer."
                ),
            ),
            Open::Other(reason) => {
                let (subject, account) = match reason {
                    Reason::NeverShown => (
                        say(
                            format!("No muestra «{es}»"),
                            format!("Does not show \"{en}\""),
                        ),
                        say(
                            format!(
                                "No se encuentra «{es}» en lo que escribe el programa. Puede que el enunciado no lo pida."
                            ),
                            format!(
                                "\"{en}\" cannot be found in what the program prints. The statement may not ask for it."
                            ),
                        ),
                    ),
                    Reason::Words => (
                        say(
                            format!("«{es}» en otras palabras"),
                            format!("\"{en}\" in other words"),
                        ),
                        say(
                            format!(
                                "En «{es}», el programa distingue bien los casos, pero sus palabras podrían decir lo contrario."
                            ),
                            format!(
                                "For \"{en}\", the program tells the cases apart rightly, but its words could mean the opposite."
                            ),
                        ),
                    ),
                    _ => (
                        say(
                            format!("«{es}» difiere alguna vez"),
                            format!("\"{en}\" sometimes differs"),
                        ),
                        say(
                            format!(
                                "Con alguna entrada, «{es}» no es como en la solución: puede ser un error, otra lectura del enunciado o una mala lectura nuestra."
                            ),
                            format!(
                                "On some input, \"{en}\" is not as in the solution: it may be a mistake, another reading of the statement, or our misreading."
                            ),
                        ),
                    ),
                };
                (
                    json!([criterion.id, format!("{reason:?}")]),
                    subject,
                    account,
                )
            }
        };
        let lapse = lapses
            .iter()
            .min_by_key(|lapse| self.takes[lapse.game].rank());
        let proof = lapse.map_or_else(
            || self.plain_proof(&self.takes[0], &account),
            |lapse| self.proof(&self.takes[lapse.game], lapse),
        );
        let told = match why {
            Open::Edge(_) | Open::Other(Reason::Unclear | Reason::Unrepeatable) => text!(
                "Con esta entrada, tu programa no hace lo que pide el ejercicio.",
                "On this input, your program does not do what the exercise asks."
            ),
            Open::Unread | Open::Other(Reason::NeverShown) => say(
                format!("No he encontrado «{es}» en lo que escribe tu programa."),
                format!("I could not find \"{en}\" in your output."),
            ),
            _ => account.clone(),
        };
        Doubt {
            id: short_digest(&json!([results::EXERCISE, kind])),
            criterion: criterion.id.into(),
            question: account.then(&text!("¿Se da por bueno?", "Accept it?")),
            mistake: Mistake {
                proof: Some(proof),
                ..Mistake::new(Some(criterion.id), subject.clone(), told)
            },
            subject,
            detail: None,
            cost: share
                .filter(|_| matches!(why, Open::Edge(_)))
                .map(Share::of_an_edge),
            answer: None,
        }
    }
}
