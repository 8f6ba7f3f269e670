//! What a program should have printed at each point of a dialogue.

use std::ops::Range;

use arbitro_games::{Dialogue, Game, Hypothesis, Outcome, Output, Passage, Reconstruction, normal_form};

/// The output of the rules for a dialogue's moves.
pub struct Expected {
    pub text: String,
    passages: Vec<Passage>,
    pub parts: Vec<Part>,
}

/// What the rules print for some turns of the dialogue.
pub struct Part {
    /// The outputs of the dialogue that it stands for, counted as moves typed: 0 is the opening.
    pub after_moves: Range<usize>,
    /// Its bytes in the text.
    pub range: Range<usize>,
    passages: Range<usize>,
}

impl Expected {
    pub fn new(
        game: &dyn Game,
        dialogue: &Dialogue,
        played: &Reconstruction,
        hypothesis: &Hypothesis,
    ) -> Option<Expected> {
        let mut table = game.table(&played.setup, hypothesis).ok()?;
        let mut output = Output {
            text: String::with_capacity(1024),
            passages: Some(Vec::with_capacity(128)),
            events: None,
        };
        let mut parts: Vec<Part> = Vec::with_capacity(dialogue.turns.len() + 1);
        let mut close = |after_moves: Range<usize>, output: &Output| {
            let (start, first) = parts.last().map_or((0, 0), |part| (part.range.end, part.passages.end));
            parts.push(Part {
                after_moves,
                range: start..output.text.len(),
                passages: first..output.passages.as_ref().map_or(0, Vec::len),
            });
        };
        // A program may take the opening lines in more or fewer turns; then they are one part.
        let is_aligned = played.lead.len() == played.lead_turns;
        table.open(&mut output);
        for (index, line) in played.lead.iter().enumerate() {
            match is_aligned {
                true => close(index..index + 1, &output),
                false => output.text.push('\n'),
            }
            table.enter(&normal_form(line), &mut output);
        }
        close(if is_aligned { played.lead_turns } else { 0 }..played.lead_turns + 1, &output);
        for (line, moves) in dialogue.moves_from(played.lead_turns).zip(played.lead_turns + 1..) {
            if table.outcome() != Outcome::Unfinished {
                break;
            }
            table.enter(&normal_form(line), &mut output);
            close(moves..moves + 1, &output);
        }
        Some(Expected { text: output.text, passages: output.passages.unwrap_or_default(), parts })
    }

    /// Each line of a part, with the name under which it carries marks and its position under that name.
    pub fn lines(&self, part: &Part) -> impl Iterator<Item = (&str, Option<(&'static str, usize)>)> {
        self.passages[part.passages.clone()].iter().flat_map(|passage| {
            let lines = self.text[passage.range.clone()].lines();
            lines.scan(0, |position, line| {
                *position += usize::from(!line.is_empty());
                Some((line, passage.graded_as.filter(|_| !line.is_empty()).map(|name| (name, *position))))
            })
        })
    }
}
