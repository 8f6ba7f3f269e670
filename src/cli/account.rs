//! The account of an exercise that `init` and `audit` print.

use std::fmt::Write;

use arbitro_base::Lang;
use serde_json::json;

use crate::assignment::Assignment;
use crate::exercise::{Account, listed};
use crate::results::{self, rounded};
use crate::terminal_text::inert_line;

const WIDTH: usize = 100;

fn points(assignment: &Assignment, id: &str) -> f64 {
    let weight = assignment
        .weights
        .iter()
        .find(|(criterion, _)| criterion.id == id);
    rounded(weight.map_or(0.0, |(_, weight)| assignment.points(*weight)))
}

/// With ANSI styles.
pub fn text(account: &Account, assignment: &Assignment, lang: Lang) -> String {
    let (mut text, bold) = (String::new(), anstyle::Style::new().bold());
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            let _ = writeln!(
                text,
                "{}{bold}{title}{bold:#}",
                if text.is_empty() { "" } else { "\n" }
            );
            text.extend(lines.iter().map(|line| format!("  {}\n", inert_line(line))));
        }
    };
    let width = account
        .criteria
        .iter()
        .map(|(criterion, _)| criterion.id.len())
        .max()
        .unwrap_or(0);
    let criteria = account.criteria.iter().map(|(criterion, kind)| {
        format!(
            "{:width$}  {:>5}  {} ({})",
            criterion.id,
            points(assignment, criterion.id),
            criterion.title.get(lang),
            kind.get(lang)
        )
    });
    section(
        lang.pick("Criterios y puntos", "Criteria and points"),
        criteria.collect(),
    );
    let prompts = account
        .prompts
        .iter()
        .zip(1..)
        .map(|((prompt, values), number)| {
            format!(
                "{number}. {}{}",
                if prompt.is_empty() {
                    String::new()
                } else {
                    format!("«{prompt}» ")
                },
                values.get(lang)
            )
        });
    section(
        lang.pick("Qué se teclea", "What is typed"),
        prompts.collect(),
    );
    let mut inputs: Vec<String> = Vec::new();
    for input in account.inputs.iter().map(|input| listed(input)) {
        match inputs
            .last_mut()
            .filter(|line| line.chars().count() + input.chars().count() < WIDTH)
        {
            Some(line) => line.extend([" ", &input]),
            None => inputs.push(input),
        }
    }
    let (count, hidden) = (account.inputs.len(), account.hidden);
    inputs.extend((hidden > 0).then(|| {
        lang.pick(
            format!("Y {hidden} ocultas."),
            format!("And {hidden} hidden."),
        )
    }));
    section(
        &lang.pick(
            format!("Entradas que se prueban: {count}"),
            format!("Inputs that are tried: {count}"),
        ),
        inputs,
    );
    section(
        lang.pick(
            "Bordes: si un programa solo difiere aquí, se te pregunta",
            "Edges: if a program differs only here, you are asked",
        ),
        account
            .edges
            .iter()
            .map(|(edge, input)| format!("{}: {}", edge.get(lang), listed(input)))
            .collect(),
    );
    section(
        lang.pick(
            "Lo que los ejemplos dejan fuera: añade uno si el enunciado lo pide",
            "What the examples leave out: add one if the statement asks for it",
        ),
        account
            .suggestions
            .iter()
            .map(|suggestion| suggestion.get(lang).into())
            .collect(),
    );
    text
}

pub fn json(account: &Account, assignment: &Assignment, lang: Lang) -> String {
    let criteria = account.criteria.iter().map(|(criterion, kind)| {
        json!({ "id": criterion.id, "title": criterion.title.get(lang), "kind": kind.get(lang), "max_points": points(assignment, criterion.id) })
    });
    let document = json!({
        "game": results::EXERCISE,
        "criteria": criteria.collect::<Vec<_>>(),
        "prompts": account.prompts.iter().map(|(prompt, values)| json!({ "text": prompt, "values": values.get(lang) })).collect::<Vec<_>>(),
        "inputs": account.inputs,
        "hidden": account.hidden,
        "edges": account.edges.iter().map(|(edge, input)| json!({ "text": edge.get(lang), "input": input })).collect::<Vec<_>>(),
        "suggestions": account.suggestions.iter().map(|suggestion| suggestion.get(lang)).collect::<Vec<_>>(),
    });
    format!("{document:#}\n")
}
