//! Building a dialogue when it is known exactly what was typed, and when.

use arbitro_base::normal_form;

use super::Page;
use super::terminal::Terminal;
use crate::dialogue::{Dialogue, Ending, Line, Spot, Step};
use crate::run::shows_traceback;

/// Of more lines than this in answer to one typed line, only the first are read.
const MOST_LINES: usize = 2000;

/// One thing that passed between a program and its player.
#[derive(Clone, Debug)]
pub enum Exchange {
    /// Everything up to the next wait, echo included.
    Printed(String),
    Move {
        typed: String,
        /// The move as the rules take it.
        means: String,
    },
    /// A further line of a move that is typed in several.
    Rest(String),
    /// The answer to an extra question.
    Aside(String),
}

impl Exchange {
    pub fn text(&self) -> &str {
        let (Exchange::Printed(text)
        | Exchange::Move { typed: text, .. }
        | Exchange::Rest(text)
        | Exchange::Aside(text)) = self;
        text
    }
}

#[derive(Default)]
pub struct Transcriber {
    terminal: Terminal,
    page: Page,
    dialogue: Dialogue,
    /// The typed line whose echo comes next.
    echo: Option<String>,
    /// How many lines of the latest reply came before the last typed line.
    answered: usize,
}

impl Transcriber {
    pub fn dialogue(&self) -> &Dialogue {
        &self.dialogue
    }

    /// The lines printed since anything was last typed.
    pub fn unanswered(&self) -> &[Line] {
        &self.dialogue.latest().lines[self.answered..]
    }

    /// Adds an exchange that stands on `file_line` of its recording.
    pub fn add(&mut self, exchange: &Exchange, file_line: u32) {
        match exchange {
            Exchange::Printed(text) => {
                let rows: Vec<String> = self.terminal.feed(text).take(MOST_LINES).collect();
                rows.into_iter()
                    .for_each(|row| self.add_row(row, false, file_line));
                if let Some(prompt) = self.terminal.take_unfinished_row() {
                    self.add_row(prompt, true, file_line);
                }
            }
            Exchange::Move { typed, means } => {
                // Only a secret can matter on the screen, and secrets come first.
                let previous = self
                    .dialogue
                    .latest()
                    .typed
                    .as_deref()
                    .filter(|_| self.dialogue.moves() <= 2);
                let previous_on_screen =
                    previous.map(|previous| self.terminal.shows(&normal_form(previous)));
                let spot = self.write_typed(typed, file_line);
                self.dialogue.steps.push(Step {
                    typed: Some(means.clone()),
                    spot,
                    previous_on_screen,
                    ..Step::default()
                });
                self.answered = 0;
            }
            Exchange::Aside(line) | Exchange::Rest(line) => {
                let index = self.write_typed(line, file_line).line;
                let step = self.dialogue.latest_mut();
                step.lines.pop_if(|prompt| prompt.index == index);
                if matches!(exchange, Exchange::Aside(_)) {
                    step.lines.push(Line {
                        text: self.page.line(index as usize).into(),
                        index,
                        is_prompt: true,
                    });
                    step.asides.push(line.clone());
                }
                self.answered = step.lines.len();
            }
        }
    }

    fn add_row(&mut self, mut row: String, is_prompt: bool, file_line: u32) {
        if let Some(echo) = self.echo.take() {
            let is_masked =
                row.chars().count() == echo.chars().count() && row.chars().all(|c| c == '*');
            row = row
                .strip_prefix(&echo)
                .unwrap_or(if is_masked { "" } else { &row })
                .into();
            if row.trim().is_empty() {
                return;
            }
        }
        let index = self.page.len();
        self.page.push(&row, file_line);
        self.dialogue.latest_mut().lines.push(Line {
            text: self.page.line(index).into(),
            index: index as u32,
            is_prompt,
        });
    }

    fn write_typed(&mut self, line: &str, file_line: u32) -> Spot {
        let start = self
            .unanswered()
            .last()
            .filter(|last| last.is_prompt)
            .map(|prompt| prompt.text.len() as u32);
        match start {
            Some(_) => self.page.continue_line(line),
            None => self.page.push(line, file_line),
        }
        self.echo = Some(line.into());
        let start = start.unwrap_or(0);
        Spot {
            line: self.page.len() as u32 - 1,
            start,
            end: start + line.len() as u32,
        }
    }

    pub fn finish(mut self, ending: Ending) -> (Dialogue, Page) {
        self.dialogue.ending = ending;
        let has_last_words = ending == Ending::Exited && !self.unanswered().is_empty();
        if let Some(last) = self
            .dialogue
            .latest_mut()
            .lines
            .last_mut()
            .filter(|_| has_last_words)
        {
            // Last words without a line break are no prompt, unless they ask something.
            last.is_prompt &= last.text.trim_end().ends_with([':', '?', '>', ')', ']']);
        }
        if ending == Ending::Died {
            cut_traceback(&mut self.dialogue);
        }
        (self.dialogue, self.page)
    }
}

/// Takes a traceback off the end of a dialogue, which then has died. Its lines quote the program's
/// source, and would otherwise be read as the program's words.
pub(super) fn cut_traceback(dialogue: &mut Dialogue) {
    let is_node_heading = |text: &str| {
        text.rsplit_once("js:")
            .is_some_and(|(_, line)| line.parse::<u32>().is_ok())
    };
    let lines = &dialogue.latest().lines;
    let Some(start) = lines
        .iter()
        .position(|line| shows_traceback(&line.text) || is_node_heading(&line.text))
    else {
        return;
    };
    let was_interrupted = lines[start..]
        .iter()
        .any(|line| line.text.contains("KeyboardInterrupt") || line.text.contains("EOFError"));
    let prompt_stays = was_interrupted && dialogue.ending == Ending::Unknown;
    dialogue.latest_mut().lines.truncate(start);
    if !prompt_stays {
        dialogue.ending = Ending::Died;
    }
}
