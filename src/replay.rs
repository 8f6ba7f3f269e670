//! Playing typed lines through the rules, to get what the correct program prints.

use std::borrow::Cow;

use arbitro_base::{Outcome, normal_form, text};
use arbitro_games::{Game, Hypothesis, InputError, Inputs, Output, Table};

use crate::scenario::Scenario;

/// Which side of a game's dialogue to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum View {
    /// Prompts, typed input and output, as a terminal shows them.
    #[default]
    Screen,
    /// Only what the program prints.
    Stdout,
    /// Only what is typed.
    Stdin,
}

/// A game that has been played as far as its lines go.
pub struct Played {
    pub table: Box<dyn Table>,
    /// How many of the moves were typed before the game ended.
    pub typed: usize,
}

/// Types the `lead` and then the `moves` at `table` until the game ends, and appends the chosen view to `output`.
pub fn play(
    mut table: Box<dyn Table>,
    lead: &[Cow<'_, str>],
    moves: &[Cow<'_, str>],
    view: View,
    output: &mut Output,
) -> Played {
    let mut shown = output.text.len();
    table.open(output);
    let mut type_lines = |lines: &[Cow<'_, str>]| {
        if view == View::Stdout {
            return table.enter_all(lines, output);
        }
        let type_line = |line: &&Cow<'_, str>| {
            if table.outcome() != Outcome::Unfinished {
                return false;
            }
            if view == View::Stdin {
                output.text.truncate(shown);
            }
            output.text.extend([line, "\n"]);
            shown = output.text.len();
            table.enter(&normal_form(line), output);
            true
        };
        lines.iter().take_while(type_line).count()
    };
    type_lines(lead);
    let typed = type_lines(moves);
    if view == View::Stdin {
        output.text.truncate(shown);
    }
    Played { table, typed }
}

/// Plays inputs under any hypothesis, passing over moves after the end.
pub fn play_inputs(
    game: &dyn Game,
    inputs: &Inputs<'_>,
    hypothesis: &Hypothesis,
    view: View,
    output: &mut Output,
) -> Result<Played, InputError> {
    let script = game.script(inputs, &hypothesis.options)?;
    let table = game
        .table(&script.setup, hypothesis)
        .map_err(|problem| InputError::at("rules", None, problem))?;
    Ok(play(
        table,
        &script.lead,
        inputs.list(game.info().moves),
        view,
        output,
    ))
}

/// Plays a scenario by the right rules, and fails if it is not a game that could be typed.
pub fn replay(
    scenario: &Scenario<'_>,
    view: View,
    output: &mut Output,
) -> Result<Played, InputError> {
    let (key, moves) = (scenario.game.info().moves, scenario.moves());
    let played = play_inputs(
        scenario.game,
        &scenario.inputs,
        &Hypothesis::right(scenario.options.clone()),
        view,
        output,
    )?;
    if played.typed < moves.len() && played.table.outcome() != Outcome::Aborted {
        let last = played.typed;
        let problem = text!(
            "la partida ya terminó con la jugada {last}; quita esta y las siguientes",
            "the game is already over after move {last}; take out this one and those after it"
        );
        return Err(InputError::at(key, Some(last), problem));
    }
    Ok(played)
}

/// Everything that a game shows under a hypothesis, for telling two of them apart.
pub fn behaviour(
    game: &dyn Game,
    inputs: &Inputs<'_>,
    hypothesis: &Hypothesis,
) -> Option<(String, Outcome)> {
    let mut output = Output::default();
    let played = play_inputs(game, inputs, hypothesis, View::Screen, &mut output).ok()?;
    Some((output.text, played.table.outcome()))
}

/// The warning for a scenario that ends in bad input without saying that it means to.
pub fn unexpected_abort() -> arbitro_base::Text {
    text!(
        "una jugada errónea termina esta partida; si es a propósito, añade `expect: {{outcome: aborted}}`",
        "a bad move ends this game; if that is meant, add `expect: {{outcome: aborted}}`"
    )
}

/// `inputs` without the moves that come after the end of the game.
pub fn within_game(
    game: &dyn Game,
    inputs: &Inputs<'_>,
    hypothesis: &Hypothesis,
) -> Option<(Inputs<'static>, Outcome)> {
    let played = play_inputs(
        game,
        inputs,
        hypothesis,
        View::Stdin,
        &mut Output::default(),
    )
    .ok()?;
    let moves = game.info().moves;
    Some((
        inputs
            .to_static()
            .with(moves, &inputs.list(moves)[..played.typed]),
        played.table.outcome(),
    ))
}
