//! What a program says after a guess: two counts, a win, a loss, a refusal or nothing.

use alloc::collections::BTreeSet;

use super::claim::Claim;
use super::code::Code;
use super::counts;
use super::figures::{Role, figures};
use super::lexicon::LABEL;
use crate::prelude::*;
use crate::reading::cues::*;
use crate::reading::lines::{Shape, last_worded};
use crate::{Dialogue, Ending, Line, Place};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Answer {
    pub claim: Option<Claim>,
    /// The line that declares the guess right.
    pub won: Option<Place>,
    /// The line that ends the game without a win.
    pub lost: Option<Place>,
    /// The line that turns the guess down.
    pub refused: Option<Place>,
    /// The first line that says something new, when none of the above was found.
    pub unclear: Option<Place>,
    /// Whether an unclear reply gives no count at all, as one that says that nothing matched would.
    pub may_mean_nothing: bool,
    /// With a win, the attempts that it took.
    pub attempts: Option<(i64, Place)>,
    /// Where no number is labelled as the attempts, a bit for each small one that could be.
    pub other_numbers: u128,
    /// With the end of the game, the secret that the program says it had.
    pub revealed: Option<(u64, Place)>,
}

impl Answer {
    /// Whether the winning reply has this number, and none that is plainly the attempts.
    pub fn may_count(&self, attempts: u32) -> bool {
        self.other_numbers.checked_shr(attempts).is_some_and(|bits| bits & 1 == 1)
    }

    /// Whether the program took the line as a guess.
    pub fn scores(&self) -> bool {
        self.claim.is_some() || self.won.is_some()
    }
}

/// Reads the answers of one dialogue in order, learning which lines are mere furniture.
pub(crate) struct AnswerReader {
    /// The lines of the opening, which a program may print again on every turn.
    furniture: BTreeSet<Shape>,
    /// The lines at which a guess was typed.
    prompts: BTreeSet<Shape>,
    guesses: BTreeSet<u64>,
}

impl AnswerReader {
    pub fn new(opening: &[Line]) -> AnswerReader {
        let mut reader =
            AnswerReader { furniture: BTreeSet::new(), prompts: BTreeSet::new(), guesses: BTreeSet::new() };
        reader.learn(opening);
        reader
    }

    /// Takes `lines` as part of the opening.
    pub fn learn(&mut self, lines: &[Line]) {
        self.furniture.extend(lines.iter().map(Line::shape).filter(|shape| *shape != Shape::WORDLESS));
    }

    /// Reads the answer of the turn at `index`.
    pub fn turn(&mut self, dialogue: &Dialogue, index: usize, guess: Code) -> Answer {
        let before = last_worded(dialogue.printed_after(index));
        self.prompts.extend(before.filter(|line| line.is_prompt || line.has(ASK | GUESS)).map(Line::shape));
        self.answer(dialogue.printed_after(index + 1), guess, dialogue.ending_after(index))
    }

    pub fn answer(&mut self, reply: &[Line], guess: Code, ending: Ending) -> Answer {
        let news: Vec<&Line> =
            reply.iter().filter(|line| !line.is_blank() && !self.furniture.contains(&line.shape())).collect();
        let read = |lines: &[&Line]| counts::read(lines.iter().copied(), guess, &self.guesses);
        let claim = read(&news);
        let goes_on = matches!(ending, Ending::Waiting | Ending::Unknown) && self.asks_again(reply);
        let mut answer =
            Answer { claim, won: win(&news, claim, guess, goes_on, ending), ..Answer::default() };
        if !answer.scores() {
            // A status line may have been in the opening too, with zeros.
            let everything: Vec<&Line> = reply.iter().collect();
            answer.claim = read(&everything).filter(|claim| claim.labelled && claim.gives_both());
        }
        if let Some(won) = answer.won {
            answer.attempts = attempts(&news, won, guess);
            answer.other_numbers = unlabelled_numbers(&news, won, guess);
            // Figures in the winning line, such as `los 4 dígitos`, are no score, nor are statistics after it.
            answer.claim = claim.filter(|claim| claim.line.line < won.line && claim.gives_both());
        } else if !goes_on {
            answer.lost = news.iter().find(|line| is_loss(line)).map(|line| line.whole());
        }
        if answer.won.or(answer.lost).is_some() {
            answer.revealed = news.iter().find_map(|line| revealed(line, guess));
        } else if answer.claim.is_none() {
            answer.refused = news.iter().find(|line| line.has(ERROR)).map(|line| line.whole());
            let is_prompt =
                |line: &Line| line.is_prompt || self.prompts.contains(&line.shape()) || line.has(ASK);
            answer.unclear = news.iter().find(|line| !is_prompt(line)).map(|line| line.whole());
            let gives_count = |line: &&Line| {
                !is_prompt(line)
                    && figures(line, guess)
                        .iter()
                        .any(|figure| figure.role == Role::Count && figure.value > 0)
            };
            answer.may_mean_nothing = answer.unclear.is_some()
                && answer.refused.is_none()
                && matches!(ending, Ending::Waiting | Ending::Unknown)
                && !news.iter().any(gives_count);
        }
        self.guesses.insert(guess.value());
        answer
    }

    fn asks_again(&self, reply: &[Line]) -> bool {
        last_worded(reply).is_some_and(|last| {
            let is_question = last.is_prompt || last.tokens.last().is_some_and(|end| end.is_sign(":>?"));
            self.prompts.contains(&last.shape())
                || is_question
                    && !is_aside(last)
                    && (last.has(MOVE | GUESS | ASK) || last.is_prompt && !last.has(WIN | LOSE))
        })
    }
}

/// Whether a line at which a program waits is about something else than a guess.
fn is_aside(line: &Line) -> bool {
    line.has(PLAY | KEY | NAME | EXIT | OPTION) || line.has(AGAIN | CONTINUE) && line.has_sign("?/")
}

/// `Acertaste` ends one program's game and begins another's score, so words alone do not decide.
fn win(news: &[&Line], claim: Option<Claim>, guess: Code, goes_on: bool, ending: Ending) -> Option<Place> {
    let says = |cues| {
        let spoken =
            |line: &&&Line| line.affirms(cues).is_some() && !line.has(HELP) && (!line.is_prompt || !goes_on);
        news.iter().find(spoken).map(|line| line.whole())
    };
    if news.iter().any(|line| is_loss(line) && !line.has(PLAYER)) && says(WIN).is_none() {
        return None;
    }
    let all_right = |claim: &Claim| claim.exact.value == u32::from(guess.len()) && claim.labelled;
    let counted = || {
        let counts_attempts =
            |line: &&&Line| !line.is_prompt && figures(line, guess).iter().any(|f| f.role == Role::Attempts);
        news.iter().find(counts_attempts).filter(|line| !line.has(ERROR)).map(|line| line.whole())
    };
    // A program that ends on a guess, with words that deny nothing, has taken it as right.
    let parting = || {
        let is_leave = |line: &Line| line.has(KEY) && line.has(EXIT) || line.has(PLAY) && line.has(AGAIN);
        let (said, has_ended) = match news.split_last() {
            Some((last, said)) if !goes_on && is_leave(last) => (said, ending != Ending::Died),
            _ => (news, ending == Ending::Exited),
        };
        let is_plain = has_ended && said.iter().all(|line| !line.has(NOT | ERROR | LOSE | EXIT));
        said.iter()
            .filter(|line| claim.is_none_or(|claim| line.index > claim.line.line))
            .find(|line| is_plain && !line.is_prompt && line.words().next().is_some())
            .map(|line| line.whole())
    };
    match claim {
        None if goes_on => says(WIN),
        None => says(WIN).or(says(PRAISE)).or_else(counted).or_else(parting),
        Some(claim) if all_right(&claim) => {
            says(WIN).or((!goes_on && ending != Ending::Died).then_some(claim.line))
        }
        Some(_) if goes_on => None,
        // A cheer such as `¡échale ganas!` beside a score is no win while the program waits for more.
        Some(claim) if claim.labelled && ending == Ending::Waiting && !news.iter().copied().any(is_aside) => {
            None
        }
        Some(claim) => {
            let could_be_all =
                !claim.labelled && claim.exact.value.max(claim.misplaced.value) == u32::from(guess.len());
            let closing = || {
                says(PRAISE)
                    .or_else(counted)
                    .or_else(parting)
                    .filter(|_| could_be_all && ending == Ending::Exited)
            };
            says(WIN).filter(|line| *line != claim.line).or_else(closing)
        }
    }
}

fn is_loss(line: &Line) -> bool {
    let none_left = line.has(NOT) && line.has(ATTEMPT) && (line.has(LEFT) || line.has_word(&["mas"]));
    let last_one = line.has(ATTEMPT) && (line.has(END) || line.has_word(&["limite", "maximo", "superado"]));
    let is_conceded =
        line.tokens.windows(2).any(|pair| pair[0].is_any(&["i", "he", "yo"]) && pair[1].has(LOSE));
    !line.is_prompt
        && (line.affirms(LOSE).is_some() && !is_conceded
            || none_left
            || last_one && !line.tokens.iter().any(|t| t.is_number())
            || line.has_word(&["over"]))
}

/// The number of attempts: from the winning line if it has one, else from the lines around it.
fn attempts(news: &[&Line], won: Place, guess: Code) -> Option<(i64, Place)> {
    let in_line = |line: &&Line, role| {
        let counts_digits = |at: usize| {
            line.tokens
                .get(at + 1)
                .is_some_and(|next| next.has(LABEL | DIGIT) || next.is_any(&["puntos", "segundos"]))
        };
        let found = figures(line, guess)
            .into_iter()
            .find(|figure| figure.role == role && !counts_digits(figure.at))?;
        let (token, value) = (&line.tokens[found.at], i64::try_from(found.value).unwrap_or(i64::MAX));
        Some((if line.has_minus_before(token) { -value } else { value }, line.place(token)))
    };
    let from_win =
        || news.iter().filter(|line| line.index >= won.line && (!line.is_prompt || line.index == won.line));
    let is_history = |line: &&&Line| {
        line.index != won.line && figures(line, guess).iter().any(|f| f.role == Role::Code) && line.has(LABEL)
    };
    from_win()
        .filter(|line| !is_history(line))
        .find_map(|line| in_line(line, Role::Attempts))
        .or_else(|| {
            from_win().take(1).find_map(|line| {
                in_line(line, Role::Count)
                    .filter(|_| !line.has(super::lexicon::EXACT | super::lexicon::MISPLACED))
            })
        })
        .or_else(|| {
            news.iter().rev().filter(|line| !line.is_prompt).find_map(|line| in_line(line, Role::Attempts))
        })
        .or_else(|| {
            from_win().skip(1).filter(|line| !line.has(LABEL)).find_map(|line| in_line(line, Role::Count))
        })
}

fn unlabelled_numbers(news: &[&Line], won: Place, guess: Code) -> u128 {
    let from_win = news.iter().filter(|line| line.index >= won.line);
    let found: Vec<_> = from_win.flat_map(|line| figures(line, guess)).collect();
    if found.iter().any(|figure| figure.role == Role::Attempts) {
        return 0;
    }
    let small = found.iter().filter(|figure| figure.role == Role::Count && figure.value < u128::BITS.into());
    small.fold(0, |numbers, figure| numbers | 1 << figure.value)
}

fn revealed(line: &Line, guess: Code) -> Option<(u64, Place)> {
    if !line.has_word(&["era", "was"]) {
        return None;
    }
    let mut codes = figures(line, guess).into_iter().filter(|figure| figure.role == Role::Code);
    codes
        .next()
        .filter(|_| codes.next().is_none())
        .map(|code| (code.value, line.place(&line.tokens[code.at])))
}
