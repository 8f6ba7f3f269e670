//! The handout for students. Its sample game is replayed from the assignment's own rules.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use arbitro_base::{Lang, Outcome, WORDING};
use arbitro_games::{Hypothesis, Inputs, Output};

use crate::assignment::{Assignment, GameTask, Subject};
use crate::audit::pool;
use crate::exercise::{Exercise, Origin};
use crate::replay::{View, behaviour, play_inputs, within_game};
use crate::results::rounded;
use crate::scenario::Scenario;

/// The first built-in or generated game that is won under the assignment's rules, and that shows
/// every line that carries wording marks.
pub fn sample(task: &GameTask, seed: u64) -> Option<Scenario<'static>> {
    const CANDIDATES: usize = 60;
    let (game, options) = (task.game, &task.options);
    let right = Hypothesis::right(options.clone());
    let suite_sample = game
        .suite(options)
        .into_iter()
        .take(1)
        .map(|plan| plan.inputs);
    let games = suite_sample.chain(pool(game, options, seed).skip(game.suite(options).len()));
    let won = games
        .filter_map(|inputs| within_game(game, &inputs, &right))
        .filter(|(_, outcome)| *outcome == Outcome::Won);
    let lines_left_out = |(inputs, _): &(Inputs<'static>, Outcome)| {
        let mut output = Output {
            passages: Some(Vec::new()),
            ..Output::default()
        };
        let _ = play_inputs(game, inputs, &right, View::Stdout, &mut output);
        let shown: BTreeSet<_> = output
            .passages
            .iter()
            .flatten()
            .filter_map(|passage| passage.graded_as)
            .collect();
        Reverse(shown.len())
    };
    let (inputs, _) = won.take(CANDIDATES).min_by_key(lines_left_out)?;
    Some(Scenario::new(
        game,
        Some("ejemplo".into()),
        options.clone(),
        inputs,
    ))
}

/// `exercises` are what [`Assignment::learn_all`] gave.
pub fn handout(assignment: &Assignment, exercises: &[Option<Exercise>]) -> String {
    let (mut text, mut marks) = (format!("# {}\n\n", assignment.title), Vec::new());
    for ((part, program), exercise) in assignment.programs().into_iter().zip(exercises) {
        let heading = if part.is_some() { "###" } else { "##" };
        if let Some(part) = part {
            text += &format!(
                "## {}\n\nLlama a su archivo `{}`, con la extensión de tu lenguaje.\n\n",
                program.title, part.names[0]
            );
            marks.push((program.title.as_str(), program.max_score));
        } else {
            let weighted = program.weights.iter().map(|(criterion, weight)| {
                (criterion.title.get(Lang::Es), program.points(*weight))
            });
            marks.extend(weighted);
        }
        match (&program.subject, exercise) {
            (Subject::Game(task), _) => text += &game(task, program.seed, heading),
            (_, Some(exercise)) => text += &examples(program, exercise, heading),
            _ => {}
        }
    }
    marks.extend(
        assignment
            .by_hand
            .iter()
            .map(|(id, points)| (id.as_str(), *points)),
    );
    let rows = marks
        .into_iter()
        .filter(|(_, points)| *points > 0.0)
        .map(|(title, points)| {
            format!(
                "| {} | {} |\n",
                title.replace('|', "\\|"),
                rounded(points).to_string().replace('.', ",")
            )
        });
    format!(
        "{text}## Calificación\n\n| Criterio | Puntos |\n|---|--:|\n{}",
        rows.collect::<String>()
    )
}

fn game(task: &GameTask, seed: u64, heading: &str) -> String {
    let right = Hypothesis::right(task.options.clone());
    let screen = sample(task, seed)
        .and_then(|sample| behaviour(task.game, &sample.inputs, &right))
        .map(|(screen, _)| screen);
    format!(
        "Escribe un programa de consola para este juego.\n\n{heading} Reglas\n\n{}\n\
         {heading} Partida de ejemplo\n\nAsí se ve en pantalla, con lo que imprime el programa y lo que se teclea.\n\n```text\n{}```\n\n",
        (task.game.info().handout)(&task.options),
        screen.unwrap_or_default(),
    )
}

/// The examples as they look on the screen. The statement is the teacher's to add.
fn examples(assignment: &Assignment, exercise: &Exercise, heading: &str) -> String {
    let examples = exercise
        .trials
        .iter()
        .filter(|trial| trial.origin == Origin::Teacher { hidden: false });
    let screens = examples.take(3).map(|trial| {
        format!(
            "```text\n{}\n```\n\n",
            trial.run.view(View::Screen).trim_end()
        )
    });
    let wording = match assignment
        .weights
        .iter()
        .any(|(criterion, _)| **criterion == WORDING)
    {
        true => "Escribe los mensajes tal como aparecen",
        false => "Puedes usar tus propias palabras en los mensajes",
    };
    format!(
        "Escribe un programa de consola que se comporte como en estos ejemplos. {wording}.\n\n{heading} Ejemplos\n\n{}",
        screens.collect::<String>(),
    )
}
