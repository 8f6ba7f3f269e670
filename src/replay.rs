//! Playing typed lines through the rules, to get what the correct program prints.

use arbitro_games::{Game, Hypothesis, InputError, Inputs, Outcome, Output, Table, normal_form, text};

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
    /// How many of the lines were typed before the game ended.
    pub typed: usize,
}

/// Types `lines` at `table` until the game ends, and appends the chosen view to `output`.
pub fn play<'a>(
    mut table: Box<dyn Table>,
    lines: impl Iterator<Item = &'a str>,
    view: View,
    output: &mut Output,
) -> Played {
    let mut shown = output.text.len();
    let mut typed = 0;
    table.open(output);
    for line in lines {
        if table.outcome() != Outcome::Unfinished {
            break;
        }
        if view == View::Stdin {
            output.text.truncate(shown);
        }
        if view != View::Stdout {
            output.text.extend([line, "\n"]);
            shown = output.text.len();
        }
        table.enter(&normal_form(line), output);
        typed += 1;
    }
    if view == View::Stdin {
        output.text.truncate(shown);
    }
    Played { table, typed }
}

/// Plays inputs under any hypothesis, passing over moves after the end. `typed` then counts moves only.
pub fn play_inputs(
    game: &dyn Game,
    inputs: &Inputs<'_>,
    hypothesis: &Hypothesis,
    view: View,
    output: &mut Output,
) -> Result<Played, InputError> {
    let script = game.script(inputs, &hypothesis.options)?;
    let table =
        game.table(&script.setup, hypothesis).map_err(|problem| InputError::at("rules", None, problem))?;
    let lines = script.lead.iter().chain(inputs.list(game.info().moves)).map(|line| &**line);
    let played = play(table, lines, view, output);
    Ok(Played { typed: played.typed.saturating_sub(script.lead.len()), ..played })
}

/// Plays a scenario by the right rules, and fails if it is not a game that could be typed.
pub fn replay(scenario: &Scenario<'_>, view: View, output: &mut Output) -> Result<Played, InputError> {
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
pub fn behaviour(game: &dyn Game, inputs: &Inputs<'_>, hypothesis: &Hypothesis) -> Option<(String, Outcome)> {
    let mut output = Output::default();
    let played = play_inputs(game, inputs, hypothesis, View::Screen, &mut output).ok()?;
    Some((output.text, played.table.outcome()))
}

/// The warning for a scenario that ends in bad input without saying that it means to.
pub fn unexpected_abort() -> arbitro_games::Text {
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
    let played = play_inputs(game, inputs, hypothesis, View::Stdin, &mut Output::default()).ok()?;
    let moves = game.info().moves;
    Some((inputs.to_static().with(moves, &inputs.list(moves)[..played.typed]), played.table.outcome()))
}
