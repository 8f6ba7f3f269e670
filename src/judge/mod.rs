//! The judge: from a program's dialogues to the evidence on each criterion.
//!
//! ```text
//! dialogues ──read──▶ records ──fit──▶ the rules that suit them best ──weigh──▶ charges and doubts
//! ```
//!
//! `check` and `grade` both use it. It plays no game, and cannot tell a recording from a live program.

mod bearing;
mod diagnosis;
mod evidence;
mod expected;
mod explain;
mod fit;
mod hidden;
mod house;
pub mod secrets;
mod wording;

use std::sync::{Arc, OnceLock};

use arbitro_games::{Game, Options, Start};

pub use evidence::{Charge, Claim, Doubt, Evidence, Findings, Reason, Standing};
pub use expected::Expected;
pub use fit::{Fit, Secret};
pub use wording::{Difference, Likeness, WordingCheck};

use self::house::Model;
use crate::bind::House;
use crate::dialogue::Dialogue;
use crate::read::{Labels, Reader, Reply};

/// One game, with what the teacher has settled about it.
#[derive(Clone)]
pub struct Judge {
    pub game: &'static dyn Game,
    /// The options that the teacher has pinned.
    pub options: Options,
    pub labels: Labels,
    pub reader: Reader,
    model: Arc<OnceLock<Model>>,
}

/// A dialogue that has been read.
#[derive(Clone, Debug)]
pub struct Record {
    pub dialogue: Dialogue,
    pub replies: Vec<Reply>,
    /// The ways in which it may have begun, the likeliest first. Never empty.
    pub starts: Vec<Start>,
}

impl Record {
    /// The lines typed after the lead.
    pub fn moves(&self, start: &Start) -> Vec<&str> {
        let steps = self.dialogue.steps.iter().skip(start.lead_lines + 1);
        steps.map_while(|step| step.typed.as_deref()).collect()
    }
}

impl Judge {
    pub fn new(game: &'static dyn Game, options: Options, labels: Labels) -> Judge {
        Judge {
            game,
            reader: Reader::new(game.info().labels, &labels),
            options,
            labels,
            model: Arc::default(),
        }
    }

    fn model(&self) -> &Model {
        self.model.get_or_init(|| Model::learn(self))
    }

    pub fn house(&self) -> &House {
        &self.model().house
    }

    pub fn record(&self, dialogue: Dialogue) -> Record {
        let starts = self.starts(&dialogue);
        Record {
            replies: self.reader.dialogue(&dialogue, &starts[0].terms),
            dialogue,
            starts,
        }
    }

    /// The ways in which a dialogue may have begun. Never empty.
    pub fn starts(&self, dialogue: &Dialogue) -> Vec<Start> {
        let mut starts = self.game.starts(&dialogue.typed(), &self.options);
        if starts.is_empty() {
            starts.push(Start {
                lead_lines: dialogue.moves(),
                ..Start::default()
            });
        }
        // Players who gave their names to an extra question are called by them from then on.
        let answers = dialogue
            .steps
            .iter()
            .flat_map(|step| &step.asides)
            .flat_map(|line| line.split_whitespace());
        let is_name = |word: &&str| {
            word.starts_with(char::is_uppercase)
                && word
                    .chars()
                    .skip(1)
                    .filter(|next| next.is_lowercase())
                    .count()
                    >= 2
        };
        let names: Vec<Vec<String>> = answers
            .filter(is_name)
            .map(|name| vec![name.into()])
            .collect();
        for start in starts
            .iter_mut()
            .filter(|start| start.terms.names.is_empty())
        {
            start.terms.names.clone_from(&names);
        }
        starts
    }
}
