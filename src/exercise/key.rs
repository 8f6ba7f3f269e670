//! The answer key: an exercise's facts as criteria, and the truth of each turn of any run.

use std::collections::{BTreeMap, BTreeSet};

use arbitro_base::{
    Amount, Criterion, Due, Fact, FactSpec, Item, Outcome, Phrase, Series, Stake, Text, Truth,
    Value,
};

use super::facts::{self, Address, Context, Sample, Source};
use super::literals::Literals;
use super::pieces;
use super::prompts::Prompts;
use super::templates::{Answer, Cell, Said, Template, Templates};
use crate::bind::{House, Manner, Saying};
use crate::dialogue::{Dialogue, Spot};
use crate::read::{Key, Labels, Reader, join, key_of, words};

pub static FLOW: Criterion = Criterion {
    id: "flow",
    title: Phrase("Cuándo pregunta y cuándo termina", "Asking and stopping"),
    weight: 1,
};
/// A number with no more values than this, all written in the solution, is a choice among them.
const FEW_VALUES: usize = 8;
const LONGEST_TITLE: usize = 60;

/// One fact of the exercise.
pub struct Asked {
    pub spec: &'static FactSpec,
    pub source: Source,
    /// The verdict in whose messages it is printed.
    verdict: Option<usize>,
    decimals: u8,
    is_stepwise: bool,
    /// The bits of each value that it was seen to take.
    values: BTreeSet<u64>,
    is_cased: bool,
    has_shape: bool,
}

pub struct AnswerKey {
    pub facts: Vec<Asked>,
    pub has_flow: bool,
    pub house: House,
    /// It knows the words by which the solution labels each fact.
    pub reader: Reader,
    templates: Templates,
    known: BTreeSet<Template>,
    /// Whether what follows each option of a menu is judged apart.
    parts_options: bool,
}

/// What the solution gives for one input.
#[derive(Clone)]
pub struct Expectation {
    /// One for each step.
    pub truths: Vec<Truth>,
    /// Where each fact is printed, with its step.
    pub spots: Vec<(usize, &'static FactSpec, Spot)>,
    /// The same for inputs that take the same branch.
    pub behaviour: Key,
    /// Whether it has a line that no run had when the facts were found.
    pub is_new: bool,
}

/// Criteria are fixed for the life of the process, as those of the games are.
fn lasting(text: String) -> &'static str {
    text.leak()
}

fn sample(
    dialogue: &Dialogue,
    templates: &Templates,
    prompts: &Prompts,
    has_flow: bool,
    parts_options: bool,
) -> Sample {
    let typed: Vec<String> = dialogue.steps[1..]
        .iter()
        .filter_map(|step| step.typed.clone())
        .collect();
    let prompt = |at: usize| {
        if has_flow {
            prompts.find(dialogue, at)
        } else {
            Some(at)
        }
        .filter(|_| at < typed.len())
    };
    let is_choice = |at: &usize| {
        parts_options
            && prompts
                .find(dialogue, *at)
                .is_some_and(|prompt| prompts.all[prompt].domain.is_choice())
    };
    let context = |step: usize| -> Context {
        (
            step.checked_sub(1).and_then(prompt),
            prompt(step),
            (0..step).rfind(is_choice).map(|at| typed[at].clone()),
        )
    };
    Sample {
        contexts: (0..=typed.len()).map(context).collect(),
        answers: templates.read(dialogue),
        typed,
    }
}

impl Source {
    fn addresses(&self) -> &[Address] {
        match self {
            Source::Amount(addresses) => addresses,
            Source::Series(address) => std::slice::from_ref(address),
            _ => &[],
        }
    }

    fn templates(&self) -> Vec<&Template> {
        match self {
            Source::Verdict { lines, .. } => lines.iter().collect(),
            _ => self
                .addresses()
                .iter()
                .map(|address| &address.template)
                .collect(),
        }
    }

    /// The words that stand beside the value.
    fn label(&self, all: &[Source]) -> Vec<String> {
        let Some(Address { template, hole, .. }) = self.addresses().first() else {
            return Vec::new();
        };
        let holes = || {
            all.iter()
                .flat_map(Source::addresses)
                .filter(|other| other.template == *template)
                .map(|other| other.hole.0)
        };
        let start = holes().filter(|at| *at < hole.0).max().unwrap_or(0);
        let end = holes()
            .filter(|at| *at > hole.0)
            .min()
            .unwrap_or(template.0.len());
        // Labels stand after their values only where the line ends with one.
        let trails = holes().count() > 1
            && holes().max() < Some(template.0.len())
            && template.0[holes().max().unwrap_or(0)].len() > 3;
        let range = if holes().count() == 1 {
            start..end
        } else if trails {
            hole.0..end
        } else {
            start..hole.0
        };
        template.0[range]
            .iter()
            .filter(|word| word.len() > 2)
            .cloned()
            .collect()
    }
}

fn first_line<'a>(samples: &'a [Sample], template: &Template) -> Option<&'a Said> {
    samples
        .iter()
        .flat_map(|sample| &sample.answers)
        .flat_map(|answer| &answer.said)
        .find(|said| said.template == *template)
}

/// A fact's id and title, from the solution's own words where it has any.
fn names(source: &Source, all: &[Source], samples: &[Sample]) -> (String, Text) {
    let (id, Phrase(es, en)) = match source {
        Source::Amount(_) => ("result", Phrase("Resultado", "Result")),
        Source::Series(_) => ("series", Phrase("Valores", "Values")),
        Source::Verdict { .. } => ("verdict", Phrase("Respuesta", "Answer")),
        Source::Figure { .. } => ("figure", Phrase("Figura", "Figure")),
        Source::Everything => ("text", Phrase("Texto", "Text")),
    };
    let lines: Vec<&Said> = source
        .templates()
        .into_iter()
        .filter(|template| !template.0.is_empty())
        .filter_map(|template| first_line(samples, template))
        .collect();
    let Some(first) = lines.first() else {
        return (
            id.into(),
            Text {
                es: es.into(),
                en: en.into(),
            },
        );
    };
    let label = source.label(all);
    let spoken = words::of_text(&first.line.text);
    let labelled: Vec<&str> = spoken
        .iter()
        .filter(|word| label.iter().any(|label| label == words::singular(word)))
        .map(|word| &**word)
        .collect();
    let shares_line = all
        .iter()
        .filter(|other| {
            other
                .addresses()
                .iter()
                .any(|address| address.template == first.template)
        })
        .count()
        > 1;
    let mut title = match source {
        Source::Verdict { .. } => lines
            .iter()
            .map(|said| said.outline().trim_end_matches('.').to_owned())
            .collect::<Vec<_>>()
            .join(" / "),
        _ if shares_line && !labelled.is_empty() => labelled.join(" "),
        _ => first
            .outline()
            .trim_end_matches([' ', '…', ':', '=', '.'])
            .into(),
    };
    if title.chars().count() > LONGEST_TITLE {
        title = title.chars().take(LONGEST_TITLE).chain(['…']).collect();
    }
    let telling: Vec<&str> = labelled
        .iter()
        .copied()
        .filter(|word| word.len() > 3 || labelled.len() == 1)
        .take(3)
        .collect();
    (
        if telling.is_empty() {
            id.into()
        } else {
            telling.join("-").replace('ñ', "n")
        },
        Text::build(|_| title.clone()),
    )
}

impl AnswerKey {
    pub fn learn(dialogues: &[&Dialogue], prompts: &Prompts, literals: &Literals) -> AnswerKey {
        let has_flow = dialogues
            .iter()
            .any(|dialogue| dialogue.moves() != dialogues[0].moves());
        let templates = Templates::learn(dialogues, literals, has_flow);
        let read = |parts_options| {
            dialogues
                .iter()
                .map(|dialogue| sample(dialogue, &templates, prompts, has_flow, parts_options))
                .collect::<Vec<_>>()
        };
        // Where values are worked out, the words that only follow the option chosen are wording.
        let parts_options = facts::has_values(&read(false), &templates);
        let samples = read(parts_options);
        let sources = facts::find(&samples, &templates, has_flow, &|number| {
            literals.mentions(number)
        });
        let answers = || {
            samples
                .iter()
                .flat_map(|sample| sample.answers.iter().map(move |answer| (sample, answer)))
        };
        let (mut facts, mut labels): (Vec<Asked>, _) = (Vec::new(), Labels::new());
        let mut manner = Manner {
            has_flow,
            lines: BTreeMap::new(),
            sayings: BTreeMap::new(),
        };
        for source in &sources {
            let (name, title) = names(source, &sources, &samples);
            let is_free = |id: &String| {
                facts.iter().all(|fact| fact.spec.id != id) && !["flow", "wording"].contains(&&**id)
            };
            let id = lasting(
                [name.clone()]
                    .into_iter()
                    .chain((2..).map(|number| format!("{name}-{number}")))
                    .find(is_free)
                    .unwrap_or_default(),
            );
            let title = Phrase(lasting(title.es), lasting(title.en));
            let criterion = Box::leak(Box::new(Criterion {
                id,
                title,
                weight: 1,
            }));
            let spec = Box::leak(Box::new(FactSpec {
                is_core: true,
                ..FactSpec::new(id, title, criterion)
            }));
            let cells: Vec<(&Sample, &Cell)> = answers()
                .flat_map(|(sample, answer)| {
                    source
                        .addresses()
                        .iter()
                        .flat_map(|address| address.cells(answer))
                        .map(move |cell| (sample, cell))
                })
                .collect();
            let values: BTreeSet<u64> = cells
                .iter()
                .filter_map(|(_, cell)| Some(facts::number(cell)?.to_bits()))
                .collect();
            let is_recased = |(sample, cell): &(&Sample, &Cell)| match &cell.item {
                Item::Word(word) => {
                    sample
                        .typed
                        .iter()
                        .any(|line| line.to_lowercase().contains(&word.to_lowercase()))
                        && sample.typed.iter().all(|line| !line.contains(word))
                }
                Item::Number(_) => false,
            };
            let is_ragged = |(_, answer): (&Sample, &Answer)| {
                source.addresses().iter().any(|address| {
                    address
                        .rows(answer)
                        .map(|(_, cells)| cells.len())
                        .collect::<BTreeSet<_>>()
                        .len()
                        > 2
                })
            };
            let holds_it = |other: &Source| matches!(other, Source::Verdict { lines, .. } if source.addresses().iter().any(|address| lines.contains(&address.template)));
            facts.push(Asked {
                spec,
                source: source.clone(),
                verdict: sources.iter().position(holds_it),
                decimals: cells
                    .iter()
                    .map(|(_, cell)| {
                        if let Item::Number(amount) = cell.item {
                            amount.decimals
                        } else {
                            0
                        }
                    })
                    .max()
                    .unwrap_or(0),
                is_stepwise: matches!(source, Source::Amount(_))
                    && !has_flow
                    && values.len() <= FEW_VALUES.min(cells.len() / 2)
                    && values.iter().all(|bits| {
                        literals.has_number(f64::from_bits(*bits))
                            || literals.has_number(f64::from_bits(*bits) / 100.0)
                            || *bits == 0
                    }),
                is_cased: cells.iter().any(is_recased),
                has_shape: answers().any(is_ragged),
                values,
            });
            let lines = || {
                source
                    .templates()
                    .into_iter()
                    .filter_map(|template| first_line(&samples, template))
            };
            let wordings = source
                .templates()
                .into_iter()
                .filter(|template| !template.0.is_empty())
                .map(|template| words::key(&template.0));
            manner.lines.insert(
                id,
                lines().map(|said| said.row.shape).chain(wordings).collect(),
            );
            if matches!(source, Source::Verdict { .. }) {
                let saying = |said: &Said| {
                    Saying::new(&said.row, &said.line.text, |word| {
                        said.template
                            .0
                            .iter()
                            .any(|own| own == words::singular(word))
                    })
                };
                manner
                    .sayings
                    .insert(id, lines().map(saying).chain([Saying::default()]).collect());
            }
            let others: Vec<String> = sources
                .iter()
                .filter(|other| !std::ptr::eq(*other, source))
                .flat_map(|other| other.label(&sources))
                .collect();
            labels.insert(
                id.into(),
                source
                    .label(&sources)
                    .into_iter()
                    .filter(|word| !others.contains(word))
                    .collect(),
            );
        }
        let kinds: Vec<&'static str> = facts.iter().map(|fact| fact.spec.id).collect();
        let known = answers()
            .flat_map(|(_, answer)| &answer.said)
            .map(|said| said.template.clone())
            .collect();
        let house = House {
            exercise: Some(manner),
            ..House::default()
        };
        AnswerKey {
            facts,
            has_flow,
            house,
            reader: Reader::new(&kinds, &labels),
            templates,
            known,
            parts_options,
        }
    }

    /// Never empty, unless there is nothing to judge.
    pub fn criteria(&self) -> Vec<&'static Criterion> {
        self.facts
            .iter()
            .map(|fact| fact.spec.criterion)
            .chain(self.has_flow.then_some(&FLOW))
            .collect()
    }

    pub fn expect(&self, dialogue: &Dialogue, prompts: &Prompts) -> Expectation {
        let sample = sample(
            dialogue,
            &self.templates,
            prompts,
            self.has_flow,
            self.parts_options,
        );
        let course = Stake::tests(
            self.facts
                .first()
                .filter(|_| !self.has_flow)
                .map_or(&FLOW, |fact| fact.spec.criterion),
        );
        let (mut truths, mut spots, mut branches) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (step, (answer, context)) in sample.answers.iter().zip(&sample.contexts).enumerate() {
            let mut truth = Truth::new(course);
            for asked in &self.facts {
                let verdict = asked.verdict.map(|at| &self.facts[at]);
                let stake = Stake {
                    base: verdict.map(|verdict| verdict.spec.criterion),
                    ..Stake::tests(asked.spec.criterion)
                };
                let is_spoken_of =
                    verdict.is_some_and(|verdict| verdict.value(answer, context).is_some());
                match asked.value(answer, context) {
                    Some((value, spot)) => {
                        branches.extend(
                            asked
                                .is_stepwise
                                .then(|| key_of(&format!("{} {value:?}", asked.spec.id))),
                        );
                        spots.extend(spot.map(|spot| (step, asked.spec, spot)));
                        truth
                            .facts
                            .push(Fact::new(asked.spec, value, stake, Text::default()));
                    }
                    None if is_spoken_of && matches!(asked.source, Source::Amount(_)) => {
                        let nothing = Value::Amount {
                            amount: Amount::default(),
                            is_percent: false,
                        };
                        truth.facts.push(Fact {
                            due: Due::Never,
                            ..Fact::new(asked.spec, nothing, stake, Text::default())
                        });
                    }
                    None => {}
                }
            }
            let worded = answer.said.iter().filter(|said| {
                !said.template.0.is_empty() && !self.templates.repeated.contains(&said.template)
            });
            branches.extend(
                worded
                    .map(|said| key_of(&said.template.0.join(" ")))
                    .chain(context.2.as_deref().map(key_of)),
            );
            truth.outcome = if step == sample.typed.len() {
                Outcome::Won
            } else {
                Outcome::Unfinished
            };
            truths.push(truth);
        }
        let is_new = sample
            .answers
            .iter()
            .flat_map(|answer| &answer.said)
            .any(|said| !self.known.contains(&said.template));
        Expectation {
            truths,
            spots,
            behaviour: branches.into_iter().fold(0, join),
            is_new,
        }
    }

    /// Whether a number is one of the few among which the solution chooses its answer.
    pub fn is_an_answer(&self, number: f64) -> bool {
        self.facts
            .iter()
            .any(|fact| fact.is_stepwise && fact.values.contains(&number.to_bits()))
    }

    /// The numbers that a run works out, other than those chosen among a few.
    pub fn worked_out(&self, expectation: &Expectation) -> Vec<f64> {
        let is_smooth = |fact: &&Fact| {
            fact.due == Due::Always
                && self
                    .facts
                    .iter()
                    .any(|asked| asked.spec == fact.spec && !asked.is_stepwise)
        };
        let facts = expectation
            .truths
            .iter()
            .flat_map(|truth| &truth.facts)
            .filter(is_smooth);
        facts
            .filter_map(|fact| {
                if let Value::Amount { amount, .. } = fact.value {
                    Some(amount.value)
                } else {
                    None
                }
            })
            .collect()
    }
}

impl Asked {
    /// Its value in one reply, and where that is printed.
    fn value(&self, answer: &Answer, context: &Context) -> Option<(Value, Option<Spot>)> {
        let item = |cell: &Cell| match &cell.item {
            Item::Number(amount) => Item::Number(Amount {
                decimals: self.decimals,
                ..*amount
            }),
            word => word.clone(),
        };
        match &self.source {
            Source::Amount(addresses) => {
                let cell = addresses
                    .iter()
                    .find_map(|address| address.cells(answer).first().copied())?;
                let Item::Number(amount) = item(cell) else {
                    return None;
                };
                Some((
                    Value::Amount {
                        amount,
                        is_percent: cell.is_percent,
                    },
                    Some(cell.spot),
                ))
            }
            Source::Series(address) => {
                let rows: Vec<(&Said, &[Cell])> = address.rows(answer).collect();
                let spelling = |(said, cells): &(&Said, &[Cell])| {
                    let text = &said.line.text
                        [cells.first()?.spot.start as usize..cells.last()?.spot.end as usize];
                    let has_words = pieces::split(text)
                        .iter()
                        .any(|piece| piece.sort == pieces::Sort::Word);
                    (has_words
                        && !text.contains(' ')
                        && text.contains(|sign: char| {
                            !sign.is_alphanumeric() && !matches!(sign, ',' | ';')
                        }))
                    .then(|| text.to_owned())
                };
                let series = Series {
                    items: address.cells(answer).into_iter().map(item).collect(),
                    is_cased: self.is_cased,
                    spelling: spelling(rows.first()?),
                    widths: rows
                        .iter()
                        .map(|(_, cells)| cells.len())
                        .filter(|_| self.has_shape)
                        .collect(),
                };
                Some((
                    Value::Series(series),
                    rows[0]
                        .1
                        .first()
                        .zip(rows[0].1.last())
                        .filter(|_| rows.len() == 1)
                        .map(|(first, last)| Spot {
                            end: last.spot.end,
                            ..first.spot
                        }),
                ))
            }
            Source::Verdict { lines, contexts } => {
                let said = lines.iter().enumerate().find_map(|(class, line)| {
                    Some((
                        class,
                        answer.said.iter().find(|said| said.template == *line)?,
                    ))
                });
                contexts.contains(context).then(|| {
                    (
                        Value::Verdict(said.map_or(lines.len(), |(class, _)| class)),
                        said.map(|(_, said)| said.line.whole()),
                    )
                })
            }
            Source::Figure { frame } => {
                let rows: Vec<String> = facts::figure(answer, frame)
                    .into_iter()
                    .map(|line| line.text.clone())
                    .collect();
                (!rows.is_empty()).then_some((Value::Figure(rows), None))
            }
            Source::Everything => {
                let pieces = answer
                    .said
                    .iter()
                    .flat_map(|said| pieces::split(&said.line.text))
                    .filter(|piece| piece.sort != pieces::Sort::Other);
                let items = pieces
                    .map(|piece| piece.amount().map_or(Item::Word(piece.text), Item::Number))
                    .collect();
                Some((
                    Value::Series(Series {
                        items,
                        ..Series::default()
                    }),
                    None,
                ))
            }
        }
    }
}
