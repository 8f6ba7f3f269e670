//! From a document to a checked scenario, or to a problem with its place.

use arbitro_base::{Text, text};
use arbitro_games::{Game, InputError};
use serde::de::DeserializeSeed;

use super::tree::{COMMON_KEYS, Entries, Node, Parse, Want};
use super::{Document, Expect, Loaded, Scenario, Step, Syntax, locate};
use crate::problem::{Problem, suggest};
use crate::settings::{self, is_key};
use crate::yaml::{self, Cause, LARGEST_DOCUMENT};

const ASSIGNMENT_KEYS: [&str; 7] = [
    "examples",
    "format",
    "title",
    "max_score",
    "criteria",
    "fixtures",
    "students",
];

impl Document<'_> {
    /// Whether this is an assignment file that lies in a folder of scenarios.
    pub fn is_stray_assignment(&self) -> bool {
        let is_assignment_key = |line: &str| {
            ASSIGNMENT_KEYS.iter().any(|key| {
                line.split_once(':')
                    .is_some_and(|(written, _)| is_key(written, key))
            })
        };
        self.source().is_found && self.is_only() && self.text.lines().any(is_assignment_key)
    }

    /// A problem with the value at `path`.
    pub fn problem(&self, path: &[Step<'_>], message: Text) -> Problem {
        self.problem_at(locate(&self.text, path), message)
    }

    pub fn input_problem(&self, error: InputError) -> Problem {
        let path: Vec<Step<'_>> = [Step::Key(error.key)]
            .into_iter()
            .chain(error.index.map(Step::Item))
            .collect();
        self.problem(&path, error.problem)
    }

    fn problem_at(&self, offset: usize, message: Text) -> Problem {
        Problem::at(self.source().label(), self.excerpt(offset), message)
    }

    pub fn load(&self) -> Result<Loaded<'_>, Problem> {
        let entries = self.entries()?;
        self.check_unique(&entries, None)?;
        let has = |wanted: &str| entries.iter().any(|(key, _)| is_key(key, wanted));
        match has("game") || !(has("solution") || has("input")) {
            true => self.scenario(entries).map(Loaded::Game),
            false => self.script(entries).map(Loaded::Exercise),
        }
    }

    fn scenario<'a>(&self, entries: Entries<'a>) -> Result<Scenario<'a>, Problem> {
        let mut scenario = Scenario::new(
            self.game(&entries)?,
            None,
            Default::default(),
            Default::default(),
        );
        let info = scenario.game.info();
        for (position, (key, value)) in entries.into_iter().enumerate() {
            match (
                info.fields.iter().find(|field| is_key(&key, field.key)),
                value,
            ) {
                (Some(field), Node::One(value)) => scenario.inputs.set(field.key, vec![value]),
                (Some(field), Node::Many(values)) => scenario.inputs.set(field.key, values),
                (_, Node::Absent) => {}
                (_, Node::Map(section)) => self.section(&key, &section, &mut scenario)?,
                (None, Node::One(name)) if is_key(&key, "name") => scenario.name = Some(name),
                (None, _) if is_key(&key, "game") => {}
                (None, _) => {
                    let foreign = text!(
                        "{} no usa la clave `{key}`;",
                        "{} does not use the key `{key}`;",
                        info.id
                    );
                    let known = info.fields.iter().map(|field| field.key).chain(COMMON_KEYS);
                    return Err(self.problem(
                        &[Step::KeyAt(position)],
                        foreign.then(&suggest(&key, known)),
                    ));
                }
            }
        }
        if let Some(field) = info
            .fields
            .iter()
            .find(|field| field.required && !scenario.inputs.keys().any(|key| key == field.key))
        {
            let (key, game) = (field.key, info.id);
            let message = text!(
                "falta `{key}`; todo escenario de {game} lo lleva: añádelo",
                "`{key}` is missing; every {game} scenario has it: add it"
            );
            return Err(self.problem(&[Step::KeyAt(0)], message));
        }
        Ok(scenario)
    }

    fn entries(&self) -> Result<Entries<'_>, Problem> {
        let is_json = self.syntax() != Syntax::Yaml;
        let parse = Parse::new(&self.text, is_json);
        let parsed = if is_json {
            load_json(&self.text, &parse)
        } else {
            yaml::load(&self.text, parse.seed(Want::Scenario))
        };
        match parsed {
            Ok(Node::Map(entries)) => Ok(entries),
            Ok(_) => Err(self.problem_at(0, Want::Scenario.remedy())),
            Err(yaml::Failure {
                offset,
                cause: Cause::Known(message),
            }) => Err(self.problem_at(offset, message)),
            Err(yaml::Failure { offset, .. }) => Err(self.problem_at(
                offset,
                parse
                    .refusal
                    .take()
                    .unwrap_or_else(|| parse.wanted.get().remedy()),
            )),
        }
    }

    fn check_unique(&self, entries: &Entries<'_>, section: Option<&str>) -> Result<(), Problem> {
        // Past the few keys that exist, an unknown one has been refused before a repeat could matter.
        let mut keys = entries.iter().map(|(key, _)| key).enumerate().take(32);
        let Some((position, key)) = keys.find(|(position, key)| {
            entries[..*position]
                .iter()
                .any(|(earlier, _)| is_key(key, earlier))
        }) else {
            return Ok(());
        };
        let path: Vec<Step<'_>> = section
            .map(Step::Key)
            .into_iter()
            .chain([Step::KeyAt(position)])
            .collect();
        Err(self.problem(&path, text!(
            "`{key}` aparece dos veces; quita una o, si empieza otro escenario, pon antes una línea `---`",
            "`{key}` appears twice; take one out or, if another scenario begins, put a `---` line before it"
        )))
    }

    fn game(&self, entries: &Entries<'_>) -> Result<&'static dyn Game, Problem> {
        let Some((_, Node::One(name))) = entries.iter().find(|(key, _)| is_key(key, "game")) else {
            let ids = arbitro_games::GAMES
                .iter()
                .map(|game| game.info().id)
                .collect::<Vec<_>>()
                .join(", ");
            return Err(self.problem(
                &[Step::KeyAt(0)],
                text!(
                    "falta `game`; añade una línea `game:` con uno de estos: {ids}",
                    "`game` is missing; add a `game:` line with one of: {ids}"
                ),
            ));
        };
        settings::game(name).map_err(|message| self.problem(&[Step::Key("game")], message))
    }

    fn section(
        &self,
        name: &str,
        entries: &Entries<'_>,
        scenario: &mut Scenario<'_>,
    ) -> Result<(), Problem> {
        self.check_unique(entries, Some(name))?;
        for (position, (key, value)) in entries.iter().enumerate() {
            let set = if is_key(name, "expect") {
                scenario.expect.set(key, value)
            } else {
                let value = if let Node::One(value) = value {
                    value
                } else {
                    ""
                };
                settings::set_rule(&mut scenario.options, scenario.game.info(), key, value)
            };
            let mut known = settings::settable(scenario.game.info())
                .map(|spec| spec.key)
                .chain(Expect::KEYS);
            let step = if *value != Node::Absent && known.any(|known| is_key(key, known)) {
                Step::Key(key)
            } else {
                Step::KeyAt(position)
            };
            set.map_err(|message| self.problem(&[Step::Key(name), step], message))?;
        }
        Ok(())
    }
}

fn load_json<'a>(text: &'a str, parse: &Parse<'a>) -> Result<Node<'a>, yaml::Failure> {
    if text.len() > LARGEST_DOCUMENT {
        let message = text!(
            "este escenario pasa del límite de 1 MB, o el JSON está roto; revísalo",
            "this scenario is over the limit of 1 MB, or the JSON is broken; check it"
        );
        return Err(yaml::Failure {
            offset: 0,
            cause: Cause::Known(message),
        });
    }
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let parsed = parse
        .seed(Want::Scenario)
        .deserialize(&mut deserializer)
        .and_then(|node| deserializer.end().map(|()| node));
    parsed.map_err(|error| {
        let error = serde_json::from_str::<serde::de::IgnoredAny>(text).err().unwrap_or(error);
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let message = error.to_string();
        let message = message.split(" at line ").next().unwrap_or_default();
        let cause = match error.is_data() {
            true => Cause::Shape(message.into()),
            false => Cause::Known(text!(
                "no es JSON válido ({message}); revisa las comas, y pon entre comillas los textos y los números como \"0963\"",
                "this is not valid JSON ({message}); check the commas, and put text and numbers such as \"0963\" in quotes"
            )),
        };
        yaml::Failure { offset: line_start + error.column().saturating_sub(1), cause }
    })
}
