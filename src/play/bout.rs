//! One game against a running program.

use std::collections::VecDeque;
use std::io;

use arbitro_base::{Due, Outcome, Truth};
use arbitro_games::{Hypothesis, Options, Start};

use super::guesser::{Guesser, Lore};
use super::prompt::{self, Prompt, Situation};
use super::route::{Answer, Route};
use super::{Contestant, Match};
use crate::dialogue::{Dialogue, Ending, Step};
use crate::encoding;
use crate::judge::{Judge, Record};
use crate::read::Key;
use crate::recording::{Exchange, Transcriber};
use crate::run::{Entropy, Pause, Stop};

/// A program that asks more extra questions in a row than this is not getting to the game.
const MOST_ASIDES: usize = 12;
/// Nor is one that asks the same one this often.
const MOST_REPEATS: usize = 4;
/// Of one turn's output, only this much is read.
const LONGEST_OUTPUT: usize = 64 * 1024;
/// The names given to programs that ask for one. None begins like a word of a game.
pub(super) const NAMES: [&str; 4] = ["Irene", "Hugo", "Zoe", "Kike"];

/// A game that has been played.
pub struct Bout {
    pub game: Match,
    pub record: Record,
    pub exchanges: Vec<Exchange>,
    pub(super) asked: Vec<Asked>,
    /// None if the program was still waiting when the player stopped.
    pub stop: Option<Stop>,
    /// What a program that never answered printed once its input was closed.
    pub after_input: Option<String>,
}

/// A prompt, and what it was given.
pub(super) struct Asked {
    pub prompt: Prompt,
    pub answer: Answer,
    /// How many moves came before it.
    pub step: usize,
}

impl Bout {
    /// Whether it ended at a limit that takes a while to reach.
    pub fn is_slow(&self) -> bool {
        self.stop.as_ref().is_some_and(Stop::is_slow)
    }

    /// Whether some answer of ours chose among several.
    pub fn has_chosen(&self) -> bool {
        self.asked
            .iter()
            .any(|asked| matches!(&asked.answer, Answer::Line(line) if !line.is_empty()))
    }

    /// Every line that was typed before the move that follows `step`.
    pub fn typed_until(&self, step: usize) -> Vec<String> {
        let mut moves = 0;
        let typed = self
            .exchanges
            .iter()
            .filter(|exchange| !matches!(exchange, Exchange::Printed(_)));
        let before = typed.take_while(|exchange| {
            moves += usize::from(matches!(exchange, Exchange::Move { .. }));
            moves <= step
        });
        before.map(|exchange| exchange.text().into()).collect()
    }

    pub fn printed(&self) -> String {
        self.exchanges
            .iter()
            .filter_map(|exchange| {
                if let Exchange::Printed(text) = exchange {
                    Some(&**text)
                } else {
                    None
                }
            })
            .collect()
    }
}

/// The text of one turn.
pub(super) fn decoded(bytes: &[u8]) -> String {
    encoding::decode_lines(&bytes[..bytes.len().min(LONGEST_OUTPUT)]).into_owned()
}

/// Decides each line to type.
struct Player<'a> {
    judge: &'a Judge,
    route: &'a Route,
    lore: &'a Lore,
    lines: VecDeque<String>,
    guesser: Option<Guesser>,
    /// The lines that are typed whatever is asked: the teacher's, and the rest of a move.
    queued: VecDeque<Exchange>,
    asked: Vec<Asked>,
    typed: Vec<String>,
    /// The new prompt at which the player stopped, having won.
    after_winning: Option<Key>,
}

/// None if the plan cannot be played by this route.
pub(super) fn play(
    judge: &Judge,
    contestant: &dyn Contestant,
    route: &Route,
    lore: &mut Lore,
    game: Match,
    entropy: Entropy,
) -> io::Result<Option<Bout>> {
    let Some(lines) = judge.game.lines(&game.plan, &judge.options, route.manner) else {
        return Ok(None);
    };
    let book = judge
        .game
        .codebook(&Hypothesis::right(judge.options.clone()))
        .filter(|_| judge.game.info().draws_secret());
    let guesser = book.map(|book| Guesser::new(book, &game.plan, &lines));
    let queued = route.opening.iter().cloned().map(Exchange::Aside).collect();
    let mut player = Player {
        judge,
        route,
        lore,
        lines: lines.into(),
        guesser,
        queued,
        asked: Vec::new(),
        typed: Vec::new(),
        after_winning: None,
    };
    let (mut session, mut transcriber, mut exchanges) = (
        contestant.start(entropy)?,
        Transcriber::default(),
        Vec::new(),
    );
    let (ending, stop) = loop {
        let (bytes, pause) = session.wait()?;
        exchanges.push(Exchange::Printed(decoded(&bytes)));
        transcriber.add(&exchanges[exchanges.len() - 1], 0);
        if let Pause::Ended(stop) = pause {
            break (
                if matches!(stop, Stop::Exited(_)) {
                    Ending::Exited
                } else {
                    Ending::Died
                },
                Some(stop),
            );
        }
        let exchange = match player
            .queued
            .pop_front()
            .map_or_else(|| player.reply(&transcriber), Ok)
        {
            Ok(exchange) => exchange,
            Err(ending) => break (ending, None),
        };
        session.type_line(exchange.text())?;
        player.typed.push(exchange.text().into());
        transcriber.add(&exchange, 0);
        exchanges.push(exchange);
    };
    let (dialogue, _) = transcriber.finish(ending);
    let mut after_input = None;
    if ending == Ending::Waiting
        && dialogue.moves() > 1
        && dialogue.steps[1..].iter().all(Step::is_blank)
    {
        session.end_input()?;
        if let (bytes, Pause::Ended(Stop::Exited(_))) = session.wait()? {
            after_input = Some(decoded(&bytes)).filter(|printed| !printed.trim().is_empty());
        }
    }
    let Player {
        guesser,
        asked,
        after_winning,
        ..
    } = player;
    lore.after_winning.extend(after_winning);
    guesser
        .filter(|guesser| ending != Ending::Waiting || guesser.has_won())
        .into_iter()
        .for_each(|guesser| guesser.teach(lore));
    Ok(Some(Bout {
        game,
        record: judge.record(dialogue),
        exchanges,
        asked,
        stop,
        after_input,
    }))
}

/// How far a game has got by the right rules.
struct Progress {
    /// The first step that answers a move.
    begun: Option<usize>,
    /// Unfinished unless the game is over under every reading.
    outcome: Outcome,
    /// Whether the last line typed completed a move.
    is_between_moves: bool,
}

impl Player<'_> {
    fn progress(&self, dialogue: &Dialogue, starts: &[Start]) -> Progress {
        if let Some(guesser) = &self.guesser {
            let outcome = if guesser.has_won() {
                Outcome::Won
            } else {
                Outcome::Unfinished
            };
            let began_with_question = self
                .asked
                .first()
                .is_some_and(|first| first.answer != Answer::Move);
            return Progress {
                begun: (dialogue.moves() > 0).then_some(1),
                outcome,
                is_between_moves: began_with_question,
            };
        }
        let (game, typed) = (self.judge.game, dialogue.typed());
        let truths = |start: &Start, options: &Options| {
            let moves: Vec<&str> = typed[start.lead_lines..]
                .iter()
                .flatten()
                .copied()
                .collect();
            game.truth(start, &moves, &Hypothesis::right(options.clone()), false)
        };
        let likeliest = truths(&starts[0], &self.judge.options);
        let is_over = |truth: &Truth| truth.outcome != Outcome::Unfinished;
        let answers = |truth: &Truth| {
            truth
                .facts
                .iter()
                .any(|fact| fact.spec.is_core && fact.due == Due::Always)
                || is_over(truth)
        };
        let is_surely_over = || {
            let readings = self.judge.options.readings(game.info().options);
            starts.iter().all(|start| {
                readings
                    .iter()
                    .all(|reading| truths(start, reading).last().is_some_and(is_over))
            })
        };
        Progress {
            begun: likeliest
                .iter()
                .skip(1)
                .position(answers)
                .map(|turn| starts[0].lead_lines + 1 + turn),
            outcome: likeliest
                .last()
                .filter(|last| is_over(last) && is_surely_over())
                .map_or(Outcome::Unfinished, |last| last.outcome),
            is_between_moves: likeliest.last().is_some_and(|last| !last.facts.is_empty()),
        }
    }

    /// What to type next, or how the game has ended.
    fn reply(&mut self, transcriber: &Transcriber) -> Result<Exchange, Ending> {
        let (judge, dialogue) = (self.judge, transcriber.dialogue());
        let (step, starts) = (dialogue.moves(), judge.starts(dialogue));
        let terms = &starts[0].terms;
        if let Some(guesser) = &mut self.guesser {
            guesser.hear(judge.reader.step(dialogue.latest(), terms), self.lore);
        }
        let progress = self.progress(dialogue, &starts);
        let length = judge
            .game
            .codebook(&Hypothesis::right(judge.options.clone()))
            .map(|book| book.space().length);
        let counts_next = step == 0
            && self
                .lines
                .front()
                .is_some_and(|next| next.len() <= 2 && next.parse::<u8>().is_ok());
        let situation = Situation {
            terms,
            has_begun: progress.begun.is_some(),
            counts_next,
            length,
        };
        let prompt = prompt::read(judge, transcriber.unanswered(), &situation);
        let earlier = |fits: &dyn Fn(&Asked) -> bool| {
            self.asked
                .iter()
                .filter(|asked| asked.prompt.key == prompt.key && fits(asked))
                .count()
        };
        let is_new = earlier(&|asked| {
            progress.begun.is_some_and(|begun| {
                asked.step + 1 >= begun && asked.step > 0
                    || asked.answer == Answer::Move && self.guesser.is_some()
            })
        }) == 0
            && prompt.key != 0;
        let took_moves = earlier(&|asked| {
            asked.answer == Answer::Move && progress.begun.is_some_and(|begun| asked.step >= begun)
        }) > 0
            && prompt.key != 0;
        let answer = match (
            self.route
                .answers
                .get(&prompt.key)
                .filter(|_| prompt.key != 0 || self.asked.is_empty()),
            &prompt.refusal,
        ) {
            (Some(Answer::Repeat), _) | (None, None)
                if prompt.answers[0] == Answer::Repeat
                    && self
                        .asked
                        .last()
                        .is_none_or(|last| last.answer != Answer::Move) =>
            {
                Answer::Move
            }
            (Some(answer), _) => answer.clone(),
            _ if took_moves => Answer::Move,
            (None, Some(refusal)) if situation.has_begun => Answer::Line(refusal.clone()),
            (None, _) => prompt.answers[0].clone(),
        };
        let is_over = progress.outcome != Outcome::Unfinished;
        // After a bad move, a new prompt may be asking for it again.
        let has_left = is_over
            && (answer != Answer::Move || progress.outcome != Outcome::Aborted)
            && (!prompt.is_pause || answer == Answer::Move);
        let is_back_at_start = self
            .asked
            .first()
            .is_some_and(|first| first.prompt.key == prompt.key && !first.prompt.is_pause)
            && (progress.is_between_moves || is_over)
            && progress.begun.is_some_and(|begun| step > begun || is_over);
        let has_won_by_luck = situation.has_begun
            && answer == Answer::Move
            && self.lore.after_winning.contains(&prompt.key);
        if is_new && (has_left || is_back_at_start || has_won_by_luck) {
            self.after_winning = self
                .guesser
                .as_ref()
                .filter(|guesser| guesser.has_won())
                .map(|_| prompt.key);
            // That a guess has won is our own inference, and must not pass for the program's doing.
            return Err(if is_back_at_start || self.guesser.is_none() {
                Ending::Exited
            } else {
                Ending::Unknown
            });
        }
        let in_a_row = self.asked.iter().filter(|asked| asked.step == step).count();
        if answer != Answer::Move
            && (in_a_row >= MOST_ASIDES || earlier(&|asked| asked.step == step) >= MOST_REPEATS)
        {
            return Err(Ending::Waiting);
        }
        let unused = NAMES
            .into_iter()
            .filter(|name| !self.typed.iter().any(|typed| typed.contains(name)));
        let exchange = match &answer {
            Answer::Line(line) => Exchange::Aside(line.clone()),
            Answer::Names(count) => {
                Exchange::Aside(unused.take(*count).collect::<Vec<_>>().join(" "))
            }
            Answer::Repeat => Exchange::Aside(self.typed.last().cloned().unwrap_or_default()),
            Answer::Move => self.next_move(length.is_some()).ok_or(Ending::Waiting)?,
        };
        self.asked.push(Asked {
            prompt,
            answer,
            step,
        });
        Ok(exchange)
    }

    fn next_move(&mut self, has_codes: bool) -> Option<Exchange> {
        let means = match &mut self.guesser {
            Some(guesser) => guesser.next(self.lore)?.to_string(),
            None => self.lines.pop_front()?,
        };
        let mut lines = if has_codes && !means.is_empty() {
            self.route.spelling.lines(&means)
        } else {
            vec![means.clone()]
        }
        .into_iter();
        let typed = lines.next()?;
        self.queued.extend(lines.map(Exchange::Rest));
        Some(Exchange::Move { typed, means })
    }
}
