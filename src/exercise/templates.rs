//! Taking a solution's lines apart: the words that it always prints, and the holes that values fill.

use std::collections::{BTreeMap, BTreeSet};

use arbitro_base::{Item, Terms};

use super::literals::Literals;
use crate::bind::is_drawn;
use crate::dialogue::{Dialogue, Line, Spot};
use crate::read::words::{self, Words};
use crate::read::{Notation, Reader, Row, lists};

/// A line that comes this many times at most, and always as many, is so many different lines.
const FEW: usize = 6;

/// A line's own words, and a number that tells apart lines with the same ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Template(pub Vec<String>, pub usize);

#[derive(Clone, Debug)]
pub struct Cell {
    pub item: Item,
    pub spot: Spot,
    pub is_percent: bool,
}

/// Values that stand together.
#[derive(Clone, Debug)]
pub struct Hole {
    /// How many of the template's words come before it, and how many holes since the last of them.
    pub position: (usize, usize),
    pub cells: Vec<Cell>,
}

/// A printed line that is no prompt.
#[derive(Clone, Debug)]
pub struct Said {
    pub template: Template,
    pub holes: Vec<Hole>,
    pub line: Line,
    pub row: Row,
}

/// What follows one typed line.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub said: Vec<Said>,
    pub drawn: Vec<Line>,
}

pub struct Templates {
    reader: Reader,
    own: Words,
    /// Own words that the solution lists as it does values.
    items: Words,
    known: BTreeSet<Vec<String>>,
    /// Those of them that a word fills.
    with_text: BTreeSet<Vec<String>>,
    /// The templates whose lines are numbered.
    numbered: BTreeSet<Template>,
    /// The templates that a reply may have any number of.
    pub repeated: BTreeSet<Template>,
    has_flow: bool,
}

/// The lines of a step that are worth reading.
fn output(dialogue: &Dialogue, step: usize) -> impl Iterator<Item = &Line> {
    let lines = &dialogue.steps[step].lines;
    let last = lines
        .iter()
        .rposition(|line| !line.is_blank())
        .filter(|_| step < dialogue.moves());
    let asks = move |at: usize, line: &Line| {
        step < dialogue.moves() && line.is_prompt
            || Some(at) == last && line.text.trim_end().ends_with([':', '?'])
    };
    let is_read = step > 0 || dialogue.moves() == 0;
    lines
        .iter()
        .enumerate()
        .filter(move |(at, line)| is_read && !line.is_blank() && !asks(*at, line))
        .map(|(_, line)| line)
}

fn all_output(dialogue: &Dialogue) -> impl Iterator<Item = &Line> {
    (0..=dialogue.moves()).flat_map(|step| output(dialogue, step))
}

/// A comma is a decimal mark or parts thousands only if it always could.
fn notation(dialogues: &[&Dialogue]) -> Notation {
    let is_numeric = |sign: char| sign.is_ascii_digit() || matches!(sign, ',' | '.');
    let lines = dialogues.iter().flat_map(|dialogue| all_output(dialogue));
    let clusters = lines
        .flat_map(|line| line.text.split(|sign| !is_numeric(sign)))
        .map(|cluster| cluster.trim_matches([',', '.']));
    let with_commas: Vec<&str> = clusters.filter(|cluster| cluster.contains(',')).collect();
    let decimals = |notation: Notation| -> Option<BTreeSet<u8>> {
        let whole = |cluster: &&str| {
            notation
                .read("", cluster)
                .filter(|(_, length)| *length == cluster.len())
        };
        with_commas
            .iter()
            .map(|cluster| Some(whole(cluster)?.0.decimals))
            .collect()
    };
    match (decimals(Notation::Grouped), decimals(Notation::Comma)) {
        _ if with_commas.is_empty() => Notation::Point,
        (Some(_), _) => Notation::Grouped,
        (_, Some(decimals)) if decimals.len() == 1 && with_commas.len() >= dialogues.len() => {
            Notation::Comma
        }
        _ => Notation::Point,
    }
}

fn typed_words(dialogue: &Dialogue) -> Words {
    dialogue
        .typed()
        .into_iter()
        .flatten()
        .flat_map(words::of_text)
        .collect()
}

impl Templates {
    pub fn learn(dialogues: &[&Dialogue], literals: &Literals, has_flow: bool) -> Templates {
        let printed = |dialogue: &&'_ Dialogue| {
            all_output(dialogue)
                .flat_map(|line| words::of_text(&line.text))
                .collect::<Words>()
        };
        let runs: Vec<_> = dialogues
            .iter()
            .map(|dialogue| {
                (
                    dialogue.typed().into_iter().flatten().collect(),
                    printed(dialogue),
                )
            })
            .collect();
        let (typed, unprompted): (Vec<Words>, _) = (
            dialogues
                .iter()
                .map(|dialogue| typed_words(dialogue))
                .collect(),
            words::own(&runs),
        );
        // A short word of the source is a variable unless it is in a string, and a short result recurs by chance.
        let is_own = |word: &&String| {
            let unasked = runs
                .iter()
                .zip(&typed)
                .filter(|((_, printed), typed)| printed.contains(*word) && !typed.contains(*word))
                .count();
            let is_written =
                literals.quoted.contains(*word) || word.len() > 3 && literals.words.contains(*word);
            is_written && unasked > 0
                || unprompted.contains(*word) && (word.len() > 3 || 4 * unasked > runs.len())
                || dialogues[0].moves() == 0
        };
        let own = runs
            .iter()
            .flat_map(|(_, printed)| printed)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter(is_own)
            .cloned()
            .collect();
        let reader = Reader::default().in_notation(notation(dialogues));
        let mut templates = Templates {
            reader,
            own,
            items: Words::new(),
            known: BTreeSet::new(),
            with_text: BTreeSet::new(),
            numbered: BTreeSet::new(),
            repeated: BTreeSet::new(),
            has_flow,
        };
        for (dialogue, typed) in dialogues.iter().zip(&typed) {
            for line in all_output(dialogue)
                .filter(|line| {
                    words::of_text(&line.text)
                        .iter()
                        .all(|word| !typed.contains(word) || !templates.own.contains(word))
                })
                .collect::<Vec<_>>()
            {
                templates
                    .known
                    .insert(templates.take_apart(line, &Words::new()).template.0);
            }
        }
        let has_word = |said: &Said| {
            said.holes
                .iter()
                .flat_map(|hole| &hole.cells)
                .any(|cell| matches!(cell.item, Item::Word(_)))
        };
        let lines = dialogues
            .iter()
            .flat_map(|dialogue| templates.read(dialogue))
            .flat_map(|answer| answer.said);
        templates.with_text = lines.filter(has_word).map(|said| said.template.0).collect();
        let replies = |templates: &Templates| {
            dialogues
                .iter()
                .flat_map(|dialogue| templates.read(dialogue))
                .collect::<Vec<Answer>>()
        };
        // A word that turns out to be an item may bring another into a list.
        for _ in 0..2 {
            for (answer, said) in replies(&templates)
                .iter()
                .flat_map(|answer| answer.said.iter().map(move |said| (answer, said)))
            {
                let (own, times) = (
                    &said.template.0,
                    answer
                        .said
                        .iter()
                        .filter(|other| other.template == said.template)
                        .count(),
                );
                let is_listed = |word: &&String| {
                    word.len() > 2 && own.iter().filter(|other| other == word).count() > 2
                };
                let is_item = said.holes.is_empty() && times > 1 && own.len() <= 3;
                let listed: Vec<&String> = own
                    .iter()
                    .filter(|word| is_item || is_listed(word))
                    .collect();
                templates.items.extend(listed.into_iter().cloned());
                // A lone word after a list's comma is one more of its items.
                let after = said
                    .holes
                    .iter()
                    .filter(|hole| hole.cells.len() > 2)
                    .filter_map(|hole| {
                        let rest = said.line.text
                            [hole.cells[hole.cells.len() - 1].spot.end as usize..]
                            .strip_prefix(',')?;
                        Some(words::of_text(rest.split(',').next()?)).filter(|words| {
                            words.len() == 1
                                && !rest
                                    .split(',')
                                    .next()
                                    .is_some_and(|item| item.contains(char::is_numeric))
                        })
                    });
                templates.items.extend(after.flatten());
            }
        }
        let mut counts: BTreeMap<Template, BTreeSet<usize>> = BTreeMap::new();
        let mut computed: BTreeSet<Template> = BTreeSet::new();
        for dialogue in dialogues {
            let given =
                super::pieces::numbers(&dialogue.typed().into_iter().flatten().collect::<Vec<_>>());
            for answer in templates.read(dialogue) {
                for said in &answer.said {
                    counts.entry(said.template.clone()).or_default().insert(
                        answer
                            .said
                            .iter()
                            .filter(|other| other.template == said.template)
                            .count(),
                    );
                    let mut cells = said.holes.iter().flat_map(|hole| &hole.cells);
                    computed.extend(cells.any(|cell| !matches!(cell.item, Item::Number(number) if given.contains(&number.value))).then(|| said.template.clone()));
                }
            }
        }
        for (template, counts) in counts
            .into_iter()
            .filter(|(_, counts)| counts.last() > Some(&1))
        {
            let is_few = counts.len() == 1
                && counts.last() <= Some(&FEW)
                && computed.contains(&template)
                && dialogues.len() > 1;
            if is_few {
                &mut templates.numbered
            } else {
                &mut templates.repeated
            }
            .insert(template);
        }
        templates
    }

    /// One answer for each step.
    pub fn read(&self, dialogue: &Dialogue) -> Vec<Answer> {
        let typed = typed_words(dialogue);
        let answer = |step: usize| {
            let (drawn, written): (Vec<&Line>, Vec<&Line>) =
                output(dialogue, step).partition(|line| {
                    is_drawn(&line.text)
                        && !self.items.contains(&line.text.trim().to_lowercase())
                        && typed
                            .iter()
                            .all(|word| !word.contains(&line.text.trim().to_lowercase()))
                });
            let mut said: Vec<Said> = written
                .into_iter()
                .map(|line| self.take_apart(line, &typed))
                .collect();
            let mut seen: Vec<Template> = Vec::new();
            for said in &mut said {
                // Bare values in a loop, and a bare one after it, are two things.
                said.template.1 = FEW
                    * usize::from(
                        said.template.0.is_empty() && self.has_flow && step == dialogue.moves(),
                    );
                let earlier = seen.iter().filter(|other| **other == said.template).count();
                seen.push(said.template.clone());
                said.template.1 += if self.numbered.contains(&said.template) {
                    earlier
                } else {
                    0
                };
            }
            Answer {
                said,
                drawn: drawn.into_iter().cloned().collect(),
            }
        };
        (0..=dialogue.moves()).map(answer).collect()
    }

    fn take_apart(&self, line: &Line, typed: &Words) -> Said {
        let (text, row) = (&line.text, self.reader.line(&line.text, &Terms::default()));
        let spelt: Vec<Option<String>> = row
            .tokens
            .iter()
            .map(|token| words::word(token, text))
            .collect();
        let is_item = |word: &str| self.items.contains(words::singular(word));
        let mut own: Vec<usize> = (0..spelt.len())
            .filter(|at| {
                spelt[*at]
                    .as_ref()
                    .is_some_and(|word| self.own.contains(word) && !is_item(word))
            })
            .collect();
        // An own word that was also typed is a value, if the line is a known one without it.
        let is_typed = |at: &usize| spelt[*at].as_ref().is_some_and(|word| typed.contains(word));
        let fit = |template: &Vec<String>| {
            let mut left = own.iter().copied();
            let is_word = |at: &usize, word: &String| {
                spelt[*at].as_deref().map(words::singular) == Some(word)
            };
            let used: Vec<usize> = template
                .iter()
                .map(|word| left.find(|at| is_word(at, word)))
                .collect::<Option<_>>()?;
            own.iter()
                .all(|at| used.contains(at) || is_typed(at))
                .then_some(used)
        };
        if own.iter().any(is_typed) {
            own = self
                .known
                .iter()
                .filter_map(fit)
                .max_by_key(Vec::len)
                .unwrap_or(own.clone());
        }
        // So is a short one that stands alone where the line has a word of its own making at other times.
        let without = |gone: usize| {
            own.iter()
                .filter(move |at| **at != gone)
                .filter_map(|at| spelt[*at].as_deref())
                .map(words::singular)
        };
        let fills_hole = |at: &usize| {
            let written = &text[row.tokens[*at].bytes.clone()];
            (written.len() <= 2 || written.len() <= 4 && written == written.to_uppercase())
                && (0..spelt.len()).all(|other| spelt[other].is_none() || own.contains(&other))
                && self
                    .with_text
                    .iter()
                    .any(|template| without(*at).eq(template))
        };
        if let Some(filler) = own.iter().copied().rfind(fills_hole) {
            own.retain(|at| *at != filler);
        }
        let is_value = |at: usize| {
            row.tokens[at].amount.is_some() || spelt[at].is_some() && !own.contains(&at)
        };
        let lists = lists::in_row(&row, text, is_value);
        own.retain(|at| {
            lists
                .iter()
                .all(|list| !(list[0]..list[list.len() - 1]).contains(at))
        });
        let cell = |at: &usize| {
            let token = &row.tokens[*at];
            Cell {
                item: token.amount.map_or_else(
                    || Item::Word(text[token.bytes.clone()].into()),
                    Item::Number,
                ),
                spot: line.spot(token.bytes.start, token.bytes.end),
                is_percent: text[token.bytes.end..].trim_start().starts_with('%'),
            }
        };
        let mut holes: Vec<Hole> = Vec::new();
        for list in &lists {
            let words = own.iter().filter(|at| **at < list[0]).count();
            holes.push(Hole {
                position: (
                    words,
                    holes.iter().filter(|hole| hole.position.0 == words).count(),
                ),
                cells: list.iter().map(cell).collect(),
            });
        }
        let template = Template(
            own.iter()
                .filter_map(|at| spelt[*at].as_deref())
                .map(|word| words::singular(word).into())
                .collect(),
            0,
        );
        Said {
            template,
            holes,
            line: line.clone(),
            row,
        }
    }
}

impl Said {
    /// The line with `…` for its values.
    pub fn outline(&self) -> String {
        let mut text = self.line.text.clone();
        for hole in self.holes.iter().rev() {
            text.replace_range(
                hole.cells[0].spot.start as usize
                    ..hole.cells[hole.cells.len() - 1].spot.end as usize,
                "…",
            );
        }
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
