//! What a program should have printed at each step of a dialogue.

use arbitro_base::{FactSpec, Outcome, normal_form};
use arbitro_games::{Game, Hypothesis, Output, Start};

use super::Judge;
use crate::dialogue::{Dialogue, Ending, Line, Spot, Step};

/// A line that carries wording marks: the name of its event, and its position there.
pub type Graded = (&'static str, usize);

/// The output of the rules for a dialogue's moves.
pub struct Expected {
    /// It has a step for each of the dialogue's, until the game ends.
    pub dialogue: Dialogue,
    /// For each line, by its index.
    pub graded: Vec<Option<Graded>>,
}

impl Expected {
    pub fn new(
        game: &dyn Game,
        start: &Start,
        moves: &[&str],
        hypothesis: &Hypothesis,
    ) -> Option<Expected> {
        let mut table = game.table(&start.setup, hypothesis).ok()?;
        let mut expected = Expected {
            dialogue: Dialogue::default(),
            graded: Vec::new(),
        };
        expected.print(|output| table.open(output));
        // A program may take the lead in more or fewer lines. All of it then stands in its last step.
        let is_aligned = start.lead.len() == start.lead_lines;
        if !is_aligned {
            expected
                .dialogue
                .steps
                .splice(0..0, vec![Step::default(); start.lead_lines]);
        }
        for (line, position) in start
            .lead
            .iter()
            .map(|line| &**line)
            .chain(moves.iter().copied())
            .zip(0..)
        {
            if table.outcome() != Outcome::Unfinished {
                break;
            }
            if is_aligned || position >= start.lead.len() {
                expected.dialogue.steps.push(Step {
                    typed: Some(line.into()),
                    ..Step::default()
                });
            }
            expected.print(|output| table.enter(&normal_form(line), output));
        }
        let is_over = table.outcome() != Outcome::Unfinished;
        expected.dialogue.ending = if is_over {
            Ending::Exited
        } else {
            Ending::Waiting
        };
        Some(expected)
    }

    fn print(&mut self, play: impl FnOnce(&mut Output)) {
        let mut output = Output {
            passages: Some(Vec::new()),
            ..Output::default()
        };
        play(&mut output);
        for passage in output.passages.into_iter().flatten() {
            let mut position = 0;
            for line in output.text[passage.range].split_inclusive('\n') {
                let (text, index) = (line.trim_end_matches('\n'), self.graded.len() as u32);
                position += usize::from(!text.is_empty());
                self.graded.push(
                    passage
                        .graded_as
                        .filter(|_| !text.is_empty())
                        .map(|name| (name, position)),
                );
                self.dialogue.latest_mut().lines.push(Line {
                    text: text.into(),
                    index,
                    is_prompt: text == line,
                });
            }
        }
    }
}

impl Judge {
    /// Where the rules print a fact that falls due at step `due`: the step, its lines and the value.
    pub fn locate(
        &self,
        expected: Expected,
        start: &Start,
        hypothesis: &Hypothesis,
        fact: &FactSpec,
        due: usize,
    ) -> Option<(usize, Vec<Line>, Spot)> {
        let record = self.record(expected.dialogue);
        let fit = self.bind_with(&[&record], vec![start.clone()], hypothesis, self.house());
        let hit = fit
            .binding
            .hits
            .iter()
            .find(|hit| hit.fact == fact && hit.due == due)?;
        Some((
            hit.step,
            record.dialogue.steps[hit.step].lines.clone(),
            hit.spot,
        ))
    }
}
