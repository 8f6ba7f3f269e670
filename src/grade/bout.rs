//! One game against a running program.

use std::io;

use arbitro_games::{Dialogue, Ending, Line, Plan, last_worded, side_question};

use super::Match;
use crate::encoding;
use crate::judge::Judge;
use crate::recording::{Exchange, Transcriber};
use crate::run::{Entropy, Pause, Program, Stop};

/// A program that asks more extra questions in a row than this is not getting to the game.
const MOST_ASIDES: usize = 12;
/// Of one turn's output, only this much is read.
const LONGEST_OUTPUT: usize = 64 * 1024;

/// How to get a program to its game.
#[derive(Clone, Debug, Default)]
pub struct Approach {
    /// Lines to type before anything else.
    pub opening: Vec<String>,
    /// Whether to take every prompt before the first move as asking for that move.
    pub skips_questions: bool,
    /// Which of the game's ways of typing the opening moves to use.
    pub manner: u8,
}

/// A game that has been played.
pub struct Bout {
    pub plan: Plan,
    pub hidden: bool,
    pub entropy: Entropy,
    pub dialogue: Dialogue,
    pub exchanges: Vec<Exchange>,
    /// None if the program was still waiting when the player stopped.
    pub stop: Option<Stop>,
    /// What a program that never answered printed once its input was closed.
    pub after_input: Option<String>,
}

pub fn play(
    judge: &Judge,
    program: &Program,
    approach: &Approach,
    game: Match,
    entropy: Entropy,
) -> io::Result<Bout> {
    let mut session = program.start(entropy)?;
    let mut player = judge.game.player(&game.plan, &judge.options, approach.manner);
    let mut transcriber = Transcriber::new(&judge.vocabulary);
    let (mut exchanges, mut typed) = (Vec::new(), Vec::<String>::new());
    let (mut opening, mut asides_in_a_row) = (approach.opening.iter(), 0);
    let mut record = |transcriber: &mut Transcriber<'_>, exchange: Exchange| {
        transcriber.add(&exchange, 0);
        exchanges.push(exchange);
    };
    let (ending, stop) = loop {
        let (bytes, pause) = session.wait()?;
        record(
            &mut transcriber,
            Exchange::Printed(encoding::decode_lines(&bytes[..bytes.len().min(LONGEST_OUTPUT)]).into()),
        );
        if let Pause::Ended(stop) = pause {
            break (if matches!(stop, Stop::Exited(_)) { Ending::Exited } else { Ending::Died }, Some(stop));
        }
        let (dialogue, unanswered) = (transcriber.dialogue(), transcriber.unanswered());
        let has_begun = !dialogue.turns.is_empty();
        let may_ask = asides_in_a_row < MOST_ASIDES
            && (has_begun || !approach.skips_questions)
            && !asks_for_move_again(dialogue, unanswered);
        let question =
            may_ask.then(|| side_question(unanswered, judge.game.info(), &judge.options, &typed)).flatten();
        let is_playing = dialogue.turns.len() > 1 || has_begun && judge.game.info().draws_secret;
        let exchange = match (opening.next(), question) {
            (Some(line), _) => Exchange::Aside(line.clone()),
            (None, Some(question)) if question.is_pause && asides_in_a_row < 3 => {
                Exchange::Aside(question.answer)
            }
            (None, Some(question))
                if is_playing && (question.offers_game || player.sees_the_end(dialogue)) =>
            {
                break (Ending::Exited, None);
            }
            (None, Some(question)) => Exchange::Aside(question.answer),
            (None, None) if starts_over(judge, dialogue, unanswered) && !player.is_in_mid_move(dialogue) => {
                break (Ending::Exited, None);
            }
            (None, None) => match player.next_move(dialogue) {
                Some(line) => Exchange::Move(line),
                None => break (Ending::Waiting, None),
            },
        };
        let (Exchange::Aside(line) | Exchange::Move(line) | Exchange::Printed(line)) = &exchange;
        session.type_line(line)?;
        typed.push(line.clone());
        asides_in_a_row = if matches!(exchange, Exchange::Aside(_)) { asides_in_a_row + 1 } else { 0 };
        record(&mut transcriber, exchange);
    };
    let (dialogue, _) = transcriber.finish(ending);
    let never_answered = ending == Ending::Waiting
        && dialogue.turns.len() > 1
        && dialogue.turns.iter().all(|turn| turn.reply.iter().all(Line::is_blank));
    let mut after_input = None;
    if never_answered {
        session.end_input()?;
        if let (bytes, Pause::Ended(Stop::Exited(_))) = session.wait()? {
            after_input = Some(encoding::decode_lines(&bytes[..bytes.len().min(LONGEST_OUTPUT)]).into());
        }
    }
    Ok(Bout { plan: game.plan, hidden: game.hidden, entropy, dialogue, exchanges, stop, after_input })
}

/// Whether the prompt is the one at which the last move was typed, and so no extra question.
fn asks_for_move_again(dialogue: &Dialogue, unanswered: &[Line]) -> bool {
    let before = dialogue.turns.len().checked_sub(1).and_then(|moves| dialogue.printed_after(moves).last());
    before
        .zip(last_worded(unanswered))
        .is_some_and(|(before, now)| before.is_prompt && now.is_prompt && before.reads_like(now))
}

/// Whether the program is back at the question with which it began, after a game's worth of others.
fn starts_over(judge: &Judge, dialogue: &Dialogue, unanswered: &[Line]) -> bool {
    let Some((first, now)) = last_worded(&dialogue.opening).zip(last_worded(unanswered)) else {
        return false;
    };
    let has_asked_otherwise = || {
        (1..dialogue.turns.len()).any(|moves| {
            last_worded(dialogue.printed_after(moves)).is_none_or(|asked| !asked.reads_like(first))
        })
    };
    let info = judge.game.info();
    !info.draws_secret
        && !info.counts_players
        && first.text.trim() == now.text.trim()
        && has_asked_otherwise()
}
