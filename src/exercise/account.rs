//! What was made of an exercise, for its teacher: the criteria, the inputs, the edges and what is left out.

use std::collections::BTreeMap;

use arbitro_base::{Criterion, Text, text};

use super::facts::Source;
use super::{Edge, Exercise, Origin, listed};
use crate::problem::Problem;

pub struct Account {
    /// Each with what it asks of a program.
    pub criteria: Vec<(&'static Criterion, Text)>,
    /// Each prompt, and what is typed at it.
    pub prompts: Vec<(String, Text)>,
    /// Every input that is tried, other than the hidden ones.
    pub inputs: Vec<Vec<String>>,
    pub hidden: usize,
    /// Each with an input that stands on it.
    pub edges: Vec<(Text, Vec<String>)>,
    pub suggestions: Vec<Text>,
}

impl Exercise {
    pub fn account(&self) -> Result<Account, Problem> {
        let kind = |criterion: &Criterion| match self
            .key
            .facts
            .iter()
            .find(|fact| fact.spec.criterion == criterion)
            .map(|fact| &fact.source)
        {
            Some(Source::Amount(_)) => text!("un número", "a number"),
            Some(Source::Series(_)) => {
                text!(
                    "un texto o una serie, en orden",
                    "a text or a series, in order"
                )
            }
            Some(Source::Verdict { .. }) => {
                text!(
                    "una respuesta, con cualquier palabra",
                    "a verdict, in any words"
                )
            }
            Some(Source::Figure { .. }) => text!("una figura", "a figure"),
            Some(Source::Everything) => text!("todo el texto", "the whole text"),
            None => text!(
                "pide datos y termina como la solución",
                "it asks and stops as the solution does"
            ),
        };
        let prompt = |prompt: &super::prompts::Prompt| {
            let closing = prompt.closing.iter().map(|closing| {
                text!("hasta teclear", "until it is given").then(&closing.describe())
            });
            (
                prompt.text.clone(),
                closing.fold(prompt.domain.describe(), |values, closing| {
                    Text::build(|lang| format!("{}, {}", values.get(lang), closing.get(lang)))
                }),
            )
        };
        let mut edges: BTreeMap<Edge, Vec<String>> = BTreeMap::new();
        for trial in self
            .trials
            .iter()
            .filter(|trial| trial.origin == Origin::Drawn)
        {
            for edge in self.edges_of(trial)? {
                edges.entry(edge).or_insert_with(|| trial.run.typed.clone());
            }
        }
        let (hidden, visible): (Vec<_>, Vec<_>) =
            self.trials.iter().partition(|trial| trial.is_hidden());
        Ok(Account {
            criteria: self
                .key
                .criteria()
                .into_iter()
                .map(|criterion| (criterion, kind(criterion)))
                .collect(),
            prompts: self.prompts.all.iter().map(prompt).collect(),
            inputs: visible
                .into_iter()
                .map(|trial| trial.run.typed.clone())
                .collect(),
            hidden: hidden.len(),
            edges: edges
                .into_iter()
                .map(|(edge, input)| (self.describe(&edge), input))
                .collect(),
            suggestions: self.suggestions(),
        })
    }

    fn suggestions(&self) -> Vec<Text> {
        let mut found = Vec::new();
        for (prompt, number) in self.prompts.all.iter().zip(1..) {
            let spans: Vec<_> = prompt.domain.spans().collect();
            let words: Vec<&String> = prompt.domain.free_words().collect();
            let closes_at = |value: f64| {
                prompt
                    .closing
                    .iter()
                    .flat_map(|closing| closing.spans())
                    .any(|span| span.has(span.units(value)))
            };
            let absent = [
                (
                    !spans.is_empty()
                        && spans.iter().all(|span| span.low > 0 || span.high < 0)
                        && !closes_at(0.0),
                    text!("el 0", "0"),
                ),
                (
                    !spans.is_empty() && spans.iter().all(|span| span.low >= 0) && !closes_at(-1.0),
                    text!("un negativo", "a negative number"),
                ),
                (
                    !spans.is_empty() && spans.iter().all(|span| span.decimals == 0),
                    text!("un decimal", "a decimal"),
                ),
                (
                    !spans.is_empty() && words.is_empty(),
                    text!("un texto en vez de un número", "text in place of a number"),
                ),
                (
                    !words.is_empty() && words.iter().all(|word| **word == word.to_lowercase()),
                    text!("mayúsculas", "capitals"),
                ),
                (
                    !words.is_empty() && words.iter().all(|word| word.is_ascii()),
                    text!("tildes", "accents"),
                ),
                (
                    prompt.closing.is_some() && prompt.repeats.0 > 0,
                    text!("terminar a la primera", "ending at once"),
                ),
            ];
            let options = prompt
                .unchosen
                .iter()
                .map(|option| text!("la opción {option}", "option {option}"));
            let absent: Vec<Text> = options
                .chain(
                    absent
                        .into_iter()
                        .filter(|(is_absent, _)| *is_absent)
                        .map(|(_, what)| what),
                )
                .collect();
            let name = if prompt.text.is_empty() {
                number.to_string()
            } else {
                format!("«{}»", prompt.text)
            };
            found.extend((!absent.is_empty()).then(|| {
                let what = Text::build(|lang| {
                    absent
                        .iter()
                        .map(|what| what.get(lang))
                        .collect::<Vec<_>>()
                        .join(", ")
                        + "."
                });
                text!("En {name} no se prueba:", "Not tried at {name}:").then(&what)
            }));
        }
        let printed: String = self.trials.iter().map(|trial| trial.run.screen()).collect();
        let is_message = |text: &&String| {
            text.trim().contains(' ')
                && !text.contains(['{', '%', '\\', '('])
                && text.contains(char::is_alphabetic)
        };
        for unsaid in self
            .literals
            .strings
            .iter()
            .filter(is_message)
            .filter(|text| !printed.contains(text.trim()))
            .take(5)
        {
            found.push(text!(
                "Ninguna entrada hace que la solución escriba «{}».",
                "No input makes the solution print \"{}\".",
                unsaid.trim()
            ));
        }
        for prompt in self.unreached.iter().take(3) {
            found.push(text!(
                "Ningún ejemplo llega a la pregunta «{prompt}», así que esa rama no se prueba.",
                "No example reaches the prompt \"{prompt}\", so that branch is not tried."
            ));
        }
        let failed = self.failed.iter().map(|input| {
            text!(
                "La solución falla con {}, que por eso no se prueba.",
                "The solution fails on {}, which is therefore not tried.",
                listed(input)
            )
        });
        found.into_iter().chain(failed).collect()
    }
}
