//! What may be typed at one prompt: the forms of line that the examples have, and the span of each value.

use std::collections::{BTreeMap, BTreeSet};

use arbitro_base::{Amount, Rng, Text, text};

use super::pieces::{self, Piece, Sort};

/// Words of every length, to vary the examples' own.
const WORDS: &str = "yo tu ir sol mar pan luz ojo gato mesa nube lago ruta perro libro verde noche playa camino ciudad \
    fuerte tomate ventana abuelos examen pizarra cuaderno estrella invierno chocolate bicicleta ordenador \
    biblioteca dinosaurio computadora extraordinario";

/// The numbers from the least of the examples to the greatest.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// In units of the last decimal.
    pub low: i64,
    pub high: i64,
    pub decimals: u8,
    /// 0 is drawn only if an example has it.
    pub has_zero: bool,
    /// How many figures there are, where they are padded with zeros.
    width: usize,
}

impl Span {
    pub fn new(amounts: &[Amount]) -> Span {
        let decimals = amounts
            .iter()
            .map(|amount| amount.decimals)
            .max()
            .unwrap_or(0);
        let blank = Span {
            low: 0,
            high: 0,
            decimals,
            has_zero: amounts.iter().any(|amount| amount.value == 0.0),
            width: 0,
        };
        let units = || amounts.iter().map(|amount| blank.units(amount.value));
        Span {
            low: units().min().unwrap_or(0),
            high: units().max().unwrap_or(0),
            ..blank
        }
    }

    pub fn units(&self, value: f64) -> i64 {
        (value * 10f64.powi(self.decimals.into())).round() as i64
    }

    pub fn value(&self, units: i64) -> f64 {
        units as f64 / 10f64.powi(self.decimals.into())
    }

    pub fn has(&self, units: i64) -> bool {
        (self.low..=self.high).contains(&units) && (units != 0 || self.has_zero)
    }

    /// The values that the examples point to without having them. They are tried only as edges.
    pub fn outliers(&self) -> impl Iterator<Item = i64> {
        /// Examples with from one figure to six or more say that size is no object.
        const ANY_SIZE: std::ops::Range<i64> = 100_000..1_000_000_000;
        /// As long as a number can be in every language.
        const TEN_FIGURES: i64 = 1_987_654_321;
        let zero = self.low < 0 && self.high > 0 && !self.has_zero;
        let is_any_size = self.decimals == 0 && self.low < 10 && ANY_SIZE.contains(&self.high);
        zero.then_some(0)
            .into_iter()
            .chain(is_any_size.then_some(TEN_FIGURES))
    }

    pub fn show(&self, units: i64) -> String {
        match self.decimals {
            0 => format!("{units:0width$}", width = self.width),
            _ => self.value(units).to_string(),
        }
    }

    fn draw(&self, rng: &mut Rng) -> i64 {
        let between = |rng: &mut Rng, low: i64, high: i64| {
            low.saturating_add(rng.below(high.abs_diff(low).saturating_add(1) as usize) as i64)
        };
        let attempt = |rng: &mut Rng| {
            let is_negative = self.low < 0 && (self.high <= 0 || rng.one_in(4));
            let (least, most) = if is_negative {
                (
                    self.high.min(-1).saturating_neg(),
                    self.low.saturating_neg(),
                )
            } else {
                (self.low.max(0), self.high)
            };
            // Over a wide span, short numbers are as likely as long ones.
            let figures = |number: i64| i64::from(number.max(1).ilog10());
            let is_wide = figures(most) > figures(least) + 2 && rng.one_in(2);
            let cap = if is_wide {
                10i64.saturating_pow(between(rng, figures(least), figures(most)) as u32 + 1)
            } else {
                most
            };
            let size = between(rng, least, cap.clamp(least, most.max(least)));
            let rounding = if most - least >= 100 && rng.one_in(3) {
                10i64.pow(between(rng, 0, figures(size)) as u32)
            } else {
                1
            };
            (size / rounding * rounding) * if is_negative { -1 } else { 1 }
        };
        (0..8)
            .map(|_| attempt(rng))
            .find(|units| self.has(*units))
            .unwrap_or(self.high)
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Field {
    Number(Span),
    /// Any word, written like one of these.
    Word(Vec<String>),
    OneOf(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Fields(Vec<Field>),
    List {
        item: Field,
        gaps: Vec<String>,
        shortest: usize,
        longest: usize,
    },
}

/// How the values of one run are drawn.
pub struct Hand<'a> {
    pub rng: &'a mut Rng,
    /// With some, values repeat: each takes the first or the second of `tied`, as its bit says.
    pub pattern: Option<u32>,
    pub is_shortest: bool,
    tied: Vec<f64>,
    words: Vec<String>,
    drawn: u32,
}

impl<'a> Hand<'a> {
    pub fn new(rng: &'a mut Rng, pattern: Option<u32>, is_shortest: bool) -> Hand<'a> {
        Hand {
            rng,
            pattern,
            is_shortest,
            tied: Vec::new(),
            words: Vec::new(),
            drawn: 0,
        }
    }

    pub fn pick<'i, T>(&mut self, items: &'i [T]) -> &'i T {
        &items[self.rng.below(items.len())]
    }

    fn number(&mut self, span: &Span) -> i64 {
        let Some(pattern) = self.pattern else {
            return span.draw(self.rng);
        };
        if self.tied.is_empty() {
            let first = span.draw(self.rng);
            let second = (0..8)
                .map(|_| span.draw(self.rng))
                .find(|second| *second != first)
                .unwrap_or(first);
            self.tied = [first.min(second), first.max(second)]
                .map(|units| span.value(units))
                .into();
        }
        let tied = span.units(self.tied[(pattern >> (self.drawn % 3) & 1) as usize]);
        self.drawn += 1;
        if span.has(tied) {
            tied
        } else {
            span.draw(self.rng)
        }
    }

    fn word(&mut self, like: &[String]) -> String {
        let length = |word: &str| word.chars().count();
        let shortest = like.iter().map(|word| length(word)).min().unwrap_or(0);
        let longest = like.iter().map(|word| length(word)).max().unwrap_or(0);
        let known = WORDS
            .split(' ')
            .filter(|word| (shortest.min(4)..=longest.max(8)).contains(&word.len()));
        let mut pool: Vec<String> = known
            .map(String::from)
            .chain(like.iter().map(|word| word.to_lowercase()))
            .collect();
        // Words tie in length only where that is being tried.
        let ties = |word: &String| self.words.iter().any(|other| length(other) == length(word));
        let wants_tie = self.pattern.is_some() && !self.words.is_empty();
        if pool.iter().any(|word| ties(word) == wants_tie) {
            pool.retain(|word| ties(word) == wants_tie);
        }
        let mut letters: Vec<char> = self.pick(&pool).chars().collect();
        let is_mirrored = |word: &String| {
            length(word) > 2
                && word
                    .to_lowercase()
                    .chars()
                    .eq(word.to_lowercase().chars().rev())
        };
        if like.iter().any(is_mirrored) && letters.len() > 2 && self.rng.below(3) > 0 {
            let kept = if self.rng.one_in(3) {
                1
            } else {
                letters.len() / 2
            };
            (0..kept).for_each(|at| letters[at] = letters[letters.len() - 1 - at]);
        }
        let (word, model): (String, _) = (letters.iter().collect(), self.pick(like));
        self.words.push(word.clone());
        match model.chars().filter(|letter| letter.is_uppercase()).count() {
            0 => word,
            1 => letters[0]
                .to_uppercase()
                .chain(letters[1..].iter().copied())
                .collect(),
            _ => word.to_uppercase(),
        }
    }
}

impl Field {
    fn learn(pieces: &[&Piece], is_named: &dyn Fn(&str) -> bool) -> Field {
        let mut seen: Vec<String> = pieces.iter().map(|piece| piece.text.clone()).collect();
        let amounts: Vec<Amount> = pieces.iter().filter_map(|piece| piece.amount()).collect();
        let is_exact =
            |amount: &Amount| amount.value.abs() * 10f64.powi(amount.decimals.into()) < 1e15;
        match pieces[0].sort {
            Sort::Number if amounts.iter().all(is_exact) => {
                let padded = seen
                    .iter()
                    .filter(|text| text.len() > 1 && text.starts_with('0'))
                    .map(String::len);
                Field::Number(Span {
                    width: padded.max().unwrap_or(0),
                    ..Span::new(&amounts)
                })
            }
            Sort::Word
                if seen.iter().any(|word| word.chars().count() > 1)
                    && !seen.iter().any(|word| is_named(word)) =>
            {
                Field::Word(seen)
            }
            _ => {
                seen.sort();
                Field::OneOf(seen)
            }
        }
    }

    fn draw(&self, hand: &mut Hand<'_>) -> String {
        match self {
            Field::Number(span) => span.show(hand.number(span)),
            Field::Word(like) => hand.word(like),
            Field::OneOf(seen) => hand.pick(seen).clone(),
        }
    }

    fn describe(&self) -> Text {
        match self {
            Field::Number(span) if span.low == span.high => Text::build(|_| span.show(span.low)),
            Field::Number(span) => {
                let (low, high) = (span.show(span.low), span.show(span.high));
                let range = match span.decimals {
                    0 => text!(
                        "un entero de {low} a {high}",
                        "a whole number from {low} to {high}"
                    ),
                    _ => text!(
                        "un decimal de {low} a {high}",
                        "a decimal from {low} to {high}"
                    ),
                };
                if span.low < 0 && span.high > 0 && !span.has_zero {
                    range.then(&text!("(sin el 0)", "(but not 0)"))
                } else {
                    range
                }
            }
            Field::Word(_) => text!("una palabra", "a word"),
            Field::OneOf(seen) => {
                let mut quoted: Vec<String> = seen.iter().map(|text| format!("«{text}»")).collect();
                quoted.dedup();
                Text::build(|lang| quoted.join(lang.pick(" o ", " or ")))
            }
        }
    }
}

/// The lines that may be typed at a prompt.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    /// Each as often as the examples have it.
    forms: Vec<Form>,
}

impl Domain {
    pub fn one_of(mut lines: Vec<String>) -> Domain {
        lines.sort();
        Domain {
            forms: vec![Form::Fields(vec![Field::OneOf(lines)])],
        }
    }

    pub fn between(ends: &[Amount]) -> Domain {
        Domain {
            forms: vec![Form::Fields(vec![Field::Number(Span {
                has_zero: true,
                ..Span::new(ends)
            })])],
        }
    }

    /// `is_named` tells the words that the solution looks for, which only the examples may choose among.
    pub fn learn(lines: &[String], is_named: &dyn Fn(&str) -> bool) -> Domain {
        let split: Vec<Vec<Piece>> = lines.iter().map(|line| pieces::split(line)).collect();
        let list_of = |line: &Vec<Piece>| {
            let sort = line.first()?.sort;
            let alternates = line
                .iter()
                .zip([sort, Sort::Other].into_iter().cycle())
                .all(|(piece, sort)| piece.sort == sort);
            let is_gap = |gap: &Piece| gap.text.chars().all(|sign| matches!(sign, ' ' | ',' | ';'));
            (sort != Sort::Other
                && alternates
                && line.len() % 2 == 1
                && line.iter().skip(1).step_by(2).all(is_gap))
            .then_some(sort)
        };
        let mut groups: BTreeMap<Vec<Sort>, Vec<&Vec<Piece>>> = BTreeMap::new();
        for line in &split {
            let sorts = list_of(line).map_or_else(
                || line.iter().map(|piece| piece.sort).collect(),
                |sort| vec![sort],
            );
            groups.entry(sorts).or_default().push(line);
        }
        let form = |lines: &Vec<&Vec<Piece>>| {
            let counts = || lines.iter().map(|line| line.len().div_ceil(2));
            let (shortest, longest) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
            let items: Vec<&Piece> = lines
                .iter()
                .flat_map(|line| line.iter().step_by(2))
                .collect();
            let columns = || {
                (0..lines[0].len()).map(|at| {
                    Field::learn(
                        &lines.iter().map(|line| &line[at]).collect::<Vec<_>>(),
                        is_named,
                    )
                })
            };
            match list_of(lines[0]) {
                Some(sort) if shortest < longest || sort == Sort::Word && longest > 2 => {
                    Form::List {
                        item: Field::learn(&items, &|_| false),
                        gaps: lines
                            .iter()
                            .flat_map(|line| line.iter().skip(1).step_by(2))
                            .map(|gap| gap.text.clone())
                            .collect(),
                        shortest,
                        longest: longest + 1,
                    }
                }
                _ => Form::Fields(columns().collect()),
            }
        };
        Domain {
            forms: groups
                .values()
                .flat_map(|lines| vec![form(lines); lines.len()])
                .collect(),
        }
    }

    pub fn draw(&self, hand: &mut Hand<'_>) -> String {
        match hand.pick(&self.forms) {
            Form::Fields(fields) => fields.iter().map(|field| field.draw(hand)).collect(),
            Form::List {
                item,
                gaps,
                shortest,
                longest,
            } => {
                let count = if hand.is_shortest {
                    1
                } else {
                    shortest + hand.rng.below(longest - shortest + 1)
                };
                let mut line = item.draw(hand);
                (1..count).for_each(|_| line.extend([hand.pick(gaps).clone(), item.draw(hand)]));
                line
            }
        }
    }

    pub fn has(&self, line: &str) -> bool {
        let pieces = pieces::split(line);
        let fits = |(field, piece): (&Field, &Piece)| match field {
            Field::Number(span) => piece
                .amount()
                .is_some_and(|amount| span.has(span.units(amount.value))),
            Field::Word(_) => piece.sort == Sort::Word,
            Field::OneOf(seen) => seen.contains(&piece.text),
        };
        self.forms.iter().any(|form| match form {
            Form::Fields(fields) => {
                fields.len() == pieces.len() && fields.iter().zip(&pieces).all(fits)
            }
            Form::List { item, .. } => std::iter::repeat(item)
                .zip(pieces.iter().step_by(2))
                .all(fits),
        })
    }

    /// The span of the number that is piece `at` of `line`.
    pub fn span(&self, line: &[Piece], at: usize) -> Option<&Span> {
        self.forms
            .iter()
            .filter(|_| line[at].sort == Sort::Number)
            .find_map(|form| match form {
                Form::Fields(fields) if fields.len() == line.len() => {
                    if let Field::Number(span) = &fields[at] {
                        Some(span)
                    } else {
                        None
                    }
                }
                Form::List {
                    item: Field::Number(span),
                    ..
                } => Some(span),
                _ => None,
            })
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.forms.iter().flat_map(|form| match form {
            Form::Fields(fields) => &fields[..],
            Form::List { item, .. } => std::slice::from_ref(item),
        })
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.fields().filter_map(|field| {
            if let Field::Number(span) = field {
                Some(span)
            } else {
                None
            }
        })
    }

    /// The examples' words, where any word may be typed.
    pub fn free_words(&self) -> impl Iterator<Item = &String> {
        self.fields().flat_map(|field| {
            if let Field::Word(like) = field {
                &like[..]
            } else {
                &[]
            }
        })
    }

    pub fn takes_a_word(&self) -> bool {
        self.forms.iter().any(
            |form| matches!(form, Form::Fields(fields) if matches!(fields[..], [Field::Word(_)])),
        )
    }

    /// The fewest items that an example lists on the line.
    pub fn shortest_list(&self) -> Option<usize> {
        self.forms.iter().find_map(|form| {
            if let Form::List { shortest, .. } = form {
                Some(*shortest)
            } else {
                None
            }
        })
    }

    /// The lines that are chosen whole, each once.
    pub fn choices(&self) -> Vec<&String> {
        let whole = self.forms.iter().filter_map(|form| match form {
            Form::Fields(fields) => {
                if let [Field::OneOf(seen)] = &fields[..] {
                    Some(seen)
                } else {
                    None
                }
            }
            Form::List { .. } => None,
        });
        whole
            .flatten()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    pub fn is_choice(&self) -> bool {
        self.fields().all(|field| matches!(field, Field::OneOf(_)))
    }

    pub fn describe(&self) -> Text {
        let mut forms: Vec<&Form> = self.forms.iter().collect();
        forms.dedup();
        let describe = |form: &Form| match form {
            Form::Fields(fields) if fields.is_empty() => text!("una línea vacía", "an empty line"),
            Form::Fields(fields) => {
                let is_gap = |field: &&Field| matches!(field, Field::OneOf(seen) if fields.len() > 1 && seen.iter().all(|text| text.trim().is_empty()));
                Text::build(|lang| {
                    fields
                        .iter()
                        .filter(|field| !is_gap(field))
                        .map(|field| field.describe().get(lang).to_owned())
                        .collect::<Vec<_>>()
                        .join(", ")
                })
            }
            Form::List { item, longest, .. } => text!(
                "hasta {longest} valores, cada uno",
                "up to {longest} values, each"
            )
            .then(&item.describe()),
        };
        Text::build(|lang| {
            forms
                .iter()
                .map(|form| describe(form).get(lang).to_owned())
                .collect::<Vec<_>>()
                .join(lang.pick("; o bien ", "; or "))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(examples: &[&str]) -> Vec<String> {
        let domain = Domain::learn(
            &Vec::from_iter(examples.iter().map(|line| line.to_string())),
            &|word| word == "rojo",
        );
        (0..300)
            .map(|stream| domain.draw(&mut Hand::new(&mut Rng::new(1, stream), None, false)))
            .collect()
    }

    #[test]
    fn drawn_values_stay_inside_what_the_examples_span() {
        let numbers = pieces::numbers(&drawn(&["-3", "8", "5"]));
        assert!(numbers.iter().all(|number| (-3.0..=8.0).contains(number)
            && *number != 0.0
            && number.fract() == 0.0));
        assert!(numbers.contains(&-1.0) && numbers.contains(&2.0));
        assert!(
            drawn(&["el gato", "una casa grande"])
                .iter()
                .all(|line| *line == line.to_lowercase() && !line.contains("  "))
        );
        assert!(
            drawn(&["rojo", "azul"])
                .iter()
                .all(|line| line == "rojo" || line == "azul")
        );
        assert!(
            drawn(&["03/11", "25/04"])
                .iter()
                .all(|line| line.len() == 5 && line[3..] <= *"11")
        );
    }
}
