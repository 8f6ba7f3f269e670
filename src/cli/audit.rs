//! `arbitro audit`.

use std::fmt::Write;
use std::path::PathBuf;

use arbitro_base::Lang;
use serde_json::json;

use super::console::{Console, Exit, Outcome};
use super::rules::RuleOptions;
use super::{TextOrJson, account};
use crate::assignment::{GameTask, Subject, load_scenarios, one_is_needed};
use crate::audit::{self, Row, Status};
use crate::scenario::{Scenario, to_yaml};
use crate::terminal_text::inert_line;

/// Say which known faults a set of scenarios would miss, and what to add. For an exercise, say what is judged and tried
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro audit GAME fixtures/
  arbitro audit tarea.yaml fixtures/ --format json
  arbitro audit GAME")]
pub struct Audit {
    /// A game, or an assignment file
    game: PathBuf,
    /// Files or folders of scenarios [default: the built-in suite]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    /// Count a fault as caught only if even its rare forms are
    #[arg(long)]
    every_form: bool,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Audit {
    pub fn run(&self, console: &Console) -> Outcome {
        let mut assignment = self.rules.assignment(&self.game, console)?;
        if let Subject::Exercise(_) = assignment.subject {
            assignment.add_fixtures(&self.paths, false)?;
        }
        match assignment.subject.clone() {
            Subject::Game(task) => self.audit_game(task, assignment.seed, console),
            Subject::Parts(parts) => Err(one_is_needed(&parts).into()),
            Subject::Exercise(task) => {
                let account = assignment.learn(&task, &[])?.account()?;
                match self.format {
                    TextOrJson::Text => {
                        console.show(&account::text(&account, &assignment, console.lang))?
                    }
                    TextOrJson::Json => {
                        console.write(account::json(&account, &assignment, console.lang))?
                    }
                }
                Ok(Exit::Done)
            }
        }
    }

    fn audit_game(
        &self,
        GameTask { game, options, .. }: GameTask,
        seed: u64,
        console: &Console,
    ) -> Outcome {
        let scenarios = if self.paths.is_empty() {
            audit::built_in(game, &options)
        } else {
            load_scenarios(&self.paths, game, &options)?
        };
        let rows = audit::audit(game, &options, &scenarios, seed, self.every_form);
        let with = |status| {
            rows.iter()
                .filter(move |row| row.status == status)
                .map(|row| row.fault.id)
                .collect::<Vec<_>>()
        };
        if self.format == TextOrJson::Json {
            let faults = rows.iter().map(|row| {
                json!({ "id": row.fault.id, "status": row.status, "scenarios": names(row, &scenarios), "add": row.additions.iter().map(to_yaml).collect::<Vec<_>>() })
            });
            let document = json!({ "game": game.info().id, "missed": with(Status::Missed), "live": with(Status::Live), "faults": faults.collect::<Vec<_>>() });
            console.write(format!("{document:#}\n"))?;
        } else {
            console.show(&table(&rows, &scenarios, console.lang))?;
        }
        Ok(if with(Status::Missed).is_empty() {
            Exit::Done
        } else {
            Exit::Found
        })
    }
}

fn names<'a>(row: &Row, scenarios: &'a [Scenario<'_>]) -> Vec<&'a str> {
    row.exposed_by
        .iter()
        .filter_map(|index| scenarios[*index].name.as_deref())
        .collect()
}

fn table(rows: &[Row], scenarios: &[Scenario<'_>], lang: Lang) -> String {
    const NAMED: usize = 3;
    let width = rows
        .iter()
        .map(|row| row.fault.id.len())
        .max()
        .unwrap_or_default();
    let bold = anstyle::Style::new().bold();
    let [fault, result, exposers] = lang.pick(
        ["Fallo", "Resultado", "Lo muestran"],
        ["Fault", "Result", "Exposed by"],
    );
    let mut text = format!("{bold}{fault:<width$}  {result:<10}  {exposers}{bold:#}\n");
    for row in rows.iter().filter(|row| row.status != Status::Live) {
        let (colour, word) = match row.status {
            Status::Caught => (anstyle::AnsiColor::Green, lang.pick("detectado", "caught")),
            Status::Missed if row.exposed_by.is_empty() => {
                (anstyle::AnsiColor::Red, lang.pick("se escapa", "missed"))
            }
            Status::Missed => (anstyle::AnsiColor::Red, lang.pick("a medias", "in part")),
            Status::Live | Status::NotApplicable => {
                (anstyle::AnsiColor::Blue, lang.pick("no aplica", "n/a"))
            }
        };
        let (style, names) = (colour.on_default(), names(row, scenarios));
        let more = names
            .len()
            .checked_sub(NAMED)
            .filter(|more| *more > 0)
            .map(|more| format!(" +{more}"))
            .unwrap_or_default();
        let line = format!(
            "{:<width$}  {style}{word:<10}{style:#}  {}{more}",
            row.fault.id,
            inert_line(&names[..names.len().min(NAMED)].join(", "))
        );
        let _ = writeln!(text, "{}", line.trim_end());
    }
    let live: Vec<&str> = rows
        .iter()
        .filter(|row| row.status == Status::Live)
        .map(|row| row.fault.id)
        .collect();
    if !live.is_empty() {
        let apart = lang.pick(
            "Solo se ven en un programa en marcha, y `grade` los prueba siempre",
            "These show only in a live program, and `grade` always tests them",
        );
        let _ = writeln!(text, "\n{apart}: {}.", live.join(", "));
    }
    if rows.iter().any(|row| row.status == Status::Missed) {
        let _ = writeln!(
            text,
            "\n{}",
            lang.pick("Añade estos escenarios:", "Add these scenarios:")
        );
        text.extend(
            rows.iter()
                .flat_map(|row| &row.additions)
                .map(|scenario| format!("---\n{}", to_yaml(scenario))),
        );
    }
    text
}
