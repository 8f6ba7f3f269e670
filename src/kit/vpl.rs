//! A suite as `vpl_evaluate.cases`, for Moodle VPL's own evaluator.

use std::fmt::Write;

use arbitro_base::{Outcome, Text, text};
use arbitro_games::{Game, Hypothesis, Output};

use crate::exercise::{Exercise, Origin};
use crate::problem::Problem;
use crate::replay::{View, play_inputs};
use crate::scenario::Scenario;

/// VPL compares text, so the cases accept the output of each reading, exactly or word for word.
/// Games that end in a bad move are left out, since any message is right there.
pub fn vpl_cases(game: &dyn Game, scenarios: &[Scenario<'_>]) -> Result<String, Text> {
    if game.info().draws_secret() {
        return Err(text!(
            "en este juego el programa sortea su secreto, así que no hay una salida fija que comparar; en VPL, usa `arbitro grade --format vpl` como evaluador",
            "in this game the program draws its own secret, so there is no fixed output to compare; in VPL, use `arbitro grade --format vpl` as the evaluator"
        ));
    }
    let mut cases = String::new();
    for scenario in scenarios {
        let play = |view, hypothesis: &Hypothesis| {
            let mut output = Output {
                passages: Some(Vec::new()),
                ..Output::default()
            };
            let outcome = play_inputs(game, &scenario.inputs, hypothesis, view, &mut output)
                .ok()?
                .table
                .outcome();
            Some((output, outcome))
        };
        let Some((input, Outcome::Won | Outcome::Lost | Outcome::Tie)) =
            play(View::Stdin, &Hypothesis::right(scenario.options.clone()))
        else {
            continue;
        };
        let name = scenario
            .name
            .as_deref()
            .unwrap_or_default()
            .replace(char::is_control, " ");
        let _ = write!(cases, "case={name}\ninput={}", input.text);
        let mut outputs: Vec<String> = Vec::new();
        for reading in scenario
            .options
            .readings(game.info().options)
            .into_iter()
            .map(Hypothesis::right)
        {
            let Some((output, Outcome::Won | Outcome::Lost | Outcome::Tie)) =
                play(View::Stdout, &reading)
            else {
                continue;
            };
            // Escape codes would count as words, so only what follows the last clearing is compared loosely.
            let last_screen = output
                .passages
                .iter()
                .flatten()
                .rfind(|passage| passage.clears)
                .map_or(0, |passage| passage.range.start);
            for accepted in [
                format!("\"{}\"", output.text.trim_end_matches('\n')),
                output.text[last_screen..].trim().into(),
            ] {
                if !outputs.contains(&accepted) {
                    outputs.push(accepted);
                }
            }
        }
        cases.extend(outputs.iter().map(|output| format!("output={output}\n")));
    }
    if cases.is_empty() {
        return Err(text!(
            "ninguna partida llega al final; VPL necesita partidas terminadas",
            "no game reaches its end; VPL needs finished games"
        ));
    }
    Ok(cases)
}

/// The inputs of an exercise that are neither hidden nor on an edge, since VPL shows its cases and asks nobody.
pub fn exercise_cases(exercise: &Exercise) -> Result<String, Problem> {
    let mut cases = String::new();
    for trial in exercise.trials.iter().filter(|trial| !trial.is_hidden()) {
        if trial.origin == Origin::Drawn && !exercise.edges_of(trial)?.is_empty() {
            continue;
        }
        let (name, run) = (trial.name.replace(char::is_control, " "), &trial.run);
        let _ = writeln!(
            cases,
            "case={name}\ninput={}",
            run.view(View::Stdin).trim_end_matches('\n')
        );
        let _ = writeln!(
            cases,
            "output=\"{}\"",
            run.view(View::Stdout).trim_end_matches('\n')
        );
        let last = run.replies().last().filter(|last| !last.trim().is_empty());
        cases.extend(last.map(|last| format!("output={}\n", last.trim())));
    }
    Ok(cases)
}
