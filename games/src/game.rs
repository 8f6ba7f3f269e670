//! What the engine asks of a game.

use crate::prelude::*;
use crate::reading::vocabulary::{Cues, Lexicon};
use crate::{
    Cut, Dialogue, Facts, FaultSpec, Field, Hypothesis, InputError, Inputs, Line, OptionSpec, Options, Plan,
    Player, Rng, Script, Setup, Table,
};

/// A game: everything about it that the engine does not know.
pub trait Game: Sync {
    /// Its names, scenario keys, options, criteria, faults and vocabulary.
    fn info(&self) -> &'static Info;

    /// Checks a scenario's inputs and says how the game is set up and what is typed before the moves.
    fn script<'a>(&self, inputs: &'a Inputs<'_>, options: &Options) -> Result<Script<'a>, InputError>;

    /// A game about to begin, played by the rules of `hypothesis`. It draws or asks for whatever
    /// `setup` lacks, and with an empty one fails only if the options admit no game.
    fn table(&self, setup: &Setup, hypothesis: &Hypothesis) -> Result<Box<dyn Table>, Text>;

    /// Finds what was typed in a transcript, and where each further game begins, in line order.
    /// Empty if the lines are not of this game.
    fn cuts(&self, lines: &[Line], options: &Options) -> Vec<Cut>;

    /// Reads what a dialogue claims, whatever its wording.
    fn read<'a>(&self, dialogue: &'a Dialogue, options: &Options) -> Box<dyn Facts + 'a>;

    /// A valid game that finishes, aimed at the edges of the rules.
    fn generate(&self, rng: &mut Rng, options: &Options) -> Inputs<'static>;

    /// The built-in games that every program must play. They expose every fault.
    fn suite(&self, options: &Options) -> Vec<Plan>;

    /// A scenario cut down to what the assignment's text states, or why it cannot be asked of a student.
    fn fair(&self, inputs: &Inputs<'_>, options: &Options) -> Result<Inputs<'static>, Text>;

    /// Someone to play `plan` against a program. `manner`, below [`Info::manners`], picks one of
    /// the ways in which programs take the opening lines.
    fn player(&self, plan: &Plan, options: &Options, manner: u8) -> Box<dyn Player>;

    /// Looks for a fault in the secrets that a program drew, given in the order of its games.
    fn suspect_secrets(&self, _secrets: &[String], _options: &Options) -> Suspicion {
        Suspicion::Clear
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
    /// Text that suggests a recording is of this game, in ASCII lower case, each with its weight.
    pub telltales: &'static [(&'static str, u8)],
    /// How the correct program's first line begins, which parts games of different kinds in one file.
    /// A line of 20 bytes or fewer parts nothing.
    pub first_words: &'static str,
    /// Whether players' names are moves, and so never answered as an extra question.
    pub names_are_moves: bool,
    /// Whether the number of players is a move, and each of them is asked the same opening question.
    pub counts_players: bool,
    /// Whether the program draws a secret of its own, so that no fixed output can be expected.
    pub draws_secret: bool,
    /// How many ways of typing the opening lines [`Game::player`] knows.
    pub manners: u8,
    /// The rules in Spanish, as Markdown for a handout.
    pub handout: fn(&Options) -> String,
    /// Its own words, besides those that every game knows. A stem needs three letters before its `*`.
    pub(crate) lexicon: Lexicon,
    /// The kinds of label that a teacher can add words to, and the cues that those words get.
    pub(crate) labels: &'static [(&'static str, Cues)],
}

impl Info {
    /// The id, then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        core::iter::once(self.id).chain(self.aliases.iter().copied())
    }

    /// The kinds of label that a teacher can add words to.
    pub fn label_kinds(&self) -> impl Iterator<Item = &'static str> {
        self.labels.iter().map(|(kind, _)| *kind)
    }
}

/// A rule of the assignment that carries part of the mark.
#[derive(Debug, PartialEq, Eq)]
pub struct Criterion {
    /// The same in every language.
    pub id: &'static str,
    /// A short name.
    pub title: Phrase,
    /// Its default weight. A game's weights add up to 100.
    pub weight: u32,
}

/// The criterion for printing the assignment's lines exactly. It alone can be earned in part.
pub static WORDING: Criterion = Criterion { id: "wording", title: Phrase("Mensajes", "Wording"), weight: 10 };

/// What a series of drawn secrets shows.
#[derive(Debug, PartialEq)]
pub enum Suspicion {
    /// Nothing is wrong with them.
    Clear,
    /// Too few to tell.
    NeedsMore,
    /// They show this fault, for this reason.
    Fault(&'static FaultSpec, Text),
}
