//! `arbitro replay`.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use arbitro_base::{Outcome as GameOutcome, Text, text};
use arbitro_games::{Hypothesis, InputError, Output, Table};

use super::console::{Console, Exit, Failure, Outcome, nothing_to_do, stop_on};
use super::recordings::RecordingOptions;
use crate::batches::{self, Item};
use crate::check::unreadable;
use crate::exercise::{Run, Solutions};
use crate::file_name::scenario_stem;
use crate::judge::Secret;
use crate::problem::Problem;
use crate::recording::{Beginning, Judges, Recorded};
use crate::replay::{self, View, unexpected_abort};
use crate::results::EXERCISE;
use crate::scenario::{Document, Loaded, Scenario, Script, Step, to_yaml};
use crate::source::Source;
use crate::terminal_text::inert_line;
use crate::{parallel, recording};

/// Print exactly what a correct program prints for each scenario or recording
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro replay partida.yaml
  arbitro replay fixtures/ --show stdout
  arbitro replay fixtures/ --out casos/
  arbitro replay grabacion.txt --format yaml > fixtures/nueva.yaml")]
pub struct Replay {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Which side of the dialogue to print
    #[arg(long, default_value = "screen")]
    show: View,
    /// json is a line a game, with its events; yaml is the game as a scenario
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write NAME.in and NAME.out for each game into this folder, instead of printing the text
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    recordings: RecordingOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Yaml,
}

/// What one batch comes to.
#[derive(Default)]
struct Sheet {
    /// Each game's text, with its header and a closing line break.
    output: Output,
    /// The first game's text alone, which is all that is printed if it is the only one.
    first: std::ops::Range<usize>,
    games: usize,
    bad: usize,
    diagnostics: String,
    /// For `--out`: each game's name, input and output.
    pairs: Vec<[String; 3]>,
}

impl Sheet {
    /// Counts the game whose own text began at `start`.
    fn close_game(&mut self, start: usize) {
        let text = &mut self.output.text;
        if self.games == 0 {
            self.first = start..text.len();
        }
        text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
        self.games += 1;
    }
}

/// Plays one game in some view.
type Player<'a> = &'a dyn Fn(View, &mut Output) -> Result<Box<dyn Table>, InputError>;

impl Replay {
    pub fn run(&self, console: &Console) -> Outcome {
        let (judges, solutions) = (self.recordings.judges()?, Solutions::default());
        if let Some(folder) = &self.out {
            std::fs::create_dir_all(folder).map_err(|error| Problem::unwritable(folder, &error))?;
        }
        let (mut games, mut bad, mut failure) = (0, 0, None);
        let (mut held, mut names): (Option<Sheet>, _) = (None, HashMap::new());
        let work = |batch: batches::Batch| {
            let mut sheet = Sheet::default();
            batch.for_each(|item| self.add_item(item, &judges, &solutions, console, &mut sheet));
            sheet
        };
        let mut emit = |sheet: Sheet| {
            console.report(&sheet.diagnostics);
            (games, bad) = (games + sheet.games, bad + sheet.bad);
            for [name, input, output] in &sheet.pairs {
                write_pair(
                    self.out.as_deref().unwrap_or(Path::new("")),
                    name,
                    [input, output],
                    &mut names,
                )?;
            }
            // Whether the first game gets a header is known only when a second comes, or none does.
            if games == 1 && self.format != Format::Json {
                held = held.take().or(Some(sheet));
                return Ok(());
            }
            held.take()
                .into_iter()
                .chain([sheet])
                .try_for_each(|sheet| console.write(sheet.output.text))
        };
        parallel::in_order(
            batches::under(&self.paths),
            console.jobs,
            4 * console.jobs,
            work,
            |sheet| stop_on(emit(sheet), &mut failure),
        );
        failure.map_or(Ok(()), Err)?;
        held.map_or(Ok(()), |sheet| {
            console.write(&sheet.output.text[sheet.first])
        })?;
        if let Some(folder) = self.out.as_deref().map(Path::display) {
            console.say(&text!(
                "Pares .in y .out escritos en {folder}: {games}.",
                "Pairs of .in and .out written to {folder}: {games}."
            ));
        }
        match (games, bad) {
            (0, 0) => Err(nothing_to_do()),
            (_, 0) => Ok(Exit::Done),
            _ => Ok(Exit::BadInput),
        }
    }

    fn add_item(
        &self,
        item: Item,
        judges: &Judges,
        solutions: &Solutions,
        console: &Console,
        sheet: &mut Sheet,
    ) {
        let settle = |added: Result<(), Problem>, sheet: &mut Sheet| {
            if let Err(problem) = added {
                sheet.diagnostics.push_str(&problem.render(console.lang));
                sheet.bad += 1;
            }
        };
        match item {
            Item::Skipped => {}
            Item::Bad(problem) => settle(Err(problem), sheet),
            Item::Scenarios(chunk) => {
                sheet.output.text.reserve(chunk.size() * 2);
                for document in chunk
                    .documents()
                    .filter(|document| !document.is_stray_assignment())
                {
                    let added = document.load().and_then(|loaded| match loaded {
                        Loaded::Game(scenario) => {
                            self.add_scenario(&document, &scenario, console, sheet)
                        }
                        Loaded::Exercise(script) => solutions
                            .replay(&document, &script)
                            .map(|run| self.add_run(&script, &run, sheet)),
                    });
                    settle(added, sheet);
                }
            }
            Item::Recording(source, bytes) => match recording::read(&bytes, judges) {
                Err(stop) => settle(Err(unreadable(&source.label(), None, stop)), sheet),
                Ok(recording) => recording.for_each_game(|page, number, game| {
                    let added = game.and_then(|game| {
                        let end = game.record.dialogue.end_of(game.record.dialogue.moves());
                        let added = self.add_recorded(&game, &source, number, sheet);
                        added.map_err(|why| (page.file_line(end.line as usize), why))
                    });
                    settle(
                        added.map_err(|stop| unreadable(&source.label(), Some(page), stop)),
                        sheet,
                    );
                }),
            },
        }
    }

    fn add_run(&self, script: &Script, run: &Run, sheet: &mut Sheet) {
        if self.out.is_some() {
            sheet.pairs.push([
                script.name.clone(),
                run.view(View::Stdin),
                run.view(View::Stdout),
            ]);
        }
        let (header, body) = match self.format {
            Format::Text if self.out.is_some() => Default::default(),
            Format::Text => (
                format!("==> {} <==\n", inert_line(&script.name)),
                run.view(self.show),
            ),
            Format::Yaml => ("---\n".into(), script.to_yaml()),
            Format::Json => {
                let events: Vec<_> = run
                    .replies()
                    .zip([None].into_iter().chain(run.typed.iter().map(Some)))
                    .map(
                        |(text, typed)| serde_json::json!({ "event": "reply", "typed": typed, "text": text }),
                    )
                    .collect();
                let line = serde_json::json!({
                    "game": EXERCISE, "name": script.name, "outcome": run.outcome(), "winner": null, "text": run.view(self.show), "events": events,
                });
                (String::new(), line.to_string())
            }
        };
        let start = sheet.output.text.len() + header.len();
        sheet.output.text.extend([header, body]);
        sheet.close_game(start);
    }

    fn add_scenario(
        &self,
        document: &Document<'_>,
        scenario: &Scenario<'_>,
        console: &Console,
        sheet: &mut Sheet,
    ) -> Result<(), Problem> {
        let name = document.name_of(scenario);
        let play = |view, output: &mut Output| {
            replay::replay(scenario, view, output).map(|played| played.table)
        };
        let outcome = self
            .add_game(scenario, &name, &play, sheet)
            .map_err(|error| document.input_problem(error))?;
        if outcome == GameOutcome::Aborted && scenario.expect.outcome != Some(outcome) {
            let warning =
                document.problem(&[Step::Key(scenario.game.info().moves)], unexpected_abort());
            sheet.diagnostics.push_str(&console.warning(&warning));
        }
        Ok(())
    }

    /// Replays the moves of a recording under the reading that it follows.
    fn add_recorded(
        &self,
        game: &Recorded<'_>,
        source: &Source,
        number: Option<usize>,
        sheet: &mut Sheet,
    ) -> Result<(), Text> {
        let Recorded { judge, record, .. } = game;
        let fit = judge.fairest_fit(&[record]);
        let (start, reading, moves) = (
            &fit.starts[0],
            &fit.hypothesis,
            record.moves(&fit.starts[0]),
        );
        let inputs = judge.game.scenario(start, &moves, &reading.options);
        if let Err(error) = judge.game.script(&inputs, &reading.options) {
            let too_short = text!(
                "La grabación no llega a mostrar una partida que repetir:",
                "The recording does not get as far as a game to replay:"
            );
            return Err(too_short.then(&error.problem));
        }
        let is_secret_seen = fit.secrets[0] == Secret::Known
            && (game.beginning != Beginning::Inferred || fit.outcome(0) != GameOutcome::Unfinished);
        if fit.secrets[0] == Secret::Impossible
            || !is_secret_seen && (self.format == Format::Yaml || self.out.is_some())
        {
            return Err(text!(
                "La grabación no deja saber cuál era el secreto. Graba la partida hasta el final.",
                "The recording does not tell what the secret was. Record the game to its end."
            ));
        }
        let name = number.map_or_else(
            || source.stem(),
            |number| format!("{}-{number}", source.stem()),
        );
        let mut options = arbitro_games::Options::default();
        reading
            .options
            .iter()
            .for_each(|(spec, value)| options.set(spec, value));
        let inputs =
            replay::within_game(judge.game, &inputs, reading).map_or(inputs, |(inputs, _)| inputs);
        let mut scenario = Scenario::new(judge.game, Some(name.clone()), options, inputs);
        scenario.expect.outcome = (fit.outcome(0) == GameOutcome::Aborted)
            .then_some(GameOutcome::Aborted)
            .filter(|_| {
                replay::behaviour(
                    judge.game,
                    &scenario.inputs,
                    &Hypothesis::right(scenario.options.clone()),
                )
                .is_some_and(|(_, outcome)| outcome == GameOutcome::Aborted)
            });
        let play = |view, output: &mut Output| {
            let table = judge
                .game
                .table(&start.setup, reading)
                .map_err(|why| InputError::at("rules", None, why))?;
            let lead: Vec<_> = start.lead.iter().map(Into::into).collect();
            let moves: Vec<_> = moves.iter().copied().map(Into::into).collect();
            Ok(replay::play(table, &lead, &moves, view, output).table)
        };
        self.add_game(&scenario, &name, &play, sheet)
            .map(drop)
            .map_err(|error| error.problem)
    }

    fn add_game(
        &self,
        scenario: &Scenario<'_>,
        name: &str,
        play: Player<'_>,
        sheet: &mut Sheet,
    ) -> Result<GameOutcome, InputError> {
        let view = |view, events| {
            let mut output = Output {
                events,
                ..Output::default()
            };
            play(view, &mut output).map(|table| (output, table))
        };
        if self.out.is_some() {
            sheet.pairs.push([
                name.into(),
                view(View::Stdin, None)?.0.text,
                view(View::Stdout, None)?.0.text,
            ]);
        }
        let before = sheet.output.text.len();
        let (start, table) = match self.format {
            Format::Text if self.out.is_some() => (before, view(View::Stdin, None)?.1),
            Format::Text => {
                sheet
                    .output
                    .text
                    .extend(["==> ", &inert_line(name), " <==\n"]);
                let start = sheet.output.text.len();
                (
                    start,
                    play(self.show, &mut sheet.output)
                        .inspect_err(|_| sheet.output.text.truncate(before))?,
                )
            }
            Format::Yaml => {
                let table = view(View::Stdin, None)?.1;
                sheet.output.text.extend(["---\n", &to_yaml(scenario)]);
                (before + "---\n".len(), table)
            }
            Format::Json => {
                let (output, table) = view(self.show, Some(Vec::new()))?;
                json_line(scenario, name, &*table, &output, &mut sheet.output.text);
                (before, table)
            }
        };
        sheet.close_game(start);
        Ok(table.outcome())
    }
}

fn json_line(
    scenario: &Scenario<'_>,
    name: &str,
    table: &dyn Table,
    output: &Output,
    line: &mut String,
) {
    let status = table.status();
    let mut object = serde_json::json!({ "game": scenario.game.info().id, "name": name, "outcome": table.outcome(), "winner": status.winner });
    let figures = [
        ("scores", status.scores.map(Into::into)),
        ("attempts", status.attempts.map(Into::into)),
        ("misses", status.misses.map(Into::into)),
    ];
    for (key, figure) in figures
        .into_iter()
        .chain([("text", Some(output.text.as_str().into()))])
    {
        if let Some(figure) = figure {
            object[key] = figure;
        }
    }
    let _ = write!(line, "{object}");
    // The events are JSON already.
    line.pop();
    line.extend([
        ",\"events\":[",
        &output.events.as_deref().unwrap_or_default().join(","),
        "]}\n",
    ]);
}

/// Names that would share a file, even where case does not count, are numbered.
fn write_pair(
    folder: &Path,
    name: &str,
    texts: [&str; 2],
    uses: &mut HashMap<String, usize>,
) -> Result<(), Failure> {
    let mut stem = scenario_stem(name);
    while let count @ 2.. = *uses
        .entry(stem.to_lowercase())
        .and_modify(|count| *count += 1)
        .or_insert(1)
    {
        stem = format!("{stem}-{count}");
    }
    for (extension, text) in ["in", "out"].into_iter().zip(texts) {
        let path = folder.join(format!("{stem}.{extension}"));
        // Writing through a link that is already there could land outside the folder.
        let _ = std::fs::remove_file(&path);
        std::fs::File::create_new(&path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|error| Problem::unwritable(&path, &error))?;
    }
    Ok(())
}
