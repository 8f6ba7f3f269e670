//! Finding the two counts in the answer to a guess.
//!
//! Each number takes its meaning from the words on one side of it. The side is chosen line by
//! line, as the one whose words say more.

use alloc::collections::BTreeSet;

use super::code::{Code, Counts};
use super::figures::{Figure, Role, figures, names_absent_digits};
use super::lexicon::*;
use crate::prelude::*;
use crate::reading::cues::{ASK, DIGIT, ERROR, HELP, NOT, WIN};
use crate::reading::tokens::Token;
use crate::{Line, Place};

/// One count as a program gave it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Count {
    pub value: u32,
    /// Whether it has a minus sign, which no count can have.
    pub is_negative: bool,
    /// A bit for each value that it may have instead, where no label settles which number it is.
    pub otherwise: u16,
    /// None for a zero that goes without saying.
    pub place: Option<Place>,
}

impl Count {
    pub fn allows(self, value: u32) -> bool {
        self.value == value && (!self.is_negative || value == 0) || self.otherwise & bit(value) != 0
    }
}

fn bit(value: u32) -> u16 {
    1u16.checked_shl(value).unwrap_or(0)
}

/// The two counts as a program gave them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Claim {
    /// The digits in place, or the first count if the labels are unknown.
    pub exact: Count,
    pub misplaced: Count,
    pub labelled: bool,
    /// The line that gives them.
    pub line: Place,
}

impl Claim {
    /// With unknown labels, `misplaced_first` says in which order the program gives its counts.
    pub fn ordered(self, misplaced_first: bool) -> Claim {
        if misplaced_first && !self.labelled {
            Claim { exact: self.misplaced, misplaced: self.exact, ..self }
        } else {
            self
        }
    }

    #[inline]
    pub fn allows(&self, counts: Counts) -> bool {
        self.exact.allows(counts.exact) && self.misplaced.allows(counts.misplaced)
    }

    /// The first count that is not as in `counts`.
    pub fn wrong_place(&self, counts: Counts) -> Place {
        let wrong = [(self.exact, counts.exact), (self.misplaced, counts.misplaced)];
        wrong
            .iter()
            .filter(|(count, value)| !count.allows(*value))
            .filter_map(|(count, _)| count.place)
            .min()
            .unwrap_or(self.line)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Meaning {
    Exact,
    Misplaced,
    Absent,
    Unknown,
}

/// How surely a number's words give it its meaning.
type Strength = u8;
const NAMED: Strength = 3;

#[derive(Clone, Copy, Debug)]
struct Labelled<'a> {
    meaning: Meaning,
    strength: Strength,
    value: u32,
    line: &'a Line,
    token: &'a Token,
    /// Whether a code comes before it on its line, as the guess does in a table.
    follows_code: bool,
    about_digits: bool,
}

impl Labelled<'_> {
    fn count(&self) -> Count {
        Count {
            value: self.value,
            is_negative: self.line.has_minus_before(self.token),
            otherwise: 0,
            place: Some(self.line.place(self.token)),
        }
    }
}

/// Reads the counts that answer `guess` in `lines`. `earlier` holds the guesses made before, whose
/// answers a program may print again.
pub(crate) fn read<'a>(
    lines: impl Iterator<Item = &'a Line> + Clone,
    guess: Code,
    earlier: &BTreeSet<u64>,
) -> Option<Claim> {
    let (mut current, mut history) = (Vec::new(), Vec::new());
    let mut in_history = false;
    for line in lines.clone() {
        let figures = figures(line, guess);
        let is_guess = |figure: &&Figure| {
            figure.role == Role::Code && (figure.value == guess.value() || earlier.contains(&figure.value))
        };
        let mut guesses = figures.iter().filter(is_guess).peekable();
        // A line about one guess is all about that guess, wherever in the line it stands.
        in_history = guesses.peek().map_or(in_history, |first| first.value != guess.value());
        for number in label(line, &figures) {
            while let Some(code) = guesses.next_if(|code| line.tokens[code.at].start < number.token.start) {
                in_history = code.value != guess.value();
            }
            if in_history { &mut history } else { &mut current }.push(number);
        }
    }
    let length = guess.len().into();
    pair(&current, length).or_else(|| denial(lines)).or_else(|| pair(&history, length))
}

/// Gives a meaning to each number of a line that may be a count.
fn label<'a>(line: &'a Line, figures: &[Figure]) -> Vec<Labelled<'a>> {
    if let Some(numbers) = after_both_labels(line) {
        return numbers.into();
    }
    let tokens = &line.tokens;
    let counts = || figures.iter().filter(|figure| figure.role == Role::Count);
    let is_figure = |at: usize| figures.binary_search_by_key(&at, |figure| figure.at).is_ok();
    let clause = |at: usize, step: isize| {
        const LONGEST: isize = 16;
        let positions = (1..=LONGEST).map_while(move |distance| at.checked_add_signed(step * distance));
        let positions = positions
            .take_while(|at| *at < tokens.len() && !is_figure(*at) && !ends_clause(tokens, *at, step));
        meaning(positions.fold(0, |cues, at| cues | cues_at(tokens, at)))
    };
    let weight = |step| counts().map(|figure| u32::from(clause(figure.at, step).1)).sum::<u32>();
    let (after, before) = (weight(1), weight(-1));
    let ends_with_label =
        counts().next_back().is_some_and(|last| tokens.get(last.at + 1).is_some_and(Token::is_word));
    let step = if after > before || after == before && ends_with_label { 1 } else { -1 };
    let first_code = figures.iter().find(|figure| figure.role == Role::Code).map(|code| code.at);
    let is_aside = line.is_prompt || line.has(ASK | ERROR | HELP);
    let numbers = counts().map(|figure| {
        let (meaning, strength) = clause(figure.at, step);
        Labelled {
            meaning,
            strength,
            value: u32::try_from(figure.value).unwrap_or(u32::MAX),
            line,
            token: &tokens[figure.at],
            follows_code: first_code.is_some_and(|code| code < figure.at),
            about_digits: line.has(DIGIT),
        }
    });
    let has_both = after.max(before) >= 2 * u32::from(NAMED);
    numbers
        .filter(|number| !is_aside || number.strength >= NAMED && (has_both || !line.has(HELP | ERROR)))
        .collect()
}

/// The counts of a line that names both before it gives either: `aciertos/coincidencias: 1/2`.
fn after_both_labels(line: &Line) -> Option<[Labelled<'_>; 2]> {
    if !line.has(EXACT) || !line.has(MISPLACED) || line.has(ASK | ERROR | HELP | NOT) {
        return None;
    }
    let mut telling = line
        .tokens
        .iter()
        .filter(|token| token.is_number() && token.len() <= 2 || token.has(EXACT | MISPLACED));
    let last_four = [(); 4].map(|()| telling.next_back());
    let [Some(second), Some(first), Some(second_label), Some(first_label)] = last_four else { return None };
    let is_claimed =
        telling.next_back().is_some_and(|before| before.is_number() && first_label.start - before.end <= 1);
    let mut between = line.words().filter(|word| (second_label.end..second.start).contains(&word.start));
    let is_adjacent = between.all(|word| word.is_any(&["y", "e", "and", "son", "s"]));
    let labelled = |token, label: &Token| {
        let (meaning, strength) = meaning(label.cues);
        let value = u32::try_from(Token::number(token)?).ok()?;
        (strength >= NAMED).then_some(Labelled {
            meaning,
            strength,
            value,
            line,
            token,
            follows_code: false,
            about_digits: false,
        })
    };
    let numbers = [labelled(first, first_label)?, labelled(second, second_label)?];
    (is_adjacent && !is_claimed && numbers[0].meaning != numbers[1].meaning).then_some(numbers)
}

/// What the word at `at` means in a label.
fn cues_at(tokens: &[Token], at: usize) -> u64 {
    // In Galician and Portuguese, `no seu sitio` denies nothing.
    let is_preposition = || {
        tokens[at].is("no") && tokens.get(at + 1).is_some_and(|next| next.is_any(&["seu", "sitio", "lugar"]))
    };
    if names_absent_digits(tokens, at) {
        ABSENT
    } else if tokens[at].has(NOT) && is_preposition() {
        0
    } else {
        tokens[at].cues
    }
}

/// Whether the token at `at` ends a label. A comma or a `y` does not if the label plainly goes on,
/// as in `correctos, pero en otro lugar`, `valor y posición` and `('bien', 2)`.
fn ends_clause(tokens: &[Token], at: usize, step: isize) -> bool {
    let token = &tokens[at];
    let next = tokens.get(at + 1);
    let is_in_pair = |label: usize, number: usize| {
        tokens.get(label).is_some_and(|quote| quote.is_sign("'\""))
            && tokens.get(number).is_some_and(Token::is_number)
    };
    let goes_on = next
        .is_some_and(|next| next.is_any(&["pero", "aunque", "but"]) || next.has(POSITION) && step < 0)
        || at.checked_sub(1).is_some_and(|before| {
            if step < 0 { is_in_pair(before, at + 1) } else { is_in_pair(at + 1, before) }
        });
    let is_abbreviation = || {
        let label = at.checked_sub(1).map(|before| &tokens[before]);
        token.is_sign(".")
            && step < 0
            && next.is_some_and(Token::is_number)
            && label.is_some_and(|label| label.has(EXACT | MISPLACED) && label.len() <= 5)
    };
    token.is_sign(".;!?|") && next.is_none_or(|next| !next.is_sign(":=.")) && !is_abbreviation()
        || (token.is_sign(",") || token.is_any(&["y", "and"])) && !goes_on && !joins_label(tokens, at, step)
}

/// Whether a `y` or a comma has a position named right after it, with no number of its own.
fn joins_label(tokens: &[Token], at: usize, step: isize) -> bool {
    let mut rest = tokens[at + 1..]
        .iter()
        .take(5)
        .take_while(|token| token.is_word() && !token.has(crate::reading::cues::NUMBER_WORD));
    let follows_number = at.checked_sub(1).is_some_and(|before| tokens[before].is_number());
    rest.any(|token| token.has(POSITION)) && (step > 0 || !follows_number)
}

fn meaning(cues: u64) -> (Meaning, Strength) {
    let has = |wanted| cues & wanted != 0;
    if has(MOVED) || has(POSITION) && has(OTHER | NOT) {
        (Meaning::Misplaced, NAMED + 1)
    } else if has(EXACTLY) {
        (Meaning::Exact, NAMED + 1)
    } else if has(MISPLACED) && !has(POSITION) {
        (Meaning::Misplaced, NAMED)
    } else if has(EXACT | POSITION) {
        (Meaning::Exact, NAMED)
    } else if has(ABSENT) || has(NOT) && has(PRESENT | RIGHT) {
        (Meaning::Absent, 1)
    } else if has(RIGHT) {
        (Meaning::Exact, 2)
    } else if has(PRESENT) {
        (Meaning::Misplaced, 2)
    } else {
        (Meaning::Unknown, 0)
    }
}

/// Picks the two counts out of the numbers about one guess.
fn pair(numbers: &[Labelled<'_>], length: u32) -> Option<Claim> {
    let lines = numbers.chunk_by(|one, other| one.line.index == other.line.index);
    let gives_both = |line: &&[Labelled<'_>]| {
        [Meaning::Exact, Meaning::Misplaced].iter().all(|m| line.iter().any(|n| n.meaning == *m))
    };
    let numbers = lines.rev().find(gives_both).unwrap_or(numbers);
    // Of equally sure numbers the last line's wins, and on a line the first: a list of digits may follow it.
    let surest = |meaning| {
        let alike = numbers.iter().filter(|number| number.meaning == meaning);
        alike
            .max_by_key(|number| (number.strength, number.line.index, core::cmp::Reverse(number.token.start)))
    };
    let claim =
        |exact, misplaced, line: &Line| Some(Claim { exact, misplaced, labelled: true, line: line.whole() });
    match (surest(Meaning::Exact), surest(Meaning::Misplaced)) {
        (Some(exact), Some(misplaced)) => claim(exact.count(), misplaced.count(), exact.line),
        (Some(known), None) | (None, Some(known)) => {
            let partner = partner(numbers, known);
            if let Some(twin) =
                partner.filter(|other| other.meaning == known.meaning && other.strength == known.strength)
            {
                let in_order = (known.line.index, known.token.start) < (twin.line.index, twin.token.start);
                return if in_order { unlabelled(known, twin) } else { unlabelled(twin, known) };
            }
            let other = partner.map_or(Count::default(), |other| {
                let otherwise = if other.meaning == Meaning::Absent {
                    length.checked_sub(known.value.saturating_add(other.value))
                } else {
                    (other.line.index != known.line.index || other.about_digits || other.strength == 0)
                        .then_some(0)
                };
                let rivals = numbers.iter().filter(|number| number.strength == 0 && other.strength < NAMED);
                let values = rivals.map(|rival| rival.value).chain(otherwise);
                Count { otherwise: values.fold(0, |bits, value| bits | bit(value)), ..other.count() }
            });
            let (exact, misplaced) =
                if known.meaning == Meaning::Exact { (known.count(), other) } else { (other, known.count()) };
            claim(exact, misplaced, known.line)
        }
        (None, None) => without_labels(numbers, length),
    }
}

/// The number that may be the other count, when only one of them has a label that says which it is.
fn partner<'a, 'b>(numbers: &'b [Labelled<'a>], known: &Labelled<'a>) -> Option<&'b Labelled<'a>> {
    let same_line = |number: &Labelled<'_>| number.line.index == known.line.index;
    let is_repeat = |number: &Labelled<'_>| !same_line(number) && number.line.reads_like(known.line);
    let others =
        numbers.iter().filter(|number| !core::ptr::eq(number.token, known.token) && !is_repeat(number));
    others
        .filter(|number| number.line.index.abs_diff(known.line.index) <= 1)
        .min_by_key(|number| !same_line(number))
}

fn unlabelled(first: &Labelled<'_>, second: &Labelled<'_>) -> Option<Claim> {
    Some(Claim { exact: first.count(), misplaced: second.count(), labelled: false, line: first.line.whole() })
}

fn without_labels(numbers: &[Labelled<'_>], length: u32) -> Option<Claim> {
    let after_code: Vec<_> = numbers.iter().filter(|number| number.follows_code).copied().collect();
    let mut numbers = if after_code.len() >= 2 { &after_code[..] } else { numbers };
    // Where rows like the last one come before it, they are a history.
    if let Some(last) = numbers.chunk_by(|one, other| one.line.index == other.line.index).next_back()
        && last.len() >= 2
        && numbers.iter().all(|number| number.line.reads_like(last[0].line))
    {
        numbers = last;
    }
    match numbers {
        [only]
            if only.value == 0 && only.token.is_word()
                || only.meaning == Meaning::Absent && only.value == length =>
        {
            Some(Claim { labelled: true, line: only.line.whole(), ..Claim::default() })
        }
        [first, second] if !first.line.has(WIN) => {
            let mut claim = unlabelled(first, second)?;
            // After a line that says `ninguno`, a number on another may be mere chatter.
            if first.line.index != second.line.index && first.value == 0 && first.token.is_word() {
                claim.misplaced.otherwise = bit(0);
            }
            Some(claim)
        }
        [first, second, third]
            if [first, second, third].iter().map(|n| u64::from(n.value)).sum::<u64>()
                == u64::from(length) =>
        {
            unlabelled(first, second)
        }
        // The digits in common may be listed after their counts.
        [first, second, listed @ ..]
            if first.follows_code
                && listed.iter().filter(|digit| digit.token.is_number()).count() as u64
                    == u64::from(first.value) + u64::from(second.value) =>
        {
            unlabelled(first, second)
        }
        _ => None,
    }
}

/// A line that says without a number that nothing matched: `Sin aciertos ni coincidencias`.
fn denial<'a>(mut lines: impl Iterator<Item = &'a Line>) -> Option<Claim> {
    let denies = |line: &&Line| {
        let names_counts = line.has(EXACT | MISPLACED) || line.has_word(&["ocurrencias", "comun"]);
        line.has(NOT) && names_counts && !line.has(ERROR | HELP) && line.affirms(WIN).is_none()
    };
    lines.find(denies).map(|line| Claim { labelled: true, line: line.whole(), ..Claim::default() })
}
