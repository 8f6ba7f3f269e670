//! What the engine asks of a game.

use crate::prelude::*;
use crate::{
    Codebook, FaultSpec, Field, Hypothesis, InputError, Inputs, OptionSpec, Options, Script, Setup,
    Table,
};

/// A game: everything about it that the engine does not know.
pub trait Game: Sync {
    /// Its names, scenario keys, options, criteria and faults.
    fn info(&self) -> &'static Info;

    /// Checks a scenario's inputs and says how the game is set up and what is typed before the moves.
    fn script<'a>(
        &self,
        inputs: &'a Inputs<'_>,
        options: &Options,
    ) -> Result<Script<'a>, InputError>;

    /// A game about to begin, played by the rules of `hypothesis`. It draws or asks for whatever
    /// `setup` lacks, and with an empty one fails only if the options admit no game.
    fn table(&self, setup: &Setup, hypothesis: &Hypothesis) -> Result<Box<dyn Table>, Text>;

    /// Whether a text has the form of a move, legal or not.
    fn looks_like_move(&self, text: &str, options: &Options) -> bool;

    /// The ways in which a game with these typed lines may have begun, the likeliest first. A line
    /// is none where a recording hides it.
    fn starts(&self, typed: &[Option<&str>], options: &Options) -> Vec<Start>;

    /// The truth once the lead is typed, and then after each of `moves` until the game ends.
    fn truth(
        &self,
        start: &Start,
        moves: &[&str],
        hypothesis: &Hypothesis,
        explains: bool,
    ) -> Vec<Truth>;

    /// The scenario of a game that was played.
    fn scenario(&self, start: &Start, moves: &[&str], options: &Options) -> Inputs<'static>;

    /// A valid game that finishes, aimed at the edges of the rules.
    fn generate(&self, rng: &mut Rng, options: &Options) -> Inputs<'static>;

    /// The built-in games that every program must play. They expose every fault.
    fn suite(&self, options: &Options) -> Vec<Plan>;

    /// Further games for a program that has a mistake. They reach the later rules by other ways,
    /// so that one of them may avoid it.
    fn detours(&self, _options: &Options) -> Vec<Plan> {
        Vec::new()
    }

    /// A scenario cut down to what the assignment's text states, or why it cannot be asked of a student.
    fn fair(&self, inputs: &Inputs<'_>, options: &Options) -> Result<Inputs<'static>, Text>;

    /// The lines to type for `plan`. `manner`, below [`Info::manners`], picks one of the ways in
    /// which programs take the lead. None if the plan cannot be played in that manner.
    fn lines(&self, plan: &Plan, options: &Options, manner: u8) -> Option<Vec<String>>;

    /// How guesses are scored under `hypothesis`, in a game of guessing a code.
    fn codebook(&self, _hypothesis: &Hypothesis) -> Option<Box<dyn Codebook>> {
        None
    }

    /// Other sizes of the game that a program may have been written for, given the numbers that it
    /// printed at the start.
    fn variants(&self, _options: &Options, _numbers: &[i64]) -> Vec<Variant> {
        Vec::new()
    }

    /// Looks for a fault in the secrets that a program drew, given in the order of its games.
    fn judge_draws(&self, _secrets: &[String], _options: &Options) -> Draws {
        Draws::Fair
    }

    /// Whether a printed line earns the wording marks of an expected one that it does not equal.
    fn words_as_well(&self, _expected: &str, _printed: &str) -> bool {
        false
    }
}

/// The fixed facts about a game.
pub struct Info {
    /// The id used in scenarios, commands and results.
    pub id: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// The name shown to people.
    pub title: &'static str,
    /// The keys of its scenarios.
    pub fields: &'static [Field],
    /// The key of the list of moves.
    pub moves: &'static str,
    /// How many moves make a round. Shrinking removes whole rounds.
    pub round: usize,
    /// A move that changes nothing, which shrinking puts in place of others.
    pub idle_move: Option<&'static str>,
    /// Its `rules:` options.
    pub options: &'static [&'static OptionSpec],
    /// What a mark is made of.
    pub criteria: &'static [&'static Criterion],
    /// The mistakes that can be named.
    pub faults: &'static [&'static FaultSpec],
    /// How the correct program's first line begins, which parts games of different kinds in one file.
    pub first_words: &'static str,
    /// Whether players' names are moves, and so never answered as an extra question.
    pub names_are_moves: bool,
    /// If the program draws a secret of its own, the criterion for how it does. No fixed output can
    /// then be expected.
    pub drawing: Option<&'static Criterion>,
    /// How many ways of typing the lead [`Game::lines`] knows.
    pub manners: u8,
    /// The rules in Spanish, as Markdown for a handout.
    pub handout: fn(&Options) -> String,
    /// The kinds of label that a teacher can add words to.
    pub labels: &'static [&'static str],
}

impl Info {
    /// The id, then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        core::iter::once(self.id).chain(self.aliases.iter().copied())
    }

    /// Whether the program draws a secret of its own.
    pub fn draws_secret(&self) -> bool {
        self.drawing.is_some()
    }
}

/// A game to play against a program.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// What it tests, fit for a file name.
    pub name: String,
    /// The scenario.
    pub inputs: Inputs<'static>,
    /// A departure from the scenario that only a live game can have. The game gives it its meaning;
    /// 0 is none.
    pub twist: u8,
    /// Whether to pin a drawn secret down and try near misses before winning. A win on a guess that
    /// is still possible fits some secret, so only this catches a program that wins early.
    pub teases: bool,
    /// Whether it is the game with which to seek the way into a program, in place of the first.
    pub leads_in: bool,
    /// The source of the player's own choices.
    pub seed: u64,
}

impl Plan {
    /// A scenario to be played as it is.
    pub fn new(name: &str, inputs: Inputs<'static>) -> Plan {
        Plan {
            name: name.into(),
            inputs,
            ..Plan::default()
        }
    }
}

/// How a game that was played began.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Start {
    /// What was never typed.
    pub setup: Setup,
    /// The lines that the correct program takes before the moves.
    pub lead: Vec<String>,
    /// How many lines were typed for those. Each later one is a move.
    pub lead_lines: usize,
    /// The words that the program was given.
    pub terms: Terms,
    /// The secrets that were not seen, and that the engine has to work out.
    pub hidden: Vec<Hidden>,
}

/// A secret that a dialogue does not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hidden {
    /// Which, as [`Truth::scored_against`] counts them.
    pub secret: usize,
    /// Its position in the lead, or none if the program drew it.
    pub lead: Option<usize>,
}

impl Start {
    /// Takes a hidden secret to be `value`.
    pub fn suppose(&mut self, hidden: Hidden, value: String) {
        match hidden.lead {
            Some(position) => self.lead[position] = value,
            None => self.setup.secrets = vec![value],
        }
    }

    /// What a hidden secret is taken to be.
    pub fn supposed(&self, hidden: Hidden) -> Option<&str> {
        hidden
            .lead
            .map_or(self.setup.secrets.first(), |position| {
                self.lead.get(position)
            })
            .map(|text| &**text)
    }
}

/// The game at another size than the assignment's.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The rules that the program follows.
    pub options: Options,
    /// What following them is.
    pub fault: &'static FaultSpec,
    /// The two sizes, in a sentence.
    pub why: Text,
}

/// What a series of drawn secrets shows.
#[derive(Debug, PartialEq)]
pub enum Draws {
    /// Nothing is wrong with them.
    Fair,
    /// Too few to tell.
    TooFew,
    /// They show a fault.
    Faulty {
        /// Which.
        fault: &'static FaultSpec,
        /// How they show it.
        why: Text,
    },
}
