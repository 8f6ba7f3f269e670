//! The handout for students. Its sample game is replayed from the assignment's own rules.

use arbitro_base::{Lang, Outcome};
use arbitro_games::Hypothesis;

use crate::assignment::Assignment;
use crate::audit::pool;
use crate::replay::{behaviour, within_game};
use crate::results::rounded;
use crate::scenario::Scenario;

/// The first built-in or generated game that is won under the assignment's rules.
pub fn sample(assignment: &Assignment) -> Option<Scenario<'static>> {
    let (game, options) = (assignment.game, &assignment.options);
    let suite_sample = game.suite(options).into_iter().take(1).map(|plan| plan.inputs);
    let games = suite_sample.chain(pool(game, options, assignment.seed).skip(game.suite(options).len()));
    let (inputs, _) = games
        .filter_map(|inputs| within_game(game, &inputs, &Hypothesis::right(options.clone())))
        .find(|(_, outcome)| *outcome == Outcome::Won)?;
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
