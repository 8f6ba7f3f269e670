//! The handout for students. Its sample game is replayed from the assignment's own rules.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use arbitro_base::{Lang, Outcome};
use arbitro_games::{Hypothesis, Inputs, Output};

use crate::assignment::Assignment;
use crate::audit::pool;
use crate::replay::{View, behaviour, play_inputs, within_game};
use crate::results::rounded;
use crate::scenario::Scenario;

/// The first built-in or generated game that is won under the assignment's rules, and that shows
/// every line that carries wording marks.
pub fn sample(assignment: &Assignment) -> Option<Scenario<'static>> {
    const CANDIDATES: usize = 60;
    let (game, options) = (assignment.game, &assignment.options);
    let right = Hypothesis::right(options.clone());
    let suite_sample = game.suite(options).into_iter().take(1).map(|plan| plan.inputs);
    let games = suite_sample.chain(pool(game, options, assignment.seed).skip(game.suite(options).len()));
    let won = games
        .filter_map(|inputs| within_game(game, &inputs, &right))
        .filter(|(_, outcome)| *outcome == Outcome::Won);
    let lines_left_out = |(inputs, _): &(Inputs<'static>, Outcome)| {
        let mut output = Output { passages: Some(Vec::new()), ..Output::default() };
        let _ = play_inputs(game, inputs, &right, View::Stdout, &mut output);
        let shown: BTreeSet<_> =
            output.passages.iter().flatten().filter_map(|passage| passage.graded_as).collect();
        Reverse(shown.len())
    };
    let (inputs, _) = won.take(CANDIDATES).min_by_key(lines_left_out)?;
    Some(Scenario::new(game, Some("ejemplo".into()), options.clone(), inputs))
}

pub fn handout(assignment: &Assignment) -> String {
    let right = Hypothesis::right(assignment.options.clone());
    let screen = sample(assignment)
        .and_then(|sample| behaviour(assignment.game, &sample.inputs, &right))
        .map(|(screen, _)| screen);
    let criteria =
        assignment.weights.iter().filter(|(_, weight)| *weight > 0.0).map(|(criterion, weight)| {
            let points = rounded(assignment.points(*weight));
            format!("| {} | {} |\n", criterion.title.get(Lang::Es), points.to_string().replace('.', ","))
        });
    format!(
        "# {}\n\nEscribe un programa de consola para este juego.\n\n## Reglas\n\n{}\n\
         ## Partida de ejemplo\n\nAsí se ve en pantalla, con lo que imprime el programa y lo que se teclea.\n\n```text\n{}```\n\n\
         ## Calificación\n\n| Criterio | Puntos |\n|---|--:|\n{}",
        assignment.title,
        (assignment.game.info().handout)(&assignment.options),
        screen.unwrap_or_default(),
        criteria.collect::<String>(),
    )
}
