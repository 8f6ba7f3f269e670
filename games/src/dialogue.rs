//! A dialogue: what a program printed and what was typed, whether recorded or live.

use crate::prelude::*;
use crate::reading::tokens::Token;

/// A stretch of one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The line's position among all the lines of its source, from 0.
    pub line: u32,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

/// A printed line, cut into tokens by a [`Vocabulary`](crate::Vocabulary).
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// The text, as a terminal shows it.
    pub text: String,
    /// Its position among all the lines of its source, from 0.
    pub index: u32,
    /// Whether the program waited for input at its end.
    pub is_prompt: bool,
    pub(crate) tokens: Vec<Token>,
    /// The cues of all its tokens together.
    pub(crate) cues: u64,
}

/// A typed move. Answers to extra questions are no moves: they stay in the printed lines.
#[derive(Clone, Debug, Default)]
pub struct Typed {
    /// What was typed. None where a recording does not show it.
    pub text: Option<String>,
    /// Where it is, or would be.
    pub place: Place,
    /// Whether the move before it could still be read on the screen. Known only for live programs.
    pub previous_on_screen: Option<bool>,
}

impl Typed {
    /// The text as the rules see it, empty if unknown.
    pub fn normal(&self) -> Cow<'_, str> {
        crate::normal_form(self.text.as_deref().unwrap_or_default())
    }
}

/// A move and everything printed until the next.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    /// The move.
    pub typed: Typed,
    /// The answer, ending with the next prompt.
    pub reply: Vec<Line>,
}

/// What came after the last printed line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    /// The recording stops there.
    #[default]
    Unknown,
    /// The program waited for another line.
    Waiting,
    /// The program ended, or offered another game.
    Exited,
    /// The program crashed or was stopped.
    Died,
}

/// One game's dialogue.
#[derive(Clone, Debug, Default)]
pub struct Dialogue {
    /// What was printed before the first move.
    pub opening: Vec<Line>,
    /// The moves and their answers.
    pub turns: Vec<Turn>,
    /// How it stopped.
    pub ending: Ending,
}

/// A point at which a transcript is cut.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cut {
    /// From byte `start` to its end, the line at this position was typed.
    Typed {
        /// The position in the given lines.
        at: usize,
        /// Where the prompt ends.
        start: usize,
    },
    /// Something was typed, unseen, at the end of the line at this position.
    Hidden(usize),
    /// Another game begins with the line at this position.
    NewGame(usize),
}

impl Dialogue {
    /// Cuts a transcript into games. Those in which nothing is typed or asked are left out.
    pub fn assemble(lines: Vec<Line>, cuts: &[Cut]) -> Vec<Dialogue> {
        let mut games = Vec::new();
        let mut game = Dialogue::default();
        game.turns.reserve(cuts.len());
        let mut cuts = cuts.iter().peekable();
        for (position, mut line) in lines.into_iter().enumerate() {
            while cuts.next_if(|cut| **cut == Cut::NewGame(position)).is_some() {
                if !game.turns.is_empty() {
                    games.push(core::mem::take(&mut game));
                }
            }
            let end = line.text.len();
            let (start, seen) = match cuts.peek() {
                Some(Cut::Typed { at, start }) if *at == position => (*start, true),
                Some(Cut::Hidden(at)) if *at == position => (end, false),
                _ => {
                    game.latest_mut().push(line);
                    continue;
                }
            };
            cuts.next();
            let place = Place { line: line.index, start: start as u32, end: end as u32 };
            let typed = if start == 0 {
                line.text
            } else {
                let typed = line.cut_prompt(start);
                game.latest_mut().push(line);
                typed
            };
            let typed = Typed { text: seen.then_some(typed), place, previous_on_screen: None };
            game.turns.push(Turn { typed, reply: Vec::new() });
        }
        if !game.turns.is_empty() || games.is_empty() {
            games.push(game);
        }
        games
    }

    /// What was printed after `moves` moves: the opening for 0.
    pub fn printed_after(&self, moves: usize) -> &[Line] {
        match moves.checked_sub(1) {
            None => &self.opening,
            Some(turn) => self.turns.get(turn).map_or(&[], |turn| &turn.reply),
        }
    }

    /// What was printed since the last move.
    pub fn latest(&self) -> &[Line] {
        self.printed_after(self.turns.len())
    }

    /// What was printed since the last move, to add to it.
    pub fn latest_mut(&mut self) -> &mut Vec<Line> {
        self.turns.last_mut().map_or(&mut self.opening, |turn| &mut turn.reply)
    }

    /// How many moves had been typed at `place`, counting one that is typed there.
    pub fn moves_before(&self, place: Place) -> usize {
        self.turns.partition_point(|turn| {
            (turn.typed.place.line, turn.typed.place.start) <= (place.line, place.start)
        })
    }

    /// How the dialogue stands after the turn at `index`: waiting, unless that turn is the last.
    pub(crate) fn ending_after(&self, index: usize) -> Ending {
        if index + 1 < self.turns.len() { Ending::Waiting } else { self.ending }
    }

    /// The moves from the turn at `first` on, as typed.
    pub fn moves_from(&self, first: usize) -> impl Iterator<Item = &str> {
        self.turns.iter().skip(first).map(|turn| turn.typed.text.as_deref().unwrap_or_default())
    }

    /// Whether the program is known to have ended or died.
    pub(crate) fn has_stopped(&self) -> bool {
        matches!(self.ending, Ending::Exited | Ending::Died)
    }

    /// The last thing typed, or failing that printed.
    pub fn end(&self) -> Place {
        self.turns.last().map_or_else(|| self.start(), |turn| turn.typed.place)
    }

    /// Where to point when the opening lacks something.
    pub(crate) fn start(&self) -> Place {
        let first_move = self.turns.first().map(|turn| turn.typed.place);
        first_move.or(self.opening.last().map(Line::whole)).unwrap_or_default()
    }
}
