//! Refusing a solution and its examples, before anyone is graded, where no fair mark could come of them.

use arbitro_base::{Text, text};

use super::solution::{End, MOST_BYTES, MOST_PRINTED_LINES, Run, Solution};
use crate::problem::Problem;
use crate::run::Entropy;

/// How many times, in all, some inputs are run again with other random numbers.
const REPEATS: usize = 12;

/// Some typed lines as an assignment file lists them.
pub fn listed(lines: &[String]) -> String {
    const SHOWN: usize = 12;
    let quoted = |line: &String| {
        let is_plain = !line.is_empty()
            && line
                .chars()
                .all(|sign| sign.is_alphanumeric() || matches!(sign, '-' | '.'));
        if is_plain {
            line.clone()
        } else {
            format!("{line:?}")
        }
    };
    let more = (lines.len() > SHOWN).then(|| "…".to_owned());
    format!(
        "[{}]",
        lines
            .iter()
            .take(SHOWN)
            .map(quoted)
            .chain(more)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

/// What is wrong with a run that was to take `lines`, as the end of a sentence about the solution.
pub fn fault(run: &Run, lines: &[String]) -> Option<Text> {
    let last = || {
        run.dialogue
            .latest()
            .lines
            .iter()
            .rfind(|line| !line.is_blank())
            .map(|line| line.text.trim())
    };
    Some(match &run.end {
        End::Failed { cause, .. } => text!("falla.", "fails.").then(cause).then(&text!(
            "Arregla la solución o cambia esas líneas.",
            "Mend the solution, or change those lines."
        )),
        End::TooLong => text!(
            "imprime más de {MOST_PRINTED_LINES} líneas o de {} KB, que es el límite. Usa valores más pequeños.",
            "prints more than {MOST_PRINTED_LINES} lines or {} KB, which is the limit. Use smaller values.",
            MOST_BYTES / 1024
        ),
        End::Waiting => {
            let asked = last()
                .map(|prompt| format!(" («{prompt}»)"))
                .unwrap_or_default();
            text!(
                "pide más líneas{asked}. Añade lo que teclearías hasta que termine; \"\" es pulsar Intro.",
                "wants more lines{asked}. Add what you would type until it ends; \"\" is pressing Enter."
            )
        }
        End::Exited if run.typed.len() < lines.len() => text!(
            "termina tras leer {} de las {} líneas. Quita las que sobran; varios valores de una misma línea van juntos y entre comillas.",
            "ends after reading {} of the {} lines. Take out the rest; several values on one line go together, in quotes.",
            run.typed.len(),
            lines.len()
        ),
        End::Exited => return None,
    })
}

/// The run of an example or a fixture, which is called `name`.
pub fn given_run(solution: &Solution, name: &Text, lines: &[String]) -> Result<Run, Problem> {
    let run = solution.run(lines)?;
    let Some(fault) = fault(&run, lines) else {
        return Ok(run);
    };
    let opening = Text::build(|lang| {
        format!(
            "{} {}, {}, {}",
            lang.pick("con", "on"),
            name.get(lang),
            listed(lines),
            lang.pick("la solución", "the solution")
        )
    });
    Err(solution.problem(opening.then(&fault)))
}

/// Fails if the solution answers some input in two ways.
pub fn rule_out_chance(solution: &Solution, runs: &[Run]) -> Result<(), Problem> {
    for (run, seed) in runs.iter().cycle().take(REPEATS).zip(1..) {
        let again = solution.converse(Some(Entropy::Seeded(seed)), |dialogue| {
            run.typed.get(dialogue.moves()).cloned()
        })?;
        let (first, second) = (run.screen(), again.screen());
        if first != second {
            let (one, other) = first
                .lines()
                .zip(second.lines())
                .find(|(one, other)| one != other)
                .unwrap_or_default();
            return Err(solution.problem(text!(
                "la solución responde de dos maneras a {}: «{one}» y «{other}». Depende del azar o del reloj, así que no hay una respuesta con la que comparar. Haz que ese valor se teclee, o fíjalo.",
                "the solution answers {} in two ways: \"{one}\" and \"{other}\". It is random or depends on the clock, so there is no one answer to compare with. Have that value typed in, or fix it.",
                listed(&run.typed)
            )));
        }
    }
    Ok(())
}

pub fn nothing_to_judge(solution: &Solution, reads_input: bool) -> Problem {
    solution.problem(match reads_input {
        true => text!(
            "la solución se comporta igual se teclee lo que se teclee, así que no hay nada que corregir. Añade ejemplos que den resultados distintos, y comprueba que imprime el resultado.",
            "the solution behaves the same whatever is typed, so there is nothing to grade. Add examples that give different results, and check that it prints its result."
        ),
        false => text!(
            "la solución no lee ni imprime nada. Si el ejercicio está en una función, llámala.",
            "the solution reads nothing and prints nothing. If the exercise is in a function, call it."
        ),
    })
}
