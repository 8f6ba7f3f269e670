//! Typing an exercise's lines to a running program, past whatever else it asks.

use std::collections::{BTreeMap, VecDeque};
use std::io;

use super::Contestant;
use super::bout::decoded;
use super::prompt::aside_for;
use crate::dialogue::{Dialogue, Ending, Line, Step};
use crate::read::{Key, join, key_of, words};
use crate::recording::{Exchange, Transcriber};
use crate::run::{Entropy, Pause, Stop};

/// A program that asks more extra questions in a row than this is not getting anywhere.
const MOST_ASIDES: usize = 6;

/// How the values are put on lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    AsGiven,
    OnePerLine,
    /// All on one line, with this between them.
    Joined(&'static str),
}

/// How one program is given an exercise's lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Way {
    /// The teacher's lines, typed before anything else.
    pub opening: Vec<String>,
    /// The first lines, by their positions, in the order in which they are asked for.
    pub order: Vec<usize>,
    pub layout: Layout,
    /// Lines that are typed as others, where the program has its own words for a choice.
    pub synonyms: Vec<(String, String)>,
    /// Whether a prompt that reads like an extra question is answered as one, as is any after the last line.
    pub heeds_words: bool,
    /// Whether a new prompt after the last line belongs to another program in the same file, and so ends the run.
    pub is_followed: bool,
    /// The answers to prompts that are extra questions, whatever they say.
    pub asides: BTreeMap<Key, String>,
}

/// A prompt that was answered.
#[derive(Clone, Debug)]
pub struct Question {
    pub key: Key,
    pub words: Vec<String>,
    pub took_input: bool,
    pub reads_as_extra: bool,
    pub is_after_input: bool,
}

/// One run of a program.
#[derive(Clone)]
pub struct Attempt {
    pub dialogue: Dialogue,
    pub exchanges: Vec<Exchange>,
    pub asked: Vec<Question>,
    /// None if the program was still waiting.
    pub stop: Option<Stop>,
    pub took_all: bool,
}

impl Way {
    fn lay_out(&self, lines: &[String]) -> VecDeque<Exchange> {
        let first = self.order.iter().filter_map(|at| lines.get(*at));
        let in_its_words = |line| {
            self.synonyms
                .iter()
                .find(|(code, _)| code == line)
                .map_or(line, |(_, word)| word)
        };
        let lines = first
            .chain(lines.iter().skip(self.order.len()))
            .map(in_its_words);
        let whole = |line: String| Exchange::Move {
            typed: line.clone(),
            means: line,
        };
        let split = |line: &String| {
            let mut values = line
                .split([' ', ',', ';'])
                .filter(|value| !value.is_empty())
                .map(String::from);
            let first = Exchange::Move {
                typed: values.next().unwrap_or_default(),
                means: line.clone(),
            };
            [first]
                .into_iter()
                .chain(values.map(Exchange::Rest))
                .collect::<Vec<_>>()
        };
        match self.layout {
            Layout::AsGiven => lines.cloned().map(whole).collect(),
            Layout::OnePerLine => lines.flat_map(split).collect(),
            Layout::Joined(gap) => [whole(
                lines
                    .flat_map(|line| line.split_whitespace())
                    .collect::<Vec<_>>()
                    .join(gap),
            )]
            .into(),
        }
    }

    /// Types `lines`. `prompts` are the words with which the solution asks for them.
    pub fn attempt(
        &self,
        program: &dyn Contestant,
        entropy: Entropy,
        lines: &[String],
        prompts: &[String],
    ) -> io::Result<Attempt> {
        let (mut session, mut transcriber) = (program.start(entropy)?, Transcriber::default());
        let (mut left, mut opening) = (self.lay_out(lines), self.opening.iter());
        let (mut exchanges, mut asked): (Vec<Exchange>, Vec<Question>) = Default::default();
        let mut is_input_closed = false;
        let stop = loop {
            let (bytes, pause) = session.wait()?;
            exchanges.push(Exchange::Printed(decoded(&bytes)));
            transcriber.add(&exchanges[exchanges.len() - 1], 0);
            if let Pause::Ended(stop) = pause {
                break Some(stop)
                    .filter(|stop| !is_input_closed || matches!(stop, Stop::Exited(_)));
            }
            let (key, words) = wording(transcriber.unanswered(), &exchanges);
            let usual = aside_for(transcriber.unanswered())
                .map(|[going_on, leaving]| if left.is_empty() { leaving } else { going_on });
            let is_new = key == 0
                || !asked
                    .iter()
                    .any(|earlier| earlier.key == key && earlier.took_input);
            let likely = usual
                .clone()
                .filter(|_| words::shared(&words, prompts) == 0 || left.is_empty());
            let likely = likely
                .or(left.is_empty().then(String::new))
                .filter(|_| self.heeds_words && is_new);
            let steps = &transcriber.dialogue().steps;
            let exchange = match opening.next().or(self.asides.get(&key)).cloned().or(likely) {
                _ if is_input_closed => break None,
                // A program may read everything before it answers.
                _ if left.is_empty()
                    && key == 0
                    && self.heeds_words
                    && steps[1..].iter().all(Step::is_blank) =>
                {
                    is_input_closed = true;
                    session.end_input()?;
                    continue;
                }
                Some(line)
                    if !matches!(left.front(), Some(Exchange::Rest(_)))
                        || self.asides.contains_key(&key) =>
                {
                    let in_a_row = asked.iter().rev().take_while(|earlier| !earlier.took_input);
                    let is_repeated =
                        left.is_empty() && in_a_row.clone().any(|earlier| earlier.key == key);
                    if is_repeated || in_a_row.count() >= MOST_ASIDES + self.opening.len() {
                        break None;
                    }
                    Exchange::Aside(line)
                }
                _ => match left.pop_front() {
                    Some(exchange) => exchange,
                    None => break (self.is_followed && is_new).then_some(Stop::Exited(0)),
                },
            };
            asked.push(Question {
                key,
                words,
                took_input: !matches!(exchange, Exchange::Aside(_)),
                reads_as_extra: usual.is_some(),
                is_after_input: left.is_empty(),
            });
            session.type_line(exchange.text())?;
            transcriber.add(&exchange, 0);
            exchanges.push(exchange);
        };
        let ending = match stop {
            None => Ending::Waiting,
            Some(Stop::Exited(_)) => Ending::Exited,
            Some(_) => Ending::Died,
        };
        Ok(Attempt {
            dialogue: transcriber.finish(ending).0,
            exchanges,
            asked,
            stop,
            took_all: left.is_empty(),
        })
    }
}

/// The words of the last line that has any, and a key that leaves out those that were typed. 0 if there are none.
fn wording(lines: &[Line], exchanges: &[Exchange]) -> (Key, Vec<String>) {
    let mut spoken = lines.iter().rev().map(|line| words::of_text(&line.text));
    let asked = spoken
        .find(|words| {
            words
                .iter()
                .any(|word| word.starts_with(char::is_alphabetic) && word != "none")
        })
        .unwrap_or_default();
    let given = exchanges
        .iter()
        .filter(|exchange| matches!(exchange, Exchange::Aside(_)));
    let given: Vec<String> = given
        .flat_map(|exchange| words::of_text(exchange.text()))
        .collect();
    (
        asked
            .iter()
            .filter(|word| !given.contains(word))
            .fold(0, |key, word| join(key, key_of(word))),
        asked,
    )
}
