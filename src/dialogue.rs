//! A dialogue: what a program printed and what was typed, whether recorded or live.

/// A stretch of one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    /// The line's position among all the lines of its source, from 0.
    pub line: u32,
    pub start: u32,
    pub end: u32,
}

/// A printed line, as a terminal shows it.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub text: String,
    /// Its position among all the lines of its source, from 0.
    pub index: u32,
    /// Whether the program waited for input at its end.
    pub is_prompt: bool,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn spot(&self, start: usize, end: usize) -> Spot {
        Spot {
            line: self.index,
            start: start as u32,
            end: end as u32,
        }
    }

    pub fn whole(&self) -> Spot {
        self.spot(
            self.text.len() - self.text.trim_start().len(),
            self.text.trim_end().len().max(1),
        )
    }
}

/// A move and everything printed until the next. The first step of a dialogue has no move.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// The move as the rules take it. None where a recording does not show it.
    pub typed: Option<String>,
    /// Where the move is, or would be.
    pub spot: Spot,
    /// Whether the move before could still be read when this one was typed. Known only for live programs.
    pub previous_on_screen: Option<bool>,
    pub lines: Vec<Line>,
    /// The answers to extra questions among these lines.
    pub asides: Vec<String>,
}

impl Step {
    pub fn is_blank(&self) -> bool {
        self.lines.iter().all(Line::is_blank)
    }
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
#[derive(Clone, Debug)]
pub struct Dialogue {
    /// Never empty.
    pub steps: Vec<Step>,
    pub ending: Ending,
}

impl Default for Dialogue {
    fn default() -> Dialogue {
        Dialogue {
            steps: vec![Step::default()],
            ending: Ending::Unknown,
        }
    }
}

impl Dialogue {
    /// How many moves were typed, which is also the position of the last step.
    pub fn moves(&self) -> usize {
        self.steps.len() - 1
    }

    pub fn latest(&self) -> &Step {
        &self.steps[self.moves()]
    }

    pub fn latest_mut(&mut self) -> &mut Step {
        let last = self.moves();
        &mut self.steps[last]
    }

    pub fn typed(&self) -> Vec<Option<&str>> {
        self.steps[1..]
            .iter()
            .map(|step| step.typed.as_deref().map(str::trim))
            .collect()
    }

    /// The last thing that a step shows, or else its move.
    pub fn end_of(&self, step: usize) -> Spot {
        let step = &self.steps[step];
        step.lines
            .iter()
            .rfind(|line| !line.is_blank())
            .map_or(step.spot, Line::whole)
    }
}
