//! Finding the two counts among the numbers of the answer to a guess.

use alloc::collections::BTreeSet;

use super::claim::{Claim, Count, bit};
use super::code::Code;
use super::figures::{Figure, Numbers, Role, figures};
use super::labels::{Labelled, Meaning, NAMED, label, without_explanations};
use super::lexicon::{EXACT, MISPLACED};
use crate::Line;
use crate::prelude::*;
use crate::reading::cues::{ERROR, HELP, NOT, WIN};

/// Reads the counts that answer `guess` in `lines`. `earlier` holds the guesses made before, whose
/// answers a program may print again.
pub(crate) fn read<'a>(
    lines: impl Iterator<Item = &'a Line> + Clone,
    guess: Code,
    earlier: &BTreeSet<u64>,
) -> Option<Claim> {
    let (mut current, mut history) = (Vec::new(), Vec::new());
    let (mut in_history, mut numbers) = (false, Numbers::default());
    for line in lines.clone() {
        let figures = figures(line, guess);
        numbers.add(line, &figures);
        let is_guess = |figure: &&Figure| {
            figure.role == Role::Code && (figure.value == guess.value() || earlier.contains(&figure.value))
        };
        let mut guesses = figures.iter().filter(is_guess).peekable();
        // A line about one guess is all about that guess, wherever in the line it stands.
        in_history = guesses.peek().map_or(in_history, |first| first.value != guess.value());
        for number in without_explanations(label(line, &figures), guess) {
            while let Some(code) = guesses.next_if(|code| line.tokens[code.at].start < number.token.start) {
                in_history = code.value != guess.value();
            }
            if in_history { &mut history } else { &mut current }.push(number);
        }
    }
    let length = guess.len().into();
    let claim = without_lists(&current, guess)
        .or_else(|| pair(&current, length))
        .or_else(|| denial(lines))
        .or_else(|| pair(&history, length))?;
    Some(Claim { numbers, ..claim })
}

/// Both counts, if they are there besides lines that only name digits of the guess: `Presentes: 1, 9`.
fn without_lists(numbers: &[Labelled<'_>], guess: Code) -> Option<Claim> {
    let is_list = |line: &[Labelled<'_>]| {
        line.iter().all(|number| number.strength < NAMED && number.is_digit_of(guess) && !number.follows_code)
            && line[0].line.words().next().is_some()
    };
    let lines = || numbers.chunk_by(|one, other| one.line.index == other.line.index);
    lines().skip(1).find(|line| is_list(line))?;
    let rest = lines().enumerate().filter(|(index, line)| *index == 0 || !is_list(line));
    let rest: Vec<_> = rest.flat_map(|(_, line)| line).copied().collect();
    pair(&rest, guess.len().into()).filter(Claim::gives_both)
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
    let claim = |exact, misplaced, line: &Line| {
        Some(Claim { exact, misplaced, labelled: true, line: line.whole(), ..Claim::default() })
    };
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
    Some(Claim {
        exact: first.count(),
        misplaced: second.count(),
        line: first.line.whole(),
        ..Claim::default()
    })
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
